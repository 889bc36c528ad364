use super::pdf_file::{PICTURE, draw, pdf, text};
use super::{found, markdown, reading};

fn leaflet() -> Vec<u8> {
    let frame =
        |page| text(70, 40, &["Merkblatt Sonnmatt"]) + &text(70, 810, &[&format!("Seite {page}")]);
    let first = [
        frame(1),
        draw("Bold", 14, 70, 660, "Klauenpflege"),
        text(
            70,
            690,
            &[
                "Der Klauenpfleger kommt für alle Milch-",
                "und Mutterkühe jedes Jahr bis zum",
                "30. April und behandelt dann die Klau-",
            ],
        ),
        draw("Plain", 7, 70, 760, "1 Gilt seit dem Umbau."),
    ];
    let second = [
        frame(2),
        text(70, 90, &["en im Stand. Dafür braucht er 10 m"]),
        draw("Plain", 6, 274, 86, "2"),
        text(278, 90, &["."]),
        text(70, 120, &["Das Fussbad steht beim Melkstand."]),
    ];
    pdf(&[first.concat(), second.concat()])
}

#[tokio::test]
async fn a_sentence_is_rejoined_over_hyphens_footnotes_and_running_headers() {
    let expected = "¶\nMerkblatt Sonnmatt\n# Klauenpflege\n\
        Der Klauenpfleger kommt für alle Milch- und Mutterkühe jedes Jahr bis zum 30. April und \
        behandelt dann die Klauen im Stand. Dafür braucht er 10 m².\n\
        1 Gilt seit dem Umbau.\n¶\nDas Fussbad steht beim Melkstand.";
    assert_eq!(markdown("merkblatt", &leaflet()).await, expected);
}

#[tokio::test]
async fn headings_that_count_up_with_the_pages_are_no_running_header() {
    let article = |number| {
        draw("Bold", 10, 70, 90, &format!("Art. {number}")) + &text(70, 150, &["Aufgehoben."])
    };
    let more = |word| text(70, 90, &[word; 8]);

    let file = pdf(&[article(1), article(2), more("Heu."), more("Mais.")]);
    assert!(markdown("a.pdf", &file).await.starts_with("¶\n# Art. 1\nAufgehoben.\n¶\n# Art. 2\n"));
}

#[tokio::test]
async fn a_hit_names_its_page() {
    let expected = (Some(2), "Das Fussbad steht beim Melkstand.".into());
    assert_eq!(found("merkblatt.pdf", &leaflet(), "Fussbad").await, expected);
}

#[tokio::test]
async fn a_files_own_form_feed_starts_no_page() {
    assert_eq!(found("a.md", b"\x0cHeu\x0c und Stroh", "Stroh").await.0, None);
    assert_eq!(found("a.html", b"<pre>\x0cHeu&#12; und Stroh", "Stroh").await.0, None);
    let file =
        pdf(&[text(70, 90, &["Das Heu liegt oben.\u{c}", "", "", "Das Stroh liegt unten."])]);
    assert_eq!(found("a.pdf", &file, "Stroh").await.0, Some(1));
}

#[tokio::test]
async fn columns_are_read_in_order_however_they_are_drawn() {
    let left = [
        "Die Kälber bekommen am Morgen und",
        "auch am Abend je drei Liter warme",
        "und frische Milch, und dazu immer",
    ];
    let right = [
        "genug Wasser aus der neuen Tränke",
        "neben dem Iglu, die jeden Tag vor",
        "dem Melken gereinigt werden muss.",
    ];
    let by_column = text(50, 200, &left) + &text(310, 200, &right);
    let line = |at: usize| {
        text(50, 200 + 12 * at as u32, &left[at..=at])
            + &text(310, 200 + 12 * at as u32, &right[at..=at])
    };
    for page in [by_column, (0..3).map(line).collect()] {
        let expected = format!("¶\n{} {}", left.join(" "), right.join(" "));
        assert_eq!(markdown("a.pdf", &pdf(&[page])).await, expected);
    }
}

#[tokio::test]
async fn a_list_keeps_its_letters_and_its_lead_in_over_a_page() {
    let item = |top, letter, words| text(70, top, &[letter]) + &text(95, top, &[words]);
    let pages = [
        text(70, 600, &["Verboten sind:"]) + &item(616, "a.", "Ketten;"),
        item(200, "b.", "Maulkörbe."),
    ];
    let expected = (Some(1), "Verboten sind:\na. Ketten;\nb. Maulkörbe.".into());
    assert_eq!(found("a.pdf", &pdf(&pages), "Maulkörbe").await, expected);
}

#[tokio::test]
async fn a_pdf_with_only_an_owner_password_is_read() {
    let file = include_bytes!("files/owner-password.pdf");
    assert_eq!(markdown("a.pdf", file).await, "¶\nDas Heu liegt oben.");
}

#[tokio::test]
async fn five_hundred_pages_are_read_under_the_memory_cap_and_keep_their_numbers() {
    let page = |number: usize| {
        let place = if number == 437 { "Hagebuttenweid" } else { "Matte" };
        let lines = (0..30)
            .map(|line| format!("Am Pfosten {} der {place} hängt ein Draht.", number * 30 + line));
        let lines: Vec<_> = lines.collect();
        text(70, 120, &Vec::from_iter(lines.iter().map(String::as_str)))
    };
    let file = pdf(&Vec::from_iter((1..=500).map(page)));
    let (page, passage) = found("zaun.pdf", &file, "Hagebuttenweid").await;
    assert_eq!(page, Some(437), "{passage}");
}

#[tokio::test]
async fn each_page_keeps_the_ear_tag_in_its_margin_before_its_text() {
    let text = markdown("a.pdf", include_bytes!("files/tierblaetter.pdf")).await;
    let sheets =
        [("4711.3", "Euterentzündung"), ("5820.6", "Klauengeschwür"), ("6935.1", "Milchfieber")];
    assert_eq!(text.matches('¶').count(), 3);
    for (page, (tag, illness)) in text.split('¶').skip(1).zip(sheets) {
        let (before, _) = page.split_once(illness).unwrap();
        assert!(before.contains(&format!("Ohrmarke CH 120.0000.{tag}")), "{page}");
    }
}

#[tokio::test]
async fn a_margin_that_counts_up_or_comes_back_is_kept_and_a_page_number_is_not() {
    let page = |(number, pen): (u32, u32)| {
        text(70, 40, &[&format!("Bucht {pen}")])
            + &text(70, 200, &[&format!("Gewogen wurden {number}0 Tiere.")])
            + &text(70, 810, &[&format!("Waagliste, Seite {number} von 3")])
    };
    let expected = "¶\nBucht 1\nGewogen wurden 10 Tiere.\nWaagliste, Seite 1 von 3\n\
        ¶\nBucht 2\nGewogen wurden 20 Tiere.\n¶\nBucht 1\nGewogen wurden 30 Tiere.";
    assert_eq!(markdown("a.pdf", &pdf(&[(1, 1), (2, 2), (3, 1)].map(page))).await, expected);
}

#[tokio::test]
async fn headings_that_are_drawn_last_stand_above_their_own_sections() {
    let page = text(70, 320, &["Die Frist beträgt 28 Tage."])
        + &text(70, 220, &["Die Frist beträgt 5 Tage."])
        + &draw("Bold", 14, 70, 200, "Milch")
        + &draw("Bold", 14, 70, 300, "Fleisch");
    let expected = "¶\n# Milch\nDie Frist beträgt 5 Tage.\n# Fleisch\nDie Frist beträgt 28 Tage.";
    assert_eq!(markdown("a.pdf", &pdf(&[page])).await, expected);
}

#[tokio::test]
async fn overprinting_spaced_type_and_a_soft_hyphen_change_no_figure() {
    let twice =
        text(70, 200, &["Total 1100"]) + &text(106, 200, &["1100"]).replace("106 ", "106.3 ");
    let spaced = text(70, 300, &["Nummer 4711"]).replace("Tf", "Tf 2 Tc").replace("ET", "0 Tc ET");
    let page = twice + &spaced + &text(70, 400, &["Dosis 35\u{ad}40 ml"]);
    assert_eq!(
        markdown("a.pdf", &pdf(&[page])).await,
        "¶\nTotal 1100\nNummer 4711\nDosis 35-40 ml"
    );
}

#[tokio::test]
async fn what_is_not_read_of_a_page_is_marked_and_named() {
    let beside_text =
        text(70, 100, &["Die Quittung ist unten eingeklebt."; 4]) + &PICTURE.replace("842", "300");
    let pages = [text(70, 200, &["Heu liegt oben."]), PICTURE.into(), beside_text];
    let read = reading("a.pdf", &pdf(&pages)).await;
    let expected = "¶\nHeu liegt oben.\n¶\n<!-- This page is a picture, and was not read. -->\n¶\nDie Quittung";
    assert!(read.markdown.starts_with(expected), "{}", read.markdown);
    let [scan, picture] = &read.warnings[..] else { panic!("{:?}", read.warnings) };
    assert!(scan.starts_with("Page 2 was not read.") && scan.contains("tesseract"), "{scan}");
    assert_eq!(picture, "A large picture on page 3 could not be read.");
}
