//! What is due or overdue, from every source that the caller may read.

mod births;
mod columns;
mod days;
mod entry;
mod frame;
mod papers;
mod records;

use jiff::ToSpan;
use senn_core::agent::{Agenda, AgendaEntry, ReadAgenda};
use senn_core::{Problem, limits};

pub use self::frame::view;
use crate::desk::Desk;

/// How far ahead it looks, unless it is told.
pub const USUAL_DAYS: i32 = 30;

/// All entries, by day. Of past ones there are only those that are overdue.
pub fn entries(desk: &Desk) -> Result<Vec<AgendaEntry>, Problem> {
    let mut entries = records::open_items(&desk.farm, desk.today);
    entries.extend(records::releases(desk.for_releases()?, desk.today));
    let (own, expecting) = columns::dates(desk)?;
    entries.extend(births::unlisted(&desk.farm, &expecting, desk.today));
    entries.extend(own);
    entries.extend(papers::dates(desk)?);
    entries.sort_by(|a, b| (a.day, a.kind, &a.title).cmp(&(b.day, b.kind, &b.title)));
    entries.dedup_by(|a, b| {
        (a.day, &a.title, &a.who, a.amount_chf) == (b.day, &b.title, &b.who, b.amount_chf)
            && a.kind >= senn_core::agent::AgendaKind::Calving
    });
    entry::make_ids_distinct(&mut entries);
    Ok(entries)
}

pub fn list(desk: &Desk, asked: &ReadAgenda) -> Result<Agenda, Problem> {
    let to = asked.to.unwrap_or(asked.from.unwrap_or(desk.today).saturating_add(USUAL_DAYS.days()));
    if asked.from.is_some_and(|from| to < from) {
        return Err(Problem::invalid("to must not be before from."));
    }
    let mut items = entries(desk)?;
    items.retain(|entry| entry.day <= to && asked.from.is_none_or(|from| from <= entry.day));
    let omitted = items.len().saturating_sub(limits::DETAILS);
    items.truncate(limits::DETAILS);
    Ok(Agenda { omitted, items })
}
