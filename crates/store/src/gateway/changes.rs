//! Changes a workspace's entries.

use senn_core::{Code, Guid, JobId, ObjectId, Problem, WorkspaceId, limits};

use super::registry::Slot;
use super::{Authorized, Entry, Registry};
use crate::aws::{Folder, Item};
use crate::backoff::while_leased;
use crate::jobs::{Job, Reservation};
use crate::{Lease, Result, Store, Task, Ticket, Transaction};

/// An object that the sweeper will erase, unless a change keeps it.
pub struct NewObject {
    pub(super) reservation: Reservation,
}

/// What is to be written together.
#[derive(Default)]
pub struct Changes {
    /// Each place's new entry, or none.
    entries: Vec<(String, Option<String>)>,
    kept: Vec<Reservation>,
    discarded: Vec<ObjectId>,
    /// A server, and the id of OAuth settings that it has no longer.
    unauthorized: Option<(Guid, Guid)>,
    started: Option<(JobId, Guid)>,
    finished: Option<Lease>,
}

impl Changes {
    /// How many entries of any size fit in the 4 MB of a transaction.
    pub const ENTRIES: usize = 15;

    /// Writes `entry`, in the place of any that is there.
    pub fn put(&mut self, entry: &impl Entry) -> Result<(), Problem> {
        if self.put_unchecked(entry).map_err(Problem::internal)? > limits::SETTINGS_BYTES {
            let most = limits::SETTINGS_BYTES >> 10;
            let detail = format!("The settings come to over {most} KB. Shorten them.");
            return Err(Problem::new(Code::TooLarge, detail));
        }
        Ok(())
    }

    /// The same for an entry of any size, which it returns.
    pub(super) fn put_unchecked(&mut self, entry: &impl Entry) -> serde_json::Result<usize> {
        let json = serde_json::to_string(entry)?;
        let bytes = json.len();
        self.set(entry.place(), Some(json));
        Ok(bytes)
    }

    /// The change that writes just `entry`.
    pub fn putting(entry: &impl Entry) -> Result<Self, Problem> {
        let mut changes = Self::default();
        changes.put(entry).map(|()| changes)
    }

    /// Removes `entry`.
    pub fn remove(&mut self, entry: &impl Entry) {
        self.set(entry.place(), None);
    }

    /// The change that removes just `entry`.
    pub fn removing(entry: &impl Entry) -> Self {
        let mut changes = Self::default();
        changes.remove(entry);
        changes
    }

    /// Keeps an object that an entry now refers to.
    pub fn keep(&mut self, object: &NewObject) {
        self.kept.push(object.reservation);
    }

    /// Leaves to the sweeper an object that no entry refers to any more.
    pub fn discard(&mut self, object: ObjectId) {
        self.discarded.push(object);
    }

    /// Erases the tokens that a server had under these OAuth settings.
    pub fn forget_tokens(&mut self, server: Guid, settings: Guid) {
        self.unauthorized = Some((server, settings));
    }

    /// Stores the job that refreshes `server`.
    pub fn start_refresh(&mut self, job: JobId, server: Guid) {
        self.started = Some((job, server));
    }

    /// Ends a job. The change then fails if its lease is lost.
    pub fn finish(&mut self, lease: &Lease) {
        self.finished = Some(lease.clone());
    }

    /// A transaction may name an item only once, so the last word counts.
    fn set(&mut self, place: String, json: Option<String>) {
        self.entries.retain(|(other, _)| *other != place);
        self.entries.push((place, json));
    }
}

impl Registry {
    /// Adds `changes` to a transaction, which then fails if the registry has changed since.
    pub(crate) fn apply(&self, transaction: &mut Transaction, changes: Changes) -> Result<()> {
        let (store, workspace) = (&self.store, self.workspace);
        if let Some(lease) = &changes.finished {
            transaction.remove(&lease.0)?;
        }
        transaction.write(self.head.as_ref(), &Slot::head(workspace))?;
        for (place, json) in changes.entries {
            let is_put = json.is_some();
            let slot = Slot { workspace, place, json: json.unwrap_or_default() };
            if is_put {
                transaction.overwrite(&slot)
            } else {
                transaction.remove_if_any(&slot.key())
            }?;
        }
        if let Some((server, settings)) = changes.unauthorized {
            transaction.remove_if_any(&Authorized { workspace, server, settings }.key())?;
        }
        for reservation in changes.kept {
            reservation.keep(transaction)?;
        }
        let discarded: Vec<_> =
            changes.discarded.iter().map(|id| Folder::Tools.key(workspace, *id)).collect();
        if !discarded.is_empty() {
            store.discard(transaction, workspace, &discarded)?;
        }
        let Some((job, server)) = changes.started else { return Ok(()) };
        let (ticket, task) = (Ticket { workspace, job }, Task::Refresh { server });
        transaction.create(&Job::new(ticket, task, None, store.now()))
    }
}

impl Store {
    /// Has `plan` work out changes from the registry, and makes them unless this is a dry run. If
    /// another change came between, it is asked again.
    pub async fn amend<Outcome, Plan: Future<Output = Result<(Changes, Outcome), Problem>>>(
        &self,
        workspace: WorkspaceId,
        dry_run: bool,
        plan: impl Fn(Registry) -> Plan,
    ) -> Result<Outcome, Problem> {
        while_leased(|| async {
            let registry = self.registry(workspace).await?;
            let (changes, outcome) = match plan(registry.clone()).await {
                Ok(planned) => planned,
                Err(refusal) => return Ok(Err(refusal)),
            };
            if dry_run || (changes.entries.is_empty() && changes.finished.is_none()) {
                return Ok(Ok(outcome));
            }
            let (mut transaction, started) = (self.transaction(), changes.started);
            registry.apply(&mut transaction, changes)?;
            self.commit(&transaction).await?;
            if let Some((job, server)) = started {
                self.announce(Task::Refresh { server }.queue(), Ticket { workspace, job }).await;
            }
            Ok(Ok(outcome))
        })
        .await?
    }
}
