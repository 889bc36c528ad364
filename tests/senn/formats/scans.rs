use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::{BoxFuture, pending};
use senn_ingest::Parser;
use senn_ingest::markdown::{
    INSTALL_TESSERACT, Reading, Recogniser, from_file, from_file_with, tesseract_languages,
};

use super::pdf_file::{PICTURE, pdf, text};
use super::{compact, parser};

const RECEIPT: &[u8] = include_bytes!("files/bon.png");
const SIDEWAYS: &[u8] = include_bytes!("files/bon-quer.jpg");
const TWO_PAGES: &[u8] = include_bytes!("files/zwei-seiten.tif");

type Recognised<'a> = BoxFuture<'a, senn_store::JobResult<Result<String, String>>>;

/// Says what it is shown, and tries to start a page.
struct Measurer;

impl Recogniser for Measurer {
    fn read<'a>(&'a self, jpeg: &'a [u8]) -> Recognised<'a> {
        let image = image::load_from_memory_with_format(jpeg, image::ImageFormat::Jpeg).unwrap();
        async move { Ok(Ok(format!("{}\u{c}mal {}", image.width(), image.height()))) }.boxed()
    }
}

struct Silent;

impl Recogniser for Silent {
    fn read<'a>(&'a self, _: &'a [u8]) -> Recognised<'a> {
        pending().boxed()
    }
}

/// A page of 144 by 72 points that is a picture, between two of text.
fn partly_scanned() -> Vec<u8> {
    let file = pdf(&[text(70, 200, &["Heu."]), PICTURE.into(), text(70, 300, &["Mais."])]);
    String::from_utf8(file)
        .unwrap()
        .replace("[0 0 595 842]/Contents 10 ", "[0 0 144  72]/Contents 10 ")
        .into()
}

async fn measured(file: &[u8]) -> Reading {
    from_file_with(&parser(), &Measurer, "a", file.to_vec().into()).await.unwrap().unwrap()
}

#[tokio::test]
async fn a_recogniser_is_shown_each_page_upright_and_its_text_takes_the_pages_place() {
    for (file, expected) in [
        (RECEIPT, "760 mal 360"),
        (SIDEWAYS, "760 mal 360"),
        (TWO_PAGES, "¶\n760 mal 360\n¶\n760 mal 360"),
        (&partly_scanned(), "¶\nHeu.\n¶\n600 mal 300\n¶\nMais."),
    ] {
        let read = measured(file).await;
        assert_eq!(compact(&read.markdown), expected);
        assert!(read.is_recognised && read.warnings.is_empty());
    }
    assert!(!measured(&pdf(&[text(70, 200, &["Heu."])])).await.is_recognised);
}

#[tokio::test]
async fn a_page_for_which_the_time_runs_out_is_named() {
    let hasty = Parser { deadline: Duration::from_secs(5), ..parser() };
    let read =
        from_file_with(&hasty, &Silent, "a", partly_scanned().into()).await.unwrap().unwrap();
    assert!(read.warnings[0].starts_with("Page 2 was not read. There was no time left."));
    assert!(read.markdown.contains("Mais.") && !read.is_recognised);
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn tesseract_gets_the_languages_that_it_has_and_the_parsers_limits_but_no_secrets() {
    let script = r#"#!/bin/sh
        [ "$1" = --list-langs ] && exec printf 'List:\neng\nita\ndeu\n'
        cat >/dev/null
        echo "<html><body><div title='bbox 0 0 900 900'><div><p>
          <span title='bbox 0 0 800 30; baseline 0 0; x_size 30'><span title='bbox 0 0 800 30; x_wconf 95'>
          $4,$(ulimit -d),${CARGO_MANIFEST_DIR:-clean}</span></span></p></div></div></body></html>""#;
    let folder = tempfile::tempdir().unwrap();
    let (source, tesseract) = (folder.path().join("source"), folder.path().join("tesseract"));
    fs::write(&source, script).unwrap();
    fs::set_permissions(&source, Permissions::from_mode(0o755)).unwrap();
    // A file that this process wrote may still be open in another test's child, and then cannot run.
    assert!(
        std::process::Command::new("cp").args([&source, &tesseract]).status().unwrap().success()
    );

    assert_eq!(tesseract_languages(&tesseract).await.unwrap(), ["deu", "ita"]);
    assert_eq!(tesseract_languages(&parser().tesseract).await, None);
    let parser = Parser { tesseract, memory_bytes: 500 << 20, ..parser() };
    let read = from_file(&parser, "a.png", RECEIPT.into()).await.unwrap().unwrap();
    assert_eq!(read.markdown.trim(), "deu+ita,512000,clean");
}

#[tokio::test]
async fn the_installed_tesseract_reads_tables_and_turned_pages_or_its_absence_is_explained() {
    let parser = Parser { tesseract: "tesseract".into(), ..parser() };
    let languages = tesseract_languages(&parser.tesseract).await.unwrap_or_default();
    let read = async |file: &'static [u8]| from_file(&parser, "a", file.into()).await.unwrap();
    if languages.is_empty() {
        return assert!(read(RECEIPT).await.unwrap_err().ends_with(INSTALL_TESSERACT));
    }
    for file in [RECEIPT, SIDEWAYS, TWO_PAGES, include_bytes!("files/bon.pdf")] {
        let reading = read(file).await.unwrap();
        assert!(
            reading.markdown.contains("| Viehsalz | 12.80 |\n| Weidedraht | 46.90 |"),
            "{reading:?}"
        );
        assert_eq!(reading.markdown.contains("Mahnung 25 Franken"), file == TWO_PAGES);
    }
}
