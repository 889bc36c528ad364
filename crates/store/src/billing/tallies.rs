//! Adds the ledger up. Old entries never change and get no new neighbours, so the sums of each
//! run of them are kept, beside them, by whoever reads them first.

use std::collections::BTreeMap;
use std::future::ready;
use std::time::Duration;

use futures_util::TryStreamExt;
use senn_core::owner::{DaySpending, Spending};
use senn_core::{Credits, Period, Product, Stamp, Time, WorkspaceId};
use serde::{Deserialize, Serialize};

use super::{Entry, EntryKind};
use crate::aws::Item;
use crate::key::{Key, Kind};
use crate::{Result, Store, StoreError};

/// Even with a line for each, a tally stays far below DynamoDB's 400 KB.
const ENTRIES_A_TALLY: usize = 500;
/// An entry lands after the time in its id, but a function lives 15 minutes at most, and AWS takes
/// no request that was signed longer ago than that again.
const SETTLING_TIME: Duration = Duration::from_secs(60 * 60);
/// Sorts before the entries' ids.
const PREFIX: &str = "run/";

/// The sums of all entries from `first` to `last`. Each tally starts where another ends.
#[derive(Serialize, Deserialize)]
struct Tally {
    workspace: WorkspaceId,
    first: Stamp,
    last: Stamp,
    lines: Vec<DaySpending>,
}

impl Item for Tally {
    fn key(&self) -> Key {
        Kind::Ledger.key(self.workspace, format_args!("{PREFIX}{}", self.first))
    }
}

impl Store {
    /// Gives `add` all that was spent in `period`, oldest first. A day may come in several parts.
    pub async fn spending(
        &self,
        workspace: WorkspaceId,
        period: Period,
        mut add: impl FnMut(DaySpending),
    ) -> Result<()> {
        let start = Stamp::first_at(period.first);
        let mut read_to = Stamp::first_at(Time::from_millis(0));
        let mut tallies = self.range::<Tally>(Kind::Ledger.partition(workspace), PREFIX);
        while let Some(Tally { first, last, lines, .. }) = tallies.try_next().await? {
            if first.made_at() > period.last {
                return Ok(());
            }
            if start <= first && last.made_at() <= period.last {
                lines.into_iter().for_each(&mut add);
            } else if start <= last {
                let is_wanted = |id: Stamp| id <= last && id.made_at() <= period.last;
                let entries = self.ledger(workspace, Some(read_to.max(start)));
                let entries = entries.try_take_while(|entry| ready(Ok(is_wanted(entry.id))));
                sum(&entries.try_collect::<Vec<_>>().await?).into_iter().for_each(&mut add);
            }
            read_to = last;
        }

        let mut may_tally = start <= read_to;
        let entries = self.ledger(workspace, Some(read_to.max(start)));
        let entries = entries.try_take_while(|entry| ready(Ok(entry.id.made_at() <= period.last)));
        let mut runs = entries.try_chunks(ENTRIES_A_TALLY);
        while let Some(run) = runs.try_next().await.map_err(|failed| failed.1)? {
            may_tally = may_tally && self.keep_tally(workspace, &run).await?;
            sum(&run).into_iter().for_each(&mut add);
        }
        Ok(())
    }

    /// Says whether the run was whole and old enough.
    async fn keep_tally(&self, workspace: WorkspaceId, run: &[Entry]) -> Result<bool> {
        let [Entry { id: first, .. }, .., Entry { id: last, .. }] = *run else { return Ok(false) };
        if run.len() < ENTRIES_A_TALLY || self.now().since(last.made_at()) < SETTLING_TIME {
            return Ok(false);
        }
        match self.write(None, Tally { workspace, first, last, lines: sum(run) }).await {
            // Another request has written the same.
            Ok(_) | Err(StoreError::Stale(_)) => Ok(true),
            Err(error) => Err(error),
        }
    }
}

/// A line for each day, token and product.
pub(crate) fn sum(entries: &[Entry]) -> Vec<DaySpending> {
    let mut lines = BTreeMap::<_, Spending>::new();
    for entry in entries {
        let (date, charge) = (entry.id.made_at().date_in_zurich(), entry.charge);
        *lines.entry((date, charge.payer.token, charge.product)).or_default() += spent_by(entry);
    }
    lines.into_iter().map(DaySpending::from).collect()
}

fn spent_by(entry: &Entry) -> Spending {
    let (count, credits) = match entry.kind {
        EntryKind::Charge => (1, entry.charge.credits),
        EntryKind::Refund => (-1, -entry.charge.credits),
        EntryKind::ModelUse => (0, Credits(0)),
        EntryKind::Void => return Spending::default(),
    };
    let spent = Spending { credits, model_tokens: entry.model_tokens, ..Spending::default() };
    match entry.charge.product {
        Product::Answer => Spending { answers: count, ..spent },
        Product::Document => Spending { documents: count, ..spent },
        Product::Report => Spending { reports: count, ..spent },
    }
}
