//! Reads a workspace for a backup, and keeps track of a restore.
//!
//! A backup takes no lock. Its sections are read in such an order that what an item refers to is
//! read after it: a letter's file, a document's charge, a charge's token. The gateway comes first,
//! as a change to it has the client start again. Each kind of item is saved by its own module.

mod ledger;
mod restore;

use futures_util::stream::{self, BoxStream};
use futures_util::{StreamExt, TryStreamExt};
use senn_core::owner::{
    BACKUP_FORMAT, BackupFile, BackupItem, BackupPage, Damage, FileKind, Saved,
};
use senn_core::{Digest, WorkspaceId, limits};

pub use self::restore::{Restoring, Uploaded};
use crate::key::Kind;
use crate::{Flaw, IsSound, ObjectKey, Result, Store, StoreError, gateway};

/// A page ends once it has this many bytes of files, as the client holds them all in memory.
const PAGE_FILE_BYTES: u64 = 16 << 20;

pub(crate) type Items = BoxStream<'static, Result<BackupEntry>>;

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
pub(crate) struct BackupEntry {
    /// Where its section goes on after it.
    pub position: String,
    /// None if it cannot be restored without a file that is damaged.
    pub saved: Option<Saved>,
    pub files: Vec<FoundFile>,
    pub flaws: Vec<Flaw>,
}

/// The items of a page that can be restored.
pub(crate) struct FoundPage {
    items: Vec<(Saved, Vec<FoundFile>)>,
    /// How many files they had, with the damaged ones.
    pub files: usize,
    pub flaws: Vec<Flaw>,
    pub next_cursor: Option<String>,
}

pub(crate) struct FoundFile {
    pub kind: FileKind,
    pub key: ObjectKey,
    pub bytes: u64,
    pub sha256: Option<Digest>,
}

impl BackupEntry {
    pub fn without_files(position: impl ToString, saved: Saved) -> Self {
        Self::with_files(position, saved, Vec::new())
    }

    pub fn with_files(position: impl ToString, saved: Saved, files: Vec<FoundFile>) -> Self {
        Self { position: position.to_string(), saved: Some(saved), files, flaws: Vec::new() }
    }
}

impl Store {
    /// The page of a workspace's backup at `cursor`, unless no page gave that out. It is stale if
    /// the gateway has changed since its first page. With `is_sound`, its files are read first.
    pub async fn backup_page(
        &self,
        workspace: WorkspaceId,
        cursor: Option<&str>,
        is_sound: Option<IsSound>,
    ) -> Result<Option<BackupPage>> {
        let Some(page) = self.found_page(workspace, cursor, is_sound).await? else {
            return Ok(None);
        };
        let mut items = Vec::new();
        for (saved, files) in page.items {
            let files = stream::iter(files).then(|file| self.offer(file)).try_collect().await?;
            items.push(BackupItem { item: to_json(&saved)?, files });
        }
        let (damage, next_cursor) =
            (page.flaws.iter().map(Damage::from).collect(), page.next_cursor);
        Ok(Some(BackupPage { format: BACKUP_FORMAT, items, damage, next_cursor }))
    }

    pub(crate) async fn found_page(
        &self,
        workspace: WorkspaceId,
        cursor: Option<&str>,
        is_sound: Option<IsSound>,
    ) -> Result<Option<FoundPage>> {
        let page = self.read_page(workspace, cursor, is_sound).await?;
        // What was deleted while the page was read has lost its files too, and is not on it again.
        match page.as_ref().is_some_and(|page| !page.flaws.is_empty()) {
            true => self.read_page(workspace, cursor, is_sound).await,
            false => Ok(page),
        }
    }

    async fn read_page(
        &self,
        workspace: WorkspaceId,
        cursor: Option<&str>,
        is_sound: Option<IsSound>,
    ) -> Result<Option<FoundPage>> {
        let cursor = cursor.unwrap_or(SECTIONS[0].0);
        let (name, after) = cursor.split_once('.').unwrap_or((cursor, ""));
        let mut sections = SECTIONS.iter().skip_while(|(known, ..)| *known != name);
        let Some((_, read, most_items)) = sections.next() else { return Ok(None) };
        let mut next_cursor = sections.next().map(|(name, ..)| name.to_string());

        let mut all = read(self, workspace, Some(after.to_owned()).filter(|_| !after.is_empty()));
        let (mut items, mut bytes, mut file_bytes) = (Vec::new(), 0, 0);
        while let Some(found) = all.try_next().await? {
            file_bytes += found.files.iter().map(|file| file.bytes).sum::<u64>();
            bytes += to_json(&found.saved)?.to_string().len();
            let position = format!("{name}.{}", found.position);
            items.push(found);
            if items.len() == *most_items
                || bytes >= limits::PAGE_BYTES
                || file_bytes >= PAGE_FILE_BYTES
            {
                next_cursor = Some(position);
                break;
            }
        }
        let files = items.iter().map(|found| found.files.len()).sum();
        if let Some(is_sound) = is_sound {
            items = self.drop_damaged_files(items, is_sound).await?;
        }
        let flaws = items.iter_mut().flat_map(|found| found.flaws.drain(..)).collect();
        let items =
            items.into_iter().filter_map(|found| Some((found.saved?, found.files))).collect();
        Ok(Some(FoundPage { items, files, flaws, next_cursor }))
    }

    async fn offer(&self, file: FoundFile) -> Result<BackupFile> {
        let FoundFile { kind, key, sha256, .. } = file;
        Ok(BackupFile { kind, url: self.presign_get(key).await?, sha256 })
    }
}

fn to_json(saved: &impl serde::Serialize) -> Result<serde_json::Value> {
    serde_json::to_value(saved).map_err(|_| StoreError::Broken("an item cannot be saved".into()))
}

/// The outcome of creating an item that an earlier try may have created.
pub(crate) fn unless_restored(outcome: Result<()>, kind: Kind) -> Result<()> {
    match outcome {
        Err(StoreError::Stale(stale)) if stale == kind => Ok(()),
        outcome => outcome,
    }
}
