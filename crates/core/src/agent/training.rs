use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::limits;
use crate::page::whole_number;
use crate::{DocumentId, FileName, JobId};

/// A document to ingest.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(extend("oneOf" = [only("content", "content_base64"), only("content_base64", "content")]))]
pub struct NewDocument {
    /// Its name, which may be a path. A name that exists gets a new version.
    #[schemars(length(min = 1, max = limits::FILE_NAME_CHARS), pattern(crate::patterns::file_name()))]
    pub file_name: String,
    /// Its text: Markdown or plain.
    #[schemars(pattern(crate::patterns::content()))]
    pub content: Option<String>,
    /// In place of `content`: the file's bytes, in Base64.
    #[schemars(length(min = 1), extend("format" = "byte"))]
    pub content_base64: Option<String>,
}

fn only(given: &str, left_out: &str) -> Value {
    json!({"required": [given], "properties": {given: {"type": "string"}, left_out: {"type": "null"}}})
}

/// The document is accepted, and not yet searchable.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Accepted {
    /// The job that ingests it.
    pub job_id: JobId,
    /// The new version.
    pub document_id: DocumentId,
    /// The job's status.
    pub status: JobStatus,
    /// The path to poll.
    pub poll: String,
    /// The version that it takes the place of, once it is ready.
    pub replaces: Option<DocumentId>,
}

/// Which ingest to look at.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PollTraining {
    /// The document's id.
    pub document_id: String,
    /// Seconds to wait for the ingest to end, 20 at most. Waiting counts as ten requests.
    #[serde(default, deserialize_with = "whole_number")]
    #[schemars(range(max = limits::WAIT_SECONDS))]
    pub wait: Option<u64>,
}

/// The state of a document's ingest.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Training {
    /// The job that ingests it.
    pub job_id: JobId,
    /// The document.
    pub document_id: DocumentId,
    /// Its file.
    pub file_name: FileName,
    /// The job's status.
    pub status: JobStatus,
    /// How far it has come.
    pub processing_step: Step,
    /// Why it failed.
    pub error: Option<String>,
    /// A sentence for each part of the file that was not read.
    #[serde(default)]
    pub warnings: Vec<String>,
}

/// The status of any job.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum JobStatus {
    /// No worker has started on it.
    Queued,
    /// A worker has started on it.
    Running,
    /// It has ended with its result.
    Succeeded,
    /// It has ended with an error, and was refunded.
    Failed,
}

impl JobStatus {
    /// Whether no other status follows.
    pub fn has_ended(self) -> bool {
        matches!(self, Self::Succeeded | Self::Failed)
    }
}

/// A stage of a document's ingest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Step {
    /// Waiting for a worker.
    Queued,
    /// Its text is being read.
    Extracting,
    /// Its text is being indexed.
    Indexing,
    /// The next request finds it, unless a newer version is ready too.
    Ready,
    /// It could not be ingested, and was refunded.
    Failed,
}

impl Step {
    /// The status of a job at this step.
    pub fn status(self) -> JobStatus {
        match self {
            Self::Queued => JobStatus::Queued,
            Self::Extracting | Self::Indexing => JobStatus::Running,
            Self::Ready => JobStatus::Succeeded,
            Self::Failed => JobStatus::Failed,
        }
    }

    /// Whether no step follows.
    pub fn is_final(self) -> bool {
        matches!(self, Self::Ready | Self::Failed)
    }
}
