//! A sentence that could be quoted.

use senn_search::{Found, ReadSentence};

use super::wanted::Wanted;
use super::weights::Seen;

pub(super) struct Candidate {
    /// Its passage's index among those found.
    pub passage: usize,
    /// Its index in that passage.
    pub sentence: usize,
    /// How likely it is to be the answer, if any candidate is.
    pub chance: f32,
    /// What the question wants and the sentence has.
    pub gives: Option<Wanted>,
    /// What the question wants and the sentence lacks.
    pub lacks: Option<Wanted>,
    /// What its chance follows from.
    pub signs: Vec<Seen>,
}

impl Candidate {
    /// The kind of answer that the question wants, whether or not the sentence has it.
    pub fn wanted(&self) -> Option<Wanted> {
        self.gives.or(self.lacks)
    }

    pub fn read<'a>(&self, found: &'a Found) -> &'a ReadSentence {
        &found.passages[self.passage].sentences[self.sentence]
    }
}
