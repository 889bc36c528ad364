//! Everything that knows DynamoDB, S3 or SQS.
//!
//! [`Store`] has a method for each thing that Senn does to its data, and each method keeps its
//! promise whatever runs beside it. The same code reaches AWS or the embedded services: only the
//! SDK's connector differs. `aws` is the plumbing, and `key` lays out the table.

mod access;
mod aws;
mod backoff;
mod backup;
mod billing;
mod cache;
mod documents;
mod downloads;
mod error;
pub mod gateway;
mod heads;
mod inbox;
mod integrity;
mod jobs;
mod key;
mod messages;
mod questions;
mod records;
mod reports;

use std::sync::Arc;

use aws_types::SdkConfig;
use senn_core::{Clock, Id, IdKind, Ids, Time};

pub use aws_sdk_dynamodb::config::Credentials;

pub use crate::access::{Admission, Allowance, Consent, Issued, Principal};
pub use crate::aws::{Connection, KeySource, ObjectKey, Queue, Resources, Transaction, provision};
pub use crate::backoff::Backoff;
pub use crate::backup::{Flaw, IsSound, Restoring, Uploaded};
pub use crate::billing::{Charge, Claim, Claimed, Entry, EntryKind, Payer, ReplayKey, Settlement};
pub use crate::cache::ObjectCache;
pub use crate::documents::{
    Acceptance, Catalogue, DocumentRecord, Fed, Gate, Head, Intent, MergeResult, MergedSegment,
    Original, Publication, Readable, Rebuilt, ReindexStep, SegmentRef,
};
pub use crate::error::{Result, StoreError};
pub use crate::heads::Heads;
pub use crate::inbox::{Arrival, INBOX_DAYS, INBOX_PREFIX, InboxContent, InboxObject, InboxResult};
pub use crate::integrity::Inspection;
pub use crate::jobs::{JobError, JobResult, Lease, Task, Ticket};
pub use crate::messages::{Exchange, History};
pub use crate::questions::AskedQuestion;
pub use crate::records::{
    Alteration, ImportOutcome, ImportRecord, RecordsHead, stands_for_lost_records,
};
pub use crate::reports::{Checkpoint, Report, ReportRecord, ResearchPlan};

/// The table, the bucket and the queues. Clones share their connections.
#[derive(Clone)]
pub struct Store {
    clients: Arc<aws::Clients>,
    clock: Clock,
    ids: Ids,
    unwritten_counts: Arc<access::UnwrittenCounts>,
    lanes: Arc<aws::Lanes>,
    catalogues: Arc<documents::Catalogues>,
}

impl Store {
    /// A store on `resources`. Nothing is called until it is used.
    pub fn new(connection: &Connection, resources: Resources, clock: Clock, ids: Ids) -> Self {
        Self::with_config(connection.sdk_config(), resources, clock, ids)
    }

    /// The same, for a caller who has adjusted [`Connection::sdk_config`].
    pub fn with_config(config: SdkConfig, resources: Resources, clock: Clock, ids: Ids) -> Self {
        let clients = Arc::new(aws::Clients::new(config, resources));
        let (unwritten_counts, lanes, catalogues) = Default::default();
        Self { clients, clock, ids, unwritten_counts, lanes, catalogues }
    }

    /// The clock that it was given.
    pub fn clock(&self) -> &Clock {
        &self.clock
    }

    /// The source of ids that it was given.
    pub fn ids(&self) -> &Ids {
        &self.ids
    }

    /// The time on that clock.
    pub fn now(&self) -> Time {
        self.clock.now()
    }

    /// A new id from the source that it was given.
    pub fn new_id<Kind: IdKind>(&self) -> Id<Kind> {
        self.ids.next(self.now())
    }
}
