//! Finds documents by their file's name, without reading the others.

use std::future::ready;

use futures_util::stream::BoxStream;
use futures_util::{StreamExt, TryStreamExt};
use senn_core::agent::Document;
use senn_core::{Digest, DocumentId, WorkspaceId, text};
use serde::{Deserialize, Serialize};

use super::DocumentRecord;
use crate::aws::Item;
use crate::key::{Key, Kind};
use crate::{Result, Store, Transaction};

const READS_AT_ONCE: usize = 16;

/// Points from a name to one document that has it, for as long as that document exists.
#[derive(Serialize, Deserialize)]
struct Label {
    workspace: WorkspaceId,
    /// The hash of the folded name. Whoever changes folding must write these anew.
    name: Digest,
    document: DocumentId,
}

impl Item for Label {
    fn key(&self) -> Key {
        Kind::File.key(self.workspace, format_args!("{}{}", prefix(self.name), self.document))
    }
}

fn prefix(name: Digest) -> String {
    format!("name/{name}/")
}

impl DocumentRecord {
    /// Stores it for the first time.
    pub(super) fn create(&self, transaction: &mut Transaction) -> Result<()> {
        transaction.create(self)?;
        transaction.overwrite(&self.label())
    }

    /// Belongs in the transaction that removes the document.
    pub(super) fn remove_label(&self, transaction: &mut Transaction) -> Result<()> {
        transaction.remove_if_any(&self.label().key())
    }

    fn label(&self) -> Label {
        let name = Digest::of(text::fold(self.document.file_name.as_str()));
        Label { workspace: self.workspace, name, document: self.document.id }
    }
}

impl Store {
    /// The documents past the id `after` whose name folds to the same as `name`, oldest first.
    pub fn documents_named(
        &self,
        workspace: WorkspaceId,
        name: &str,
        after: Option<&str>,
    ) -> BoxStream<'static, Result<Document>> {
        let (store, after) = (self.clone(), after.unwrap_or_default().to_owned());
        let read = move |label: Label| {
            let store = store.clone();
            async move { store.document(workspace, label.document).await }
        };
        self.range(Kind::File.partition(workspace), &prefix(Digest::of(text::fold(name))))
            .try_filter(move |label: &Label| ready(label.document.to_string() > after))
            .map_ok(read)
            .try_buffered(READS_AT_ONCE)
            .try_filter_map(|record| ready(Ok(record.map(|record| record.document))))
            .boxed()
    }
}
