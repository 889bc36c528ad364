//! Quoting and refusing. All texts are invented.

use std::collections::HashSet;
use std::sync::Arc;

use senn_core::DocumentId;
use senn_search::{Index, Segment, index_document};

use super::{Quoted, quote};

const HOOVES: &str = "# Pflege der Klauen\n\nBei den Milchkühen schneiden wir die Klauen zweimal \
    im Jahr. Der Stand steht in der Remise.";
const CALVES: &str = "# Kälber\n\n| Alter | Milch pro Tag |\n|---|---|\n| Neugeborene | 6 l |\n\
    | Absetzer | 2 l |";
const FIELDS: &str = "# Ackerbau\n\nWinterweizen säen wir Mitte Oktober. Der Silomais wird Ende \
    September geerntet.";
const LEASE: &str = "# Pacht\n\nDie Kündigungsfrist beträgt ein Jahr.";
const LAWN: &str = "Die Rasenpflege besorgt zweimal im Jahr der Nachbar.";
const FARM: [&str; 5] = [HOOVES, CALVES, FIELDS, LEASE, LAWN];
const DRUGS: &str = "# Apotheke\n\n| Mittel | Tierart | Absetzfrist Milch | Lager |\n|---|---|---|---|\n\
    | Alphacam | Rind | 5 Tage | Schrank |\n| Betamycin | Schaf | 4 Tage | Keller |\n\n\
    ## Gammaplan\n\nDie Absetzfrist für Fleisch beträgt 6 Tage.";

fn id(number: usize) -> DocumentId {
    format!("doc_{number:032x}").parse().unwrap()
}

fn segments(documents: &[&str]) -> Vec<Arc<Segment>> {
    let open = |(number, markdown): (usize, &&str)| {
        let new = index_document(id(number), "notiz.md", markdown).unwrap();
        Arc::new(Segment::open(new.unwrap().bytes.into()).unwrap())
    };
    documents.iter().enumerate().map(open).collect()
}

fn ask(documents: &[&str], question: &str) -> Quoted {
    let index = Index::new(segments(documents), &HashSet::new()).unwrap();
    quote(&index, question).unwrap()
}

#[track_caller]
fn refusal(documents: &[&str], question: &str) -> String {
    let quoted = ask(documents, question);
    assert!(quoted.refused && quoted.sources.is_empty(), "{question}: {quoted:?}");
    quoted.answer
}

#[test]
fn a_farmers_words_are_answered_from_one_note_or_among_many() {
    let filler: Vec<String> = (0..400)
        .map(|n| format!("## Eintrag {n}\n\nDie Kühe gaben heute {n} Liter Milch.\n\n"))
        .collect();
    let filler = filler.concat();
    for documents in [&[HOOVES][..], &FARM, &[HOOVES, LAWN, &filler]] {
        let quoted = ask(documents, "Wie oft Klauenpflege beim Milchvieh?");
        assert_eq!(
            quoted.answer,
            "Bei den Milchkühen schneiden wir die Klauen zweimal im Jahr. [1]"
        );
        assert_eq!(quoted.sources.len(), 1);
        assert_eq!(quoted.sources[0].document_id, id(0));
        refusal(documents, "Wie oft muss der Traktor in den Service?");
    }
}

#[test]
fn a_compound_that_shares_letters_is_not_cited() {
    let quoted = ask(&[LAWN, "Die Pflege der Klauen ist im Herbst."], "Klauenpflege");
    assert_eq!(quoted.answer, "Die Pflege der Klauen ist im Herbst. [1]");
    assert_eq!(quoted.sources.len(), 1);
    refusal(&[LAWN], "Wie oft Klauenpflege?");
}

#[test]
fn a_refusal_names_what_is_missing() {
    let start = "Das kann ich aus den Dokumenten nicht beantworten.";
    assert_eq!(
        refusal(&FARM, "Wie lang ist die Kündigungsfrist für die Straßenwalze?"),
        format!("{start} Zu «Strassenwalze» habe ich nichts gefunden.")
    );
    assert_eq!(
        refusal(&FARM, "Was kostet die Klauenpflege?"),
        format!("{start} Zu «Klauenpflege» habe ich keinen Preis gefunden.")
    );
    assert!(refusal(&FARM, "Was ist das?").contains("kein Stichwort"));
    assert!(refusal(&[], "Wann säen?").contains("noch keine Dokumente"));
}

#[test]
fn a_sentence_that_only_resembles_the_answer_is_not_quoted() {
    for question in [
        "Wie oft Klauenpflege bei den Schafen?",
        "Wann wird der Weizen geerntet?",
        "Wann wird der Mais gesät?",
        "Wie viel Milch gibt eine Kuh pro Tag?",
        "Wie viele Kühe habe ich?",
    ] {
        refusal(&FARM, question);
    }
}

#[test]
fn broader_words_alone_answer_nothing() {
    refusal(&["Im Versuch werden Tiere mit Parasiten angesteckt."], "Alpakas entwurmen?");
}

#[test]
fn a_retired_document_answers_nothing_and_sways_nothing() {
    let index = Index::new(segments(&FARM), &HashSet::from([id(0)])).unwrap();
    let question = "Wie oft Klauenpflege beim Milchvieh?";
    assert_eq!(quote(&index, question).unwrap().answer, refusal(&FARM[1..], question));
}

#[test]
fn a_sentence_that_is_unclear_alone_gets_its_heading() {
    let quoted = ask(&["# Klauenbad\n\nJeden Montag."], "Wann ist das Klauenbad?");
    assert_eq!(quoted.answer, "Klauenbad: Jeden Montag. [1]");
}

#[test]
fn a_row_is_quoted_with_its_header() {
    let quoted = ask(&FARM, "Wie viel Milch bekommen Absetzer?");
    assert!(quoted.answer.starts_with("Alter: Absetzer; Milch pro Tag: 2 l [1]"), "{quoted:?}");
}

#[test]
fn an_exception_is_quoted_with_its_rule() {
    for exception in ["Ausgenommen sind lahme Tiere.", "Das gilt nicht bei Glatteis."] {
        let note = format!("Die Herde geht täglich in den Laufhof. {exception} Das Tor ist grün.");
        let expected = format!("Die Herde geht täglich in den Laufhof. {exception} [1]");
        assert_eq!(ask(&[&note], "Wie oft in den Laufhof?").answer, expected);
    }
}

#[test]
fn a_pronoun_is_quoted_with_what_it_stands_for() {
    let note = "Die Pumpe steht im Keller. Sie wird im April entkalkt.";
    assert_eq!(ask(&[note], "Wann wird die Pumpe entkalkt?").answer, format!("{note} [1]"));
}

#[test]
fn conditions_are_quoted_together_but_other_long_lists_are_shortened() {
    let others = "- eine weitere Zeile mit ziemlich vielen Wörtern darin\n".repeat(8);
    let conditions = format!("Wir mähen, wenn:\n\n- der Tau weg ist\n{others}");
    let answer = ask(&[&conditions], "Mähen bei Tau?").answer;
    assert_eq!(answer.matches("weitere Zeile").count(), 8);

    let things = format!("Verboten sind:\n\n{others}- Glasflaschen\n{others}");
    assert_eq!(
        ask(&[&things], "Sind Glasflaschen verboten?").answer,
        "Verboten sind: […] - Glasflaschen […] [1]"
    );
}

#[test]
fn the_number_of_a_laws_paragraph_is_dropped_but_an_amount_is_not() {
    let law = "# Art. 1 Tränken\n\n1 Tränken sind täglich zu prüfen.";
    assert_eq!(ask(&[law], "Tränken prüfen?").answer, "Tränken sind täglich zu prüfen. [1]");
    assert_eq!(
        ask(&["1 Liter Säure genügt."], "Wie viel Säure?").answer,
        "1 Liter Säure genügt. [1]"
    );
}

#[test]
fn each_source_is_quoted_and_numbered_and_a_copy_is_not() {
    let (monday, friday) = ("Der Besamer kommt am Montag.", "Der Besamer kommt am Freitag.");
    let quoted = ask(&[monday, monday, friday], "Wann kommt der Besamer?");
    assert_eq!(quoted.answer, format!("{friday} [1]\n{monday} [2]"));
    let texts: Vec<&str> = quoted.sources.iter().map(|hit| &*hit.text).collect();
    assert_eq!(texts, [friday, monday]);
}

#[test]
fn a_withdrawal_period_is_never_taken_from_another_drug_or_produce() {
    for question in [
        "Wie lange ist die Absetzfrist für Milch bei Deltalox?",
        "wie lange ist die absetzfrist für milch bei deltalox",
        "Wie lange ist die Absetzfrist für Milch bei Gammaplan?",
        "Absetzfrist Milch Betamycin beim Rind?",
    ] {
        refusal(&[DRUGS, HOOVES], question);
    }
    let answer =
        ask(&[DRUGS, HOOVES], "Wie lange ist die Absetzfrist für Milch bei Alphacam?").answer;
    assert!(answer.contains("Alphacam") && answer.lines().count() == 1, "{answer}");
}

#[test]
fn a_row_does_not_borrow_its_subject_from_another() {
    let answer = ask(&[DRUGS, HOOVES], "Lager für das Mittel Betamycin, Tierart?").answer;
    assert!(answer.contains("Keller") && !answer.contains("Schrank"), "{answer}");
}

#[test]
fn a_note_on_one_cow_does_not_answer_for_another() {
    let notes = ["# Bella\n\nSie verträgt kein Penicillin.", "# Flora\n\nSie lahmt hinten links."];
    refusal(&notes, "Verträgt Flora Penicillin?");
    assert!(!ask(&notes, "Verträgt Bella Penicillin?").refused);
}

#[test]
fn what_used_to_hold_is_quoted_with_what_holds_now() {
    let note = "Früher bekamen die Kälber 6 Liter Milch. Heute sind es 9 Liter.";
    assert_eq!(ask(&[note], "Wie viel Milch bekommen die Kälber?").answer, format!("{note} [1]"));
}

#[test]
fn the_rent_of_one_field_does_not_answer_for_another() {
    let notes = [
        "# Vertrag Bachmatte\n\nDie Pacht beträgt 900 Franken im Jahr und ist im Mai fällig.",
        "Die Hofmatte wird zuerst gemäht.",
    ];
    for field in ["Hofmatte", "Schlossmatte", "Moosacker"] {
        refusal(&notes, &format!("Wann ist die jährliche Pacht für {field} fällig?"));
    }
    assert!(ask(&notes, "Wie hoch ist die Pacht für die Bachmatte?").answer.contains("900"));
}

#[test]
fn one_year_does_not_answer_for_another_but_a_contract_holds_after_its_date() {
    let notes = [
        "# Rückblick 2024\n\nDer Dinkel brachte 41 dt.",
        "# Rückblick 2025\n\nDer Dinkel brachte 48 dt.",
        "# Vertrag vom 3. Mai 2021\n\nDas Stroh für die Ponys liefert der Nachbar.",
    ];
    let answer = ask(&notes, "Wie viel Dinkel brachte 2024?").answer;
    assert!(answer.contains("41") && !answer.contains("48"), "{answer}");
    refusal(&notes, "Wie viel dt brachte der Dinkel 2023?");
    assert!(!ask(&notes, "Wer liefert 2025 das Stroh für die Ponys?").refused);
}

#[test]
fn a_rule_for_bulls_does_not_answer_for_cows_but_one_for_cattle_does() {
    let question = "Wie oft müssen Kühe gebürstet werden?";
    refusal(&["Zuchtstiere müssen täglich gebürstet werden."], question);
    assert!(!ask(&["Rinder müssen täglich gebürstet werden."], question).refused);
}

#[test]
fn sections_on_other_machines_neither_answer_nor_join_an_answer() {
    let note = "## Traktor\n\nDen Luftfilter alle 500 Stunden ausblasen.\n\n\
        ## Hoflader\n\nDen Luftfilter alle 250 Stunden ausblasen.";
    refusal(&[note], "Wie oft den Luftfilter beim Häcksler ausblasen?");
    let answer = ask(&[note], "Wie oft den Luftfilter beim Hoflader ausblasen?").answer;
    assert!(answer.contains("250") && !answer.contains("500"), "{answer}");
}

#[test]
fn a_compound_for_an_animal_is_answered_by_the_rule_for_its_kind() {
    let notes = ["Pferde bekommen abends Heu.", "Schafe bekommen morgens Heu."];
    let answer = ask(&notes, "Wann bekommen Kutschenpferde Heu?").answer;
    assert_eq!(answer, "Pferde bekommen abends Heu. [1]");
}

#[test]
fn an_amount_of_another_sort_or_the_date_of_an_act_is_no_answer() {
    let note = ["Die Abkalbebox wird nach 3 Tagen gemistet, gemäss Weisung vom 4. Mai 2019."];
    assert!(refusal(&note, "Wie viele Quadratmeter hat die Abkalbebox?").contains("keine Fläche"));
    assert!(refusal(&note, "Wie viel Prozent der Abkalbebox misten?").contains("keinen Anteil"));
    let note = ["Die Raufe richtet sich nach der Weisung vom 4. Mai 2019."];
    assert!(refusal(&note, "Wie hoch ist die Raufe?").contains("keine Zahl"));
}

#[test]
fn an_age_is_found_without_the_word_for_it() {
    let note = "Wir scheren die Lämmer mit sechs Monaten.";
    assert_eq!(ask(&[note], "In welchem Alter scheren wir?").answer, format!("{note} [1]"));
}

#[test]
fn a_definition_comes_first_among_many_sentences_with_the_word() {
    let definition = "Als Randstreifen gilt der Meter neben dem Weg, der nie gedüngt wird.";
    let others: Vec<String> = (1..12).map(|n| format!("Randstreifen {n} ist gemäht.")).collect();
    let mut notes: Vec<&str> = others.iter().map(String::as_str).collect();
    notes.push(definition);
    let answer = ask(&notes, "Was ist ein Randstreifen?").answer;
    assert!(answer.starts_with(definition), "{answer}");
}

#[test]
fn no_report_is_worth_writing_without_the_figure_or_on_another_field() {
    assert!(ask(&FARM, "Wie oft Klauenpflege?").comes_close);
    assert!(!ask(&FARM, "Was kostet die Klauenpflege?").comes_close);
    assert!(!ask(&FARM, "Kündigungsfrist für die Hofmatte?").comes_close);
    assert!(!ask(&FARM, "Wie oft muss der Traktor in den Service?").comes_close);
}

#[test]
fn a_withdrawal_period_is_not_taken_from_a_broader_word_for_the_drug() {
    let note = ["Das Arzneimittel hat bei Rindern eine Absetzfrist von 5 Tagen."];
    refusal(&note, "Wie lange ist die Absetzfrist vom Wurmmittel bei Rindern?");
    assert!(!ask(&note, "Wie lange ist die Absetzfrist vom Arzneimittel bei Kühen?").refused);
}

#[test]
fn one_machines_manual_does_not_answer_for_another() {
    let manuals = [
        "# Zorbel\n\n## Unterhalt\n\nDer Reifendruck beträgt 6 bar.",
        "# Quax\n\n## Unterhalt\n\nDie Kette wird wöchentlich geölt.",
    ];
    refusal(&manuals, "Welchen Reifendruck braucht der Quax?");
    assert!(ask(&manuals, "Welchen Reifendruck braucht der Zorbel?").answer.contains("6 bar"));
}

#[test]
fn litres_are_not_answered_with_hours() {
    let note = ["Das Getriebeöl wird alle 2000 Stunden gewechselt."];
    assert!(refusal(&note, "Wie viele Liter Getriebeöl?").contains("keine Menge"));
}

#[test]
fn a_dose_is_that_of_the_drug_asked_about_however_its_unit_is_written() {
    let notes = ["Kalb 3ml Alphacam", "Kalb 15 ml Betamycin", "Schmerzmittel: 2 ml pro 100 kg."];
    let answer = ask(&notes, "Wie viel ml Alphacam erhält das Kalb?").answer;
    assert_eq!(answer, "Kalb 3ml Alphacam [1]");
    refusal(&notes, "Wie viel Deltalox bekommt das Kalb?");
    refusal(&notes, "Wie viel Wurmmittel pro 100 kg?");
}

#[test]
fn a_terse_line_answers_without_the_next() {
    let note = ["Klauenbad jeden Montag\nHeu kommt von Meier. Es sind 40 Ballen."];
    assert_eq!(ask(&note, "Wann ist das Klauenbad?").answer, "Klauenbad jeden Montag [1]");
}

#[test]
fn a_weeks_number_or_an_hour_says_when() {
    for when in ["in Woche 12", "in KW 3", "um 7 Uhr", "am Montag", "am 15."] {
        let note = format!("Der Viehhändler kommt {when} vorbei.");
        assert!(ask(&[&note], "Wann kommt der Viehhändler?").answer.starts_with(&note), "{when}");
    }
}
