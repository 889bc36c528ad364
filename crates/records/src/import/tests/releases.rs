//! The rules of the release, each on a small herd.

use senn_core::Collection::{Animals, WorkItems};
use senn_core::withdrawal::Produce::{self, Eggs, Meat, Milk, Organs};

use super::Bench;

const HERD: &str = "Ohrmarke;Name;Kategorie;Geb.;Mutter;Standort
CH 120.1000.1111.1;Bella;Kuh;1.1.2020;;Stall
CH 120.1000.2222.2;Flora;Kuh;1.1.2021;;Stall
CH 120.1000.3333.3;Nina;Rind;1.5.2025;;Weidscheuer";
const HEADINGS: &str = "Datum;Tier;Grund;Mittel;Absetzfrist Milch;Absetzfrist Fleisch";
const NONE: &str = "keine laufende Absetzfrist erfasst.";
const RUNNING: &str = "30.12.2026;Bella;Euter;Salbe;6;10";

fn farm(rows: &[&str]) -> Bench {
    let mut bench = Bench::new();
    bench.upload("tiere.csv", HERD);
    bench.upload("journal.csv", journal(rows));
    bench
}

fn journal(rows: &[&str]) -> String {
    format!(
        "{HEADINGS}\n1.2.2026;Nina;Husten;Sirup;0;3\n2.2.2026;Nina;Wunde;Spray;0;0\n{}",
        rows.join("\n")
    )
}

#[track_caller]
fn assert_verdict(bench: &Bench, called: &str, produce: Produce, start: &str) {
    let verdict = bench.verdict(called, produce);
    assert!(verdict.starts_with(start), "{called}, {produce:?}: {verdict}");
}

#[test]
fn the_release_is_the_last_dose_its_days_and_one_and_the_answer_shows_the_sum() {
    let bench = farm(&[RUNNING]);
    let expected = "gesperrt bis 05.01.2027, frei ab 06.01.2027. «Euter» mit Salbe: letzte Gabe 30.12.2026 + 6 Tage + 1 = 06.01.2027.";
    assert_eq!(bench.verdict("Bella", Milk), expected);
    assert_verdict(&bench, "Bella", Organs, "gesperrt bis 09.01.2027");
    assert_verdict(&bench, "Nina", Meat, "frei seit 05.02.2026");
    assert_verdict(&bench, "Flora", Milk, NONE);
    let journal = bench.farm.journal(bench.today(), bench.today()).unwrap();
    assert!(!journal.produce_of(&journal.called("Bella")[0]).contains(&Eggs));
}

#[test]
fn the_journals_own_date_holds_only_if_it_is_later() {
    for (date, last) in [("04.01.2027", "05.01.2027"), ("09.01.2027", "08.01.2027")] {
        let mut bench = farm(&[]);
        bench.upload("b.csv", format!("{HEADINGS};Freigabe Milch\n{RUNNING};{date}"));
        assert_verdict(&bench, "Bella", Milk, &format!("gesperrt bis {last}"));
    }
}

#[test]
fn a_group_concerns_those_who_can_belong_to_it_and_only_while_it_runs() {
    let over = farm(&[RUNNING, "1.4.2026;alle Gusti;Würmer;Pour-on;;15"]);
    assert_verdict(&over, "Bella", Milk, "gesperrt bis 05.01.2027, frei ab");
    assert_verdict(&over, "Flora", Milk, NONE);
    for group in ["alle Gusti", "Rinder Weidscheuer, alle 4"] {
        let running = farm(&[&format!("28.12.2026;{group};Würmer;Pour-on;;15")]);
        assert_verdict(&running, "Nina", Meat, "gesperrt bis 12.01.2027");
        assert_verdict(&running, "Flora", Meat, NONE);
    }
    let pigs = farm(&["28.12.2026;Schweine Bucht 4;Durchfall;Pulver;;14"]);
    assert_verdict(&pigs, "Bucht 4", Meat, "gesperrt bis 11.01.2027");
    assert_verdict(&pigs, "Bucht 2", Meat, NONE);
}

#[test]
fn an_unknown_animal_makes_all_uncertain_while_it_runs_and_a_known_block_comes_first() {
    let bench = farm(&[RUNNING, "31.12.2026;Belinda;Fieber;Spritze;9;9"]);
    assert_verdict(&bench, "Flora", Milk, "nicht sicher");
    assert_verdict(&bench, "Bella", Milk, "gesperrt bis mindestens 05.01.2027");
    assert_verdict(&farm(&["1.10.2026;Belinda;Fieber;Spritze;9;9"]), "Flora", Milk, NONE);
}

#[test]
fn a_row_without_a_period_is_a_doubt_for_90_days_of_milk_and_180_of_meat() {
    let bench = farm(&[
        "1.9.2026;Bella;Euter;Salbe;;",
        "1.12.2026;Flora;Euter;Salbe;;",
        "1.12.2026;Nina;Fieber;Spritze;;3",
    ]);
    assert_verdict(&bench, "Bella", Milk, &format!("{NONE} Älterer Eintrag"));
    assert_verdict(&bench, "Bella", Meat, "nicht sicher");
    assert_verdict(&bench, "Flora", Milk, "nicht sicher");
    assert!(!bench.verdict("Nina", Milk).contains("nicht sicher"));
}

#[test]
fn nothing_is_free_since_a_day_before_a_recorded_dose() {
    let (known, unknown) = ("1.6.2026;Bella;Euter;Salbe;5;10", "1.9.2026;Bella;Egel;Trank;;");
    assert_verdict(&farm(&[known, unknown]), "Bella", Milk, &format!("{NONE} Älterer Eintrag"));
    let earlier = unknown.replace("1.9.", "1.2.");
    assert_verdict(&farm(&[known, &earlier]), "Bella", Milk, "frei seit 07.06.2026");
}

#[test]
fn an_unreadable_date_or_period_is_a_doubt() {
    for row in ["Ende Dez;Bella;Euter;Salbe;5;5", "30.12.2026;Bella;Euter;Salbe;TA fragen;5"] {
        assert_verdict(&farm(&[row]), "Bella", Milk, "nicht sicher");
    }
}

#[test]
fn no_milk_for_eight_days_after_a_calving_however_that_is_known() {
    for (name, file) in [
        ("kühe.csv", "Ohrmarke;Name;Rasse;zuletzt gekalbt\nCH 120.1000.2222.2;Flora;BV;27.12.2026"),
        ("Abkalbungen.csv", "Datum;Kuh;Verlauf\n27.12.2026;Flora;leicht"),
        ("kälber.csv", "Ohrmarke;Name;Mutter;Geb.\nCH 120.1000.9999.9;Fina;Flora;27.12.2026"),
    ] {
        let mut bench = farm(&[]);
        bench.upload(name, file);
        assert_verdict(
            &bench,
            "Flora",
            Milk,
            "gesperrt bis 03.01.2027, frei ab 04.01.2027. Sie hat am 27.12.2026 gekalbt",
        );
    }
}

#[test]
fn a_dry_off_product_blocks_milk_past_the_calving_and_meat_from_the_dose() {
    let mut bench = farm(&["1.11.2026;Flora;Trockenstellen;Tube;10 T. n. Abkalben;28"]);
    assert_verdict(&bench, "Flora", Milk, "gesperrt, sie steht trocken");
    assert_verdict(&bench, "Flora", Meat, "frei seit 30.11.2026");
    assert_eq!(bench.upload("Abkalbungen.csv", "Datum;Kuh\n24.12.2026;Flora").held, [""; 0]);
    assert_verdict(&bench, "Flora", Milk, "gesperrt bis 03.01.2027");
}

#[test]
fn only_the_owners_confirmation_by_name_ends_a_block() {
    const NAME: &str = "Bella: Euter 30.12.2026";
    type Change = fn(&mut Bench) -> Vec<String>;
    let changes: [Change; 5] = [
        |bench| bench.upload("journal.csv", journal(&[&RUNNING.replace(";6;10", ";1;1")])).held,
        |bench| bench.upload("journal.csv", journal(&[&RUNNING.replace("Bella", "Flora")])).held,
        |bench| bench.delete_file("journal.csv").held,
        |bench| bench.undo(0).unwrap(),
        |bench| {
            let id = bench.records(WorkItems)[2].id;
            bench.edit(|edit| edit.records(WorkItems).retain(|it| it.id != id))
        },
    ];
    for (at, change) in changes.into_iter().enumerate() {
        let mut bench = farm(&[RUNNING]);
        assert_eq!(change(&mut bench), [NAME], "change {at}");
        assert!(bench.verdict("Bella", Milk).contains("bis zur Bestätigung"), "change {at}");
        bench.edit(|edit| assert!(!edit.lift("Bella") && edit.lift(NAME)));
        assert!(!bench.verdict("Bella", Milk).starts_with("gesperrt"), "change {at}");
        bench.undo(0).unwrap();
        assert_verdict(&bench, "Bella", Milk, "gesperrt bis");
    }
}

#[test]
fn a_block_stays_with_its_cow_when_names_are_swapped() {
    let mut bench = farm(&[RUNNING]);
    bench
        .import(Animals, "Ohrmarke;Name\nCH 120.1000.1111.1;Flora\nCH 120.1000.2222.2;Bella")
        .unwrap();
    assert_verdict(&bench, "CH 120.1000.1111.1", Milk, "gesperrt bis 05.01.2027");
}
