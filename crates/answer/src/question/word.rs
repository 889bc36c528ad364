//! Cuts a question into words, phrases and periods.

use jiff::ToSpan;
use jiff::civil::Date;
use senn_german::{Period, calendar, is_function_word, lexicon, numbers, terms, thesaurus, words};
use senn_records::Decimal;

use super::cue::{Cue, Listed, key_of_word};
use super::records;

const LONGEST_PHRASE: usize = 4;
const PARTICLES: [&str; 14] = [
    "", "ab", "an", "auf", "aus", "ein", "mit", "nach", "vor", "weg", "zu", "um", "trocken",
    "durch",
];

/// A word, a listed phrase or a period.
#[derive(Clone, Debug)]
pub struct Word {
    pub typed: String,
    /// With `_` between the words of a phrase.
    pub folded: String,
    pub term: String,
    pub need: Need,
    pub number: Option<Decimal>,
    pub period: Option<Period>,
    /// Whether it comes from the question before.
    pub is_inherited: bool,
    pub(crate) listed: Listed,
}

/// How far an answer must account for a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Need {
    Nothing,
    /// It need not be accounted for, but may match a heading.
    Little,
    /// It is from the question before, where it selected nothing.
    Some,
    Full,
}

impl Word {
    pub fn new(typed: String, folded: String) -> Self {
        let listed = Listed::of(&folded).unwrap_or_default();
        let is_listed = !listed.is_empty();
        let term = if folded.contains(['_', 'ä']) {
            None
        } else {
            terms(&folded).pop().filter(|_| !folded.starts_with(char::is_numeric))
        };
        let need = match () {
            () if listed.has(&[Cue::Needed]) => Need::Full,
            () if is_function_word(&folded) && listed.hints.is_empty() => Need::Nothing,
            () if !is_listed && lexicon::is_filler(&folded) => Need::Nothing,
            () if is_listed || (folded.len() == 1 && !folded.starts_with(char::is_numeric)) => {
                Need::Little
            }
            () => Need::Full,
        };
        let (term, number) = (term.unwrap_or_else(|| folded.clone()), number(&typed, &folded));
        Self { typed, folded, term, need, number, period: None, is_inherited: false, listed }
    }

    /// This word as a part of a compound.
    pub fn into_part_of(self, whole: &Self, need: Need, period: Option<Period>) -> Self {
        Self { need, period, is_inherited: whole.is_inherited, ..self }
    }

    pub fn has(&self, cues: &[Cue]) -> bool {
        self.listed.has(cues)
    }

    /// Terms that a heading may have in place of this word.
    pub fn hints(&self) -> impl Iterator<Item = String> {
        terms(self.listed.hints)
            .into_iter()
            .chain(self.listed.hints.contains(" wo ").then(|| "wo".into()))
    }

    /// "gekalbt", "abgegangen", "behandelt"
    pub fn is_participle(&self) -> bool {
        let word = self.folded.as_str();
        let after = |particle: &&str| {
            word.strip_prefix(particle).is_some_and(|it| it.starts_with("ge") && it.len() > 5)
        };
        let is_noun = self.typed.starts_with(char::is_uppercase)
            || word.contains("gewicht")
            || word.ends_with("ungen");
        let is_prefixed = ["be", "ver", "ent", "er"].iter().any(|it| word.starts_with(it))
            || word.ends_with("iert");
        !is_noun
            && self.period.is_none()
            && ((PARTICLES.iter().any(after) && word.ends_with(['t', 'n']))
                || (is_prefixed && word.ends_with('t') && word.len() > 5))
    }

    /// Whether it is a form such as "kalbt": a known stem with "t", and no known word itself.
    pub fn is_finite_verb(&self) -> bool {
        let stem =
            self.folded.strip_suffix('t').filter(|_| !self.typed.starts_with(char::is_uppercase));
        stem.is_some_and(|stem| thesaurus::knows(stem) && !thesaurus::knows(&self.term))
            && !self.is_participle()
    }

    /// Whether it may be a verb, which a table's headings often put otherwise.
    pub fn may_be_verb(&self) -> bool {
        self.is_participle()
            || self.is_finite_verb()
            || (!self.typed.starts_with(char::is_uppercase) && senn_german::is_verb(&self.folded))
    }
}

pub fn read(text: &str, today: Date) -> Vec<Word> {
    let typed = words(text);
    let folded: Vec<_> = typed.iter().map(|word| key_of_word(word)).collect();
    // Folding takes the dashes out of a date.
    let keys: Vec<&str> = typed
        .iter()
        .zip(&folded)
        .map(|(typed, folded)| if typed.contains('-') { typed } else { folded.as_str() })
        .collect();
    let (mut read, mut at) = (Vec::<Word>::new(), 0);
    while at < typed.len() {
        let phrase = (2..=LONGEST_PHRASE.min(typed.len() - at)).rev().find(|length| {
            let key = keys[at..at + length].join("_");
            Listed::of(&key).is_some() || records::is_declared(&key)
        });
        let is_amount = read.last().is_some_and(|last| last.has(&[Cue::Above, Cue::Below]))
            || keys.get(at + 1).is_some_and(|next| {
                senn_german::units::unit(next).is_some() && keys[at].len() == 4
            });
        let period = period(&keys[at..], today)
            .filter(|(length, _)| !is_amount && phrase.is_none_or(|it| it < *length));
        let length = period.map(|it| it.0).or(phrase).unwrap_or(1);
        let word = Word::new(typed[at..at + length].join(" "), keys[at..at + length].join("_"));
        read.push(match period {
            Some((_, period)) => Word {
                period: Some(period),
                need: Need::Full,
                number: None,
                listed: Listed::default(),
                ..word
            },
            None => word,
        });
        at += length;
    }
    join_particle(&mut read);
    // In "Wann läuft die Frist ab?", the verb adds nothing to "Frist", and need not be matched.
    if read.iter().any(|word| word.folded.ends_with("frist")) {
        read.iter_mut()
            .filter(|it| it.has(&[Cue::Lapse]) && it.folded.starts_with("abl"))
            .for_each(|it| it.need = Need::Little);
    }
    // A preposition bounds a period across a noun too: "ab Jahrgang 2020".
    for at in 2..read.len() {
        let keys: Vec<_> =
            [read[at - 2].folded.as_str()].into_iter().chain(read[at].folded.split('_')).collect();
        let bounded = Period::read(&keys, today).filter(|it| {
            it.0 == keys.len() && !it.1.is_bounded() && read[at - 1].need == Need::Full
        });
        read[at].period = read[at].period.map(|own| bounded.map_or(own, |it| it.1));
    }
    // "Dienstag, 5. Januar" is one day.
    let has_date =
        read.iter().any(|word| word.period.is_some() && calendar::weekday(&word.folded).is_none());
    read.retain(|word| !has_date || calendar::weekday(&word.folded).is_none());
    read
}

/// Joins a separable verb's last part to its stem: "Was steht morgen an?" gets "ansteht".
fn join_particle(words: &mut Vec<Word>) {
    let Some((particle, others)) =
        words.split_last_mut().filter(|(it, _)| PARTICLES.contains(&&*it.folded))
    else {
        return;
    };
    for word in others.iter_mut().filter(|it| !it.typed.starts_with(char::is_uppercase)) {
        let joined = Word::new(
            format!("{}{}", particle.typed, word.typed),
            format!("{}{}", particle.folded, word.folded),
        );
        if !joined.listed.is_empty()
            || records::is_declared(&joined.term)
            || (word.need != Need::Nothing && thesaurus::knows(senn_german::root(&joined.term)))
        {
            *word = joined;
            words.pop();
            return;
        }
    }
}

fn period(keys: &[&str], today: Date) -> Option<(usize, Period)> {
    let weekday = || {
        let ahead =
            (calendar::weekday(keys[0])? - today.weekday().to_monday_zero_offset()).rem_euclid(7);
        let day = today.checked_add(ahead.days()).ok()?;
        Some((1, Period::new(day, day)))
    };
    // Before a unit, as in "12.5 kg", a number with one point is a decimal and no date.
    let is_decimal = keys[0].matches('.').count() == 1
        && keys.get(1).is_some_and(|next| senn_german::units::unit(next).is_some());
    Period::read(keys, today).filter(|_| !is_decimal).or_else(weekday)
}

/// "1.000" and "1'000" are a thousand.
fn number(typed: &str, folded: &str) -> Option<Decimal> {
    if !typed.starts_with(|first: char| first.is_ascii_digit()) {
        return numbers::cardinal(folded).filter(|_| folded != "ein").map(Decimal::from);
    }
    let groups: Vec<_> = typed.split('.').collect();
    let is_grouped =
        groups.len() > 1 && groups[1..].iter().all(|it| it.len() == 3) && groups[0] != "0";
    if is_grouped { groups.concat() } else { folded.into() }.parse().ok()
}
