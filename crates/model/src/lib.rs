//! Language models: one conversation type, and three providers that carry it.
//!
//! What a model writes is unchecked. The caller checks it before it leaves.

mod anthropic;
mod bedrock;
mod choice;
mod conversation;
mod endpoint;
mod failure;
mod openai;
mod terms;

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use senn_core::{Clock, Code, Problem, Time};

pub use self::choice::{ModelChoice, ModelSettings, SetupError};
use self::conversation::Wire;
pub use self::conversation::{
    Conversation, Message, Original, Stop, Tool, ToolCall, ToolResult, Turn,
};
use self::failure::{Failure, Refusal};
use self::terms::Terms;

const FIRST_PAUSE: Duration = Duration::from_millis(200);
const LONGEST_PAUSE: Duration = Duration::from_secs(4);
/// A retry with less time left than this would be paid for and never read.
const SHORTEST_TURN: Duration = Duration::from_secs(2);
/// Throttling passes, so it is retried until the deadline. An outage is retried this often.
const OUTAGE_RETRIES: u32 = 2;

/// The deployment's model. Nothing is connected or read until its first reply.
pub struct Model {
    provider: Provider,
    clock: Clock,
    /// Those on which it last replied.
    terms: Mutex<Terms>,
}

enum Provider {
    Bedrock(bedrock::Bedrock),
    Anthropic(anthropic::Anthropic),
    OpenAi(openai::OpenAi),
}

impl std::fmt::Debug for Model {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("Model").finish_non_exhaustive()
    }
}

impl Model {
    /// The model's next turn. It fails with a 503 if the provider does, and a 504 at `deadline`.
    pub async fn reply(
        &self,
        conversation: &Conversation,
        deadline: Time,
    ) -> Result<Turn, Problem> {
        tokio::select! {
            biased;
            () = self.clock.reach(deadline) => Err(Problem::new(
                Code::Timeout,
                "The language model did not answer in time. Nothing was charged. Retry it.",
            )),
            turn = self.persist(conversation, deadline) => turn,
        }
    }

    async fn persist(&self, conversation: &Conversation, deadline: Time) -> Result<Turn, Problem> {
        let (mut usual_pause, mut outages) = (FIRST_PAUSE, 0);
        let agreed = || self.terms.lock().unwrap_or_else(PoisonError::into_inner);
        let mut terms = *agreed();
        loop {
            let failure = match self.send(conversation, terms).await {
                Ok(turn) => {
                    *agreed() = terms.lasting();
                    return Ok(turn);
                }
                Err(failure) => failure,
            };
            let jittered = usual_pause.mul_f32(0.5 + 0.5 * fastrand::f32());
            let pause = match failure {
                Failure::Disputed(others) => {
                    terms = others;
                    continue;
                }
                Failure::Stopped(stop) => return Ok(Turn::stopped(stop)),
                Failure::Throttled(_, asked) => jittered.max(asked.unwrap_or_default()),
                Failure::Outage(_) if outages < OUTAGE_RETRIES => {
                    outages += 1;
                    jittered
                }
                Failure::Outage(_) | Failure::Exhausted(_) | Failure::Rejected(_) => {
                    return Err(failure.into());
                }
            };
            if self.clock.now() + pause + SHORTEST_TURN > deadline {
                return Err(failure.into());
            }
            tokio::time::sleep(pause).await;
            usual_pause = LONGEST_PAUSE.min(usual_pause * 2);
        }
    }

    async fn send(&self, conversation: &Conversation, terms: Terms) -> Result<Turn, Failure> {
        // The clients' futures are large, and would otherwise nest in every caller's.
        match &self.provider {
            Provider::Bedrock(bedrock) => Box::pin(bedrock.send(conversation, terms)).await,
            Provider::Anthropic(anthropic) => Box::pin(anthropic.send(conversation, terms)).await,
            Provider::OpenAi(openai) => Box::pin(openai.send(conversation, terms)).await,
        }
    }
}
