//! Makes sense of a word that is in no vocabulary: it may be a compound, or mistyped.

use senn_core::Collection;
use senn_records::Farm;

use super::cue::Cue::{
    Article, Blocked, Count, Filler, Free, List, Meat, Milk, Stock, Sum, Total, Unrecorded, When,
};
use super::sense::Sense;
use super::{lexicon, names, terms};

const SHORTEST_PART: usize = 3;
const LONGEST_COMPOUND: usize = 40;
const SHORTEST_TYPO: usize = 5;
/// In a shorter word, another letter makes another word: Weizen, Weiden.
const SHORTEST_WRONG_LETTER: usize = 9;
const SHORTEST_MISTYPED_NAME: usize = 8;

/// The senses of the two parts of a compound such as "Tierarztrechnungen".
pub fn compound(farm: &Farm, word: &str) -> Option<[Vec<Sense>; 2]> {
    if word.len() > LONGEST_COMPOUND || names::is_number(word) {
        return None;
    }
    // The longest first part wins: a "Rindviehbestand" is no "Viehbestand" of heifers.
    (SHORTEST_PART..=word.len().checked_sub(SHORTEST_PART)?).rev().find_map(|at| {
        let (first, second) = word.split_at_checked(at)?;
        let second = Some(terms::known(farm, &[second.into()]).1).filter(|it| !it.is_empty())?;
        let forms = [Some(first), first.strip_suffix('s')].into_iter().flatten();
        let first =
            forms.map(|form| terms::known(farm, &[form.into()]).1).find(|it| !it.is_empty())?;
        let fits = first.iter().any(|first| second.iter().any(|second| qualifies(first, second)));
        fits.then_some([first, second])
    })
}

/// A "Maisfeld" is a field of maize, but a "Kälberstall" is not any barn that has calves in it.
fn qualifies(first: &Sense, second: &Sense) -> bool {
    if second.is_own_word {
        return first.is_topic && second.is_topic && first.collection == second.collection;
    }
    // A "Stallnotiz" is a document, and not the remarks on every barn.
    if second.fields.iter().any(|field| field.name == "notes") {
        return false;
    }
    match (first.collection, second.collection) {
        (None, None) => first.has(&[Milk, Meat]) && second.has(&[Free, Blocked]),
        (None, Some(_)) => first.has(&[Total, Unrecorded]),
        (Some(_), None) => first.is_content() && second.has(&[Stock, Sum, When, List, Count]),
        (Some(_), Some(Collection::Letters | Collection::Listings | Collection::WorkItems)) => {
            first.is_content()
                && (second.is_noun || !second.fields.is_empty() || !second.conditions.is_empty())
        }
        (one, other) => {
            let is_label = first
                .fields
                .iter()
                .any(|field| !field.choices().is_empty() || field.name == "mother");
            one == other
                && !first.is_name()
                && !is_label
                && first.is_content()
                && (second.is_noun || !second.fields.is_empty())
        }
    }
}

/// The one known word that `word` is a slip of the finger away from. An animal's name is never
/// guessed: Cora, Dora and Nora may share a barn.
pub fn typo(farm: &Farm, word: &str) -> Option<String> {
    if word.len() < SHORTEST_TYPO || names::is_number(word) {
        return None;
    }
    let is_near = |known: &&str| is_slip(word, known);
    let mut near: Vec<_> =
        lexicon::words_from(&word[..word.ceil_char_boundary(1)]).filter(is_near).collect();
    if let Some(&first) = near.first() {
        let meaning = |word| lexicon::senses(word);
        // To read "weder" as "wieder", or "Diesel" as "diese", would drop a word that matters.
        let is_dropped = word.len() < SHORTEST_WRONG_LETTER
            && meaning(first)
                .iter()
                .any(|it| it.collection.is_none() && it.has(&[Filler, Article]));
        let is_plain = near.iter().all(|other| meaning(other) == meaning(first));
        return (is_plain && !is_dropped).then(|| first.into());
    }
    let tables = Collection::ALL.into_iter().filter_map(|collection| farm.table(collection));
    near.extend(tables.flat_map(|table| table.vocabulary().words()).filter(is_near));
    near.sort_unstable();
    near.dedup();
    let [known] = near[..] else { return None };
    let is_animal =
        farm.table(Collection::Animals).is_some_and(|table| table.named(known).next().is_some());
    (word.len() >= SHORTEST_MISTYPED_NAME && !is_animal).then(|| known.into())
}

fn is_slip(word: &str, known: &str) -> bool {
    let sorted = |word: &str| {
        let mut letters = word.as_bytes().to_vec();
        letters.sort_unstable();
        letters
    };
    // "Kalbt" is no slip for "kalbte", but another tense.
    let is_tense = word.ends_with('t') && known.strip_suffix('e') == Some(word);
    known.len() >= SHORTEST_TYPO
        && !is_tense
        && word.len().abs_diff(known.len()) <= 1
        && word.as_bytes()[0] == known.as_bytes()[0]
        // One slip leaves the second letter or the last as it is.
        && (word.as_bytes()[1] == known.as_bytes()[1] || word.as_bytes().last() == known.as_bytes().last())
        && strsim::osa_distance(word, known) == 1
        && (word.len() != known.len()
            || word.len() >= SHORTEST_WRONG_LETTER
            || sorted(word) == sorted(known))
}
