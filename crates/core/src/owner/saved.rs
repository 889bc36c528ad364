//! The items of a backup. None holds a secret, and a restore takes from none the name of a workspace
//! or of a stored object.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Change, Correction, FedSheet, Feeding, Token, UnreadJournal};
use crate::agent::{Document, Source};
use crate::{
    Collection, Credits, Digest, JobId, ModelTokens, Product, Scope, Stamp, Time, TokenId, limits,
};

/// Raise it when an item changes in a way that an older Senn would misread, and go on reading the
/// old shape.
pub const BACKUP_FORMAT: u32 = 2;

/// One thing of a workspace.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Saved {
    /// A folder, asset, resource, server or bound tool. A server's files are its tools and its
    /// OpenAPI document, where it has them.
    Gateway {
        /// Its settings, of which each secret is only what the owner is shown.
        #[schemars(extend("type" = "object"))]
        entry: serde_json::Value,
    },
    /// The collections at one moment.
    Records {
        /// Each has a file, in this order. One that comes twice is amended by its second.
        #[schemars(length(max = 2 * Collection::ALL.len()))]
        collections: Vec<Collection>,
        /// The mappings that the owner has corrected.
        #[serde(default)]
        corrections: Vec<Correction>,
        /// The files for whose sake nothing counts as free.
        #[serde(default)]
        unread_journals: Vec<UnreadJournal>,
    },
    /// A change to them. Its file has the records before and after.
    Change {
        /// What the API shows of it.
        change: Change,
    },
    /// A version of a file. Its files are its original and, once it is ready, its text.
    Document {
        /// What the API shows of it.
        document: Document,
        /// The hash that its original was accepted with.
        sha256: Digest,
        /// What it has to do with the records.
        #[serde(default)]
        supply: Supply,
        /// Whether its original is lost, and so is none of its files.
        #[serde(default)]
        has_no_original: bool,
    },
    /// A research report.
    Report(SavedReport),
    /// A line of the ledger.
    LedgerEntry(SavedEntry),
    /// An agent token, without even the hash of its secret.
    Token {
        /// What the API shows of it.
        token: Token,
        /// What is left of its cap, if it has one.
        credits_left: Option<Credits>,
    },
}

/// What a version of a file has to do with the records. One of format 1 has nothing to do with them.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Supply {
    /// Whether its tables are to feed the collections.
    pub feeds: bool,
    /// Whether it may remove or depart more than a fifth of one.
    pub yes: bool,
    /// Its sheets that do.
    pub sheets: Vec<FedSheet>,
    /// What its tables have become, once they were looked at.
    pub report: Option<Feeding>,
}

/// A research report that has ended.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct SavedReport {
    /// The job that wrote it.
    pub job_id: JobId,
    /// What was asked.
    #[schemars(length(min = 1, max = limits::QUESTION_CHARS))]
    pub question: String,
    /// The scopes that a reader needs.
    #[schemars(with = "Vec<Scope>")]
    pub drew_on: BTreeSet<Scope>,
    /// Its Markdown, unless it failed.
    pub report: Option<String>,
    /// What it cites.
    #[schemars(length(max = limits::CITATIONS))]
    pub citations: Vec<Source>,
    /// Why it failed.
    pub error: Option<String>,
    /// When it is deleted.
    pub expires_at: Time,
}

/// A line of the ledger.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
pub struct SavedEntry {
    /// Its id, which holds its time.
    pub id: Stamp,
    /// What it does to the total.
    pub effect: Effect,
    /// Who paid; null for the owner and the inbox.
    pub token_id: Option<TokenId>,
    /// What was bought.
    pub operation: Product,
    /// Its price.
    pub credits: u32,
    /// What a model read and wrote for it.
    pub model_tokens: ModelTokens,
}

/// What a line of the ledger does to the total.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Effect {
    /// Adds its price.
    Charge,
    /// Takes its price back.
    Refund,
    /// Adds only its model tokens.
    ModelUse,
}
