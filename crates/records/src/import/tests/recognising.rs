//! Lists under headings that no collection declares. All are invented.

use senn_core::Collection::{self, Animals, Contacts, Letters, Places, WorkItems};

use super::{BELLA, Bench};

#[track_caller]
fn fed(name: &str, file: &str, collection: Collection, fields: &[&str]) -> Vec<String> {
    let mut bench = Bench::new();
    let report = bench.upload(name, file);
    assert_eq!(report.tables[0].feeds, Some(collection), "{report:?}");
    bench.rows(collection, fields)
}

#[test]
fn a_heading_is_known_however_it_is_shortened() {
    let file = format!(
        "Ohrmarken-Nr.;Geb.-Datum;Erstkalbedatum;Abgang am;Hörner\n{BELLA};1.2.2020;3.4.2022;5.6.2026;ja"
    );
    let (fields, expected) = (
        ["ear_tag", "birth_date", "first_calving_date", "status", "Hörner"],
        [format!("{BELLA}|2020-02-01|2022-04-03|departed|ja")],
    );
    assert_eq!(fed("liste.csv", &file, Animals, &fields), expected);
    let imported = Bench::with(Animals, &file);
    assert_eq!(imported.rows(Animals, &fields), expected);
    assert!(imported.has_warned("own columns, in extra: \"Hörner\""));
}

#[test]
fn subheadings_counts_and_totals_are_no_animals() {
    let file = "Name;Marke;Rasse;kg\nKühe;;;\nBella;CH 120.1234.5678.9;BV;600\nFlora;CH 120.1234.4150.1;BV;650\n2 Stück;;;\nJungvieh;;;\nNina;CH 120.1234.7777.2;BV;300\nzusammen;;;1550";
    assert_eq!(
        fed("vieh.csv", file, Animals, &["name", "category"]),
        ["Bella|cow", "Flora|cow", "Nina|"]
    );
    assert_eq!(Bench::with(Animals, file).records(Animals).len(), 3);
}

#[test]
fn a_list_of_animals_is_not_imported_as_contacts() {
    let refusal = Bench::new()
        .import(Contacts, format!("Name;Ohrmarke;Rasse\nBella;{BELLA};BV"))
        .unwrap_err();
    assert!(refusal.contains("belongs in animals"), "{refusal}");
}

#[test]
fn a_journal_goes_by_day_animal_reason_and_drug_whatever_it_calls_them() {
    let file = "wann;welche;wegen;womit;Sperrfrist\n27.-29.12.26;Möhrli;Euter hart;Penicillin;Milch 10 / Fleisch 20";
    let fields = ["done_date", "animal", "title", "milk_withdrawal_days", "meat_withdrawal_days"];
    assert_eq!(
        fed("Behandlungen.csv", file, WorkItems, &fields),
        ["2026-12-29|Möhrli|Euter hart|10|20"]
    );
}

#[test]
fn the_last_dose_is_found_under_two_rows_of_headings_or_from_the_length_of_the_course() {
    for file in [
        "Anwendung;;Tier;Mittel;Absetzfrist;\n1. Tag;letzter Tag;;;Muskel;Organe\n22.12.2026;24.12.2026;Sau 741;Salbe;21;28",
        "Start;Tier;Mittel;Dauer Tage;Wartefrist\n22.12.2026;Sau 741;Salbe;3;F 21 / O 28",
    ] {
        assert_eq!(
            fed(
                "a.csv",
                file,
                WorkItems,
                &["done_date", "meat_withdrawal_days", "organ_withdrawal_days"]
            ),
            ["2026-12-24|21|28"]
        );
    }
}

#[test]
fn invoices_are_no_tasks_and_a_day_of_payment_says_that_one_is_paid() {
    let file = "Eingegangene Rechnungen\nvom;von wem;für was;Fr.;zahlen bis;bezahlt am\n2.10.2026;Mühle AG;Futter;1684;1.11.2026;28.10.2026\n9.12.2026;Garage;Bremsen;912.50;8.1.2027;";
    let rows = fed(
        "a.csv",
        file,
        Letters,
        &["direction", "contact", "subject", "amount_chf", "deadline", "status"],
    );
    assert_eq!(
        rows,
        [
            "incoming|Mühle AG|Futter|1684|2026-11-01|done",
            "incoming|Garage|Bremsen|912.5|2027-01-08|open"
        ]
    );
}

#[test]
fn a_rent_a_year_is_no_year_and_a_sire_is_not_the_cow() {
    let places = "Flurname;Aren;Zins Fr./Jahr\nAu;120;1310\nBerg;80;965";
    assert_eq!(fed("a.csv", places, Places, &["crop_year", "Zins Fr./Jahr"]), ["|1310", "|965"]);
    let services = "Kuh;Belegdatum;Vatertier\nBella;10.12.2026;Sultan\nFlora;11.12.2026;Dorado";
    assert_eq!(
        fed("Belegungen.csv", services, WorkItems, &["animal", "product"]),
        ["Bella|Sultan", "Flora|Dorado"]
    );
}

#[test]
fn a_list_of_something_else_feeds_nothing() {
    for file in [
        "Datum;Kuh;Milch kg;Fett %\n10.12.2026;Bella;24.5;4.1\n10.12.2026;Flora;30.1;3.9",
        "Maschine;Jahrgang;Stunden\nTraktor;2015;4200\nLader;2019;900",
        "Apotheke\nMittel;Bezug;Absetzfrist Milch;haltbar bis\nSalbe;1.3.2026;5;1.3.2028",
        "Monat;Umsatz CHF\nJanuar;1200\nFebruar;900",
    ] {
        assert_eq!(Bench::new().upload("liste.csv", file).tables[0].feeds, None, "{file}");
    }
}

#[test]
fn links_are_read_as_people_write_them() {
    let mut bench = Bench::with(
        Animals,
        "Ohrmarke;Name;Mutter;Geb.\nCH 120.1000.4150.1;Flora;;1.1.2020\nCH 120.1000.2222.2;Nora;;1.1.2020\nCH 120.1000.3333.3;Nino;Nora;1.11.2026\nCH 120.1000.5555.5;Zoé;;1.1.2020",
    );
    bench.import(Contacts, "Name;Firma\nRosmarie Zaugg;Käserei Au").unwrap();
    let linked = |bench: &mut Bench, heading: &str, field: &str, text: &str| {
        bench
            .import(WorkItems, format!("Aufgabe;Datum;{heading}\n{text};1.12.2026;{text}"))
            .unwrap();
        let task = bench.records(WorkItems).iter().find(|it| it.title() == text).unwrap();
        bench.farm.linked(task, field).map(|it| it.title().to_owned())
    };
    for (text, name) in [
        ("Flora 4150", "Flora"),
        ("Kalb v. Nora (Nino)", "Nino"),
        ("Kalb von Nora", "Nino"),
        ("2222.2", "Nora"),
        ("CH120100041501", "Flora"),
        ("Zoe", "Zoé"),
    ] {
        assert_eq!(linked(&mut bench, "Tier", "animal", text).as_deref(), Some(name), "{text}");
    }
    for text in ["Zaugg Rosmarie", "Käserei Au"] {
        assert_eq!(
            linked(&mut bench, "Zuständig", "assignee", text).as_deref(),
            Some("Rosmarie Zaugg"),
            "{text}"
        );
    }
    assert_eq!(linked(&mut bench, "Tier", "animal", "Flora 2222"), None);
}

#[test]
fn every_day_near_the_first_dose_is_a_dose_whatever_its_heading() {
    let file = "Tier;Geb.;gegeben erstmals;Kur Schluss;Mittel;Wartezeit Milch;wieder verkäuflich ab Fleisch\n\
        Bella;1.2.2020;27.12.2026;31.12.2026;Salbe;5;20.1.2027";
    let fields = ["first_dose_date", "done_date", "meat_release_date"];
    assert_eq!(fed("büechli.csv", file, WorkItems, &fields), ["2026-12-27|2026-12-31|2027-01-20"]);
}

#[test]
fn names_field_work_and_tasks_are_known_by_their_values() {
    let flock = "OM;wir sagen;geb\n19142308;Wolke;1.4.19\n19142309;Polly;2.4.19\n19142310;Locke;3.4.19\n19142311;Fee;4.4.19";
    assert_eq!(fed("schafe.csv", flock, Animals, &["name"]), ["Wolke", "Polly", "Locke", "Fee"]);
    let diary = "Tag;wo;gemacht\n19.03.2026;Huswis;Gülle\n8.4.2026;Rain;Mist";
    assert_eq!(fed("a.csv", diary, WorkItems, &["place", "title"]), ["Huswis|Gülle", "Rain|Mist"]);
    let chores =
        "no z tue;spätestens;gmacht\nKetten flicken;20.11.2026;ja\nWaage eichen;11.12.2026;nein";
    let expected = ["2026-11-20|done", "2026-12-11|open"];
    assert_eq!(fed("b.csv", chores, WorkItems, &["due_date", "status"]), expected);
}

#[test]
fn namesakes_stay_apart_and_neither_an_alp_nor_a_catalogue_changes_the_herd() {
    let people =
        "Name;Ort;Telefon\nHans Meier;Willisau;041 555 11 22\nHans Meier;Zell;041 555 33 44";
    assert_eq!(
        fed("a.csv", people, senn_core::Collection::Contacts, &["city"]),
        ["Willisau", "Zell"]
    );
    for (name, file) in [
        ("Alpung.csv", format!("Ohrmarke;Abgang;Rückkehr\n{BELLA};10.06.2026;15.09.2026")),
        ("Stierenkatalog.csv", format!("Name;TVD-Nr.;Rasse\nAmir;{BELLA};BV")),
    ] {
        assert_eq!(Bench::new().upload(name, &file).tables[0].feeds, None, "{name}");
    }
}

#[test]
fn a_dose_a_vet_and_a_bare_unit_are_known_by_their_values() {
    let journal = "Datum;Tier;Warum;Mittel;wieviel;Wartezeit Milch;woher\n\
        1.12.2026;Bella;Fieber;Kühlin;500 ml i.v.;3;Dr. Fabel";
    assert_eq!(
        fed("Behandlungen.csv", journal, WorkItems, &["title", "quantity", "supplier"]),
        ["Fieber|500 ml i.v.|Dr. Fabel"]
    );
    let fields =
        "Tag;wo;gemacht;Menge;Mass\n1.4.2026;Rain;Gülle;75;m3\n2.6.2026;Ried;Heuen;14;Fuder";
    assert_eq!(fed("Feldkalender.csv", fields, WorkItems, &["title"]), ["Gülle", "Heuen"]);
}
