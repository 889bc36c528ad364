//! The column that a question word such as "wo" or "warum" asks for without naming it.

use senn_core::Collection;

use super::FirstBest;
use crate::frames::{At, Join, Kind, Role};
use crate::lookup::plan::{Plan, Reading};
use crate::lookup::rejection::Rejection;
use crate::question::Cue;

/// Adds the column for `cue` to those that are asked for. A table without one is rejected as
/// lacking `what`, unless that is empty.
pub fn add_hinted(
    reading: Reading,
    plan: &mut Plan,
    cue: Cue,
    what: &'static str,
) -> Result<(), Rejection> {
    let Reading { view, words, .. } = reading;
    let Some(word) = words.iter().rposition(|it| it.word.has(&[cue])) else { return Ok(()) };
    let is_place = |join: &&Join| {
        cue == Cue::Where && join.target.frame.collection() == Some(Collection::Places)
    };
    let linked = view.joins.iter().filter(is_place).map(|join| (At::own(join.column), 1.0));
    let named = view.frame.with_role(Role::Name).filter(|_| {
        cue == Cue::Where
            && view.frame.collection() == Some(Collection::Places)
            && !plan.names_one(view)
    });
    let fitting =
        words[word].hinted.iter().copied().chain(linked).chain(named.map(|at| (At::own(at), 1.1)));
    let best = fitting
        .filter(|it| (view.column(it.0).kind == Kind::Date) == (cue == Cue::Age))
        .first_best(|it| (it.1 * 100.0) as i32);
    let is_said = plan.asked.iter().any(|(at, _)| {
        cue != Cue::Age && view.column(*at).kind == Kind::Text && !view.is_naming(*at)
    });
    let parent = plan
        .asked
        .iter()
        .find(|it| view.column(it.0).role == Role::Kin && cue != Cue::What)
        .map(|it| view.join_from(it.0).filter(|_| view.table.is_some()));
    match (best, parent) {
        _ if is_said && parent.is_none() => {}
        (Some(_), Some(None)) => return Err(Rejection::Unclear),
        (Some((at, _)), via) => plan.asked.push((At { via: via.flatten(), ..at }, word)),
        (None, _) if what.is_empty() => {}
        (None, _) => return Err(Rejection::Lacks(what)),
    }
    Ok(())
}
