//! The owner's files, which go straight to the bucket, since Lambda takes only 6 MB.

use std::collections::BTreeMap;
use std::time::Duration;

use senn_core::agent::{Document, Supplier};
use senn_core::owner::Upload;
use senn_core::{Digest, FileName, ObjectId, Time, WorkspaceId};
use serde::{Deserialize, Serialize};

use super::{DocumentRecord, Intent, Original};
use crate::aws::{Folder, Item};
use crate::key::{Key, Kind};
use crate::{Result, Store};

const URL_LIFE: Duration = Duration::from_secs(15 * 60);
/// Ends well before the sweeper may erase the object.
const UPLOAD_LIFE: Duration = Duration::from_secs(45 * 60);

#[derive(Serialize, Deserialize)]
struct ExpectedUpload {
    original: Original,
    expires_at: Time,
}

impl Item for ExpectedUpload {
    fn key(&self) -> Key {
        Kind::Upload.key(self.original.workspace, self.original.object)
    }

    fn expires_at(&self) -> Option<Time> {
        Some(self.expires_at)
    }
}

impl Store {
    /// Gives the owner a URL for a file, unless its newest version is no agent's and has that hash.
    pub async fn start_upload(
        &self,
        workspace: WorkspaceId,
        file_name: FileName,
        size: u64,
        sha256: Digest,
        intent: Intent,
    ) -> Result<Upload> {
        if let Some(document_id) =
            self.unchanged_version(workspace, &file_name, sha256, intent).await?
        {
            return Ok(Upload::Unchanged { document_id });
        }
        let (upload_id, url, headers) = self
            .expect_object(Folder::Originals, workspace, file_name, size, sha256, intent)
            .await?;
        Ok(Upload::Expected { upload_id, url, headers })
    }

    /// Opens an upload. Returns its id, and the URL and headers to put the file with.
    pub async fn expect_file(
        &self,
        workspace: WorkspaceId,
        file_name: FileName,
        size: u64,
        sha256: Digest,
    ) -> Result<(ObjectId, String, BTreeMap<String, String>)> {
        self.expect_object(Folder::Originals, workspace, file_name, size, sha256, Intent::default())
            .await
    }

    /// An upload that has arrived, of the same bytes as a document's original.
    pub async fn upload_again(&self, record: &DocumentRecord) -> Result<ObjectId> {
        let (workspace, Document { file_name, size, .. }) = (record.workspace, &record.document);
        let bytes = self.read_object(record.original()).await?;
        let (id, ..) = self.expect_file(workspace, file_name.clone(), *size, record.sha256).await?;
        self.put_object(Folder::Originals.key(workspace, id), bytes).await.map(|()| id)
    }

    pub(crate) async fn expect_object(
        &self,
        folder: Folder,
        workspace: WorkspaceId,
        file_name: FileName,
        size: u64,
        sha256: Digest,
        intent: Intent,
    ) -> Result<(ObjectId, String, BTreeMap<String, String>)> {
        let (key, supplier) = (folder.key(workspace, self.new_id()), uploader(workspace));
        let mut transaction = self.transaction();
        let reservation = self.discard(&mut transaction, workspace, &[key])?;
        let original = Original {
            workspace,
            object: key.id,
            reservation,
            file_name,
            size,
            sha256,
            supplier,
            intent,
        };
        transaction.create(&ExpectedUpload { original, expires_at: self.now() + UPLOAD_LIFE })?;
        self.commit_once(&transaction).await?;
        let (url, headers) = self.presign_put(key, size, URL_LIFE).await?;
        Ok((key.id, url, headers))
    }

    /// The file of an upload that is neither finished nor expired.
    pub async fn open_upload(
        &self,
        workspace: WorkspaceId,
        id: ObjectId,
    ) -> Result<Option<Original>> {
        let upload = self.get::<ExpectedUpload>(&Kind::Upload.key(workspace, id)).await?;
        Ok(upload
            .filter(|upload| upload.expires_at > self.now())
            .map(|upload| upload.value.original))
    }

    /// Whether all of an upload's bytes are in the bucket.
    pub async fn has_arrived(&self, original: &Original) -> Result<bool> {
        let key = Folder::Originals.key(original.workspace, original.object);
        Ok(self.object_size(key).await? == Some(original.size))
    }
}

fn uploader(workspace: WorkspaceId) -> Supplier {
    if workspace == WorkspaceId::KNOWLEDGE_BASE { Supplier::Operator } else { Supplier::Owner }
}
