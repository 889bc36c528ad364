//! A workspace's documents in memory, for the lists that must look at all of them.
//!
//! They are grouped by the hour in which they were accepted. Each write of a document raises a
//! counter for its group, so a request reads the counters, and again only the groups that changed.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use futures_util::TryStreamExt;
use futures_util::stream::BoxStream;
use lru::LruCache;
use senn_core::agent::Document;
use senn_core::{DocumentId, Time, WorkspaceId};

use super::record::{DocumentRecord, EDITS};
use crate::aws::{Amounts, HOUR, first_open_hour, hour_of};
use crate::key::Kind;
use crate::{Result, Store};

/// About 40 MB. The catalogue that was used last stays, whatever its size.
const MOST_DOCUMENTS: usize = 100_000;
const MOST_WORKSPACES: usize = 100;
/// With more changed groups than this, one query for all documents is quicker than one for each.
const MOST_CHANGED_GROUPS: usize = 16;
/// The counters that a request reads reach back to when the catalogue was loaded, so it is loaded
/// anew after this long.
const LIFE: Duration = HOUR;
/// A query can find one item of a transaction written and another not yet. So a group is read
/// again until its counter has stood still for this long.
const COMMIT_TIME: Duration = Duration::from_secs(2);

type Groups = BTreeMap<Time, Arc<[Document]>>;

/// All of a workspace's documents.
#[derive(Clone)]
pub struct Catalogue {
    groups: Arc<Groups>,
    documents: usize,
    loaded_at: Time,
    checked_at: Time,
    /// Each counter by its hour and its group, with when it was first seen to have that value.
    edits: Arc<BTreeMap<(Time, Time), (Amounts, Time)>>,
}

impl Catalogue {
    /// The documents that `keeps` wants, oldest first.
    pub fn select(self, keeps: impl Fn(&Document) -> bool) -> impl Iterator<Item = Document> {
        let groups: Vec<_> = self.groups.values().cloned().collect();
        (groups.into_iter())
            .flat_map(|group| (0..group.len()).map(move |at| (group.clone(), at)))
            .filter_map(move |(group, at)| keeps(&group[at]).then(|| group[at].clone()))
    }
}

/// A process's catalogues. The last used ones stay.
pub(crate) struct Catalogues(Mutex<LruCache<WorkspaceId, Catalogue>>);

impl Default for Catalogues {
    fn default() -> Self {
        Self(Mutex::new(LruCache::unbounded()))
    }
}

impl Catalogues {
    fn get(&self, workspace: WorkspaceId) -> Option<Catalogue> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).get(&workspace).cloned()
    }

    fn keep(&self, workspace: WorkspaceId, catalogue: Catalogue) {
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        all.put(workspace, catalogue);
        while all.len() > MOST_WORKSPACES
            || (all.len() > 1
                && all.iter().map(|(_, it)| it.documents).sum::<usize>() > MOST_DOCUMENTS)
        {
            all.pop_lru();
        }
    }
}

impl Store {
    /// A workspace's documents as they are now. Unless one has just changed, a warm instance needs
    /// one call for that.
    pub async fn catalogue(&self, workspace: WorkspaceId) -> Result<Catalogue> {
        let now = self.now();
        let known = self.catalogues.get(workspace).filter(|it| now.since(it.loaded_at) < LIFE);
        let loaded_at = known.as_ref().map_or(now, |known| known.loaded_at);
        // Before the documents, so that a write which comes between is noticed the next time.
        let counters = self.counters::<Time>(EDITS, workspace, first_open_hour(loaded_at)).await?;

        let (mut edits, mut changed) = (BTreeMap::new(), BTreeSet::new());
        for (counter @ (_, group), amounts) in counters {
            let before = known.as_ref().and_then(|known| known.edits.get(&counter));
            let seen_at = before.filter(|(was, _)| *was == amounts).map_or(now, |(_, at)| *at);
            if known.as_ref().is_none_or(|known| known.checked_at.since(seen_at) < COMMIT_TIME) {
                changed.insert(group);
            }
            edits.insert(counter, (amounts, seen_at));
        }
        let partition = Kind::Document.partition(workspace);
        let groups = match known.filter(|_| changed.len() <= MOST_CHANGED_GROUPS) {
            Some(Catalogue { mut groups, .. }) => {
                for hour in changed {
                    let bounds = [hour, hour + HOUR].map(|it| DocumentId::first_at(it).to_string());
                    let mut read = grouped(self.between(partition.clone(), bounds)).await?;
                    Arc::make_mut(&mut groups).insert(hour, read.remove(&hour).unwrap_or_default());
                }
                groups
            }
            None => grouped(self.partition(partition, None, None)).await?.into(),
        };
        let documents = groups.values().map(|group| group.len()).sum();
        let catalogue =
            Catalogue { groups, documents, loaded_at, checked_at: now, edits: edits.into() };
        self.catalogues.keep(workspace, catalogue.clone());
        Ok(catalogue)
    }
}

async fn grouped(mut records: BoxStream<'static, Result<DocumentRecord>>) -> Result<Groups> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    while let Some(DocumentRecord { document, .. }) = records.try_next().await? {
        groups.entry(hour_of(document.id.made_at())).or_default().push(document);
    }
    Ok(groups.into_iter().map(|(hour, group)| (hour, group.into())).collect())
}
