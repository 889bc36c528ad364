//! All that one caller may read, for one request. What they may not is never on it.

use std::collections::HashSet;
use std::sync::{Arc, OnceLock};

use futures_util::try_join;
use jiff::civil::Date;
use senn_core::agent::{Origin, Passage};
use senn_core::{Code, Collection, DocumentId, Problem, Scope, WorkspaceId};
use senn_records::Farm;
use senn_search::Segment;
use senn_store::Heads;

use crate::gates::{MayRead, fed_sheets, hide, scopes_of};
use crate::held::{HeldSegment, fetch_text};
use crate::library::Library;
use crate::question::{Question, in_standard_german};
use crate::shelf::{Segments, Shelf};
use crate::tables::{Catalog, Wanted, spreadsheets};

pub struct Desk<'a> {
    pub farm: Farm,
    pub today: Date,
    scopes: Vec<Scope>,
    /// None if there are only records.
    files: Option<Files<'a>>,
    with_papers: OnceLock<Farm>,
}

struct Files<'a> {
    library: &'a Library,
    heads: Heads,
    /// All of them, whoever asks: a doubt about a release does not depend on scopes.
    segments: Segments,
    held: Vec<Arc<HeldSegment>>,
}

impl<'a> Desk<'a> {
    /// With those of the collections that are needed. The knowledge base is fetched when it is, and
    /// the text of the farm's files by [`fetching`](Self::fetching) or [`fetch_all`](Self::fetch_all).
    pub async fn open(
        library: &'a Library,
        workspace: WorkspaceId,
        may_read: MayRead<'_>,
        is_needed: impl Fn(Collection) -> bool + Sync,
    ) -> Result<Self, Problem> {
        let heads = library.store.heads(workspace).await?;
        let (farm, held) = try_join!(
            library.farms.open(&heads.records, |it| may_read(it.scope()) && is_needed(it)),
            library.own_segments(&heads.index)
        )?;
        let segments = held.iter().map(|it| it.segment.clone()).collect();
        Ok(Self {
            scopes: Scope::READING.into_iter().filter(|it| may_read(*it)).collect(),
            files: Some(Files { library, heads, segments, held }),
            ..Self::of_records(farm, library.store.now().date_in_zurich())
        })
    }

    pub fn of_records(farm: Farm, today: Date) -> Self {
        let present = Collection::ALL.into_iter().filter(|it| farm.table(*it).is_some());
        let scopes = present.map(Collection::scope).chain([Scope::DocumentsRead]).collect();
        Self { farm, today, scopes, files: None, with_papers: OnceLock::new() }
    }

    /// Does `work`, which only reads. If that fails on text that is still in the store, it is done
    /// again with that text.
    pub async fn fetching<Value, Work: Future<Output = Result<Value, Problem>>>(
        &self,
        work: impl Fn() -> Work,
    ) -> Result<Value, Problem> {
        let Some(Files { library, segments, held, .. }) = &self.files else { return work().await };
        // Another request may be the one that brings the text.
        let supplied = || segments.iter().map(|it| it.supplied()).sum::<usize>();
        loop {
            let before = supplied();
            let problem = match work().await {
                Err(problem) if problem.code == Code::Internal => problem,
                outcome => return outcome,
            };
            fetch_text(&library.store, held, true).await?;
            if supplied() == before {
                return Err(problem);
            }
        }
    }

    /// Fetches all the text, for work that cannot be done twice.
    pub async fn fetch_all(&self) -> Result<(), Problem> {
        let Some(Files { library, held, .. }) = &self.files else { return Ok(()) };
        fetch_text(&library.store, held, false).await
    }

    /// A question in the words that this farm's files use.
    pub fn read(&self, question: &str) -> Result<Question, Problem> {
        let text =
            in_standard_german(question, &self.own_files()?.index).map_err(Problem::internal)?;
        Ok(Question::new(&text, self.today))
    }

    pub fn may_read(&self, scope: Scope) -> bool {
        self.scopes.contains(&scope)
    }

    /// The collections that the caller may not read.
    pub fn hidden(&self) -> impl Iterator<Item = Collection> {
        Collection::ALL.into_iter().filter(|it| !self.may_read(it.scope()))
    }

    /// The scopes that it takes to read `passage`.
    pub fn scopes_of(&self, passage: &Passage) -> Vec<Scope> {
        self.files.iter().flat_map(|files| scopes_of(&files.heads.index, passage)).collect()
    }

    /// Whether the caller has the scopes of all the collections that `document` feeds.
    pub fn may_read_all_of(&self, document: DocumentId) -> bool {
        let mut fed = self.files.iter().flat_map(|it| fed_sheets(&it.heads.index, document, None));
        fed.all(|sheet| self.may_read(sheet.feeds.scope()))
    }

    /// The farm with what its files add to its journal, as any verdict needs it.
    pub fn for_releases(&self) -> Result<&Farm, Problem> {
        let Some(Files { library, heads, segments, .. }) = &self.files else {
            return Ok(&self.farm);
        };
        if let Some(farm) = self.with_papers.get() {
            return Ok(farm);
        }
        let farm = library.papers.add_to(
            self.farm.clone(),
            heads,
            segments,
            library.store.now(),
            &|it| self.may_read(it),
        )?;
        Ok(self.with_papers.get_or_init(|| farm))
    }

    /// The collections, and the tables of the files that are wanted.
    pub fn catalog(&self, is_wanted: Wanted) -> Result<Catalog, Problem> {
        let catalog = Catalog::of_collections(self.farm.clone(), is_wanted);
        let Some(Files { heads, segments, .. }) = &self.files else { return Ok(catalog) };
        catalog.with_files(heads, segments, &|it| self.may_read(it), is_wanted)
    }

    /// The farm's own documents, the newest first.
    pub fn documents(&self) -> Vec<(DocumentId, &Arc<Segment>)> {
        let Some(files) = self.files.as_ref().filter(|_| self.may_read(Scope::DocumentsRead))
        else {
            return Vec::new();
        };
        let retired = files.heads.index.retired();
        let all = files
            .segments
            .iter()
            .flat_map(|segment| segment.document_ids().map(move |id| (id, segment)));
        let mut documents: Vec<_> = all.filter(|(id, _)| !retired.contains(id)).collect();
        documents.sort_by_key(|(id, _)| std::cmp::Reverse(*id));
        documents
    }

    /// The farm's own documents, to quote from. A list is asked as a table: a few of its rows would
    /// pass for all of them.
    pub fn papers(&self) -> Result<Shelf, Problem> {
        self.shelf_of(true, Vec::new(), None, true)
    }

    /// All of the farm's own documents.
    pub fn own_files(&self) -> Result<Shelf, Problem> {
        self.shelf_of(true, Vec::new(), None, false)
    }

    /// The documents of one origin or of both, or only one of them.
    pub async fn shelf(
        &self,
        origin: Option<Origin>,
        document: Option<DocumentId>,
    ) -> Result<Shelf, Problem> {
        let shared = match self.files.as_ref().filter(|_| origin != Some(Origin::Workspace)) {
            Some(Files { library, heads, .. }) => {
                library.shared_segments(&heads.knowledge_base).await?
            }
            None => Vec::new(),
        };
        self.shelf_of(origin != Some(Origin::KnowledgeBase), shared, document, false)
    }

    fn shelf_of(
        &self,
        with_own: bool,
        mut shared: Segments,
        only: Option<DocumentId>,
        hides_lists: bool,
    ) -> Result<Shelf, Problem> {
        let Some(Files { heads, segments, .. }) = &self.files else {
            return Shelf::new(Vec::new(), shared, &HashSet::new(), &Default::default());
        };
        let mut own = if with_own && self.may_read(Scope::DocumentsRead) {
            segments.clone()
        } else {
            Vec::new()
        };
        let mut retired = &heads.index.retired() | &heads.knowledge_base.retired();
        for segment in own.iter().filter(|_| hides_lists) {
            retired.extend(spreadsheets(segment)?);
        }
        if let Some(only) = only {
            for segments in [&mut own, &mut shared] {
                segments.retain(|segment| segment.holds(only));
                retired.extend(
                    segments.iter().flat_map(|it| it.document_ids()).filter(|id| *id != only),
                );
            }
        }
        let hidden = hide(&heads.index, |sheet| {
            !self.may_read(sheet.feeds.scope()) || (hides_lists && sheet.is_journal)
        });
        Shelf::new(own, shared, &retired, &hidden)
    }
}
