//! The collections in a backup. One read of the heads saves them all.

use futures_util::{StreamExt, stream};
use senn_core::owner::{FileKind, Saved};
use senn_core::{Collection, WorkspaceId};

use crate::backup::{BackupEntry, Entries, Span, StoredFile};
use crate::key::ONLY;
use crate::{Heads, Store};

impl Store {
    pub(crate) fn saved_records(&self, Span { workspace, after, .. }: Span) -> Entries {
        if after.is_some() || workspace == WorkspaceId::KNOWLEDGE_BASE {
            return stream::empty().boxed();
        }
        let store = self.clone();
        stream::once(async move { Ok((ONLY.into(), entry_of(store.heads(workspace).await?))) })
            .boxed()
    }
}

fn entry_of(Heads { index, records: head, .. }: Heads) -> BackupEntry {
    let (mut collections, mut files) = (Vec::new(), Vec::new());
    for collection in Collection::ALL {
        for (key, bytes) in head.objects(collection) {
            collections.push(collection);
            files.push(StoredFile::new(FileKind::Records, key, bytes));
        }
    }
    let (corrections, unread_journals) = (head.corrections, index.unread_journals);
    BackupEntry::new(Saved::Records { collections, corrections, unread_journals }, files)
}
