//! Which collection a table feeds, and which of its columns is which field.
//!
//! `columns` are recognised by their `headings`, through `likeness`, and by their `values`. The
//! `shapes` of lists are then told from those columns and from the table's `context`.

mod columns;
mod context;
mod headings;
mod likeness;
mod shapes;
mod values;

use std::collections::BTreeMap;

use senn_core::owner::{Correction, MappedColumn};
use senn_core::{Collection, Digest, messages};
use senn_tables::values::text::{letters, quote};
use senn_tables::{FileTable, Known};

pub(crate) use self::context::{Context, topic};
pub(crate) use self::headings::{Role, area_unit, area_unit_of, is_francs, is_tick};
pub(crate) use self::likeness::is_planned;
pub use self::shapes::looks_like_journal;
pub(crate) use self::shapes::{FIELD_WORK, Shape};
use crate::Value;

/// What the finder of tables may know of a farm's words.
pub const KNOWN: Known = Known { is_heading: headings::is_known, is_group: context::is_group };

/// How a table becomes records.
#[derive(Clone, Debug)]
pub struct Mapping {
    /// The collection.
    pub collection: Collection,
    pub(crate) shape: Shape,
    /// One for each column.
    pub(crate) roles: Vec<Role>,
    /// What holds for each row that does not say otherwise.
    pub(crate) constants: BTreeMap<&'static str, Value>,
    pub(crate) context: Context,
}

impl Mapping {
    /// An uploaded table's mapping: as the owner has corrected it, or else as it is recognised.
    pub fn propose(table: &FileTable, file_name: &str, corrections: &[Correction]) -> Option<Self> {
        let layout = layout(table);
        match corrections.iter().find(|correction| correction.layout == layout) {
            Some(it) => {
                Self::of(it.collection, table, file_name).corrected(table, &it.columns).ok()
            }
            None => Self::recognise(table, file_name, &Collection::ALL),
        }
    }

    /// Its mapping to `collection`, whatever it appears to be.
    pub fn of(collection: Collection, table: &FileTable, file_name: &str) -> Self {
        Self::recognise(table, file_name, &[collection]).unwrap_or_else(|| {
            let (roles, context) =
                (columns::assign(collection, table), Context::of(table, file_name));
            Self { collection, shape: Shape::Plain, roles, constants: BTreeMap::new(), context }
        })
    }

    /// Applies the owner's `HEADING=FIELD` corrections. `FIELD=VALUE` gives all rows that value.
    pub fn corrected(
        mut self,
        table: &FileTable,
        map: &BTreeMap<String, String>,
    ) -> Result<Self, String> {
        let collection = self.collection;
        let mut given = Vec::new();
        for (heading, target) in map {
            let column =
                table.columns.iter().position(|it| letters(&it.name()) == letters(heading));
            let constant =
                collection.field(heading).and_then(|it| Some((it.name, Value::parse(it, target)?)));
            match (column, constant) {
                (Some(column), _) if target == "extra" => given.push((column, Role::Extra)),
                (Some(column), _) => {
                    let known: Vec<_> =
                        collection.fields().iter().map(|field| field.name).collect();
                    let unknown =
                        || messages::no_such_field(collection, quote(target), known.join(", "));
                    given.push((
                        column,
                        Role::Field(collection.position(target).ok_or_else(unknown)?),
                    ));
                }
                (None, Some((field, value))) => drop(self.constants.insert(field, value)),
                (None, None) => {
                    let known: Vec<_> =
                        table.columns.iter().take(30).map(|it| quote(&it.name())).collect();
                    return Err(messages::no_such_column(quote(heading), known.join(", ")));
                }
            }
        }
        for role in &mut self.roles {
            if given.iter().any(|(_, new)| new.position(collection) == role.position(collection))
                && role.position(collection).is_some()
            {
                *role = Role::Extra;
            }
        }
        given.into_iter().for_each(|(column, role)| self.roles[column] = role);
        Ok(self)
    }

    /// What kind of list it takes its table for.
    pub fn kind(&self) -> &'static str {
        self.shape.name()
    }

    /// Whether its rows are treatments.
    pub fn is_journal(&self) -> bool {
        self.shape == Shape::Journal
    }

    /// Where each column goes.
    pub fn describe(&self, table: &FileTable) -> Vec<MappedColumn> {
        let field = |role: &Role| match (role.position(self.collection), role) {
            (Some(position), _) => self.collection.fields()[position].name,
            (None, Role::Id) => "id",
            (None, Role::Derived) => "ignored",
            (None, Role::Withdrawal) => "withdrawal",
            (None, _) => "extra",
        };
        let columns = table.columns.iter().zip(&self.roles);
        columns
            .map(|(column, role)| MappedColumn {
                heading: column.name(),
                field: field(role).into(),
            })
            .collect()
    }

    /// The first column that fills `field`.
    pub(crate) fn column(&self, field: &str) -> Option<usize> {
        let position = self.collection.position(field)?;
        self.roles.iter().position(|role| role.position(self.collection) == Some(position))
    }

    pub(crate) fn has(&self, field: &str) -> bool {
        self.column(field).is_some()
    }

    /// How many columns are recognised, and so do not go to `extra`.
    pub(crate) fn known(&self) -> usize {
        self.roles.iter().filter(|role| **role != Role::Extra).count()
    }

    /// The field that every record needs, and that nothing fills.
    pub(crate) fn lack(&self) -> Option<&'static str> {
        let is_filled = |name: &str| self.has(name) || self.constants.contains_key(name);
        match self.collection {
            _ if self.roles.contains(&Role::Id) && self.known() > 1 => None,
            Collection::Contacts if is_filled("organization") => None,
            Collection::Animals => {
                (!is_filled("ear_tag") && self.shape == Shape::Plain).then_some("ear_tag")
            }
            other => other
                .fields()
                .iter()
                .find(|it| it.required && !is_filled(it.name))
                .map(|it| it.name),
        }
    }
}

/// A digest of a table's headings, whatever their order and spelling. Corrections are kept by it.
pub fn layout(table: &FileTable) -> Digest {
    let own = &table.columns[..table.columns.len() - usize::from(table.has_sections)];
    let mut headings: Vec<_> =
        own.iter().map(|it| letters(&it.heading)).filter(|it| !it.is_empty()).collect();
    headings.sort();
    Digest::of(format!(
        "{}:{}",
        headings.join("\n"),
        if headings.is_empty() { own.len() } else { 0 }
    ))
}
