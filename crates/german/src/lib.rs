//! German as Swiss farmers write it. No I/O, and no other crate of Senn's.
//!
//! A *word* is what was typed. *Folding* it removes case and the spelling of umlauts. Its *term*
//! has also lost its inflection, and is what the index holds. Changing how terms are made changes
//! the segment format.

pub mod calendar;
pub mod compounds;
mod dialect;
mod kinds;
pub mod lexicon;
mod likeness;
pub mod numbers;
mod period;
mod relation;
mod respelling;
mod sentences;
mod slips;
mod stem;
pub mod thesaurus;
pub mod units;
mod word_class;
mod words;

pub use dialect::{sound, standard_word};
pub use kinds::{Kinds, family_of_kind};
pub use lexicon::{is_function_word, is_negation};
pub use likeness::{Meaning, TermList};
pub use period::Period;
pub use relation::Relation;
pub use respelling::respellings;
pub use sentences::{ListMarker, OMISSION, Sentence, list_marker, sentences, split_sentences};
pub use slips::{could_be_mistyped, is_a_slip};
pub use stem::{TermId, for_each_term, root, stem, terms};
pub use word_class::{could_be_noun, is_verb};
pub use words::{fold, split_words, words};

fn is_one_of(words: &str, word: &str) -> bool {
    words.split_whitespace().any(|listed| listed == word)
}
