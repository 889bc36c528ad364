//! Which backup is being restored into a workspace, and how far that has come.

use std::collections::BTreeMap;

use senn_core::agent::JobStatus;
use senn_core::owner::{FileKind, NewRestore, Reindex, Restore, RestoreFile};
use senn_core::{Credits, Digest, FileName, ObjectId, Time, WorkspaceId, limits};
use serde::{Deserialize, Serialize};

use crate::aws::{Folder, Item, Stored};
use crate::key::{Key, Kind, ONLY};
use crate::{Intent, ObjectKey, Original, Result, Store, StoreError, Transaction};

/// It never expires: without it, the workspace's 24 hours for restores would begin anew.
#[derive(Clone, Serialize, Deserialize)]
struct Progress {
    workspace: WorkspaceId,
    backup: Digest,
    restore: Restore,
    /// A day after the workspace's first restore began.
    closes_at: Time,
}

impl Item for Progress {
    fn key(&self) -> Key {
        Kind::Restore.key(self.workspace, ONLY)
    }
}

/// A workspace's last restore, as it was read.
pub struct Restoring(Stored<Progress>);

impl Restoring {
    /// The backup.
    pub fn backup(&self) -> Digest {
        self.0.backup
    }

    /// How far it has come.
    pub fn state(&self) -> &Restore {
        &self.0.restore
    }

    /// Whether its workspace still takes a backup's items.
    pub fn is_open(&self, now: Time) -> bool {
        now < self.0.closes_at
    }
}

/// A file of a backup that is whole in the bucket. Unless it is kept, the sweeper erases it.
pub struct Uploaded {
    /// Where it is.
    pub key: ObjectKey,
    pub(crate) upload: Original,
}

impl Uploaded {
    /// Its size in bytes.
    pub fn size(&self) -> u64 {
        self.upload.size()
    }

    /// Uses the upload up, so that no two items ever share an object.
    pub(crate) fn keep(&self, transaction: &mut Transaction) -> Result<()> {
        transaction.remove_present(&Kind::Upload.key(self.key.workspace, self.key.id))?;
        self.upload.reservation.keep(transaction)
    }
}

/// Originals and texts are kept where they were uploaded. Every other kind is read, checked and stored
/// anew, so its upload only needs some folder to wait in.
fn folder_of(kind: FileKind) -> Folder {
    if kind == FileKind::Text { Folder::Texts } else { Folder::Originals }
}

impl Store {
    /// A workspace's last restore.
    pub async fn restoring(&self, workspace: WorkspaceId) -> Result<Option<Restoring>> {
        Ok(self.progress(workspace).await?.map(Restoring))
    }

    /// Begins a restore, in the place of the last and within its time.
    pub async fn start_restore(
        &self,
        workspace: WorkspaceId,
        new: NewRestore,
        document_price: Credits,
    ) -> Result<Restore> {
        let NewRestore { backup, items, .. } = new;
        let restore =
            Restore { status: JobStatus::Running, items, restored: 0, index: None, document_price };
        let read = self.progress(workspace).await?;
        let closes_at = read.as_ref().map_or(self.now() + limits::RESTORE_TIME, |it| it.closes_at);
        let progress = Progress { workspace, backup, restore, closes_at };
        Ok(self.write(read.as_ref(), progress).await?.value.restore)
    }

    /// Makes the rest of a restore's documents free.
    pub async fn waive_restore(&self, restoring: &Restoring) -> Result<Restore> {
        let free = Restore { document_price: Credits(0), ..restoring.state().clone() };
        self.change_restore(restoring, free).await
    }

    /// Opens the upload of a backup's file. Returns its id, and the URL and headers to put it with.
    pub async fn expect_restored_file(
        &self,
        workspace: WorkspaceId,
        label: FileName,
        file: RestoreFile,
    ) -> Result<(ObjectId, String, BTreeMap<String, String>)> {
        self.expect_object(
            folder_of(file.kind),
            workspace,
            label,
            file.size,
            file.sha256,
            Intent::default(),
        )
        .await
    }

    /// The file of an open upload, if all of it is in the bucket, and it was announced as a `kind`.
    pub async fn uploaded(
        &self,
        workspace: WorkspaceId,
        kind: FileKind,
        id: ObjectId,
    ) -> Result<Option<Uploaded>> {
        let Some(upload) = self.open_upload(workspace, id).await? else { return Ok(None) };
        let (key, size) = (folder_of(kind).key(workspace, id), upload.size());
        let is_whole = size <= kind.most_bytes() && self.object_size(key).await? == Some(size);
        Ok(is_whole.then_some(Uploaded { key, upload }))
    }

    /// Notes that so many items are `restored`.
    pub async fn advance_restore(&self, restoring: &Restoring, restored: u32) -> Result<Restore> {
        self.change_restore(restoring, Restore { restored, ..restoring.state().clone() }).await
    }

    /// Takes a restore that has all its items a step on: it starts a reindex, and ends with that.
    pub async fn finish_restore(&self, restoring: &Restoring) -> Result<Restore> {
        let (workspace, state) = (restoring.0.workspace, restoring.state().clone());
        let index = self.reindex(workspace).await?;
        let is_running = |index: &Reindex| index.status == JobStatus::Running;
        let index = match (state.status, &state.index, index) {
            (JobStatus::Succeeded, ..) => return Ok(state),
            // One that began before the last item came may miss documents, so it is waited out.
            (_, _, Some(index)) if is_running(&index) => {
                return Ok(Restore { status: index.status, index: Some(index), ..state });
            }
            (JobStatus::Running, Some(_), Some(ended)) => ended,
            _ => self.start_reindex(workspace).await?,
        };
        let next = Restore { status: index.status, index: Some(index), ..state };
        self.change_restore(restoring, next).await
    }

    async fn change_restore(&self, restoring: &Restoring, restore: Restore) -> Result<Restore> {
        let Restoring(read) = restoring;
        Ok(self.write(Some(read), Progress { restore, ..read.value.clone() }).await?.value.restore)
    }

    async fn progress(&self, workspace: WorkspaceId) -> Result<Option<Stored<Progress>>> {
        self.get(&Kind::Restore.key(workspace, ONLY)).await
    }
}

/// The outcome of creating an item that an earlier try may have created.
pub(crate) fn unless_restored(outcome: Result<()>, kind: Kind) -> Result<()> {
    match outcome {
        Err(StoreError::Stale(stale)) if stale == kind => Ok(()),
        outcome => outcome,
    }
}
