//! One word of a query: how much it weighs, and how far a text covers it.

use super::occurrences::Reach;
use super::sense::Sense;
use super::{Corpus, kin, spelling};
use crate::SearchError;
use senn_german::{family_of_kind, fold, lexicon, thesaurus};

/// The weight of a word such as `brauchen`, beside an equally rare one that names a subject.
const LIGHT_WEIGHT: f32 = 0.5;
/// Such a word is common in questions, however rare it is in the documents.
const LIGHT_RARITY: f32 = 3.0;
/// Of a verb or adjective, which a text more often puts in other words than it does a noun.
const VERB_WEIGHT: f32 = 0.85;

/// What all parts of a compound are worth when they stand apart.
const ALL_PARTS: f32 = 0.9;
/// What some of them are worth.
const SOME_PARTS: f32 = 0.8;
/// The same if no document has the compound, so that parts are the most that can be found.
const SOME_PARTS_OF_UNKNOWN: f32 = 0.88;

/// A word of a question that was searched.
#[derive(Clone, Debug)]
pub struct AskedWord {
    /// As it was typed.
    pub typed: String,
    /// Its share of the question, by rarity. The shares add up to 1.
    pub share: f32,
    /// The logarithm of how many passages there are for each that has it.
    pub rarity: f32,
    /// Whether it frames the question, as `brauchen` and `oft` do, rather than naming a subject.
    pub is_light: bool,
    /// Whether it is capitalised, or might be if the question capitalised its nouns.
    pub could_be_noun: bool,
    /// Whether any document has it, in whatever form.
    pub is_found: bool,
    /// Whether it is what a piece of land is called, as `Hofmatte` is.
    pub is_field_name: bool,
}

/// A word where it stands in the query.
pub(super) struct Typed<'a> {
    pub word: &'a str,
    pub term: String,
    pub could_be_noun: bool,
    /// Whether it follows `welche`.
    pub is_sought: bool,
}

pub(super) struct Word {
    pub asked: AskedWord,
    /// The index of its sense among those of the query. Those of its parts follow.
    pub sense: usize,
    part_shares: Vec<f32>,
    some_parts: f32,
}

impl Word {
    /// Adds its senses to `senses`. Its share is left for the query to scale.
    pub fn new(
        corpus: &Corpus,
        typed: &Typed,
        joined: &[String],
        senses: &mut Vec<Sense>,
    ) -> Result<Word, SearchError> {
        let Typed { word, term, could_be_noun, is_sought } = typed;
        let folded = fold(word);
        let is_light = lexicon::is_light(term)
            || lexicon::is_filler(&folded)
            || (*is_sought && lexicon::is_measure(term));
        let mut whole = Sense::find(corpus, term, Reach::Kin, joined)?;
        let is_field_name = *could_be_noun
            && lexicon::ends_like_a_field(&folded)
            && !thesaurus::knows(term)
            && family_of_kind(word).is_none();
        let (mut parts, mut is_kind) = (Vec::new(), false);
        // The Hofmatte is not any Matte near a Hof.
        if !(is_light || (is_field_name && whole.is_found())) {
            let terms = spelling::split_compound(corpus, &folded)?;
            // Other compounds with a part are many, and say little where the whole can be had.
            let reach = if whole.is_found() { Reach::Forms } else { Reach::Kin };
            for part in &terms {
                parts.push(Sense::find(corpus, part, reach, &[])?);
            }
            is_kind = terms.last().is_some_and(|last| family_of_kind(last).is_some());
        }

        let part_rarity: f32 = parts.iter().map(|part| part.rarity).sum();
        let is_coined = !parts.is_empty() && !whole.is_found();
        let rarity = if is_coined { whole.rarity.min(part_rarity) } else { whole.rarity };
        // Common parts say less than a rare compound.
        let part_shares = parts.iter().map(|part| part.rarity / part_rarity.max(rarity)).collect();
        let asked = AskedWord {
            typed: (*word).to_owned(),
            share: match (is_light, could_be_noun) {
                (true, _) => rarity.min(LIGHT_RARITY) * LIGHT_WEIGHT,
                (false, true) => rarity,
                (false, false) => rarity * VERB_WEIGHT,
            },
            rarity,
            is_light,
            could_be_noun: *could_be_noun,
            is_found: whole.is_found() || (is_coined && parts.iter().all(Sense::is_found)),
            is_field_name,
        };
        // What holds for pigs holds for a Weidesau.
        if let Some(kind) = parts.last().filter(|_| is_kind) {
            whole.admit_broader(kind);
        }
        let sense = senses.len();
        senses.push(whole);
        senses.extend(parts);
        let some_parts = if is_coined { SOME_PARTS_OF_UNKNOWN } else { SOME_PARTS };
        Ok(Word { asked, sense, part_shares, some_parts })
    }

    /// Combines a value for the whole word, and one for each part.
    pub fn cover(&self, values: &[f32]) -> f32 {
        let parts = &values[1..=self.part_shares.len()];
        let sum: f32 =
            (parts.iter().zip(&self.part_shares).map(|(value, share)| value * share)).sum();
        let has_all = parts.iter().all(|value| *value > 0.0);
        values[0].max(sum * if has_all { ALL_PARTS } else { self.some_parts })
    }

    /// Adds its share to the score of each passage, and marks those that name it.
    pub fn score(&self, senses: &[Sense], scores: &mut [f32], are_named: &mut [bool]) {
        let senses = &senses[self.sense..=self.sense + self.part_shares.len()];
        let mut strengths = vec![vec![0.0_f32; scores.len()]; senses.len()];
        for (column, (sense, strengths)) in senses.iter().zip(&mut strengths).enumerate() {
            // A compound that merely shares a part with this one, `Rasenpflege`, does not name it.
            let naming = if column == 0 { 0.0 } else { kin::DERIVED };
            sense.for_each_mention(|passage, closeness, strength| {
                strengths[passage] = strengths[passage].max(strength);
                are_named[passage] |= closeness >= naming;
            });
        }
        let [whole, parts @ ..] = &mut strengths[..] else { return };
        if let [first, others @ ..] = parts {
            let mut have_all: Vec<bool> = first.iter().map(|strength| *strength > 0.0).collect();
            first.iter_mut().for_each(|strength| *strength *= self.part_shares[0]);
            for (part, share) in others.iter().zip(&self.part_shares[1..]) {
                for ((sum, has_all), strength) in first.iter_mut().zip(&mut have_all).zip(part) {
                    *sum += strength * share;
                    *has_all &= *strength > 0.0;
                }
            }
            let apart = first.iter().zip(have_all).zip(are_named);
            for (whole, ((sum, has_all), is_named)) in whole.iter_mut().zip(apart) {
                *whole = whole.max(sum * if has_all { ALL_PARTS } else { self.some_parts });
                *is_named |= has_all;
            }
        }
        scores.iter_mut().zip(whole).for_each(|(score, whole)| *score += self.asked.share * *whole);
    }
}
