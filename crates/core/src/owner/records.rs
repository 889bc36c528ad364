use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::agent::JobStatus;
use crate::page::whole_number;
use crate::{Collection, Digest, ObjectId, Time, messages};

/// A file of records that the owner is about to upload.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NewImportFile {
    /// Its size in bytes; 50 MB at most.
    #[schemars(range(min = 1, max = crate::limits::IMPORT_BYTES))]
    pub size: u64,
    /// Its SHA-256 hash.
    pub sha256: Digest,
}

/// Where to `PUT` the file, within 15 minutes.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct ImportFile {
    /// Names the file when starting the import.
    pub upload_id: ObjectId,
    /// Takes one `PUT`, without a bearer token.
    pub url: String,
    /// The headers that the `PUT` must carry.
    pub headers: BTreeMap<String, String>,
}

/// What to do with an uploaded file. Sending it again gives the same import.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(extend("anyOf" = [
    {"properties": {"collection": {"const": "animals"}}},
    {"properties": {"complete": {"const": false}}},
]))]
pub struct NewImport {
    /// The file: CSV, XLSX or JSON Lines.
    pub upload_id: ObjectId,
    /// The collection that its rows go to.
    pub collection: Collection,
    /// Report what would happen, and change nothing.
    #[serde(default)]
    pub dry_run: bool,
    /// Animals only: mark as departed the present animals of the file's species that it lacks.
    #[serde(default)]
    pub complete: bool,
    /// Let an empty cell erase the stored value.
    #[serde(default)]
    pub clear_empty: bool,
    /// The sheet to read, if several in a workbook could be meant.
    #[schemars(length(min = 1, max = crate::limits::NAME_CHARS), pattern(crate::patterns::filled()))]
    pub sheet: Option<String>,
    /// The file's name, which may tell what its rows are and their year.
    #[serde(default)]
    #[schemars(length(min = 1, max = crate::limits::FILE_NAME_CHARS), pattern(crate::patterns::file_name()))]
    pub file_name: Option<String>,
    /// A field, or `extra`, for each of some headings. It is kept for the next file with these
    /// headings, and if the file has been uploaded, it corrects what that supplies.
    #[serde(default)]
    pub map: BTreeMap<String, String>,
    /// Go on even if that removes or departs more than a fifth of a collection.
    #[serde(default)]
    pub yes: bool,
    /// The `basis` in a dry run's report. The import fails if the records have changed since.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub basis: Option<Time>,
}

impl NewImport {
    /// An import with no options.
    pub fn new(upload_id: ObjectId, collection: Collection) -> Self {
        Self {
            upload_id,
            collection,
            dry_run: false,
            complete: false,
            clear_empty: false,
            sheet: None,
            file_name: None,
            map: BTreeMap::new(),
            yes: false,
            basis: None,
        }
    }
}

/// Which import to look at.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PollImport {
    /// Its id.
    pub id: String,
    /// Seconds to wait for it to end, 20 at most. Waiting counts as ten requests.
    #[serde(default, deserialize_with = "whole_number")]
    #[schemars(range(max = crate::limits::WAIT_SECONDS))]
    pub wait: Option<u64>,
}

/// The state of an import, which is kept for a day after it ends.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Import {
    /// Its id, which is its upload's.
    pub id: ObjectId,
    /// What was asked for.
    pub request: NewImport,
    /// The job's status. One that has failed has changed nothing.
    pub status: JobStatus,
    /// The path to poll.
    pub poll: String,
    /// What it changed, or in a dry run would change, once it has succeeded.
    pub counts: Option<Counts>,
    /// Why it failed. The report has every bad row, and this the first.
    pub error: Option<String>,
    /// Gives the report as JSON for five minutes, without a bearer token, once the file was read.
    pub report_url: Option<String>,
    /// When it was started.
    pub created_at: Time,
}

/// How many records an import touches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Counts {
    /// Records that are new.
    pub created: usize,
    /// Records of the file that it changes.
    pub updated: usize,
    /// Records that are already as the file has them.
    pub unchanged: usize,
    /// Present animals of the file's species that it lacks.
    pub missing: usize,
    /// Links in the file's records that lead to no record, or to several.
    pub unlinked: usize,
}

/// All that an import found. Rows are numbered as a spreadsheet numbers them.
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Report {
    /// The sheet that was read, of a workbook.
    pub sheet: Option<String>,
    /// What it would remove or depart, which takes `yes`.
    #[serde(default)]
    pub needs_confirmation: Option<String>,
    /// The names of the blocks that it would end, and leaves standing.
    #[serde(default)]
    pub held: Vec<String>,
    /// Names the state of the records that it was worked out on.
    #[serde(default)]
    pub basis: Option<Time>,
    /// The old and new values of the first 50 records that it changes.
    #[serde(default)]
    pub values: Vec<super::ChangedRecord>,
    /// Where each column went.
    pub columns: Vec<MappedColumn>,
    /// What stopped the import.
    pub errors: Vec<Finding>,
    /// The new records.
    pub created: Vec<Touched>,
    /// The changed records.
    pub updated: Vec<Touched>,
    /// The present animals that the file lacks.
    pub missing: Vec<Touched>,
    /// The links that lead to no record, or to several.
    pub unlinked: Vec<Finding>,
    /// What was skipped, or read in a way worth checking.
    pub warnings: Vec<Finding>,
}

/// A column of the file.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct MappedColumn {
    /// Its heading.
    pub heading: String,
    /// The field that it fills, or `extra`.
    pub field: String,
}

/// A record that an import creates, changes or misses.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Touched {
    /// Its row, if the file has it.
    pub row: Option<u32>,
    /// What it is called.
    pub title: String,
    /// The fields that change, in a record that was there before.
    pub fields: Vec<String>,
}

/// Something to say about a place in the file.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Finding {
    /// The row, unless it concerns them all.
    pub row: Option<u32>,
    /// The column's heading, unless it concerns them all.
    pub column: Option<String>,
    /// The cause, and what to do.
    pub message: String,
}

impl std::fmt::Display for Finding {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&match (self.row, &self.column) {
            (Some(row), Some(column)) => messages::at_cell(row, column, &self.message),
            (Some(row), None) => messages::at_row(row, &self.message),
            (None, Some(column)) => messages::at_column(column, &self.message),
            (None, None) => self.message.clone(),
        })
    }
}

/// Which collection to export.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NewExport {
    /// The collection.
    pub collection: Collection,
    /// For the work items: give the treatment journal as an XLSX workbook.
    #[serde(default, deserialize_with = "crate::page::flag")]
    pub journal: bool,
}

/// A collection as CSV, or the journal.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Export {
    /// Gives the file for five minutes, without a bearer token.
    pub url: String,
    /// How many records it has.
    pub records: usize,
}

/// Names a record.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ByRecord {
    /// Its collection.
    pub collection: Collection,
    /// Its id.
    pub id: String,
}

/// A record that is gone.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct DeletedRecord {
    /// Its collection.
    pub collection: Collection,
    /// Its id.
    pub id: String,
    /// What it was called.
    pub title: String,
    /// The change, which can be undone.
    pub change: super::Change,
}
