//! What a workbook says by its comments and by striking out.

use serde_json::json;

use super::{HERD, farm_with, milk};
use crate::formats::office;
use crate::harness::column;

const TYPES: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
const STYLES: &str = r#"<styleSheet><fonts><font></font><font><strike/></font></fonts>
    <cellXfs><xf numFmtId="0" fontId="0"/><xf numFmtId="0" fontId="1" applyFont="1"/></cellXfs></styleSheet>"#;

/// A sheet of `rows`, of which those that start with `~` are struck out, with a comment on A3.
fn workbook(rows: &str, comment: &str) -> Vec<u8> {
    let row = |(row, number): (&str, u32)| {
        let style = u8::from(row.starts_with('~'));
        let cells = row.trim_start_matches('~').split(';').zip('A'..).map(|(text, column)| {
            format!(
                r#"<c r="{column}{number}" s="{style}" t="inlineStr"><is><t>{text}</t></is></c>"#
            )
        });
        format!(r#"<row r="{number}">{}</row>"#, cells.collect::<String>())
    };
    let rows: String = rows.lines().zip(1..).map(row).collect();
    let link = |target, kind| {
        format!(
            r#"<Relationships><Relationship Id="a" Target="{target}" Type="{TYPES}/{kind}"/></Relationships>"#
        )
    };
    let book =
        r#"<workbook xmlns:r="r"><sheets><sheet name="Blatt" r:id="a"/></sheets></workbook>"#;
    let comments = format!(
        r#"<comments><comment ref="A3"><text><t>{comment}</t></text></comment></comments>"#
    );
    office(&[
        ("xl/workbook.xml", book),
        ("xl/_rels/workbook.xml.rels", &link("worksheets/a.xml", "worksheet")),
        ("xl/styles.xml", STYLES),
        ("xl/worksheets/a.xml", &format!("<worksheet><sheetData>{rows}</sheetData></worksheet>")),
        ("xl/worksheets/_rels/a.xml.rels", &link("../comments1.xml", "comments")),
        ("xl/comments1.xml", &comments),
    ])
}

#[tokio::test]
async fn a_comment_on_a_journals_row_is_its_remark_and_a_struck_row_counts() {
    let journal = "Datum;Tier;Mittel;Wartezeit Milch\n5.1.2027;Bella;Fabulin;5\n\
                   5.1.2027;Flora;Fabulin;5\n~14.1.2027;Zoé;Fabulin;5";
    for (comment, status) in [
        ("nochmals am 13.1.2027", "uncertain"),
        ("Sepp:\nnochmals am 13.1., Kontrolle am 20.1.", "uncertain"),
        ("Nochmals am 13.1.\nKontrolle am 20.1.", "uncertain"),
        ("Kontrolle am 13.1.2027", "free"),
    ] {
        let (_world, farm) = farm_with(&[("tiere.csv", HERD)]).await;
        farm.owner.feed("journal.xlsx", workbook(journal, comment), json!({})).await;
        for (animal, status) in [("Bella", "free"), ("Flora", status), ("Zoé", "blocked")] {
            assert_eq!(milk(&farm.agent, animal).await["status"], status, "{animal}: {comment}");
        }
    }
}

#[tokio::test]
async fn an_invoice_that_is_struck_out_is_not_due_and_is_named() {
    let invoices = "Datum;Lieferant;Betreff;Betrag;Zahlbar bis;Status\n\
        01.12.2026;Landi;Futter;100;20.01.2027;offen\n~03.12.2026;Garage;Pneu;300;22.01.2027;offen";
    let (_world, farm) = farm_with(&[]).await;
    let fed = farm.owner.feed("Rechnungen.xlsx", workbook(invoices, "doppelt"), json!({})).await;
    assert!(fed.to_string().contains("struck out were not read: 3"), "{fed}");
    assert_eq!(column(&farm.agent.get("/agenda").await.ok()["items"], "title"), ["Futter"]);
}

#[tokio::test]
async fn a_task_that_is_struck_out_as_done_still_tells_of_its_dose() {
    let tasks = "Wann;Was\n12.1.2027;Zaun flicken\n~14.1.2027;Flora Penicillin gespritzt";
    let (_world, farm) = super::treated_farm().await;
    let fed = farm.owner.feed("Liste.xlsx", workbook(tasks, "ok"), json!({})).await;
    assert!(fed.to_string().contains("read like the others: 3"), "{fed}");
    assert_eq!(milk(&farm.agent, "Flora").await["status"], "uncertain");
}
