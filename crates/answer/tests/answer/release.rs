use senn_core::Collection;
use senn_records::Farm;

use crate::farm::{assert_answer, table, whole};

const MILK: &str = "Ab wann darf ich die Milch von Bella liefern?";
const MARCH: &str = "title=Panaritium; kind=treatment; status=done; done_date=2026-03-02; animal=CH120123456789; milk_release_date=2026-03-08";

/// The farm with March's treatment, and these of yesterday.
fn treated(yesterday: &[&str]) -> Farm {
    let row = |cells| {
        format!("\ntitle=Fieber; kind=treatment; status=done; done_date=2026-09-14; {cells}")
    };
    let rows: String = yesterday.iter().map(row).collect();
    whole().with(table(Collection::WorkItems, &format!("{MARCH}{rows}")))
}

#[test]
fn a_release_comes_with_the_date_of_the_last_import() {
    assert_answer(&whole(), MILK, &["frei ab 18.09.2026", "am 14.09.2026 importiert"], &[]);
    assert_answer(&whole(), "wann darf bella geschlachtet werden", &["25.09.2026"], &["18.09."]);
}

#[test]
fn a_treatment_without_a_date_or_in_progress_is_named_as_uncertain() {
    for row in ["animal=Bella", "animal=Bella; status=in_progress; milk_release_date=2026-09-20"] {
        assert_answer(
            &treated(&[row]),
            MILK,
            &["nicht sicher", "«Fieber» vom 14.09.2026"],
            &["frei ab", "frei seit"],
        );
    }
}

#[test]
fn a_treatment_counts_by_name_short_number_and_group() {
    for animal in ["Bella", "5678", "alle Kühe"] {
        let row = format!("animal={animal}; milk_release_date=2026-09-20");
        assert_answer(&treated(&[&row]), MILK, &["frei ab 20.09.2026"], &[]);
    }
}

#[test]
fn an_unknown_name_a_mistyped_tag_or_no_animal_is_uncertain() {
    for animal in ["animal=Bela", "animal=CH 120.1234.5687.9", ""] {
        let row = format!("{animal}; milk_release_date=2026-09-20");
        assert_answer(
            &treated(&[&row]),
            MILK,
            &["nicht sicher", "«Fieber»"],
            &["frei ab", "frei seit"],
        );
    }
}

#[test]
fn an_ambiguous_name_concerns_only_those_who_bear_it() {
    let farm = treated(&["animal=Lotti; milk_release_date=2026-09-20"]);
    assert_answer(&farm, MILK, &["frei seit 08.03.2026"], &[]);
    assert_answer(
        &farm,
        "Ist die Milch von Lotti frei?",
        &["2211", "7040", "nicht sicher"],
        &["frei ab", "frei seit"],
    );
}

#[test]
fn of_two_drugs_on_one_day_the_later_release_holds() {
    let farm = treated(&[
        "animal=Bella; product=A; milk_release_date=2026-09-27",
        "animal=Bella; product=B; milk_release_date=2026-09-19",
    ]);
    assert_answer(&farm, MILK, &["27.09.2026"], &["19.09.2026"]);
}

#[test]
fn an_untreated_animal_is_never_called_free() {
    assert_answer(
        &whole(),
        "Darf ich die Milch von Nella liefern?",
        &["keine laufende Absetzfrist erfasst"],
        &["frei"],
    );
}

#[test]
fn a_list_of_blocked_animals_names_the_uncertain_too() {
    let farm = treated(&["animal=Bella; milk_release_date=2026-09-16", "animal=Nella"]);
    let question = "Von welchen Kühen darf ich heute die Milch nicht liefern?";
    assert_answer(&farm, question, &["Bella", "Nella", "nicht sicher"], &["Lotti"]);
    assert_answer(&farm, "Wessen Milch war am 5.3.2026 gesperrt?", &["08.03.2026"], &["Nella"]);
    assert_answer(&farm, "Wessen Milch ist morgen gesperrt?", &["Nella"], &["Bella"]);
}

#[test]
fn a_release_before_the_last_dose_is_uncertain() {
    let farm = treated(&["animal=Bella; milk_release_date=2025-09-20"]);
    assert_answer(
        &farm,
        MILK,
        &["nicht sicher", "vor der letzten Anwendung"],
        &["frei ab", "frei seit"],
    );
}

#[test]
fn an_animal_counts_as_treated_from_the_first_dose() {
    for row in ["animal=Nella; status=in_progress", "animal=Nella; status=cancelled"] {
        let farm = treated(&[row]);
        assert_answer(&farm, "Wann wurde Nella zuletzt behandelt?", &["14.09.2026"], &[]);
        assert_answer(&farm, "Welche Kühe wurden nicht behandelt?", &["Lotti"], &["Nella"]);
    }
}

#[test]
fn a_list_of_the_untreated_tells_of_a_row_that_names_a_group() {
    let question = "Welche Kühe wurden nicht behandelt?";
    assert_answer(
        &treated(&["animal=alle Kühe"]),
        question,
        &["nicht berücksichtigt: 1, wo «Tier»"],
        &[],
    );
    assert_answer(&treated(&[]), question, &["Nella"], &["Nicht berücksichtigt"]);
}

#[test]
fn a_question_on_what_may_be_delivered_names_who_may_not() {
    for question in ["welche tiere darf ich schlachten", "kann ich heute alle milch liefern"] {
        assert_answer(&whole(), question, &["gesperrt: Bella"], &[]);
    }
}

#[test]
fn a_release_is_asked_for_in_many_ways() {
    for question in [
        "bella milch ab wann wieder",
        "Fleischfrist Bella",
        "Darf ich die Milch von allen ausser Nella liefern?",
        "Dürfen die Kühe zum Metzger?",
    ] {
        assert_answer(&whole(), question, &["Bella", "gesperrt"], &[]);
    }
}

#[test]
fn pigs_that_are_delivered_are_meat() {
    let farm = treated(&["animal=Bucht 4; species=Schwein; meat_release_date=2026-09-20"]);
    assert_answer(
        &farm,
        "Wann darf ich die Sauen aus Bucht 4 liefern?",
        &["Fleisch", "20.09.2026"],
        &["Milch"],
    );
}

#[test]
fn a_list_is_for_the_day_that_is_named_in_any_tense() {
    assert_answer(
        &treated(&[]),
        "welche kühe sind am 05.03.2026 in der absetzfrist für milch",
        &["Bella"],
        &["15.09.2026"],
    );
}
