//! Promise 4, for records.

use std::collections::BTreeSet;

use super::super::actors::contacts_of;
use super::super::history::{History, Request, Write};
use super::super::script::Action;
use super::{Verdict, require};
use crate::harness::{column, text};

/// The steps at which imports with this number succeeded. A client may have sent it twice.
fn successes(history: &History, number: u8) -> Vec<usize> {
    let starts = history.requests.iter().filter(|r| r.action == Action::Import { number });
    let is_started = |actor, step| starts.clone().any(|request| request.made(actor, step));
    let lives = history.lives("IMPORT").into_values();
    let own = lives.filter(|life| is_started(life[0].actor, life[0].sent)).flatten();
    own.filter(|write| write.item["status"] == "succeeded").map(|write| write.step).collect()
}

/// The requests to delete the contact with this name.
fn deletions<'a>(history: &'a History, name: &str) -> Vec<&'a Request> {
    let lists = history.successes(|action| action == Action::ListContacts);
    let contacts = lists.flat_map(|(_, list)| list["items"].as_array().unwrap().clone());
    let ids: Vec<_> = contacts.filter(|c| c["name"] == name).map(|c| text(&c["id"])).collect();
    let is_about = |request: &&Request| ids.iter().any(|id| request.path.ends_with(id));
    history.requests.iter().filter(is_about).collect()
}

pub fn imports_are_whole(history: &History) -> Verdict {
    let imports = history.requests.iter().filter_map(|request| match request.action {
        Action::Import { number } => Some((successes(history, number), contacts_of(number))),
        _ => None,
    });
    for (imported, contacts) in imports {
        for (list, page) in history.successes(|action| action == Action::ListContacts) {
            let (names, steps) = (column(&page["items"], "name"), &list.steps);
            let mut untouched = Vec::new();
            for name in &contacts {
                let (is_listed, deletions) = (names.contains(name), deletions(history, name));
                let is_gone = |r: &&Request| r.success().is_some() && r.steps.end < steps.start;
                let may_be_there = imported.iter().any(|step| *step <= steps.end)
                    && !deletions.iter().any(is_gone);
                let is_touched = deletions.iter().any(|request| request.steps.start <= steps.end);
                let may_be_missing = is_touched || imported.iter().all(|step| *step >= steps.start);
                require(if is_listed { may_be_there } else { may_be_missing }, || {
                    format!("the list of step {} is wrong about {name}", steps.end)
                })?;
                untouched.extend((!is_touched).then_some(is_listed));
            }
            let is_whole = untouched.iter().all(|is_listed| *is_listed == untouched[0]);
            require(is_whole, || format!("the list of step {} has half an import", steps.end))?;
        }
    }
    Ok(())
}

/// The first write of each change, in their order. A later one notes its undo.
fn changes(history: &History) -> Vec<&Write> {
    let mut changes: Vec<_> = history.lives("CHANGE").into_values().map(|life| life[0]).collect();
    changes.sort_by_key(|write| write.step);
    changes
}

/// Each list has as many contacts as the changes up to some moment of it have left.
pub fn changes_tell_all(history: &History) -> Verdict {
    let changes = changes(history);
    let count_at = |step| {
        let made = changes.iter().filter(|write| write.step < step);
        let tallies = made.map(|write| &write.item["change"]["counts"]["contacts"]);
        tallies
            .map(|it| it["created"].as_i64().unwrap_or(0) - it["removed"].as_i64().unwrap_or(0))
            .sum()
    };
    for (list, page) in history.successes(|action| action == Action::ListContacts) {
        let names = column(&page["items"], "name");
        let is_told = (list.steps.start..=list.steps.end)
            .map(count_at)
            .any(|it: i64| it == names.len() as i64);
        let has_twin = BTreeSet::from_iter(&names).len() < names.len();
        require(is_told && !has_twin, || {
            format!("the list of step {} has {names:?}", list.steps.end)
        })?;
    }
    Ok(())
}

/// An upload, a file's deletion and an undo each make their change in the write that ends them, once.
pub fn changes_go_with_their_cause(history: &History) -> Verdict {
    for write in changes(history) {
        let change = &write.item["change"];
        let beside = |kind| history.writes_of(kind).filter(|other| other.step == write.step);
        let has_cause = match change["action"].as_str() {
            Some("upload") => beside("DOCUMENT").any(|it| {
                it.id() == change["document_id"]
                    && it.item["document"]["processing_step"] == "ready"
            }),
            Some("delete_file") => beside("DOCUMENT").any(|it| it.item.is_null()),
            Some("undo") => beside("CHANGE").any(|it| it.item["change"]["undone_by"] == write.id()),
            _ => true,
        };
        let is_undone_once = history.lives("CHANGE")[write.id()].len() <= 2;
        require(has_cause && is_undone_once, || {
            format!("{} stands alone or is undone twice", write.id())
        })?;
    }
    Ok(())
}
