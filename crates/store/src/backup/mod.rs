//! Reads a workspace for a backup, and keeps track of a restore.
//!
//! A backup takes no lock. Its sections are read in such an order that what an item refers to is
//! read after it: a letter's file, a document's charge, a charge's token. The gateway comes first,
//! as a change to it has the client start again. Each kind of item is saved by its own module.

mod ledger;
mod restore;

use futures_util::stream::{self, BoxStream};
use futures_util::{StreamExt, TryStreamExt};
use senn_core::owner::{BACKUP_FORMAT, BackupFile, BackupItem, BackupPage, FileKind, Saved};
use senn_core::{Digest, WorkspaceId, limits};

pub use self::restore::{Restoring, Uploaded};
use crate::key::Kind;
use crate::{ObjectKey, Result, Store, StoreError, gateway};

/// A page ends once it has this many bytes of files, as the client holds them all in memory.
const PAGE_FILE_BYTES: u64 = 16 << 20;

pub(crate) type Items = BoxStream<'static, Result<Found>>;

/// A section's items, after the one at some position.
type Read = fn(&Store, WorkspaceId, Option<String>) -> Items;

/// Each section's name in a cursor, how it is read, and the most items in one of its pages.
const SECTIONS: &[(&str, Read, usize)] = &[
    ("gateway", Store::saved_gateway, gateway::PAGE_ENTRIES),
    ("changes", Store::saved_changes, 100),
    ("records", Store::saved_records, 2),
    ("documents", Store::saved_documents, 100),
    ("reports", Store::saved_reports, 50),
    ("history", Store::saved_history, 2000),
    ("ledger", Store::saved_ledger, 2000),
    ("tokens", Store::saved_tokens, 200),
];

/// An item of a backup, as the store finds it.
pub(crate) struct Found {
    /// Where its section goes on after it.
    pub position: String,
    pub saved: Saved,
    pub files: Vec<FoundFile>,
}

pub(crate) struct FoundFile {
    pub kind: FileKind,
    pub key: ObjectKey,
    pub bytes: u64,
    pub sha256: Option<Digest>,
}

impl Found {
    pub fn without_files(position: impl ToString, saved: Saved) -> Self {
        Self { position: position.to_string(), saved, files: Vec::new() }
    }
}

impl Store {
    /// The page of a workspace's backup at `cursor`, unless no page gave that out. It is stale if
    /// the gateway has changed since its first page.
    pub async fn backup_page(
        &self,
        workspace: WorkspaceId,
        cursor: Option<&str>,
    ) -> Result<Option<BackupPage>> {
        let cursor = cursor.unwrap_or(SECTIONS[0].0);
        let (name, after) = cursor.split_once('.').unwrap_or((cursor, ""));
        let mut sections = SECTIONS.iter().skip_while(|(known, ..)| *known != name);
        let Some((_, read, most_items)) = sections.next() else { return Ok(None) };
        let mut next_cursor = sections.next().map(|(name, ..)| name.to_string());

        let mut all = read(self, workspace, Some(after.to_owned()).filter(|_| !after.is_empty()));
        let (mut items, mut bytes, mut file_bytes) = (Vec::new(), 0, 0);
        while let Some(Found { position, saved, files }) = all.try_next().await? {
            file_bytes += files.iter().map(|file| file.bytes).sum::<u64>();
            let item = serde_json::to_value(saved)
                .map_err(|_| StoreError::Broken("an item cannot be saved".into()))?;
            bytes += item.to_string().len();
            let files = stream::iter(files).then(|file| self.offer(file)).try_collect().await?;
            items.push(BackupItem { item, files });
            if items.len() == *most_items
                || bytes >= limits::PAGE_BYTES
                || file_bytes >= PAGE_FILE_BYTES
            {
                next_cursor = Some(format!("{name}.{position}"));
                break;
            }
        }
        Ok(Some(BackupPage { format: BACKUP_FORMAT, items, next_cursor }))
    }

    async fn offer(&self, file: FoundFile) -> Result<BackupFile> {
        let FoundFile { kind, key, sha256, .. } = file;
        Ok(BackupFile { kind, url: self.presign_get(key).await?, sha256 })
    }
}

/// The outcome of creating an item that an earlier try may have created.
pub(crate) fn unless_restored(outcome: Result<()>, kind: Kind) -> Result<()> {
    match outcome {
        Err(StoreError::Stale(stale)) if stale == kind => Ok(()),
        outcome => outcome,
    }
}
