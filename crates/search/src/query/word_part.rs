//! Letters that are looked for inside words, where the index has only the words' terms.

use senn_german::{fold, split_words, terms};

pub(crate) struct WordPart {
    /// What is left of it at the end of a term.
    pub stem: String,
    /// The rest of it, which a compound keeps.
    ending: String,
}

impl WordPart {
    pub fn all_in(text: &str) -> impl Iterator<Item = Self> {
        split_words(text).filter_map(|word| {
            let (stem, folded) = (terms(word).pop()?, fold(word));
            // An irregular form, such as "gab", shares no start with its stem and stands for itself.
            Some(Self { ending: folded.strip_prefix(&stem).unwrap_or(&folded).into(), stem })
        })
    }

    /// Whether a word with this term may have it. "Gebäude" has the stem of "geben", but not that.
    pub fn may_be_in(&self, term: &str) -> bool {
        term.match_indices(&self.stem).any(|(at, stem)| {
            let rest = &term[at + stem.len()..];
            rest.starts_with(&self.ending) || self.ending.starts_with(rest)
        })
    }
}

#[test]
fn a_part_is_found_in_every_form_and_compound_but_not_by_its_stem_alone() {
    let has = |word: &str, part| WordPart::all_in(part).any(|it| it.may_be_in(&terms(word)[0]));
    for (word, part) in [
        ("Tuben", "tube"),
        ("Eutertuben", "tube"),
        ("Kannenmilch", "kanne"),
        ("Wurmspritzen", "spritze"),
        ("gab", "gab"),
        ("eingegeben", "gegeben"),
        ("Penicillinsalbe", "cillin"),
    ] {
        assert!(has(word, part), "{word}");
    }
    assert!(!has("Gebäude", "geben") && !has("Ergebnis", "gab") && !has("Tuba", "tube"));
}
