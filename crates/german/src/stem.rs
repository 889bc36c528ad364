//! Removing endings.
//!
//! Snowball's stemmer strips more from a long word than from a short one, so that its stem of
//! `Haltung` is not in its stem of `Tierhaltung`. These rules treat a word alike alone and at the
//! end of a compound, which is what lets one be found in the other.

use std::borrow::Cow;
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::words::fold_into;
use super::{lexicon, split_words};

/// Longer runs of letters are encoded data, not words.
const LONGEST_WORD_BYTES: usize = 80;
const SHORTEST_STEM: usize = 3;
const SHORTEST_ROOT: usize = 4;

const LONGEST_PARTICLE: usize = 6;
const PARTICLES: [&str; 20] = [
    "ab", "an", "auf", "aus", "bei", "dar", "durch", "ein", "fest", "frei", "her", "hin", "mit",
    "nach", "statt", "um", "vor", "weg", "zuruck", "zu",
];

/// A term as its 64-bit hash, which is quicker to compare and to keep. It is never stored.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct TermId(u64);

impl TermId {
    /// That of a term.
    pub fn of(term: &str) -> Self {
        Self(FxBuildHasher.hash_one(term))
    }
}

/// Visits the terms of a text in order. Function words have none.
pub fn for_each_term(text: &str, mut visit: impl FnMut(&str)) {
    let mut folded = String::new();
    for word in split_words(text).filter(|word| word.len() <= LONGEST_WORD_BYTES) {
        fold_into(&mut folded, word);
        if !folded.is_empty() && !lexicon::is_function_word(&folded) {
            visit(&stem(&folded));
        }
    }
}

/// The terms of a text, in order.
pub fn terms(text: &str) -> Vec<String> {
    let mut terms = Vec::new();
    for_each_term(text, |term| terms.push(term.to_owned()));
    terms
}

/// A folded word without its inflection.
pub fn stem(folded: &str) -> Cow<'_, str> {
    let word = regular_form(folded).unwrap_or(folded);
    if !word.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return word.into();
    }
    let stem = without_inflection(word);
    // abgekühlt and abzukühlen are forms of abkühlen.
    for at in 2..=LONGEST_PARTICLE {
        if let Some([b'g', b'e', verb @ ..] | [b'z', b'u', verb @ ..]) = stem.as_bytes().get(at..)
            && verb.len() >= SHORTEST_ROOT
            && PARTICLES.contains(&&stem[..at])
        {
            return [&stem[..at], &stem[at + 2..]].concat().into();
        }
    }
    stem.into()
}

fn regular_form(word: &str) -> Option<&'static str> {
    lexicon::regular_form(word).or_else(|| {
        // A participle may be inflected like an adjective: gefundenen.
        let ending = match word.as_bytes() {
            [.., b'e', b'n', b'e'] => 1,
            [.., b'e', b'n', b'e', b'm' | b'n' | b'r' | b's'] => 2,
            _ => return None,
        };
        lexicon::regular_form(&word[..word.len() - ending])
    })
}

fn without_inflection(word: &str) -> &str {
    let mut stem = word;
    loop {
        let ending = match stem.as_bytes() {
            [.., b'e', b'r', b'i', b'n', b'n'] => 3,
            [_, _, _, .., b'e', b'r', b'i', b'n'] if !stem.ends_with("verein") => 2,
            [.., b'n', b'i', b's', b's'] => 1,
            [.., b'e', b'l' | b'r', b'n'] => 1,
            // Tier, Papier and Meer are not inflected.
            [.., b'i' | b'e', b'e', b'r'] if !stem.ends_with("eier") => 0,
            [.., b'e', b'm' | b'n' | b'r' | b's'] => 2,
            [.., b'e'] => 1,
            [.., b'i' | b'u' | b's', b's'] => 0,
            [_, _, _, .., b'a' | b'o', b's'] => 1,
            [.., b'a' | b'o', b's'] => 0,
            [.., b's'] => 1,
            _ => 0,
        };
        if ending == 0 || stem.len() < SHORTEST_STEM + ending {
            return stem;
        }
        stem = &stem[..stem.len() - ending];
    }
}

/// What a term shares with the words derived like it: `pflegt`, `gepflegt` and `Pflege`.
pub fn root(term: &str) -> &str {
    let long_enough = |root: &&str| root.len() >= SHORTEST_ROOT;
    let Some(root) = [
        "ung", "end", "et", "t", "st", "lich", "isch", "bar", "heit", "keit", "ation", "ier",
        "iert",
    ]
    .iter()
    // Comparing one letter first saves most of the time that a search spends here.
    .filter(|suffix| suffix.bytes().last() == term.bytes().last())
    .filter_map(|suffix| term.strip_suffix(suffix))
    .filter(long_enough)
    .min_by_key(|root| root.len()) else {
        return term;
    };
    let is_participle = term.ends_with('t');
    let root = match root.strip_prefix("ge").filter(long_enough) {
        Some(verb) if is_participle => verb,
        _ => root,
    };
    if root.is_ascii() { without_inflection(root) } else { root }
}
