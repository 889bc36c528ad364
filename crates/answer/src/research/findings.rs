//! What a search has turned up, in the order in which the report will have it.

use std::ops::Range;

use senn_core::agent::{Progress, ResearchStep, Source};
use serde::{Deserialize, Serialize};

/// A report without its Markdown.
#[derive(Default, Serialize, Deserialize)]
pub struct Findings {
    /// The citations: `[1]` is the first.
    pub sources: Vec<Source>,
    /// A section for each part of the question to which something was found.
    pub sections: Vec<Section>,
    /// The sources that others refer to.
    pub referred: Range<usize>,
    /// The sources that fit less well.
    pub further: Range<usize>,
    /// What was not found, in German sentences.
    pub gaps: Vec<String>,
}

/// What was found to one part of the question.
#[derive(Serialize, Deserialize)]
pub struct Section {
    pub question: String,
    /// Whether the user asked that, and not a model.
    pub is_asked: bool,
    pub sources: Range<usize>,
    pub prose: Prose,
}

/// What stands above a section's sources.
#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Prose {
    /// No model has been asked.
    Unwritten,
    /// The records' answer, which no model may reword.
    OfRecords(String),
    /// A model's checked sentences, each with the indexes of its sources.
    Written(Vec<(String, Vec<usize>)>),
    /// The model wrote nothing that passed the check.
    Withheld,
}

impl Findings {
    /// Adds sources, and says where they are.
    pub fn cite(&mut self, sources: impl IntoIterator<Item = Source>) -> Range<usize> {
        let start = self.sources.len();
        self.sources.extend(sources);
        start..self.sources.len()
    }

    pub fn is_written(&self) -> bool {
        self.sections.iter().all(|section| section.prose != Prose::Unwritten)
    }

    pub fn progress(&self) -> Progress {
        let written = self.sections.iter().filter(|section| section.prose != Prose::Unwritten);
        let (sections_written, sections) = (written.count(), self.sections.len());
        Progress { step: ResearchStep::Writing, sections_written, sections }
    }

    /// The `error` of a report that has no sources.
    pub fn why_empty(&self) -> String {
        senn_core::messages::nothing_to_cite(self.gaps.join(" "))
    }
}
