//! What an uploaded file's tables have become.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Counts, MappedColumn};
use crate::agent::Training;
use crate::{ChangeId, Collection, Digest, FileName};

/// The state of an owner's upload.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Uploading {
    /// Its ingest. `status` is running for as long as its records may still change.
    #[serde(flatten)]
    pub training: Training,
    /// What its tables have become.
    #[serde(flatten)]
    pub feeding: Feeding,
}

/// What the tables of a file's version have become.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Feeding {
    /// The first 50 tables.
    pub tables: Vec<FedTable>,
    /// The change that it made to the records.
    pub change_id: Option<ChangeId>,
    /// What it would have removed or departed, and will once it is uploaded with `yes`.
    pub needs_confirmation: Option<String>,
    /// The names of the blocks that it would have ended, and left standing.
    pub held: Vec<String>,
}

/// One table of a file.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct FedTable {
    /// Its sheet, in a workbook.
    pub sheet: Option<String>,
    /// What stands above it.
    pub title: Option<String>,
    /// How many rows it has.
    pub rows: usize,
    /// Names its headings, whatever their order and spelling.
    pub layout: Digest,
    /// The collection that it feeds.
    pub feeds: Option<Collection>,
    /// What kind of list it was taken for, or why it feeds nothing. Empty if it is a list of something else.
    pub reason: String,
    /// Where each column went, if it feeds a collection.
    pub columns: Vec<MappedColumn>,
    /// How many records that touched.
    pub counts: Counts,
    /// The first of what was skipped, missed, or read in a way worth checking.
    pub warnings: Vec<String>,
}

/// A sheet that feeds a collection, and so can be read only with that collection's scope.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct FedSheet {
    /// Its name; null for all of a file that has no sheets.
    pub sheet: Option<String>,
    /// The collection.
    pub feeds: Collection,
    /// Whether it is a treatment journal.
    pub is_journal: bool,
}

/// What the owner has said of all tables with one layout.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Correction {
    /// The layout.
    pub layout: Digest,
    /// The collection that they feed.
    pub collection: Collection,
    /// A field, or `extra`, for each of some headings.
    pub columns: BTreeMap<String, String>,
}

/// A file whose newest version should be a treatment journal, and was not wholly read as one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct UnreadJournal {
    /// The file.
    pub file_name: FileName,
    /// Whether an earlier version was one. If not, only its name says so.
    pub was_journal: bool,
}
