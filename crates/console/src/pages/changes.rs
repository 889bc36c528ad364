//! What has happened to the records, taking it back, and the blocks that it left standing.

use std::collections::BTreeSet;

use askama::Template;
use futures_util::try_join;
use senn_core::agent::Supplier;
use senn_core::owner::{
    Action, CONFIRM_HOLD, Change, ChangedRecord, GET_CHANGE, Hold, LIST_CHANGES, LIST_HOLDS, Tally,
    UNDO_CHANGE,
};
use senn_core::{ChangeId, Collection};
use serde_json::json;

use super::{changes, confirmation};
use crate::reply::{self, PageResult};
use crate::visit::Owner;
use crate::{form, german};

const PATH: &str = "/console/changes";

#[derive(Template)]
#[template(path = "changes.html")]
struct Changes<'a> {
    owner: &'a Owner<'a>,
    changes: Vec<Change>,
    holds: Vec<Hold>,
    next: Option<String>,
}

#[derive(Template)]
#[template(path = "change.html")]
struct OneChange<'a> {
    owner: &'a Owner<'a>,
    change: Change,
}

/// A value of a record, before and after. One that is not there is empty.
pub struct Difference {
    pub label: String,
    pub old: String,
    pub new: String,
}

pub fn differences(record: &ChangedRecord) -> Vec<Difference> {
    let sides = [&record.old, &record.new];
    let names: BTreeSet<_> = sides.into_iter().flatten().flat_map(|side| side.keys()).collect();
    let mut names = Vec::from_iter(names);
    names.sort_by_key(|name| record.collection.position(name).unwrap_or(usize::MAX));
    let difference = |name: &String| {
        let [old, new] = sides.map(|side| {
            let raw = side.as_ref().and_then(|side| side.get(name)).map_or("", String::as_str);
            record.collection.field(name).map_or(raw.into(), |field| german::value(field, raw))
        });
        Difference { label: german::field(record.collection, name).into(), old, new }
    };
    names.into_iter().map(difference).collect()
}

fn title(change: &Change) -> String {
    let verb = match change.action {
        Action::Upload => "Hochgeladen",
        Action::Import => "Importiert",
        Action::DeleteFile => "Datei gelöscht",
        Action::AddRecord => "Eingetragen",
        Action::UpdateRecord => "Geändert",
        Action::DeleteRecord => "Gelöscht",
        Action::Confirm => "Sperre beendet",
        Action::Undo => "Rückgängig gemacht",
    };
    // An import without a file's name is called by its collection.
    let collection = change.subject.parse::<Collection>().map(|it| it.declaration().plural);
    format!("{verb}: {}", collection.unwrap_or(&change.subject))
}

fn summary(change: &Change) -> String {
    let who = match change.made_by {
        Supplier::Owner => "von Ihnen",
        Supplier::Operator => "vom Betreiber",
        Supplier::Inbox => "aus dem Posteingang",
        Supplier::Agent => "von einer App",
    };
    let tally = |(collection, Tally { created, updated, removed }): (&Collection, &Tally)| {
        let counts = [(*created, "neu"), (*updated, "geändert"), (*removed, "entfernt")];
        format!(" · {}: {}", collection.declaration().plural, german::counted(counts))
    };
    let counts: String = change.counts.iter().map(tally).collect();
    format!("{} {who}{counts}", change.made_at.minute_in_zurich())
}

fn unlisted(change: &Change) -> usize {
    let touched: usize =
        change.counts.values().map(|it| it.created + it.updated + it.removed).sum();
    touched.saturating_sub(change.records.len())
}

pub fn path(id: ChangeId) -> String {
    format!("{PATH}/{id}")
}

pub async fn list(owner: &Owner<'_>) -> PageResult {
    let which = json!({"cursor": owner.form().get("cursor")});
    let (page, holds) =
        try_join!(owner.run(&LIST_CHANGES, which), owner.run(&LIST_HOLDS, json!({})))?;
    let next = page.next_cursor.map(|cursor| form::link(PATH, &[("cursor", &cursor)]));
    reply::page(&Changes { owner, changes: page.items, holds: holds.items, next })
}

pub async fn show(owner: &Owner<'_>, id: &str) -> PageResult {
    reply::page(&OneChange { owner, change: owner.run(&GET_CHANGE, json!({"id": id})).await? })
}

pub async fn undo(owner: &Owner<'_>, id: &str) -> PageResult {
    confirmation::run(owner, (&UNDO_CHANGE, json!({"id": id})), PATH, |undoing| path(undoing.id))
        .await
}

pub async fn end_hold(owner: &Owner<'_>) -> PageResult {
    let change = owner.run(&CONFIRM_HOLD, json!({"name": owner.form().text("name")})).await?;
    reply::redirect(&path(change.id))
}
