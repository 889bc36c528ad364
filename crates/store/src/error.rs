use std::error::Error;
use std::time::Duration;

use aws_sdk_dynamodb::error::{ProvideErrorMetadata, SdkError};
use senn_core::{Code, Problem};

use crate::ObjectKey;
use crate::key::Kind;

const INSUFFICIENT_STORAGE: u16 = 507;

/// The outcome of a call to the store.
pub type Result<T, E = StoreError> = std::result::Result<T, E>;

/// Why the store did not do as asked. No variant holds a secret or a user's text.
#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    /// An item changed since it was read, and nothing was written.
    #[error("a {0} item changed meanwhile")]
    Stale(Kind),
    /// What a change was worked out from has changed, and nothing was written. The caller must work
    /// it out again.
    #[error("what a change rests on changed meanwhile")]
    Outdated,
    /// A transaction was at work on one of the items, and nothing was written.
    #[error("a transaction was in the way")]
    Conflict,
    /// The call was throttled or got no answer. A write may have taken effect.
    #[error("{0}")]
    Unavailable(String),
    /// The embedded services have no room, and nothing was written.
    #[error("the disk is full")]
    DiskFull,
    /// The bucket does not have an object that an item names.
    #[error("the object {0} is missing or damaged")]
    Missing(ObjectKey),
    /// Trying again will not help: a permission or a resource is missing, or data is unreadable.
    #[error("{0}")]
    Broken(String),
}

impl StoreError {
    /// Whether the job has ended or gone to another worker, so that nothing is left to do.
    pub(crate) fn is_lost_lease(&self) -> bool {
        matches!(self, Self::Stale(Kind::Job))
    }
}

impl<E: ProvideErrorMetadata + Error + 'static> From<SdkError<E>> for StoreError {
    fn from(error: SdkError<E>) -> Self {
        let SdkError::ServiceError(refusal) = &error else {
            let causes = std::iter::successors(Some(&error as &dyn Error), |&cause| cause.source());
            let text = causes.map(ToString::to_string).collect::<Vec<_>>().join(": ");
            return match error {
                SdkError::ConstructionFailure(_) => Self::Broken(text),
                _ => Self::Unavailable(text),
            };
        };
        let code = error.code().unwrap_or_default();
        let text = format!("{code}: {}", error.message().unwrap_or_default());
        match code {
            "TransactionConflictException" => Self::Conflict,
            "ProvisionedThroughputExceededException"
            | "RequestLimitExceeded"
            | "RequestThrottled"
            | "RequestTimeout"
            | "ThrottlingException"
            | "TransactionInProgressException" => Self::Unavailable(text),
            _ if refusal.raw().status().as_u16() == INSUFFICIENT_STORAGE => Self::DiskFull,
            _ if refusal.raw().status().is_server_error() => Self::Unavailable(text),
            _ => Self::Broken(text),
        }
    }
}

impl From<aws_sdk_dynamodb::error::BuildError> for StoreError {
    fn from(error: aws_sdk_dynamodb::error::BuildError) -> Self {
        Self::Broken(error.to_string())
    }
}

impl From<StoreError> for Problem {
    fn from(error: StoreError) -> Self {
        let problem = match error {
            StoreError::Broken(cause) => return Self::internal(cause),
            StoreError::DiskFull => Self::disk_full(),
            StoreError::Missing(_) => {
                let detail = "A stored file is missing or damaged. `senn doctor` names it, and \
                              `senn repair` rebuilds what it can.";
                Self::new(Code::Internal, detail)
            }
            _ => {
                let detail =
                    "The store is busy or out of reach. Retry, with the same Idempotency-Key.";
                Self::new(Code::Unavailable, detail).retry_after(Duration::from_secs(1))
            }
        };
        Self { cause: Some(error.to_string()), ..problem }
    }
}
