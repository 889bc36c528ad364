use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::limits;
use crate::page::whole_number;
use crate::{Collection, DocumentId, MessageId, RecordId, Time};

/// What to search for.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Search {
    /// German words or a question. No character has a special meaning.
    #[schemars(length(min = 1, max = limits::QUESTION_CHARS), pattern(crate::patterns::filled()))]
    pub q: String,
    /// Hits to return: 10 by default, 50 at most.
    #[serde(default, deserialize_with = "whole_number")]
    #[schemars(range(min = 1, max = limits::MOST_HITS))]
    pub limit: Option<u64>,
    /// Only documents that are kept there.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub origin: Option<Origin>,
    /// Only the document with this id.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub document: Option<DocumentId>,
}

/// What a search found.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Hits {
    /// The passages, best first.
    pub items: Vec<Passage>,
}

/// A stretch of a document.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Passage {
    /// The version that holds it.
    pub document_id: DocumentId,
    /// That version's file.
    pub file_name: String,
    /// Whose document it is.
    pub origin: Origin,
    /// When that version was added. What it says may be older.
    pub added_at: Time,
    /// What that version says of itself.
    #[serde(flatten)]
    pub about: super::About,
    /// The heading above it.
    pub heading: Option<String>,
    /// Its page, in a format that has pages.
    pub page: Option<u32>,
    /// Its text.
    pub text: String,
    /// How well it matches; comparable within one reply only.
    pub score: f32,
}

/// Where a document is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    /// With the farm's own documents.
    Workspace,
    /// In the knowledge base, which the operator fills for all farms.
    KnowledgeBase,
}

/// A record that an answer rests on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RecordSource {
    /// The collection that holds it.
    pub collection: Collection,
    /// Its id.
    pub id: RecordId,
    /// What it is called.
    pub title: String,
}

/// What an answer rests on: a passage of a document, or a record.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Source {
    /// A passage that it quotes.
    Passage(Passage),
    /// A record that it counts or reads.
    Record(RecordSource),
}

/// A question.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Question {
    /// The question, in German; 2,000 characters at most.
    #[schemars(length(min = 1, max = limits::QUESTION_CHARS), pattern(crate::patterns::filled()))]
    pub question: String,
    /// The `message_id` of the answer that it follows up: this token's, and at most a day old.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub previous_message_id: Option<String>,
}

/// An answer, or a refusal.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Answer {
    /// German text. After a quote, `[1]` refers to the first source.
    pub answer: String,
    /// What the answer rests on: passages, or up to 50 records.
    pub sources: Vec<Source>,
    /// True if the sources do not hold the answer; `answer` then says what is missing.
    pub refused: bool,
    /// With a refusal, up to three passages or tables that may help.
    #[serde(default)]
    pub nearest: Vec<Source>,
    /// True if a language model wrote `answer`.
    #[serde(default)]
    pub by_model: bool,
    /// True if the model could not be reached, so that this is the answer without it.
    #[serde(default)]
    pub model_failed: bool,
    /// The same for every replay of this answer.
    pub message_id: MessageId,
}
