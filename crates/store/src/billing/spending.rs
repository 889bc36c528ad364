//! Adds the ledger up without reading it.
//!
//! Hours that can get no more entries are in [tallies](super::tallies). The hours since are in
//! counters, which rise with each entry however late it lands. Only the part of a day is read
//! entry by entry.

use std::future::ready;
use std::time::Duration;

use futures_util::{TryStreamExt, try_join};
use senn_core::owner::DaySpending;
use senn_core::{Period, Stamp, Time, WorkspaceId};

use super::Entry;
use super::ledger::{SPENDING, spending_of};
use crate::key::Kind;
use crate::{Result, Store};

impl Store {
    /// Gives `add` all that was spent in `period`, in no order. A day may come in several parts.
    pub async fn spending(
        &self,
        workspace: WorkspaceId,
        period: Period,
        mut add: impl FnMut(DaySpending),
    ) -> Result<()> {
        let cut_days = days_cut_by(period);
        for day in &cut_days {
            let end = day.last.min(period.last) + Duration::from_millis(1);
            let bounds =
                [day.first.max(period.first), end].map(|it| Stamp::first_at(it).to_string());
            let mut entries = self.between::<Entry>(Kind::Ledger.partition(workspace), bounds);
            while let Some(entry) = entries.try_next().await? {
                add(entry.spending());
            }
        }

        let dates = period.first.date_in_zurich()..=period.last.date_in_zurich();
        let mut add_whole_days = |line: DaySpending| {
            let is_cut = cut_days.iter().any(|day| day.first.date_in_zurich() == line.date);
            if dates.contains(&line.date) && !is_cut {
                add(line);
            }
        };
        let tallied = self.read_tallies(workspace, &mut add_whole_days).await?;
        let first_counted_hour = tallied.first_untallied_hour;
        let ((), counted, uncounted) = try_join!(
            self.extend_tallies(tallied, &mut add_whole_days),
            self.counters(SPENDING, workspace, first_counted_hour),
            self.uncounted_spending(workspace, first_counted_hour),
        )?;
        let counted =
            counted.into_iter().map(|((hour, of), amounts)| spending_of(hour, of, amounts));
        counted.chain(uncounted).for_each(add_whole_days);
        Ok(())
    }

    /// The entries of format 1 from `first` on. There are any only just after an upgrade, and
    /// come before the counted ones. One that an old function adds later shows once it is tallied.
    async fn uncounted_spending(
        &self,
        workspace: WorkspaceId,
        first: Time,
    ) -> Result<Vec<DaySpending>> {
        let after = Stamp::first_at(first).to_string();
        self.partition(Kind::Ledger.partition(workspace), Some(after), Some(1))
            .try_take_while(|entry: &Entry| ready(Ok(!entry.is_counted)))
            .map_ok(|entry| entry.spending())
            .try_collect()
            .await
    }
}

/// The days of which `period` holds only a part: none, its first, its last, or both.
fn days_cut_by(period: Period) -> Vec<Period> {
    let mut days = Vec::from([period.first, period.last].map(Period::day_of));
    days.dedup();
    // No id is older than 1970, so a period that starts then leaves nothing out.
    days.retain(|day| period.first.millis() > day.first.millis().max(0) || period.last < day.last);
    days
}
