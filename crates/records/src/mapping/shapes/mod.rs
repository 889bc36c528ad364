//! The kinds of lists that feed a collection, and how each is recognised. In doubt, none is.

mod invoices;
mod stock;
mod trial;
mod work;

use std::collections::BTreeMap;

use senn_core::Collection::{self, Animals, Contacts, Letters, Listings, Places, WorkItems};
use senn_core::messages;
use senn_core::text::plain;
use senn_tables::{ColumnKind, FileTable};

use super::Mapping;
use super::columns::{self};
use super::context::{Context, topic};
use super::values::Sample;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Journal,
    Inseminations,
    Calvings,
    Departures,
    Herd,
    Invoices,
    Contacts,
    Places,
    FieldWork,
    Tasks,
    Listings,
    /// None of these: it has the collection's own field names, or the owner named the collection.
    Plain,
}

/// In the order in which they are tried.
const SHAPES: [(Shape, Collection); 11] = [
    (Shape::Journal, WorkItems),
    (Shape::Inseminations, WorkItems),
    (Shape::Calvings, WorkItems),
    (Shape::Departures, Animals),
    (Shape::Herd, Animals),
    (Shape::Invoices, Letters),
    (Shape::Contacts, Contacts),
    (Shape::Places, Places),
    (Shape::FieldWork, WorkItems),
    (Shape::Tasks, WorkItems),
    (Shape::Listings, Listings),
];
/// Parts of the words by which a table's names say what it is.
const TOPICS: [(Shape, &str); 8] = [
    (Shape::Journal, "behandl arznei medikament"),
    (Shape::Inseminations, "besam belegung belegt deckung deckliste decken gedeckt sprung"),
    (Shape::Calvings, "kalbung abkalb gekalbt kalbe geburten ablamm ferkeln wuerfe"),
    (
        Shape::Departures,
        "abgaeng abgang abgegangen weggegangen ausgeschied gemerzt verkauf verkaeuf schlacht",
    ),
    (Shape::Invoices, "rechnung kreditor debitor"),
    (Shape::Tasks, "pendenz aufgabe todo to-do erledigen"),
    (Shape::Listings, "inserat"),
    (
        Shape::FieldWork,
        "feldkalender feldjournal feldbuch wiesenjournal wiesenkalender schlagkartei",
    ),
];
pub const FIELD_WORK: [(&str, &str); 4] = [
    ("fertilising", "duengung duenger duengen guelle mist"),
    ("plant_protection", "pflanzenschutz spritz herbizid fungizid insektizid"),
    ("harvest", "ernte dreschen"),
    ("sowing", "saat saeen"),
];

impl Shape {
    pub fn name(self) -> &'static str {
        match self {
            Self::Journal => messages::TREATMENTS,
            Self::Inseminations => messages::INSEMINATIONS,
            Self::Calvings => messages::CALVINGS,
            Self::Departures => messages::DEPARTURES,
            Self::Herd => messages::HERD,
            Self::Invoices => messages::INVOICES,
            Self::Contacts => messages::CONTACTS,
            Self::Places => messages::PLACES,
            Self::FieldWork => messages::FIELD_WORK,
            Self::Tasks => messages::TASKS,
            Self::Listings => messages::LISTINGS,
            Self::Plain => messages::RECORDS,
        }
    }
}

/// Whether a table is a treatment journal, or resembles one. If such a table feeds no collection,
/// its treatments may be missing, and no animal counts as free.
pub fn looks_like_journal(table: &FileTable, file_name: &str) -> bool {
    let mut trial = Trial::new(WorkItems, table, &Context::of(table, file_name));
    let is_dated = (0..table.columns.len()).any(|at| trial.sample(at).has_dates());
    let names_produce =
        trial.periods().any(|period| period.is_explicit && !period.produce.is_empty());
    trial.journal()
        || (is_dated
            && names_produce
            && !trial.has("place")
            && trial.topic != Some(Shape::Invoices)
            && !trial.is_stock())
}

impl Mapping {
    /// What `table` surely is, among the lists of `collections`.
    pub(super) fn recognise(
        table: &FileTable,
        file_name: &str,
        collections: &[Collection],
    ) -> Option<Self> {
        let context = Context::of(table, file_name);
        let trials: BTreeMap<_, _> =
            collections.iter().map(|&it| (it, Trial::new(it, table, &context))).collect();
        let declared = trials
            .values()
            .filter(|trial| trial.is_documented())
            .max_by_key(|trial| trial.mapping.known());
        if let Some(trial) = declared {
            return Some(trial.mapping.clone());
        }
        SHAPES.into_iter().find_map(|(shape, collection)| {
            let mut trial = trials.get(&collection)?.clone();
            trial.mapping.shape = shape;
            trial.is(shape).then_some(trial.mapping)
        })
    }
}

/// A mapping that is being tried as one shape.
#[derive(Clone)]
struct Trial<'a> {
    table: &'a FileTable,
    mapping: Mapping,
    topic: Option<Shape>,
}

impl<'a> Trial<'a> {
    fn new(collection: Collection, table: &'a FileTable, context: &Context) -> Self {
        let (roles, context) = (columns::assign(collection, table), context.clone());
        let topic = context.nearest(|name| topic(name, &TOPICS));
        Self {
            table,
            topic,
            mapping: Mapping {
                collection,
                shape: Shape::Plain,
                roles,
                constants: BTreeMap::new(),
                context,
            },
        }
    }

    /// Whether it is headed with the API's names, as an export is.
    fn is_documented(&self) -> bool {
        let collection = self.mapping.collection;
        let named =
            self.table.columns.iter().filter(|it| collection.field(&it.heading).is_some()).count();
        named > 1
            && self.mapping.lack().is_none()
            && (self.table.is_sparse
                || self.table.columns.iter().any(|it| it.heading.contains('_'))
                || 2 * named > self.table.columns.len())
    }

    fn is(&mut self, shape: Shape) -> bool {
        match shape {
            Shape::Journal => self.journal(),
            Shape::Inseminations => self.event(shape, "insemination", "Besamung"),
            Shape::Calvings => self.event(shape, "calving", "Abkalbung"),
            Shape::Departures => self.departures(),
            Shape::Herd => self.herd(),
            Shape::Invoices => self.invoices(),
            Shape::Contacts => {
                let is_reached = ["phone", "mobile", "email"].iter().any(|it| self.has(it))
                    || (self.has("street") && self.has("city"));
                // Without a column for the name, take one of distinct capitalised names such as
                // "Anna Meier".
                let is_name = |it: &str| {
                    it.split(' ').count() > 1
                        && it.split(' ').all(|word| word.starts_with(char::is_uppercase))
                };
                self.take_first("name", |it| it.is_distinct() && it.mostly(is_name));
                is_reached
                    && !self.has_column(|it| {
                        it.kind == ColumnKind::Date && plain(&it.heading) == "datum"
                    })
                    && (self.has("name")
                        || self.has("organization")
                        || self.take_first_words("name"))
            }
            Shape::Places => self.places(),
            Shape::FieldWork => self.field_work(),
            Shape::Tasks => {
                self.take_checklist();
                if self.has("status") && self.has("assignee") && !self.has("done_date") {
                    self.take_first("due_date", Sample::has_dates);
                }
                let is_tracked =
                    self.has("due_date") && (self.has("status") || self.has("assignee"));
                let is_list = self.topic == Some(Shape::Tasks)
                    || is_tracked
                    || (self.has("title") && (self.has("status") || self.has("due_date")));
                self.take_ticks();
                is_list
                    && !self.has_amounts()
                    && self.topic != Some(Shape::Invoices)
                    && (self.has("title")
                        || ((self.topic == Some(shape) || is_tracked)
                            && self.take_longest_words("title")))
            }
            Shape::Listings => {
                self.has("title")
                    && self.has("price_chf")
                    && (self.topic == Some(shape) || self.has("published_date"))
            }
            Shape::Plain => false,
        }
    }
}
