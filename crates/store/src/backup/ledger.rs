//! A backup's ledger comes back as history, apart from the ledger that the operator bills by. So
//! whatever a backup says, it adds no charge and no refund.

use std::future::ready;

use futures_util::stream::BoxStream;
use futures_util::{StreamExt, TryStreamExt};
use senn_core::owner::{DaySpending, Effect, Saved, SavedEntry};
use senn_core::{Credits, Period, Stamp, WorkspaceId};
use serde::{Deserialize, Serialize};

use super::{BackupEntry, Items, unless_restored};
use crate::aws::Item;
use crate::key::{Key, Kind, ONLY};
use crate::{Charge, Entry, EntryKind, Payer, Result, Store};

#[derive(Serialize, Deserialize)]
struct PastEntry {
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
        let mut entries = self.past_entries(workspace, Some(start));
        while let Some(entry) = entries.try_next().await?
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

    pub(super) fn saved_history(&self, workspace: WorkspaceId, after: Option<String>) -> Items {
        saved(self.past_entries(workspace, after))
    }

    pub(super) fn saved_ledger(&self, workspace: WorkspaceId, after: Option<String>) -> Items {
        saved(self.ledger(workspace, after.and_then(|after| after.parse().ok())))
    }

    fn past_entries(
        &self,
        workspace: WorkspaceId,
        after: Option<String>,
    ) -> BoxStream<'static, Result<Entry>> {
        // The restore's own item comes first in the partition.
        let after = after.max(Some(ONLY.into()));
        let entries = self.partition(Kind::Restore.partition(workspace), after, None);
        entries.map_ok(|past: PastEntry| past.entry).boxed()
    }
}

fn saved(entries: BoxStream<'static, Result<Entry>>) -> Items {
    entries.try_filter_map(|entry| ready(Ok(found(entry)))).boxed()
}

fn found(Entry { id, kind, charge, model_tokens, .. }: Entry) -> Option<BackupEntry> {
    let effect = match kind {
        EntryKind::Charge => Effect::Charge,
        EntryKind::Refund => Effect::Refund,
        EntryKind::ModelUse => Effect::ModelUse,
        EntryKind::Void => return None,
    };
    let (token_id, operation) = (charge.payer.token, charge.product);
    let credits = charge.credits.0.try_into().ok()?;
    let entry = SavedEntry { id, effect, token_id, operation, credits, model_tokens };
    Some(BackupEntry::without_files(id, Saved::LedgerEntry(entry)))
}
