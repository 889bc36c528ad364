use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::de::IntoDeserializer;
use serde::{Deserialize, Serialize};

/// A permission of an agent token.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
pub enum Scope {
    /// List, read and search documents, and have answers drawn from them.
    #[serde(rename = "documents.read")]
    DocumentsRead,
    /// Read contacts.
    #[serde(rename = "contacts.read")]
    ContactsRead,
    /// Read places.
    #[serde(rename = "places.read")]
    PlacesRead,
    /// Read work items.
    #[serde(rename = "work_items.read")]
    WorkItemsRead,
    /// Read listings.
    #[serde(rename = "listings.read")]
    ListingsRead,
    /// Read animals.
    #[serde(rename = "animals.read")]
    AnimalsRead,
    /// Read letters.
    #[serde(rename = "letters.read")]
    LettersRead,
    /// Ask questions about whatever the token may read.
    #[serde(rename = "ask")]
    Ask,
    /// Start and read research reports.
    #[serde(rename = "research")]
    Research,
    /// Add documents and follow their ingest.
    #[serde(rename = "training.write")]
    TrainingWrite,
    /// Add and change contacts.
    #[serde(rename = "contacts.write")]
    ContactsWrite,
    /// Add and change places.
    #[serde(rename = "places.write")]
    PlacesWrite,
    /// Add and change animals.
    #[serde(rename = "animals.write")]
    AnimalsWrite,
    /// Add and change work items.
    #[serde(rename = "work_items.write")]
    WorkItemsWrite,
    /// Add and change listings.
    #[serde(rename = "listings.write")]
    ListingsWrite,
    /// Add and change letters.
    #[serde(rename = "letters.write")]
    LettersWrite,
}

impl Scope {
    /// Those that read the farm's documents or records.
    pub const READING: [Self; 7] = [
        Self::DocumentsRead,
        Self::ContactsRead,
        Self::PlacesRead,
        Self::WorkItemsRead,
        Self::ListingsRead,
        Self::AnimalsRead,
        Self::LettersRead,
    ];

    /// Those that change records. They are given only by name.
    pub const WRITING: [Self; 6] = [
        Self::ContactsWrite,
        Self::PlacesWrite,
        Self::AnimalsWrite,
        Self::WorkItemsWrite,
        Self::ListingsWrite,
        Self::LettersWrite,
    ];

    /// All the others: what "all scopes" gives.
    pub const ALL: [Self; 10] = [
        Self::DocumentsRead,
        Self::ContactsRead,
        Self::PlacesRead,
        Self::WorkItemsRead,
        Self::ListingsRead,
        Self::AnimalsRead,
        Self::LettersRead,
        Self::Ask,
        Self::Research,
        Self::TrainingWrite,
    ];

    /// Those, and the ones that change records.
    pub fn with_writing() -> Vec<Self> {
        [&Self::ALL[..], &Self::WRITING].concat()
    }
}

impl fmt::Display for Scope {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(f)
    }
}

impl FromStr for Scope {
    type Err = serde::de::value::Error;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::deserialize(name.into_deserializer())
    }
}
