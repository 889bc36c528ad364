//! What a file's versions make of the records.

use senn_core::Code;
use senn_core::Collection::{Animals, Contacts, Letters, WorkItems};

use super::{Bench, tables};
use crate::import::Feed;

const JOURNAL: &str = "Datum;Tier;Grund;Mittel;Absetzfrist Milch\n1.3.2026;Flora 4150;Euter;Salbe;5\n4.4.2026;Bella;Fieber;Spritze;3\n";

fn herd(count: usize) -> String {
    let rows = (0..count).map(|at| {
        format!("CH 120.1000.{:04}.1;Kuh{};1.1.2020\n", 4150 + at, char::from(b'a' + at as u8 % 26))
    });
    format!("Ohrmarke;Name;Geb.\n{}", rows.collect::<String>().replacen("Kuha", "Flora", 1))
}

#[test]
fn the_same_file_again_changes_nothing() {
    let mut bench = Bench::new();
    for _ in 0..2 {
        bench.upload("tiere.csv", herd(3));
        bench.upload("journal.csv", JOURNAL);
    }
    assert_eq!((bench.changes.len(), bench.records(WorkItems).len()), (2, 2));
}

#[test]
fn a_corrected_cell_makes_no_twin_in_an_upload_or_an_import() {
    let tasks = "Aufgabe;Termin;Wer\nZäunen;1.4.2027;Urs\nMisten;2.4.2027;Eva\n";
    for (before, after) in
        [(JOURNAL, JOURNAL.replace("Flora 4150", "Flora")), (tasks, tasks.replace("1.4.", "8.4."))]
    {
        for herd in [herd(3), herd(0)] {
            let [mut uploaded, mut imported] = [0; 2].map(|_| Bench::with(Animals, &herd));
            for file in [before, &after] {
                uploaded.upload("liste.csv", file);
                imported.import(WorkItems, file).unwrap();
            }
            assert_eq!(
                [uploaded, imported].map(|it| it.records(WorkItems).len()),
                [2; 2],
                "{after}"
            );
        }
    }
}

#[test]
fn a_version_removes_what_it_lacks_but_no_animal_and_no_treatment() {
    let (mut bench, people) =
        (Bench::new(), "Name;Telefon\nEva;000 111 11 11\nUrs;000 111 11 12\nMia;000 111 11 13\n");
    for (name, whole) in
        [("kontakte.csv", people), ("tiere.csv", &herd(3)), ("journal.csv", JOURNAL)]
    {
        bench.upload(name, whole);
        let report = bench.upload(name, whole.trim_end().rsplit_once('\n').unwrap().0);
        assert_eq!(report.tables[0].counts.missing, usize::from(name != "kontakte.csv"), "{name}");
    }
    assert_eq!([Contacts, Animals, WorkItems].map(|it| bench.records(it).len()), [2, 3, 2]);
}

#[test]
fn next_years_list_under_the_same_name_only_adds() {
    let mut bench = Bench::new();
    bench.upload(
        "feld.csv",
        "Datum;Parzelle;Arbeit\n1.5.2025;Au;Mähen\n2.5.2025;Berg;Säen\n3.5.2025;Ried;Walzen",
    );
    bench.upload("feld.csv", "Datum;Parzelle;Arbeit\n4.6.2026;Au;Heuen\n5.6.2026;Berg;Hacken");
    assert_eq!(bench.records(WorkItems).len(), 5);
}

const INVOICES: &str = "Datum;Lieferant;Betreff;Betrag;Zahlbar bis;Status\n";

#[test]
fn a_lists_only_row_may_have_its_date_corrected_and_next_months_is_another() {
    for (date, due, count) in [("02.12.2026", "10.01.", 1), ("01.01.2027", "10.02.", 2)] {
        let mut bench = Bench::new();
        for (date, due) in [("01.12.2026", "10.01."), (date, due)] {
            bench.upload(
                "Rechnungen.csv",
                format!("{INVOICES}{date};Landi;Futter;100;{due}2027;offen"),
            );
        }
        assert_eq!(bench.records(Letters).len(), count, "{date}");
    }
}

#[test]
fn a_version_that_only_adds_names_the_rows_that_it_lacks_and_that_stay_due() {
    let mut bench = Bench::new();
    let old = "01.12.2026;Landi;Futter;100;10.01.2027;offen\n02.12.2026;Garage;Pneus;300;11.01.2027;bezahlt";
    let new =
        "01.01.2027;Mühle;Mehl;50;20.01.2027;offen\n02.01.2027;Sägerei;Holz;40;21.01.2027;offen";
    bench.upload("Rechnungen.csv", format!("{INVOICES}{old}"));
    let report = bench.upload("Rechnungen.csv", format!("{INVOICES}{new}"));
    assert_eq!(report.tables[0].warnings, ["Futter is missing from this version, and was kept."]);
    assert_eq!(bench.records(Letters).len(), 4);
}

#[test]
fn a_record_goes_with_its_last_source_and_the_newer_file_wins_in_any_order() {
    let files = [("tiere 1.3.2026.csv", "Jersey"), ("tiere 1.9.2026.csv", "Holstein")];
    for order in [[0, 1], [1, 0]] {
        let mut bench = Bench::new();
        for (name, breed) in order.map(|at| files[at]) {
            bench.upload(name, format!("Ohrmarke;Name;Rasse\nCH 120.1234.5678.9;Bella;{breed}"));
        }
        assert_eq!(bench.rows(Animals, &["breed"]), ["Holstein"]);
        bench.delete_file(files[1].0);
        assert_eq!(bench.rows(Animals, &["breed"]), ["Jersey"]);
        bench.delete_file(files[0].0);
        assert_eq!(bench.records(Animals), []);
    }
}

#[test]
fn departing_most_of_the_herd_takes_a_yes_and_the_right_list_or_an_undo_brings_it_back() {
    for is_undone in [false, true] {
        let mut bench = Bench::with(Animals, herd(20));
        let present =
            |bench: &Bench| bench.records(Animals).iter().filter(|it| it.is_present()).count();
        let refusal =
            bench.import_as(Animals, herd(1), |import| import.complete = true).unwrap_err();
        assert!(refusal.contains("19 of 20 animals") && present(&bench) == 20, "{refusal}");
        bench
            .import_as(Animals, herd(1), |import| (import.complete, import.yes) = (true, true))
            .unwrap();
        assert_eq!(present(&bench), 1);
        if is_undone {
            bench.undo(0).map(drop).unwrap()
        } else {
            bench.import(Animals, herd(20)).map(drop).unwrap()
        }
        assert_eq!(present(&bench), 20);
    }
}

#[test]
fn a_version_that_would_remove_too_much_adds_its_rows_and_waits_for_a_yes() {
    let people = |range: std::ops::Range<u8>| {
        range.fold("Name;Telefon".to_owned(), |file, at| {
            format!("{file}\nName{};000 111 11 {at:02}", char::from(b'a' + at))
        })
    };
    let mut bench = Bench::new();
    bench.upload("kontakte.csv", people(0..10));
    let report = bench.upload("kontakte.csv", people(6..11));
    assert_eq!(report.needs_confirmation.as_deref(), Some("This would remove 6 of 10 contacts."));
    assert_eq!(bench.records(Contacts).len(), 11);
    bench.feed(&Feed {
        yes: true,
        ..Feed::new("kontakte.csv", tables("", &people(6..11)), &[], &[])
    });
    assert_eq!(bench.records(Contacts).len(), 5);
}

#[test]
fn an_undo_is_refused_once_its_records_have_changed() {
    let mut bench = Bench::with(Contacts, "Name;Ort\nEva;Au");
    bench.import(Contacts, "Name;Ort\nEva;Bern").unwrap();
    bench.import(Contacts, "Name;Ort\nEva;Chur").unwrap();
    assert_eq!(bench.undo(1).unwrap_err().code, Code::ChangedSince);
    bench.undo(0).unwrap();
    bench.undo(2).unwrap();
    assert_eq!(bench.rows(Contacts, &["city"]), ["Au"]);
}

#[test]
fn a_corrected_mapping_serves_the_next_file_with_those_headings() {
    let (mut bench, file) = (Bench::new(), |job: &str| format!("Dings;Bums\n{job};1.4.2027\n"));
    assert_eq!(bench.upload("a.csv", file("Zäunen")).tables[0].feeds, None);
    let map = [("Dings".into(), "title".into()), ("bums".into(), "due_date".into())];
    bench.import_as(WorkItems, file("Zäunen"), |import| import.map = map.into()).unwrap();
    bench.upload("b.csv", file("Misten"));
    assert_eq!(
        bench.rows(WorkItems, &["title", "due_date"]),
        ["Zäunen|2027-04-01", "Misten|2027-04-01"]
    );
}
