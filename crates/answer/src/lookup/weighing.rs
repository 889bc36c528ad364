//! Carries out one reading of a question, and scores it against the others.

use super::absence;
use super::aim::Aim;
use super::candidate::Candidate;
use super::finding::Finding;
use super::grade::{Grade, MOST_COST_IF_SURE};
use super::misreading;
use super::plan::{Plan, Reading};
use super::rejection::Rejection;
use super::sense::Sense;
use super::telling::Telling;
use super::trial::Trial;
use super::understood::{Understood, focus, kept_words};
use crate::frames::{Origin, View};
use crate::question::Cue;

const HAS_ROWS: f32 = 0.3;
/// A collection comes before a file's table, as it has the rows of all files and the later changes.
const IS_COLLECTION: f32 = 0.14;
/// The agenda comes before a collection, as it has all that is due.
const IS_AGENDA: f32 = 0.05;
const NAMES_ITS_COLUMN: f32 = 0.15;
/// A follow-up likely puts its name in the place of the earlier question's.
const REPLACES: f32 = 0.1;
const UNSURE: f32 = 0.15;
const IN_OTHER_TENSE: f32 = 0.5;
const LEAVES_ROWS_OUT: f32 = 0.2;
/// The score of a reading without cost that has all these in its favour, but for the agenda's.
pub const BEST_SIGNS: f32 = HAS_ROWS + IS_COLLECTION + NAMES_ITS_COLUMN + REPLACES;

pub fn weigh<'a>(view: &'a View, reading: Reading, cost: f32) -> Result<Candidate<'a>, Rejection> {
    let Reading { shape, words, .. } = reading;
    let today = shape.question.today;
    let mut plan = Plan::of(reading)?;
    if misreading::is_for_a_linked_table(reading, &plan) || misreading::splits_a_compound(reading) {
        return Err(Rejection::Unclear);
    }
    plan.apply_period(reading)?;
    plan.add_implied(reading)?;
    plan.add_shortage(reading)?;
    plan.ask_what_is_instead(reading);
    let aim = Aim::of(reading, &mut plan)?;
    let is_denied = |(at, sense): &(usize, &Sense)| {
        reading.negation_of(*at).is_some() && sense.tests.is_empty() && sense.headings.is_empty()
    };
    let denies_noun = reading.chosen().any(|it| {
        is_denied(&it)
            && !words[reading.negation_of(it.0).unwrap_or_default()].word.has(&[Cue::Except])
    });
    let is_not_applied = denies_noun
        || (shape.has(&[Cue::Not])
            && !plan.conditions.iter().any(|it| it.is_negated)
            && !reading.chosen().any(|it| is_denied(&it)));
    let (words, is_named) = (kept_words(reading, &plan), plan.names_one(view));
    let names_its_column =
        aim.when.or(aim.measure).is_some_and(|at| plan.asked.iter().any(|it| it.0 == at));
    let telling = match absence::of(view, shape, &plan, &aim, denies_noun).transpose()? {
        Some(telling) => telling,
        None if is_not_applied => return Err(Rejection::Unclear),
        None => Telling { view, finding: Finding::of(view, shape, &plan, &aim), plan, aim, today },
    };

    let trial = Trial { reading, telling: &telling, cost, is_named };
    if misreading::answers_another_question(trial) {
        return Err(Rejection::Unclear);
    }
    let grade = Grade::of(trial)?;
    let understood = Understood {
        words,
        focus: focus(reading, &telling, is_named),
        rows: telling.finding.rows.len(),
        is_of_agenda: matches!(telling.view.frame.origin, Origin::Agenda(..)),
        has_noun: telling.plan.noun.is_some(),
    };
    Ok(Candidate {
        score: score(trial, grade, names_its_column),
        grade,
        telling,
        understood,
        passed_over: None,
    })
}

fn score(trial: Trial, grade: Grade, names_its_column: bool) -> f32 {
    let Trial { telling: Telling { view, plan, finding, .. }, cost, is_named, .. } = trial;
    let left_out = finding.undecided.iter().map(|it| it.1).sum::<usize>() as f32;
    let signs = [
        (HAS_ROWS, trial.has_rows()),
        (HAS_ROWS / 2.0, finding.is_blank && is_named),
        (IS_COLLECTION, trial.is_of_collection()),
        (IS_AGENDA, matches!(view.frame.origin, Origin::Agenda(..))),
        (NAMES_ITS_COLUMN, names_its_column),
        (-IN_OTHER_TENSE, trial.is_in_other_tense()),
        (
            -LEAVES_ROWS_OUT
                * (2.0 * left_out / (left_out + finding.rows.len() as f32).max(1.0)).min(1.0),
            true,
        ),
        (
            -UNSURE,
            grade == Grade::Unsure
                || (grade == Grade::Likely
                    && (cost > MOST_COST_IF_SURE || trial.is_mere_likeness()))
                || (grade == Grade::Missing && !finding.is_blank),
        ),
        (REPLACES, !plan.replaced.is_empty()),
        (-REPLACES, plan.has_idle_heading),
    ];
    signs.iter().filter(|it| it.1).map(|it| it.0).sum::<f32>() - cost
}
