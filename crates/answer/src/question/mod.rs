//! A question as words, each with what it may do. Every source reads this, and none the raw text.

mod cue;
mod dialect;
mod records;
mod word;

use jiff::ToSpan;
use jiff::civil::Date;
use senn_german::calendar::MONTHS;
use senn_german::{Period, could_be_noun, family_of_kind};

pub use self::cue::{ASKING, Cue};
pub use self::dialect::in_standard_german;
pub use self::records::{Declared, declared, is_declared, synonyms};
pub use self::word::{Need, Word};

/// A question, in standard German.
#[derive(Clone, Debug)]
pub struct Question {
    pub text: String,
    pub words: Vec<Word>,
    pub today: Date,
}

/// Whether a question is about what was, or about what will be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tense {
    Past,
    Ahead,
    Open,
}

impl Question {
    pub fn new(text: &str, today: Date) -> Self {
        Self { text: text.into(), words: word::read(text, today), today }
    }

    pub fn has(&self, cues: &[Cue]) -> bool {
        self.words.iter().any(|word| word.has(cues))
    }

    /// The words that say what it is about.
    pub fn subjects(&self) -> impl Iterator<Item = &Word> + Clone {
        self.words.iter().filter(|word| word.need == Need::Full && word.period.is_none())
    }

    pub fn period(&self) -> Option<Period> {
        self.words.iter().find_map(|word| word.period)
    }

    pub fn tense(&self) -> Tense {
        let has_participle = self.words.iter().any(Word::is_participle);
        let has_verb = self.has(&[Cue::Future, Cue::Modal, Cue::Next])
            || self.subjects().any(Word::is_finite_verb);
        match () {
            () if self.has(&[Cue::Past, Cue::Last]) => Tense::Past,
            () if has_participle && !self.has(&[Cue::Future, Cue::Modal, Cue::Next]) => Tense::Past,
            () if has_verb && !self.has(&[Cue::Have]) || self.has(&[Cue::Next, Cue::Modal]) => {
                Tense::Ahead
            }
            () => Tense::Open,
        }
    }

    /// Whether it wants something changed or sent, or tells news to be entered.
    pub fn is_wish(&self) -> bool {
        let mut words = self.words.iter().skip_while(|word| word.has(&[Cue::Light]));
        let (Some(first), second) = (words.next(), words.next()) else { return false };
        let asks =
            self.has(&ASKING) || self.has(&[Cue::Modal, Cue::Norm]) || self.text.contains('?');
        let is_news = first.need == Need::Full
            && second.is_some_and(|it| it.has(&[Cue::Have]) || it.folded == "wurde")
            && self.words.last().is_some_and(Word::is_participle);
        match first.has(&[Cue::Order]) {
            // "Trage ich das ein?" starts like an order, but is a question.
            true => second.is_some_and(|it| !matches!(&*it.folded, "ich" | "man")),
            false => !asks && (is_news || self.has(&[Cue::Edit])),
        }
    }

    /// Whether its small words are those of another language.
    pub fn is_foreign(&self) -> bool {
        let foreign = self.words.iter().filter(|word| word.has(&[Cue::Foreign])).count();
        let german =
            self.words.iter().filter(|word| word.need != Need::Full && word.folded.len() > 2);
        foreign > german.count() && (foreign > 1 || self.words.len() < 4)
    }

    /// Whether it starts with "und" or points back, and so needs the question before it.
    pub fn leans_back(&self) -> bool {
        let subject = self.words.iter().position(|word| word.need == Need::Full);
        let points_back = self.words.iter().enumerate().any(|(at, word)| {
            let is_bare_article =
                matches!(&*word.folded, "die" | "das" | "der" | "eine" | "einer" | "eines")
                    && self.words.get(at + 1).is_none_or(|next| {
                        let is_last = at + 2 == self.words.len();
                        next.is_participle()
                            || next.has(&[Cue::Sum])
                            || (is_last && !could_be_noun(&next.folded))
                    });
            // After a noun and a comma, a pronoun means that noun.
            is_bare_article
                || (word.has(&[Cue::Pronoun]) && !(self.text.contains(',') && subject < Some(at)))
        });
        // A fragment such as "Mit welchem Stier?" needs the question before it too.
        let is_fragment = self.words.len() <= 3
            && self.words.get(1).is_some_and(|it| it.has(&[Cue::Which]))
            && self.words[0].need == Need::Nothing;
        self.opens_with_and()
            || points_back
            || is_fragment
            || (subject.is_none() && self.words.len() < 4)
    }

    pub fn opens_with_and(&self) -> bool {
        self.words.first().is_some_and(|first| {
            matches!(&*first.folded, "und" | "aber" | "was_ist_mit" | "wie_ist_es_mit")
        })
    }

    /// This question after `earlier`, of which it keeps all that it does not say anew.
    pub fn after(&self, earlier: &Self) -> Self {
        let dated = |word: &Word| earlier.period_before(word).unwrap_or_else(|| word.clone());
        let own =
            Vec::from_iter(self.words[usize::from(self.opens_with_and())..].iter().map(dated));
        let says = |holds: &dyn Fn(&Word) -> bool| own.iter().any(holds);
        let asks_anew = says(&|it| it.has(&ASKING));
        let is_replaced = |old: &Word| match () {
            () if old.period.is_some() => says(&|it| it.period.is_some()),
            () if old.has(&[Cue::Most, Cue::Least]) => {
                asks_anew && says(&|it| it.has(&[Cue::Pronoun]))
            }
            () if old.has(&ASKING) || old.has(&[Cue::Sum, Cue::Mean]) => {
                asks_anew && old.need != Need::Full
            }
            () => family_of_kind(&old.typed).is_some_and(|kind| {
                own.iter().filter(|it| it.need == Need::Full).count() == 1
                    && !asks_anew
                    && says(&|it| family_of_kind(&it.typed) == Some(kind))
            }),
        };
        let kept = earlier.words.iter().filter(|old| !is_replaced(old));
        let own = own.iter().filter(|it| !it.has(&[Cue::Pronoun]) && it.folded != "nur").cloned();
        self.of_words(kept.map(|old| Word { is_inherited: true, ..old.clone() }).chain(own))
    }

    /// If `word` is "im Jahr davor" or the like, the year or month that it means after this
    /// question.
    fn period_before(&self, word: &Word) -> Option<Word> {
        let period = self.period().filter(|_| word.has(&[Cue::Before]))?;
        let period = *period.readings(false, self.today).first()?;
        let step = if word.folded.contains("monat") { 1.month() } else { 1.year() };
        let first = period.first.checked_sub(step).ok()?;
        let text = match period.year() {
            Some(_) if step.get_years() == 1 => first.year().to_string(),
            None if period.month().is_some() => {
                let year = Some(first.year()).filter(|it| *it != period.first.year());
                let year = year.map_or(String::new(), |it| format!(" {it}"));
                format!("{}{year}", MONTHS[first.month() as usize - 1])
            }
            _ => return None,
        };
        Self::new(&text, self.today).words.pop()
    }

    /// Whether a question of fact goes on with one on the law: "Wie gross ist die Box, und was sagt
    /// das Gesetz?". No single passage answers both.
    pub fn adds_a_legal_question(&self) -> bool {
        let asks_again = |it: &[Word]| it[0].folded == "und" && it[1].has(&ASKING);
        self.words.windows(2).rposition(asks_again).is_some_and(|at| {
            let [first, second] = [&self.words[..at], &self.words[at..]].map(|words| {
                words.iter().any(|it| it.has(&[Cue::Norm]) || it.term.ends_with("gesetz"))
            });
            at > 0 && second && !first
        })
    }

    /// The question that these of its words make.
    pub fn of_words(&self, words: impl Iterator<Item = Word>) -> Self {
        let words: Vec<_> = words.collect();
        let typed: Vec<_> = words.iter().map(|word| word.typed.as_str()).collect();
        Self { text: typed.join(" "), words, today: self.today }
    }
}

/// Parses the word lists ahead of the first question, as while a new function waits for its store.
pub fn prepare() {
    Question::new("wie viele", Date::MIN);
}
