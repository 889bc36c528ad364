//! Cuts a question into terms: runs of words, each with all that it could mean.

use jiff::civil::Date;
use senn_core::Collection;
use senn_records::Farm;
use senn_records::german::{spelling, words};

use super::cue::Cue;
use super::period::Period;
use super::sense::Sense;
use super::{lexicon, names, quantity, repair};

/// A question with more unknown words than this is not searched for typos.
const MOST_TYPOS: usize = 2;

/// A word or phrase of the question.
#[derive(Clone, Debug, Default)]
pub struct Term {
    pub typed: String,
    pub senses: Vec<Sense>,
    pub period: Option<Period>,
    /// Whether it is the first part of a compound, which only qualifies the second.
    pub is_qualifier: bool,
}

impl Term {
    pub fn is_unknown(&self) -> bool {
        self.senses.is_empty() && self.period.is_none()
    }

    /// Whether some sense has one of `cues`.
    pub fn has(&self, cues: &[Cue]) -> bool {
        self.senses.iter().any(|sense| sense.has(cues))
    }

    pub fn is_noun(&self) -> bool {
        !self.is_qualifier && self.senses.iter().any(|sense| sense.is_noun)
    }

    /// Whether it can say nothing about records.
    pub fn is_small(&self) -> bool {
        !self.senses.is_empty() && self.senses.iter().all(|sense| !sense.is_content())
    }
}

/// The terms of `question`.
pub fn read(farm: &Farm, question: &str, today: Date) -> Vec<Term> {
    let typed = words(question);
    let mut spelt: Vec<_> = typed.iter().map(|word| spelling(word)).collect();
    tell_counting_from_paying(&typed, &mut spelt);
    join_particle(&mut spelt);
    unfold_neither(&mut spelt);
    let (terms, unknown) = cut(farm, &typed, &spelt, today);
    if unknown.is_empty() || unknown.len() > MOST_TYPOS {
        return terms;
    }
    for at in unknown {
        if let Some(meant) = repair::typo(farm, &spelt[at]) {
            spelt[at] = meant;
        }
    }
    cut(farm, &typed, &spelt, today).0
}

/// "Zählen" is spelt like "zahlen" once its umlaut is gone.
fn tell_counting_from_paying(typed: &[&str], spelt: &mut [String]) {
    for (at, word) in typed.iter().enumerate() {
        let word = word.to_lowercase().replace("ae", "ä");
        if matches!(word.as_str(), "zählen" | "gezählt") && typed.get(at + 1) != Some(&"als") {
            spelt[at] = "anzahl".into();
        }
    }
}

/// Puts a separable verb together again: "läuft … ab" is "abläuft".
fn join_particle(words: &mut Vec<String>) {
    let Some((particle, others)) = words.split_last_mut() else { return };
    if !names::PARTICLES.contains(&particle.as_str()) {
        return;
    }
    let is_verb = |word: &&mut String| !lexicon::senses(&format!("{particle}{word}")).is_empty();
    if let Some(verb) = others.iter_mut().find(is_verb) {
        verb.insert_str(0, particle);
        words.pop();
    }
}

/// "Weder A noch B" is "nicht A oder B", of which the negation takes both.
fn unfold_neither(words: &mut [String]) {
    let Some(at) = words.iter().position(|word| word == "weder") else { return };
    words[at] = "nicht".into();
    words[at..].iter_mut().filter(|word| *word == "noch").for_each(|word| *word = "oder".into());
}

/// The terms, and where the unknown words are.
fn cut(farm: &Farm, typed: &[&str], spelt: &[String], today: Date) -> (Vec<Term>, Vec<usize>) {
    let plain: Vec<_> = spelt.iter().map(String::as_str).collect();
    let (mut terms, mut unknown, mut at) = (Vec::new(), Vec::new(), 0);
    while at < spelt.len() {
        let is_label = at > 0 && matches!(plain[at - 1], "parzelle" | "nummer" | "nr" | "ohrmarke");
        let period = Period::read(&plain[at..], today).filter(|_| !is_label);
        let before = terms.last().map_or(&[][..], |term: &Term| &term.senses);
        let compared = quantity::read(&plain[at..], before, today);
        let (length, senses) = known(farm, &spelt[at..]);
        let (length, senses, period) = match (period, compared) {
            (period, Some((compared, senses)))
                if period.is_none_or(|(dated, _)| dated < compared) =>
            {
                (compared, senses, None)
            }
            (Some((dated, period)), _) if dated >= length => (dated, Vec::new(), Some(period)),
            _ => (length, senses, None),
        };
        let term =
            Term { typed: typed[at..at + length].join(" "), senses, period, is_qualifier: false };
        if !term.is_unknown() {
            terms.push(term);
        } else if let Some([first, second]) = repair::compound(farm, &spelt[at]) {
            terms.push(Term { senses: first, is_qualifier: true, ..term.clone() });
            terms.push(Term { senses: second, ..term });
        } else {
            unknown.push(at);
            terms.push(term);
        }
        at += length;
    }
    (terms, unknown)
}

/// The longest known run at the start of `words`, or one word without a sense.
pub fn known(farm: &Farm, words: &[String]) -> (usize, Vec<Sense>) {
    let phrases = (1..=words.len().min(lexicon::LONGEST_PHRASE)).rev();
    let mut phrases = phrases.map(|length| (length, lexicon::senses(&words[..length].join("_"))));
    let (length, mut senses) =
        phrases.find(|(_, senses)| !senses.is_empty()).unwrap_or((1, Vec::new()));
    let is_small =
        senses.iter().any(|it| it.collection.is_none() && it.cues.iter().all(|cue| cue.is_light()));
    let Some((own_length, mut own)) = names::read(farm, words) else { return (length, senses) };
    // Small words are in titles too, and begin one only if all of it follows.
    own.retain(|sense| !is_small || (own_length > 1 && !sense.is_partial));
    if own_length > length && !own.is_empty() {
        return (own_length, own);
    }
    if own_length == length {
        for sense in own {
            merge(&mut senses, sense);
        }
    }
    (length, senses)
}

/// Adds a sense from the farm's own words, unless the word is taken in that collection.
fn merge(senses: &mut Vec<Sense>, own: Sense) {
    let is_taken = |known: &Sense| known.collection == own.collection && !known.is_own_word;
    // Part of a name, as "Weide" is of "Obere Weide", is not that name if it is a word by itself.
    let is_everyday =
        own.is_partial && !own.is_topic && senses.iter().any(|known| !known.is_own_word);
    let is_animal = own.collection == Some(Collection::Animals) && own.is_name();
    // A crop goes by its ending too, but "erste" is no "Gerste".
    let is_cue = own.requires("crop") && senses.iter().any(|known| known.collection.is_none());
    if is_animal && !own.is_partial {
        senses.insert(0, own);
    } else if !is_everyday && !is_cue && !senses.iter().any(is_taken) {
        senses.push(own);
    }
}

pub fn has(terms: &[Term], cues: &[Cue]) -> bool {
    terms.iter().any(|term| term.has(cues))
}

pub fn senses(terms: &[Term]) -> impl Iterator<Item = &Sense> {
    terms.iter().flat_map(|term| &term.senses)
}

pub fn unknown_count(terms: &[Term]) -> usize {
    terms.iter().filter(|term| term.is_unknown()).count()
}
