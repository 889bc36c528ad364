use super::{office, reading};

const MANIFEST: &str = r#"<manifest><file-entry full-path="/" media-type="application/vnd.oasis.opendocument.text"/></manifest>"#;
const STYLES: &str = r#"<automatic-styles>
    <style name="Hoch"><text-properties text-position="super 58%"/></style>
    <style name="Zeichen"><text-properties font-name="Symbol"/></style>
    <style name="Weg"><text-properties text-line-through-style="solid"/></style>
    <list-style name="L"><list-level-style-number level="1" num-format="a" num-suffix=")"/></list-style>
    </automatic-styles>"#;

#[tokio::test]
async fn a_text_keeps_its_structure_and_its_figures() {
    let body = r#"<tracked-changes><p>Alt</p></tracked-changes><h outline-level="2">Jod</h>
        <p>Je <span style-name="Weg">9</span>80<s/><span style-name="Zeichen">m</span>g auf 10 m<span style-name="Hoch">2</span><note><note-citation>1</note-citation><note-body><p>Ohne Kälber.</p></note-body></note>.</p>
        <list style-name="L"><list-item><p>Heu</p></list-item><list-item><p>Emd</p></list-item></list>
        <table><table-header-rows><table-row><table-cell><p>Milch</p></table-cell><table-cell><p>Fleisch</p></table-cell></table-row></table-header-rows>
        <table-row><table-cell number-columns-spanned="2"><p>5 Tage</p></table-cell><covered-table-cell/></table-row>
        <table-row><table-cell number-columns-repeated="2"><p>0</p></table-cell></table-row></table>
        <p><frame width="15cm" height="8in"><image/></frame></p>"#;
    let content =
        format!("<document-content>{STYLES}<body><text>{body}</text></body></document-content>");
    let read = reading(
        "a.odt",
        &office(&[("content.xml", &content), ("META-INF/manifest.xml", MANIFEST)]),
    )
    .await;
    let expected = "## Jod\nJe 80 µg auf 10 m² [1].\na) Heu\nb) Emd\n\
        | Milch | Fleisch |\n|---|---|\n| 5 Tage |  |\n| 0 | 0 |\n[1] Ohne Kälber.";
    assert_eq!(read.markdown, expected);
    assert!(read.warnings[0].starts_with("Large pictures were not read."));
}
