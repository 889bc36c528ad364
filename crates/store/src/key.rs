//! The layout of the table.
//!
//! A partition key is `KIND#rest`, so that a role can be confined to some kinds. For most kinds the
//! rest is the workspace's id: no query can cross workspaces, and one can be erased kind by kind.

use std::fmt::{self, Display};

use senn_core::{Digest, Time, WorkspaceId};

/// The kinds of items.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// What a secret may do, and its rate counter. Found by the secret's hash.
    Credential,
    /// Which secret is the operator key.
    Operator,
    /// The workspaces, by name.
    Directory,
    /// A workspace, and which secret is its owner key.
    Workspace,
    /// An agent token, and which secret is its current one.
    Token,
    /// A browser that is signed in to the console, or a link that would sign one in.
    Session,
    /// What a capped token has left.
    Balance,
    /// A charge or a refund.
    Ledger,
    /// What an hour has added to the ledger, or how often it has changed documents.
    Counter,
    /// An idempotency key's claim, and then its response.
    Replay,
    /// An answer that can be followed up.
    Message,
    /// A file that an owner has announced.
    Upload,
    /// The events of a key in the inbox that have been dealt with.
    Arrival,
    /// A message that the results queue is owed.
    Notice,
    /// One version of a file.
    Document,
    /// Which versions of a file are searched or on their way, or which document has a name.
    File,
    /// An import of records, and its outcome.
    Import,
    /// A change to the records, which can be undone.
    Change,
    /// A research report, and how far it has come.
    Report,
    /// How far a restore has come, and the ledger that its backup held.
    Restore,
    /// Which objects make up an index, or the collections.
    Head,
    /// A folder, an asset, a resource, a server or a bound tool, or the head of them all.
    Gateway,
    /// A call through the gateway, or the handle that one returned.
    Call,
    /// The tokens for an upstream, or a sign-in to it that is under way.
    Upstream,
    /// Work that has not ended.
    Job,
    /// What the sweeper is to erase.
    Litter,
}

impl Kind {
    /// What erasing a workspace removes. Jobs go first, which stops their workers. Its credentials
    /// are gone by then, its notices clear themselves, and its litter goes last.
    pub(crate) const OF_WORKSPACE: [Self; 21] = [
        Self::Job,
        Self::Upload,
        Self::Arrival,
        Self::Document,
        Self::File,
        Self::Import,
        Self::Change,
        Self::Report,
        Self::Restore,
        Self::Head,
        Self::Gateway,
        Self::Call,
        Self::Upstream,
        Self::Replay,
        Self::Message,
        Self::Ledger,
        Self::Counter,
        Self::Balance,
        Self::Session,
        Self::Token,
        Self::Workspace,
    ];

    pub(crate) fn partition(self, rest: impl Display) -> String {
        format!("{self}#{rest}")
    }

    pub(crate) fn key(self, workspace: WorkspaceId, sort: impl Display) -> Key {
        Key { kind: self, partition: self.partition(workspace), sort: sort.to_string() }
    }
}

impl Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Credential => "CREDENTIAL",
            Self::Operator => "OPERATOR",
            Self::Directory => "DIRECTORY",
            Self::Workspace => "WORKSPACE",
            Self::Token => "TOKEN",
            Self::Session => "SESSION",
            Self::Balance => "BALANCE",
            Self::Ledger => "LEDGER",
            Self::Counter => "COUNTER",
            Self::Replay => "REPLAY",
            Self::Message => "MESSAGE",
            Self::Upload => "UPLOAD",
            Self::Arrival => "ARRIVAL",
            Self::Notice => "NOTICE",
            Self::Document => "DOCUMENT",
            Self::File => "FILE",
            Self::Import => "IMPORT",
            Self::Change => "CHANGE",
            Self::Report => "REPORT",
            Self::Restore => "RESTORE",
            Self::Head => "HEAD",
            Self::Gateway => "GATEWAY",
            Self::Call => "CALL",
            Self::Upstream => "UPSTREAM",
            Self::Job => "JOB",
            Self::Litter => "LITTER",
        })
    }
}

/// The part of a key that has only one possible value, such as the sort key of a lone item.
pub const ONLY: &str = "-";

/// Where an item is.
#[derive(Clone, Debug)]
pub struct Key {
    pub kind: Kind,
    pub partition: String,
    pub sort: String,
}

impl Key {
    pub fn credential(secret: Digest) -> Self {
        Self::outside_workspaces(Kind::Credential, secret, ONLY)
    }

    pub fn operator() -> Self {
        Self::outside_workspaces(Kind::Operator, ONLY, ONLY)
    }

    pub fn directory(name: &str) -> Self {
        Self::outside_workspaces(Kind::Directory, ONLY, &name.to_lowercase())
    }

    fn outside_workspaces(kind: Kind, rest: impl Display, sort: &str) -> Self {
        Self { kind, partition: kind.partition(rest), sort: sort.to_owned() }
    }
}

/// The sparse index of what the sweeper must look at, and when.
pub const DUE_INDEX: &str = "due";

/// The due index has this many partitions a kind, since each takes only 1,000 writes a second.
pub const DUE_SHARDS: u8 = 4;

/// An item's place in the due index.
pub struct Due {
    pub shard: u8,
    pub at: Time,
}
