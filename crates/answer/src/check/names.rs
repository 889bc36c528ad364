//! Whether a claim's names and addresses are those of its sources. A name is a word with a capital
//! that is no ordinary German.

use std::collections::HashSet;

use senn_german::compounds::SHORTEST_PART;
use senn_german::{
    Meaning, calendar, fold, is_function_word, numbers, sentences, split_words, terms, thesaurus,
    units,
};
use unicode_normalization::UnicodeNormalization;

use super::unsupported::Unsupported;
use crate::question::{Need, Word, is_declared};
use crate::quote::is_per_drug;

/// How the terms of derived nouns end.
const NOUN_ENDINGS: [&str; 8] = ["ung", "heit", "keit", "schaft", "tion", "nis", "tat", "tum"];
/// A part of a compound, or a form of the same word.
const SAME_WORD: f32 = 0.6;

/// Only a claim that cites its source may have an address.
pub fn verify(
    claim: &str,
    source: &str,
    question: &str,
    may_have_address: bool,
) -> Result<(), Unsupported> {
    let addresses = claim.split_whitespace().filter(|it| it.contains(['@', '<']) || is_link(it));
    let mut addresses = addresses
        .map(|it| it.trim_matches(['.', ',', ';', '(', ')', '«', '»']))
        .filter(|it| it.contains(char::is_alphabetic));
    if let Some(address) = addresses
        .find(|address| !may_have_address || !source.contains(address) || address.contains("]("))
    {
        return Err(Unsupported::Name(address.into()));
    }
    let [claim, source] = [claim, source].map(|text| text.nfkc().collect::<String>());
    let known: HashSet<_> = terms(&source).into_iter().collect();
    let asked: HashSet<_> =
        split_words(question).skip(1).filter(|it| it.starts_with(char::is_uppercase)).collect();
    let mut missing = Vec::new();
    for (at, word) in sentences(&claim).flat_map(|sentence| split_words(sentence).enumerate()) {
        // Any word that opens a sentence has a capital.
        let may_be_name = word.starts_with(char::is_uppercase) && (at > 0 || asked.contains(word));
        let is_known = |term: &String| {
            let meaning = Meaning::of(term);
            known.contains(term)
                || known.iter().any(|other| {
                    meaning.closeness(other) >= SAME_WORD && !senn_german::is_a_slip(term, other)
                        || (other.len() > SHORTEST_PART && term.ends_with(other.as_str()))
                })
        };
        if may_be_name && is_name(word) && !terms(word).iter().all(is_known) {
            missing.push(word);
        }
    }
    if claim.contains(char::is_alphanumeric) && missing.is_empty() {
        Ok(())
    } else {
        Err(Unsupported::Name(missing.join(", ")))
    }
}

/// The names in a text that tells a withdrawal period or a dose.
pub fn beside_a_dose(text: &str) -> Vec<&str> {
    let is_of_drug = split_words(text).any(|word| is_per_drug(&fold(word)));
    split_words(text)
        .filter(|it| {
            is_of_drug
                && it.starts_with(char::is_uppercase)
                && is_name(it)
                && !is_per_drug(&fold(it))
        })
        .collect()
}

pub fn is_name(word: &str) -> bool {
    let folded = fold(word);
    let is_listed = is_function_word(&folded)
        || units::unit(&folded).is_some()
        || numbers::read(&folded).is_some()
        || calendar::month_in_sentence(&folded).is_some()
        || calendar::weekday(&folded).is_some();
    let Word { term, need, .. } = Word::new(word.into(), folded);
    let has_known_head = || {
        (SHORTEST_PART..term.len().saturating_sub(SHORTEST_PART))
            .filter_map(|at| term.get(at..))
            .any(thesaurus::knows)
    };
    let is_ordinary = need < Need::Full
        || is_declared(&term)
        || thesaurus::knows(&term)
        || thesaurus::knows(senn_german::root(&term))
        || NOUN_ENDINGS.iter().any(|it| term.ends_with(it))
        || has_known_head();
    !is_listed && !is_ordinary && word.starts_with(char::is_alphabetic)
}

/// A client may follow a link unasked, and so carry off whatever a model was told to put in it.
fn is_link(text: &str) -> bool {
    ["//", "www.", "]("].iter().any(|mark| text.contains(mark))
}
