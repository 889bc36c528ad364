//! A report from its start to its expiry. It has the id of its job.
//!
//! The item holds the status, and names the last object that a worker made: a draft, and in the end
//! the report. Every such object is litter from the start, due when it can no longer be needed.

mod backup;

use std::collections::BTreeSet;

use bytes::Bytes;
use futures_util::{StreamExt, TryStreamExt};
use senn_core::agent::{
    GET_RESEARCH, JobStatus, Progress, Research, ResearchStarted, ResearchStep, Source,
};
use senn_core::{JobId, ModelTokens, ObjectId, Scope, Time, WorkspaceId, limits};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::aws::{Folder, Item, Stored};
use crate::jobs::{Job, LONGEST_LIFE};
use crate::key::{Key, Kind};
use crate::{Charge, Lease, Result, Store, StoreError, Task, Ticket, Transaction};

/// A report's item.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ReportRecord {
    /// What was asked.
    pub question: String,
    /// The scopes of the token that asked.
    pub may_read: BTreeSet<Scope>,
    /// Those of them that a reader needs too.
    pub drew_on: BTreeSet<Scope>,
    /// Its job's status.
    pub status: JobStatus,
    /// Its job.
    pub job: JobId,
    workspace: WorkspaceId,
    progress: Option<Progress>,
    object: Option<ObjectId>,
    error: Option<String>,
    expires_at: Option<Time>,
}

impl Item for ReportRecord {
    fn key(&self) -> Key {
        Kind::Report.key(self.workspace, self.job)
    }

    fn expires_at(&self) -> Option<Time> {
        self.expires_at
    }
}

/// A finished report.
#[derive(Debug, Serialize, Deserialize)]
pub struct Report {
    /// Its Markdown.
    pub text: String,
    /// What it cites.
    pub citations: Vec<Source>,
}

/// What starting a report would do.
pub struct ResearchPlan {
    /// What the caller is told.
    pub reply: ResearchStarted,
    /// The changes, to be made with the charge.
    pub effects: Transaction,
    /// The job, to announce afterwards.
    pub ticket: Ticket,
}

/// What a finished step leaves beside its draft.
pub struct Checkpoint {
    /// What comes next.
    pub progress: Progress,
    /// The scopes that the step drew on.
    pub drew_on: BTreeSet<Scope>,
    /// What a model read and wrote for it.
    pub model_tokens: ModelTokens,
}

impl Store {
    /// Works out the job and the item of a new report.
    pub fn plan_research(
        &self,
        question: &str,
        may_read: BTreeSet<Scope>,
        charge: Charge,
    ) -> Result<ResearchPlan> {
        let (workspace, job, status) = (charge.payer.workspace, self.new_id(), JobStatus::Queued);
        let ticket = Ticket { workspace, job };
        let mut effects = self.transaction();
        effects.create(&Job::new(ticket, Task::Research, Some(charge), self.now()))?;
        effects.create(&ReportRecord {
            question: question.into(),
            may_read,
            drew_on: BTreeSet::new(),
            status,
            workspace,
            job,
            progress: None,
            object: None,
            error: None,
            expires_at: None,
        })?;
        let reply = ResearchStarted { job_id: job, status, poll: GET_RESEARCH.row.path_to(job) };
        Ok(ResearchPlan { reply, effects, ticket })
    }

    /// The item of a report that is under way, or is still kept.
    pub async fn report(&self, workspace: WorkspaceId, job: JobId) -> Result<Option<ReportRecord>> {
        let read = self.get::<ReportRecord>(&Kind::Report.key(workspace, job)).await?;
        Ok(read.map(|read| read.value).filter(|record| self.is_kept(record)))
    }

    /// The last `count` reports, less those that have expired, newest first.
    pub async fn last_reports(
        &self,
        workspace: WorkspaceId,
        count: u16,
    ) -> Result<Vec<ReportRecord>> {
        let all = [JobId::first_at(Time::from_millis(0)).to_string(), "~".into()];
        let records = self.backwards(Kind::Report.partition(workspace), all, count.into());
        let mut records: Vec<_> = records.take(count.into()).try_collect().await?;
        records.retain(|record| self.is_kept(record));
        Ok(records)
    }

    fn is_kept(&self, record: &ReportRecord) -> bool {
        record.expires_at.is_none_or(|end| end > self.now())
    }

    /// What a poll is told of `record`.
    pub async fn research(&self, record: ReportRecord) -> Result<Research> {
        let finished: Option<Report> = match record.status {
            JobStatus::Succeeded => self.read_work(&record).await?,
            _ => None,
        };
        let (report, citations) = finished.map(|report| (report.text, report.citations)).unzip();
        let ReportRecord { job: job_id, status, progress, error, expires_at, .. } = record;
        let citations = citations.unwrap_or_default();
        Ok(Research { job_id, status, progress, report, citations, error, expires_at })
    }

    /// Shows a leased report as running. Returns it, with the draft that an earlier attempt left.
    pub async fn begin_research<Draft: DeserializeOwned>(
        &self,
        lease: &Lease,
    ) -> Result<(ReportRecord, Option<Draft>)> {
        let read = self.leased_report(lease).await?;
        let progress = read.progress.or(Some(Progress::at(ResearchStep::Planning)));
        let running = ReportRecord { status: JobStatus::Running, progress, ..read.value.clone() };
        let mut transaction = self.transaction();
        transaction.require_unchanged(&lease.0)?;
        transaction.write(Some(&read), &running)?;
        self.commit(&transaction).await?;
        let draft = self.read_work(&running).await?;
        Ok((running, draft))
    }

    /// Makes `draft` what the next attempt starts from.
    pub async fn save_draft(
        &self,
        lease: &Lease,
        draft: &impl Serialize,
        checkpoint: Checkpoint,
    ) -> Result<()> {
        let read = self.leased_report(lease).await?;
        let key = Folder::Reports.key(read.workspace, self.new_id());
        self.put_for_a_while(key, encode(draft)?, LONGEST_LIFE).await?;
        let saved = ReportRecord {
            drew_on: &read.drew_on | &checkpoint.drew_on,
            progress: Some(checkpoint.progress),
            object: Some(key.id),
            ..read.value.clone()
        };
        let mut transaction = self.transaction();
        transaction.require_unchanged(&lease.0)?;
        transaction.write(Some(&read), &saved)?;
        if let Some(charge) = lease.0.charge {
            self.note_model_use(&mut transaction, charge, checkpoint.model_tokens)?;
        }
        self.commit(&transaction).await
    }

    /// One transaction makes the report readable and ends its job.
    pub async fn finish_research(&self, lease: &Lease, report: &Report) -> Result<()> {
        let read = self.leased_report(lease).await?;
        let key = Folder::Reports.key(read.workspace, self.new_id());
        self.put_for_a_while(key, encode(report)?, limits::REPORT_LIFE).await?;
        let ended = self.ended(&read, JobStatus::Succeeded);
        let mut transaction = self.transaction();
        transaction.remove(&lease.0)?;
        transaction.write(Some(&read), &ReportRecord { object: Some(key.id), ..ended })?;
        self.commit(&transaction).await
    }

    pub(crate) async fn fail_research(
        &self,
        transaction: &mut Transaction,
        lease: &Lease,
        reason: &str,
    ) -> Result<()> {
        let read = self.leased_report(lease).await?;
        let ended = self.ended(&read, JobStatus::Failed);
        transaction.write(Some(&read), &ReportRecord { error: Some(reason.into()), ..ended })
    }

    fn ended(&self, record: &ReportRecord, status: JobStatus) -> ReportRecord {
        let expires_at = Some(self.now() + limits::REPORT_LIFE);
        ReportRecord { status, progress: None, object: None, expires_at, ..record.clone() }
    }

    async fn read_work<T: DeserializeOwned>(&self, record: &ReportRecord) -> Result<Option<T>> {
        let Some(object) = record.object else { return Ok(None) };
        let key = Folder::Reports.key(record.workspace, object);
        // The decoder's own message is left out, as it may quote a user's text.
        serde_json::from_slice(&self.read_object(key).await?).map_err(|_| StoreError::Missing(key))
    }

    /// A report is erased only after its job, so if it is missing, the lease is lost.
    async fn leased_report(&self, lease: &Lease) -> Result<Stored<ReportRecord>> {
        let key = Kind::Report.key(lease.workspace(), lease.0.ticket.job);
        self.get(&key).await?.ok_or(StoreError::Stale(Kind::Job))
    }
}

fn encode(work: &impl Serialize) -> Result<Bytes> {
    let bytes = serde_json::to_vec(work).map(Bytes::from);
    bytes.map_err(|_| StoreError::Broken("a report cannot be encoded".into()))
}
