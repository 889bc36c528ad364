//! An import from its start to its report. It has the id of its upload, so it can start only once.

use std::time::Duration;

use bytes::Bytes;
use futures_util::try_join;
use senn_core::agent::JobStatus;
use senn_core::owner::{Counts, GET_IMPORT, Import, NewImport, Report};
use senn_core::{Digest, DocumentId, ObjectId, Time, WorkspaceId};
use serde::{Deserialize, Serialize};

use super::Alteration;
use crate::aws::{Folder, Item, Stored};
use crate::backoff::while_leased;
use crate::jobs::Job;
use crate::key::{Key, Kind};
use crate::{
    Fed, Lease, ObjectKey, Original, Queue, Result, Store, StoreError, Task, Ticket, Transaction,
};

/// How long an import can be looked at once it has ended.
const KEPT_FOR: Duration = Duration::from_secs(24 * 60 * 60);

/// An import, and where its objects are.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ImportRecord {
    /// What was asked for.
    pub request: NewImport,
    /// The hash that its file should have.
    pub sha256: Digest,
    /// When it was started.
    pub created_at: Time,
    workspace: WorkspaceId,
    status: JobStatus,
    counts: Option<Counts>,
    error: Option<String>,
    report: Option<ObjectId>,
    expires_at: Option<Time>,
}

impl Item for ImportRecord {
    fn key(&self) -> Key {
        Kind::Import.key(self.workspace, self.request.upload_id)
    }

    fn expires_at(&self) -> Option<Time> {
        self.expires_at
    }
}

impl ImportRecord {
    /// Where its file is, until it ends.
    pub fn file(&self) -> ObjectKey {
        Folder::Originals.key(self.workspace, self.request.upload_id)
    }
}

/// What a worker made of a file.
pub struct ImportOutcome {
    /// What it changes, or why it fails.
    pub result: Result<Counts, String>,
    /// The whole report, which can be far larger than an item or a reply.
    pub report: Bytes,
    /// The records afterwards, unless they stay as they are.
    pub alteration: Option<Alteration>,
    /// The uploaded document whose mapping it corrects, and what that now feeds.
    pub remapped: Option<(DocumentId, Fed)>,
}

impl Store {
    /// Queues the import of an uploaded file, unless the upload has been used meanwhile.
    pub async fn start_import(&self, original: &Original, request: NewImport) -> Result<()> {
        let (workspace, import, now) = (original.workspace, original.object, self.now());
        let ticket = Ticket { workspace, job: self.new_id() };
        let mut transaction = self.transaction();
        transaction.remove_present(&Kind::Upload.key(workspace, import))?;
        original.reservation.keep(&mut transaction)?;
        transaction.create(&Job::new(ticket, Task::Import { import }, None, now))?;
        transaction.create(&ImportRecord {
            request,
            sha256: original.sha256,
            created_at: now,
            workspace,
            status: JobStatus::Queued,
            counts: None,
            error: None,
            report: None,
            expires_at: None,
        })?;
        match self.commit(&transaction).await {
            Ok(()) => self.announce(Queue::Training, ticket).await,
            Err(StoreError::Stale(Kind::Upload)) => {}
            Err(error) => return Err(error),
        }
        Ok(())
    }

    /// An import that is under way, or has ended in the last day.
    pub async fn import(&self, workspace: WorkspaceId, id: ObjectId) -> Result<Option<Import>> {
        let read = self.get::<ImportRecord>(&Kind::Import.key(workspace, id)).await?;
        let Some(read) = read.filter(|read| read.expires_at.is_none_or(|end| end > self.now()))
        else {
            return Ok(None);
        };
        let ImportRecord { request, status, counts, error, report, created_at, .. } = read.value;
        let report_url = match report {
            Some(object) => Some(self.presign_get(Folder::Downloads.key(workspace, object)).await?),
            None => None,
        };
        let poll = GET_IMPORT.row.path_to(id);
        Ok(Some(Import { id, request, status, poll, counts, error, report_url, created_at }))
    }

    /// What an import's `report_url` gives.
    pub async fn import_report(
        &self,
        workspace: WorkspaceId,
        id: ObjectId,
    ) -> Result<Option<Report>> {
        let read = self.get::<ImportRecord>(&Kind::Import.key(workspace, id)).await?;
        let Some(object) = read.and_then(|read| read.report) else { return Ok(None) };
        let bytes = self.read_object(Folder::Downloads.key(workspace, object)).await?;
        let damaged = |_| StoreError::Broken("an import's report is damaged".into());
        serde_json::from_slice(&bytes).map(Some).map_err(damaged)
    }

    /// Shows a leased import as running, and returns it.
    pub async fn begin_import(&self, lease: &Lease, id: ObjectId) -> Result<ImportRecord> {
        let read = self.leased_import(lease.workspace(), id).await?;
        let running = ImportRecord { status: JobStatus::Running, ..read.value.clone() };
        let mut transaction = self.transaction();
        transaction.require_unchanged(&lease.0)?;
        transaction.write(Some(&read), &running)?;
        self.commit(&transaction).await.map(|()| running)
    }

    /// One transaction alters the records, stores the outcome and ends the job.
    pub async fn finish_import(
        &self,
        lease: &Lease,
        id: ObjectId,
        outcome: ImportOutcome,
    ) -> Result<()> {
        let ImportOutcome { result, report, alteration, remapped } = outcome;
        let read = self.leased_import(lease.workspace(), id).await?;
        let (report, mut staged) = try_join!(
            self.put_download(lease.workspace(), report, KEPT_FOR),
            self.stage_any(alteration.as_ref())
        )?;
        staged.iter_mut().for_each(|staged| staged.import_started_at = Some(read.created_at));
        while_leased(|| async {
            let mut transaction = self.transaction();
            transaction.remove(&lease.0)?;
            self.end_import(&mut transaction, &read, result.clone(), Some(report.id))?;
            match (&remapped, &staged) {
                (Some((document, fed)), _) => {
                    self.feed_anew(
                        &mut transaction,
                        read.workspace,
                        *document,
                        fed,
                        staged.as_ref(),
                    )
                    .await?
                }
                (None, Some(staged)) => drop(self.switch_to(&mut transaction, staged).await?),
                (None, None) => {}
            }
            self.commit(&transaction).await
        })
        .await
    }

    pub(crate) async fn fail_import(
        &self,
        transaction: &mut Transaction,
        workspace: WorkspaceId,
        id: ObjectId,
        reason: &str,
    ) -> Result<()> {
        let read = self.leased_import(workspace, id).await?;
        self.end_import(transaction, &read, Err(reason.into()), None)
    }

    fn end_import(
        &self,
        transaction: &mut Transaction,
        read: &Stored<ImportRecord>,
        result: Result<Counts, String>,
        report: Option<ObjectId>,
    ) -> Result<()> {
        let ended = ImportRecord {
            status: if result.is_ok() { JobStatus::Succeeded } else { JobStatus::Failed },
            counts: result.as_ref().ok().copied(),
            error: result.err(),
            report,
            expires_at: Some(self.now() + KEPT_FOR),
            ..read.value.clone()
        };
        transaction.write(Some(read), &ended)?;
        self.discard(transaction, read.workspace, &[read.file()]).map(drop)
    }

    /// An import is erased only after its job, so if it is missing, the lease is lost.
    async fn leased_import(
        &self,
        workspace: WorkspaceId,
        id: ObjectId,
    ) -> Result<Stored<ImportRecord>> {
        self.get(&Kind::Import.key(workspace, id)).await?.ok_or(StoreError::Stale(Kind::Job))
    }
}
