//! Treatment journals as they are kept. All are invented.

use senn_core::Collection::{Animals, WorkItems};
use senn_core::withdrawal::Produce;

use super::{BELLA, Bench};

/// What is said of Bella's milk once `journal` joins a treatment that is long over.
fn verdict_after(journal: &str) -> String {
    let mut bench = Bench::with(Animals, format!("Ohrmarke;Name\n{BELLA};Bella"));
    let earlier = "Datum;Tier;Diagnose;Freigabe Milch\n01.03.2026;Bella;Fieber;06.03.2026";
    bench.import(WorkItems, earlier).unwrap();
    bench.import(WorkItems, journal).unwrap();
    bench.verdict("Bella", Produce::Milk)
}

#[test]
fn a_withdrawal_period_or_a_drug_is_never_overlooked() {
    for journal in [
        "Datum;Tier;Massnahme;Art;Absetzfrist\n30.12.2026;Bella;Euter;Tierpflege;6 Tage",
        "Datum;Tier;Massnahme;Medikament\n30.12.2026;Bella;Euter;Salbe",
    ] {
        let verdict = verdict_after(journal);
        assert!(verdict.contains("nicht sicher. «Euter»"), "{verdict}");
    }
}

#[test]
fn a_period_blocks_under_any_of_its_names() {
    for word in senn_core::withdrawal::PERIOD_WORDS {
        let verdict =
            verdict_after(&format!("Datum;Tier;Massnahme;{word} Milch\n30.12.2026;Bella;Euter;6"));
        assert!(verdict.starts_with("gesperrt bis 05.01.2027"), "{word}: {verdict}");
    }
}

#[test]
fn a_sprays_waiting_time_or_none_at_all_withholds_no_milk() {
    for journal in [
        "Datum;Parzelle;Massnahme;Wartefrist\n30.12.2026;Bachmatte;Fungizid;21",
        "Datum;Tier;Massnahme;Wartezeit\n30.12.2026;Bella;Klauenbad;0",
    ] {
        assert!(verdict_after(journal).starts_with("frei seit"), "{journal}");
    }
}

#[test]
fn the_last_dose_and_the_release_dates_are_read_under_their_longer_headings() {
    for headings in [
        "Datum;Datum letzte Anwendung;Tier;Diagnose;Medikament;Freigabedatum Milch;Freigabedatum Fleisch",
        "Behandlungsdatum;;Tier-Nr./Name;Behandlungsgrund;Tierarzneimittel;Freigabedatum;\n\
         erstes;letztes;;Krankheit;Handelsname;Milch;Fleisch",
    ] {
        let row = "01.12.2026;03.12.2026;Bella;Mastitis;Salbe;09.12.2026;14.12.2026";
        let bench = Bench::with(WorkItems, format!("{headings}\n{row}"));
        let fields = ["done_date", "animal", "product", "milk_release_date", "meat_release_date"];
        assert_eq!(
            bench.rows(WorkItems, &fields),
            ["2026-12-03|Bella|Salbe|2026-12-09|2026-12-14"]
        );
    }
}
