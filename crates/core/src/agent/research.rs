use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{JobStatus, Source};
use crate::page::whole_number;
use crate::{JobId, Time, limits};

/// What to write a report on.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NewResearch {
    /// The question, in German. It may have several parts; 2,000 characters at most.
    #[schemars(length(min = 1, max = limits::QUESTION_CHARS), pattern(crate::patterns::filled()))]
    pub question: String,
}

/// The report is paid for, and not yet written.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct ResearchStarted {
    /// The job that writes it.
    pub job_id: JobId,
    /// The job's status.
    pub status: JobStatus,
    /// The path to poll.
    pub poll: String,
}

/// Which report to look at.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PollResearch {
    /// The id that starting it gave.
    pub job_id: String,
    /// Seconds to wait for the job to end, 20 at most. Waiting counts as ten requests.
    #[serde(default, deserialize_with = "whole_number")]
    #[schemars(range(max = limits::WAIT_SECONDS))]
    pub wait: Option<u64>,
}

/// The state of a report.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Research {
    /// The job that writes it.
    pub job_id: JobId,
    /// The job's status.
    pub status: JobStatus,
    /// How far it has come, while it is running.
    pub progress: Option<Progress>,
    /// German Markdown, once it has succeeded. `[1]` refers to the first citation.
    pub report: Option<String>,
    /// What the report rests on, 15 at most. A passage's `text` is the exact quote.
    pub citations: Vec<Source>,
    /// Why it failed.
    pub error: Option<String>,
    /// When it is deleted, once it has ended.
    pub expires_at: Option<Time>,
}

impl Research {
    /// The citations whose text was recognised in a picture, as `[1], [4]`.
    pub fn recognised_citations(&self) -> Option<String> {
        let numbered = (1..).zip(&self.citations).filter_map(|(number, source)| match source {
            Source::Passage(passage) if passage.about.recognised => Some(format!("[{number}]")),
            _ => None,
        });
        Some(numbered.collect::<Vec<_>>().join(", ")).filter(|numbers| !numbers.is_empty())
    }
}

/// How far a report has come.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Progress {
    /// What is being done.
    pub step: ResearchStep,
    /// The sections that are finished.
    pub sections_written: usize,
    /// The sections in all; 0 until the search has ended.
    pub sections: usize,
}

impl Progress {
    /// At a step that comes before there are sections.
    pub fn at(step: ResearchStep) -> Self {
        Self { step, sections_written: 0, sections: 0 }
    }
}

/// A stage of a report.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ResearchStep {
    /// The question is being split.
    Planning,
    /// Sources are being looked for.
    Searching,
    /// The sections are being written.
    Writing,
}
