use senn_core::Collection::{Animals, Contacts, Listings, Places, WorkItems};
use senn_core::limits;

use super::{BELLA, Bench};
use crate::import::ImportFile;

const WORKBOOK: &[u8] = include_bytes!("workbook.xlsx");

#[test]
fn one_table_reads_alike_however_it_was_saved() {
    let plain = "Flurname;Aren;Bemerkung\nRüti;12.5;nass, steil\n";
    let utf16 = format!("\u{feff}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let files: [Vec<u8>; 12] = [
        plain.into(),
        utf16,
        b"Flurname;Aren;Bemerkung\r\nR\xfcti;12.5;nass, steil\r\n".into(),
        plain.replace(';', "\t").replace('\n', "\r").into(),
        format!("\u{feff}sep=;\n{plain}").into(),
        format!("```csv\n{plain}```\n").into(),
        format!("Flächen, Stand 2026\n\n{plain};;\nTotal;12.5;\nExportiert am 1.1.2027\n").into(),
        format!("{plain}Flurname;Aren;Bemerkung\n").into(),
        "FLURNAME, aren, Bemerkung\nRu\u{308}ti, 12.5, \"nass, steil\"".into(),
        ";Bemerkung;;Fläche;Name;\n;;;ha;;\n;nass, steil;;0.125; Rüti ;\n".into(),
        r#"{"name": "Rüti", "area_ares": 12.5, "notes": "nass, steil", "lessor": null}"#.into(),
        r#"{"Flurname": "Rüti", "Fläche (m2)": "1'250", "notes": "nass, steil", "extra": {}}"#
            .into(),
    ];
    for file in files {
        let bench = Bench::with(Places, &file);
        let rows = bench.rows(Places, &["name", "area_ares", "notes"]);
        assert_eq!(rows, ["Rüti|12.5|nass, steil"], "{}", String::from_utf8_lossy(&file));
        assert!(bench.records(Places)[0].extra.is_empty());
    }
}

#[test]
fn a_firm_called_total_is_no_row_of_totals() {
    let bench = Bench::with(
        Contacts,
        "Name;PLZ;Ort\nTotal Energie AG;;\nTotal;9980;Erfundikon\nTotal 2 Kontakte;;",
    );
    assert_eq!(bench.rows(Contacts, &["name"]), ["Total Energie AG", "Total"]);
    assert!(bench.has_warned("totals"));
}

#[test]
fn every_bad_row_is_named_as_a_spreadsheet_numbers_it() {
    let file = "Titel;Preis;Datum\n\"Heu\ngut\";x;1.1.2026\n\nStroh;5;morgen\n;5;\nEmd;5;1.1.2026;zu viel\nGut;5;\n";
    let mut bench = Bench::new();
    assert!(bench.import(Listings, file).unwrap_err().contains("4 bad rows"));
    assert_eq!(bench.bad_cells(), [(2, "Preis"), (4, "Datum"), (5, "Titel"), (6, "")]);
    assert!(bench.report.created.is_empty());
}

#[test]
fn a_stray_quotation_mark_swallows_no_rows() {
    for file in
        ["Name;Notizen\nEva;\"offen\nUrs;\n", "Name;Notizen\nEva;\"offen\nUrs;\"auch\" so\n"]
    {
        assert!(
            Bench::new().import(Contacts, file).unwrap_err().contains("Row 2: A quotation mark")
        );
    }
}

#[test]
fn each_broken_line_of_json_is_named() {
    let mut bench = Bench::new();
    bench.import(Contacts, "{\"name\": \"Eva\"}\n{\"name\": \n\n[1]\n").unwrap_err();
    assert_eq!(bench.bad_cells(), [(2, ""), (4, "")]);
}

#[test]
fn a_file_of_another_kind_is_refused_with_its_cause() {
    let cases: [(&[u8], &str); 6] = [
        (b" \n", "empty"),
        (b"%PDF-1.7", "a PDF"),
        (b"\xd0\xcf\x11\xe0", "XLS"),
        (&WORKBOOK[..900], "damaged"),
        (b"[{\"name\": \"Eva\"}]", "JSON array"),
        (b"Name;Natel\nEva;000", "No column is headed ear_tag or Ohrmarke"),
    ];
    for (file, cause) in cases {
        assert!(Bench::new().import(Animals, file).unwrap_err().contains(cause), "{cause}");
    }
}

#[test]
fn a_file_past_a_limit_is_refused() {
    let refusal = |file: String| Bench::new().import(Contacts, file).unwrap_err();
    assert!(
        refusal(format!("name\n{}", "a\n".repeat(2 * limits::RECORDS))).contains("100000 rows")
    );
    assert!(refusal(format!("name{}", ";x".repeat(limits::COLUMNS))).contains("250 columns"));
    assert!(
        refusal(format!("name;notes\na;{}", "x".repeat(limits::RECORD_BYTES))).contains("200 KB")
    );
}

#[test]
fn a_journal_with_merged_cells_and_two_rows_of_headings_is_read_from_its_sheet() {
    let bench = Bench::with(WorkItems, WORKBOOK);
    let rows =
        bench.rows(WorkItems, &["animal", "done_date", "product", "milk_release_date", "kind"]);
    let row = |rest| format!("{BELLA}|2026-03-09|{rest}|treatment");
    assert_eq!(rows, [row("Mittel A|2026-03-14"), row("Mittel B|2026-03-18")]);
    assert_eq!(bench.report.sheet.as_deref(), Some("Journal"));
    assert!(bench.has_warned("\"Kühe\" was not read"));
}

#[test]
fn of_sheets_that_are_alike_the_user_chooses() {
    let mut bench = Bench::new();
    assert!(bench.import(Animals, WORKBOOK).unwrap_err().contains("\"Kühe\", \"Schafe\""));
    bench.import_as(Animals, WORKBOOK, |import| import.sheet = Some("kuehe".into())).unwrap();
    assert_eq!(bench.rows(Animals, &["ear_tag"]), [BELLA]);
}

#[test]
fn a_workbooks_numbers_are_read_as_it_shows_them_and_its_errors_are_named() {
    let mut bench = Bench::with(Places, WORKBOOK);
    assert_eq!(bench.rows(Places, &["area_ares", "parcel_number"]), ["30|1515", "123.4|17"]);
    bench.import(Listings, WORKBOOK).unwrap_err();
    assert_eq!(bench.bad_cells(), [(2, "Preis"), (3, "Preis")]);
}

#[test]
fn sheets_survive_being_serialised() {
    let sheets = ImportFile::read(WORKBOOK, "", None).unwrap();
    let again: ImportFile = serde_json::from_str(&serde_json::to_string(&sheets).unwrap()).unwrap();
    assert_eq!(serde_json::to_value(again).unwrap(), serde_json::to_value(sheets).unwrap());
}
