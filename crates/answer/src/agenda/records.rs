//! What the collections and the journal put on the agenda.

use jiff::civil::Date;
use senn_core::Collection;
use senn_core::agent::{AgendaEntry, AgendaKind};
use senn_core::withdrawal::Produce;
use senn_german::calendar::day;
use senn_records::{Farm, Record};

use super::entry;
use crate::format::{short, short_name};
use crate::reply::source_of;

/// Open tasks, invoices and letters that have a deadline.
pub fn open_items(farm: &Farm, today: Date) -> Vec<AgendaEntry> {
    let records = |collection| farm.table(collection).into_iter().flat_map(|table| table.records());
    let entry = |record: &Record| {
        let (due, status) =
            (record.date("due_date").or_else(|| record.date("deadline"))?, record.text("status"));
        // Without a status, an item counts as open only until it is due. After that it may well be
        // done.
        let is_open = status.map_or(due >= today && record.date("done_date").is_none(), |it| {
            matches!(it, "open" | "in_progress" | "draft")
        });
        let kind = match (record.collection, record.text("kind"), record.text("direction")) {
            (Collection::WorkItems, ..) => AgendaKind::Task,
            (_, Some("invoice"), Some("outgoing")) => AgendaKind::Receivable,
            (_, Some("invoice"), _) => AgendaKind::Payable,
            _ => AgendaKind::Letter,
        };
        let named = |field| {
            farm.linked(record, field)
                .filter(|_| field == "animal")
                .map(short_name)
                .or_else(|| record.text(field).map(short))
        };
        let who: Vec<_> =
            ["contact", "animal", "place", "assignee"].into_iter().filter_map(named).collect();
        is_open.then(|| AgendaEntry {
            who: (!who.is_empty()).then(|| who.join(", ")),
            amount_chf: record.get("amount_chf").and_then(|it| it.number()?.try_into().ok()),
            overdue: due < today,
            ..entry::new(kind, &record.id.to_string(), due, record.title(), source_of(record))
        })
    };
    records(Collection::WorkItems).chain(records(Collection::Letters)).filter_map(entry).collect()
}

/// The day on which each running block ends. One that may last longer never says "frei".
pub fn releases(farm: &Farm, today: Date) -> Vec<AgendaEntry> {
    let Ok(journal) = farm.journal(today, today) else { return Vec::new() };
    let mut entries = Vec::new();
    for standing in journal.withheld(&[], &[]) {
        let (name, animal) =
            (journal.short_name(&standing.subject), journal.animal(&standing.subject));
        let meat = journal.verdict(&standing.subject, Produce::Meat);
        for verdict in standing
            .verdicts
            .iter()
            .filter(|it| it.produce != Produce::Organs || !it.repeats(&meat))
        {
            let (Some(free), Some(record)) = (
                verdict.free_from().filter(|it| *it > today),
                verdict.treatments().first().copied().or(animal),
            ) else {
                continue;
            };
            let label = verdict.produce.label();
            let title = match verdict.is_certain() {
                true => format!("{label} von {name} frei ab {}", day(free)),
                false => format!(
                    "{label} von {name}: bekannte Sperre endet vor dem {}, Freigabe nicht sicher",
                    day(free)
                ),
            };
            let identity =
                format!("{} {label}", animal.map_or(name.clone(), |it| it.id.to_string()));
            entries.push(entry::new(
                AgendaKind::Release,
                &identity,
                free,
                &title,
                source_of(record),
            ));
        }
    }
    entries
}
