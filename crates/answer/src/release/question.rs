//! Recognises a question on when milk or meat is released.
//!
//! The verdict is the same however it is asked for, so a question that names an animal needs no
//! parsing, and may be in any language. One that names none must be plainly about this farm.

use jiff::ToSpan;
use jiff::civil::Date;
use senn_core::withdrawal::{Produce, names_period};
use senn_german::calendar::{day, weekday};
use senn_german::{fold, stem, thesaurus};
use senn_records::links::classes::ClassWord;
use senn_records::{Farm, Journal, Subject};
use senn_tables::values::days_in_text::days_in;

use crate::question::{Cue, Need, Question, Word, declared};

/// A shorter word is an article or a particle in some language.
const SHORTEST_NOUN: usize = 5;
/// A question of up to so many words needs no word for a release: "Sau 755 Fleisch ok?".
const TERSE_WORDS: usize = 4;
const OF_RELEASE: [Cue; 4] = [Cue::Free, Cue::Blocked, Cue::Lapse, Cue::Deed];

/// What is asked about a release.
#[derive(Clone, Debug)]
pub struct ReleaseQuestion {
    /// Whom it names. Empty for the whole farm.
    pub subjects: Vec<Subject>,
    /// What it asks about. Empty for all that they give.
    pub produce: Vec<Produce>,
    pub on: Date,
    /// Whether it wants to know who is not free.
    pub is_list: bool,
    /// Unknown names that it lists beside known ones, as Xena in "Bella oder Xena".
    pub strangers: Vec<String>,
}

impl ReleaseQuestion {
    /// None unless `question` is about a release. For a caller who may not read the journal no
    /// names are known, so any unknown word may be an animal's.
    pub fn of(farm: &Farm, question: &Question) -> Option<Self> {
        let words = &question.words;
        let is_said = words.iter().any(says_release);
        // "Darf ich Bella verkaufen?" is not about her milk.
        let has_produce = !produce_in(question).is_empty();
        // "Wann muss Anton beim Metzger sein?" asks for an appointment.
        let is_appointment = question.has(&[Cue::When])
            && words
                .iter()
                .filter(|it| it.has(&[Cue::Modal]))
                .all(|it| it.folded.starts_with("muss"));
        let may = question.has(&[Cue::Lapse]) || (question.has(&[Cue::Modal]) && !is_appointment);
        let is_permitted = has_produce && (may || is_prospect(question));
        let is_terse = has_produce
            && words.len() <= TERSE_WORDS
            && !question.has(&[Cue::Past, Cue::Last, Cue::When, Cue::Where])
            && question.period().is_none();
        let names_deadline =
            words.iter().any(|it| it.folded == "frist") && question.has(&[Cue::Still]);
        if !(is_said || is_permitted || is_terse || names_deadline) || asks_for_more(question) {
            return None;
        }
        let (asked, journal) = Self::read(farm, question);
        if let Some(journal) =
            journal.as_ref().filter(|_| asked.subjects.iter().any(|it| !it.is_kind()))
        {
            let says_more = |word: &Word| {
                word.need == Need::Full
                    && word.folded.len() > 2
                    && !is_near(word)
                    && !asked.is_name(journal, word)
            };
            return (is_said
                || is_permitted
                || words.iter().filter(|it| says_more(it)).count() <= usize::from(names_deadline))
            .then_some(asked);
        }
        let is_deed =
            is_permitted && words.iter().any(|it| it.has(&[Cue::Deed]) || is_slaughter(it));
        let may_name_one = journal.is_none()
            && !is_general(question)
            && !words.iter().any(|it| names_period(&it.folded))
            && words.iter().any(is_name_like);
        ((is_said || is_deed) && (may_name_one || asked.is_about_the_herd(question, is_said)))
            .then_some(asked)
    }

    /// The question to answer in place of `said`, if that is a paper's or a table's statement on
    /// when milk or meat is free: the journal may have a later treatment. Its subjects are empty if
    /// the user's question names no animal.
    pub fn instead_of(farm: &Farm, question: &Question, said: &str) -> Option<Self> {
        let sentences = said.lines().flat_map(senn_german::sentences);
        let sentences: Vec<_> = sentences.map(|it| Question::new(it, question.today)).collect();
        let is_verdict = |names_one| sentences.iter().any(|it| states_verdict(it, names_one));
        // Most replies have no such words, and need not wait for the journal to be read.
        if !is_verdict(true) && !is_verdict(false) {
            return None;
        }
        let (asked, journal) = Self::read(farm, question);
        let journal = journal.filter(Journal::can_tell)?;
        let is_one = |it: &Subject| !it.is_kind();
        let names_one =
            asked.subjects.iter().any(is_one) || journal.named_in(said).iter().any(is_one);
        is_verdict(names_one).then(|| Self {
            subjects: asked.subjects.into_iter().filter(is_one).collect(),
            produce: Vec::new(),
            is_list: false,
            ..asked
        })
    }

    /// `fragment` in full, if it only changes the animal, the produce or the day of this question.
    pub fn followed_by(self, farm: &Farm, fragment: &Question) -> Option<String> {
        let ((new, journal), today) = (Self::read(farm, fragment), fragment.today);
        let journal = journal.filter(|_| !asks_for_more(fragment))?;
        let is_release = Self::of(farm, fragment).is_some()
            || !new.produce.is_empty()
            || fragment.words.iter().any(says_release);
        let says_more = |word: &&Word| {
            word.need == Need::Full
                && word.period.is_none()
                && !is_near(word)
                && !new.is_name(&journal, word)
        };
        let names_day = new.on != today || fragment.period().is_some();
        let is_other = fragment.has(&[
            Cue::Where,
            Cue::Count,
            Cue::HowOften,
            Cue::Age,
            Cue::Past,
            Cue::Last,
            Cue::Why,
        ]) || fragment.words.iter().filter(says_more).count()
            > usize::from(is_release) + usize::from(is_release && fragment.has(&[Cue::Pronoun]));
        if is_other || (new.subjects.is_empty() && !is_release && !names_day) {
            return None;
        }
        let on = if names_day { new.on } else { self.on };
        let is_list = new.subjects.iter().all(Subject::is_kind) && (new.is_list || self.is_list);
        let subjects =
            if new.subjects.is_empty() && !new.is_list { self.subjects } else { new.subjects };
        let produce = if new.produce.is_empty() { self.produce } else { new.produce };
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

    fn read<'a>(farm: &'a Farm, question: &Question) -> (Self, Option<Journal<'a>>) {
        let (on, words) = (day_in(question), &question.words);
        let journal = farm.journal(on, question.today).ok();
        let asks_which =
            |pair: &[Word]| pair[0].has(&[Cue::Which, Cue::Count]) && is_animals(&pair[1]);
        // "Alle ausser Bella" does not ask about Bella. It gets the list of all who are blocked.
        let leaves_out =
            words.windows(2).any(|pair| pair[0].has(&[Cue::Except]) && is_name_like(&pair[1]));
        let subjects = journal
            .as_ref()
            .filter(|_| !leaves_out)
            .map_or(Vec::new(), |it| it.named_in(&question.text));
        let is_list = leaves_out
            || words.windows(2).any(asks_which)
            || question.has(&[Cue::Who, Cue::Exists])
            || words.first().is_some_and(|it| it.has(&[Cue::Which]));
        // "Liefern" implies milk only for animals that are milked: pigs are delivered too.
        let is_milked = |subject: &Subject| {
            journal.iter().any(|it| {
                it.telling(subject.clone(), &[])
                    .verdicts
                    .iter()
                    .any(|it| it.produce == Produce::Milk)
            })
        };
        let is_named = words.iter().any(|it| produce_of(it).is_some());
        let mut produce = produce_in(question);
        produce.retain(|it| *it != Produce::Milk || is_named || subjects.iter().all(is_milked));
        let mut asked = Self { subjects, produce, on, is_list, strangers: Vec::new() };
        if let Some(journal) = &journal {
            let is_listed =
                |it: &[Word]| it[1].has(&[Cue::Or]) && is_name_like(&it[0]) && is_name_like(&it[2]);
            let names = words.windows(3).filter(|it| is_listed(it)).flat_map(|it| [&it[0], &it[2]]);
            asked.strangers = names
                .filter(|it| !asked.subjects.is_empty() && !asked.is_name(journal, it))
                .map(|it| it.typed.clone())
                .collect();
        }
        (asked, journal)
    }

    /// Whether `word` is part of what one of its animals is called.
    fn is_name(&self, journal: &Journal, word: &Word) -> bool {
        let is_in = |subject: &Subject| fold(&journal.name(subject)).contains(&*stem(&word.folded));
        word.folded.starts_with(char::is_numeric) || self.subjects.iter().any(is_in)
    }

    /// Whether a question that names no animal is about this farm, and not about the law. That
    /// takes a sign such as "heute", "meine" or "welche".
    fn is_about_the_herd(&self, question: &Question, is_said: bool) -> bool {
        let words = &question.words;
        let is_timely = question.has(&[Cue::Now, Cue::Still]) || question.period().is_some();
        let is_article =
            |word: &Word| matches!(&*word.folded, "die" | "der" | "das" | "den" | "alle" | "allen");
        let are_ours = words.windows(2).any(|pair| {
            pair[0].has(&[Cue::Mine])
                || (is_article(&pair[0])
                    && (is_animals(&pair[1]) || produce_of(&pair[1]).is_some()))
        });
        let is_mine = question.has(&[Cue::I, Cue::Mine]);
        let is_blocked = question.has(&[Cue::Blocked]);
        let is_bare = words.len() > 1
            && words.iter().all(|it| {
                says_release(it) || is_animals(it) || (is_blocked && it.need < Need::Some)
            });
        let is_yes_or_no =
            words.first().is_some_and(|it| it.has(&[Cue::Modal, Cue::Have, Cue::When]));
        let asks_for_days = words.iter().any(|it| names_period(&it.folded)) && !is_mine;
        let is_anchored = is_timely
            || is_bare
            || (self.is_list && (is_said || is_mine))
            || (are_ours && !asks_for_days && (is_said || is_mine || is_yes_or_no));
        // "Liefern" alone may be about goods, so an animal or its produce must be named.
        let names_animals = !self.subjects.is_empty()
            || (!self.produce.is_empty()
                && (is_said
                    || words
                        .iter()
                        .any(|it| produce_of(it).is_some() || is_slaughter(it) || is_animals(it))));
        let gives_cause = words.windows(2).any(|pair| {
            matches!(&*pair[0].folded, "wegen" | "bei" | "von" | "nach") && is_unrelated(&pair[1])
        });
        let left_out = |at: usize| at > 0 && words[at - 1].has(&[Cue::Except]);
        let unrelated =
            (0..words.len()).filter(|at| is_unrelated(&words[*at]) && !left_out(*at)).count();
        is_anchored
            && !is_general(question)
            && !gives_cause
            && unrelated <= usize::from(names_animals && (self.is_list || are_ours))
    }
}

/// Whether a sentence says that milk or meat is free or blocked, or from when.
pub fn states_verdict(sentence: &Question, names_animal: bool) -> bool {
    let (words, has_day) = (&sentence.words, !days_in(&sentence.text).is_empty());
    let has_produce =
        words.iter().any(|it| produce_of(it).is_some() || it.has(&[Cue::Milk, Cue::Meat]));
    let has_period = words.iter().any(|it| names_period(&it.folded));
    let is_said = words.iter().any(|it| says_release(it) && !names_period(&it.folded));
    // A deadline that runs out may be an invoice's, so it needs an animal or a produce beside it.
    let lapses = sentence.has(&[Cue::Lapse])
        && (names_animal || words.iter().any(|it| produce_of(it).is_some()));
    let is_permitted = has_produce
        && (sentence.has(&[Cue::Modal]) || lapses || is_prospect(sentence))
        && sentence.has(&[Cue::Deed]);
    let is_over = has_period && (has_day || sentence.has(&[Cue::Not, Cue::Lapse, Cue::Still]));
    (is_said || is_permitted || is_over)
        && (names_animal
            || (has_day && (has_produce || has_period))
            || (has_produce && is_said && sentence.has(&[Cue::Pronoun])))
}

fn is_general(question: &Question) -> bool {
    let words = &question.words;
    // "Eine Kuh" makes a question general, but "eine laufende Absetzfrist" does not.
    let is_any = |at: usize| {
        let mut next = words[at..].iter().take_while(|it| !is_animals(it)).take(3);
        words[at].has(&[Cue::Indefinite]) && !next.any(says_release)
    };
    question.has(&[Cue::Norm]) || (0..words.len().saturating_sub(1)).any(is_any)
}

/// The produce that a word names, or that starts a compound such as "Milchsperre".
pub(super) fn produce_of(word: &Word) -> Option<Produce> {
    let names = |name: &str| {
        word.folded.split('_').any(|part| {
            part.strip_prefix(&fold(name))
                .is_some_and(|rest| rest.is_empty() || is_release_part(rest))
        })
    };
    Produce::ALL.into_iter().find(|produce| produce.words().any(names))
}

fn is_release_part(part: &str) -> bool {
    names_period(part)
        || Word::new(part.into(), part.into()).has(&[Cue::Free, Cue::Blocked, Cue::Lapse])
}

pub(super) fn says_release(word: &Word) -> bool {
    let is_compound = produce_of(word).is_some()
        && !word.folded.contains('_')
        && Produce::ALL.iter().flat_map(|it| it.words()).all(|it| fold(it) != word.folded);
    word.has(&[Cue::Free, Cue::Blocked]) || names_period(&word.folded) || is_compound
}

fn produce_in(question: &Question) -> Vec<Produce> {
    let mut produce: Vec<_> = question.words.iter().filter_map(produce_of).collect();
    // A word such as "liefern" implies milk only if no other produce is named.
    let is_delivered = question.has(&[Cue::Milk]) && produce.is_empty();
    produce.extend(is_delivered.then_some(Produce::Milk));
    produce.extend(question.words.iter().any(is_slaughter).then_some(Produce::Meat));
    produce.sort();
    produce.dedup();
    produce
}

/// "Ab wann geht das?" and "wieder in den Tank?" ask what may be, without a modal verb.
fn is_prospect(question: &Question) -> bool {
    let is_deed = question.has(&[Cue::Deed]) && !question.has(&[Cue::Past, Cue::Last]);
    let asks_from = question.words.iter().any(|it| it.folded == "ab_wann");
    (is_deed
        && (question.has(&[Cue::Again])
            || question.period().is_some_and(|it| {
                it.last == Date::MAX && question.words.iter().any(|it| it.folded.starts_with("ab_"))
            })))
        || (asks_from && (is_deed || question.has(&[Cue::Again])))
}

/// Whether it asks for a figure, or for something that was done.
fn asks_for_more(question: &Question) -> bool {
    let words = &question.words;
    let counts_days = |at: usize| {
        words.get(at + 1).is_some_and(|next| {
            matches!(senn_german::units::unit(&next.folded), Some("tag" | "woche"))
                || is_animals(next)
        })
    };
    let wants_amount =
        (0..words.len()).any(|at| words[at].has(&[Cue::Amount, Cue::Count]) && !counts_days(at));
    wants_amount
        || question.has(&[Cue::Figure, Cue::HowOften, Cue::Sum])
        || words.iter().any(|it| it.has(&[Cue::Norm]) && it.folded.starts_with(['g', 'v']))
}

/// A word on animals, their produce or its release.
pub(super) fn is_near(word: &Word) -> bool {
    word.has(&OF_RELEASE)
        || word.has(&[Cue::Foreign, Cue::Habit])
        || says_release(word)
        || produce_of(word).is_some()
        || is_animals(word)
        || is_slaughter(word)
        || word.term == "melk"
}

/// A word that has nothing to do with animals and their treatments.
fn is_unrelated(word: &Word) -> bool {
    let is_declared = ["animals", "work-items"]
        .into_iter()
        .flat_map(declared)
        .any(|it| it.terms.contains(&word.term));
    word.need == Need::Full
        && word.period.is_none()
        && word.folded.len() >= SHORTEST_NOUN
        && !is_near(word)
        && !is_declared
}

fn is_name_like(word: &Word) -> bool {
    word.need == Need::Full
        && word.period.is_none()
        && !is_near(word)
        && !thesaurus::knows(&word.term)
        && !word.may_be_verb()
}

/// Any compound of it, such as "Schlachttransport".
pub(super) fn is_slaughter(word: &Word) -> bool {
    word.has(&[Cue::Meat])
        || (!word.has(&[Cue::Figure])
            && ["schlach", "metzg"].iter().any(|start| word.folded.starts_with(start)))
}

pub(super) fn is_animals(word: &Word) -> bool {
    word.folded.rsplit('_').next().and_then(ClassWord::of).is_some()
}

/// The day that it asks about. Of a stretch of days, that is the first that is still to come.
fn day_in(question: &Question) -> Date {
    let today = question.today;
    // "Bella wurde am 28.12. behandelt, darf die Milch …" asks about today.
    let may_be_past = question.has(&[Cue::Past, Cue::Which, Cue::Who])
        && !question.has(&[Cue::Modal, Cue::Now, Cue::Still])
        && !question.words.iter().any(|it| it.term.starts_with("behandel"));
    let written = days_in(&question.text).into_iter().filter_map(|day| day.nearest(today));
    let said = question.words.iter().filter_map(|word| {
        let period = word.period.filter(|it| !it.lacks_year || it.day().is_none())?;
        let day = period.day().unwrap_or(period.first.max(today));
        Some(if may_be_past && question.has(&[Cue::Past]) && weekday(&word.folded).is_some() {
            day.saturating_sub(1.week())
        } else {
            day
        })
    });
    written.chain(said).find(|day| *day >= today || may_be_past).unwrap_or(today)
}
