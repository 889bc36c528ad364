use senn_answer::Reply;
use senn_core::agent::Source;
use senn_core::{Collection, Scope};

use crate::farm::{ask, assert_answer, refusal, table, whole};

#[test]
fn counts_are_of_present_animals_however_they_are_spelt() {
    for question in
        ["Wie viele Kühe habe ich?", "wieviele kuehe", "anzahl kuhe", "wie viele chüe hämmer"]
    {
        assert_answer(&whole(), question, &["3 Kühe (anwesend)"], &["Nicht berücksichtigt"]);
    }
    assert_answer(&whole(), "Wie viele Tiere wurden verkauft?", &["1 Tier (verkauft)"], &[]);
    assert_answer(&whole(), "Wie viel Rindvieh hatte ich am 1.3.26?", &["5 Stück Rindvieh"], &[]);
}

#[test]
fn a_list_without_status_or_species_is_counted_whole() {
    let animals = table(Collection::Animals, "ear_tag=1\near_tag=2");
    assert_answer(&whole().with(animals), "Wie viele Tiere habe ich?", &["2 Tiere"], &[]);
}

#[test]
fn an_ambiguous_noun_and_a_shared_name_are_each_answered() {
    assert_answer(&whole(), "Wie viele Rinder haben wir?", &["1 Rind ", "4 Tiere (Rindvieh"], &[]);
    assert_answer(&whole(), "ohrmarke von lotti", &["1300.2211.4", "1455.7040.1"], &[]);
}

#[test]
fn a_negation_leaves_out_empty_fields_and_says_so() {
    let said = ["1 Kuh", "1 Eintrag, wo «Rasse» leer ist"];
    assert_answer(&whole(), "Wie viele Kühe sind kein Braunvieh?", &said, &[]);
    assert_answer(&whole(), "Welche Kontakte haben keine E-Mail?", &["Anna", "Sepp"], &["Mia"]);
    assert_answer(&whole(), "Wie viele Aufgaben sind nicht erledigt?", &["3 Arbeiten"], &[]);
}

#[test]
fn links_are_followed_both_ways() {
    assert_answer(&whole(), "nummer vom verpächter von rutiacher", &["000 777 88 99"], &[]);
    assert_answer(&whole(), "Nummer des Verpächters von Rütiacher", &["000 777 88 99"], &[]);
    assert_answer(&whole(), "Kälber von Bella", &["2211", "7040"], &[]);
    assert_answer(&whole(), "Wessen Tochter ist 2211?", &["Mutter Bella"], &[]);
    assert_answer(&whole(), "Wer ist auf der Bachweid?", &["Lotti"], &["Grüessli"]);
    assert_answer(&whole(), "Welche Äcker sind noch nicht geerntet?", &["Hubel"], &["Rütiacher"]);
}

#[test]
fn areas_cover_varieties_and_farmland_leaves_out_forest() {
    assert_answer(&whole(), "weizenfläche 2026", &["305.5 a (3.055 ha)"], &[]);
    assert_answer(&whole(), "Wie gross ist die LN?", &["455.5 a"], &["Tannwald"]);
}

#[test]
fn incoming_and_outgoing_amounts_stay_apart() {
    assert_answer(&whole(), "Summe der offenen Rechnungen", &["2'000.50", "300.00"], &["2'300.50"]);
    assert_answer(&whole(), "Wie viel muss ich noch zahlen?", &["2'000.50"], &["300.00"]);
    assert_answer(&whole(), "Wie viel schulden mir die Kunden?", &["300.00"], &["2'000.50"]);
}

#[test]
fn days_are_reckoned_from_today() {
    assert_answer(&whole(), "Was muss heute erledigt werden?", &["Zaun flicken"], &["Weizen"]);
    assert_answer(&whole(), "Was ist überfällig?", &["Weizen dreschen"], &["Zaun", "Dach"]);
    assert_answer(
        &whole(),
        "Welche Briefe kamen diesen Monat?",
        &["Pachtzins"],
        &["Besuch", "Brennholz"],
    );
    assert_answer(&whole(), "Wann wurde Bachweid zuletzt gedüngt?", &["12.03.2026"], &["05.10."]);
}

#[test]
fn a_field_that_is_empty_and_an_animal_that_has_left_are_told() {
    assert!(refusal(&whole(), "natel von sepp hodel").contains("Natel nicht erfasst"));
    assert_answer(&whole(), "wo ist gruessli", &["verkauft", "letzter Standort"], &[]);
}

#[test]
fn typos_and_titles_are_understood() {
    assert_answer(&whole(), "telefonnumer vom tierartzt", &["000 111 22 33"], &[]);
    assert_answer(&whole(), "Was kostet das Heu?", &["CHF 9.00"], &[]);
}

#[test]
fn an_answer_names_its_records_and_scopes() {
    let Reply { sources, scopes, .. } = ask(&whole(), "Wo steht Bella?");
    assert!(matches!(&sources[..], [Source::Record(record)] if record.title == "Bella"));
    assert_eq!(Vec::from_iter(scopes), [Scope::PlacesRead, Scope::AnimalsRead]);
}

#[test]
fn a_number_is_compared_and_ranked_by_the_words_of_its_declaration() {
    let rows = "title=Heu; quantity=40\ntitle=Stroh; quantity=5";
    let farm = whole().with(table(Collection::Listings, rows));
    for question in ["Inserate mit Menge über 10", "Welches Inserat hat die höchste Menge?"] {
        assert_answer(&farm, question, &["Heu"], &["Stroh"]);
    }
}

#[test]
fn between_keeps_both_bounds() {
    let question = "Parzellen zwischen 1 und 2 Hektaren";
    assert_answer(&whole(), question, &["Bachweid"], &["Hubel", "Rütiacher"]);
}

#[test]
fn averages_and_rankings_need_no_rule_of_their_own() {
    assert_answer(&whole(), "Wie gross ist ein Acker bei uns im Schnitt?", &["152.75 a"], &[]);
    assert_answer(
        &whole(),
        "Welches sind die zwei ältesten Kühe?",
        &["Bella", "Lotti"],
        &["Nella"],
    );
}

#[test]
fn what_is_due_comes_from_tasks_invoices_and_releases_alike() {
    assert_answer(
        &whole(),
        "ist etwas überfällig",
        &["Weizen dreschen", "Besuch", "1'200.50"],
        &["Pachtzins"],
    );
    assert_answer(
        &whole(),
        "Was steht diese Woche an?",
        &["Zaun flicken", "Milch von Bella frei ab 18.09.2026"],
        &["Gülle"],
    );
}

#[test]
fn a_question_in_another_language_is_refused_as_such_unless_it_is_on_a_release() {
    assert!(ask(&whole(), "How many cows do we have?").text.contains("nur deutsche Fragen"));
    assert_answer(&whole(), "Est-ce que je peux livrer le lait de Bella?", &["gesperrt"], &[]);
}

#[test]
fn those_that_no_row_names_may_be_selected_by_a_year() {
    assert_answer(
        &whole(),
        "welche äcker sind 2026 noch nicht geerntet",
        &["Hubel"],
        &["Rütiacher"],
    );
}
