//! The terms in the index that are forms of a word, or compounds with it.
//!
//! How close two terms are depends on nothing but the two, so each segment can say it by itself.

use std::borrow::Cow;

use senn_german::compounds::{
    PREFIXED, SHORTEST_PART, SHORTEST_UNMISTAKABLE_PART, VERB_PREFIXES, closeness_as_part,
};
use senn_german::{lexicon, root};

use crate::segment::Vocabulary;

/// `gepflegt` for `Pflege`.
pub(super) const DERIVED: f32 = 0.85;
/// `Abzug` for `abziehen`.
const VOWEL_CHANGED: f32 = 0.75;
/// `Restauration` for `restaurieren`.
const ALIKE: f32 = 0.65;
/// What derives one word from another, beyond what [`root`] removes.
const ENDINGS: [&str; 28] = [
    "", "t", "ig", "ei", "al", "ell", "ier", "iert", "ierung", "ation", "ator", "ion", "tion",
    "kation", "ziert", "zier", "isch", "ism", "ismus", "ist", "istisch", "itat", "lich", "ung",
    "erei", "ial", "iell", "end",
];
const INFIXES: [&str; 2] = ["ge", "zu"];
/// The term and those derived like it, each with its closeness, from 0 to 1.
pub(super) fn forms<'a>(vocabulary: &'a Vocabulary, term: &'a str) -> Vec<(Cow<'a, str>, f32)> {
    let mut forms = vec![(term.into(), 1.0)];
    if has_kin(term) {
        let own_root = root(term);
        let others =
            ["\n", "\nge"].map(|start| vocabulary.terms_containing(&[start, own_root].concat()));
        let derived = others.into_iter().flatten().filter(|it| *it != term && root(it) == own_root);
        forms.extend(derived.map(|other| (other.into(), DERIVED)));
    }
    forms
}

fn has_kin(term: &str) -> bool {
    term.len() >= SHORTEST_PART && !term.contains(char::is_numeric)
}

/// Like [`forms`], and also the compounds with it and the forms that change more than its ending.
pub(super) fn kin<'a>(vocabulary: &'a Vocabulary, term: &'a str) -> Vec<(Cow<'a, str>, f32)> {
    let mut kin = vec![(term.into(), 1.0)];
    if !has_kin(term) {
        return kin;
    }
    let own_root = root(term);
    // Without its t, Nacht would be found in Nachweis.
    let is_in_compounds = own_root != term
        && (term.strip_suffix('t') != Some(own_root)
            || own_root.len() >= SHORTEST_UNMISTAKABLE_PART);
    kin.extend(verb_forms(term, own_root));
    for other in vocabulary.terms_containing(own_root) {
        if other == term {
            continue;
        }
        if root(other) == own_root {
            kin.push((other.into(), DERIVED));
        } else if let Some(closeness) = closeness_as_part(term, other) {
            kin.push((other.into(), closeness));
        } else if is_in_compounds && let Some(closeness) = closeness_as_part(own_root, other) {
            kin.push((other.into(), closeness * DERIVED));
        }
    }
    kin.extend(alike(vocabulary, term).map(|other| (other.into(), ALIKE)));
    kin
}

/// The terms that differ from `term` only in an ending.
fn alike<'a>(vocabulary: &'a Vocabulary, term: &'a str) -> impl Iterator<Item = &'a str> {
    let start = term.get(..SHORTEST_UNMISTAKABLE_PART);
    let others = start.map(|start| vocabulary.terms_containing(&format!("\n{start}")));
    others.into_iter().flatten().filter(move |other| {
        let shared = term.bytes().zip(other.bytes()).take_while(|(a, b)| a == b).count();
        let is_ending = |word: &str| word.get(shared..).is_some_and(|it| ENDINGS.contains(&it));
        is_ending(term) && is_ending(other) && root(other) != root(term)
    })
}

/// For a verb with a prefix, the forms that its stem does not find, and the verb alone: `gibt … ab`.
fn verb_forms(term: &str, own_root: &str) -> Vec<(Cow<'static, str>, f32)> {
    let mut forms = Vec::new();
    for prefix in VERB_PREFIXES {
        let Some(whole) = term.strip_prefix(prefix) else { continue };
        let verb_root = own_root.strip_prefix(prefix);
        // The stemmer leaves the "ge" of a verb as short as that of "abgegeben".
        let short = INFIXES.iter().filter_map(|infix| whole.strip_prefix(infix));
        let others = short.filter(|verb| verb.len() == SHORTEST_PART).chain(verb_root);
        for verb in [whole].into_iter().chain(others.filter(|verb| *verb != whole)) {
            if verb.len() > SHORTEST_PART {
                forms.push((verb.to_owned().into(), PREFIXED));
            }
            let changed = lexicon::with_other_vowels(verb).map(|other| (other, VOWEL_CHANGED));
            for (other, closeness) in changed.chain([(verb, DERIVED)]) {
                let infixes = if other.len() == SHORTEST_PART { &INFIXES[..] } else { &[] };
                let all = [""].iter().chain(infixes).map(|infix| [prefix, infix, other].concat());
                forms.extend(all.filter(|form| form != term).map(|form| (form.into(), closeness)));
            }
        }
    }
    forms
}
