use super::{markdown, office, reading};

const WORKBOOK: &str = r#"<workbook xmlns:r="r"><sheets><sheet name="Milch" r:id="a"/>
    <sheet name="Alt" state="hidden" r:id="a"/></sheets></workbook>"#;
const LINKS: &str = r#"<Relationships><Relationship Id="a" Target="worksheets/a.xml"
    Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/worksheet"/></Relationships>"#;
const STYLES: &str = r#"<styleSheet><numFmts><numFmt numFmtId="164" formatCode="0.0&quot; kg&quot;"/></numFmts>
    <cellXfs><xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="10"/><xf numFmtId="164"/></cellXfs></styleSheet>"#;

#[tokio::test]
async fn a_visible_sheet_becomes_tables_of_what_its_cells_show() {
    let text = |at, text| format!(r#"<c r="{at}" t="inlineStr"><is><t>{text}</t></is></c>"#);
    let number = |at, style, value| format!(r#"<c r="{at}" s="{style}"><v>{value}</v></c>"#);
    let rows = [
        text("A1", "Proben 2026"),
        text("A3", "Tag") + &text("B3", "Fett") + &text("C3", "Menge") + &text("E3", "Rest"),
        number("A4", 1, "46023")
            + &number("B4", 2, "0.041")
            + &number("C4", 3, "21.25")
            + &number("E4", 0, "0.30000000000000004"),
        text("XFD1048576", "Ende"),
    ];
    let sheet = format!(
        "<worksheet><sheetData><row>{}</row></sheetData></worksheet>",
        rows.join("</row><row>")
    );
    let file = office(&[
        ("xl/workbook.xml", WORKBOOK),
        ("xl/_rels/workbook.xml.rels", LINKS),
        ("xl/styles.xml", STYLES),
        ("xl/worksheets/a.xml", &sheet),
    ]);
    let expected = "# Milch\nProben 2026\n| Tag | Fett | Menge | Rest |\n|---|---|---|---|\n\
        | 01.01.2026 | 4.10% | 21.3 kg | 0.3 |\nEnde";
    assert_eq!(markdown("a.xlsx", &file).await, expected);
}

#[tokio::test]
async fn hidden_rows_and_columns_are_left_out_and_named() {
    let read = reading("preise.xlsx", include_bytes!("files/preise.xlsx")).await;
    assert!(read.markdown.contains("26") && !read.markdown.contains("19"), "{}", read.markdown);
    assert!(
        !read.markdown.contains("Marge") && read.warnings.concat().contains("hidden"),
        "{read:?}"
    );
}

#[tokio::test]
async fn a_number_is_shown_in_its_own_format() {
    let text = markdown("formate.xlsx", include_bytes!("files/formate.xlsx")).await;
    for shown in ["CH 120.0000.4711.3", "000 222 00 01", "ja", "nein", "00:45", "September 2026"] {
        assert!(text.contains(&format!("| {shown} |")), "{shown}: {text}");
    }
}

#[tokio::test]
async fn a_formula_without_a_result_is_marked_and_named() {
    let read = reading("journal.xlsx", include_bytes!("files/formel.xlsx")).await;
    assert!(
        read.markdown.contains("[Formel ohne Ergebnis]")
            && read.warnings.concat().contains("formula"),
        "{read:?}"
    );
}
