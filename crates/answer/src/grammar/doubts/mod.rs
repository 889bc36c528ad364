//! Finds the plans that account for every word and may still answer another question.
//!
//! The rules see a bag of senses. Here the plan is held against the question as it was put: its
//! small words, its tense and its order. A doubt refuses the question, and no further reading is
//! tried, as that would only be more far-fetched.

mod subject;
mod time;
mod words;

use senn_core::Collection::{self, Animals, WorkItems};
use senn_core::collections::Kind;
use senn_records::{Farm, Record};

use super::cue::Cue;
use super::period::Period;
use super::plan::Plan;
use super::reading::{Part, Via};

/// A plan, and the reading that it was made of.
pub struct Review<'a> {
    pub farm: &'a Farm,
    pub parts: &'a [Part],
    pub period: Option<Period>,
    pub plan: &'a Plan,
}

impl Review<'_> {
    pub fn has_doubt(&self) -> bool {
        self.drops_a_second_question()
            || self.doubts_words()
            || self.doubts_time()
            || self.doubts_subject()
    }

    fn has(&self, cues: &[Cue]) -> bool {
        self.parts.iter().any(|part| part.has(cues))
    }

    fn records(&self) -> Vec<&Record> {
        self.plan.run(self.farm).map(|found| found.records).unwrap_or_default()
    }

    fn has_name(&self) -> bool {
        self.parts.iter().any(|part| part.sense.is_name())
    }

    fn has_own_noun(&self) -> bool {
        self.parts.iter().any(|part| part.sense.is_noun && part.via == Via::Itself)
    }

    fn draws_on(&self, collection: Collection) -> bool {
        self.plan.drawn_on.contains(&collection)
    }

    fn mentions(&self, field: &str) -> bool {
        self.parts.iter().flat_map(|part| &part.sense.fields).any(|it| it.name == field)
    }
}

/// What `part` speaks of that has a day: some work, or one of an animal's dates.
fn event(Part { sense, .. }: &Part) -> Option<&'static str> {
    match sense.collection? {
        WorkItems if sense.is_content() => Some("work"),
        Animals if sense.requires("status") && !sense.allows("status", "present") => {
            Some("departure_date")
        }
        Animals => sense.fields.iter().find(|it| it.kind == Kind::Date).map(|it| it.name),
        _ => None,
    }
}
