use senn_core::Collection::{Animals, Contacts, Letters, WorkItems};
use senn_core::owner::Counts;

use super::{BELLA, Bench};

const HERD: &str = "Ohrmarke;Name;Tierart\nCH 120.1234.5678.9;Bella;\nCH 120.1234.1111.1;Fiona;\nCH12345678;Wolle;Schaf";

#[test]
fn a_list_with_no_status_or_species_holds_present_cattle() {
    let bench = Bench::with(Animals, format!("Ohrmarke;Name\n{BELLA};Bella"));
    assert_eq!(bench.rows(Animals, &["species", "status"]), ["cattle|present"]);
}

#[test]
fn next_months_list_reports_the_missing_cow_and_keeps_an_emptied_name() {
    let (mut bench, next) = (Bench::with(Animals, HERD), "Ohrmarke;Name\nch120123456789;");
    let expected = Counts { unchanged: 1, missing: 1, ..Counts::default() };
    assert_eq!(bench.import(Animals, next), Ok(expected));
    assert!(bench.report.missing[0].title.starts_with("Fiona"));
    assert_eq!(
        bench.rows(Animals, &["name", "status"]),
        ["Bella|present", "Fiona|present", "Wolle|present"]
    );

    assert_eq!(bench.import_as(Animals, next, |import| import.complete = true), Ok(expected));
    assert_eq!(bench.rows(Animals, &["status"]), ["present", "departed", "present"]);
    bench.import(Animals, HERD).unwrap();
    assert_eq!(bench.rows(Animals, &["status"]), ["present"; 3], "the right list brings her back");
}

#[test]
fn clear_empty_erases_only_the_columns_that_the_file_has() {
    let mut bench = Bench::with(Contacts, "Name;Natel;Ort;Hobby;Hund\nEva;000;Au;Jassen;Rex");
    bench
        .import_as(Contacts, "Name;Natel;hobby\nEva;;", |import| import.clear_empty = true)
        .unwrap();
    assert_eq!(bench.rows(Contacts, &["mobile", "city", "Hobby", "Hund"]), ["|Au||Rex"]);
    let lines = "{\"name\": \"Eva\", \"Hund\": null}\n{\"name\": \"Urs\", \"city\": \"Bern\"}";
    bench.import_as(Contacts, lines, |import| import.clear_empty = true).unwrap();
    assert_eq!(bench.rows(Contacts, &["city", "Hund"]), ["Au|", "Bern|"]);
}

#[test]
fn two_drugs_for_one_diagnosis_on_one_day_are_two_records() {
    let file = "Datum;Letzte Anwendung;Tier;Diagnose;Präparat;Absetzfrist Milch\n\
                1.3.2026;3.3.2026;Bella;Mastitis;A;5\n1.3.2026;;Bella;Mastitis;B;8";
    let bench = Bench::with(WorkItems, file);
    let fields = [
        "kind",
        "status",
        "done_date",
        "first_dose_date",
        "milk_release_date",
        "milk_withdrawal_days",
    ];
    assert_eq!(
        bench.rows(WorkItems, &fields),
        ["treatment|done|2026-03-03|2026-03-01||5", "treatment|done|2026-03-01|||8"]
    );
}

#[test]
fn a_treatment_in_progress_stays_so_when_a_file_says_nothing_of_it() {
    let mut bench = Bench::with(WorkItems, "Diagnose;Datum;Status\nMastitis;1.3.2026;in Arbeit");
    assert_eq!(bench.import(WorkItems, "Diagnose;Datum\nMastitis;1.3.2026").unwrap().unchanged, 1);
    assert!(bench.has_warned("a treatment of no animal"));
}

#[test]
fn a_column_erledigt_may_hold_ja_nein_or_the_day() {
    let bench = Bench::with(WorkItems, "Aufgabe;Erledigt\nA;x\nB;nein\nC;2.3.2026");
    assert_eq!(
        bench.rows(WorkItems, &["status", "done_date"]),
        ["done|", "open|", "done|2026-03-02"]
    );
}

#[test]
fn an_animals_dates_tell_its_category_and_status() {
    let file = "Ohrmarke;Erstabkalbung;Abgangsdatum;Todesdatum;Abgangsgrund\n\
                CH 120.0000.0001.0;1.1.2024;;;\nCH 120.0000.0002.0;;1.1.2026;;\n\
                CH 120.0000.0003.0;;;1.1.2026;\nCH 120.0000.0004.0;;1.1.2026;;Schlachtung";
    let rows = Bench::with(Animals, file).rows(Animals, &["category", "status"]);
    assert_eq!(rows, ["cow|present", "|departed", "|dead", "|slaughtered"]);
}

#[test]
fn an_address_book_gives_whole_names_and_keeps_second_numbers() {
    let file =
        "Name,Vorname,Firma,Telefon geschäftlich,Telefon privat\nMuster,Eva,,001,002\n,,Landi,,003";
    let rows = Bench::with(Contacts, file).rows(Contacts, &["name", "phone", "Telefon privat"]);
    assert_eq!(rows, ["Eva Muster|001|002", "Landi|003|"]);
}

#[test]
fn a_letters_contact_follows_its_direction() {
    let file = "Betreff;Absender;Empfänger;Richtung\nA;Amt;Hof;Eingang\nB;Hof;Amt;Ausgang";
    let rows = Bench::with(Letters, file).rows(Letters, &["contact", "Absender", "Empfänger"]);
    assert_eq!(rows, ["Amt||Hof", "Amt|Hof|"]);
}

#[test]
fn two_different_rows_with_one_key_are_an_error_that_names_both() {
    let error =
        Bench::new().import(Contacts, "Name;Ort\nJürg;Au\nEva;Au\njuerg ;Bern").unwrap_err();
    assert!(error.contains("Row 4: It differs from row 2"), "{error}");
    assert_eq!(Bench::with(Contacts, "Name;Ort\nEva;Au\nEva;Au").records(Contacts).len(), 1);
}

#[test]
fn a_known_id_renames_its_record_but_not_to_anothers_key() {
    let mut bench = Bench::with(Contacts, "Name\nEva\nUrs");
    let id = bench.records(Contacts)[0].id;
    assert!(bench.import(Contacts, format!("id;Name\n{id};Urs")).unwrap_err().contains("same key"));
    let counts = bench.import(Contacts, format!("id;Name\n{id};Eve\n17;Urs")).unwrap();
    assert_eq!((counts.created, counts.updated), (0, 2));
    assert_eq!(bench.rows(Contacts, &["name", "id"]), ["Eve|", "Urs|17"]);
}

#[test]
fn links_that_lead_nowhere_or_to_several_are_reported() {
    let mut bench = Bench::with(Animals, HERD.replace("Wolle", "Fiona"));
    bench.import(WorkItems, "Aufgabe;Tier\nA;Bella\nB;5678\nC;Fiona\nD;alle Kühe\nE;-").unwrap();
    let unlinked: Vec<_> = bench.report.unlinked.iter().map(ToString::to_string).collect();
    let expected = [
        "Row 4, column Tier: \"Fiona\" could be any of 2 animals.",
        "Row 5, column Tier: \"alle Kühe\" is not among the animals.",
    ];
    assert_eq!(unlinked, expected);
}

#[test]
fn what_has_happened_on_a_day_to_come_is_warned_of() {
    for (collection, file) in [
        (Animals, format!("Ohrmarke;Geb.\n{BELLA};03.02.2062")),
        (Animals, format!("Ohrmarke;Abgang\n{BELLA};03.02.2062")),
        (WorkItems, "Aufgabe;Datum\nZäunen;03.02.2062".into()),
    ] {
        assert!(Bench::with(collection, &file).has_warned("in the future"), "{file}");
        assert!(!Bench::with(collection, file.replace("2062", "2026")).has_warned("in the future"));
    }
}
