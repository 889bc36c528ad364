//! The training worker: it turns accepted files into Markdown and index segments, and merges those.
//! It also feeds their tables to the collections, and runs imports of records. The inbox worker
//! accepts the files that are put in the bucket.

mod child;
mod contents;
mod feed;
mod import;
mod inbox;
pub mod markdown;
mod merge;
mod reading;
mod reindex;
mod training;

use aws_lambda_events::sqs::{SqsBatchResponse, SqsEvent};
use futures_util::FutureExt;
use senn_search::SearchError;
use senn_store::{Backoff, JobError, JobResult, Lease, Store, StoreError, Task, Ticket};

pub use child::{Parser, parse_if_child};
pub use inbox::work_on_inbox;

/// Each time, one of those that meet wins, and a whole folder may come at once.
const MOST_TRIES: usize = 100;

/// Works on one batch of the training queue, and reports the messages that must come again.
pub async fn work(store: &Store, parser: &Parser, event: SqsEvent) -> SqsBatchResponse {
    store.work_on(event, |lease| run(store, parser, lease).boxed()).boxed().await
}

async fn run(store: &Store, parser: &Parser, lease: Lease) -> JobResult<Option<Ticket>> {
    match lease.task() {
        Task::Training { document } => training::train(store, parser, &lease, document).await,
        Task::Feed { document } => {
            feed::feed_again(store, parser, &lease, document).await.map(|()| None)
        }
        Task::Reindex => reindex::reindex(store, parser, &lease).await,
        Task::Research | Task::Refresh { .. } => {
            Err(JobError::Work("the job is for another worker".into()))
        }
        Task::Merge => merge::merge(store, &lease).await,
        Task::Import { import } => {
            import::import(store, parser, &lease, import).await.map(|()| None)
        }
    }
}

/// Repeats working out a change to the records and committing it, until no other has come between.
async fn until_current<T, Attempt: Future<Output = JobResult<T>>>(
    attempt: impl Fn() -> Attempt,
) -> JobResult<T> {
    let mut backoff = Backoff::default();
    for _ in 0..MOST_TRIES {
        match Box::pin(attempt()).await {
            Err(JobError::Store(StoreError::Outdated)) => backoff.pause().await,
            outcome => return outcome,
        }
    }
    Err(JobError::Work("the records keep changing".into()))
}

/// Runs long computation where it holds up no request, and where a panic costs only the attempt.
async fn compute<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, SearchError> + Send + 'static,
) -> JobResult<T> {
    match tokio::task::spawn_blocking(work).await {
        Ok(outcome) => outcome.map_err(|error| JobError::Work(error.to_string())),
        Err(_) => Err(JobError::Work("the computation panicked".into())),
    }
}
