//! Promises 1 and 4, for the writes of single records.

use std::collections::BTreeSet;

use super::super::actors::written_name;
use super::super::history::History;
use super::super::script::Action;
use super::{Verdict, require};
use crate::harness::column;

/// Each write adds a contact of its own, who is neither lost nor added twice, whatever was retried.
pub fn each_is_made_once_and_stays(history: &History) -> Verdict {
    let is_write = |action| matches!(action, Action::Write { .. });
    for (request, reply) in history.successes(is_write) {
        let Action::Write { number, key } = request.action else { continue };
        let name = written_name(number);
        let made = history.lives("CHANGE").into_values().map(|life| life[0]);
        let made: Vec<_> = made
            .filter(|it| {
                it.item["change"]["action"] == "add_record" && it.item["change"]["subject"] == name
            })
            .collect();
        require(made.len() == 1, || format!("{name} was added {} times", made.len()))?;
        let is_answered_with_it = history.writes_of("REPLAY").any(|it| it.step == made[0].step);
        require(
            key.is_none() || (is_answered_with_it && reply["change_id"] == made[0].id()),
            || format!("the key of step {} does not hold the change", request.steps.end),
        )?;
        let lists = history.successes(|action| action == Action::ListContacts);
        for (list, page) in lists.filter(|(list, _)| list.steps.start > request.steps.end) {
            let names = BTreeSet::from_iter(column(&page["items"], "name"));
            require(names.contains(&name), || format!("step {} lacks {name}", list.steps.end))?;
        }
    }
    Ok(())
}
