//! The six record collections. Each is declared once, as a table of fields in a file of its own;
//! import, filters, schemas and questions follow from that table.

mod animals;
mod contacts;
mod field;
mod letters;
mod listings;
mod places;
mod work_items;

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::field::{Choice, Field, Kind};
use crate::{Problem, Scope};

/// One kind of a farm's records.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Collection {
    /// People and firms.
    Contacts,
    /// Land and buildings.
    Places,
    /// Livestock, present and past.
    Animals,
    /// Tasks, field work and treatments.
    WorkItems,
    /// Offers and wanted ads.
    Listings,
    /// Post and invoices, in and out.
    Letters,
}

/// All that is known of a collection.
#[derive(Debug)]
pub struct Declaration {
    /// Its name in routes and commands, such as `work-items`.
    pub name: &'static str,
    /// The operation and tool that lists it.
    pub list_tool: &'static str,
    /// The operation and tool that reads one record.
    pub get_tool: &'static str,
    /// The operation and tool that adds one record.
    pub create_tool: &'static str,
    /// The operation and tool that changes one record.
    pub update_tool: &'static str,
    /// What it holds, in English.
    pub description: &'static str,
    /// The scope that reads it.
    pub scope: Scope,
    /// The scope that writes to it, and that one, as a reply shows the record.
    pub writing_scopes: [Scope; 2],
    /// The parts of a record's key. Each part is the first of its fields that is filled.
    pub key: &'static [&'static [&'static str]],
    /// A record's title is the first of these that is filled.
    pub title: &'static [&'static str],
    /// The day on which a record's links are read is the first of these that is filled.
    pub dated_by: &'static [&'static str],
    /// The fields that an answer lists a record with, beside its title.
    pub summary: &'static [&'static str],
    /// One record, in German.
    pub singular: &'static str,
    /// Several records, in German.
    pub plural: &'static str,
    /// Further words that people ask for its records with, separated by spaces.
    pub asked: &'static str,
    /// Its fields, in the order of an export.
    pub fields: &'static [Field],
}

impl Collection {
    /// Every collection.
    pub const ALL: [Self; 6] = [
        Self::Contacts,
        Self::Places,
        Self::Animals,
        Self::WorkItems,
        Self::Listings,
        Self::Letters,
    ];

    /// Its declaration.
    pub const fn declaration(self) -> &'static Declaration {
        match self {
            Self::Contacts => &contacts::CONTACTS,
            Self::Places => &places::PLACES,
            Self::Animals => &animals::ANIMALS,
            Self::WorkItems => &work_items::WORK_ITEMS,
            Self::Listings => &listings::LISTINGS,
            Self::Letters => &letters::LETTERS,
        }
    }

    /// Its name in routes and commands.
    pub const fn name(self) -> &'static str {
        self.declaration().name
    }

    /// The scope that reads it.
    pub const fn scope(self) -> Scope {
        self.declaration().scope
    }

    /// Its fields.
    pub const fn fields(self) -> &'static [Field] {
        self.declaration().fields
    }

    /// Where the field `name` stands among its fields.
    pub fn position(self, name: &str) -> Option<usize> {
        self.fields().iter().position(|field| field.name == name)
    }

    /// Its field `name`.
    pub fn field(self, name: &str) -> Option<&'static Field> {
        self.fields().iter().find(|field| field.name == name)
    }
}

impl fmt::Display for Collection {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Collection {
    type Err = Problem;

    fn from_str(name: &str) -> Result<Self, Problem> {
        Self::ALL.into_iter().find(|collection| collection.name() == name).ok_or_else(|| {
            let known = Self::ALL.map(Self::name).join(", ");
            Problem::invalid(format!("There is no collection {name}. Use one of: {known}."))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn declarations_name_only_their_own_fields() {
        for collection in Collection::ALL {
            let Declaration { key, title, dated_by, summary, .. } = collection.declaration();
            for name in key.iter().copied().flatten().chain(*title).chain(*dated_by).chain(*summary)
            {
                assert!(collection.field(name).is_some(), "{collection} has no {name}");
            }
            assert_eq!(serde_json::to_value(collection).unwrap(), collection.name());
        }
    }
}
