use std::time::Duration;

use senn_core::{Code, Problem};

const USUAL_RETRY_AFTER: Duration = Duration::from_secs(10);

/// Why a provider gave no turn. A cause is logged, so it never holds a provider's own message,
/// which can quote the prompt or the key.
#[derive(Debug)]
pub enum Failure {
    /// It is too busy, and may have said for how long.
    Throttled(Option<Duration>),
    /// It cannot be reached, or broke.
    Outage(String),
    /// It refuses the key, the model or the request, and will again.
    Rejected(String),
}

impl Failure {
    /// What an HTTP error means, with any provider.
    pub fn of_status(status: u16, retry_after: Option<&str>) -> Self {
        let seconds = retry_after.and_then(|seconds| seconds.parse().ok());
        match status {
            // 529 is Anthropic's "overloaded".
            429 | 529 => Self::Throttled(seconds.map(Duration::from_secs)),
            408 | 424 | 500.. => Self::Outage(format!("status {status}")),
            _ => Self::Rejected(format!("status {status}")),
        }
    }
}

impl From<Failure> for Problem {
    fn from(failure: Failure) -> Self {
        let (advice, retry_after) = match failure {
            Failure::Throttled(asked) => {
                ("is too busy. Retry later", Some(asked.unwrap_or(USUAL_RETRY_AFTER)))
            }
            Failure::Outage(_) => ("is not available. Retry later", Some(USUAL_RETRY_AFTER)),
            Failure::Rejected(_) => (
                "refused the request. Ask the operator to check the model's name, key and access",
                None,
            ),
        };
        let detail = format!("The language model {advice}. Nothing was charged.");
        let cause = Some(format!("the model's provider: {failure:?}"));
        Self { retry_after, cause, ..Self::new(Code::ModelUnavailable, detail) }
    }
}
