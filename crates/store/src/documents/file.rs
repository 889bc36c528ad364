//! The order of a file's versions, which is fixed when they are accepted.

use senn_core::agent::Supplier;
use senn_core::{Digest, DocumentId, FileName, WorkspaceId};
use serde::{Deserialize, Serialize};

use super::DocumentRecord;
use crate::aws::{Item, Stored};
use crate::key::{Key, Kind};
use crate::{Intent, Result, Store, Transaction};

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Version {
    pub document: DocumentId,
    pub supplier: Supplier,
    pub sha256: Digest,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct File {
    workspace: WorkspaceId,
    /// The hash of its name, which keeps the key short.
    name: Digest,
    /// How many versions it has had.
    pub versions: u32,
    /// The version that is searched.
    pub live: Option<Version>,
    /// Newer versions that are being ingested, oldest first.
    pub pending: Vec<Version>,
}

impl Item for File {
    fn key(&self) -> Key {
        Kind::File.key(self.workspace, self.name)
    }
}

impl File {
    pub fn newest(&self) -> Option<Version> {
        self.pending.last().copied().or(self.live)
    }

    pub fn is_protected(&self) -> bool {
        self.live.iter().chain(&self.pending).any(|version| version.supplier != Supplier::Agent)
    }

    pub fn is_live(&self, document: DocumentId) -> bool {
        self.live.is_some_and(|live| live.document == document)
    }

    /// Makes `document` the live version, unless a newer one has overtaken it.
    pub fn promote(&mut self, document: DocumentId) {
        if let Some(position) = self.pending.iter().position(|version| version.document == document)
        {
            self.live = self.pending.drain(..=position).next_back();
        }
    }

    pub fn forget(&mut self, document: DocumentId) {
        self.live.take_if(|live| live.document == document);
        self.pending.retain(|version| version.document != document);
    }
}

/// A file as it was read, and a copy to change.
pub struct FileChange {
    read: Option<Stored<File>>,
    pub file: File,
}

impl FileChange {
    pub fn write(&self, transaction: &mut Transaction) -> Result<()> {
        transaction.write(self.read.as_ref(), &self.file)
    }
}

impl Store {
    /// The version of a file that is searched, or else the newest that is on its way.
    pub async fn current_version(
        &self,
        workspace: WorkspaceId,
        name: &FileName,
    ) -> Result<Option<DocumentId>> {
        let file = self.file(workspace, name).await?.file;
        Ok(file.live.or(file.newest()).map(|version| version.document))
    }

    /// The version of a file that is searched.
    pub async fn live_version(
        &self,
        workspace: WorkspaceId,
        name: &FileName,
    ) -> Result<Option<DocumentRecord>> {
        let Some(live) = self.file(workspace, name).await?.file.live else { return Ok(None) };
        self.document(workspace, live.document).await
    }

    /// The newest version of a file, if it has that hash and no agent could replace it. Its tables
    /// then become what `intent` wants.
    pub async fn unchanged_version(
        &self,
        workspace: WorkspaceId,
        name: &FileName,
        sha256: Digest,
        intent: Intent,
    ) -> Result<Option<DocumentId>> {
        let newest = self.file(workspace, name).await?.file.newest();
        let same = newest.filter(|v| v.supplier != Supplier::Agent && v.sha256 == sha256);
        let Some(Version { document, .. }) = same else { return Ok(None) };
        Ok(self.feed_as(workspace, document, intent).await?.then_some(document))
    }

    pub(super) async fn file(&self, workspace: WorkspaceId, name: &FileName) -> Result<FileChange> {
        let name = Digest::of(name.as_str());
        let unknown = File { workspace, name, versions: 0, live: None, pending: Vec::new() };
        let read = self.get::<File>(&unknown.key()).await?;
        Ok(FileChange { file: read.as_deref().cloned().unwrap_or(unknown), read })
    }
}
