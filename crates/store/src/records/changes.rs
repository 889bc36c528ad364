//! The changes of the last 30 days.

use std::future::ready;

use bytes::Bytes;
use futures_util::stream::BoxStream;
use futures_util::{StreamExt, TryStreamExt};
use senn_core::owner::{Change, FileKind, Saved};
use senn_core::{ChangeId, ObjectId, Time, WorkspaceId, limits};
use serde::{Deserialize, Serialize};

use crate::aws::{Folder, Item};
use crate::backup::{BackupEntry, Saveable, StoredFile, unless_restored};
use crate::key::{Key, Kind};
use crate::{ObjectKey, Result, Store, StoreError, Transaction};

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct ChangeRecord {
    workspace: WorkspaceId,
    change: Change,
    object: ObjectId,
    bytes: u64,
}

impl Item for ChangeRecord {
    fn key(&self) -> Key {
        Kind::Change.key(self.workspace, self.change.id)
    }

    fn expires_at(&self) -> Option<Time> {
        Some(self.change.made_at + limits::CHANGE_LIFE)
    }
}

impl Saveable for ChangeRecord {
    const KIND: Kind = Kind::Change;

    async fn save(self, store: Store) -> Result<Option<BackupEntry>> {
        let file = StoredFile::new(FileKind::Change, self.object(), self.bytes);
        let is_kept = self.is_kept(store.now());
        Ok(is_kept.then(|| BackupEntry::new(Saved::Change { change: self.change }, [file])))
    }
}

impl ChangeRecord {
    fn object(&self) -> ObjectKey {
        Folder::Changes.key(self.workspace, self.object)
    }

    fn is_kept(&self, now: Time) -> bool {
        self.expires_at() > Some(now)
    }
}

impl Store {
    /// A workspace's changes before the one `before`, newest first.
    pub fn changes(
        &self,
        workspace: WorkspaceId,
        before: Option<ChangeId>,
        expected: i32,
    ) -> BoxStream<'static, Result<Change>> {
        let (now, bounds) =
            (self.now(), ["!".into(), before.map_or("~".into(), |id| id.to_string())]);
        self.backwards(Kind::Change.partition(workspace), bounds, expected)
            .try_take_while(move |record: &ChangeRecord| ready(Ok(record.is_kept(now))))
            .try_filter_map(move |record| {
                ready(Ok(Some(record.change).filter(|it| Some(it.id) != before)))
            })
            .boxed()
    }

    /// A change, and what it takes to undo it.
    pub async fn change(
        &self,
        workspace: WorkspaceId,
        id: ChangeId,
    ) -> Result<Option<(Change, Bytes)>> {
        let read = self.get::<ChangeRecord>(&Kind::Change.key(workspace, id)).await?;
        let Some(read) = read.filter(|record| record.is_kept(self.now())) else { return Ok(None) };
        let bytes = self.read_object(read.object()).await?;
        Ok(Some((read.value.change, bytes)))
    }

    /// Drops a change whose object is lost.
    pub async fn forget_change(&self, workspace: WorkspaceId, id: ChangeId) -> Result<()> {
        self.take::<ChangeRecord>(&Kind::Change.key(workspace, id), None).await.map(drop)
    }

    /// Stores a change of a backup, unless it is there or too old by now.
    pub async fn restore_change(
        &self,
        workspace: WorkspaceId,
        change: &Change,
        bytes: Bytes,
    ) -> Result<()> {
        if change.made_at + limits::CHANGE_LIFE <= self.now() {
            return Ok(());
        }
        let (key, mut transaction) =
            (Folder::Changes.key(workspace, self.new_id()), self.transaction());
        self.record_change(&mut transaction, change, key, bytes.len())?;
        self.reserve(key).await?.keep(&mut transaction)?;
        self.put_object(key, bytes).await?;
        unless_restored(self.commit(&transaction).await, Kind::Change)
    }

    pub(super) fn record_change(
        &self,
        transaction: &mut Transaction,
        change: &Change,
        key: ObjectKey,
        bytes: usize,
    ) -> Result<()> {
        let (workspace, change) = (key.workspace, change.clone());
        let needed_for = (change.made_at + limits::CHANGE_LIFE).since(self.now());
        transaction.create(&ChangeRecord {
            workspace,
            change,
            object: key.id,
            bytes: bytes as u64,
        })?;
        self.discard_after(transaction, key, needed_for)
    }

    pub(super) async fn mark_undone(
        &self,
        transaction: &mut Transaction,
        workspace: WorkspaceId,
        id: ChangeId,
        by: ChangeId,
    ) -> Result<()> {
        let read = self.get::<ChangeRecord>(&Kind::Change.key(workspace, id)).await?;
        let read =
            read.filter(|record| record.change.undone_by.is_none()).ok_or(StoreError::Outdated)?;
        let mut undone = read.value.clone();
        undone.change.undone_by = Some(by);
        transaction.write(Some(&read), &undone)?;
        match undone.change.document_id {
            Some(document) => self.forget_feeding(transaction, workspace, document).await,
            None => Ok(()),
        }
    }
}
