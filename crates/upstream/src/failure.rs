use serde::{Deserialize, Serialize};

use crate::MB;

/// Characters of an upstream's own words in a message.
pub const QUOTE_CHARS: usize = 1_000;

/// Why an upstream gave no result.
#[derive(Clone, Debug, Deserialize, Serialize, thiserror::Error)]
#[error("{message}")]
pub struct Failure {
    /// For the agent or the owner: what happened, and whether a call may have had an effect. It
    /// may quote the upstream, so it does not belong in a log.
    pub message: String,
    /// Whether the time ran out.
    pub timed_out: bool,
    /// How an MCP server turned the request down, if it did.
    #[serde(default)]
    pub rejection: Rejection,
}

/// What tells one refusal from another.
#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize)]
pub struct Rejection {
    /// Its HTTP status was 401.
    pub is_unauthorized: bool,
    /// Its JSON-RPC error.
    pub code: Option<i64>,
}

impl Failure {
    /// One that is no timeout and no rejection.
    pub fn new(message: impl Into<String>) -> Self {
        Fault::before(message).into()
    }
}

/// A failure that does not yet say what became of the call.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Fault {
    pub message: String,
    pub timed_out: bool,
    pub may_have_run: bool,
    pub rejection: Rejection,
}

impl Fault {
    /// The upstream surely did not run the call.
    pub fn before(message: impl Into<String>) -> Self {
        let (message, rejection) = (message.into(), Rejection::default());
        Self { message, timed_out: false, may_have_run: false, rejection }
    }

    /// The upstream may have run the call.
    pub fn during(message: impl Into<String>) -> Self {
        Self::before(message).having_run(true)
    }

    pub fn too_large(who: &str, most_bytes: usize) -> Self {
        Self::during(match most_bytes / MB {
            0 => format!("{who} sent more than {most_bytes} bytes."),
            most => format!("{who} sent more than {most} MB."),
        })
    }

    pub fn having_run(self, may_have_run: bool) -> Self {
        Self { may_have_run, ..self }
    }

    /// The failure of something that is meant to have an effect.
    pub fn of_call(self) -> Failure {
        let effect = if self.may_have_run { "may have had an effect" } else { "had no effect" };
        let message = format!("{} The call {effect}.", self.message);
        Failure { message, ..self.into() }
    }
}

/// The failure of something that only reads.
impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        Self { message: fault.message, timed_out: fault.timed_out, rejection: fault.rejection }
    }
}

/// The sentence `start`, ended by the upstream's own `words` if there are any.
pub fn quoting(start: &str, words: &str) -> String {
    // Whole words only: half a secret would escape whoever scrubs the message.
    let mut quote = String::new();
    let parts = words.split(|letter: char| letter.is_whitespace() || letter.is_control());
    for word in parts.filter(|word| !word.is_empty()) {
        if quote.len() + word.len() > QUOTE_CHARS {
            quote.push_str(" …");
            break;
        }
        quote.extend([" ", word]);
    }
    match quote.trim_start() {
        "" => format!("{start}."),
        quote => format!("{start}: \"{quote}\"."),
    }
}
