//! The pages of a backup.
//!
//! A backup takes no lock. Its sections are read in such an order that what an item refers to is
//! read after it: a letter's file, a document's charge, a charge's token. The gateway comes first,
//! as a change to it has the client start again.

use futures_util::TryStreamExt;
use senn_core::owner::{BACKUP_FORMAT, BackupFile, BackupItem, BackupPage, Damage};
use senn_core::{WorkspaceId, limits};

use super::flaw::Flaw;
use super::ledger::PastEntry;
use super::salvage::IsSound;
use super::section::{BackupEntry, Entries, Saveable, Span, StoredFile};
use crate::access::TokenRecord;
use crate::records::ChangeRecord;
use crate::{DocumentRecord, Entry, ReportRecord, Result, Store, StoreError};

/// A page ends once it has this many bytes of files, as the client holds them all in memory.
const PAGE_FILE_BYTES: u64 = 16 << 20;

type ReadSection = fn(&Store, Span) -> Entries;

/// Each section's name in a cursor, how it is read, and the most items in one of its pages.
const SECTIONS: &[(&str, ReadSection, usize)] = &[
    ("gateway", Store::saved_gateway, 50),
    ("changes", ChangeRecord::entries, 100),
    ("records", Store::saved_records, 2),
    ("documents", DocumentRecord::entries, 100),
    ("reports", ReportRecord::entries, 50),
    ("history", PastEntry::entries, 2000),
    ("ledger", Entry::entries, 2000),
    ("tokens", TokenRecord::entries, 200),
];

/// A page whose files have no URLs yet.
pub struct StoredPage {
    entries: Vec<BackupEntry>,
    /// How many files its items name, with the damaged ones.
    pub files: usize,
    pub flaws: Vec<Flaw>,
    pub next_cursor: Option<String>,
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
        let Some(page) = self.stored_page(workspace, cursor, is_sound).await? else {
            return Ok(None);
        };
        let mut items = Vec::new();
        for entry in page.entries {
            let (Some(saved), mut files) = (entry.saved, Vec::new()) else { continue };
            for StoredFile { kind, key, sha256, .. } in entry.files {
                files.push(BackupFile { kind, url: self.presign_get(key).await?, sha256 });
            }
            items.push(BackupItem { item: to_json(&saved)?, files });
        }
        let damage = page.flaws.iter().map(Damage::from).collect();
        Ok(Some(BackupPage { format: BACKUP_FORMAT, items, damage, next_cursor: page.next_cursor }))
    }

    pub(crate) async fn stored_page(
        &self,
        workspace: WorkspaceId,
        cursor: Option<&str>,
        is_sound: Option<IsSound>,
    ) -> Result<Option<StoredPage>> {
        match self.read_page(workspace, cursor, is_sound).await? {
            // An item that is deleted while its page is read looks damaged. A second read lacks it.
            Some(page) if !page.flaws.is_empty() => {
                self.read_page(workspace, cursor, is_sound).await
            }
            page => Ok(page),
        }
    }

    async fn read_page(
        &self,
        workspace: WorkspaceId,
        cursor: Option<&str>,
        is_sound: Option<IsSound>,
    ) -> Result<Option<StoredPage>> {
        let cursor = cursor.unwrap_or(SECTIONS[0].0);
        let (name, after) = cursor.split_once('.').unwrap_or((cursor, ""));
        let mut sections = SECTIONS.iter().skip_while(|(known, ..)| *known != name);
        let Some(&(_, read, most_items)) = sections.next() else { return Ok(None) };
        let mut next_cursor = sections.next().map(|(name, ..)| name.to_string());

        let after = (!after.is_empty()).then(|| after.into());
        let mut section = read(self, Span { workspace, after, most_items });
        let (mut entries, mut bytes, mut file_bytes) = (Vec::new(), 0, 0);
        while let Some((position, entry)) = section.try_next().await? {
            file_bytes += entry.files.iter().map(|file| file.bytes).sum::<u64>();
            bytes += to_json(&entry.saved)?.to_string().len();
            entries.push(entry);
            if entries.len() == most_items
                || bytes >= limits::PAGE_BYTES
                || file_bytes >= PAGE_FILE_BYTES
            {
                next_cursor = Some(format!("{name}.{position}"));
                break;
            }
        }
        let files = entries.iter().map(|entry| entry.files.len()).sum();
        if let Some(is_sound) = is_sound {
            entries = self.drop_damaged_files(entries, is_sound).await?;
        }
        let flaws = entries.iter_mut().flat_map(|entry| entry.flaws.drain(..)).collect();
        Ok(Some(StoredPage { entries, files, flaws, next_cursor }))
    }
}

fn to_json(saved: &impl serde::Serialize) -> Result<serde_json::Value> {
    serde_json::to_value(saved).map_err(|_| StoreError::Broken("an item cannot be saved".into()))
}
