//! A job is its own outbox: it is stored with the request that caused it, and stays in the due
//! index until the transaction that records its outcome removes it.

use std::time::Duration;

use senn_core::{DocumentId, Guid, JobId, ObjectId, Time, WorkspaceId, messages};
use serde::{Deserialize, Serialize};

use super::JobError;
use crate::aws::{Item, Stored};
use crate::backoff::while_leased;
use crate::key::{DUE_SHARDS, Due, Key, Kind};
use crate::{Charge, Queue, Result, Store, Transaction};

/// A worker's timeout in the template: no invocation outlives a lease that it took.
const LEASE_TIME: Duration = Duration::from_secs(300);
const MOST_ATTEMPTS: u32 = 5;
pub const LONGEST_LIFE: Duration = Duration::from_secs(24 * 60 * 60);
/// How long a request waits for the queue. Its job is stored by then, so the sweeper can take over.
const ANNOUNCING_TIME: Duration = Duration::from_secs(2);
/// How long a message gets to arrive before the sweeper sends another.
pub const DELIVERY_TIME: Duration = Duration::from_secs(60);

/// What a job is to do.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Task {
    /// Make a document searchable.
    Training {
        /// The document.
        document: DocumentId,
    },
    /// Let a ready document's tables feed the collections anew.
    Feed {
        /// The document.
        document: DocumentId,
    },
    /// Merge segments of the workspace's index.
    Merge,
    /// Take the rebuilding of that index one step on.
    Reindex,
    /// Write the report that has the job's id.
    Research,
    /// Check a file of records, and bring them into their collection.
    Import {
        /// The import.
        import: ObjectId,
    },
    /// Read the tools of a command or of a coded server.
    Refresh {
        /// The server.
        server: Guid,
    },
}

impl Task {
    /// The queue whose worker does it.
    pub fn queue(self) -> Queue {
        match self {
            Self::Training { .. }
            | Self::Feed { .. }
            | Self::Merge
            | Self::Reindex
            | Self::Import { .. } => Queue::Training,
            Self::Research => Queue::Research,
            Self::Refresh { .. } => Queue::Refresh,
        }
    }
}

/// The body of a queue message. It only says where to look, so it can come late or twice.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Ticket {
    /// The job's workspace.
    pub workspace: WorkspaceId,
    /// The job.
    pub job: JobId,
}

impl Ticket {
    pub(crate) fn key(self) -> Key {
        Kind::Job.key(self.workspace, self.job)
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Job {
    pub ticket: Ticket,
    pub task: Task,
    /// What is refunded if it fails.
    pub charge: Option<Charge>,
    pub created_at: Time,
    pub attempts: u32,
    /// Whether a worker holds it, until `due_at`.
    pub leased: bool,
    pub due_at: Time,
}

impl Item for Job {
    fn key(&self) -> Key {
        self.ticket.key()
    }

    fn due(&self) -> Option<Due> {
        Some(Due { shard: self.ticket.job.shard(DUE_SHARDS), at: self.due_at })
    }
}

impl Job {
    pub fn new(ticket: Ticket, task: Task, charge: Option<Charge>, now: Time) -> Self {
        let due_at = now + DELIVERY_TIME;
        Self { ticket, task, charge, created_at: now, attempts: 0, leased: false, due_at }
    }

    pub(super) fn reason_to_give_up(&self, now: Time) -> Option<&'static str> {
        if self.attempts >= MOST_ATTEMPTS {
            return Some(messages::BROKE_OFF);
        }
        let too_old = now.since(self.created_at) >= LONGEST_LIFE;
        too_old.then_some(messages::NEVER_FINISHED)
    }
}

/// A worker's hold on a job. Every write that the worker makes fails once it is lost.
#[derive(Clone, Debug)]
pub struct Lease(pub(crate) Stored<Job>);

impl Lease {
    /// The job's workspace.
    pub fn workspace(&self) -> WorkspaceId {
        self.0.ticket.workspace
    }

    /// The job.
    pub fn job(&self) -> JobId {
        self.0.ticket.job
    }

    /// The attempts so far, with this one.
    pub fn attempts(&self) -> u32 {
        self.0.attempts
    }

    /// What to do.
    pub fn task(&self) -> Task {
        self.0.task
    }
}

impl Store {
    /// Tells the worker of its task's queue of a stored job. If that fails, the sweeper will.
    pub async fn announce(&self, queue: Queue, ticket: Ticket) {
        let error = match tokio::time::timeout(ANNOUNCING_TIME, self.send(queue, ticket)).await {
            Ok(Ok(())) => return,
            Ok(Err(error)) => error.to_string(),
            Err(elapsed) => elapsed.to_string(),
        };
        tracing::warn!(job = %ticket.job, error, "the job is left to the sweeper");
    }

    /// Takes a job and counts the attempt, unless it has ended or another worker holds it.
    pub async fn lease(&self, ticket: Ticket) -> Result<Option<Lease>> {
        let Some(job) = self.get::<Job>(&ticket.key()).await? else { return Ok(None) };
        let now = self.now();
        if job.leased && now < job.due_at {
            return Ok(None);
        }
        if let Some(reason) = job.reason_to_give_up(now) {
            return self.fail(&Lease(job), reason).await.map(|()| None);
        }
        let (attempts, due_at) = (job.attempts + 1, now + LEASE_TIME);
        Ok(Some(Lease(
            self.write(Some(&job), Job { attempts, leased: true, due_at, ..*job }).await?,
        )))
    }

    /// Ends a job without a result, and refunds it. Whoever polls it reads `reason`.
    pub async fn fail(&self, lease: &Lease, reason: &str) -> Result<()> {
        while_leased(|| async {
            let mut transaction = self.transaction();
            self.cancel(&mut transaction, &lease.0)?;
            match lease.task() {
                Task::Training { document } => {
                    self.fail_training(&mut transaction, lease.workspace(), document, reason)
                        .await?;
                }
                Task::Feed { document } => {
                    self.fail_feed(&mut transaction, lease.workspace(), document, reason).await?
                }
                Task::Import { import } => {
                    self.fail_import(&mut transaction, lease.workspace(), import, reason).await?;
                }
                Task::Reindex => {
                    self.fail_reindex(&mut transaction, lease.workspace(), reason).await?
                }
                Task::Research => self.fail_research(&mut transaction, lease, reason).await?,
                Task::Refresh { server } => {
                    self.fail_refresh(&mut transaction, lease, server, reason).await?
                }
                Task::Merge => self.abandon_merge(&mut transaction, lease.workspace()).await?,
            }
            self.commit(&transaction).await
        })
        .await?;
        tracing::warn!(job = %lease.0.ticket.job, attempts = lease.0.attempts, "the job failed");
        Ok(())
    }

    pub(crate) fn cancel(&self, transaction: &mut Transaction, job: &Stored<Job>) -> Result<()> {
        transaction.remove(job)?;
        job.charge.map_or(Ok(()), |charge| self.refund(transaction, charge))
    }

    /// Gives a job back after an attempt that ended in `error`. Each pause is longer than the last.
    pub(super) async fn release(&self, lease: &Lease, error: &JobError) -> Result<()> {
        let due_at = self.now() + DELIVERY_TIME * lease.0.attempts;
        let attempts = lease.0.attempts - u32::from(error.is_interruption());
        self.write(Some(&lease.0), Job { attempts, leased: false, due_at, ..*lease.0 })
            .await
            .map(drop)
    }
}
