//! German words and sentences.
//!
//! A *word* is what was typed. *Folding* it removes case and the spelling of umlauts. Its *term*
//! has also lost its inflection, and is what the index holds. Changing how terms are made changes
//! the segment format.

mod codes;
mod kinds;
pub(crate) mod lexicon;
mod relation;
mod sentences;
mod stem;
pub(crate) mod thesaurus;
mod words;

pub(crate) use codes::{codes, for_each_term_and_code};
pub(crate) use kinds::Kinds;
pub use kinds::family_of_kind;
pub use lexicon::is_function_word;
pub(crate) use relation::Relation;
pub use sentences::Sentence;
pub(crate) use sentences::{OMISSION, list_marker, split_sentences};
pub use stem::terms;
pub(crate) use stem::{TermId, root, stem};
pub use words::{fold, split_words};
