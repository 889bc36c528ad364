//! Searches a workspace's documents, and answers German questions from its records or documents.
//!
//! A question about the records is planned as a typed query, and never answered by a quote. Any
//! other answer is made of exact quotes, and is refused when no passage holds it.

pub mod check;
mod consult;
mod dialogue;
mod follow_up;
mod grammar;
mod library;
mod mentions;
mod papers;
mod quote;
mod releases;
mod research;
mod tables;
mod wording;

use senn_core::agent::Passage;
use senn_core::{Problem, WorkspaceId};

pub use crate::dialogue::{Answered, Asked};
pub use crate::grammar::prepare;
pub use crate::library::{Library, MayRead};
pub use crate::quote::{Quoted, quote};
pub use crate::research::Researcher;
pub use crate::wording::format::{label, measure, number};
pub use crate::wording::{Reply, ask_records};

impl Library {
    /// The passages that best match `words`.
    pub async fn search(
        &self,
        workspace: WorkspaceId,
        words: &str,
        limit: usize,
        may_read: MayRead<'_>,
    ) -> Result<Vec<Passage>, Problem> {
        self.shelf(&self.store.heads(workspace).await?, may_read).await?.search(words, limit)
    }
}
