//! A frame, with the columns of the records that its cells name.

use std::sync::Arc;

use senn_core::collections::Kind as FieldKind;
use senn_records::{Farm, Record, Table};

use super::collection;
use super::column::{Column, Entry, Kind, Role};
use super::frame::{Frame, LINKED, Links};

/// The values that tell whether a column names records.
const SAMPLED_ENTRIES: usize = 100;

pub struct View {
    pub frame: Arc<Frame>,
    /// The records that are its rows, if they are.
    pub table: Option<Arc<Table>>,
    pub joins: Vec<Join>,
}

pub struct Join {
    /// The column that names the records.
    pub column: usize,
    pub target: View,
    pub rows: Links,
}

/// A column of a view.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct At {
    /// The join that leads to it.
    pub via: Option<usize>,
    pub column: usize,
}

impl At {
    pub fn own(column: usize) -> Self {
        Self { via: None, column }
    }
}

impl View {
    pub fn of_collection(table: &Arc<Table>, farm: &Farm) -> Self {
        let join = |(column, field): (usize, &senn_core::collections::Field)| {
            let FieldKind::Link(target) = field.kind else { return None };
            Some(Join {
                column,
                target: Self::alone(farm.table(target)?),
                rows: farm.links(table, column),
            })
        };
        Self {
            joins: table.collection().fields().iter().enumerate().filter_map(join).collect(),
            ..Self::alone(table)
        }
    }

    pub fn of(frame: Arc<Frame>, farm: &Farm) -> Self {
        let mut joins = Vec::<Join>::new();
        for (kept, collection) in frame.links.iter().zip(LINKED) {
            let Some(table) = farm.table(collection).filter(|it| !it.records().is_empty()) else {
                continue;
            };
            for (column, rows) in kept.against(table, || links(&frame, table)) {
                if joins.iter().all(|join| join.column != column) {
                    joins.push(Join { column, target: Self::alone(table), rows });
                }
            }
        }
        joins.sort_by_key(|join| join.column);
        Self { frame, table: None, joins }
    }

    fn alone(table: &Arc<Table>) -> Self {
        Self {
            frame: table.derived(collection::frame),
            table: Some(table.clone()),
            joins: Vec::new(),
        }
    }

    /// The frame that a join leads to, or else its own.
    pub fn frame_of(&self, via: Option<usize>) -> &Frame {
        via.map_or(&self.frame, |via| &self.joins[via].target.frame)
    }

    pub fn column(&self, at: At) -> &Column {
        &self.frame_of(at.via).columns[at.column]
    }

    pub fn field(&self, name: &str) -> Option<At> {
        self.frame.field(name).map(At::own)
    }

    /// The join from one of its own columns.
    pub fn join_from(&self, at: At) -> Option<usize> {
        self.joins.iter().position(|join| At::own(join.column) == at)
    }

    /// The column of its own that `at` is, or is reached by.
    pub fn origin(&self, at: At) -> At {
        at.via.map_or(at, |via| At::own(self.joins[via].column))
    }

    pub fn place(&self, at: At, row: usize) -> Option<usize> {
        self.column(at).place(at.via.map_or(Some(row), |via| self.joins[via].rows[row])?)
    }

    pub fn entry(&self, at: At, row: usize) -> Option<&Entry> {
        self.column(at).entries.get(self.place(at, row)?)
    }

    pub fn record(&self, row: usize) -> Option<&Record> {
        self.table.as_ref()?.records().get(row)
    }

    /// The record that a cell names.
    pub fn linked(&self, at: At, row: usize) -> Option<&Record> {
        let join = &self.joins[self.join_from(at)?];
        join.target.record(join.rows[row]?)
    }

    /// Whether a column says who or what a row is about.
    pub fn is_naming(&self, at: At) -> bool {
        self.column(at).role == Role::Name || self.join_from(at).is_some()
    }
}

/// The columns that mostly name records of `table`.
fn links(frame: &Frame, table: &Table) -> Vec<(usize, Links)> {
    let of = |at: usize| {
        let (column, mut resolve) = (&frame.columns[at], table.resolver());
        let sample = &column.entries[..column.entries.len().min(SAMPLED_ENTRIES)];
        let known = sample.iter().filter(|entry| resolve(&entry.text, None).is_some()).count();
        let day = |row| Some(frame.columns[frame.date?].entry(row)?.days()?.first);
        let rows = (0..frame.rows).map(|row| resolve(&column.entry(row)?.text, day(row)));
        (2 * known > sample.len()).then(|| (at, rows.collect()))
    };
    frame
        .of_kind(Kind::Text)
        .filter(|at| frame.columns[*at].role != Role::Remark && frame.columns[*at].field != "kind")
        .filter_map(of)
        .collect()
}
