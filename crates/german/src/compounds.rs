//! One term as a part of another.

use memchr::memmem;

use crate::{root, stem, thesaurus};

/// `Milchkuh` for `Kuh`: the last part says what a compound is.
const LAST_PART: f32 = 0.75;
/// `Kuhstall` for `Kuh`.
const EARLIER_PART: f32 = 0.65;
/// `beschneiden` for `schneiden`.
pub const PREFIXED: f32 = 0.5;

/// Letters in a word that is part of another.
pub const SHORTEST_PART: usize = 3;
/// Shorter runs of letters turn up inside words by chance, as `Reis` does in `Milchpreis`.
pub const SHORTEST_UNMISTAKABLE_PART: usize = 6;

/// What may stand between a stem and the next part of a compound.
const LINKS: [&str; 12] =
    ["", "s", "e", "n", "en", "er", "es", "ens", "ungs", "erungs", "ers", "t"];
/// What stands before a verb and changes its meaning.
pub const VERB_PREFIXES: [&str; 23] = [
    "ab", "an", "auf", "aus", "be", "bei", "durch", "ein", "ent", "er", "fest", "ge", "mit",
    "nach", "uber", "um", "unter", "ver", "vor", "weg", "weiter", "zu", "zuruck",
];

/// How well `compound` stands for its `part`, from 0 to 1, if it is one.
pub fn closeness_as_part(part: &str, compound: &str) -> Option<f32> {
    let start = memmem::find(compound.as_bytes(), part.as_bytes())?;
    let (before, after) = (&compound[..start], &compound[start + part.len()..]);
    let is_last = after.is_empty() || root(&compound[before.len()..]) == part;
    if is_last && VERB_PREFIXES.contains(&before) {
        return (part.len() > SHORTEST_PART || before == "be").then_some(PREFIXED);
    }
    let is_unmistakable = part.len() >= SHORTEST_UNMISTAKABLE_PART;
    // Four letters are in many words by chance.
    let is_likely = part.len() > SHORTEST_PART + 1;
    let is_part = |rest: &str| {
        let is_long = || is_likely && rest.len() > 4 && could_be_a_word(rest);
        rest.len() >= SHORTEST_PART
            && (is_unmistakable || is_long() || thesaurus::knows(&stem(rest)))
    };
    if !before.is_empty() && !is_part(before) {
        return None;
    }
    if is_last {
        return Some(LAST_PART);
    }
    LINKS.iter().filter_map(|link| after.strip_prefix(link)).any(is_part).then_some(EARLIER_PART)
}

/// Whether German words start and end like this: `milch` does, `milchp` and `ndung` do not.
pub fn could_be_a_word(letters: &str) -> bool {
    const ONSETS: [&str; 30] = [
        "bl", "br", "ch", "dr", "fl", "fr", "gl", "gr", "kl", "kn", "kr", "pf", "pfl", "ph", "pl",
        "pr", "sch", "schl", "schm", "schn", "schr", "schw", "sp", "spr", "st", "str", "th", "tr",
        "zw", "sk",
    ];
    let is_vowel = |letter: char| "aeiouy".contains(letter);
    let (Some(first), Some(last)) = (letters.find(is_vowel), letters.rfind(is_vowel)) else {
        return false;
    };
    let (onset, coda) = (&letters[..first], &letters[last + 1..]);
    let ends_well = match coda.as_bytes() {
        [] | [_] | [b'l' | b'r' | b'h', _] | [.., b's' | b't'] => true,
        _ => [
            "ch", "ck", "nd", "ng", "nk", "nn", "nz", "nf", "mm", "pf", "ff", "tz", "rn", "ld",
            "gd",
        ]
        .iter()
        .any(|end| coda.ends_with(end)),
    };
    ends_well && (onset.len() <= 1 || ONSETS.contains(&onset))
}

/// The ways to take a folded word for two, of which one at least is listed.
pub fn splits(word: &str) -> impl Iterator<Item = (&str, &str)> {
    let places = (SHORTEST_PART..=word.len().saturating_sub(SHORTEST_PART))
        .filter(|_| word.bytes().all(|it| it.is_ascii_lowercase()));
    places.map(|at| word.split_at(at)).filter(|(first, last)| {
        let is_listed = |part: &str| thesaurus::knows(&stem(part));
        let is_word =
            |part: &str| is_listed(part) || (part.len() > SHORTEST_PART && could_be_a_word(part));
        !VERB_PREFIXES.contains(first)
            && is_word(first)
            && is_word(last)
            && (is_listed(first) || is_listed(last) || first.len().min(last.len()) > 4)
    })
}
