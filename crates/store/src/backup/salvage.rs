//! What is left of a backup's items when some of their files are missing or altered.

use bytes::Bytes;
use futures_util::{StreamExt, TryStreamExt, stream};
use senn_core::Digest;
use senn_core::owner::{FileKind, Saved, StoredPart};

use super::flaw::Flaw;
use super::section::{BackupEntry, StoredFile};
use crate::{Result, Store};

const READS_AT_ONCE: usize = 8;

/// Whether bytes are a whole object of their kind. Only the crates above know their formats.
pub type IsSound = fn(StoredPart, Bytes) -> bool;

impl Store {
    /// Leaves each item with those of its files that are whole, and notes the others as its flaws.
    pub(super) async fn drop_damaged_files(
        &self,
        all: Vec<BackupEntry>,
        is_sound: IsSound,
    ) -> Result<Vec<BackupEntry>> {
        let check = |entry: BackupEntry| async move {
            let mut whole = Vec::new();
            for file in &entry.files {
                whole.push(self.is_whole(file, is_sound).await?);
            }
            entry.keeping(&whole)
        };
        stream::iter(all).map(check).buffered(READS_AT_ONCE).try_collect().await
    }

    async fn is_whole(&self, file: &StoredFile, is_sound: IsSound) -> Result<bool> {
        let Some(bytes) = self.read_object_if_any(file.key).await? else { return Ok(false) };
        let has_size = bytes.len() as u64 == file.bytes;
        Ok(match file.kind {
            FileKind::Original => has_size && file.sha256.is_none_or(|it| it == Digest::of(&bytes)),
            FileKind::Text => has_size && str::from_utf8(&bytes).is_ok(),
            FileKind::Records => has_size && is_sound(StoredPart::Records, bytes),
            FileKind::Change => has_size && is_sound(StoredPart::Change, bytes),
            // The size of an OpenAPI document is not kept.
            FileKind::Tools => !bytes.is_empty(),
        })
    }
}

impl BackupEntry {
    /// The item as it can be restored with only the files that are `whole`.
    fn keeping(mut self, whole: &[bool]) -> Result<Self> {
        if whole.iter().all(|is_whole| *is_whole) {
            return Ok(self);
        }
        let files = std::mem::take(&mut self.files).into_iter().zip(whole);
        self.files = files.filter_map(|(file, is_whole)| is_whole.then_some(file)).collect();
        let has = |kind| self.files.iter().any(|file| file.kind == kind);
        self.flaws = match &mut self.saved {
            Some(Saved::Document { document, has_no_original, .. }) => {
                let (has_original, has_text) = (has(FileKind::Original), has(FileKind::Text));
                let flaw =
                    Flaw::Document { document: document.clone().into(), has_original, has_text };
                if !has_original {
                    *has_no_original = true;
                    crate::documents::note_lost_original(document, has_text);
                }
                vec![flaw]
            }
            Some(Saved::Records { collections, unread_journals, .. }) => {
                let mut whole = whole.iter();
                let mut lost: Vec<_> =
                    collections.extract_if(.., |_| whole.next() == Some(&false)).collect();
                lost.dedup();
                unread_journals.extend(crate::records::doubt_after_losing(&lost));
                lost.into_iter().map(Flaw::Records).collect()
            }
            Some(Saved::Change { change }) => {
                let flaw = Flaw::Change { id: change.id, subject: change.subject.clone() };
                self.saved = None;
                vec![flaw]
            }
            Some(Saved::Gateway { entry }) => {
                let (flaw, is_restorable) = crate::gateway::without_lost_files(entry, whole)?;
                self.saved.take_if(|_| !is_restorable);
                Vec::from_iter(flaw)
            }
            Some(Saved::Report(_) | Saved::LedgerEntry(_) | Saved::Token { .. }) | None => {
                Vec::new()
            }
        };
        Ok(self)
    }
}
