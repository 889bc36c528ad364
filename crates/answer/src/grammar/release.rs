//! Tells a question on when milk or meat is released.
//!
//! The verdict is the same however it is asked for, so a question that names an animal needs no
//! parsing, and may be in any language. One that names none must be plainly about this farm.

use jiff::ToSpan;
use jiff::civil::Date;
use senn_core::Collection;
use senn_core::text::is_one_of;
use senn_core::withdrawal::Produce;
use senn_records::german::{day, spelling, stem, words};
use senn_records::links::classes::ClassWord;
use senn_records::{Farm, Subject};
use senn_tables::values::days_in_text::days_in;

use super::cue::Cue;
use super::terms::{Term, has};

const PRODUCE: [Cue; 4] = [Cue::Milk, Cue::Meat, Cue::Organs, Cue::Eggs];
/// From Monday on, in their common spelling.
const WEEKDAYS: [&str; 7] = [
    "montag mantig mentig lundi lunedi",
    "dienstag zischtig zistig ziischtig mardi martedi",
    "mittwoch mittwuch mercredi mercoledi",
    "donnerstag dunschtig donschtig donnschtig dunnschtig jeudi giovedi",
    "freitag fritig friitig vendredi venerdi",
    "samstag samschtig samstig samedi sabato",
    "sonntag sunntig suntig dimanche domenica",
];
/// French and Italian for "which", "today" and "still", which the lexicon leaves to German.
const WHICH: &str = "quel quelle quels quelles quale quali";
const NOW: &str = "aujourd hui actuellement encore maintenant oggi ancora adesso attualmente";
/// A shorter word is an article or a particle in some language.
const SHORTEST_NOUN: usize = 5;
/// "Sau 755 Fleisch ok?" has so many.
const TERSE_TERMS: usize = 4;

/// What is asked about a release.
#[derive(Clone, Debug)]
pub struct ReleaseQuestion {
    /// Whom it names. None is the whole farm.
    pub subjects: Vec<Subject>,
    /// None is all that they give.
    pub produce: Vec<Produce>,
    pub on: Date,
    /// Whether it wants to know who is not free.
    pub is_list: bool,
}

impl ReleaseQuestion {
    pub fn of(farm: &Farm, question: &str, terms: &[Term], today: Date) -> Option<Self> {
        let senses = || terms.iter().flat_map(|term| &term.senses);
        let is_said = senses().any(|it| {
            it.has(&[Cue::Blocked]) || (it.has(&[Cue::Free]) && !it.has(&[Cue::Permitted]))
        });
        // "Darf ich Bella verkaufen?" is not about her milk.
        let has_produce = !produce_in(terms).is_empty();
        let is_permitted =
            has_produce && (has(terms, &[Cue::Modal, Cue::Lapse]) || is_prospect(terms));
        let is_terse = has_produce
            && terms.len() <= TERSE_TERMS
            && !has(terms, &[Cue::Past, Cue::Last, Cue::When, Cue::Where])
            && terms.iter().all(|it| it.period.is_none());
        if !(is_said || is_permitted || is_terse) || asks_for_more(terms) {
            return None;
        }
        let asked = Self::read(farm, question, terms, today)?;
        if asked.subjects.iter().any(|subject| !subject.is_kind()) {
            let says_more = |term: &Term| {
                !term.is_small()
                    && !term.has(&PRODUCE)
                    && !is_animals(term)
                    && !asked.is_name(farm, term, today)
            };
            return (is_said || is_permitted || !terms.iter().any(says_more)).then_some(asked);
        }
        let is_deed =
            is_permitted && (has(terms, &[Cue::Permitted]) || terms.iter().any(is_slaughter));
        ((is_said || is_deed) && asked.is_about_the_herd(terms, is_said)).then_some(asked)
    }

    /// `fragment` in full, if it only changes the animal, the produce or the day of this question.
    pub fn followed_by(
        self,
        farm: &Farm,
        fragment: &str,
        terms: &[Term],
        today: Date,
    ) -> Option<String> {
        let new = Self::read(farm, fragment, terms, today).filter(|_| !asks_for_more(terms))?;
        let is_release =
            Self::of(farm, fragment, terms, today).is_some() || !new.produce.is_empty();
        let says_more =
            |term: &&Term| {
                is_foreign(term)
                    || term.senses.iter().all(|it| {
                        !it.fields.is_empty() || it.collection == Some(Collection::WorkItems)
                    }) && !term.senses.is_empty()
            };
        let is_other =
            has(terms, &[Cue::Where, Cue::Count, Cue::HowOften, Cue::Age, Cue::Past, Cue::Last])
                || terms
                    .iter()
                    .filter(|term| !new.is_name(farm, term, today))
                    .filter(says_more)
                    .count()
                    > usize::from(is_release);
        if is_other || (new.subjects.is_empty() && new.produce.is_empty() && new.on == today) {
            return None;
        }
        let on = if new.on == today { self.on } else { new.on };
        let is_list = new.subjects.iter().all(Subject::is_kind) && (new.is_list || self.is_list);
        let subjects =
            if new.subjects.is_empty() && !new.is_list { self.subjects } else { new.subjects };
        let produce = if new.produce.is_empty() { self.produce } else { new.produce };

        let journal = farm.journal(on, today).ok()?;
        let names: Vec<_> = subjects.iter().map(|subject| journal.short_name(subject)).collect();
        let labels: Vec<_> = produce.iter().map(|it| it.label()).collect();
        let what = if labels.is_empty() {
            String::new()
        } else {
            format!(" für {}", labels.join(" und "))
        };
        let when = if on == today { "heute".into() } else { format!("am {}", day(on)) };
        let whom = if names.is_empty() { "Tiere".into() } else { names.join(" und ") };
        Some(match is_list || names.is_empty() {
            true => format!("Welche {whom} sind {when}{what} gesperrt?"),
            false => format!("Läuft {when} bei {whom} eine Absetzfrist{what}?"),
        })
    }

    fn read(farm: &Farm, question: &str, terms: &[Term], today: Date) -> Option<Self> {
        let on = day_in(question, terms, today);
        let subjects = farm.journal(on, today).ok()?.named_in(question);
        let asks_which = |pair: &[Term]| {
            (pair[0].has(&[Cue::Which, Cue::Count]) || is_word(&pair[0], WHICH))
                && is_animals(&pair[1])
        };
        let is_list = terms.windows(2).any(asks_which)
            || has(terms, &[Cue::Who, Cue::Exists])
            || terms.first().is_some_and(|it| it.has(&[Cue::List]));
        Some(Self { subjects, produce: produce_in(terms), on, is_list })
    }

    /// Whether `term` is part of what one of its animals is called.
    fn is_name(&self, farm: &Farm, term: &Term, today: Date) -> bool {
        let Ok(journal) = farm.journal(today, today) else { return false };
        let names: Vec<_> =
            self.subjects.iter().map(|subject| spelling(&journal.name(subject))).collect();
        words(&term.typed).into_iter().all(|word| {
            word.starts_with(char::is_numeric)
                || names.iter().any(|name| name.contains(stem(&spelling(word))))
        })
    }

    /// A law speaks of cows and of their milk too, but not of today or of mine.
    fn is_about_the_herd(&self, terms: &[Term], is_said: bool) -> bool {
        let is_timely = has(terms, &[Cue::Now, Cue::Still, Cue::Again])
            || terms
                .iter()
                .any(|it| it.period.is_some() || weekday(it).is_some() || is_word(it, NOW));
        let are_ours = terms.windows(2).any(|pair| {
            pair[0].has(&[Cue::Mine])
                || (pair[0].has(&[Cue::Article])
                    && (is_animals(&pair[1]) || (pair[1].has(&PRODUCE) && !is_said)))
        });
        let is_mine = has(terms, &[Cue::I, Cue::Mine, Cue::Here]);
        let is_bare = terms.iter().all(|term| term.has(&[Cue::Blocked]) || is_animals(term))
            && terms.len() > 1;
        let is_anchored = is_timely
            || is_bare
            || (self.is_list && (is_said || is_mine))
            || (are_ours && (is_said || is_mine));
        let is_of_animals = !self.subjects.is_empty() || !self.produce.is_empty();
        let gives_cause = terms.windows(2).any(|pair| {
            is_word(&pair[0], "wegen bei von") && pair[1].is_unknown() && !is_animals(&pair[1])
        });
        let foreign = terms.iter().filter(|term| is_foreign(term)).count();
        let is_general = terms
            .windows(2)
            .any(|pair| pair[0].has(&[Cue::Indefinite]) && !pair[1].has(&[Cue::Blocked]))
            || has(terms, &[Cue::Norm]);
        is_anchored
            && !is_general
            && !gives_cause
            && foreign <= usize::from(is_of_animals && (self.is_list || are_ours))
    }
}

/// In a compound, "Milch" is the produce only before a word on its release.
fn produce_in(terms: &[Term]) -> Vec<Produce> {
    let is_about_release = |at: usize| {
        !terms[at].is_qualifier
            || terms.get(at + 1).is_some_and(|it| it.has(&[Cue::Free, Cue::Blocked, Cue::Lapse]))
    };
    let is_named = |cue: Cue, is_deed: bool| {
        let is_it = |term: &Term| {
            term.senses.iter().any(|it| it.has(&[cue]) && it.has(&[Cue::Permitted]) == is_deed)
                || (is_deed && cue == Cue::Meat && is_slaughter(term))
        };
        (0..terms.len()).any(|at| is_about_release(at) && is_it(&terms[at]))
    };
    let by = |is_deed| {
        Produce::ALL
            .into_iter()
            .zip(PRODUCE)
            .filter(|(_, cue)| is_named(*cue, is_deed))
            .map(|it| it.0)
            .collect::<Vec<_>>()
    };
    let (mut produce, deeds) = (by(false), by(true));
    // Meat and eggs are delivered too.
    let is_delivered = !produce.is_empty() && !produce.contains(&Produce::Milk);
    produce.extend(deeds.into_iter().filter(|it| !(is_delivered && *it == Produce::Milk)));
    produce.sort();
    produce.dedup();
    produce
}

/// "Ab wann geht das?" and "wieder in den Tank?" ask what may be, without a modal verb.
fn is_prospect(terms: &[Term]) -> bool {
    let is_deed = has(terms, &[Cue::Permitted]) && !has(terms, &[Cue::Past, Cue::Last]);
    let asks_from = terms.iter().any(|term| {
        is_word(term, "ab depuis des partir partire") || spelling(&term.typed).starts_with("ab ")
    });
    is_deed
        && (asks_from
            || has(terms, &[Cue::Again])
            || terms.iter().any(|term| is_word(term, "ok okay wider weder")))
}

/// Whether it asks for a figure, or for something that was done.
fn asks_for_more(terms: &[Term]) -> bool {
    let counts_days = |at: usize| {
        terms
            .get(at + 1)
            .is_some_and(|next| is_word(next, "tag tage tagen wochen") || is_animals(next))
    };
    let wants_amount =
        (0..terms.len()).any(|at| terms[at].has(&[Cue::Amount, Cue::Count]) && !counts_days(at));
    wants_amount
        || has(terms, &[Cue::Figure, Cue::HowOften, Cue::Sum])
        || terms.iter().any(|term| is_word(term, "gesetz verordnung gesetzlich"))
}

/// A word that has nothing to do with animals and their treatments.
fn is_foreign(term: &Term) -> bool {
    let is_near =
        |collection| matches!(collection, None | Some(Collection::Animals | Collection::WorkItems));
    let is_small = term.typed.chars().count() < SHORTEST_NOUN
        || is_word(term, NOW)
        || is_word(term, WHICH)
        || senn_search::is_function_word(&senn_search::fold(&term.typed));
    let is_known = term.period.is_some()
        || weekday(term).is_some()
        || is_animals(term)
        || is_slaughter(term)
        || term.senses.iter().any(|it| is_near(it.collection));
    !(is_known || is_small && term.is_unknown())
}

/// Any compound of it, such as "Schlachttransport".
fn is_slaughter(term: &Term) -> bool {
    term.is_unknown()
        && ["schlacht", "metzg"].iter().any(|start| spelling(&term.typed).starts_with(start))
}

fn is_animals(term: &Term) -> bool {
    !term.is_qualifier
        && words(&term.typed).last().is_some_and(|word| ClassWord::of(&spelling(word)).is_some())
}

fn is_word(term: &Term, listed: &str) -> bool {
    is_one_of(listed, &spelling(&term.typed))
}

fn weekday(term: &Term) -> Option<i8> {
    (0..).zip(WEEKDAYS).find(|(_, names)| is_word(term, names)).map(|it| it.0)
}

/// The day that it asks about. Of a stretch of days, that is the first that is still to come.
fn day_in(question: &str, terms: &[Term], today: Date) -> Date {
    // "Bella wurde am 28.12. behandelt, darf die Milch …" asks about today.
    let may_be_past = has(terms, &[Cue::Past])
        && !has(terms, &[Cue::Modal, Cue::Now, Cue::Still, Cue::Again])
        && !terms.iter().flat_map(|it| &it.senses).any(|it| it.allows("kind", "treatment"));
    let written = days_in(question).into_iter().filter_map(|day| day.nearest(today));
    let periods = terms
        .iter()
        .filter_map(|term| term.period)
        .filter(|it| !it.lacks_year || it.day().is_none())
        .map(|it| it.day().unwrap_or(it.first.max(today)));
    let weekdays = terms.iter().filter_map(weekday).map(|wanted| {
        let ahead = (wanted - today.weekday().to_monday_zero_offset()).rem_euclid(7);
        today.saturating_add((if may_be_past { ahead - 7 } else { ahead }).days())
    });
    let is_asked = |day: &Date| *day >= today || may_be_past;
    written.chain(weekdays).chain(periods).find(is_asked).unwrap_or(today)
}
