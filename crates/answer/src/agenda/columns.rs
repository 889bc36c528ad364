//! Dates in the farm's own columns. One that lies ahead can only be a plan or a deadline.

use jiff::ToSpan;
use jiff::civil::Date;
use senn_core::agent::{AgendaEntry, AgendaKind, Passage, Source};
use senn_core::withdrawal::names_period;
use senn_core::{Collection, Problem};

use super::entry;
use crate::desk::Desk;
use crate::format::{short, short_name};
use crate::frames::{At, Column, Kind, Origin, Role, Value, View};
use crate::question::Question;
use crate::release::states_verdict;
use crate::reply::source_of;

/// Terms in the heading of a date that is still due when it is past.
const DUE: &str = "fall fallig nach nachst frist ablauf";
/// Terms in the heading of a column that says that a row is done.
const DONE: &str = "erledigt bezahlt status ok gemacht ausgefuhrt";
const BIRTHS: &str = "kalb geburt lamm ferkel";
/// A date at least so many days after an insemination is the expected birth, whatever its heading.
const SHORTEST_GESTATION_DAYS: i32 = 110;
/// An older date is not listed as overdue: its list has probably been abandoned.
const LONGEST_OVERDUE_DAYS: i32 = 365;

pub fn dates(desk: &Desk) -> Result<Vec<AgendaEntry>, Problem> {
    let mut entries = Vec::new();
    for (view, _) in
        desk.catalog(&|_, _| true)?.views()?.iter().filter(|(_, feeds)| feeds.is_none())
    {
        let is_own = |column: &Column| {
            // Skip columns of release dates. Those come from the release rule, which also knows of
            // later treatments.
            let as_sentence = Question::new(&format!("{} 1.1.2000", column.heading), desk.today);
            column.field.is_empty()
                && !states_verdict(&as_sentence, true)
                && !column
                    .heading_terms
                    .iter()
                    .any(|(term, _)| names_period(term) || term.starts_with("frei"))
        };
        for at in view.frame.of_kind(Kind::Date).filter(|at| is_own(&view.frame.columns[*at])) {
            entries
                .extend((0..view.frame.rows).filter_map(|row| of_cell(view, at, row, desk.today)));
        }
    }
    Ok(entries)
}

fn of_cell(view: &View, at: usize, row: usize, today: Date) -> Option<AgendaEntry> {
    let (columns, record) = (&view.frame.columns, view.record(row));
    let (column, day) = (&columns[at], columns[at].entry(row)?.days()?.day()?);
    let is_done = |other: &Column| {
        other.is_headed(DONE)
            && other.entry(row).is_some_and(|it| {
                it.value != Value::Flag(false) && !it.text.to_lowercase().starts_with("offen")
            })
    };
    let is_overdue = || {
        record.is_none()
            && column.is_headed(DUE)
            && day >= today.saturating_sub(LONGEST_OVERDUE_DAYS.days())
            && !columns.iter().any(is_done)
    };
    if day < today && !is_overdue() {
        return None;
    }
    let animal = record.filter(|it| it.collection == Collection::Animals).or_else(|| {
        view.joins.iter().filter(|it| columns[it.column].role != Role::Kin).find_map(|it| {
            view.linked(At::own(it.column), row).filter(|it| it.collection == Collection::Animals)
        })
    });
    if animal.is_some_and(|it| !it.is_present()) {
        return None;
    }
    let named = || Some(short(&columns[view.frame.with_role(Role::Name).next()?].entry(row)?.text));
    let name = animal.or(record).map(short_name).or_else(named).unwrap_or_default();
    let (source, table) = match &view.frame.origin {
        Origin::File { passage, title } => {
            let cells = columns
                .iter()
                .filter_map(|it| Some(format!("{}: {}", it.heading, it.entry(row)?.text)));
            let text = short(&cells.collect::<Vec<_>>().join("; "));
            (
                Source::Passage(Passage { text, ..passage.clone() }),
                title.clone().unwrap_or(passage.file_name.clone()),
            )
        }
        _ => (source_of(record?), String::new()),
    };
    let served = record
        .filter(|it| it.text("kind") == Some("insemination"))
        .and_then(|it| it.date("done_date"));
    let is_due_day =
        served.is_some_and(|served| (day - served).get_days() >= SHORTEST_GESTATION_DAYS);
    let kind = if animal.is_some() && (column.is_headed(BIRTHS) || is_due_day) {
        AgendaKind::Calving
    } else {
        AgendaKind::Table
    };
    // A table's main date is often headed only "Datum", so add the table's name.
    let what = if view.frame.date == Some(at) && !table.is_empty() {
        format!("{table}, {}", column.heading)
    } else {
        column.heading.clone()
    };
    let title = if name.is_empty() { what } else { format!("{name} – {what}") };
    Some(AgendaEntry {
        overdue: day < today,
        who: animal.map(short_name).filter(|_| kind == AgendaKind::Calving),
        ..entry::new(kind, &format!("{table} {title}"), day, &title, source)
    })
}
