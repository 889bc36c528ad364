//! Lets a model work on a question with read-only tools, within bounds.
//!
//! The tools hold only what the token may read, so no text can talk them into more. What the model
//! then writes leaves only if the check finds it in their results.

mod compose;
mod describe;
mod evidence;
mod prompt;
mod records;
mod tools;

use std::time::Duration;

use senn_core::agent::Source;
use senn_core::{Clock, ModelTokens, Problem, Scope, Time};
use senn_records::Farm;
use senn_store::Exchange;

use self::tools::Tools;
use crate::library::Shelf;
use senn_model::{Conversation, Message, Model, Stop};

/// Turns in which the model may call tools. One more is for its answer, and one to correct it.
const TOOL_ROUNDS: u32 = 4;
const TURN_TOKENS: u32 = 1_500;
/// Past this many tokens, read and written, the next turn is the last.
const SPENT_TOKENS: u64 = 40_000;
/// With less time left than this, the next turn is the last.
const TWO_TURNS: Duration = Duration::from_secs(10);
const ONE_TURN: Duration = Duration::from_secs(5);

/// A question, and all that a model may use for it.
pub struct Consultation<'a> {
    pub model: &'a Model,
    pub clock: &'a Clock,
    pub deadline: Time,
    pub shelf: &'a Shelf,
    pub farm: &'a Farm,
    pub earlier: &'a [Exchange],
    pub question: &'a str,
    pub instructions: Option<&'a str>,
}

/// What came of it.
pub enum Outcome {
    /// An answer that has passed the check.
    Answered { text: String, sources: Vec<Source> },
    /// The model found no answer, perhaps for want of this scope.
    NotFound(Option<Scope>),
    /// The model wrote nothing that may leave.
    Unusable,
}

impl Consultation<'_> {
    /// Runs the loop, and adds what the model reads and writes to `spent`.
    pub async fn run(&self, spent: &mut ModelTokens) -> Result<Outcome, Problem> {
        let today = self.clock.now().date_in_zurich();
        let mut tools = Tools::new(self.shelf, self.farm, today);
        let mut conversation = Conversation {
            system: prompt::instructions(TOOL_ROUNDS),
            messages: vec![Message::User(prompt::question(
                today,
                self.earlier,
                self.question,
                self.instructions,
            ))],
            tools: tools.declarations(),
            max_tokens: TURN_TOKENS,
        };
        if conversation.tools.is_empty() {
            return Ok(Outcome::Unusable);
        }

        let (mut rounds_left, mut may_correct) = (TOOL_ROUNDS, true);
        loop {
            let turn = self.model.reply(&conversation, self.deadline).await?;
            *spent += turn.tokens;
            if turn.stop != Stop::Finished {
                return Ok(unusable(&format!("{:?}", turn.stop)));
            }
            let time_left = self.deadline.since(self.clock.now());
            let is_frugal = spent.input_tokens.saturating_add(spent.output_tokens) < SPENT_TOKENS;

            let next = if !turn.calls.is_empty() {
                if rounds_left == 0 || time_left < ONE_TURN {
                    return Ok(unusable("no rounds left"));
                }
                let goes_on = is_frugal && time_left >= TWO_TURNS;
                rounds_left = if goes_on { rounds_left - 1 } else { 0 };
                may_correct &= is_frugal;
                Message::Results(tools.run(&turn.calls, rounds_left)?)
            } else if turn.text.contains(prompt::NO_ANSWER) {
                if rounds_left == TOOL_ROUNDS {
                    return Ok(unusable("gave up unread"));
                }
                return Ok(Outcome::NotFound(tools.missing_scope));
            } else {
                let fault = match compose::answer(self, &turn.text, &tools.evidence) {
                    Ok((text, sources)) => return Ok(Outcome::Answered { text, sources }),
                    Err(fault) => fault,
                };
                may_correct &= is_frugal && time_left >= ONE_TURN && !turn.text.trim().is_empty();
                if !std::mem::take(&mut may_correct) {
                    return Ok(unusable(fault.kind()));
                }
                Message::User(prompt::correction(&fault))
            };
            conversation.messages.extend([Message::Model(turn), next]);
        }
    }
}

fn unusable(reason: &str) -> Outcome {
    tracing::info!(reason, "the model's answer is dropped");
    Outcome::Unusable
}
