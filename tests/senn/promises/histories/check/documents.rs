//! Promises 4 and 5, for documents. What a search should find is worked out from when each version
//! was accepted, became ready and was deleted, and never from the head or the file's item.

use serde_json::Value;

use super::super::history::{History, Request, Write};
use super::super::script::Action;
use super::{Verdict, require};
use crate::harness::{column, text};

const NEVER: usize = usize::MAX;

/// A version of a file, and the steps at which things happened to it.
struct Version {
    id: String,
    file: String,
    is_owners: bool,
    replaces: Value,
    accepted: usize,
    ready: usize,
    failed: usize,
    deleted: usize,
}

/// In the order of their acceptance.
fn versions(history: &History) -> Vec<Version> {
    let version = |(id, life): (&str, Vec<&Write>)| {
        let when = |step: Value| {
            let first = life.iter().find(|write| write.item["document"]["processing_step"] == step);
            first.map_or(NEVER, |write| write.step)
        };
        let document = &life[0].item["document"];
        Version {
            id: id.into(),
            file: text(&document["file_name"]),
            is_owners: document["supplied_by"] != "agent",
            replaces: document["replaces"].clone(),
            accepted: life[0].step,
            ready: when("ready".into()),
            failed: when("failed".into()),
            deleted: when(Value::Null),
        }
    };
    let mut versions: Vec<_> = history.lives("DOCUMENT").into_iter().map(version).collect();
    versions.sort_by_key(|version| version.accepted);
    versions
}

impl Version {
    /// The step at which a newer version was first ready.
    fn overtaken(&self, all: &[Self]) -> usize {
        let newer = all.iter().filter(|v| v.file == self.file && v.accepted > self.accepted);
        newer.map(|version| version.ready).min().unwrap_or(NEVER)
    }

    /// Whether it is searched, or may yet be, just before `step`.
    fn counts_at(&self, step: usize, all: &[Self]) -> bool {
        self.accepted < step && self.overtaken(all).min(self.failed).min(self.deleted) >= step
    }
}

/// The documents that each search found, and that each new answer cited.
fn sightings(history: &History) -> impl Iterator<Item = (&Request, Vec<String>)> {
    let reads = history.successes(|action| matches!(action, Action::Search | Action::Ask { .. }));
    reads.filter(|(request, _)| !request.is_replay()).map(|(request, body)| {
        (request, column(body.get("items").unwrap_or(&body["sources"]), "document_id"))
    })
}

pub fn ready_means_found(history: &History) -> Verdict {
    let all = versions(history);
    for (search, mut found) in sightings(history).filter(|(r, _)| r.action == Action::Search) {
        // Finding a deleted or replaced version is another check's breach.
        let is_over = |v: &Version| v.deleted.min(v.overtaken(&all)) < search.steps.start;
        if all.iter().any(|version| is_over(version) && found.contains(&version.id)) {
            continue;
        }
        found.sort();
        let is_state_at = |step| {
            let live = all.iter().filter(|v| v.ready < step && v.counts_at(step, &all));
            let mut ids: Vec<_> = live.map(|version| version.id.clone()).collect();
            ids.sort();
            ids == found
        };
        require((search.steps.start..=search.steps.end).any(is_state_at), || {
            format!("the search of step {} found {found:?}, as at no moment", search.steps.end)
        })?;
    }
    Ok(())
}

fn never_seen_after(history: &History, version: &Version, step: usize) -> Verdict {
    let mut later = sightings(history).filter(|(request, _)| request.steps.start > step);
    match later.find(|(_, found)| found.contains(&version.id)) {
        Some((request, _)) => Err(format!("step {} still has {}", request.steps.end, version.id)),
        None => Ok(()),
    }
}

pub fn deleted_means_gone(history: &History) -> Verdict {
    let all = versions(history);
    for (deletion, deleted) in history.successes(|action| matches!(action, Action::Delete { .. })) {
        let is_meant =
            |v: &&Version| deleted["file_name"] == *v.file && v.accepted < deletion.steps.start;
        for version in all.iter().filter(is_meant) {
            require(version.deleted <= deletion.steps.end, || format!("{} is left", version.id))?;
        }
    }
    all.iter().try_for_each(|version| never_seen_after(history, version, version.deleted))
}

pub fn nothing_in_use_is_erased(history: &History) -> Verdict {
    let holders =
        history.items().filter(|write| ["DOCUMENT", "HEAD", "CHANGE"].contains(&&*write.kind));
    for item in holders.map(|write| write.item.to_string()) {
        for object in item.split('"').filter(|text| text.starts_with("obj_")) {
            let is_erased = history.erasures.iter().any(|erasure| erasure.contains(object));
            require(!is_erased, || format!("{object} was erased"))?;
        }
    }
    Ok(())
}

pub fn versions_keep_their_order(history: &History) -> Verdict {
    let all = versions(history);
    for version in &all {
        let id = &version.id;
        never_seen_after(history, version, version.overtaken(&all))?;
        let is_before =
            |v: &&Version| v.file == version.file && v.counts_at(version.accepted, &all);
        let before: Vec<_> = all.iter().filter(is_before).collect();
        let names_newest = version.replaces.as_str() == before.last().map(|last| last.id.as_str());
        require(names_newest, || format!("{id} says that it replaces {}", version.replaces))?;
        let may_replace = version.is_owners || !before.iter().any(|before| before.is_owners);
        require(may_replace, || format!("an agent's {id} replaces the owner's file"))?;

        let is_deletion_of_file = |request: &Request| matches!(request.action, Action::Delete { file } if version.file == format!("{file}.md"));
        let stays = version.deleted == NEVER
            || history.erases_its_workspace()
            || history.requests.iter().any(is_deletion_of_file);
        require(stays, || format!("{id} is gone, though nobody deleted it"))?;
    }
    Ok(())
}

/// Whether a version became ready after a newer one.
pub fn has_overtaken_version(history: &History) -> bool {
    let all = versions(history);
    all.iter().any(|version| version.ready != NEVER && version.overtaken(&all) < version.ready)
}
