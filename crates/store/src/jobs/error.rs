//! Why an attempt at a job broke off.

use senn_core::{Code, Problem};

use crate::StoreError;

/// The outcome of a worker's attempt, or of a step in it.
pub type JobResult<T> = Result<T, JobError>;

/// The job is tried again after any of these. No variant holds a secret or a user's text.
#[derive(Debug, thiserror::Error)]
pub enum JobError {
    /// The store did not do as asked.
    #[error(transparent)]
    Store(#[from] StoreError),
    /// The worker was told to stop from outside.
    #[error("the work was stopped")]
    Stopped,
    /// The work itself went wrong: a parser, a model, an upstream, or a panic.
    #[error("{0}")]
    Work(String),
}

impl JobError {
    pub(super) fn is_lost_lease(&self) -> bool {
        matches!(self, Self::Store(error) if error.is_lost_lease())
    }

    /// Whether any job would have met it, so that it counts as no attempt.
    pub(super) fn is_interruption(&self) -> bool {
        matches!(self, Self::Store(StoreError::DiskFull) | Self::Stopped)
    }
}

/// For work that is shared with handlers, whose failures are problems.
impl From<Problem> for JobError {
    fn from(problem: Problem) -> Self {
        // The detail may quote the user, so the log gets the cause.
        let cause = problem.cause.unwrap_or_else(|| problem.code.to_string());
        match problem.code {
            Code::DiskFull => StoreError::DiskFull.into(),
            Code::Unavailable => StoreError::Unavailable(cause).into(),
            _ => Self::Work(cause),
        }
    }
}
