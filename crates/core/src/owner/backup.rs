//! A backup is pages of items with their files, and a restore hands them back in the same order.
//! The client passes items on as they are, so it need not be as new as the server.

use std::collections::BTreeSet;

use http::Method;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{BACKUP_FORMAT, Damage, ImportFile, Reindex, Saved};
use crate::Access::{Operator, Owner};
use crate::agent::JobStatus;
use crate::page::flag;
use crate::{Collection, Credits, Digest, ObjectId, Operation, limits};

/// Which page of a backup to read.
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct BackupQuery {
    /// The `next_cursor` of the page before.
    #[schemars(length(max = limits::BACKUP_CURSOR_CHARS))]
    pub cursor: Option<String>,
    /// Read the page's files first, and leave out those that are damaged.
    #[serde(default, deserialize_with = "flag", skip_serializing_if = "std::ops::Not::not")]
    pub salvage: bool,
}

/// A page of a backup. It may be empty and not the last.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct BackupPage {
    /// The version of the items' shapes.
    pub format: u32,
    /// The items, in the order in which they must be restored.
    pub items: Vec<BackupItem>,
    /// What is left out, as it cannot be read.
    #[serde(default)]
    pub damage: Vec<Damage>,
    /// Pass it as `cursor` for the next page. It is null on the last.
    pub next_cursor: Option<String>,
}

/// An item, and where its files are.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct BackupItem {
    /// The item.
    #[schemars(with = "Saved")]
    pub item: Value,
    /// Its files. If one is gone, read the page again with `salvage`.
    pub files: Vec<BackupFile>,
}

/// A file of an item.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct BackupFile {
    /// What it holds.
    pub kind: FileKind,
    /// Gives it for five minutes, without a bearer token.
    pub url: String,
    /// The hash that it must have, where that is known.
    pub sha256: Option<Digest>,
}

/// What a file of a backup holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum FileKind {
    /// A document as it came.
    Original,
    /// A document's text.
    Text,
    /// A collection.
    Records,
    /// The records before and after a change.
    Change,
    /// A server's tools, or its OpenAPI document.
    Tools,
}

impl FileKind {
    /// The most bytes that such a file has.
    pub const fn most_bytes(self) -> u64 {
        match self {
            Self::Original => limits::FILE_BYTES,
            // A byte of an old encoding can be three in UTF-8.
            Self::Text => 3 * limits::FILE_BYTES,
            Self::Tools => limits::TOOLS_BYTES as u64,
            Self::Records => limits::COLLECTION_BYTES as u64,
            Self::Change => 4 * limits::COLLECTION_BYTES as u64,
        }
    }
}

/// A backup to restore. Sending it again gives the restore that is under way.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NewRestore {
    /// Names the backup: a hash of its items.
    pub backup: Digest,
    /// The `format` of its pages.
    #[schemars(range(min = 1, max = BACKUP_FORMAT))]
    pub format: u32,
    /// How many items it has.
    pub items: u32,
}

/// A restore that the operator vouches for.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct WaiveRestore {
    /// The id or the name of the workspace in which it has been started.
    #[schemars(length(min = 1, max = limits::NAME_CHARS), pattern(crate::patterns::filled()))]
    pub id: String,
    /// Its backup.
    pub backup: Digest,
    /// How many items that has.
    pub items: u32,
}

/// How far a restore has come.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Restore {
    /// `running` until the index is built. After `failed`, finishing it again tries again.
    pub status: JobStatus,
    /// The backup's items.
    pub items: u32,
    /// Those that are restored. The next to send is the one after them.
    pub restored: u32,
    /// The building of the index, once that has begun.
    pub index: Option<Reindex>,
    /// What each of its documents costs, unless that has failed. The operator can waive it.
    #[serde(default)]
    pub document_price: Credits,
}

/// A restore that has all its items.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct FinishedRestore {
    /// How far it has come.
    #[serde(flatten)]
    pub restore: Restore,
    /// What is left to do, once it has ended.
    #[serde(flatten)]
    pub follow_up: FollowUp,
}

/// What a restored gateway lacks. Each list stops at 1,000.
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct FollowUp {
    /// The secrets that the owner must set again.
    pub secrets_to_set: Vec<MissingSecret>,
    /// The functions and state machines that the operator must tag for this workspace.
    pub functions_to_tag: BTreeSet<String>,
}

/// Something in the gateway whose secrets a backup has left out.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct MissingSecret {
    /// What it is.
    pub holder: Holder,
    /// The path of its folder.
    pub folder: String,
    /// Its name, or a server's slug.
    pub name: String,
    /// The flags that set them, such as `--header Authorization`; for an asset, `value`.
    pub settings: Vec<String>,
}

/// What holds secrets in the gateway.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Holder {
    /// An asset.
    Asset,
    /// A resource.
    Resource,
    /// A server.
    Server,
}

/// A file of a backup, as it is about to be put.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RestoreFile {
    /// What it holds.
    pub kind: FileKind,
    /// Its size in bytes: at most 100 MB for an original, 300 MB for a text, 32 MB for records,
    /// 128 MB for a change and 64 MB for tools.
    #[schemars(range(min = 1, max = FileKind::Text.most_bytes()))]
    pub size: u64,
    /// Its SHA-256 hash.
    pub sha256: Digest,
}

/// The next items of a backup. Sending them again changes nothing.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RestoreItems {
    /// The backup.
    pub backup: Digest,
    /// How many of its items come before these.
    pub from: u32,
    /// The items; 100 at most.
    #[schemars(length(max = limits::RESTORE_ITEMS))]
    pub items: Vec<RestoreItem>,
    /// Pay the restore's `document_price` for the documents among them.
    #[serde(default)]
    pub yes: bool,
}

/// An item whose files have been put.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RestoreItem {
    /// The item, as the backup gave it.
    #[schemars(with = "Saved")]
    pub item: Value,
    /// The uploads of its files, in their order.
    #[schemars(length(max = 2 * Collection::ALL.len()))]
    pub uploads: Vec<ObjectId>,
}

/// Which restore to finish.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FinishRestore {
    /// The backup.
    pub backup: Digest,
}

pub static READ_BACKUP: Operation<BackupQuery, BackupPage> =
    Operation::new("read_backup", Method::GET, "/owner/backup", Owner).described(
        "Gives a page of all that the workspace holds, without any secret. If the gateway's \
             settings change meanwhile, it fails with in_use: start again.",
    );

pub static START_RESTORE: Operation<NewRestore, Restore> =
    Operation::new("start_restore", Method::POST, "/owner/restore", Owner).described(
        "Starts restoring a backup into an empty workspace, or takes that up again. A workspace \
         takes restores for 24 hours from its first.",
    );

pub static WAIVE_RESTORE: Operation<WaiveRestore, Restore> =
    Operation::new("waive_restore", Method::POST, "/owner/workspaces/{id}/waive-restore", Operator)
        .described("Makes the documents of a restore that has been started free of charge.");

pub static UPLOAD_RESTORE_FILE: Operation<RestoreFile, ImportFile> =
    Operation::new("upload_restore_file", Method::POST, "/owner/restore/files", Owner)
        .described("Gives a URL to put a file of a backup at.");

pub static RESTORE_ITEMS: Operation<RestoreItems, Restore> =
    Operation::new("restore_items", Method::POST, "/owner/restore/items", Owner).described(
        "Restores the next items of a backup. Documents cost the restore's document_price.",
    );

pub static FINISH_RESTORE: Operation<FinishRestore, FinishedRestore> =
    Operation::new("finish_restore", Method::POST, "/owner/restore/finish", Owner)
        .described("Builds the index from the restored originals. Repeat it while it is running.");
