//! Slips of the finger.

/// Among shorter words, one letter's difference is usually another word.
const SHORTEST_CORRECTED: usize = 6;
/// Two letters swapped seldom make another word.
const SHORTEST_WITH_SWAP: usize = 5;
/// A wrong letter makes another word more often than a missing one: `Pächter`, `Wächter`.
const SHORTEST_WITH_WRONG_LETTER: usize = 8;

/// Whether a term is long enough for a slip in it to be told from another word.
pub fn could_be_mistyped(term: &str) -> bool {
    term.len() >= SHORTEST_WITH_SWAP && term.bytes().all(|byte| byte.is_ascii_lowercase())
}

/// Whether `term` may be `other`, mistyped.
pub fn is_a_slip(term: &str, other: &str) -> bool {
    let letter_sum = |term: &str| term.bytes().map(u32::from).sum::<u32>();
    let could_be = match other.len().abs_diff(term.len()) {
        0 => term.len() >= SHORTEST_WITH_WRONG_LETTER || letter_sum(term) == letter_sum(other),
        difference => difference == 1 && term.len() >= SHORTEST_CORRECTED,
    };
    // One slip leaves the start or the end as it is.
    let keeps_an_end =
        term.bytes().last() == other.bytes().last() || term.get(..3) == other.get(..3);
    could_be && keeps_an_end && strsim::osa_distance(term, other) == 1
}
