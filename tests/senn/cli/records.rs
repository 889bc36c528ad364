use calamine::{Data, Reader, Xlsx};

use super::{Shell, start, text};
use crate::harness::Server;
use crate::lists::HERD;

#[test]
fn a_file_is_imported_exported_and_a_record_of_it_deleted() {
    let (_server, shell) = start();
    shell.write("kontakte.csv", b"Name;Natel;Hobby\r\nJ\xfcrg;+41 00 1;\"Jassen\r\nSingen\"\r\n");
    let dry_run = shell.text(&["import", "contacts", "kontakte.csv", "--dry-run"]);
    assert!(dry_run.contains("1 created") && dry_run.contains("nothing was changed"), "{dry_run}");
    let data = shell.data(&["import", "contacts", "kontakte.csv"]);
    assert_eq!(
        ["Created", "Updated", "Unchanged", "Missing"].map(|count| data[count].as_u64().unwrap()),
        [1, 0, 0, 0]
    );

    let export = shell.text(&["export", "contacts"]);
    assert!(
        export.starts_with('\u{feff}') && export.ends_with("\"Jassen\nSingen\"\r\n"),
        "{export}"
    );
    shell.write("export.csv", &export);
    assert_eq!(shell.data(&["import", "contacts", "export.csv", "--clear-empty"])["Unchanged"], 1);

    let id = export.split('"').find(|cell| cell.starts_with("rec_")).unwrap();
    assert_eq!(shell.data(&["records", "delete", "contacts", id])["Title"], "Jürg");
    assert_eq!(shell.data(&["export", "contacts"])["Records"], 0);
}

#[test]
fn a_refused_file_has_every_bad_row_in_its_message() {
    let (_server, shell) = start();
    let rows: String = (0..30).map(|row| format!("Heu {row};teuer\n")).collect();
    shell.write("inserate.csv", format!("Titel;Preis\n{rows}"));
    let failure = shell.failure(&["import", "listings", "inserate.csv"], "import_failed");
    assert_eq!(text(&failure["Message"]).matches("column Preis: \"teuer\"").count(), 30);
}

#[test]
fn the_demo_has_records_and_takes_no_real_ones() {
    let server = Server::start(&[]);
    let shell = Shell::beside(&server);
    for collection in senn_core::Collection::ALL {
        assert!(shell.data(&["export", collection.name()])["Records"].as_u64() > Some(3));
    }
    shell.write("tiere.csv", shell.text(&["export", "animals"]));
    let refusal = shell.failure(&["import", "animals", "tiere.csv"], "invalid_request");
    assert!(text(&refusal["Message"]).contains("senn workspace create"));
}

#[test]
fn a_folder_is_fed_reported_corrected_and_taken_back() {
    let (_server, shell) = start();
    let journal = "Datum;Tier;Mittel;Absetzfrist Milch;Was war\n1.1.2099;Bella;Euterol;5;Fieber\n";
    shell.write("Hof/tiere.csv", HERD);
    shell.write("Hof/journal.csv", journal);
    let report = shell.text(&["upload", "Hof"]);
    assert!(report.contains("feeds animals") && report.contains("Own columns: Hörner"), "{report}");
    shell.data(&["import", "work-items", "Hof/journal.csv", "--map", "Was war=title"]);
    let work = shell.data(&["export", "work-items"]);
    assert!(work["Records"] == 1 && !text(&work["Csv"]).contains("extra."), "{work}");

    shell.write("eine.csv", "Ohrmarke\nCH 120.1234.5678.9");
    shell.failure(&["import", "animals", "eine.csv", "--complete"], "needs_confirmation");
    shell.data(&["import", "animals", "eine.csv", "--complete", "--yes"]);
    assert!(shell.text(&["changes"]).contains("status present → departed"));
    shell.data(&["undo"]);
    assert!(!shell.text(&["export", "animals"]).contains("departed"));

    shell.data(&["documents", "delete", "Hof/journal.csv"]);
    let release = || shell.text(&["releases", "Bella", "--on", "2099-01-03"]);
    assert!(release().contains("gesperrt bis mindestens 06.01.2099"), "{}", release());
    let hold = shell.data(&["confirm"]);
    shell.data(&["confirm", text(&hold["Items"][0]["Name"])]);
    assert_eq!(shell.data(&["confirm"])["Count"], 0);
}

#[test]
fn a_record_is_added_and_updated_and_its_text_stays_text_in_the_journal() {
    const TITLE: &str = "=HYPERLINK(\"http://example.org\"), Euter\nlinks";
    let (_server, shell) = start();
    shell.data(&["records", "add", "animals", "name=Olga", "ear_tag=CH 120.1234.5678.9"]);
    let title = format!("title={TITLE}");
    let add = [
        "records",
        "add",
        "work-items",
        "kind=Behandlung",
        "animal=Olga",
        "product=+1+1",
        "done_date=31.03.2026",
        &title,
    ];
    let said = shell.text(&add);
    assert!(said.contains("still lacks: quantity, supplier"), "{said}");
    let again = shell.data(&add);
    assert_eq!(again["Created"], false);
    let update = ["records", "update", "work-items", text(&again["Id"])];
    let values = ["milk_withdrawal_days=5", "extra.Abgabestelle=@Praxis", "extra.Viertel=hl"];
    shell.data(&[&update[..], &values].concat());
    shell.failure(&[&update[..], &["done_date=31.02.2026"]].concat(), "invalid_request");
    shell.failure(&["export", "animals", "--journal"], "invalid_request");

    let file = shell.command(&["export", "work-items", "--journal"]).output().unwrap().stdout;
    let mut workbook = Xlsx::new(std::io::Cursor::new(file)).unwrap();
    assert_eq!(workbook.worksheet_formula("Behandlungsjournal").unwrap().used_cells().count(), 0);
    let sheet = workbook.worksheet_range("Behandlungsjournal").unwrap();
    let [headings, line] = sheet.rows().skip(2).collect::<Vec<_>>()[..] else {
        panic!("{sheet:?}")
    };
    let filled = headings.iter().zip(line).filter(|(_, cell)| **cell != Data::Empty);
    let shown = filled.map(|(heading, cell)| match cell {
        Data::DateTime(day) => {
            format!("{heading}: {:?}", day.to_ymd_hms_milli()).replace(", 0, 0, 0, 0", "")
        }
        _ => format!("{heading}: {cell}"),
    });
    let expected = [
        "Erste Anwendung: (2026, 3, 31)",
        "Letzte Anwendung: (2026, 3, 31)",
        "Tier oder Gruppe: Olga",
        "Ohrmarke: CH 120.1234.5678.9",
        &format!("Indikation: {TITLE}"),
        "Handelsname: +1+1",
        "Absetzfrist Milch (Tage): 5",
        "Freigabe Milch: (2026, 4, 6)",
        "Abgegeben von: @Praxis",
        "Bemerkungen: Viertel: hl",
    ];
    assert_eq!(shown.collect::<Vec<_>>(), expected);
}
