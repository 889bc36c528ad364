//! Slips of the finger.

/// Among shorter words, one letter's difference is usually another word.
const SHORTEST_CORRECTED: usize = 6;
/// Two letters swapped seldom make another word.
const SHORTEST_WITH_SWAP: usize = 5;
/// A wrong letter makes another word more often than a missing one: `Pächter`, `Wächter`.
const SHORTEST_WITH_WRONG_LETTER: usize = 8;
const LONGEST_RESPELT: usize = 40;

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

/// What `word` may be meant for: with a letter that the ear misses, or with two letters swapped back.
pub fn respellings(word: &str) -> impl Iterator<Item = String> {
    let places = word.char_indices().skip(1).filter(move |_| word.len() <= LONGEST_RESPELT);
    let respelt = places.flat_map(move |(at, letter)| {
        let (before, after) = (&word[..at], &word[at + letter.len_utf8()..]);
        let in_its_place = match letter {
            'k' => "ck".into(),
            'z' => "tz".into(),
            'i' => "ie".into(),
            'a' | 'e' | 'o' | 'u' | 'ä' | 'ö' | 'ü' => format!("{letter}h"),
            _ => format!("{letter}{letter}"),
        };
        let mut rest = after.chars();
        let swapped = rest.next().map(|next| format!("{before}{next}{letter}{}", rest.as_str()));
        [format!("{before}{in_its_place}{after}")].into_iter().chain(swapped)
    });
    word.strip_suffix("nr").map(|start| format!("{start}nummer")).into_iter().chain(respelt)
}

#[test]
fn a_word_typed_by_ear_is_respelt() {
    for (typed, meant) in [("zelzahl", "zellzahl"), ("traktro", "traktor"), ("tvdnr", "tvdnummer")]
    {
        assert!(respellings(typed).any(|it| it == meant), "{typed}");
    }
}
