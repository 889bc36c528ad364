use super::markdown;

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
