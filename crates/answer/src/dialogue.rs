//! A question in its conversation: routed, and given to the model unless that could add nothing.

use senn_core::agent::Answer;
use senn_core::{MessageId, ModelTokens, Problem, Time, WorkspaceId};
use senn_model::Model;
use senn_store::History;

use crate::consult::{Consultation, Outcome};
use crate::desk::Desk;
use crate::follow_up::{self, InContext};
use crate::gates::MayRead;
use crate::library::Library;
use crate::lookup::Grade;
use crate::refusals::{self, Caller};
use crate::reply::Reply;
use crate::router::{By, Routed};

/// A question, and how it may be answered.
pub struct Asked<'a> {
    /// Whose it is.
    pub workspace: WorkspaceId,
    /// Its text.
    pub question: &'a str,
    /// What it follows; empty for a first question.
    pub history: History,
    /// The id that its answer gets.
    pub message_id: MessageId,
    /// The deployment's model.
    pub model: Option<&'a Model>,
    /// What the owner tells the model, if an agent of the gateway is asked.
    pub instructions: Option<&'a str>,
    /// When the model must have finished.
    pub deadline: Time,
}

/// An answer, and what is to be stored with its charge.
pub struct Answered {
    /// The reply.
    pub answer: Answer,
    /// The conversation, with this exchange.
    pub history: History,
    /// What the model read and wrote, even if its answer was dropped.
    pub model_tokens: ModelTokens,
}

impl Library {
    /// Answers a question from what the caller may read.
    pub async fn converse(
        &self,
        asked: Asked<'_>,
        may_read: MayRead<'_>,
    ) -> Result<Answered, Problem> {
        let Asked { workspace, history, message_id, deadline, instructions, .. } = asked;
        let desk = &Desk::open(self, workspace, may_read, |_| true).await?;
        let caller = if instructions.is_some() { Caller::Agent } else { Caller::Token };
        let question = desk.fetching(|| async { desk.read(asked.question) }).await?;
        let InContext { routed, question, understood_as, stands_alone } =
            desk.fetching(|| follow_up::answer(desk, &question, &history, caller)).await?;
        let is_final = routed.by == By::Rule
            || (routed.by == By::Table(Grade::Complete) && understood_as.is_none());
        let (mut model_tokens, mut outcome) = (ModelTokens::default(), None);
        if let Some(model) = asked.model.filter(|_| !is_final) {
            desk.fetch_all().await?;
            let (clock, earlier) = (self.store.clock(), &history.exchanges);
            let consultation = Consultation {
                model,
                clock,
                deadline,
                desk,
                earlier,
                question: asked.question,
                instructions,
            };
            outcome = Some(consultation.run(&mut model_tokens).await?);
        }
        let (by_model, model_failed) = (
            matches!(outcome, Some(Outcome::Answered(_))),
            matches!(outcome, Some(Outcome::Failed)),
        );
        let Reply { text, sources, refused, nearest, .. } =
            settle(routed, understood_as, outcome, caller);
        let answer =
            Answer { answer: text, sources, refused, nearest, by_model, model_failed, message_id };
        // What the model made of a follow-up is known only to the model.
        let question = if by_model { asked.question.into() } else { question };
        let stands_alone = stands_alone && (!by_model || history.exchanges.is_empty());
        Ok(Answered {
            history: follow_up::extend(history, question, stands_alone, &answer),
            answer,
            model_tokens,
        })
    }
}

/// The model's word stands. It has read what the router would quote, so no quote takes its place.
fn settle(
    routed: Routed,
    understood_as: Option<String>,
    outcome: Option<Outcome>,
    caller: Caller,
) -> Reply {
    let Routed { mut reply, by, .. } = routed;
    let refusal = |text: String, reply: Reply| {
        let nearest =
            if reply.refused { reply.nearest } else { reply.sources.into_iter().take(3).collect() };
        Reply { nearest, ..Reply::refusal(text) }
    };
    match outcome {
        Some(Outcome::Answered(answer)) => answer,
        Some(Outcome::NotFound(Some(scope))) => refusal(caller.missing(scope), reply),
        Some(Outcome::NotFound(None)) if reply.refused && reply.text.contains("Berechtigung") => {
            reply
        }
        Some(Outcome::NotFound(None)) => refusal(refusals::NOT_FOUND.into(), reply),
        Some(Outcome::Unusable) if !matches!(by, By::Table(Grade::Sure | Grade::Complete)) => {
            refusal(refusals::UNCHECKED.into(), reply)
        }
        Some(Outcome::Unusable | Outcome::Failed) | None => {
            if let Some(question) = understood_as {
                reply.text = format!(
                    "Verstanden als: «{}»\n{}",
                    crate::format::short(&question),
                    reply.text
                );
            }
            reply
        }
    }
}
