//! A section of a backup is one kind of item, read from its partition a page at a time.

use futures_util::stream::BoxStream;
use futures_util::{StreamExt, TryStreamExt};
use senn_core::owner::{FileKind, Saved};
use senn_core::{Digest, WorkspaceId};

use super::flaw::Flaw;
use crate::aws::Item;
use crate::key::Kind;
use crate::{ObjectKey, Result, Store};

/// A section's entries, each with the position from which the section goes on after it.
pub type Entries = BoxStream<'static, Result<(String, BackupEntry)>>;

/// The part of a section that one page may hold.
pub struct Span {
    pub workspace: WorkspaceId,
    pub after: Option<String>,
    pub most_items: usize,
}

/// An item of a backup, with the files that it names.
pub struct BackupEntry {
    /// None if it cannot be restored without a file that is damaged.
    pub saved: Option<Saved>,
    pub files: Vec<StoredFile>,
    pub flaws: Vec<Flaw>,
}

impl BackupEntry {
    pub fn new(saved: Saved, files: impl IntoIterator<Item = StoredFile>) -> Self {
        Self { saved: Some(saved), files: Vec::from_iter(files), flaws: Vec::new() }
    }
}

/// A file of a backup as it lies in the bucket, and what it is checked against.
pub struct StoredFile {
    pub kind: FileKind,
    pub key: ObjectKey,
    pub bytes: u64,
    pub sha256: Option<Digest>,
}

impl StoredFile {
    pub fn new(kind: FileKind, key: ObjectKey, bytes: u64) -> Self {
        Self { kind, key, bytes, sha256: None }
    }
}

/// A kind of item that backups hold.
pub trait Saveable: Item + Send + 'static {
    const KIND: Kind;
    /// What its sort keys start with, if items of another type come before it in its partition.
    const FIRST_KEY: Option<&str> = None;

    /// Its entry, unless it is of no use to a restore.
    fn save(self, store: Store) -> impl Future<Output = Result<Option<BackupEntry>>> + Send;

    fn entries(store: &Store, Span { workspace, after, most_items }: Span) -> Entries {
        let (store, after) = (store.clone(), after.max(Self::FIRST_KEY.map(Into::into)));
        let items =
            store.partition(Self::KIND.partition(workspace), after, Some(most_items as i32));
        let save = move |item: Self| {
            let (position, saving) = (item.key().sort, item.save(store.clone()));
            async move { Ok(saving.await?.map(|entry| (position, entry))) }
        };
        items.try_filter_map(save).boxed()
    }
}
