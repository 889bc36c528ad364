use std::time::Duration;

use senn_ingest::Parser;
use serde_json::json;

use super::pdf_file::{PICTURE, pdf, text};
use super::{office, parser, send};
use crate::harness::World;

/// Delivers the one queued message, and says whether it is done with.
async fn work_once(world: &World, parser: &Parser) -> bool {
    let message = world.take_messages().await.remove(0);
    let event = json!({"Records": [{"messageId": message.id, "body": message.body}]});
    let event = serde_json::from_value(event).unwrap();
    senn_ingest::work(&world.store, parser, event).await.batch_item_failures.is_empty()
}

/// The file must fail on its first attempt, and be refunded.
async fn assert_fails(parser: &Parser, name: &str, file: &[u8], reason: &str) {
    let (world, farm) = World::with_farm().await;
    let accepted = send(&farm, name, file).await;
    assert!(work_once(&world, parser).await);
    let state = farm.agent.poll(&accepted).await;
    assert_eq!(state["processing_step"], "failed", "{name}");
    assert!(state["error"].as_str().unwrap().contains(reason), "{name}: {state}");
    assert_eq!(farm.spent().await, 0);
}

#[tokio::test]
async fn without_tesseract_a_scan_fails_even_with_a_stamp_or_one_readable_page() {
    let stamped = PICTURE.to_owned() + &text(70, 800, &["Gescannt am 3.1.2027"]);
    let cover = text(70, 200, &["Vertrag über die Pacht"]);
    assert_fails(&parser(), "a.pdf", &pdf(&[PICTURE.into()]), "is a scan").await;
    assert_fails(
        &parser(),
        "a.png",
        include_bytes!("files/bon.png"),
        "apt-get install tesseract-ocr tesseract-ocr-deu",
    )
    .await;
    let mostly = pdf(&[cover, stamped.clone(), stamped]);
    assert_fails(&parser(), "b.pdf", &mostly, "2 of this file's 3 pages are scans").await;
}

#[tokio::test]
async fn an_encrypted_file_fails() {
    assert_fails(&parser(), "a.pdf", include_bytes!("files/user-password.pdf"), "encrypted").await;
    assert_fails(&parser(), "a.docx", &compound_file("EncryptedPackage"), "encrypted").await;
}

#[tokio::test]
async fn a_damaged_file_fails() {
    let pages = pdf(&[text(70, 200, &["Heu liegt oben."]), text(70, 200, &["Mais ist aus."])]);
    let packed = String::from_utf8(pdf(&["x^ not what was packed".into()])).unwrap();
    let packed = packed.replace("<</Length 22>>", "<</Length 22/Filter/FlateDecode>>");
    let unclosed = office(&[("word/document.xml", "<document><body><p><r><t>Heu</t></r></p>")]);
    for (name, file) in [
        ("cut.pdf", &pages[..pages.len() - 400]),
        ("corrupt.pdf", packed.as_bytes()),
        ("cut.jpg", &include_bytes!("files/bon-quer.jpg")[..9000]),
        ("zeros.pdf", &[0; 100]),
        ("unclosed.docx", &unclosed),
        ("cut.docx", &unclosed[..100]),
    ] {
        assert_fails(&parser(), name, file, "damaged").await;
    }
}

fn compound_file(stream: &str) -> Vec<u8> {
    let name = stream.encode_utf16().flat_map(u16::to_le_bytes);
    (*b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1").into_iter().chain(name).collect()
}

#[tokio::test]
async fn other_formats_are_refused_by_name_whatever_they_are_called() {
    for (file, format) in [
        (compound_file("WordDocument"), ".doc"),
        (b"\0\0\0\x18ftypheic\0\0\0\0".into(), "Send it as a JPEG"),
        (b"GIF89a\x01\0".into(), "GIF"),
        (compound_file("__substg1.0_0037001F"), ".eml"),
        (b"{\\rtf1 Heu}".into(), "RTF"),
        (office(&[("ppt/presentation.xml", "<presentation/>")]), "PowerPoint"),
        (b"\x7fELF\0\0".into(), "not text"),
    ] {
        assert_fails(&parser(), "a.md", &file, format).await;
    }
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_file_that_exhausts_the_heap_or_the_stack_fails_at_once() {
    let small = Parser { memory_bytes: 32 << 20, ..parser() };
    let wide = "<p/>".repeat(1_000_000);
    let deep = "<p>".repeat(200_000) + &"</p>".repeat(200_000);
    for (parser, body) in [(small, wide), (parser(), deep)] {
        let file =
            office(&[("word/document.xml", &format!("<document><body>{body}</body></document>"))]);
        assert_fails(&parser, "a.docx", &file, "too much memory").await;
    }
}

#[tokio::test]
async fn a_file_that_outlasts_the_deadline_fails_at_once() {
    let hasty = Parser { deadline: Duration::ZERO, ..parser() };
    assert_fails(&hasty, "a.html", "<div>".repeat(100_000).as_bytes(), "takes more than").await;
}

#[tokio::test]
async fn a_parser_that_cannot_start_does_not_fail_the_file() {
    let (world, farm) = World::with_farm().await;
    let accepted = send(&farm, "a.html", b"<p>Heu liegt oben.").await;
    assert!(!work_once(&world, &Parser::new("/nonexistent/senn")).await);
    world.sweep_after(3600).await;
    farm.agent.ready(&accepted).await;
}
