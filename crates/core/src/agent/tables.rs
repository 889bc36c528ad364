use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::page::whole_number;
use crate::{Collection, DocumentId, limits};

/// Which tables to describe.
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ListTables {
    /// Words that must all occur in a table's names, title or headings.
    #[schemars(length(max = limits::QUESTION_CHARS))]
    pub q: Option<String>,
    /// Tables in the page: 50 by default, 200 at most.
    #[serde(default, deserialize_with = "whole_number")]
    #[schemars(range(min = 1, max = limits::MOST_PAGE_ITEMS))]
    pub limit: Option<u64>,
    /// The `next_cursor` of the page before.
    #[schemars(pattern("^[A-Za-z0-9_-]+$"))]
    pub cursor: Option<String>,
}

/// A collection, or a table of a file.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct TableDescription {
    /// Its name in a query.
    pub name: String,
    /// What stands above it, or what the collection holds.
    pub title: Option<String>,
    /// Its file; null for a collection.
    pub file_name: Option<String>,
    /// That file's version.
    pub document_id: Option<DocumentId>,
    /// Its sheet, in a workbook.
    pub sheet: Option<String>,
    /// The collection that has its rows too. Never count both.
    pub feeds: Option<Collection>,
    /// How many rows it has.
    pub rows: usize,
    /// Its columns.
    pub columns: Vec<ColumnDescription>,
}

/// A column.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct ColumnDescription {
    /// Its name in a query, in double quotes.
    pub name: String,
    /// What it holds.
    #[serde(rename = "type")]
    pub kind: ColumnType,
    /// What its numbers count.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unit: Option<String>,
    /// The collection whose ids it holds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub links_to: Option<Collection>,
    /// A few of its values.
    pub values: Vec<Value>,
}

/// A date is text like 2027-03-31, and yes and no are 1 and 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
#[expect(missing_docs, reason = "a comment would turn the schema's enum into a longer oneOf")]
pub enum ColumnType {
    Text,
    Number,
    Date,
    YesNo,
}

/// A query.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Sql {
    /// One SELECT in SQLite's dialect; 10,000 characters at most.
    #[schemars(length(min = 1, max = limits::SQL_CHARS), pattern(crate::patterns::filled()))]
    pub sql: String,
}

/// All that a query found.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Rows {
    /// The names of its columns.
    pub columns: Vec<String>,
    /// Each row has a value for each of them.
    pub rows: Vec<Vec<Value>>,
}
