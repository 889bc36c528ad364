use jiff::civil::Date;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Serialize};

use super::Step;
use crate::page::whole_number;
use crate::{DocumentId, FileName, FilterType, Filters, Time, filters};

/// Who added a document.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Supplier {
    /// The workspace's owner. Agents cannot replace such a file.
    Owner,
    /// The operator, in the knowledge base.
    Operator,
    /// The bucket's inbox. Agents cannot replace such a file either.
    Inbox,
    /// An agent token.
    Agent,
}

/// One version of a file.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Document {
    /// This version's id.
    pub id: DocumentId,
    /// The file.
    pub file_name: FileName,
    /// Counts the file's versions from 1, in the order they were accepted.
    pub version: u32,
    /// The version that was the newest when this one was accepted.
    pub replaces: Option<DocumentId>,
    /// How far its ingest has come.
    pub processing_step: Step,
    /// Why it failed.
    pub error: Option<String>,
    /// True for the one version of a file that search and answers draw on.
    pub searchable: bool,
    /// Who added it.
    pub supplied_by: Supplier,
    /// Bytes in the original.
    pub size: u64,
    /// What it says of itself.
    #[serde(flatten)]
    pub about: About,
    /// A sentence for each part of it that was not read.
    #[serde(default)]
    pub warnings: Vec<String>,
    /// When it was accepted.
    pub created_at: Time,
    /// When any of these fields last changed.
    pub updated_at: Time,
}

/// What a document says of itself, and how it was read.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct About {
    /// Its title, if it states one.
    pub title: Option<String>,
    /// The day on which it says that it was written.
    #[schemars(with = "Option<String>", extend("format" = "date"))]
    pub date: Option<Date>,
    /// True if text was recognised in a picture, so that a figure may be misread.
    #[serde(default)]
    pub recognised: bool,
}

impl Document {
    /// What a list of documents can be filtered by.
    pub const FILTERS: Filters = &[
        ("id", FilterType::Exact),
        ("file_name", FilterType::Text),
        ("version", FilterType::Number),
        ("replaces", FilterType::Exact),
        (
            "processing_step",
            FilterType::OneOf(&["queued", "extracting", "indexing", "ready", "failed"]),
        ),
        ("error", FilterType::Text),
        ("searchable", FilterType::Flag),
        ("supplied_by", FilterType::OneOf(&["owner", "operator", "inbox", "agent"])),
        ("size", FilterType::Number),
        ("title", FilterType::Text),
        ("recognised", FilterType::Flag),
        ("created_at", FilterType::Time),
        ("updated_at", FilterType::Time),
    ];

    /// What a list of documents can be sorted by.
    pub fn sortable_fields() -> Vec<&'static str> {
        Self::FILTERS.iter().map(|(name, _)| *name).chain(["date"]).collect()
    }

    pub(super) fn list_schema(generator: &mut SchemaGenerator) -> Schema {
        let list = filters::schema_of(generator, Self::FILTERS);
        filters::shaped(list, &Self::json_schema(generator), &Self::sortable_fields())
    }

    pub(super) fn page_schema(generator: &mut SchemaGenerator) -> Schema {
        let document = Self::json_schema(generator);
        filters::shaped_page(generator, document)
    }
}

/// Which document to read.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ReadDocument {
    /// The document's id.
    pub id: String,
    /// The `next_offset` of the reply before, to read on in a long text.
    #[serde(default, deserialize_with = "whole_number")]
    pub offset: Option<u64>,
}

/// A document with its text.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct DocumentContent {
    /// Pass it as `offset` for the rest of the text. It is null at the end.
    pub next_offset: Option<u64>,
    /// The document.
    #[serde(flatten)]
    pub document: Document,
    /// Its text as Markdown, once it is ready.
    pub content: Option<String>,
}
