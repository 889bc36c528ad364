//! Some documents, searched as one.

use std::collections::HashSet;
use std::sync::Arc;

use senn_core::agent::{Origin, Passage};
use senn_core::{DocumentId, Problem};
use senn_search::{ABOUT_ATTACHMENT, Hidden, Hit, Index, Segment};

pub type Segments = Vec<Arc<Segment>>;

pub struct Shelf {
    pub index: Index,
    own: Segments,
    knowledge_base: Segments,
}

impl Shelf {
    pub fn new(
        own: Segments,
        knowledge_base: Segments,
        retired: &HashSet<DocumentId>,
        hidden: &Hidden,
    ) -> Result<Self, Problem> {
        let index = Index::hiding([&own[..], &knowledge_base].concat(), retired, hidden);
        Ok(Self { index: index.map_err(Problem::internal)?, own, knowledge_base })
    }

    /// The passages that best match `words`.
    pub fn search(&self, words: &str, limit: usize) -> Result<Vec<Passage>, Problem> {
        let hits = self.index.search(words, limit).map_err(Problem::internal)?;
        Ok(hits.into_iter().map(|hit| self.passage(hit)).collect())
    }

    /// A hit as a source.
    pub fn passage(&self, hit: Hit) -> Passage {
        let Hit { document_id, file_name, heading, page, text, score, .. } = hit;
        let holder =
            |segments: &Segments| segments.iter().find(|it| it.holds(document_id)).cloned();
        let shared = holder(&self.knowledge_base);
        let origin = if shared.is_some() { Origin::KnowledgeBase } else { Origin::Workspace };
        let whole =
            whole_document(shared.or_else(|| holder(&self.own)).as_deref(), document_id, file_name);
        Passage { origin, heading, page, text, score, ..whole }
    }
}

/// One of a workspace's documents as a source, without any of its text.
pub fn whole_document(
    segment: Option<&Segment>,
    document_id: DocumentId,
    file_name: String,
) -> Passage {
    let about = segment.and_then(|it| it.attachment(document_id, ABOUT_ATTACHMENT));
    Passage {
        about: about.and_then(|json| serde_json::from_slice(json).ok()).unwrap_or_default(),
        document_id,
        file_name,
        origin: Origin::Workspace,
        added_at: document_id.made_at(),
        heading: None,
        page: None,
        text: String::new(),
        score: 1.0,
    }
}
