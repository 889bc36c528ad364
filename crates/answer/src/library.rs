//! Opens the indexes. The heads are read for every request, so nothing stale is ever found; the
//! segments that they name never change, so they are kept between requests.

use std::sync::Arc;

use futures_util::try_join;
use senn_core::agent::{Origin, Passage};
use senn_core::owner::FedSheet;
use senn_core::text::is_same_title;
use senn_core::{DocumentId, Problem, Scope, WorkspaceId, limits};
use senn_records::FarmCache;
use senn_search::{ABOUT_ATTACHMENT, Hidden, Hit, Index, Segment};
use senn_store::{Gate, Head, Heads, ObjectCache, Store};

use crate::papers::PaperCache;

/// Whether the caller has a scope.
pub type MayRead<'a> = &'a (dyn Fn(Scope) -> bool + Sync);

/// The indexes of all workspaces, of which the last used are in memory.
pub struct Library {
    pub(crate) store: Store,
    pub(crate) farms: FarmCache,
    pub(crate) papers: PaperCache,
    segments: ObjectCache<WorkspaceId, Segment>,
    /// Every question needs it, so no workspace may push it out.
    knowledge_base: ObjectCache<WorkspaceId, Segment>,
}

/// The documents that one caller may draw on, searched as one.
pub(crate) struct Shelf {
    pub index: Index,
    own: Vec<Arc<Segment>>,
    knowledge_base: Vec<Arc<Segment>>,
}

impl Library {
    /// A library with nothing in memory yet.
    pub fn new(store: Store) -> Self {
        let cache = || ObjectCache::new(store.clone(), limits::INDEX_BYTES);
        Self {
            segments: cache(),
            knowledge_base: cache(),
            farms: FarmCache::new(store.clone()),
            papers: PaperCache::default(),
            store,
        }
    }

    /// The knowledge base, and as much of the workspace's own documents as the caller may read.
    pub(crate) async fn shelf(
        &self,
        heads: &Heads,
        may_read: MayRead<'_>,
    ) -> Result<Shelf, Problem> {
        let own = async {
            if may_read(Scope::DocumentsRead) {
                self.own_segments(&heads.index).await
            } else {
                Ok(Vec::new())
            }
        };
        let (own, knowledge_base) =
            try_join!(own, open(&self.knowledge_base, &heads.knowledge_base))?;
        let retired = &heads.index.retired() | &heads.knowledge_base.retired();
        let mut hidden = Hidden::new();
        for Gate { document, sheets } in &heads.index.gates {
            for sheet in sheets.iter().filter(|sheet| !may_read(sheet.feeds.scope())) {
                hidden.entry(*document).or_default().push(sheet.sheet.clone());
            }
        }
        let index = Index::hiding([&own[..], &knowledge_base].concat(), &retired, &hidden)
            .map_err(Problem::internal)?;
        Ok(Shelf { index, own, knowledge_base })
    }

    pub(crate) async fn own_segments(&self, head: &Head) -> Result<Vec<Arc<Segment>>, Problem> {
        open(&self.segments, head).await
    }
}

/// The sheets that feed a collection among those of `document` that are called `sheet`.
pub(crate) fn fed_sheets<'a>(
    head: &'a Head,
    document: DocumentId,
    sheet: Option<&'a str>,
) -> impl Iterator<Item = &'a FedSheet> {
    let sheets = head
        .gates
        .iter()
        .filter(move |gate| gate.document == document)
        .flat_map(|gate| &gate.sheets);
    sheets.filter(move |fed| {
        fed.sheet.as_deref().zip(sheet).is_none_or(|(fed, sheet)| is_same_title(fed, sheet))
    })
}

/// The scopes that it takes to read `passage`.
pub(crate) fn scopes_of<'a>(head: &'a Head, passage: &'a Passage) -> impl Iterator<Item = Scope> {
    let own = (passage.origin == Origin::Workspace).then_some(Scope::DocumentsRead);
    fed_sheets(head, passage.document_id, passage.heading.as_deref())
        .map(|fed| fed.feeds.scope())
        .chain(own)
}

async fn open(
    cache: &ObjectCache<WorkspaceId, Segment>,
    head: &Head,
) -> Result<Vec<Arc<Segment>>, Problem> {
    let objects =
        head.segments.iter().map(|segment| (head.key_of(segment), segment.bytes)).collect();
    cache
        .get(head.workspace(), objects, |bytes| Segment::open(bytes).map_err(Problem::internal))
        .await
}

impl Shelf {
    /// All of a workspace's own documents, whoever asks.
    pub fn unrestricted(own: Vec<Arc<Segment>>, head: &Head) -> Result<Self, Problem> {
        let index = Index::new(own.clone(), &head.retired()).map_err(Problem::internal)?;
        Ok(Self { index, own, knowledge_base: Vec::new() })
    }

    /// The passages that best match `words`.
    pub fn search(&self, words: &str, limit: usize) -> Result<Vec<Passage>, Problem> {
        let hits = self.index.search(words, limit).map_err(Problem::internal)?;
        Ok(hits.into_iter().map(|hit| self.passage(hit)).collect())
    }

    /// A hit as a source.
    pub fn passage(&self, hit: Hit) -> Passage {
        let Hit { document_id, file_name, heading, page, text, score, .. } = hit;
        let is_shared = self.knowledge_base.iter().any(|segment| segment.holds(document_id));
        let origin = if is_shared { Origin::KnowledgeBase } else { Origin::Workspace };
        let about = self
            .own
            .iter()
            .chain(&self.knowledge_base)
            .find_map(|it| it.attachment(document_id, ABOUT_ATTACHMENT));
        Passage {
            about: about.and_then(|json| serde_json::from_slice(json).ok()).unwrap_or_default(),
            document_id,
            file_name,
            origin,
            added_at: document_id.made_at(),
            heading,
            page,
            text,
            score,
        }
    }
}
