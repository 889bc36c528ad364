//! Questions that are a word away from another, whose answer they must not get.

use senn_core::Collection;

use crate::farm::{assert_answer, assert_refused, refusal, table, whole};

#[test]
fn a_question_that_only_resembles_a_known_one_is_not_answered() {
    assert_refused(&[
        "welche kühe haben kein kalb",
        "wie viele kühe ohne kalb",
        "wie viele kühe sind über 6",
        "wie viele kühe sind jünger als bella",
        "welche kühe sind krank",
        "welche kühe sind in behandlung",
        "wie viele kühe brauche ich",
    ]);
}

#[test]
fn a_question_on_the_herd_or_the_bills_is_not_left_to_the_documents() {
    assert_refused(&["wer ist der grösste kunde", "wann war der kontrolleur da"]);
}

#[test]
fn leaving_out_a_name_keeps_the_noun() {
    assert_answer(&whole(), "kühe ohne bella", &["2 Kühe"], &["Zottel"]);
}

#[test]
fn letters_to_us_are_incoming() {
    assert_answer(&whole(), "wie viele briefe an mich", &["3 Briefe"], &[]);
}

#[test]
fn a_second_question_does_not_narrow_the_first() {
    assert_refused(&[
        "Wie viele Kühe haben wir und wie viele davon sind Braunvieh?",
        "Wie viele Äcker haben wir und welche sind gepachtet?",
        "Wie heisst die Mutter von 2211 und wie alt ist sie?",
    ]);
    assert_answer(&whole(), "Wann und womit wurde Bella behandelt?", &["12.09.", "Euterol"], &[]);
}

#[test]
fn a_small_word_that_changes_the_question_is_not_ignored() {
    assert_refused(&[
        "Welche Kontakte haben nur ein Natel?",
        "Welche Kühe wurden nochmals behandelt?",
        "Wie viele Kühe sind bei uns geboren?",
        "Welche Kühe sind gleich alt?",
        "Sind nicht alle Kühe im Laufstall?",
        "Welche Äcker wurden gedüngt und geerntet?",
        "Ist Nella angemeldet?",
        "Wie viel Land mit Wald?",
        "Wie viele Ziegen und weibliche Kälber?",
    ]);
    assert_answer(&whole(), "Wie viele Kühe je Rasse?", &["Braunvieh: 1", "Holstein: 1"], &[]);
}

#[test]
fn the_present_state_does_not_answer_for_another_time() {
    assert_refused(&[
        "Wo war Bella?",
        "Wo ist Bella geboren?",
        "Wie alt war Bella?",
        "Welche Tiere waren auf der Bachweid?",
        "Wann kalbt Bella?",
        "Welche Rechnungen waren im Juni offen?",
        "Was stand 2025 auf Hubel?",
        "Wie viele Kühe haben wir seit 2020?",
    ]);
}

#[test]
fn a_period_or_a_superlative_that_could_go_with_two_things_is_refused() {
    assert_refused(&[
        "Welche Kühe sind im März geboren?",
        "Welche Kühe sind über 2 Jahre bei uns?",
        "Welche Behandlungen sind älter als 6 Monate?",
        "Wer ist der grösste Verpächter?",
        "Welche Tiere haben eine verkaufte Mutter?",
    ]);
}

#[test]
fn what_the_records_do_not_hold_is_not_read_from_their_neighbours() {
    assert_refused(&[
        "Wie viel Weizen haben wir verkauft?",
        "Wie viel Land hat der Nachbar?",
        "Wem haben wir Grüessli verkauft?",
        "Was fehlt Bella?",
        "Für wie viel haben wir Grüessli verkauft?",
        "Wie viel Geld haben wir bekommen?",
    ]);
}

#[test]
fn those_born_in_a_year_are_counted_with_those_that_left() {
    let said = ["1 Tier (Geburtsdatum: 01.01.2014 bis 31.12.2014)", "verkauft"];
    assert_answer(&whole(), "Wie viele Tiere wurden 2014 geboren?", &said, &[]);
}

#[test]
fn neither_leaves_out_both() {
    assert_answer(
        &whole(),
        "Tiere, die weder Kuh noch Gusti sind",
        &["Zottel"],
        &["Bella", "Lotti"],
    );
}

#[test]
fn a_contacts_invoices_are_of_either_direction() {
    assert_answer(&whole(), "Welche Kunden haben offene Rechnungen?", &["Mia Kunz"], &[]);
}

#[test]
fn a_draft_has_not_been_sent() {
    let rows =
        "subject=Gesuch; direction=outgoing\nsubject=Rekurs; direction=outgoing; status=draft";
    let farm = whole().with(table(Collection::Letters, rows));
    assert_answer(&farm, "Welche Briefe haben wir verschickt?", &["Gesuch"], &["Rekurs"]);
}

#[test]
fn a_month_without_a_year_is_past_for_treatments_and_after_since() {
    assert_answer(&whole(), "Anzahl Behandlungen im August", &["01.08.2026"], &[]);
    assert_answer(&whole(), "Anzahl Arbeiten seit Februar", &["ab 01.02.2026"], &[]);
}

#[test]
fn two_named_fields_are_added_up() {
    assert_answer(&whole(), "Wie gross sind Hubel und Rütiacher zusammen?", &["305.5 a"], &[]);
}

#[test]
fn a_place_after_a_linked_noun_is_not_taken_for_the_subjects() {
    let rows = "name=Hubel; kind=field; municipality=Oberwil; lessor=Sepp Hodel";
    let farm = whole().with(table(Collection::Places, rows));
    refusal(&farm, "Welche Parzellen gehören Leuten aus Oberwil?");
    assert_answer(&farm, "Parzellen von Verpächtern in Oberwil", &["0 Orte"], &["Hubel"]);
    refusal(&farm, "Kälber von Kühen im Laufstall");
    assert_answer(&farm, "Parzellen in Oberwil", &["Hubel"], &[]);
}

#[test]
fn a_letters_deadline_is_when_it_must_go_back_and_not_when_the_contract_ends() {
    let rows = "subject=Neuer Pachtvertrag; kind=contract; status=open; deadline=2026-10-15";
    let farm = whole().with(table(Collection::Letters, rows));
    assert_answer(&farm, "Bis wann muss der Pachtvertrag zurück?", &["15.10.2026"], &[]);
    refusal(&farm, "Wann läuft mein Pachtvertrag aus?");
}

#[test]
fn what_is_not_recorded_is_not_answered_with_a_list_of_something_else() {
    assert_refused(&[
        "Wo ist das Behandlungsjournal?",
        "Wie lautet unsere TVD-Nummer?",
        "Was fehlt dem Tierarzt?",
        "Gibt es kranke Tiere?",
        "Ist die Einsprache schon abgeschickt?",
        "Wie viele Rechnungen von Lieferanten und so sind offen?",
        "Rechnungen für Diesel",
        "Wann ist die Rechnung zurück gekommen?",
    ]);
    assert_answer(&whole(), "Welche Kühe waren krank?", &["Bella"], &["Nella"]);
}

#[test]
fn manure_is_spread_and_a_cow_is_not() {
    refusal(&whole(), "Wann wurde Bella zuletzt geführt?");
    assert_answer(&whole(), "Wann haben wir Gülle geführt?", &["12.03.2026"], &[]);
}

#[test]
fn counting_is_not_paying() {
    assert_answer(&whole(), "Wie viele Kunden zählen wir?", &["1 Kunde."], &["Rechnung"]);
}

#[test]
fn whether_one_is_the_others_daughter_is_answered_by_her_mother() {
    assert_answer(&whole(), "Ist 2211 die Tochter von Bella?", &["Mutter Bella"], &[]);
    assert_answer(&whole(), "Ist 2211 die Tochter von Nella?", &["0 Tiere", "Mutter: Nella"], &[]);
}

#[test]
fn one_offer_is_called_by_a_noun() {
    assert_answer(&whole(), "Wie viele Angebote habe ich?", &["1 Angebot"], &["1 Biete"]);
}

#[test]
fn an_earlier_place_and_a_drug_that_the_records_lack_are_refused() {
    assert_refused(&[
        "Wo stand Bella im Juni?",
        "Wo war Bella gestern?",
        "Absetzfrist Milch bei Zorbelin?",
    ]);
}

#[test]
fn a_count_is_no_year_a_thousand_no_franc_and_the_morning_not_tomorrow() {
    assert_answer(&whole(), "Wurden im März 12 Arbeiten erledigt?", &["01.03.2026"], &["2012"]);
    assert_answer(
        &whole(),
        "Welche Rechnungen sind über 1.000 Franken?",
        &["Besuch"],
        &["Pachtzins", "Impfung"],
    );
    assert_answer(&whole(), "Welche Arbeiten sind am Morgen offen?", &["Zaun"], &["16.09."]);
}

#[test]
fn a_word_goes_with_what_it_stands_beside() {
    let cases: [(&str, &[&str], &[&str]); 8] = [
        ("durchschnitt der rechnungen", &["696.83", "300.00"], &["597"]),
        ("Wann sind die 2026 verkauften Kühe geboren?", &["01.05.2014"], &[]),
        ("Welche Kuh hat die älteste Mutter?", &["2211"], &["Nella"]),
        ("Welche Kühe wurden behandelt, aber nicht mit Euterol?", &["0 Kühe"], &["Nella"]),
        ("Wie viele Kühe sind ab Jahrgang 2020?", &["2 Kühe"], &["Geburtsdatum 04.03.2018"]),
        (
            "Welche Rechnungen haben wir gestellt, die noch nicht bezahlt sind?",
            &["Brennholz"],
            &["Besuch"],
        ),
        ("wieviel pacht zahle ich", &["Pachtzins", "800.00"], &["Besuch"]),
        ("wie viele ziegen laufen bei uns herum", &["1 Ziege"], &[]),
    ];
    cases
        .into_iter()
        .for_each(|(question, said, unsaid)| assert_answer(&whole(), question, said, unsaid));
}
