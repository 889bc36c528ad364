//! The sums of the ledger's entries that can get no more neighbours. They are kept beside the
//! entries, by whoever first adds those up.

use std::collections::BTreeMap;

use futures_util::TryStreamExt;
use senn_core::owner::{DaySpending, Spending};
use senn_core::{Stamp, Time, WorkspaceId};
use serde::{Deserialize, Serialize};

use super::Entry;
use crate::aws::{HOUR, Item, Stored, first_open_hour, hour_of};
use crate::key::{Key, Kind};
use crate::{Result, Store, StoreError};

/// A tally with this many lines takes no more entries. It stays far below DynamoDB's 400 KB.
const FULL_LINES: usize = 500;
/// A long catch-up is saved as it goes, so that a request which runs out of time is not lost work.
const ENTRIES_A_WRITE: usize = 500;
/// Sorts before the entries' ids.
const PREFIX: &str = "run/";

/// The sums of all entries from `first` to `last`. Each tally starts where another ends.
#[derive(Serialize, Deserialize)]
struct Tally {
    workspace: WorkspaceId,
    first: Stamp,
    last: Stamp,
    /// One for each day, token and product.
    lines: Vec<DaySpending>,
    /// Whether it takes further entries, which only the newest tally can.
    #[serde(default)]
    is_growing: bool,
}

impl Item for Tally {
    fn key(&self) -> Key {
        Kind::Ledger.key(self.workspace, format_args!("{PREFIX}{}", self.first))
    }
}

/// How far a workspace's tallies reach.
pub(super) struct Tallied {
    workspace: WorkspaceId,
    last: Stamp,
    growing: Option<Stored<Tally>>,
    /// No tally has an entry from this hour on, and none is to get one yet.
    pub first_untallied_hour: Time,
}

impl Store {
    /// Gives `add` the lines of all tallies.
    pub(super) async fn read_tallies(
        &self,
        workspace: WorkspaceId,
        mut add: impl FnMut(DaySpending),
    ) -> Result<Tallied> {
        let (mut last, mut growing) = (Stamp::first_at(Time::from_millis(0)), None);
        let mut tallies = self.stored_range::<Tally>(Kind::Ledger.partition(workspace), PREFIX);
        // If another tally follows a growing one, a rival has filled that since it was read.
        while growing.is_none()
            && let Some(tally) = tallies.try_next().await?
        {
            tally.lines.iter().copied().for_each(&mut add);
            last = tally.last;
            growing = tally.is_growing.then_some(tally);
        }
        // A tally of format 1, or of an instance whose clock is ahead, can reach into an open hour.
        let first_untallied_hour = first_open_hour(self.now()).max(hour_of(last.made_at()) + HOUR);
        Ok(Tallied { workspace, last, growing, first_untallied_hour })
    }

    /// Gives `add` the entries between the tallies and the first untallied hour, and keeps their sums.
    pub(super) async fn extend_tallies(
        &self,
        Tallied { workspace, last, mut growing, first_untallied_hour }: Tallied,
        mut add: impl FnMut(DaySpending),
    ) -> Result<()> {
        let mut may_keep = first_untallied_hour <= first_open_hour(self.now());
        let just_after_last = format!("{last}+");
        let bounds = [just_after_last, Stamp::first_at(first_untallied_hour).to_string()];
        let entries = self.between::<Entry>(Kind::Ledger.partition(workspace), bounds);
        let mut runs = entries.try_chunks(ENTRIES_A_WRITE);
        while let Some(run) = runs.try_next().await.map_err(|failed| failed.1)? {
            run.iter().map(Entry::spending).for_each(&mut add);
            let Some(tally) = extended(growing.as_deref(), &run).filter(|_| may_keep) else {
                continue;
            };
            match self.write(growing.as_ref(), tally).await {
                Ok(kept) => growing = kept.is_growing.then_some(kept),
                // A rival is keeping the same sums, or they must wait for room on the disk.
                Err(StoreError::Stale(_) | StoreError::DiskFull) => may_keep = false,
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }
}

/// The `growing` tally with `run` added to it, or else a new one of `run` alone.
fn extended(growing: Option<&Tally>, run: &[Entry]) -> Option<Tally> {
    let (oldest, newest) = run.first().zip(run.last())?;
    let before = growing.into_iter().flat_map(|tally| tally.lines.iter().copied());
    let mut sums = BTreeMap::<_, Spending>::new();
    for line in before.chain(run.iter().map(Entry::spending)) {
        *sums.entry((line.date, line.token_id, line.operation)).or_default() += line.spending;
    }
    Some(Tally {
        workspace: oldest.charge.payer.workspace,
        first: growing.map_or(oldest.id, |tally| tally.first),
        last: newest.id,
        is_growing: sums.len() < FULL_LINES,
        lines: sums.into_iter().map(DaySpending::from).collect(),
    })
}
