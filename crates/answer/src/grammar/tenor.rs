//! Whether a question asks for a rule, or for a fact of this farm, which no law can know.
//!
//! Its subjects do not tell, as the law speaks of calves and vets too. Its mood, its tense and its
//! articles do.

use jiff::civil::Date;
use senn_records::Farm;
use senn_records::german::{spelling, words};

use super::cue::Cue;
use super::names::PARTICLES;
use super::routing::{Claim, claim, is_had};
use super::terms::{self, Term, has, unknown_count};

// Words are spelt without umlauts.
/// A word with one of these in it speaks of rights and duties.
const LEGAL: [&str; 11] = [
    "pflicht",
    "recht",
    "anspruch",
    "frist",
    "gesetz",
    "verordnung",
    "zugelassen",
    "gestattet",
    "befreit",
    "obligatorisch",
    "zustandig",
];
/// What follows is a supposed case.
const SUPPOSING: [&str; 4] = ["wenn", "damit", "sofern", "sobald"];
/// These place something in time from where the speaker stands.
const FROM_NOW: [&str; 7] =
    ["gestern", "vorgestern", "heute", "ubermorgen", "schon", "bereits", "neulich"];
/// Who does what on these is the farm's own rota.
const DAYS_OF_THE_WEEK: [&str; 8] =
    ["montag", "dienstag", "mittwoch", "donnerstag", "freitag", "samstag", "sonntag", "wochenende"];
/// The past tenses that are in use beside those of the auxiliaries.
const PRETERITES: [&str; 10] =
    ["kam", "kamen", "ging", "gingen", "lief", "schrieb", "sagte", "brachte", "starb", "kostete"];
/// A participle starts with "ge", or with one of the prefixes that take none.
const PARTICIPLE_STARTS: [&str; 6] = ["ge", "be", "ver", "er", "ent", "unter"];
const ASKS: [Cue; 10] = [
    Cue::Who,
    Cue::What,
    Cue::Which,
    Cue::When,
    Cue::Where,
    Cue::How,
    Cue::HowOften,
    Cue::HowLong,
    Cue::Count,
    Cue::Amount,
];
/// The terms of "Läuft die Pumpe wieder?"
const BRIEF: usize = 4;
const PREPOSITIONS: [Cue; 4] = [Cue::At, Cue::From, Cue::To, Cue::With];

/// What kind of answer a question is after.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tenor {
    /// What is allowed, required or so in general.
    Rule,
    /// A time, place or person that a rule may fix: "Wann zahlt der Kanton aus?"
    Either,
    /// What happened, is planned or is owed, or where something is.
    Fact,
}

/// The tenor of `question`. With no sign of a fact, it asks for a rule.
pub fn tenor(farm: &Farm, question: &str, today: Date) -> Tenor {
    let whole = terms::read(farm, question, today);
    if asks_for_a_rule(&whole) {
        return Tenor::Rule;
    }
    // What is told before the question, or added after it, has a tense of its own.
    let clauses = question.split([',', ';', ':', '?', '!']).flat_map(|it| it.split(". "));
    let mut clauses: Vec<_> = clauses.map(|clause| terms::read(farm, clause, today)).collect();
    clauses.retain(|clause| !without_opening(clause).is_empty());
    let at = clauses.iter().rposition(|clause| is_question(without_opening(clause)));
    let Some((asking, told)) = clauses[..at.map_or(clauses.len(), |at| at + 1)].split_last() else {
        return Tenor::Rule;
    };
    let asking = without_opening(asking);
    if is_past(asking) || is_timed_from_now(asking) || is_kept_or_owed(asking) {
        return Tenor::Fact;
    }
    // Who tells of a case wants its rule, and "Wann wird Weizen geerntet?" is about any wheat.
    let tells_a_case = told.iter().flatten().any(|term| !term.is_small());
    if tells_a_case || has(&whole, &[Cue::Becomes, Cue::Exists, Cue::Or]) || is_definition(asking) {
        return Tenor::Rule;
    }
    if claim(farm, &whole) > Claim::None || is_about_our_own(asking) {
        return Tenor::Fact;
    }
    if !asks_for_a_circumstance(asking) {
        return Tenor::Rule;
    }
    if says(asking, &DAYS_OF_THE_WEEK) { Tenor::Fact } else { Tenor::Either }
}

fn asks_for_a_rule(terms: &[Term]) -> bool {
    let words = spelt(terms);
    has(terms, &[Cue::Modal, Cue::Norm])
        || (has(terms, &[Cue::Indefinite]) && !has(terms, &[Cue::Past, Cue::I, Cue::Me]))
        || words.iter().any(|word| LEGAL.iter().any(|part| word.contains(part)))
        || words.iter().skip(1).any(|word| SUPPOSING.contains(&word.as_str()))
}

/// The clause after its "sag mal" or "ich möchte wissen".
fn without_opening(clause: &[Term]) -> &[Term] {
    let opens = |term: &&Term| term.is_small() && term.has(&[Cue::Filler, Cue::List, Cue::And]);
    &clause[clause.iter().take_while(opens).count()..]
}

fn is_question(clause: &[Term]) -> bool {
    clause.first().is_some_and(|first| first.has(&[Cue::Be, Cue::Have]))
        || clause.iter().take(2).any(|term| term.has(&ASKS))
}

fn is_definition(clause: &[Term]) -> bool {
    matches!(clause, [what, verb, ..]
        if what.has(&[Cue::What]) && matches!(verb.typed.as_str(), "ist" | "sind" | "heisst"))
}

/// "Wer war da?", "Wer hat gemolken?", "Sind die Schafe geimpft?"
fn is_past(clause: &[Term]) -> bool {
    let is_preterite = |term: &Term| term.has(&[Cue::Be, Cue::Have]) && term.has(&[Cue::Past]);
    if clause.iter().any(is_preterite) || says(clause, &PRETERITES) {
        return true;
    }
    let is_state =
        matches!(clause, [verb, the, ..] if verb.has(&[Cue::Be]) && the.has(&[Cue::Article]));
    let is_perfect = has(clause, &[Cue::Have]) && !has(clause, &[Cue::Exists]);
    (is_state || is_perfect)
        && !has(clause, &[Cue::Becomes])
        && clause.last().is_some_and(|last| is_participle(&last.typed))
}

fn is_participle(typed: &str) -> bool {
    let mut stems = PARTICLES.iter().chain(&[""]).filter_map(|it| typed.strip_prefix(it));
    let has_start = stems.any(|stem| PARTICIPLE_STARTS.iter().any(|it| stem.starts_with(it)));
    typed.ends_with("iert") || (has_start && (typed.ends_with('t') || typed.ends_with("en")))
}

/// "Kommt der Tierarzt heute?", "nächste Kontrolle", "Hat es noch Diesel?"
fn is_timed_from_now(clause: &[Term]) -> bool {
    let words = spelt(clause);
    let is_near_day = |pair: &[String]| match (pair[0].as_str(), pair[1].as_str()) {
        ("am" | "jeden" | "guten", _) => false,
        (before, day) => day == "morgen" || (before, day) == ("diese", "woche"),
    };
    let is_neighbouring = |word: &String| word.starts_with("letzt") || word.starts_with("nachst");
    // In a longer question, "noch" is more often a limit that a rule sets.
    let is_brief = clause.len() <= BRIEF;
    says(clause, &FROM_NOW)
        || words.iter().any(is_neighbouring)
        || words.windows(2).any(is_near_day)
        || ((is_brief || is_had(clause)) && has(clause, &[Cue::Still, Cue::Again]))
}

/// "Wo liegt der Schlüssel?", "Wie viel Pachtzins zahle ich?"
fn is_kept_or_owed(clause: &[Term]) -> bool {
    let is_whereabouts = matches!(clause, [place, verb, the, ..]
        if place.has(&[Cue::Where]) && verb.has(&[Cue::Be]) && the.has(&[Cue::Article]));
    let is_paid_by_us = |pair: &[String]| {
        ["zahle", "bezahle", "schulde"].iter().any(|verb| pair[0].starts_with(verb))
            && matches!(pair[1].as_str(), "ich" | "wir")
    };
    (is_whereabouts && !has(clause, &[Cue::Becomes])) || spelt(clause).windows(2).any(is_paid_by_us)
}

/// "Unsere Zellzahl", "Wie viele SAK hat der Betrieb?", "Wie geht es den Kälbern?"
fn is_about_our_own(clause: &[Term]) -> bool {
    let is_ours = |at: usize| {
        // In "für meinen Betrieb" and "das Resultat meiner Probe", something else is asked about.
        let is_attribute = at > 0 && clause[at - 1].has(&PREPOSITIONS)
            || matches!(clause[at].typed.as_str(), "meiner" | "meines" | "unserer" | "unseres");
        clause[at].has(&[Cue::Mine]) && !is_attribute
    };
    let is_the_farms = |it: &[Term]| {
        it[0].has(&[Cue::Have]) && it[1].has(&[Cue::Article]) && it[2].has(&[Cue::Here])
    };
    let is_definite = |it: &[Term]| it[0].has(&[Cue::Article]) && !it[1].is_small();
    let is_our_doing = is_had(clause) || (has(clause, &[Cue::Amount]) && has(clause, &[Cue::I]));
    (0..clause.len()).any(is_ours)
        || clause.windows(3).any(is_the_farms)
        || (unknown_count(clause) == 0 && (is_our_doing || clause.windows(2).any(is_definite)))
}

/// "Wann kommt der Tierarzt?", but not "Wie hoch ist die Zulage?"
fn asks_for_a_circumstance(clause: &[Term]) -> bool {
    const OPENINGS: [Cue; 6] = [Cue::When, Cue::Where, Cue::Who, Cue::What, Cue::Be, Cue::Have];
    let opens_so = clause.first().is_some_and(|first| first.has(&OPENINGS));
    let asks_the_hour = says(&clause[..clause.len().min(3)], &["zeit", "uhr"]);
    (opens_so || asks_the_hour) && has(clause, &[Cue::Article, Cue::At, Cue::I])
}

fn says(terms: &[Term], any_of: &[&str]) -> bool {
    spelt(terms).iter().any(|word| any_of.contains(&word.as_str()))
}

fn spelt(terms: &[Term]) -> Vec<String> {
    terms.iter().flat_map(|term| words(&term.typed)).map(spelling).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn assert_tenor(expected: Tenor, questions: &[&str]) {
        for question in questions {
            let today = jiff::civil::date(2026, 9, 15);
            assert_eq!(tenor(&Farm::default(), question, today), expected, "{question}");
        }
    }

    #[test]
    fn what_happened_is_planned_is_owed_or_is_ours_is_a_fact() {
        assert_tenor(
            Tenor::Fact,
            &[
                "Wer hat die Tiere transportiert?",
                "sag mal, sind die schafe geimpft",
                "Was schrieb der Kanton?",
                "Kommt morgen die Kontrolle?",
                "nächste Bodenprobe",
                "Hat es noch Diesel?",
                "Haben wir noch genug Stroh?",
                "Wer füttert am Wochenende?",
                "Wo liegt der Schlüssel?",
                "Wie viel Pachtzins zahle ich?",
                "In welcher Zone liegt unser Betrieb?",
                "Wie geht es den Kälbern?",
            ],
        );
    }

    #[test]
    fn a_duty_a_supposed_case_or_a_definition_is_a_rule() {
        assert_tenor(
            Tenor::Rule,
            &[
                "Darf ich heute Gülle führen?",
                "Wann war die Frist für das Gesuch?",
                "Was passiert, wenn die Kontrolle schlecht war?",
                "Was ist der Ertragswert?",
                "Das Rind wurde gerissen. Wer meldet das?",
                "Wann wird Weizen geerntet?",
                "Wie hoch ist die Zulage?",
                "abkalbebox grösse",
                "",
            ],
        );
    }

    #[test]
    fn a_time_or_a_person_in_the_present_tense_may_be_either() {
        assert_tenor(Tenor::Either, &["Wann zahlt der Kanton?", "Wer stellt den Pass aus?"]);
    }
}
