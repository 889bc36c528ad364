use std::sync::{Arc, OnceLock};

use senn_core::collections::Kind;
use senn_core::{Code, Collection, Problem};
use serde_json::{Map, json};

use crate::release::Entries;
use crate::table::Links;
use crate::{Papers, Record, Table};

/// The tables that one caller may read. The others are not in it, so nothing can leak them.
/// A collection that may be read and holds nothing is an empty table.
#[derive(Clone, Debug, Default)]
pub struct Farm {
    tables: [Option<Arc<Table>>; Collection::ALL.len()],
    pub(crate) papers: Arc<Papers>,
    pub(crate) entries: OnceLock<Arc<Entries>>,
}

/// What a link's text leads to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Link<'a> {
    /// Just this record.
    Resolved(&'a Record),
    /// Any of these. It is never guessed which.
    Ambiguous(Vec<&'a Record>),
    /// No record, or none that the caller may read.
    Unresolved,
}

impl<'a> Link<'a> {
    /// The record, if there is just one.
    pub fn record(&self) -> Option<&'a Record> {
        match self {
            Self::Resolved(record) => Some(record),
            _ => None,
        }
    }
}

impl FromIterator<Arc<Table>> for Farm {
    fn from_iter<Tables: IntoIterator<Item = Arc<Table>>>(tables: Tables) -> Self {
        tables.into_iter().fold(Self::default(), Self::with)
    }
}

impl Farm {
    /// The same farm, with `table` for its collection.
    pub fn with(mut self, table: Arc<Table>) -> Self {
        let slot = table.collection() as usize;
        self.tables[slot] = Some(table);
        Self { entries: OnceLock::new(), ..self }
    }

    /// The same farm, with what its files add to its journal.
    pub fn with_papers(self, papers: Arc<Papers>) -> Self {
        Self { papers, ..self }
    }

    /// The table of `collection`, if the caller may read it.
    pub fn table(&self, collection: Collection) -> Option<&Arc<Table>> {
        self.tables[collection as usize].as_ref()
    }

    /// The table of `collection`, or the problem that names the missing scope.
    pub fn require(&self, collection: Collection) -> Result<&Arc<Table>, Problem> {
        let scope = collection.scope();
        self.table(collection).ok_or_else(|| {
            let detail =
                format!("This reads {collection}. Use a token that has the scope {scope}.");
            Problem { scope: Some(scope), ..Problem::new(Code::InsufficientScope, detail) }
        })
    }

    /// What the link `field` of `record` leads to; `None` if that is empty or no link to records.
    pub fn link(&self, record: &Record, field: &str) -> Option<Link<'_>> {
        let field = record.collection.field(field)?;
        let Kind::Link(target) = field.kind else { return None };
        let text = record.text(field.name)?;
        Some(self.table(target).map_or(Link::Unresolved, |table| table.resolve(text, record.day())))
    }

    /// The record that the link `field` of `record` resolves to.
    pub fn linked(&self, record: &Record, field: &str) -> Option<&Record> {
        self.link(record, field)?.record()
    }

    /// The rows that the links of `table` at `position` resolve to.
    pub fn links(&self, table: &Table, position: usize) -> Links {
        match table.collection().fields()[position].kind {
            Kind::Link(target) if let Some(target) = self.table(target) => {
                table.links(position, target)
            }
            _ => vec![None; table.records().len()].into(),
        }
    }

    /// `record` as the API shows it. The `id` of a link to a document is left null.
    pub fn to_json(&self, record: &Record) -> Map<String, serde_json::Value> {
        let mut object = Map::with_capacity(record.collection.fields().len() + 3);
        object.insert("id".into(), json!(record.id));
        for (field, value) in record.collection.fields().iter().zip(record.values.iter()) {
            let shown = value.as_ref().map(|value| match field.kind {
                Kind::Link(_) | Kind::Document => {
                    let id = self.linked(record, field.name).map(|target| target.id);
                    json!({"text": value.text(), "id": id})
                }
                _ => value.to_json(),
            });
            object.insert(field.name.into(), shown.unwrap_or_default());
        }
        object.insert("extra".into(), json!(record.extra));
        let files = record.sources.iter().filter(|source| source.origin.file_name.is_some());
        let sources = files.map(
            |it| json!({"file_name": it.origin.file_name, "sheet": it.origin.sheet, "row": it.row}),
        );
        object.insert("sources".into(), sources.collect());
        object.insert("updated_at".into(), json!(record.updated_at));
        object
    }
}
