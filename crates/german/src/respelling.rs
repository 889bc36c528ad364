//! Words that were typed by ear.
//!
//! [`crate::is_a_slip`] judges a pair of long terms, and so needs a list of terms to look through. This
//! proposes whole words to look up, and keeps to so few changes that it also serves for short ones.

const LONGEST_RESPELT: usize = 40;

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
