//! Expected births: the farm's own due dates, and for the other animals those that follow from an
//! insemination.

use std::collections::{HashMap, HashSet};

use jiff::ToSpan;
use jiff::civil::Date;
use senn_core::agent::{AgendaEntry, AgendaKind};
use senn_core::{Collection, RecordId};
use senn_german::calendar::day;
use senn_records::{Farm, Record};

use super::entry;
use crate::format::short_name;
use crate::reply::source_of;

/// Days from insemination to birth.
const GESTATION: [(&str, i32); 5] =
    [("cattle", 285), ("sheep", 150), ("goat", 150), ("pig", 115), ("equid", 336)];
/// Fewer due dates are notes on single animals.
const SMALLEST_HERD: usize = 3;

/// The births that follow from inseminations, except those that the farm's own due dates for the
/// `listed` animals settle.
pub fn unlisted(farm: &Farm, listed: &HashSet<RecordId>, today: Date) -> Vec<AgendaEntry> {
    let (settled, mut others): (Vec<_>, Vec<_>) =
        from_inseminations(farm, today).into_iter().partition(|it| listed.contains(&it.0));
    // A list that has most of them is the herd's, and knows who is not in calf. It cannot know that
    // of an animal served after all that it has.
    if settled.len() >= SMALLEST_HERD && settled.len() > others.len() {
        let last = settled.iter().map(|(_, entry)| entry.day).max();
        others.retain(|(_, entry)| Some(entry.day) > last);
    }
    others.into_iter().map(|(_, entry)| entry).collect()
}

/// The births that follow from each present animal's last insemination.
fn from_inseminations(farm: &Farm, today: Date) -> Vec<(RecordId, AgendaEntry)> {
    let Some(work) = farm.table(Collection::WorkItems) else { return Vec::new() };
    let mut last = HashMap::<_, (Date, &Record, &Record)>::new();
    for record in work
        .records()
        .iter()
        .filter(|it| matches!(it.text("kind"), Some("insemination" | "calving")))
    {
        if let (Some(done), Some(animal)) =
            (record.date("done_date"), farm.linked(record, "animal"))
        {
            let known = last.entry(animal.id).or_insert((done, record, animal));
            *known = if done > known.0 { (done, record, animal) } else { *known };
        }
    }
    let entry = |(served, record, animal): (Date, &Record, &Record)| {
        let days =
            GESTATION.iter().find(|it| it.0 == animal.text("species").unwrap_or("cattle"))?.1;
        let due = served.saturating_add(days.days());
        let is_expecting = record.text("kind") == Some("insemination")
            && animal.is_present()
            && animal.date("last_calving_date") < Some(served);
        let title = format!(
            "Geburt bei {}, falls trächtig (Besamung vom {} plus {days} Tage)",
            short_name(animal),
            day(served)
        );
        let entry = || AgendaEntry {
            who: Some(short_name(animal)),
            ..entry::new(
                AgendaKind::Calving,
                &format!("{} birth", animal.id),
                due,
                &title,
                source_of(record),
            )
        };
        (is_expecting && due >= today).then(|| (animal.id, entry()))
    };
    last.into_values().filter_map(entry).collect()
}
