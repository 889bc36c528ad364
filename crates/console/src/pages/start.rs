//! The first page: what today brings, and the field for a question.

use askama::Template;
use futures_util::try_join;
use senn_core::agent::{AgendaEntry, GET_AGENDA, Releases, Source};
use serde_json::json;

use super::ask::{self, Earlier};
use super::releases;
use super::saved::{self, Saved};
use crate::reply::{self, PageResult};
use crate::visit::Owner;

/// Entries of a list that show before it is unfolded.
const UNFOLDED: usize = 5;

#[derive(Template)]
#[template(path = "start.html")]
struct Start<'a> {
    owner: &'a Owner<'a>,
    releases: Option<Releases>,
    due: Vec<AgendaEntry>,
    overdue: Vec<AgendaEntry>,
    /// Entries of the agenda that are in neither list.
    omitted: usize,
    earlier: Earlier,
    saved: Option<Saved>,
}

fn path(source: &Source) -> String {
    match source {
        Source::Passage(passage) => format!("/console/documents/{}", passage.document_id),
        Source::Record(record) => format!("/console/records/{}/{}", record.collection, record.id),
    }
}

pub async fn show(owner: &Owner<'_>) -> PageResult {
    let agenda = owner.run(&GET_AGENDA, json!({}));
    let (releases, agenda, earlier) =
        try_join!(releases::read(owner, None), agenda, Earlier::newest(owner))?;
    let (overdue, due) = agenda.items.into_iter().partition(|entry| entry.overdue);
    let saved = saved::read(owner).await?;
    reply::page(&Start { owner, releases, due, overdue, omitted: agenda.omitted, earlier, saved })
}
