//! What has happened to the records, and the blocks that outlast their rows.

use std::collections::BTreeMap;

use http::Method;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::ById;
use crate::Access::Owner;
use crate::agent::Supplier;
use crate::page::whole_number;
use crate::{
    ChangeId, Collection, DocumentId, Nothing, Operation, Page, RecordId, Time, TokenId, limits,
};

/// One step in which records changed.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Change {
    /// Its id.
    pub id: ChangeId,
    /// When it was made. It can be undone for 30 days.
    pub made_at: Time,
    /// Who made it.
    pub made_by: Supplier,
    /// The token, if that was an agent.
    #[serde(default)]
    pub token_id: Option<TokenId>,
    /// What was done.
    pub action: Action,
    /// The file, record, treatment or change that it was done with.
    pub subject: String,
    /// The version that was uploaded.
    pub document_id: Option<DocumentId>,
    /// How many records it touched in each collection.
    pub counts: BTreeMap<Collection, Tally>,
    /// Those records: the first three in a list, and else the first 500.
    pub records: Vec<ChangedRecord>,
    /// The names of the blocks that it would have ended, and left standing.
    pub held: Vec<String>,
    /// The change that took it back.
    pub undone_by: Option<ChangeId>,
}

/// What makes a change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    /// A file's tables fed the collections.
    Upload,
    /// A file was imported.
    Import,
    /// A file was deleted, and its rows with it.
    DeleteFile,
    /// A record was added.
    AddRecord,
    /// A record was changed.
    UpdateRecord,
    /// A record was deleted.
    DeleteRecord,
    /// A block that was left standing was ended.
    Confirm,
    /// Another change was taken back.
    Undo,
}

/// How many records of a collection a change touches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Tally {
    /// New ones.
    pub created: usize,
    /// Those with other values.
    pub updated: usize,
    /// Those that are gone.
    pub removed: usize,
}

/// What became of a record.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ChangedRecord {
    /// Its collection.
    pub collection: Collection,
    /// Its id.
    pub id: RecordId,
    /// What it is called.
    pub title: String,
    /// Its changed values as they were, long ones cut. Null if it is new.
    pub old: Option<BTreeMap<String, String>>,
    /// The same as they became. Null if it is gone.
    pub new: Option<BTreeMap<String, String>>,
}

/// Which changes to list.
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ListChanges {
    /// Changes in the page: 50 by default, 200 at most.
    #[serde(default, deserialize_with = "whole_number")]
    #[schemars(range(min = 1, max = limits::MOST_PAGE_ITEMS))]
    pub limit: Option<u64>,
    /// The `next_cursor` of the page before.
    pub cursor: Option<ChangeId>,
}

/// Which change to take back.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Undo {
    /// Its id.
    pub id: String,
    /// Go on even if that removes or departs more than a fifth of a collection.
    #[serde(default)]
    pub yes: bool,
}

/// A block, or a doubt, that the records no longer show and that still counts.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Hold {
    /// The animal, the treatment and its day. Confirming it takes this name.
    pub name: String,
    /// The animals that it stays with; empty for a group.
    pub animals: Vec<String>,
}

/// The blocks that were left standing.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Holds {
    /// The first 500.
    pub items: Vec<Hold>,
}

/// Which block to end.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Confirm {
    /// Its whole name.
    #[schemars(length(min = 1, max = limits::QUESTION_CHARS), pattern(crate::patterns::filled()))]
    pub name: String,
}

pub static LIST_CHANGES: Operation<ListChanges, Page<Change>> =
    Operation::new("list_changes", Method::GET, "/owner/changes", Owner)
        .described("Lists the changes to the records in the last 30 days, newest first.");
pub static GET_CHANGE: Operation<ById, Change> =
    Operation::new("get_change", Method::GET, "/owner/changes/{id}", Owner)
        .described("Shows a change with its old and new values.");
pub static UNDO_CHANGE: Operation<Undo, Change> =
    Operation::new("undo_change", Method::POST, "/owner/changes/{id}/undo", Owner).described(
        "Takes a change back, unless its records have changed since. No block ends by it.",
    );
pub static LIST_HOLDS: Operation<Nothing, Holds> =
    Operation::new("list_holds", Method::GET, "/owner/holds", Owner)
        .described("Lists the blocks on milk and meat that a change would have ended.");
pub static CONFIRM_HOLD: Operation<Confirm, Change> =
    Operation::new("confirm_hold", Method::POST, "/owner/holds/confirm", Owner).described(
        "Ends one such block, as the owner confirms that its treatment was not as recorded.",
    );
