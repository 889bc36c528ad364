//! Reports in a backup. One that is under way is saved as failed. If a restore went on
//! writing it, a made-up backup could order reports for free.

use senn_core::agent::{JobStatus, Research};
use senn_core::owner::{Saved, SavedReport};
use senn_core::{JobId, WorkspaceId, limits, messages};

use super::{Report, ReportRecord, encode};
use crate::aws::Folder;
use crate::backup::{BackupEntry, Saveable, unless_restored};
use crate::key::Kind;
use crate::{Flaw, Result, Store, StoreError};

impl Saveable for ReportRecord {
    const KIND: Kind = Kind::Report;

    async fn save(self, store: Store) -> Result<Option<BackupEntry>> {
        let expires_at = self.expires_at.unwrap_or(store.now() + limits::REPORT_LIFE);
        if expires_at <= store.now() {
            return Ok(None);
        }
        let (question, drew_on) = (self.question.clone(), self.drew_on.clone());
        let was_finished = self.status == JobStatus::Succeeded;
        let Research { job_id, status, report, citations, error, .. } =
            match store.research(self.clone()).await {
                Err(StoreError::Missing(_)) => store.research(lost(self)).await?,
                research => research?,
            };
        let is_lost = was_finished && report.is_none();
        let flaws = Vec::from_iter(
            is_lost.then(|| Flaw::Report { job: job_id, question: question.clone() }),
        );
        let error =
            if status.has_ended() { error } else { Some(messages::UNFINISHED_REPORT.into()) };
        let saved = SavedReport { job_id, question, drew_on, report, citations, error, expires_at };
        Ok(Some(BackupEntry { flaws, ..BackupEntry::new(Saved::Report(saved), []) }))
    }
}

impl Store {
    /// Marks a report as failed whose object is lost.
    pub async fn fail_lost_report(&self, workspace: WorkspaceId, job: JobId) -> Result<()> {
        let Some(read) = self.get::<ReportRecord>(&Kind::Report.key(workspace, job)).await? else {
            return Ok(());
        };
        self.write(Some(&read), lost(read.value.clone())).await.map(drop)
    }

    /// Stores a report of a backup until it would have expired, unless it is there.
    pub async fn restore_report(&self, workspace: WorkspaceId, saved: SavedReport) -> Result<()> {
        let SavedReport { job_id: job, question, drew_on, report, citations, error, .. } = saved;
        let life = saved.expires_at.since(self.now()).min(limits::REPORT_LIFE);
        if life.is_zero() {
            return Ok(());
        }
        let expires_at = Some(saved.expires_at.min(self.now() + life));
        let (mut status, mut object) = (JobStatus::Failed, None);
        if let Some(text) = report {
            let key = Folder::Reports.key(workspace, self.new_id());
            self.put_for_a_while(key, encode(&Report { text, citations })?, life).await?;
            (status, object) = (JobStatus::Succeeded, Some(key.id));
        }
        let record = ReportRecord {
            question,
            may_read: drew_on.clone(),
            drew_on,
            status,
            workspace,
            job,
            progress: None,
            object,
            error,
            expires_at,
        };
        unless_restored(self.write(None, record).await.map(drop), Kind::Report)
    }
}

fn lost(record: ReportRecord) -> ReportRecord {
    ReportRecord {
        status: JobStatus::Failed,
        object: None,
        error: Some(messages::LOST_REPORT.into()),
        ..record
    }
}
