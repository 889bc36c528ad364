//! A reading that has been carried out, and the facts that its grade and its score rest on.

use senn_core::Collection;

use super::aim::Reckoning;
use super::condition::Condition;
use super::plan::Reading;
use super::telling::Telling;
use crate::frames::{At, Kind, Origin, is_spreadsheet};
use crate::question::{Need, Tense};

/// A sense that is worth less is a synonym or a part of a compound.
const SAME_WORD: f32 = 0.7;

#[derive(Clone, Copy)]
pub struct Trial<'a> {
    pub reading: Reading<'a>,
    /// What was found. For a question on an absence, its table is one that the reading's links to.
    pub telling: &'a Telling<'a>,
    pub cost: f32,
    /// Whether the question picks out someone or something by name.
    pub is_named: bool,
}

impl Trial<'_> {
    pub fn has_rows(self) -> bool {
        !self.telling.finding.rows.is_empty() && !self.telling.finding.is_blank
    }

    pub fn is_of_work(self) -> bool {
        self.reading.view.frame.collection() == Some(Collection::WorkItems)
    }

    /// Whether it reads a collection or the agenda, and no file's table.
    pub fn is_of_collection(self) -> bool {
        !matches!(self.reading.view.frame.origin, Origin::File { .. })
    }

    /// Whether its table is part of a text, such as an invoice, and no spreadsheet.
    pub fn is_in_paper(self) -> bool {
        matches!(&self.telling.view.frame.origin, Origin::File { passage, .. } if !is_spreadsheet(&passage.file_name))
    }

    /// Whether it asks about the future and finds only the past, or the reverse.
    pub fn is_in_other_tense(self) -> bool {
        let (Telling { view, plan, aim, finding, .. }, shape) = (self.telling, self.reading.shape);
        let today = shape.question.today;
        let counted_by = plan
            .asked_of_kind(view, Kind::Date)
            .next()
            .filter(|_| aim.reckoning == Reckoning::Count);
        let dated_by = aim.when.or(counted_by.map(|it| it.0)).or(view.frame.date.map(At::own));
        let days = || finding.rows.iter().filter_map(|row| view.entry(dated_by?, *row)?.days());
        self.has_rows()
            && days().next().is_some()
            && match shape.tense {
                Tense::Ahead => {
                    // A past due date is overdue, and still answers a question on what is to come.
                    let has_happened = |at| {
                        matches!(
                            view.column(at).field,
                            "letter_date" | "birth_date" | "last_calving_date" | "day"
                        )
                    };
                    aim.when.is_some_and(|at| {
                        !self.is_of_collection() || (has_happened(at) && !self.is_of_work())
                    }) && days().all(|it| it.last < today)
                }
                Tense::Past => days().all(|it| it.first > today),
                Tense::Open => false,
            }
    }

    /// Whether it takes a word for one that is only like it, although some file has that very word.
    pub fn is_mere_likeness(self) -> bool {
        let Self { reading, .. } = self;
        let words = reading.words;
        reading.chosen().any(|(at, it)| {
            words[at].is_in_files
                && words[at].word.need == Need::Full
                && (words[at].is_part || it.worth < SAME_WORD)
        })
    }

    /// Whether the question's own words say which rows it means.
    pub fn is_selective(self) -> bool {
        let Telling { view, plan, aim, .. } = self.telling;
        let is_selective =
            plan.conditions.iter().any(|it| !it.words.is_empty()) || plan.noun.is_some();
        let is_of_kind_only = plan
            .conditions
            .iter()
            .flat_map(Condition::tests)
            .all(|it| matches!(view.column(it.at()).field, "kind" | "direction"));
        is_selective
            && !(is_of_kind_only
                && aim.when.is_some()
                && aim.turn.is_none()
                && view.frame.collection() == Some(Collection::Letters))
    }

    /// Whether its words select rows by nothing but their dates.
    pub fn is_unselected(self) -> bool {
        let Telling { view, plan, .. } = self.telling;
        plan.conditions.iter().all(|it| {
            it.words.is_empty()
                || it
                    .tests()
                    .all(|it| it.label.is_some() && view.column(it.at()).kind == Kind::Date)
        })
    }
}
