use std::collections::BTreeMap;

use senn_core::owner::Correction;
use senn_core::{Collection, ObjectId, Time, WorkspaceId};
use serde::{Deserialize, Serialize};

use crate::aws::{Folder, Item};
use crate::key::{Key, Kind};
use crate::{ObjectKey, Result, Store};

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct TableRef {
    pub object: ObjectId,
    pub bytes: u64,
    /// The object with what single writes have changed since, and its bytes.
    #[serde(default)]
    pub amendment: Option<(ObjectId, u64)>,
    /// When the latest of the imports that made it was started.
    pub import_started_at: Option<Time>,
}

/// The state of a workspace's collections at one moment.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RecordsHead {
    workspace: WorkspaceId,
    pub(super) tables: BTreeMap<Collection, TableRef>,
    /// The mappings that the owner has corrected.
    #[serde(default)]
    pub corrections: Vec<Correction>,
    /// The next change is dated after it, whatever the clocks say.
    #[serde(default)]
    pub(super) changed_at: Option<Time>,
}

impl Item for RecordsHead {
    fn key(&self) -> Key {
        Kind::Head.key(self.workspace, "records")
    }
}

impl RecordsHead {
    pub(crate) fn empty(workspace: WorkspaceId) -> Self {
        Self { workspace, tables: BTreeMap::new(), corrections: Vec::new(), changed_at: None }
    }

    /// Whose it is.
    pub fn workspace(&self) -> WorkspaceId {
        self.workspace
    }

    /// When the records last changed. No two changes share a time.
    pub fn last_change(&self) -> Time {
        self.changed_at.unwrap_or(Time::from_millis(0))
    }

    /// Where a collection is, with sizes: its base, unless it was never filled, and any amendment.
    pub fn objects(&self, collection: Collection) -> Vec<(ObjectKey, u64)> {
        let table = self.tables.get(&collection).into_iter();
        let layers = table.flat_map(|it| [(it.object, it.bytes)].into_iter().chain(it.amendment));
        layers
            .map(|(id, bytes)| (Folder::Records(collection).key(self.workspace, id), bytes))
            .collect()
    }

    /// The newest of those, which no other state of the collection has.
    pub fn object(&self, collection: Collection) -> Option<(ObjectKey, u64)> {
        self.objects(collection).pop()
    }

    /// When the latest import that a collection holds was started.
    pub fn import_started_at(&self, collection: Collection) -> Option<Time> {
        self.tables.get(&collection)?.import_started_at
    }
}

impl Store {
    /// The head as it is now, on every instance.
    pub async fn records_head(&self, workspace: WorkspaceId) -> Result<RecordsHead> {
        let empty = RecordsHead::empty(workspace);
        Ok(self.get::<RecordsHead>(&empty.key()).await?.map_or(empty, |read| read.value))
    }
}
