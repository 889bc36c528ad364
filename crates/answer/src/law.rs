//! Which texts are law, and which questions a law may answer.

use senn_german::{fold, words};
use senn_search::Hit;

use crate::question::{Cue, Question, Tense};

const LAWS: [&str; 2] = ["gesetz", "verordnung"];
const PROVISIONS: [&str; 3] = ["Art.", "§", "Anhang"];
const DIVISIONS: [&str; 3] = ["Titel", "Kapitel", "Abschnitt"];
/// The file name and the first heading.
const TITLE_LINES: usize = 2;

/// Whether a passage is a provision of an act or an ordinance. A contract has articles too.
pub fn is_law(passage: &Hit) -> bool {
    let headings = || passage.outline.lines().chain(passage.heading.as_deref());

    let mut title = headings().take(TITLE_LINES).flat_map(words).map(fold);
    headings().any(|it| is_provision(it) || is_division(it))
        && title.any(|word| LAWS.iter().any(|law| word.contains(law)))
}

pub fn is_provision(heading: &str) -> bool {
    PROVISIONS.iter().any(|start| heading.starts_with(start))
}

/// "4. Abschnitt: Milch". Where an act's articles are no headings, its divisions still are.
fn is_division(heading: &str) -> bool {
    words(heading).get(1).is_some_and(|word| DIVISIONS.contains(word))
}

/// Whether a question is about this farm, or about what holds for any.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tenor {
    /// It names the law, or asks what may be done with "a" calf.
    General,
    /// It asks what must or may be, which a contract can say as well as a law.
    Rule,
    Either,
    /// It asks what is or was, which no law knows.
    Fact,
}

impl Tenor {
    /// If the whole question reads as a `Fact` and has several sentences, the last decides: the
    /// earlier ones may only describe the case.
    pub fn of(question: &Question) -> Self {
        let whole = Self::of_all(question);
        match senn_german::sentences(&question.text).skip(1).last() {
            Some(last) if whole == Self::Fact => Self::of_all(&Question::new(last, question.today)),
            _ => whole,
        }
    }

    fn of_all(question: &Question) -> Self {
        let is_rule = question.has(&[Cue::Modal, Cue::Habit]);
        let is_dated = question.period().is_some_and(|it| !it.lacks_year)
            || question.has(&[Cue::Now, Cue::Last, Cue::Next]);
        // "Der Betrieb" is listed with "mein", but may mean any farm, so it does not count here.
        let is_ours = is_dated
            || question.words.iter().any(|it| it.has(&[Cue::Mine]) && it.hints().next().is_none());
        match () {
            () if question.has(&[Cue::Norm]) => Self::General,
            () if is_rule
                && question.has(&[Cue::Indefinite])
                && !is_ours
                && !question.has(&[Cue::Still]) =>
            {
                Self::General
            }
            () if is_rule
                || question.words.iter().any(|it| {
                    it.folded.starts_with("mindest")
                        || it.folded.starts_with("hochst") && !it.has(&[Cue::Most])
                }) =>
            {
                Self::Rule
            }
            () if is_ours || question.has(&[Cue::Past]) => Self::Fact,
            () if question.has(&[Cue::I])
                && question.tense() != Tense::Ahead
                && !question.has(&[Cue::Indefinite])
                && question.has(&[Cue::Have]) =>
            {
                Self::Fact
            }
            () => Self::Either,
        }
    }
}
