//! How far the result of a reading can be trusted.

use senn_core::Collection;

use super::aim::Reckoning;
use super::condition::{Condition, select};
use super::plan::{Plan, Reading};
use super::rejection::Rejection;
use super::telling::Telling;
use super::trial::Trial;
use super::words::Sensed;
use crate::frames::{Kind, Role, View};
use crate::question::Cue;

/// That no row fits is an answer only if the question's words are nearly the table's own.
const MOST_COST_IF_NONE: f32 = 0.15;
const MOST_COST_IF_COMPLETE: f32 = 0.05;
pub const MOST_COST_IF_SURE: f32 = 0.5;
const MOST_COST_IF_LIKELY: f32 = 0.75;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Grade {
    /// The table has a place for the answer, and nothing in it.
    Missing,
    /// No row fits, which is an answer unless the papers have another.
    None,
    /// It has rows, but may be a misreading, so it is no answer.
    Unsure,
    /// It is an answer unless the papers have one: it nearly fits, or is itself part of a paper.
    Likely,
    Sure,
    /// Every word is a collection's own, and no row was left out: a model could add nothing.
    Complete,
}

impl Grade {
    pub(super) fn of(trial: Trial) -> Result<Self, Rejection> {
        let Telling { aim, finding, .. } = trial.telling;
        let lacks_figure = matches!(aim.reckoning, Reckoning::Amount | Reckoning::Sum)
            && aim.measure.is_none()
            && finding.rows.len() > 2;
        if !trial.has_rows() && may_miss_rows(trial) {
            return Err(Rejection::NoRow);
        }
        if lacks_figure || (aim.reckoning == Reckoning::Sum && aim.measure.is_none()) {
            return Err(Rejection::Lacks("keine Zahl"));
        }
        Ok(if trial.has_rows() { with_rows(trial) } else { without_rows(trial) })
    }
}

/// Whether it may be the reading's fault that no row fits.
fn may_miss_rows(trial: Trial) -> bool {
    let (Telling { view, plan, .. }, shape) = (trial.telling, trial.reading.shape);
    // "Im März geboren" may mean the March of any year, and only one year's was looked at.
    let is_of_any_year =
        shape.question.period().is_some_and(|it| it.lacks_year && it.day().is_none())
            && plan.tested().any(|at| view.column(at).field == "birth_date");
    trial.cost > MOST_COST_IF_NONE
        || trial.is_mere_likeness()
        || is_of_any_year
        || plan.conditions.iter().filter(|it| !it.words.is_empty()).count() > 3
}

fn without_rows(Trial { reading, telling, cost, is_named }: Trial) -> Grade {
    let Reading { shape, words, .. } = reading;
    let Telling { view, plan, aim, finding, .. } = telling;
    let wants_one = aim.when.is_some()
        || matches!(aim.reckoning, Reckoning::Amount | Reckoning::Sum | Reckoning::Mean)
        || aim.rank.is_some()
        || (is_named && shape.has(&[Cue::Who]))
        || plan
            .asked
            .iter()
            .any(|it| Some(it.0) != plan.subject && view.column(it.0).kind != Kind::Date);
    let could_show = plan
        .tested()
        .all(|at| !view.column(at).entries.is_empty() || view.column(at).field == "status")
        && finding.undecided.is_empty()
        && has_such_rows(view, words, plan);
    // Only some questions can be answered with "none". One that opens with a plural, as
    // "Parzellen von Meier" does, asks which there are.
    let allows_none = shape.allows_none(view.table.is_some())
        || (reading.senses[0].is_some_and(|it| it.noun.is_some())
            && words[0].word.folded.ends_with('n'));
    let lacks_answer = (wants_one || finding.is_blank || cost > MOST_COST_IF_SURE)
        && aim.reckoning != Reckoning::Count;
    if lacks_answer || !could_show || !allows_none { Grade::Missing } else { Grade::None }
}

fn with_rows(trial: Trial) -> Grade {
    let Trial { reading: Reading { shape, .. }, cost, is_named, .. } = trial;
    let Telling { view, plan, aim, finding, .. } = trial.telling;
    let is_vague = !trial.is_selective()
        && finding.figures.is_empty()
        && aim.reckoning != Reckoning::Count
        && finding.rows.len() > 1
        && !shape.has(&[Cue::Which]);
    let only_in_remarks = plan.tested().any(|at| view.column(at).role == Role::Remark)
        && !is_named
        && plan.noun.is_none()
        && !(shape.has(&[Cue::Who, Cue::Which]) && shape.question.subjects().count() == 1)
        && !(view.frame.collection() == Some(Collection::Contacts)
            && finding.rows.len() == 1
            && !plan.asked.is_empty());
    // A paper states its own total, which may rest on more than this table.
    let adds_up_a_paper =
        trial.is_unselected() && !finding.figures.is_empty() && trial.is_in_paper();
    match () {
        () if trial.is_in_other_tense() || is_vague || only_in_remarks || adds_up_a_paper => {
            Grade::Unsure
        }
        () if cost > MOST_COST_IF_SURE
            || (trial.is_mere_likeness() && aim.turn.is_none() && aim.rank.is_none()) =>
        {
            // A named thing's figure is shown with its heading, so the reader can tell if it is the
            // wrong one.
            let is_checkable = is_named
                && aim.measure.is_some()
                && matches!(aim.reckoning, Reckoning::Amount | Reckoning::Sum);
            let is_of_a_rule = shape.has(&[Cue::Modal, Cue::Habit, Cue::Norm]);
            if is_checkable && !is_of_a_rule && !trial.is_of_work() && cost < MOST_COST_IF_LIKELY {
                Grade::Likely
            } else {
                Grade::Unsure
            }
        }
        () if trial.is_in_paper() => Grade::Likely,
        () if cost <= MOST_COST_IF_COMPLETE
            && view.table.is_some()
            && finding.undecided.is_empty()
            && shape.question.period().is_none() =>
        {
            Grade::Complete
        }
        () => Grade::Sure,
    }
}

/// Whether the table has any row of the kind that is asked about, with the columns that select it. If
/// no treatment ever names a field, that none names this one says nothing.
fn has_such_rows(view: &View, words: &[Sensed], plan: &Plan) -> bool {
    let is_kind = |it: &&Condition| {
        !it.words.is_empty()
            && it.tests().all(|it| {
                it.label.is_some()
                    && view.column(it.at()).kind == Kind::Choice
                    && view.column(it.at()).field != "status"
            })
    };
    let (kinds, others): (Vec<_>, Vec<_>) = plan.conditions.iter().partition(is_kind);
    let (rows, _) = select(view, &kinds.iter().copied().cloned().collect::<Vec<_>>());
    let is_filled = |it: &&Condition| {
        it.by_row.is_some()
            || it
                .columns()
                .any(|at| rows.iter().any(|row| view.place(view.origin(at), *row).is_some()))
    };
    // No goat among the animals means that the farm has none, unless its files speak of goats.
    let mut others = others.iter().filter(|it| !it.words.is_empty());
    match kinds[..] {
        [only] if rows.is_empty() => {
            others.next().is_none() && !only.words.iter().any(|at| words[*at].is_in_files)
        }
        _ => !rows.is_empty() && others.all(is_filled),
    }
}
