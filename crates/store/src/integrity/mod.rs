//! Reads every object that a workspace's items name. It goes through the pages of a backup, which
//! know them all but the index.

mod flaw;

use bytes::Bytes;
use futures_util::{StreamExt, TryStreamExt, stream};
use senn_core::owner::{FileKind, Saved, StoredPart};
use senn_core::{Digest, WorkspaceId};

pub use self::flaw::Flaw;
use crate::backup::{BackupEntry, FoundFile};
use crate::{Result, Store};

const READS_AT_ONCE: usize = 8;
/// The sections of a backup that come after this one have no objects.
const FIRST_WITHOUT_OBJECTS: &str = "history";
const INDEX: &str = "index";

/// Whether bytes are a whole object of their kind. Only the crates above know their formats.
pub type IsSound = fn(StoredPart, Bytes) -> bool;

/// A page of a check.
pub struct Inspection {
    /// How many objects were read.
    pub files: usize,
    /// What is wrong with them.
    pub flaws: Vec<Flaw>,
    /// Where the next page starts.
    pub next_cursor: Option<String>,
}

impl Store {
    /// The page of a check at `cursor`, unless no page gave that out.
    pub async fn inspect(
        &self,
        workspace: WorkspaceId,
        cursor: Option<&str>,
        is_sound: IsSound,
    ) -> Result<Option<Inspection>> {
        if let Some(after) = cursor.and_then(|cursor| cursor.strip_prefix(INDEX)) {
            return self.inspect_segment(workspace, after, is_sound).await.map(Some);
        }
        let Some(page) = self.found_page(workspace, cursor, Some(is_sound)).await? else {
            return Ok(None);
        };
        let next_cursor = page.next_cursor.map(|next| match &*next {
            FIRST_WITHOUT_OBJECTS => INDEX.into(),
            _ => next,
        });
        Ok(Some(Inspection { files: page.files, flaws: page.flaws, next_cursor }))
    }

    /// Takes the first segment whose key comes after `after`, as one can be large.
    async fn inspect_segment(
        &self,
        workspace: WorkspaceId,
        after: &str,
        is_sound: IsSound,
    ) -> Result<Inspection> {
        let head = self.head(workspace).await?;
        let keys = head.segments.iter().map(|segment| head.key_of(segment));
        let Some(key) = keys.filter(|key| *key.id.to_string() > *after).min_by_key(|key| key.id)
        else {
            return Ok(Inspection { files: 0, flaws: Vec::new(), next_cursor: None });
        };
        let is_whole =
            self.read_object_if_any(key).await?.is_some_and(|it| is_sound(StoredPart::Index, it));
        // A reindex replaces all segments, so the others need no look.
        let next_cursor = is_whole.then(|| format!("{INDEX}{}", key.id));
        Ok(Inspection {
            files: 1,
            flaws: Vec::from_iter((!is_whole).then_some(Flaw::Index)),
            next_cursor,
        })
    }

    /// Leaves each item with those of its files that are whole, and notes the others as its flaws.
    pub(crate) async fn drop_damaged_files(
        &self,
        all: Vec<BackupEntry>,
        is_sound: IsSound,
    ) -> Result<Vec<BackupEntry>> {
        let check = |found: BackupEntry| async move {
            let mut whole = Vec::new();
            for file in &found.files {
                whole.push(self.is_whole(file, is_sound).await?);
            }
            found.keeping(&whole)
        };
        stream::iter(all).map(check).buffered(READS_AT_ONCE).try_collect().await
    }

    async fn is_whole(&self, file: &FoundFile, is_sound: IsSound) -> Result<bool> {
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
