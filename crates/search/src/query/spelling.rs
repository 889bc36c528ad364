//! Other readings of a word in a query: as a compound, or as a typo.

use super::Corpus;
use crate::SearchError;
use crate::segment::Vocabulary;
use senn_german::compounds::could_be_a_word;
use senn_german::{could_be_mistyped, is_a_slip, is_function_word, stem, thesaurus};

const SHORTEST_PART: usize = 3;
/// A part that nothing confirms as a word must be this long.
const SHORTEST_UNKNOWN_PART: usize = 5;
const ENDINGS: [&str; 12] =
    ["ung", "lich", "isch", "heit", "keit", "schaft", "bar", "end", "ier", "iert", "ion", "nis"];
const PREFIXES: [&str; 4] = ["ver", "ent", "zer", "miss"];

/// The terms of a compound's parts, or nothing if the folded word is not one.
pub(super) fn split_compound(corpus: &Corpus, word: &str) -> Result<Vec<String>, SearchError> {
    split(corpus, word, true)
}

fn split(corpus: &Corpus, word: &str, may_nest: bool) -> Result<Vec<String>, SearchError> {
    if !word.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return Ok(Vec::new());
    }
    let (mut best, mut best_rank) = (None, (0, 0));
    for at in SHORTEST_PART..=word.len().saturating_sub(SHORTEST_PART) {
        let sides = [&word[..at], &word[at..]];
        let terms = sides.map(stem);
        if sides.iter().any(|side| is_function_word(side))
            || PREFIXES.contains(&sides[0])
            || ENDINGS.contains(&&*terms[1])
        {
            continue;
        }
        let known = [is_word(corpus, &terms[0])?, is_word(corpus, &terms[1])?];
        let could_stand = |side: &str| side.len() >= SHORTEST_UNKNOWN_PART && could_be_a_word(side);
        let rank = match known {
            [true, true] => (2, terms[0].len().min(terms[1].len())),
            [true, false] if at > SHORTEST_PART && could_stand(sides[1]) => (1, terms[0].len()),
            [false, true] if sides[1].len() > SHORTEST_PART && could_stand(sides[0]) => {
                (1, terms[1].len())
            }
            _ => continue,
        };
        if rank >= best_rank {
            (best, best_rank) = (Some((sides, terms, known)), rank);
        }
    }
    let Some((sides, terms, known)) = best else {
        return Ok(Vec::new());
    };
    let mut parts = Vec::new();
    for ((side, term), is_known) in sides.into_iter().zip(terms).zip(known) {
        let inner = if may_nest && !is_known { split(corpus, side, false)? } else { Vec::new() };
        if inner.is_empty() {
            parts.push(term.into_owned());
        }
        parts.extend(inner);
    }
    Ok(parts)
}

/// Whether the thesaurus or a document has the term.
fn is_word(corpus: &Corpus, term: &str) -> Result<bool, SearchError> {
    Ok(thesaurus::knows(term) || corpus.has_term(term)?)
}

/// The terms that are one slip of the finger away from an unknown term, with their closeness.
pub(super) fn corrections<'a>(vocabulary: &'a Vocabulary, term: &str) -> Vec<(&'a str, f32)> {
    if !could_be_mistyped(term) {
        return Vec::new();
    }
    let alike = vocabulary.terms_containing(&format!("\n{}", &term[..2]));
    alike.into_iter().filter(|other| is_a_slip(term, other)).map(|other| (other, 1.0)).collect()
}

/// The same among the thesaurus's terms, which the documents may put otherwise.
pub(super) fn listed_corrections(term: &str) -> impl Iterator<Item = &'static str> {
    let alike = could_be_mistyped(term).then(|| thesaurus::starting_with(&term[..2]));
    alike.into_iter().flatten().filter(move |other| is_a_slip(term, other))
}
