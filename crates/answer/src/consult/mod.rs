//! Lets a model work on a question with read-only tools, within bounds.
//!
//! The tools hold only what the token may read, so no text can talk them into more. What the model
//! then writes leaves only if the check finds it in their results.

mod compose;
mod evidence;
mod overview;
mod prompt;
mod query;
mod tools;

use std::time::Duration;

use senn_core::agent::Origin;
use senn_core::{Clock, ModelTokens, Problem, Scope, Time};
use senn_model::{Conversation, Message, Model, Stop};
use senn_store::Exchange;
use serde_json::{Value, json};

use self::tools::Tools;
use crate::desk::Desk;
use crate::reply::Reply;

/// Turns in which the model may call tools. One more is for its answer, and one to correct it.
const TOOL_ROUNDS: u32 = 4;
/// The tables of the files that so many hits are from are described first.
const LIKELY_PASSAGES: usize = 20;
const TURN_TOKENS: u32 = 1_500;
/// Past this many tokens, read and written, the next turn is the last.
const SPENT_TOKENS: u64 = 80_000;
/// With less time left than this, the next turn is the last.
const TWO_TURNS: Duration = Duration::from_secs(10);
const ONE_TURN: Duration = Duration::from_secs(5);

/// A question, and all that a model may use for it.
pub struct Consultation<'a> {
    pub model: &'a Model,
    pub clock: &'a Clock,
    pub deadline: Time,
    pub desk: &'a Desk<'a>,
    pub earlier: &'a [Exchange],
    pub question: &'a str,
    pub instructions: Option<&'a str>,
}

/// What came of it.
pub enum Outcome {
    /// An answer that has passed the check.
    Answered(Reply),
    /// The model found no answer, perhaps for want of this scope.
    NotFound(Option<Scope>),
    /// The model wrote nothing that may leave.
    Unusable,
    /// Its provider did not answer.
    Failed,
}

impl Consultation<'_> {
    /// Runs the loop, and adds what the model reads and writes to `spent`.
    pub async fn run(&self, spent: &mut ModelTokens) -> Result<Outcome, Problem> {
        let today = self.desk.today;
        let earlier = self.earlier.iter().map(|it| it.question.as_str());
        let asked =
            format!("{}\n{today}", earlier.chain([self.question]).collect::<Vec<_>>().join("\n"));
        let mut tools = Tools::new(self.desk, asked.clone());
        let mut conversation = Conversation {
            system: prompt::instructions(TOOL_ROUNDS),
            messages: vec![Message::User(self.opening(&mut tools).await?.to_string())],
            tools: tools.declarations(),
            max_tokens: TURN_TOKENS,
        };
        let (mut rounds_left, mut may_correct) = (TOOL_ROUNDS, true);
        loop {
            let turn = match self.model.reply(&conversation, self.deadline).await {
                Ok(turn) => turn,
                Err(problem) => {
                    tracing::error!(code = %problem.code, cause = problem.cause, "the question is answered without the model");
                    return Ok(Outcome::Failed);
                }
            };
            *spent += turn.tokens;
            if turn.stop != Stop::Finished {
                tracing::warn!(stop = ?turn.stop, "the question is answered without the model");
                return Ok(Outcome::Failed);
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
                Message::Results(tools.run(&turn.calls, rounds_left).await?)
            } else if turn.text.contains(prompt::NO_ANSWER) {
                return Ok(Outcome::NotFound(tools.missing_scope));
            } else {
                let fault = match compose::answer(
                    self.desk,
                    &asked,
                    self.question,
                    &turn.text,
                    &tools.evidence,
                ) {
                    Ok(reply) => return Ok(Outcome::Answered(reply)),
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

    /// The question, and enough of the farm that many questions need no tool.
    async fn opening(&self, tools: &mut Tools<'_>) -> Result<Value, Problem> {
        let Self { desk, question, .. } = *self;
        let own = desk.shelf(Some(Origin::Workspace), None).await?;
        let likely: Vec<_> =
            own.search(question, LIKELY_PASSAGES)?.iter().map(|it| it.document_id).collect();
        let shelf = if own.index.is_empty() {
            desk.shelf(Some(Origin::KnowledgeBase), None).await?
        } else {
            own
        };
        let mut message = json!({
            "today": desk.today.strftime("%A, %Y-%m-%d").to_string(),
            "tables": overview::tables(desk, "", &likely)?,
            "files": overview::files(desk)?,
            "sources": tools.search(&shelf, question)?,
        });
        if !self.earlier.is_empty() {
            message["earlier"] = self
                .earlier
                .iter()
                .map(|it| json!({"question": it.question, "answer": it.answer}))
                .collect();
        }
        if let Some(wishes) = self.instructions {
            message["owner_wishes"] = wishes.into();
        }
        message["question"] = question.into();
        Ok(message)
    }
}

fn unusable(reason: &str) -> Outcome {
    tracing::info!(reason, "the model's answer is dropped");
    Outcome::Unusable
}
