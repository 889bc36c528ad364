use std::time::Duration;

use senn_core::{Code, Problem};

use crate::{Stop, Terms};

const USUAL_RETRY_AFTER: Duration = Duration::from_secs(10);
const LONGEST_CODE: usize = 64;

/// What errors say when the fault is one conversation's, and not the provider's.
const STOPS: [(&str, Stop); 8] = [
    ("is too long", Stop::TooLong),                   // Anthropic, Bedrock
    ("context_length_exceeded", Stop::TooLong),       // OpenAI
    ("exceed_context_size", Stop::TooLong),           // llama.cpp
    ("maximum context length", Stop::TooLong),        // vLLM
    ("as part of ToolUse", Stop::Malformed),          // Bedrock
    ("Failed to parse", Stop::Malformed),             // llama.cpp
    ("does not match the expected", Stop::Malformed), // llama.cpp
    ("error parsing tool call", Stop::Malformed),     // Ollama
];
/// OpenAI and Bedrock give these the status of throttling, but no retry helps.
const USED_UP: [&str; 2] = ["insufficient_quota", "tokens per day"];

/// Why a provider gave no turn. A cause is logged, so it never holds a provider's own message,
/// which can quote the prompt or the key.
#[derive(Debug)]
pub enum Failure {
    /// It takes the request on these terms, perhaps.
    Disputed(Terms),
    /// It cannot go on with this conversation.
    Stopped(Stop),
    /// It is too busy, and may have said for how long.
    Throttled(String, Option<Duration>),
    /// It cannot be reached, or broke.
    Outage(String),
    /// The account's quota is used up.
    Exhausted(String),
    /// It refuses the key, the model or the request, and will again.
    Rejected(String),
}

/// An HTTP error of any provider.
pub struct Refusal<'a> {
    pub status: u16,
    /// The provider's name for it.
    pub code: Option<&'a str>,
    pub message: &'a str,
    pub retry_after: Option<&'a str>,
}

impl Refusal<'_> {
    /// What it means for a request on these terms.
    pub fn meaning(self, terms: Terms) -> Failure {
        let Self { status, code, message, retry_after } = self;
        let is_name = |code: &&str| {
            code.len() <= LONGEST_CODE && code.chars().all(|c| c.is_ascii_alphabetic() || c == '_')
        };
        let cause = format!("status {status}, {}", code.filter(is_name).unwrap_or("no code"));
        if let (400, Some(terms)) = (status, terms.after(message)) {
            return Failure::Disputed(terms);
        }
        let stop = STOPS.iter().find(|(words, _)| message.contains(words));
        match (status, stop) {
            (400 | 424 | 500, Some((_, stop))) => Failure::Stopped(*stop),
            _ if USED_UP.iter().any(|words| message.contains(words)) => Failure::Exhausted(cause),
            // 529 is Anthropic's "overloaded".
            (429 | 529, _) => {
                let seconds = retry_after.and_then(|seconds| seconds.parse().ok());
                Failure::Throttled(cause, seconds.map(Duration::from_secs))
            }
            (408 | 424 | 500.., _) => Failure::Outage(cause),
            _ => Failure::Rejected(cause),
        }
    }
}

impl From<Failure> for Problem {
    fn from(failure: Failure) -> Self {
        let (advice, retry_after) = match failure {
            Failure::Throttled(_, asked) => {
                ("is too busy. Retry later", Some(asked.unwrap_or(USUAL_RETRY_AFTER)))
            }
            Failure::Outage(_) => ("is not available. Retry later", Some(USUAL_RETRY_AFTER)),
            Failure::Exhausted(_) => {
                ("has used up its quota. Ask the operator to have the provider raise it", None)
            }
            Failure::Rejected(_) | Failure::Disputed(_) | Failure::Stopped(_) => (
                "refused the request. Ask the operator to check the model's name, key and access",
                None,
            ),
        };
        let detail = format!("The language model {advice}. Nothing was charged.");
        let cause = Some(format!("the model's provider: {failure:?}"));
        Self { retry_after, cause, ..Self::new(Code::ModelUnavailable, detail) }
    }
}
