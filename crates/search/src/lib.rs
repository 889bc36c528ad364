//! Passages and the index. No I/O.
//!
//! A document is cut into *passages*, which are indexed in an immutable *segment*: one object of
//! bytes. An [`Index`] is a view over segments. Segments hold only lightly stemmed *terms*;
//! compounds, synonyms and typos are worked out for each query, against the terms that exist.

mod analysed;
mod codes;
mod error;
mod hit;
mod index;
mod memo;
mod passages;
mod query;
mod reading;
mod sections;
mod segment;

pub use error::{SearchError, try_all};
pub use hit::Hit;
pub use index::{Found, Index};
pub use memo::Memo;
pub use query::AskedWord;
pub use reading::{ReadPassage, ReadSentence};
pub use sections::Hidden;
pub use segment::{
    ABOUT_ATTACHMENT, Merged, NewSegment, Segment, index_document, index_with, merge,
};
