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

use std::time::Duration;

use senn_core::{Clock, Code, Problem, Time};

pub use self::choice::{ModelChoice, ModelSettings, SetupError};
pub use self::conversation::{
    Conversation, Message, Reasoning, Stop, Tool, ToolCall, ToolResult, Turn,
};
use self::failure::Failure;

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
}

enum Provider {
    Bedrock(bedrock::Bedrock),
    Anthropic(anthropic::Anthropic),
    OpenAi(openai::OpenAi),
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
        loop {
            let failure = match self.send(conversation).await {
                Ok(turn) => return Ok(turn),
                Err(failure) => failure,
            };
            let jittered = usual_pause.mul_f32(0.5 + 0.5 * fastrand::f32());
            let pause = match failure {
                Failure::Throttled(asked) => jittered.max(asked.unwrap_or_default()),
                Failure::Outage(_) if outages < OUTAGE_RETRIES => {
                    outages += 1;
                    jittered
                }
                Failure::Outage(_) | Failure::Rejected(_) => return Err(failure.into()),
            };
            if self.clock.now() + pause + SHORTEST_TURN > deadline {
                return Err(failure.into());
            }
            tokio::time::sleep(pause).await;
            usual_pause = LONGEST_PAUSE.min(usual_pause * 2);
        }
    }

    async fn send(&self, conversation: &Conversation) -> Result<Turn, Failure> {
        // The clients' futures are large, and would otherwise nest in every caller's.
        match &self.provider {
            Provider::Bedrock(bedrock) => Box::pin(bedrock.send(conversation)).await,
            Provider::Anthropic(anthropic) => Box::pin(anthropic.send(conversation)).await,
            Provider::OpenAi(openai) => Box::pin(openai.send(conversation)).await,
        }
    }
}
