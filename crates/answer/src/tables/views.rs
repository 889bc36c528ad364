//! The catalogue's tables as frames, to which questions are put.

use std::sync::{Arc, LazyLock};

use senn_core::agent::Passage;
use senn_core::{Collection, DocumentId, Problem};
use senn_search::Memo;

use super::catalog::{Catalog, Entry, TableOrigin};
use crate::frames::{Column, Frame, View, of_file};
use crate::shelf::whole_document;

static FRAMES: LazyLock<Memo<(DocumentId, usize), Frame>> = LazyLock::new(Memo::default);

impl Catalog {
    /// Each with the collection that its file's table feeds. A journal is known by its records alone,
    /// since a row's own release may be overruled.
    pub(crate) fn views(&self) -> Result<Vec<(View, Option<Collection>)>, Problem> {
        let view = |entry: &Entry| match &entry.source {
            TableOrigin::Collection(table) => Ok((View::of_collection(table, &self.farm), None)),
            TableOrigin::File { feeds, .. } => Ok((View::of(frame(entry)?, &self.farm), *feeds)),
        };
        let is_journal =
            |entry: &&Entry| matches!(entry.source, TableOrigin::File { is_journal: true, .. });
        self.entries.iter().filter(|entry| !is_journal(entry)).map(view).collect()
    }

    pub(crate) fn collections(&self) -> impl Iterator<Item = Collection> {
        self.entries.iter().filter_map(|entry| match &entry.source {
            TableOrigin::Collection(table) => Some(table.collection()),
            TableOrigin::File { .. } => None,
        })
    }

    /// The files' tables whose whole name is in `sql`, as sources without text.
    pub(crate) fn files_read_by<'a>(&'a self, sql: &'a str) -> impl Iterator<Item = Passage> + 'a {
        let words = || sql.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        self.entries
            .iter()
            .filter(move |entry| words().any(|word| word.eq_ignore_ascii_case(&entry.name)))
            .filter_map(passage)
    }
}

fn passage(entry: &Entry) -> Option<Passage> {
    let TableOrigin::File { segment, document, file_name, tables, nth, .. } = &entry.source else {
        return None;
    };
    Some(Passage {
        heading: tables[*nth].sheet.clone(),
        ..whole_document(Some(segment), *document, file_name.clone())
    })
}

fn frame(entry: &Entry) -> Result<Arc<Frame>, Problem> {
    let (TableOrigin::File { segment, document, tables, nth, .. }, Some(passage)) =
        (&entry.source, passage(entry))
    else {
        return Err(Problem::internal("a collection has no file"));
    };
    let work_out = || {
        let frame = of_file(&tables[*nth], tables, passage);
        let bytes = frame.columns.iter().map(Column::bytes).sum();
        Ok((frame, bytes))
    };
    FRAMES.get(segment, (*document, *nth), work_out).map_err(Problem::internal)
}
