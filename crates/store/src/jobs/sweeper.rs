use std::time::Duration;

use futures_util::StreamExt;
use senn_core::Time;

use super::job::{DELIVERY_TIME, Job, Lease, Ticket};
use crate::aws::Stored;
use crate::key::{Key, Kind};
use crate::{Result, Store, StoreError};

const AT_ONCE: usize = 16;
/// Short, since no message announces the next step of a long reindex: it waits to be chased.
const CHASE_EVERY: Duration = Duration::from_secs(2);
const SWEEP_EVERY: Duration = Duration::from_secs(60);

impl Store {
    /// Resends overdue jobs, fails and refunds hopeless ones, erases what nothing refers to, and
    /// sends the inbox's results that are left.
    ///
    /// One item's failure holds up no other. Sweeps may overlap, or stop at any point.
    pub async fn sweep(&self) -> Result<()> {
        self.chase_jobs().await.and(self.clear_up().await)
    }

    /// Sweeps for as long as it is polled. Jobs are chased apart, so that no erasure holds them up.
    pub async fn keep_sweeping(self) {
        tokio::join!(
            repeat(CHASE_EVERY, || self.chase_jobs()),
            repeat(SWEEP_EVERY, || self.clear_up())
        );
    }

    /// The part of a sweep that sees to jobs.
    pub async fn chase_jobs(&self) -> Result<()> {
        self.each_due(Kind::Job, self.now(), |key| self.chase_if_due(key)).await
    }

    /// Resends every open job without waiting for its lease. For a process that knows itself to be
    /// the only worker, when it starts. A job's day begins anew, as no worker ran meanwhile.
    pub async fn resume_jobs(&self) -> Result<()> {
        let resume = |key| async move {
            let Some(mut job) = self.get::<Job>(&key).await? else { return Ok(()) };
            job.value.created_at = self.now();
            self.chase(job).await
        };
        self.each_due(Kind::Job, Time::from_millis(i64::MAX), resume).await
    }

    /// Makes every open job due, and ends each lease without counting its attempt. For the only
    /// process with workers, when it has itself broken their work off.
    pub async fn take_back_jobs(&self) -> Result<()> {
        let take_back = |key| async move {
            let Some(job) = self.get::<Job>(&key).await? else { return Ok(()) };
            let (attempts, due_at) = (job.attempts - u32::from(job.leased), self.now());
            self.write(Some(&job), Job { attempts, leased: false, due_at, ..*job }).await.map(drop)
        };
        self.each_due(Kind::Job, Time::from_millis(i64::MAX), take_back).await
    }

    async fn clear_up(&self) -> Result<()> {
        let now = self.now();
        let litter = self.each_due(Kind::Litter, now, |key| self.clear_litter(key)).await;
        // Last, as an erasure may have ended a document that a notice waits for.
        litter.and(self.each_due(Kind::Notice, now, |key| self.send_notice(key)).await)
    }

    async fn each_due<Visit: Future<Output = Result<()>>>(
        &self,
        kind: Kind,
        time: Time,
        visit: impl Fn(Key) -> Visit,
    ) -> Result<()> {
        let visit = &visit;
        let visits = self.due(kind, time).map(|key| async move { visit(key?).await });
        let mut outcomes = visits.buffer_unordered(AT_ONCE);
        let mut overall = Ok(());
        while let Some(outcome) = outcomes.next().await {
            // A stale item has been seen to by a worker or another sweep.
            if let Err(error) = outcome
                && !matches!(error, StoreError::Stale(_))
            {
                tracing::error!(%kind, %error, "an item could not be swept");
                overall = Err(error);
            }
        }
        overall
    }

    async fn chase_if_due(&self, key: Key) -> Result<()> {
        match self.get::<Job>(&key).await? {
            Some(job) if job.due_at <= self.now() => self.chase(job).await,
            _ => Ok(()),
        }
    }

    async fn chase(&self, job: Stored<Job>) -> Result<()> {
        let now = self.now();
        let waiting_seconds = now.since(job.created_at).as_secs();
        let Ticket { workspace, job: id } = job.ticket;
        tracing::info!(%workspace, job = %id, waiting_seconds, "the job is overdue");
        if let Some(reason) = job.reason_to_give_up(now) {
            return self.fail(&Lease(job), reason).await;
        }
        // A job behind a long queue is resent ever more rarely, so as not to lengthen it.
        let pause = (now.since(job.created_at) / 2).clamp(DELIVERY_TIME, 30 * DELIVERY_TIME);
        self.write(Some(&job), Job { leased: false, due_at: now + pause, ..*job }).await?;
        self.send(job.task.queue(), job.ticket).await
    }
}

/// Each failure has been logged, and would only be logged again if it were repeated soon.
async fn repeat<Part: Future<Output = Result<()>>>(pause: Duration, part: impl Fn() -> Part) {
    loop {
        let pause = if Box::pin(part()).await.is_ok() { pause } else { SWEEP_EVERY };
        tokio::time::sleep(pause).await;
    }
}
