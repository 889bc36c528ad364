//! The owner API: what the owner key and the operator key can reach, all under `/owner/`.

#![expect(missing_docs, reason = "each row describes itself")]

mod backup;
mod calendars;
mod changes;
mod feeding;
mod integrity;
mod knowledge_base;
mod records;
mod reindex;
mod saved;
mod tokens;
mod uploads;
mod usage;
mod workspaces;
mod writes;

use http::{Method, StatusCode};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::backup::{
    BackupFile, BackupItem, BackupPage, BackupQuery, FINISH_RESTORE, FileKind, FinishRestore,
    FinishedRestore, FollowUp, Holder, MissingSecret, NewRestore, READ_BACKUP, RESTORE_ITEMS,
    Restore, RestoreFile, RestoreItem, RestoreItems, START_RESTORE, UPLOAD_RESTORE_FILE,
    WAIVE_RESTORE, WaiveRestore,
};
pub use self::calendars::{
    CALENDAR_PATH, CALENDAR_RESOURCE, CREATE_CALENDAR, Calendar, NewCalendar,
};
pub use self::changes::{
    Action, CONFIRM_HOLD, Change, ChangedRecord, Confirm, GET_CHANGE, Hold, Holds, LIST_CHANGES,
    LIST_HOLDS, ListChanges, Tally, UNDO_CHANGE, Undo,
};
pub use self::feeding::{Correction, FedSheet, FedTable, Feeding, UnreadJournal, Uploading};
pub use self::integrity::{
    CHECK_FILES, CheckQuery, Checked, Damage, REPAIR_FILES, Repair, StoredPart,
};
pub use self::knowledge_base::{DocumentOperations, KNOWLEDGE_BASE, OWN_DOCUMENTS};
pub use self::records::{
    ByRecord, Counts, DeletedRecord, Export, Finding, Import, ImportFile, MappedColumn, NewExport,
    NewImport, NewImportFile, PollImport, Report, Touched,
};
pub use self::reindex::{GET_REINDEX, Reindex, START_REINDEX};
pub use self::saved::{BACKUP_FORMAT, Effect, Saved, SavedEntry, SavedReport, Supply};
pub use self::tokens::{NewToken, Token, TokenWithSecret};
pub use self::uploads::{DeleteFile, DeletedFile, FinishUpload, NewUpload, Upload, Versions};
pub use self::usage::{DaySpending, Ledger, Spending, TokenSpending, Usage, UsageQuery};
pub use self::workspaces::{NewWorkspace, OperatorKey, Workspace, WorkspaceWithKey};
pub use self::writes::{ADD_RECORD, NewRecord, RecordUpdate, UPDATE_RECORD};
use crate::Access::{Operator, Owner};
use crate::agent::{Accepted, Document, PollTraining};
use crate::console::ConsoleLink;
use crate::{
    FilterType, Filters, ListQuery, Nothing, Operation, Page, Product, Row, filters, gateway,
};

/// Where the table is described.
pub const OPENAPI_PATH: &str = "/owner/openapi.json";

/// The table.
pub static OPERATIONS: &[&Row] = &[
    &CREATE_WORKSPACE.row,
    &LIST_WORKSPACES.row,
    &DELETE_WORKSPACE.row,
    &RESET_OWNER_KEY.row,
    &WAIVE_RESTORE.row,
    &ROTATE_OPERATOR_KEY.row,
    &KNOWLEDGE_BASE.start_upload.row,
    &KNOWLEDGE_BASE.finish_upload.row,
    &KNOWLEDGE_BASE.poll.row,
    &KNOWLEDGE_BASE.list.row,
    &KNOWLEDGE_BASE.delete.row,
    &KNOWLEDGE_BASE.start_reindex.row,
    &KNOWLEDGE_BASE.poll_reindex.row,
    &KNOWLEDGE_BASE.check.row,
    &KNOWLEDGE_BASE.repair.row,
    &GET_WORKSPACE.row,
    &ROTATE_OWNER_KEY.row,
    &CREATE_CONSOLE_LINK.row,
    &CREATE_TOKEN.row,
    &CREATE_CALENDAR.row,
    &LIST_TOKENS.row,
    &REVOKE_TOKEN.row,
    &ROTATE_TOKEN.row,
    &START_UPLOAD.row,
    &FINISH_UPLOAD.row,
    &GET_UPLOAD.row,
    &LIST_DOCUMENTS.row,
    &DELETE_DOCUMENT.row,
    &START_REINDEX.row,
    &GET_REINDEX.row,
    &CHECK_FILES.row,
    &REPAIR_FILES.row,
    &READ_BACKUP.row,
    &START_RESTORE.row,
    &UPLOAD_RESTORE_FILE.row,
    &RESTORE_ITEMS.row,
    &FINISH_RESTORE.row,
    &UPLOAD_IMPORT.row,
    &START_IMPORT.row,
    &GET_IMPORT.row,
    &EXPORT_RECORDS.row,
    &ADD_RECORD.row,
    &UPDATE_RECORD.row,
    &DELETE_RECORD.row,
    &LIST_CHANGES.row,
    &GET_CHANGE.row,
    &UNDO_CHANGE.row,
    &LIST_HOLDS.row,
    &CONFIRM_HOLD.row,
    &GET_USAGE.row,
    &gateway::CREATE_FOLDER.row,
    &gateway::LIST_FOLDERS.row,
    &gateway::DELETE_FOLDER.row,
    &gateway::SET_ASSET.row,
    &gateway::LIST_ASSETS.row,
    &gateway::DELETE_ASSET.row,
    &gateway::CREATE_RESOURCE.row,
    &gateway::LIST_RESOURCES.row,
    &gateway::GET_RESOURCE.row,
    &gateway::UPDATE_RESOURCE.row,
    &gateway::DELETE_RESOURCE.row,
    &gateway::CREATE_SERVER.row,
    &gateway::LIST_SERVERS.row,
    &gateway::GET_SERVER.row,
    &gateway::UPDATE_SERVER.row,
    &gateway::DELETE_SERVER.row,
    &gateway::REFRESH_TOOLS.row,
    &gateway::GRANT_SERVER.row,
    &gateway::REVOKE_GRANT.row,
    &gateway::LIST_CALLS.row,
    &gateway::BIND_TOOL.row,
    &gateway::LIST_TOOLS.row,
    &gateway::GET_TOOL.row,
    &gateway::UPDATE_TOOLS.row,
    &gateway::DELETE_TOOLS.row,
    &gateway::ENABLE_TOOLS.row,
    &gateway::DISABLE_TOOLS.row,
    &gateway::LIST_SERVICES.row,
    &gateway::LIST_SERVICE_TOOLS.row,
];

/// What the lists of workspaces and of tokens can be filtered by.
pub const NAMED_FILTERS: Filters =
    &[("id", FilterType::Exact), ("name", FilterType::Text), ("created_at", FilterType::Time)];

/// Names the thing to act on.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ById {
    /// Its id; for a workspace, its name will do.
    #[schemars(length(min = 1, max = crate::limits::NAME_CHARS), pattern(crate::patterns::filled()))]
    pub id: String,
}

pub static CREATE_WORKSPACE: Operation<NewWorkspace, WorkspaceWithKey> =
    Operation::new("create_workspace", Method::POST, "/owner/workspaces", Operator)
        .answering(StatusCode::CREATED)
        .described("Creates a workspace and its owner key.");

pub static LIST_WORKSPACES: Operation<ListQuery, Page<Workspace>> =
    Operation::new("list_workspaces", Method::GET, "/owner/workspaces", Operator)
        .taking(|generator| filters::schema_of(generator, NAMED_FILTERS))
        .described("Lists the workspaces, by name.");

pub static DELETE_WORKSPACE: Operation<ById, Workspace> =
    Operation::new("delete_workspace", Method::DELETE, "/owner/workspaces/{id}", Operator)
        .described("Revokes a workspace's credentials, and has the sweeper erase its data.");

pub static RESET_OWNER_KEY: Operation<ById, WorkspaceWithKey> =
    Operation::new("reset_owner_key", Method::POST, "/owner/workspaces/{id}/rotate", Operator)
        .described("Replaces the key of an owner who has lost it.");

pub static ROTATE_OPERATOR_KEY: Operation<Nothing, OperatorKey> =
    Operation::new("rotate_operator_key", Method::POST, "/owner/operator/rotate", Operator)
        .described("Replaces the operator key.");

pub static GET_WORKSPACE: Operation<Nothing, Workspace> =
    Operation::new("get_workspace", Method::GET, "/owner/workspace", Owner)
        .described("Tells which workspace an owner key belongs to.");

pub static ROTATE_OWNER_KEY: Operation<Nothing, WorkspaceWithKey> =
    Operation::new("rotate_owner_key", Method::POST, "/owner/workspace/rotate", Owner)
        .described("Replaces the caller's owner key.");

pub static CREATE_CONSOLE_LINK: Operation<Nothing, ConsoleLink> =
    Operation::new("create_console_link", Method::POST, "/owner/console-links", Owner)
        .answering(StatusCode::CREATED)
        .described("Gives a link that signs one browser in to the console.");

pub static CREATE_TOKEN: Operation<NewToken, TokenWithSecret> =
    Operation::new("create_token", Method::POST, "/owner/tokens", Owner)
        .answering(StatusCode::CREATED)
        .described("Creates an agent token.");

pub static LIST_TOKENS: Operation<ListQuery, Page<Token>> =
    Operation::new("list_tokens", Method::GET, "/owner/tokens", Owner)
        .taking(|generator| filters::schema_of(generator, NAMED_FILTERS))
        .described("Lists the tokens, revoked ones too, oldest first.");

pub static REVOKE_TOKEN: Operation<ById, Token> =
    Operation::new("revoke_token", Method::DELETE, "/owner/tokens/{id}", Owner)
        .described("Ends a token, from the next request on.");

pub static ROTATE_TOKEN: Operation<ById, TokenWithSecret> =
    Operation::new("rotate_token", Method::POST, "/owner/tokens/{id}/rotate", Owner).described(
        "Gives a token a new secret. It keeps its id, idempotency keys, jobs and credits.",
    );

pub static START_UPLOAD: Operation<NewUpload, Upload> =
    Operation::new("start_upload", Method::POST, "/owner/uploads", Owner)
        .described("Gives a URL to put a file at, unless the workspace already has that file.");

pub static FINISH_UPLOAD: Operation<FinishUpload, Accepted> =
    Operation::new("finish_upload", Method::POST, "/owner/documents", Owner)
        .answering(StatusCode::ACCEPTED)
        .charging(Product::Document)
        .described("Accepts an uploaded file for ingest.");

pub static GET_UPLOAD: Operation<PollTraining, Uploading> =
    Operation::new("get_upload", Method::GET, "/owner/training/{document_id}", Owner)
        .described("Tells how far a document's ingest has come, and what its tables have become.");

pub static LIST_DOCUMENTS: Operation<ListQuery, Page<Document>> =
    Operation::new("list_owner_documents", Method::GET, "/owner/documents", Owner)
        .taking(|generator| filters::schema_of(generator, Document::FILTERS))
        .described("Lists every version of every file, oldest first.");

pub static DELETE_DOCUMENT: Operation<DeleteFile, DeletedFile> =
    Operation::new("delete_document", Method::DELETE, "/owner/documents/{id}", Owner)
        .described("Deletes a file with all its versions and the records that only it supplies, or else one version.");

pub static UPLOAD_IMPORT: Operation<NewImportFile, ImportFile> =
    Operation::new("upload_import", Method::POST, "/owner/import-files", Owner)
        .described("Gives a URL to put a file of records at.");

pub static START_IMPORT: Operation<NewImport, Import> =
    Operation::new("start_import", Method::POST, "/owner/imports", Owner)
        .answering(StatusCode::ACCEPTED)
        .described("Imports an uploaded file into a collection, whole or not at all. It is free.");

pub static GET_IMPORT: Operation<PollImport, Import> =
    Operation::new("get_import", Method::GET, "/owner/imports/{id}", Owner)
        .described("Tells how far an import has come, and where its report is.");

pub static EXPORT_RECORDS: Operation<NewExport, Export> =
    Operation::new("export_records", Method::GET, "/owner/exports/{collection}", Owner).described(
        "Gives a URL to fetch a collection from as CSV, or the treatment journal as a workbook.",
    );

pub static DELETE_RECORD: Operation<ByRecord, DeletedRecord> =
    Operation::new("delete_record", Method::DELETE, "/owner/records/{collection}/{id}", Owner)
        .described("Deletes one record. Links to it keep their text.");

pub static GET_USAGE: Operation<UsageQuery, Usage> =
    Operation::new("get_usage", Method::GET, "/owner/usage", Owner)
        .described("Adds up the ledger.");
