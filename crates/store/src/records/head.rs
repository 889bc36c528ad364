use std::collections::BTreeMap;

use bytes::Bytes;
use senn_core::{Collection, ObjectId, Time, WorkspaceId};
use serde::{Deserialize, Serialize};

use crate::aws::{Folder, Item};
use crate::backoff::while_leased;
use crate::jobs::Reservation;
use crate::key::{Key, Kind};
use crate::{ObjectKey, Result, Store, Transaction};

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct TableRef {
    pub object: ObjectId,
    pub bytes: u64,
    /// When the latest of the imports that made it was started.
    pub import_started_at: Option<Time>,
}

/// The state of a workspace's collections at one moment.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RecordsHead {
    workspace: WorkspaceId,
    pub(super) tables: BTreeMap<Collection, TableRef>,
}

impl Item for RecordsHead {
    fn key(&self) -> Key {
        Kind::Head.key(self.workspace, "records")
    }
}

impl RecordsHead {
    pub(crate) fn empty(workspace: WorkspaceId) -> Self {
        Self { workspace, tables: BTreeMap::new() }
    }

    /// Whose it is.
    pub fn workspace(&self) -> WorkspaceId {
        self.workspace
    }

    /// Where a collection is and its size, unless it has never been imported.
    pub fn object(&self, collection: Collection) -> Option<(ObjectKey, u64)> {
        let table = self.tables.get(&collection)?;
        Some((Folder::Records(collection).key(self.workspace, table.object), table.bytes))
    }

    /// When the latest import that a collection holds was started.
    pub fn import_started_at(&self, collection: Collection) -> Option<Time> {
        self.tables.get(&collection)?.import_started_at
    }
}

/// A collection's next state.
pub struct Replacement<'a> {
    /// The head that it was worked out from.
    pub read: &'a RecordsHead,
    /// The collection.
    pub collection: Collection,
    /// All of it.
    pub bytes: Bytes,
}

/// A replacement that is in the bucket, and that no head names yet.
pub(super) struct Staged<'a> {
    read: &'a RecordsHead,
    collection: Collection,
    object: ObjectId,
    bytes: u64,
    reservation: Reservation,
}

impl Store {
    /// The head as it is now, on every instance.
    pub async fn records_head(&self, workspace: WorkspaceId) -> Result<RecordsHead> {
        let empty = RecordsHead::empty(workspace);
        Ok(self.get::<RecordsHead>(&empty.key()).await?.map_or(empty, |read| read.value))
    }

    /// Replaces a collection, unless it has changed since it was read. Says whether it did.
    pub async fn replace_collection(&self, replacement: Replacement<'_>) -> Result<bool> {
        self.switch_to(self.stage(replacement).await?, None, |_| Ok(())).await
    }

    pub(super) async fn stage<'a>(&self, replacement: Replacement<'a>) -> Result<Staged<'a>> {
        let Replacement { read, collection, bytes } = replacement;
        let key = Folder::Records(collection).key(read.workspace, self.new_id());
        let (size, reservation) = (bytes.len() as u64, self.reserve(key).await?);
        self.put_object(key, bytes).await?;
        Ok(Staged { read, collection, object: key.id, bytes: size, reservation })
    }

    /// `also` starts the transaction that switches the head.
    pub(super) async fn switch_to(
        &self,
        staged: Staged<'_>,
        import_started_at: Option<Time>,
        also: impl Fn(&mut Transaction) -> Result<()>,
    ) -> Result<bool> {
        let Staged { read, collection, object, bytes, reservation } = staged;
        let (workspace, before) = (read.workspace, read.object(collection));
        let import_started_at = import_started_at.max(read.import_started_at(collection));
        let table = TableRef { object, bytes, import_started_at };

        while_leased(|| async {
            let stored = self.get::<RecordsHead>(&read.key()).await?;
            let mut head = stored.as_deref().cloned().unwrap_or(RecordsHead::empty(workspace));
            if head.object(collection) != before {
                return Ok(false);
            }
            head.tables.insert(collection, table);
            let mut transaction = self.transaction();
            also(&mut transaction)?;
            transaction.write(stored.as_ref(), &head)?;
            reservation.keep(&mut transaction)?;
            if let Some((replaced, _)) = before {
                self.discard(&mut transaction, workspace, &[replaced])?;
            }
            self.commit(&transaction).await.map(|()| true)
        })
        .await
    }
}
