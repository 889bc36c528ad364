//! A backup's ledger comes back as history, apart from the ledger that the operator bills by. So
//! whatever a backup says, it adds no charge and no refund.

use futures_util::TryStreamExt;
use senn_core::owner::{DaySpending, Effect, Saved, SavedEntry};
use senn_core::{Credits, Period, Stamp, WorkspaceId};
use serde::{Deserialize, Serialize};

use super::restore::unless_restored;
use super::section::{BackupEntry, Saveable};
use crate::aws::Item;
use crate::key::{Key, Kind};
use crate::{Charge, Entry, EntryKind, Payer, Result, Store};

/// What the ids of entries start with. Tallies and a restore's progress sort before it.
const FIRST_ID: &str = "st_";

#[derive(Serialize, Deserialize)]
pub struct PastEntry {
    entry: Entry,
}

impl Item for PastEntry {
    fn key(&self) -> Key {
        Kind::Restore.key(self.entry.charge.payer.workspace, self.entry.id)
    }
}

impl Store {
    /// Gives `add` all that restored backups say was spent in `period`, oldest first.
    pub async fn restored_spending(
        &self,
        workspace: WorkspaceId,
        period: Period,
        mut add: impl FnMut(DaySpending),
    ) -> Result<()> {
        let start = Stamp::first_at(period.first).to_string();
        let mut entries = self.partition(Kind::Restore.partition(workspace), Some(start), None);
        while let Some(PastEntry { entry }) = entries.try_next().await?
            && entry.id.made_at() <= period.last
        {
            add(entry.spending());
        }
        Ok(())
    }

    /// Adds a line of a backup's ledger to the workspace's history.
    pub async fn restore_entry(&self, workspace: WorkspaceId, saved: SavedEntry) -> Result<()> {
        let SavedEntry { id, effect, token_id, operation, credits, model_tokens } = saved;
        let kind = match effect {
            Effect::Charge => EntryKind::Charge,
            Effect::Refund => EntryKind::Refund,
            Effect::ModelUse => EntryKind::ModelUse,
        };
        let payer = Payer { workspace, token: token_id, capped: false };
        let charge = Charge { payer, product: operation, credits: Credits(credits.into()) };
        let entry = Entry { id, kind, charge, model_tokens, is_counted: false };
        unless_restored(self.write(None, PastEntry { entry }).await.map(drop), Kind::Restore)
    }
}

impl Saveable for PastEntry {
    const KIND: Kind = Kind::Restore;
    const FIRST_KEY: Option<&str> = Some(FIRST_ID);

    async fn save(self, store: Store) -> Result<Option<BackupEntry>> {
        self.entry.save(store).await
    }
}

impl Saveable for Entry {
    const KIND: Kind = Kind::Ledger;
    const FIRST_KEY: Option<&str> = Some(FIRST_ID);

    async fn save(self, _: Store) -> Result<Option<BackupEntry>> {
        Ok(saved(self).map(|entry| BackupEntry::new(Saved::LedgerEntry(entry), [])))
    }
}

fn saved(Entry { id, kind, charge, model_tokens, .. }: Entry) -> Option<SavedEntry> {
    let effect = match kind {
        EntryKind::Charge => Effect::Charge,
        EntryKind::Refund => Effect::Refund,
        EntryKind::ModelUse => Effect::ModelUse,
        EntryKind::Void => return None,
    };
    let (token_id, operation) = (charge.payer.token, charge.product);
    let credits = charge.credits.0.try_into().ok()?;
    Some(SavedEntry { id, effect, token_id, operation, credits, model_tokens })
}
