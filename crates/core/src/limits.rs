//! The limits that users are told of.

use std::time::Duration;

use crate::{Code, Problem, messages};

const MB: usize = 1024 * 1024;

/// Characters in a question or a search.
pub const QUESTION_CHARS: usize = 2_000;
/// Characters in an idempotency key.
pub const KEY_CHARS: usize = 255;
/// Characters in a file's name, with its path.
pub const FILE_NAME_CHARS: usize = 1_024;
/// Characters in the name of a workspace or a token.
pub const NAME_CHARS: usize = 100;
/// Bytes in a request's body.
pub const REQUEST_BYTES: usize = 4 * MB;
/// Bytes in an uploaded file.
pub const FILE_BYTES: u64 = 100 * MB as u64;
/// Bytes that a DOCX or XLSX file may unpack to.
pub const UNPACKED_BYTES: u64 = 1024 * MB as u64;
/// Bytes of memory for parsing one file. The training worker has half as much again.
pub const PARSE_MEMORY_BYTES: u64 = 2000 * MB as u64;
/// How long parsing one file may take, which leaves half of a job's lease for indexing.
pub const PARSE_TIME: Duration = Duration::from_secs(150);
/// Bytes in a file of records.
pub const IMPORT_BYTES: u64 = 50 * MB as u64;
/// Columns in a file of records.
pub const COLUMNS: usize = 250;
/// Cells in the tables of one file, which bounds the memory that a small, packed file can take.
pub const CELLS: usize = 4_000_000;
/// Keys of `extra` in a collection, so that its export has no more than [`COLUMNS`].
pub const EXTRA_COLUMNS: usize = 180;
/// Records in a collection.
pub const RECORDS: usize = 100_000;
/// Bytes of text in a record. JSON's escapes at most double them, which fits [`PAGE_BYTES`].
pub const RECORD_BYTES: usize = 200 * 1024;
/// Characters in a value that is written to a record.
pub const WRITTEN_CHARS: usize = 2_000;
/// The largest whole number that is written to a record: a year, or days.
pub const WRITTEN_INTEGER: i64 = 9_999;
/// The largest number in a cell or a record, on either side of zero. No farm's number comes near
/// it, and no sum of such numbers overflows.
pub const NUMBER: i64 = 1_000_000_000_000_000;
/// The decimals that such a number is rounded to.
pub const DECIMALS: u32 = 10;
/// Headings in the `extra` of one write.
pub const WRITTEN_EXTRAS: usize = 20;
/// Bytes in a stored collection, which a function must hold in memory.
pub const COLLECTION_BYTES: usize = 32 * MB;
/// Sheets in the files of a workspace that feed collections.
pub const FEEDING_SHEETS: usize = 1_000;
/// Layouts whose mapping the owner has corrected. The oldest is forgotten.
pub const CORRECTIONS: usize = 50;
/// Bytes in the headings and fields of one correction.
pub const CORRECTION_BYTES: usize = 4_000;
/// How long a change can be undone.
pub const CHANGE_LIFE: Duration = Duration::from_secs(30 * 24 * 60 * 60);
/// Records, blocks or verdicts that one reply details.
pub const DETAILS: usize = 500;
/// Characters in a query.
pub const SQL_CHARS: usize = 10_000;
/// How long a query may run.
pub const SQL_TIME: Duration = Duration::from_secs(2);
/// Rows in a query's result.
pub const SQL_ROWS: usize = 1_000;
/// Bytes in a workspace's search index, which a function must hold in memory.
pub const INDEX_BYTES: u64 = 512 * MB as u64;
/// Bytes of a document's text in one reply over REST.
pub const CONTENT_BYTES: u64 = 300_000;
/// Bytes of JSON at which a page ends early.
pub const PAGE_BYTES: usize = 600_000;
/// Bytes that a result of Senn's own tools stays under. Claude Code takes 25,000 tokens.
pub const TOOL_RESULT_BYTES: usize = 50_000;
/// Items in a page, unless `limit` says otherwise.
pub const PAGE_ITEMS: u64 = 50;
/// The largest `limit` of a list.
pub const MOST_PAGE_ITEMS: u64 = 200;
/// Hits of a search, unless `limit` says otherwise.
pub const HITS: u64 = 10;
/// The largest `limit` of a search.
pub const MOST_HITS: u64 = 50;
/// The largest `wait` of a poll, in seconds.
pub const WAIT_SECONDS: u64 = 20;
/// Requests that a poll with `wait` counts as.
pub const WAIT_REQUESTS: u32 = 10;
/// Requests a minute for an agent token, unless its owner says otherwise.
pub const TOKEN_RATE: u32 = 600;
/// The largest `rate_limit` of an agent token.
pub const HIGHEST_RATE: u64 = 1_000_000;
/// The largest `expires_in` of an agent token.
pub const LONGEST_LIFE_SECONDS: u64 = 100 * 365 * 24 * 60 * 60;
/// Requests a minute for an owner key or the operator key.
pub const KEY_RATE: u32 = 30_000;
/// How long a request may run. API Gateway gives up after 30 s.
pub const REQUEST_TIME: Duration = Duration::from_secs(25);
/// How long an idempotency key keeps its response.
pub const REPLAY_WINDOW: Duration = Duration::from_secs(24 * 60 * 60);
/// How long an answer can be followed up.
pub const FOLLOW_UP_WINDOW: Duration = REPLAY_WINDOW;
/// Characters in the cursor of a backup's page.
pub const BACKUP_CURSOR_CHARS: usize = 200;
/// Items of a backup that one request restores.
pub const RESTORE_ITEMS: usize = 100;
/// Entries in each list of what is left to do after a restore.
pub const FOLLOW_UPS: usize = 1_000;
/// How long a restore can be taken up again. It may add documents for free, so it does not stay open.
pub const RESTORE_TIME: Duration = Duration::from_secs(24 * 60 * 60);
/// Citations in a report.
pub const CITATIONS: usize = 15;
/// How long a report can be read once its job has ended.
pub const REPORT_LIFE: Duration = Duration::from_secs(30 * 24 * 60 * 60);
/// Folders in a workspace.
pub const FOLDERS: usize = 1_000;
/// Characters in a folder's path.
pub const PATH_CHARS: usize = 250;
/// Characters in a description, or in an agent's instructions.
pub const DESCRIPTION_CHARS: usize = 8_000;
/// Bytes in a schema or in metadata that an owner gives.
pub const SCHEMA_BYTES: usize = 64 * 1024;
/// Bytes in a secret or a URL.
pub const SECRET_BYTES: usize = 16 * 1024;
/// Bytes in all the settings of one server, resource or tool.
pub const SETTINGS_BYTES: usize = 256 * 1024;
/// Tokens that one server is granted to.
pub const GRANTS: usize = 1_000;
/// Servers that a token is granted as it is created, all in one transaction.
pub const TOKEN_SERVERS: usize = 15;
/// Servers in a bundle, with those of the bundles in it.
pub const MEMBERS: usize = 50;
/// Tools of one server.
pub const TOOLS: usize = 20_000;
/// Bytes in all the tools of a refresh, which a function must hold in memory.
pub const TOOLS_BYTES: usize = 64 * MB;
/// Bytes in an OpenAPI document.
pub const SPEC_BYTES: usize = 50 * MB;
/// Bytes in an upstream's reply. A result may hold it twice, once escaped, in Lambda's 6 MB.
pub const RESULT_BYTES: usize = 2 * MB;
/// How long a call through the gateway may take, which leaves the request time to log it.
pub const TOOL_CALL_SECONDS: u64 = 22;
/// How long a call stays in the log, and a handle can be polled.
pub const CALL_LIFE: Duration = Duration::from_secs(30 * 24 * 60 * 60);
/// How long a link to the console can be used.
pub const LINK_LIFE: Duration = Duration::from_secs(15 * 60);
/// How long an owner stays signed in.
pub const SESSION_LIFE: Duration = Duration::from_secs(14 * 24 * 60 * 60);
/// How long an app has to redeem its authorization code.
pub const CODE_LIFE: Duration = Duration::from_secs(5 * 60);
/// How long a secret from OAuth works.
pub const ACCESS_LIFE: Duration = Duration::from_secs(60 * 60);
/// How long a refresh can be repeated, by a client that sent it twice or lost its reply.
pub const REFRESH_REPEAT_TIME: Duration = Duration::from_secs(60);
/// How long an app stays connected without a refresh.
pub const REFRESH_LIFE: Duration = Duration::from_secs(90 * 24 * 60 * 60);

/// Refuses a file that is empty, or has more than `most` bytes.
pub fn check_size(size: u64, most: u64) -> Result<(), Problem> {
    if size == 0 {
        return Err(Problem::invalid(messages::EMPTY_FILE));
    }
    if size > most {
        let most = most >> 20;
        return Err(Problem::new(Code::TooLarge, messages::large_file(most)));
    }
    Ok(())
}
