use bytes::Bytes;
use senn_core::agent::{About, Accepted, Document, GET_TRAINING, JobStatus, Step, Supplier};
use senn_core::owner::{GET_UPLOAD, KNOWLEDGE_BASE};
use senn_core::{Digest, FileName, ObjectId, WorkspaceId};
use serde::{Deserialize, Serialize};

use super::file::Version;
use super::{DocumentRecord, Intent};
use crate::aws::Folder;
use crate::jobs::{Job, Reservation};
use crate::key::Kind;
use crate::{Charge, Result, Store, StoreError, Task, Ticket, Transaction};

/// Keeps a file's item well under DynamoDB's 400 KB.
pub(super) const MOST_PENDING_VERSIONS: usize = 1000;

/// A file's bytes in the bucket, not yet accepted as a document.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Original {
    pub(crate) workspace: WorkspaceId,
    pub(crate) object: ObjectId,
    pub(crate) reservation: Reservation,
    pub(super) file_name: FileName,
    pub(super) size: u64,
    pub(crate) sha256: Digest,
    pub(super) supplier: Supplier,
    #[serde(default)]
    pub(super) intent: Intent,
}

impl Original {
    /// Its size in bytes.
    pub fn size(&self) -> u64 {
        self.size
    }
}

/// All that it takes to accept a document. Nothing has been written yet.
pub struct Acceptance {
    /// The reply to the client.
    pub reply: Accepted,
    /// To be committed with the charge.
    pub effects: Transaction,
    /// To be announced after that.
    pub ticket: Ticket,
}

impl Store {
    /// Stores the bytes that an agent sent. If they are never accepted, the sweeper erases them.
    pub async fn put_original(
        &self,
        workspace: WorkspaceId,
        file_name: FileName,
        bytes: Bytes,
    ) -> Result<Original> {
        let sha256 = Digest::of(&bytes);
        self.put_original_from(Supplier::Agent, workspace, file_name, bytes, sha256).await
    }

    /// The same for any supplier, with the hash of the bytes.
    pub async fn put_original_from(
        &self,
        supplier: Supplier,
        workspace: WorkspaceId,
        file_name: FileName,
        bytes: Bytes,
        sha256: Digest,
    ) -> Result<Original> {
        let key = Folder::Originals.key(workspace, self.new_id());
        let (object, size) = (key.id, bytes.len() as u64);
        let reservation = self.reserve(key).await?;
        self.put_object(key, bytes).await?;
        let intent = Intent { feeds: supplier == Supplier::Inbox, yes: false };
        Ok(Original { workspace, object, reservation, file_name, size, sha256, supplier, intent })
    }

    /// Works out how `original` becomes its file's next version, with a job to ingest it. It is none
    /// if an agent would replace what the owner or the inbox supplied.
    pub async fn plan_acceptance(
        &self,
        original: &Original,
        charge: Charge,
    ) -> Result<Option<Acceptance>> {
        let Original { workspace, supplier, sha256, .. } = *original;
        let mut change = self.file(workspace, &original.file_name).await?;
        let file = &mut change.file;
        if supplier == Supplier::Agent && file.is_protected() {
            return Ok(None);
        }
        if file.pending.len() >= MOST_PENDING_VERSIONS {
            return Err(StoreError::Unavailable("a file has too many versions waiting".into()));
        }

        let (id, now) = (self.new_id(), self.now());
        let ticket = Ticket { workspace, job: self.new_id() };
        let replaces = file.newest().map(|version| version.document);
        file.versions += 1;
        file.pending.push(Version { document: id, supplier, sha256 });
        let document = Document {
            id,
            file_name: original.file_name.clone(),
            version: file.versions,
            replaces,
            processing_step: Step::Queued,
            error: None,
            searchable: false,
            supplied_by: supplier,
            size: original.size,
            about: About::default(),
            warnings: Vec::new(),
            created_at: now,
            updated_at: now,
        };

        let mut effects = self.transaction();
        change.write(&mut effects)?;
        let (job, object, supply) = (ticket.job, original.object, original.intent.supply());
        DocumentRecord {
            document,
            sha256,
            supply,
            has_no_original: false,
            refeed: None,
            workspace,
            job,
            original: object,
            text: None,
        }
        .create(&mut effects)?;
        effects.create(&Job::new(ticket, Task::Training { document: id }, Some(charge), now))?;
        original.reservation.keep(&mut effects)?;
        if matches!(supplier, Supplier::Owner | Supplier::Operator) {
            effects.remove_present(&Kind::Upload.key(workspace, object))?;
        }
        let poll = match supplier {
            Supplier::Agent => GET_TRAINING.row.path_to(id),
            Supplier::Operator => KNOWLEDGE_BASE.poll.row.path_to(id),
            Supplier::Owner | Supplier::Inbox => GET_UPLOAD.row.path_to(id),
        };
        let reply =
            Accepted { job_id: job, document_id: id, status: JobStatus::Queued, poll, replaces };
        Ok(Some(Acceptance { reply, effects, ticket }))
    }
}
