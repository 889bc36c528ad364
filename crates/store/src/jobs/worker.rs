//! What every worker does with a batch of messages, whatever its jobs are.

use std::time::Duration;

use aws_lambda_events::sqs::{SqsBatchResponse, SqsEvent};
use senn_core::Time;
use tracing::Instrument;

use super::{JobResult, Lease, Ticket};
use crate::Store;

/// No job starts later than this into a batch, so that each has most of the invocation to itself.
const STARTING_TIME: Duration = Duration::from_secs(60);

impl Store {
    /// Runs `work` on each message's job, and reports the messages that must come again.
    ///
    /// Jobs are leased one at a time, so a file that kills the worker costs no other an attempt.
    /// `work` may return a job that it has created, which then runs at once and not behind the queue.
    pub async fn work_on<Work: Future<Output = JobResult<Option<Ticket>>>>(
        &self,
        event: SqsEvent,
        work: impl Fn(Lease) -> Work,
    ) -> SqsBatchResponse {
        let last_start = self.now() + STARTING_TIME;
        let mut response = SqsBatchResponse::default();
        for message in event.records {
            let id = message.message_id.unwrap_or_default();
            let Ok(ticket) = serde_json::from_str(&message.body.unwrap_or_default()) else {
                tracing::error!(message_id = id, "the message names no job");
                response.add_failure(id);
                continue;
            };
            // A job that is not started is left to the sweeper. Its message would otherwise count
            // as failed, and behind slow files end among the dead letters.
            if self.now() <= last_start && !self.work_through(ticket, &work, last_start).await {
                response.add_failure(id);
            }
        }
        response
    }

    /// Says whether the ticket's message is done with. The sweeper answers for the jobs that follow.
    async fn work_through<Work: Future<Output = JobResult<Option<Ticket>>>>(
        &self,
        ticket: Ticket,
        work: &impl Fn(Lease) -> Work,
        last_start: Time,
    ) -> bool {
        let Ok(mut next) = self.attempt(ticket, work).await else { return false };
        while let Some(ticket) = next.filter(|_| self.now() <= last_start) {
            next = self.attempt(ticket, work).await.unwrap_or_default();
        }
        true
    }

    async fn attempt<Work: Future<Output = JobResult<Option<Ticket>>>>(
        &self,
        ticket: Ticket,
        work: &impl Fn(Lease) -> Work,
    ) -> JobResult<Option<Ticket>> {
        let leased = async {
            let Some(lease) = self.lease(ticket).await? else { return Ok(None) };
            let outcome = work(lease.clone()).await;
            if let Err(error) = &outcome
                && !error.is_lost_lease()
            {
                // If this fails too, the lease runs out by itself.
                self.release(&lease, error).await.ok();
            }
            outcome
        };
        let span = tracing::info_span!("job", workspace = %ticket.workspace, job = %ticket.job);
        match leased.instrument(span.clone()).await {
            Err(error) if error.is_lost_lease() => Ok(None),
            outcome => outcome
                .inspect_err(|error| tracing::error!(parent: span, %error, "the attempt failed")),
        }
    }
}
