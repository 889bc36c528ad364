use super::{markdown, reading};

#[tokio::test]
async fn a_page_loses_its_scripts_and_navigation_and_keeps_its_structure() {
    let page = r#"<!-- gespeichert --><!DOCTYPE html><title>Weide</title><style>p {}</style>
        <nav><a href="/">Start</a></nav><script>alert("Kuh")</script><p hidden>Entwurf</p>
        <h2>Auslauf</h2><p>Mindestens <del>20</del> <b>26</b>
        Tage auf <a href="/w">10&nbsp;m<sup>2</sup></a>:
        <ol type="a" start="2"><li>Kühe<ul><li>auch trockene</ul><li>Rinder</ol>
        <table><tr><th rowspan="2">Tier<th colspan="2">Frist<tr><th>Milch<th>Fleisch
        <tr><td>Kuh<td colspan="2">5 Tage</table><footer>Impressum</footer>"#;
    let expected = "# Weide\n## Auslauf\nMindestens 26 Tage auf 10 m²:\nb. Kühe\n- auch trockene\nc. Rinder\n\
        | Tier | Frist Milch | Frist Fleisch |\n|---|---|---|\n| Kuh | 5 Tage | 5 Tage |";
    assert_eq!(markdown("seite.txt", page.as_bytes()).await, expected);
}

#[tokio::test]
async fn the_declared_charset_counts_unless_the_bytes_are_utf8() {
    let meta = r#"<meta http-equiv="Content-Type" content="text/html; charset=ISO-8859-15">"#;
    for text in [b"K\xfche: 5 \xa4".as_slice(), "Kühe: 5 €".as_bytes()] {
        assert_eq!(markdown("a.html", &[meta.as_bytes(), text].concat()).await, "Kühe: 5 €");
    }
}

#[tokio::test]
async fn a_table_without_column_names_gets_no_header() {
    let page = b"<table><tr><td>Name<td>Bella<tr><td>Rasse<td>Braunvieh</table>";
    let expected = "|  |  |\n|---|---|\n| Name | Bella |\n| Rasse | Braunvieh |";
    assert_eq!(markdown("a.htm", page).await, expected);
}

#[tokio::test]
async fn numbered_column_names_are_a_header_unless_the_rows_go_on_counting() {
    for (row, has_header) in [("<td>Rain<td>Heu<td>Emd", true), ("<td>Au<td>Los 3<td>Los 4", false)]
    {
        let page = format!("<table><tr><td>Feld<td>Los 1<td>Los 2<tr>{row}</table>");
        let read = reading("a.html", page.as_bytes()).await.markdown;
        assert_eq!(read.starts_with("| Feld | Los 1 | Los 2 |"), has_header, "{read}");
    }
}

#[tokio::test]
async fn a_note_that_has_tags_or_another_formats_name_stays_as_it_is() {
    for (name, note) in [("a.md", "<p>Heu</p> und %PDF-1.7"), ("abschrift.pdf", "Heu liegt oben.")]
    {
        assert_eq!(markdown(name, note.as_bytes()).await, note);
    }
}

#[tokio::test]
async fn a_term_is_kept_and_heads_only_its_own_definition() {
    let page =
        b"<dl><dt>Kuh<dt>Rind<dd>5 Tage<dt>Kalb<dd><ul><li>Milch</ul><dt>Ziege<dd></dl><p>28 Tage";
    let expected = "Kuh:\nRind: 5 Tage\nKalb:\n- Milch\nZiege:\n28 Tage";
    assert_eq!(markdown("a.html", page).await, expected);
}

#[tokio::test]
async fn folded_sections_fractions_and_ticks_are_kept() {
    let expected = "# Hofladen\n### Wann ist der Hofladen offen?\nAm Samstag von 9 bis 12 Uhr.\n\
        Eine Flasche fasst 1 ½ Liter.\n☒ RAUS ☐ BTS\n\
        | Mittel | Erlaubt |\n|---|---|\n| Kupfer | ja |\n| Glyphosat | nein |";
    assert_eq!(markdown("a.html", include_bytes!("files/hofladen.html")).await, expected);
}

#[tokio::test]
async fn other_ways_to_fold_choose_and_tick_are_read_too() {
    let page = r#"<button class="accordion">Preise</button><div style="display: none">2<sup>3</sup>/<sub>16</sub> Zoll</div>
        <p>Stall: <select><option>Anbinde<option selected>Lauf</select> <input value="24"> Plätze <button>Senden</button>
        <ul><li><i class="fa fa-check"></i>Bio<li><svg><title>nein</title></svg>IP</ul><p hidden>Entwurf"#;
    let expected = "Preise\n2 3/16 Zoll\nStall: Lauf 24 Plätze\n- ✓ Bio\n- nein IP";
    assert_eq!(markdown("a.html", page.as_bytes()).await, expected);
}

#[tokio::test]
async fn deep_lists_and_wide_spans_grow_no_faster_than_the_page() {
    let lists = "<ul><li>Heu".repeat(1000);
    let spans = format!(
        "<table><tr><td><td colspan=60 rowspan=99>{}{}",
        "Heu ".repeat(9000),
        "<tr><td>".repeat(99)
    );
    for page in [lists, spans] {
        let text = reading("a.html", page.as_bytes()).await.markdown;
        assert!(
            text.matches("Heu").count() >= 1000 && text.len() < page.len() * 3,
            "{}",
            text.len()
        );
    }
}

#[tokio::test]
async fn a_stray_zero_byte_or_padding_leaves_a_file_text() {
    assert_eq!(markdown("a.txt", b"Heu\0liegt oben.").await, "Heu liegt oben.");
    assert_eq!(
        markdown("a.txt", &[b"Heu liegt oben.".as_slice(), &[0; 5000]].concat()).await,
        "Heu liegt oben."
    );
}
