//! A question in its conversation: read as a follow-up, answered, and given to the model if the
//! grammar has no plan for it.

use jiff::civil::Date;
use senn_core::agent::{Answer, Source};
use senn_core::{MessageId, ModelTokens, Problem, Scope, Time, WorkspaceId};
use senn_records::Farm;
use senn_store::History;

use crate::consult::{Consultation, Outcome};
use crate::follow_up::{self, Reading};
use crate::grammar::{self, Parsed, Tenor};
use crate::library::{Library, MayRead, Shelf};
use crate::mentions::{is_law, mention_all};
use crate::quote::{Quoted, quote};
use crate::wording::{self, Caller, Reply};
use senn_model::Model;

const NOT_FOUND: &str =
    "Dazu habe ich in den Dokumenten und Aufzeichnungen keine Antwort gefunden.";
const ONLY_RULES: &str = "Wie es auf diesem Betrieb ist, habe ich nicht gefunden, nur Vorschriften. \
    Wenn du diese meinst, frag mit «muss», «darf» oder «gilt».";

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
        let heads = self.store.heads(workspace).await?;
        let farm =
            self.farms.open(&heads.records, |collection| may_read(collection.scope())).await?;
        let today = self.store.now().date_in_zurich();
        let reading = read_in_context(asked.question, &history, &farm, today);
        let refusal = |answer| Answer { answer, sources: Vec::new(), refused: true, message_id };
        let question = match &reading {
            Reading::Completed(question) => question,
            Reading::AsAsked | Reading::Unclear(_) => asked.question,
        };
        let stands_alone = !matches!(reading, Reading::Unclear(_));
        let caller = if instructions.is_some() { Caller::Agent } else { Caller::Token };
        let parsed = grammar::parse(&farm, question, today);
        let consulted = asked.model.zip(task_for_model(&farm, &parsed, stands_alone));
        let farm = match matches!(parsed, Parsed::Release(_)) || consulted.is_some() {
            true => self.with_papers(farm, &heads, may_read).await?,
            false => farm,
        };
        let reply = match &reading {
            Reading::Unclear(names) => Reply::Refused {
                reason: follow_up::refusal(names),
                unless_documents_have: Vec::new(),
            },
            _ => wording::reply(&farm, &parsed, today, caller),
        };
        let with_own = may_read(Scope::DocumentsRead);
        let shelf = match reply.may_be_quoted() || consulted.is_some() {
            true => Some(self.shelf(&heads, may_read).await?),
            false => None,
        };
        let quoted = match shelf.as_ref().filter(|_| reply.may_be_quoted()) {
            Some(shelf) => {
                let tenor = || grammar::tenor(&farm, question, today);
                quoted(shelf, question, tenor, &reply, message_id)?
            }
            None => None,
        };
        let mut answer = match (reply, quoted) {
            (Reply::Answered { answer, sources, passages, .. }, _) => {
                let sources = sources
                    .into_iter()
                    .map(Source::Record)
                    .chain(passages.into_iter().map(Source::Passage))
                    .collect();
                Answer { answer, sources, refused: false, message_id }
            }
            (_, Some(quoted)) if with_own || !quoted.refused => quoted,
            (Reply::Refused { reason, .. }, _) => refusal(reason),
            (Reply::NotAboutRecords, _) => refusal(caller.missing_documents()),
        };

        let mut model_tokens = ModelTokens::default();
        if let (Some((model, task)), Some(shelf)) = (consulted, &shelf) {
            let (clock, farm) = (self.store.clock(), &farm);
            let earlier = if stands_alone { &[][..] } else { &history.exchanges };
            let consultation = Consultation {
                model,
                clock,
                deadline,
                shelf,
                farm,
                earlier,
                question,
                instructions,
            };
            let is_passage = |source: &Source| matches!(source, Source::Passage(_));
            match consultation.run(&mut model_tokens).await? {
                Outcome::Answered { sources, .. }
                    if task == Task::AboutRecords
                        && answer.refused
                        && sources.iter().any(is_passage) => {}
                Outcome::Answered { text, sources } => {
                    answer = Answer { answer: text, sources, refused: false, message_id };
                }
                Outcome::NotFound(Some(scope)) => answer = refusal(caller.missing(scope)),
                // The model has read the passage that would be quoted, and found it no answer.
                Outcome::NotFound(None) if !answer.refused => answer = refusal(NOT_FOUND.into()),
                Outcome::NotFound(None) | Outcome::Unusable => {}
            }
        }

        let history = follow_up::extend(history, question, stands_alone, &answer);
        if matches!(reading, Reading::Completed(_)) {
            let question = question.split_whitespace().collect::<Vec<_>>().join(" ");
            answer.answer = format!("Verstanden als: «{question}»\n{}", answer.answer);
        }
        Ok(Answered { answer, history, model_tokens })
    }
}

/// A question on a release may be followed up in any words that name an animal, a produce or a day.
fn read_in_context(question: &str, history: &History, farm: &Farm, today: Date) -> Reading {
    let reading = follow_up::read(question, history, farm);
    let Some(last) = history.exchanges.last().filter(|last| last.stands_alone) else {
        return reading;
    };
    let is_understood = |question| {
        matches!(grammar::parse(farm, question, today), Parsed::Planned(_) | Parsed::Release(_))
    };
    match &reading {
        Reading::AsAsked if is_understood(question) || !follow_up::may_lean(question) => reading,
        Reading::Completed(completed) if is_understood(completed) => reading,
        _ => grammar::complete_release(farm, &last.question, question, today)
            .map_or(reading, Reading::Completed),
    }
}

/// What the documents say, unless the records' refusal stands against it.
fn quoted(
    shelf: &Shelf,
    question: &str,
    tenor: impl Fn() -> Tenor,
    reply: &Reply,
    message_id: MessageId,
) -> Result<Option<Answer>, Problem> {
    let Quoted { answer, sources, refused, subjects_met, .. } =
        quote(&shelf.index, question).map_err(Problem::internal)?;
    if let Reply::Refused { unless_documents_have: words, .. } = reply
        && (refused || !mention_all(&sources, words))
    {
        return Ok(None);
    }
    if sources.first().is_some_and(is_law) && !law_may_answer(tenor(), subjects_met) {
        let answer = ONLY_RULES.into();
        return Ok(Some(Answer { answer, sources: Vec::new(), refused: true, message_id }));
    }
    let sources = sources.into_iter().map(|hit| Source::Passage(shelf.passage(hit))).collect();
    Ok(Some(Answer { answer, sources, refused, message_id }))
}

/// A law knows no fact of this farm. It may fix a time or a person, but it has a sentence on any one
/// subject: that it speaks of vets does not tell when the vet comes.
fn law_may_answer(tenor: Tenor, subjects_met: usize) -> bool {
    match tenor {
        Tenor::Rule => true,
        Tenor::Either => subjects_met > 1,
        Tenor::Fact => false,
    }
}

/// None if the grammar has the last word: it has a plan, or knows why there can be no answer.
fn task_for_model(farm: &Farm, parsed: &Parsed, stands_alone: bool) -> Option<Task> {
    match parsed {
        Parsed::Wish => None,
        Parsed::Planned(_) | Parsed::Release(_) => (!stands_alone).then_some(Task::AboutRecords),
        Parsed::Unplanned { concerns, unless_documents_have, .. } => {
            let may_be_read = concerns.iter().all(|&it| farm.table(it).is_some());
            (may_be_read || !unless_documents_have.is_empty()).then_some(Task::AboutRecords)
        }
        Parsed::NotAboutRecords => Some(Task::Open),
    }
}

#[derive(PartialEq, Eq)]
enum Task {
    /// Documents alone may answer it only where they would without a model.
    AboutRecords,
    Open,
}
