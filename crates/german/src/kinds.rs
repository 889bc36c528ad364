//! Which kinds of animal or crop a text is about, from `data/kinds.txt`, and which years. A rule for
//! goats reads almost like the rule for cows, and last year's yield like this year's.

use std::ops::Range;
use std::sync::LazyLock;

use super::{lexicon, split_words};

/// Animals, crops and years.
const FAMILIES: usize = 3;
const YEARS: usize = 2;
/// The numbers that are taken for years: as many as a family has room for.
const KNOWN_YEARS: Range<u32> = 2000..2064;
const UNITS: [&str; 10] = ["Franken", "Fr", "CHF", "kg", "Kilo", "Liter", "l", "m", "m2", "Meter"];

/// Patterns by the letter that they start with, or that they end with if they start with `*`.
static PATTERNS: LazyLock<Vec<Vec<(&str, Kinds)>>> = LazyLock::new(|| {
    let mut patterns = vec![Vec::new(); 256];
    let families = include_str!("../data/kinds.txt").split("\n[").skip(1);
    for (family, lines) in families.take(YEARS).enumerate() {
        let mut seen = Vec::new();
        for (names, terms) in lexicon::entries_of(lines).filter_map(|line| line.split_once(": ")) {
            let mut kinds = Kinds::default();
            for name in names.split(' ') {
                if !seen.contains(&name) {
                    seen.push(name);
                }
                kinds.0[family] |= 1 << seen.iter().take_while(|other| **other != name).count();
            }
            for pattern in terms.split(' ') {
                if let [b'*', .., letter] | [letter, ..] = pattern.as_bytes() {
                    patterns[usize::from(*letter)].push((pattern, kinds));
                }
            }
        }
    }
    patterns
});

/// Which family a word names a kind of, if any: the same for all animals, and for all crops.
pub fn family_of_kind(word: &str) -> Option<usize> {
    Kinds::named_by(super::terms(word).first()?).0.iter().position(|kinds| *kinds != 0)
}

/// For each family, a set of its kinds.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Kinds([u64; FAMILIES]);

impl Kinds {
    /// The years that a text is about.
    pub fn years_in(text: &str) -> Kinds {
        let mut kinds = Kinds::default();
        if !text.contains("20") {
            return kinds;
        }
        let words: Vec<&str> = split_words(text).collect();
        for (at, word) in words.iter().enumerate() {
            let Some(year) = word.parse().ok().filter(|year| KNOWN_YEARS.contains(year)) else {
                continue;
            };
            // "Vertrag vom 3. Mai 2021" and "seit 2021" hold in later years too.
            let starts = |word: &&str| ["vom", "seit", "ab"].contains(&&*word.to_lowercase());
            let is_amount = words.get(at + 1).is_some_and(|next| UNITS.contains(next));
            if !is_amount && !words[at.saturating_sub(3)..at].iter().any(starts) {
                kinds.0[YEARS] |= 1 << (year - KNOWN_YEARS.start);
            }
        }
        kinds
    }

    /// Those that a term names.
    pub fn named_by(term: &str) -> Kinds {
        let matches = |pattern: &str| match (pattern.strip_prefix('*'), pattern.strip_suffix('*')) {
            (Some(end), _) => term.ends_with(end),
            (_, Some(start)) => term.starts_with(start),
            _ => term == pattern,
        };
        let letters = term.bytes().next().into_iter().chain(term.bytes().last());
        let found = letters
            .flat_map(|letter| &PATTERNS[usize::from(letter)])
            .find(|(pattern, _)| matches(pattern));
        found.map_or(Kinds::default(), |(_, kinds)| *kinds)
    }

    /// Whether the other names animals or crops, and these none of that family.
    pub fn is_wider_than(self, other: Kinds) -> bool {
        (0..YEARS).any(|family| self.0[family] == 0 && other.0[family] != 0)
    }

    /// The kinds of both.
    pub fn and(self, other: Kinds) -> Kinds {
        self.combine(other, |own, other| own | other)
    }

    /// These kinds, and in a family where there are none, the other's.
    pub fn or(self, other: Kinds) -> Kinds {
        self.combine(other, |own, other| if own == 0 { other } else { own })
    }

    /// Whether both name kinds of one family, and none in common.
    pub fn excludes(self, other: Kinds) -> bool {
        let mut families = self.0.into_iter().zip(other.0);
        families.any(|(own, other)| own != 0 && other != 0 && own & other == 0)
    }

    fn combine(self, other: Kinds, rule: impl Fn(u64, u64) -> u64) -> Kinds {
        Kinds(std::array::from_fn(|family| rule(self.0[family], other.0[family])))
    }
}
