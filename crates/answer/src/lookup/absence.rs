//! "Welche Kühe wurden nicht behandelt?" asks for those that no row names.

use senn_core::Collection;

use super::aim::Aim;
use super::condition::{Condition, Test, select};
use super::finding::Finding;
use super::labels::heading;
use super::plan::Plan;
use super::rejection::Rejection;
use super::shape::Shape;
use super::telling::Telling;
use crate::frames::{At, View};
use crate::question::Cue;

/// The question as one to the linked records, if it denies that they have such rows.
pub fn of<'a>(
    view: &'a View,
    shape: &Shape,
    plan: &Plan,
    aim: &Aim,
    denies_noun: bool,
) -> Option<Result<Telling<'a>, Rejection>> {
    let via = view.join_from(plan.subject?).filter(|_| shape.has(&[Cue::Not]))?;
    let is_of_subject = |it: &&Condition| {
        it.by_row.is_none()
            && it
                .columns()
                .all(|at| view.origin(at) == view.origin(At { via: Some(via), column: 0 }))
    };
    let is_absence = |it: &Condition| {
        it.is_negated
            && !is_of_subject(&it)
            && it.columns().all(|at| Some(at) != view.field("status"))
    };
    // "Behandelt, aber nicht mit Euterol" asks for animals that have rows, and so is no absence.
    let is_affirmed_first = plan
        .conditions
        .iter()
        .find(|it| !is_of_subject(it) && !it.words.is_empty())
        .is_some_and(|it| !it.is_negated && shape.question.words[it.words[0]].may_be_verb());
    if !denies_noun && (is_affirmed_first || !plan.conditions.iter().any(is_absence)) {
        return None;
    }
    let (join, had) = (&view.joins[via], plan.conditions.iter().filter(|it| !is_of_subject(it)));
    let had = Plan {
        conditions: had
            .map(|it| Condition { is_negated: it.is_negated && !is_absence(it), ..it.clone() })
            .collect(),
        ..Plan::default()
    };
    let (mut is_without, mut unresolved) = (vec![true; join.target.frame.rows], 0);
    let rows = select(view, &had.conditions).0;
    for row in &rows {
        match join.rows[*row] {
            Some(target) => is_without[target] = false,
            None => unresolved += usize::from(view.place(At::own(join.column), *row).is_some()),
        }
    }
    if rows.is_empty() {
        return Some(Err(Rejection::NoRow));
    }

    let own = |test: &Test| Test {
        among: test.among.iter().map(|(at, marks)| (At::own(at.column), marks.clone())).collect(),
        ..test.clone()
    };
    let kept = plan.conditions.iter().filter(is_of_subject);
    if kept.clone().flat_map(Condition::columns).any(|at| at.via.is_none()) {
        return None;
    }
    let conditions = kept.map(|it| Condition {
        any: it.any.iter().map(|tests| tests.iter().map(own).collect()).collect(),
        ..it.clone()
    });
    let mut plan = Plan { conditions: conditions.collect(), noun: plan.noun, ..Plan::default() };
    if join.target.frame.collection() == Some(Collection::Animals) {
        plan.add_presence(&join.target, None);
    }
    let doubt = if unresolved > 0 {
        format!(
            "; nicht berücksichtigt: {unresolved}, wo «{}» unklar ist",
            view.column(At::own(join.column)).heading
        )
    } else {
        String::new()
    };
    plan.conditions.push(Condition::by_row(
        is_without.into_iter(),
        format!("nicht genannt in: {}{doubt}", heading(view, &had, &Aim::default(), rows.len())),
    ));
    let aim = Aim { reckoning: aim.reckoning, ..Aim::default() };
    let finding = Finding::of(&join.target, shape, &plan, &aim);
    Some(Ok(Telling { view: &join.target, plan, aim, finding, today: shape.question.today }))
}
