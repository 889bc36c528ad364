//! The collections in a backup. One read of the heads saves them all.

use futures_util::{StreamExt, TryStreamExt, stream};
use senn_core::owner::{FileKind, Saved};
use senn_core::{Collection, WorkspaceId};

use crate::backup::{BackupEntry, FoundFile, Items};
use crate::key::ONLY;
use crate::{Heads, Store};

impl Store {
    pub(crate) fn saved_records(&self, workspace: WorkspaceId, after: Option<String>) -> Items {
        let store = self.clone();
        let heads = stream::once(async move { store.heads(workspace).await });
        let is_due = after.is_none() && workspace != WorkspaceId::KNOWLEDGE_BASE;
        heads.map_ok(found).take(is_due.into()).boxed()
    }
}

fn found(Heads { index, records: head, .. }: Heads) -> BackupEntry {
    let held = Collection::ALL.into_iter().flat_map(|collection| {
        let file = |(key, bytes)| FoundFile { kind: FileKind::Records, key, bytes, sha256: None };
        head.objects(collection).into_iter().map(move |object| (collection, file(object)))
    });
    let (collections, files) = held.unzip();
    let saved = Saved::Records {
        collections,
        corrections: head.corrections,
        unread_journals: index.unread_journals,
    };
    BackupEntry::with_files(ONLY, saved, files)
}
