//! A workspace is restored whole, and erased whole.

use super::super::actors::contacts_of;
use super::super::backup::CONTACTS;
use super::super::history::History;
use super::super::script::Action;
use super::{Verdict, require};
use crate::harness::column;

/// That each document is charged once, and the right versions are found, is for the other checks.
pub fn a_restore_is_whole(history: &History) -> Verdict {
    let Some(last) = history.requests.iter().rfind(|it| it.action == Action::Restore) else {
        return Ok(());
    };
    let state = last.success().map(|reply| reply.json());
    require(state.as_ref().is_some_and(|it| it["status"] == "succeeded"), || {
        format!("it ends as {state:?}")
    })?;
    let documents = history.items().filter(|write| write.kind == "DOCUMENT").count();
    require(documents == 3, || format!("it has {documents} documents"))?;
    let list = history.successes(|action| action == Action::ListContacts).last();
    let names = list.map(|(_, page)| column(&page["items"], "name")).unwrap_or_default();
    require(names == contacts_of(CONTACTS), || format!("it has the contacts {names:?}"))
}

pub fn a_deleted_workspace_is_closed_and_erased(history: &History) -> Verdict {
    if !history.erases_its_workspace() {
        return Ok(());
    }
    let is_over = |status| matches!(status, Some(200 | 404));
    let deletions = history.requests.iter().filter(|it| it.action == Action::DeleteWorkspace);
    let deleted = deletions.filter(|it| is_over(it.status())).map(|it| it.steps.end).min();
    let deleted = deleted.ok_or("the deletion never succeeds")?;
    let mut later = history.successes(|action| action != Action::DeleteWorkspace);
    if let Some((request, _)) = later.find(|(request, _)| request.steps.start > deleted) {
        return Err(format!("step {} still gets in", request.steps.end));
    }
    let items = history.items().map(|write| format!("{} {}", write.kind, write.id()));
    let left: Vec<_> = items.chain(history.objects_left.clone()).collect();
    require(left.is_empty(), || format!("{left:?} are left"))
}
