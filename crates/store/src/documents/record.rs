use futures_util::stream::BoxStream;
use futures_util::{StreamExt, TryStreamExt};
use senn_core::agent::{Document, JobStatus, Step, Supplier, Training};
use senn_core::owner::{Supply, Uploading};
use senn_core::{Digest, DocumentId, JobId, ObjectId, Time, WorkspaceId, limits};
use serde::{Deserialize, Serialize};

use crate::aws::{Count, Folder, Item, Stored, hour_of};
use crate::key::{Key, Kind};
use crate::{ObjectKey, Result, Store};

/// The counters of writes to documents, by the hour in which the document was accepted.
pub(super) const EDITS: &str = "documents";

/// A document, and where its objects are.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DocumentRecord {
    /// What the API shows of it.
    pub document: Document,
    /// The hash that its original should have.
    pub sha256: Digest,
    /// What it has to do with the records.
    #[serde(default)]
    pub supply: Supply,
    /// Whether a repair has found its original lost.
    #[serde(default)]
    pub has_no_original: bool,
    #[serde(default)]
    pub(super) refeed: Option<Refeed>,
    pub(super) workspace: WorkspaceId,
    pub(super) job: JobId,
    pub(super) original: ObjectId,
    pub(super) text: Option<Text>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Text {
    pub object: ObjectId,
    pub bytes: u64,
}

/// A job that feeds a ready document's tables to the collections anew. Success leaves none.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Refeed {
    Running(JobId),
    Failed(String),
}

impl Item for DocumentRecord {
    fn key(&self) -> Key {
        Kind::Document.key(self.workspace, self.document.id)
    }

    fn count(&self, now: Time) -> Option<Count> {
        let group = hour_of(self.document.id.made_at());
        Some(Count::new(EDITS, self.workspace, now, group, [1, 0, 0, 0]))
    }
}

impl DocumentRecord {
    /// Where its original is.
    pub fn original(&self) -> ObjectKey {
        Folder::Originals.key(self.workspace, self.original)
    }

    /// Bytes in its text, once it is ready.
    pub fn text_bytes(&self) -> Option<u64> {
        self.text.map(|text| text.bytes)
    }

    /// Whether it is ready and has lost its text, which a reindex reads anew.
    pub(super) fn lacks_text(&self) -> bool {
        self.document.processing_step == Step::Ready && self.text.is_none()
    }

    /// The state of its ingest.
    pub fn into_training(self) -> Training {
        let Document { id, file_name, processing_step, error, warnings, .. } = self.document;
        let status = processing_step.status();
        Training {
            job_id: self.job,
            document_id: id,
            file_name,
            status,
            processing_step,
            error,
            warnings,
        }
    }

    /// The same for its owner, with what its tables have become.
    pub fn into_uploading(mut self) -> Uploading {
        let (refeed, feeding) = (self.refeed.take(), self.supply.report.take().unwrap_or_default());
        let training = match (refeed, self.into_training()) {
            (Some(Refeed::Running(_)), ingest) => Training { status: JobStatus::Running, ..ingest },
            (Some(Refeed::Failed(reason)), ingest) => {
                Training { status: JobStatus::Failed, error: Some(reason), ..ingest }
            }
            (None, ingest) => ingest,
        };
        Uploading { training, feeding }
    }

    /// Where its text is, once it is ready.
    pub fn text_key(&self) -> Option<ObjectKey> {
        self.text.map(|text| Folder::Texts.key(self.workspace, text.object))
    }

    pub(super) fn changed(&self, now: Time, change: impl FnOnce(&mut Document)) -> Self {
        let mut record = self.clone();
        change(&mut record.document);
        record.document.updated_at = now;
        record
    }
}

impl Store {
    /// One version of a file.
    pub async fn document(
        &self,
        workspace: WorkspaceId,
        id: DocumentId,
    ) -> Result<Option<DocumentRecord>> {
        Ok(self.stored_document(workspace, id).await?.map(|read| read.value))
    }

    /// A workspace's documents, oldest first.
    pub fn documents(
        &self,
        workspace: WorkspaceId,
        after: Option<&str>,
        expected: Option<i32>,
    ) -> BoxStream<'static, Result<Document>> {
        let records =
            self.partition(Kind::Document.partition(workspace), after.map(Into::into), expected);
        records.map_ok(|record: DocumentRecord| record.document).boxed()
    }

    /// The searchable document that has these very bytes and is no agent's.
    pub async fn document_with(
        &self,
        workspace: WorkspaceId,
        sha256: Digest,
    ) -> Result<Option<DocumentRecord>> {
        let is_it = |record: &DocumentRecord| {
            let Document { searchable, supplied_by, .. } = record.document;
            std::future::ready(
                searchable && supplied_by != Supplier::Agent && record.sha256 == sha256,
            )
        };
        self.partition(Kind::Document.partition(workspace), None, None)
            .try_filter(is_it)
            .try_next()
            .await
    }

    /// As much of a ready document's text as one reply holds, from the byte `offset` on. It is none
    /// if no character starts there.
    pub async fn read_text(&self, record: &DocumentRecord, offset: u64) -> Result<Option<String>> {
        let text = record.text_key().zip(record.text_bytes());
        let Some((key, bytes)) = text.filter(|(_, bytes)| offset < *bytes) else { return Ok(None) };
        let part =
            self.read_range(key, Some(offset..bytes.min(offset + limits::CONTENT_BYTES))).await?;
        let whole_characters = part.utf8_chunks().next().map(|chunk| chunk.valid().to_owned());
        Ok(whole_characters.filter(|text| !text.is_empty()))
    }

    /// All of a ready document's text.
    pub async fn read_whole_text(&self, record: &DocumentRecord) -> Result<String> {
        let Some(key) = record.text_key() else { return Ok(String::new()) };
        Ok(String::from_utf8_lossy(&self.read_object(key).await?).into())
    }

    pub(super) async fn stored_document(
        &self,
        workspace: WorkspaceId,
        id: DocumentId,
    ) -> Result<Option<Stored<DocumentRecord>>> {
        self.get(&Kind::Document.key(workspace, id)).await
    }
}
