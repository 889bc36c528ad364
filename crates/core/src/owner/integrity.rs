//! Checking that the stored files of a workspace are whole, and mending what can be mended.

use http::Method;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Access::Owner;
use crate::{Operation, limits};

/// Which page of a check to make.
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CheckQuery {
    /// The `next_cursor` of the page before.
    #[schemars(length(max = limits::BACKUP_CURSOR_CHARS))]
    pub cursor: Option<String>,
}

/// Which page to check and mend.
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Repair {
    /// The `next_cursor` of the page before.
    #[schemars(length(max = limits::BACKUP_CURSOR_CHARS))]
    pub cursor: Option<String>,
    /// Go on even where that gives something up.
    #[serde(default)]
    pub yes: bool,
    /// Say that rebuilt animals and treatments lack nothing, so that animals can be free again.
    #[serde(default)]
    pub confirm_records: bool,
}

/// What a page of a check has found.
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Checked {
    /// How many stored files it has read.
    pub files: usize,
    /// What is missing or altered.
    pub damage: Vec<Damage>,
    /// Whether nothing counts as free until the owner confirms records that were rebuilt.
    pub has_unconfirmed_records: bool,
    /// Pass it as `cursor` for the next page. It is null on the last.
    pub next_cursor: Option<String>,
}

/// Something whose stored file is missing or altered.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Damage {
    /// What kind of file.
    pub part: StoredPart,
    /// Whose file, in words.
    pub name: String,
    /// Whether a repair brings all of it back.
    pub can_be_rebuilt: bool,
    /// What a repair does about it, and what is left to the owner.
    pub remedy: String,
}

/// The kinds of files that can be damaged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "Part")]
pub enum StoredPart {
    /// A document as it came.
    Original,
    /// A document's text. A reindex rebuilds it.
    Text,
    /// A part of the search index. A reindex rebuilds it.
    Index,
    /// A collection.
    Records,
    /// The records before and after a change.
    Change,
    /// A research report.
    Report,
    /// A server's tools, or its OpenAPI document.
    Tools,
}

pub static CHECK_FILES: Operation<CheckQuery, Checked> =
    Operation::new("check_files", Method::GET, "/owner/integrity", Owner).described(
        "Reads a page of the workspace's stored files, and names those that are damaged.",
    );

pub static REPAIR_FILES: Operation<Repair, Checked> =
    Operation::new("repair_files", Method::POST, "/owner/repair", Owner).described(
        "Checks a page of the stored files, and mends what it names. After the last, reindex.",
    );
