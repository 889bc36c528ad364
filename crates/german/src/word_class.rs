//! Which words are no nouns, where no capital shows it.

use crate::compounds::VERB_PREFIXES;
use crate::relation::{ADJECTIVE_MARK, NOUN_MARK, VERB_MARK};
use crate::{stem, thesaurus};

const NOUN_ENDINGS: [&str; 7] = ["", "n", "e", "en", "s", "es", "er"];
const SHORTEST_VERB: usize = 3;

/// Whether a folded word may be a noun or a name, as any unknown word may.
pub fn could_be_noun(folded: &str) -> bool {
    is_listed_noun(folded) || !(is_verb(folded) || is_listed(ADJECTIVE_MARK, &stem(folded)))
}

/// Whether a folded word is a form of a known verb, and of no known noun.
pub fn is_verb(folded: &str) -> bool {
    let term = stem(folded);
    let bare = ["", "t", "et", "st"].into_iter().filter_map(|ending| term.strip_suffix(ending));
    let mut verbs = bare.flat_map(|bare| {
        let is_inflected = bare.len() < folded.len();
        let simple = VERB_PREFIXES
            .into_iter()
            .filter(move |_| is_inflected)
            .filter_map(move |it| bare.strip_prefix(it));
        [bare].into_iter().chain(simple.filter(|it| it.len() > SHORTEST_VERB))
    });
    !is_listed_noun(folded) && verbs.any(|it| it.len() >= SHORTEST_VERB && is_listed(VERB_MARK, it))
}

fn is_listed_noun(folded: &str) -> bool {
    let mut bare = NOUN_ENDINGS.into_iter().filter_map(|ending| folded.strip_suffix(ending));
    bare.any(|it| is_listed(NOUN_MARK, it))
}

fn is_listed(mark: char, key: &str) -> bool {
    thesaurus::knows(&format!("{mark}{key}"))
}

#[test]
fn verbs_and_adjectives_are_told_from_nouns_and_names() {
    for word in ["melden", "verlangt", "gearbeitet", "zieht", "ubernimmt", "dick"] {
        assert!(!could_be_noun(word), "{word}");
    }
    for word in ["kuhen", "pacht", "lohn", "marek", "langfuri", "ubrolexin"] {
        assert!(could_be_noun(word), "{word}");
    }
}
