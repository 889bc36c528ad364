//! The agent API: all that an agent token can reach.

#![expect(missing_docs, reason = "each row describes itself")]

mod agenda;
mod ask;
mod documents;
mod record;
mod records;
mod releases;
mod research;
mod tables;
mod training;
mod writes;

use http::{Method, StatusCode};

pub use self::agenda::{Agenda, AgendaEntry, AgendaKind, ReadAgenda};
pub use self::ask::{Answer, Hits, Origin, Passage, Question, RecordSource, Search, Source};
pub use self::documents::{About, Document, DocumentContent, ReadDocument, Supplier};
pub use self::record::Record;
pub use self::records::{ReadRecord, RecordOperations, sortable_fields};
pub use self::releases::{ReadReleases, Release, ReleaseStatus, Releases, Verdict};
pub use self::research::{
    NewResearch, PollResearch, Progress, Research, ResearchStarted, ResearchStep,
};
pub use self::tables::{ColumnDescription, ColumnType, ListTables, Rows, Sql, TableDescription};
pub use self::training::{Accepted, JobStatus, NewDocument, PollTraining, Step, Training};
pub use self::writes::{EXTERNAL_ID, Outcome, Written};
use crate::Access::{Agent, AgentWithAll, AgentWithAny};
use crate::{ListQuery, Operation, Page, Product, Row, Scope};

/// Where the table is served as tools.
pub const MCP_PATH: &str = "/mcp";
/// Where the table is described.
pub const OPENAPI_PATH: &str = "/openapi.json";

/// The table.
pub static OPERATIONS: &[&Row] = &[
    &LIST_DOCUMENTS.row,
    &GET_DOCUMENT.row,
    &RECORDS[0].list.row,
    &RECORDS[0].get.row,
    &RECORDS[1].list.row,
    &RECORDS[1].get.row,
    &RECORDS[2].list.row,
    &RECORDS[2].get.row,
    &RECORDS[3].list.row,
    &RECORDS[3].get.row,
    &RECORDS[4].list.row,
    &RECORDS[4].get.row,
    &RECORDS[5].list.row,
    &RECORDS[5].get.row,
    &LIST_TABLES.row,
    &QUERY.row,
    &GET_RELEASES.row,
    &GET_AGENDA.row,
    &SEARCH.row,
    &ASK.row,
    &START_RESEARCH.row,
    &GET_RESEARCH.row,
    &START_TRAINING.row,
    &GET_TRAINING.row,
    &RECORDS[0].create.row,
    &RECORDS[0].update.row,
    &RECORDS[1].create.row,
    &RECORDS[1].update.row,
    &RECORDS[2].create.row,
    &RECORDS[2].update.row,
    &RECORDS[3].create.row,
    &RECORDS[3].update.row,
    &RECORDS[4].create.row,
    &RECORDS[4].update.row,
    &RECORDS[5].create.row,
    &RECORDS[5].update.row,
];

pub static LIST_DOCUMENTS: Operation<ListQuery, Page<Record>> =
    Operation::new("list_documents", Method::GET, "/documents", Agent(Scope::DocumentsRead))
        .taking(Document::list_schema)
        .giving(Document::page_schema)
        .described(
            "Lists the farm's documents, oldest first: every version of every file, in any state. \
             Filter by searchable=true for the current ones; q looks in file names. To look \
             inside documents, use search.",
        );

pub static GET_DOCUMENT: Operation<ReadDocument, DocumentContent> =
    Operation::new("get_document", Method::GET, "/documents/{id}", Agent(Scope::DocumentsRead))
        .described(
            "Reads one version of a document with its text as Markdown. A long text comes in \
             parts: pass next_offset as offset for the next.",
        );

pub static RECORDS: [RecordOperations; 6] = [
    RecordOperations::new::<0>(
        ["/contacts", "/contacts/{id}"],
        "Lists the farm's contacts: people and firms such as the vet, dealers and lessors. \
         Filter by any field, or pass words as q.",
        "Adds a person or firm to the farm's contacts. It is free.",
    ),
    RecordOperations::new::<1>(
        ["/places", "/places/{id}"],
        "Lists the farm's fields, meadows, pastures and buildings, with their area in ares (100 \
         make a hectare) and their crop. Filter by any field, or pass words as q.",
        "Adds a field, meadow, pasture or building. It is free.",
    ),
    RecordOperations::new::<2>(
        ["/animals", "/animals/{id}"],
        "Lists the farm's animals, those that have left too: filter by status=present for \
         today's herd. Names repeat, and ear tags do not. Filter by any field, or pass words as \
         q.",
        "Adds an animal, by ear tag or name. For a newborn, give mother and birth_date, which also \
         records the calving. It is free.",
    ),
    RecordOperations::new::<3>(
        ["/work-items", "/work-items/{id}"],
        "Lists tasks, field work and treatments, in any status. Filter by any field, or pass \
         words as q. Never work out from these when milk or meat is released: use get_releases, which \
         knows every treatment that may count.",
        "Records a task, field work, a calving or a treatment, in German. For any drug given to an \
         animal, set kind=treatment with all that the Swiss treatment journal needs: animal (a \
         name, an ear tag, or a group such as \"alle Kälber\"), title (the reason), product, \
         quantity, done_date (the last dose so far), first_dose_date, supplier, and \
         milk_withdrawal_days and meat_withdrawal_days (for poultry, egg_withdrawal_days). Never \
         guess a period: leave it out, and ask for what the reply lists as missing. You cannot \
         shorten or delete it later. Pass on the texts in releases; only get_releases says that \
         anything is free. It is free of charge.",
    ),
    RecordOperations::new::<4>(
        ["/listings", "/listings/{id}"],
        "Lists the farm's offers and wanted ads, in any status. Filter by any field, or pass \
         words as q.",
        "Adds an offer or a wanted ad. It is free.",
    ),
    RecordOperations::new::<5>(
        ["/letters", "/letters/{id}"],
        "Lists letters and invoices, received and sent, with their deadlines and amounts. Never \
         add up amounts of both directions. Filter by any field, or pass words as q.",
        "Adds a letter or an invoice, received or sent. It is free.",
    ),
];

pub static LIST_TABLES: Operation<ListTables, Page<TableDescription>> =
    Operation::new("list_tables", Method::GET, "/tables", AgentWithAny(&Scope::READING)).described(
        "Describes what query can read: the collections, and every table in the farm's files, with \
         their columns, types and a few values.",
    );
pub static QUERY: Operation<Sql, Rows> = Operation::new(
    "query",
    Method::POST,
    "/query",
    AgentWithAny(&Scope::READING),
)
.only_reading()
.described(
    "Runs one read-only SQLite SELECT on the tables of list_tables, to filter, join, count, sum \
         or rank. Dates are text like 2027-03-31. LIKE ignores case and umlauts. It is free, and \
         refused past 2 s or 1,000 rows. Never work out a release of milk or meat with it.",
);
pub static GET_RELEASES: Operation<ReadReleases, Releases> = Operation::new(
    "get_releases",
    Method::GET,
    "/releases",
    AgentWithAll(&[Scope::AnimalsRead, Scope::WorkItemsRead]),
)
.described(
    "Says whether milk, meat, organs and eggs are blocked, uncertain or free: for one animal or \
     group, or else for all that are not free. It knows the journal, calvings and recent notes. \
     Pass on each text, and any doubts, unchanged. It is free.",
);
pub static GET_AGENDA: Operation<ReadAgenda, Agenda> = Operation::new(
    "get_agenda",
    Method::GET,
    "/agenda",
    AgentWithAny(&Scope::READING),
)
.described(
    "Lists what is due or overdue, with sources: tasks, invoices both ways, releases, calvings, \
         and dates in the farm's tables, letters and mails. It is free.",
);

pub static SEARCH: Operation<Search, Hits> =
    Operation::new("search", Method::GET, "/search", Agent(Scope::DocumentsRead)).described(
        "Finds the passages of the farm's documents and the \
             shared knowledge base that best match German words or a question, \
             across inflections, compounds and spellings of umlauts. It is free.",
    );

pub static ASK: Operation<Question, Answer> = Operation::new(
    "ask",
    Method::POST,
    "/chat/ask",
    Agent(Scope::Ask),
)
.charging(Product::Answer)
.described(
    "Answers a question in German from the farm's records, tables and documents, with sources. \
             If they do not hold the answer, refused is true and answer says what is missing. It \
             only reads. Each call is charged, but for a refusal for which no model ran.",
);

pub static START_RESEARCH: Operation<NewResearch, ResearchStarted> =
    Operation::new("start_research", Method::POST, "/research", Agent(Scope::Research))
        .answering(StatusCode::ACCEPTED)
        .charging(Product::Report)
        .described(
            "Starts a German report with exact quotes, from the farm's records and documents and \
             the knowledge base. It reads far more than ask and costs more: use it for a broad \
             question. Poll get_research for it. It is refunded if it fails or finds nothing.",
        );

pub static GET_RESEARCH: Operation<PollResearch, Research> =
    Operation::new("get_research", Method::GET, "/research/{job_id}", Agent(Scope::Research))
        .described(
            "Reads a report and its citations once status is succeeded, or the error once it is \
             failed; pass wait to be told as soon as it has ended. It is free.",
        );

pub static START_TRAINING: Operation<NewDocument, Accepted> =
    Operation::new("start_training", Method::POST, "/training", Agent(Scope::TrainingWrite))
        .answering(StatusCode::ACCEPTED)
        .charging(Product::Document)
        .described(
            "Adds a document, or a new version of the file with that name. It is accepted, not \
             yet searchable: poll get_training until it is ready. It is charged, and refunded if \
             it fails.",
        );

pub static GET_TRAINING: Operation<PollTraining, Training> = Operation::new(
    "get_training",
    Method::GET,
    "/training/{document_id}",
    Agent(Scope::TrainingWrite),
)
.described(
    "Tells how far a document's ingest has come. It has ended once processing_step is \
             ready or failed; pass wait to be told as soon as it has. It is free.",
);
