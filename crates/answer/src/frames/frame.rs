//! A collection, a file's table or the agenda, in the one shape in which questions are put to it.

use std::sync::Arc;

use senn_core::agent::{Passage, Source};
use senn_core::{Collection, Scope};
use senn_german::Period;
use senn_records::Kept;

use super::column::{Column, Kind, Role};

/// What the cells of a table may name, in the order in which that is tried.
pub const LINKED: [Collection; 3] = [Collection::Animals, Collection::Places, Collection::Contacts];

/// For each row, the record that its cell names.
pub type Links = Arc<[Option<usize>]>;

#[derive(Debug)]
pub struct Frame {
    pub origin: Origin,
    pub rows: usize,
    pub columns: Vec<Column>,
    /// The terms of its file's name, its sheet and its title.
    pub title_terms: Vec<String>,
    /// The month or year that these name.
    pub period: Option<Period>,
    /// The column that says when a row happened.
    pub date: Option<usize>,
    /// Whether its rows are measurements, of which those of different days do not add up.
    pub has_samples: bool,
    /// For each of [`LINKED`], the columns that name its records.
    pub(super) links: [Kept<Vec<(usize, Links)>>; 3],
}

#[derive(Debug)]
pub enum Origin {
    Collection(Collection),
    /// The passage has no text.
    File {
        passage: Passage,
        title: Option<String>,
    },
    /// The source of each row, and the scopes that it took to make them.
    Agenda(Vec<Source>, Vec<Scope>),
}

impl Frame {
    pub fn new(origin: Origin, rows: usize, columns: Vec<Column>) -> Self {
        let (title_terms, links) = Default::default();
        Self {
            origin,
            rows,
            columns,
            title_terms,
            period: None,
            date: None,
            has_samples: false,
            links,
        }
    }

    pub fn collection(&self) -> Option<Collection> {
        let Origin::Collection(collection) = self.origin else { return None };
        Some(collection)
    }

    /// What `data/records.txt` calls it.
    pub fn declared_name(&self) -> &'static str {
        match self.origin {
            Origin::Collection(collection) => collection.name(),
            Origin::Agenda(..) => "agenda",
            Origin::File { .. } => "",
        }
    }

    pub fn field(&self, name: &str) -> Option<usize> {
        self.columns.iter().position(|column| column.field == name)
    }

    pub fn with_role(&self, role: Role) -> impl Iterator<Item = usize> + Clone {
        (0..self.columns.len()).filter(move |at| self.columns[*at].role == role)
    }

    pub fn of_kind(&self, kind: Kind) -> impl Iterator<Item = usize> + Clone {
        (0..self.columns.len()).filter(move |at| {
            self.columns[*at].kind == kind && self.columns[*at].role != Role::Hidden
        })
    }
}
