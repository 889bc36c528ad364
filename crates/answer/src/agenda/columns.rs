//! Dates in the farm's own columns. One that lies ahead can only be a plan or a deadline.

use std::collections::{HashMap, HashSet};

use jiff::ToSpan;
use jiff::civil::Date;
use senn_core::agent::{AgendaEntry, AgendaKind, Passage, Source};
use senn_core::withdrawal::names_period;
use senn_core::{Collection, Problem, RecordId};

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
/// A column with only older dates has probably been abandoned.
const ABANDONED_DAYS: i32 = 365;

/// The entries, and the animals that have an expected birth among them.
pub fn dates(desk: &Desk) -> Result<(Vec<AgendaEntry>, HashSet<RecordId>), Problem> {
    let (mut entries, mut expecting) = (Vec::new(), HashSet::new());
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
            let rows = current_rows(view, at, desk.today).into_iter();
            for (entry, mother) in rows.filter_map(|row| of_cell(view, at, row, desk.today)) {
                entries.push(entry);
                expecting.extend(mother);
            }
        }
    }
    Ok((entries, expecting))
}

/// The rows whose date in the column `at` may still matter. One that is over a year old does if the
/// column is kept up, and no row of the same name has a later one.
fn current_rows(view: &View, at: usize, today: Date) -> Vec<usize> {
    let (columns, since) = (&view.frame.columns, today.saturating_sub(ABANDONED_DAYS.days()));
    let day = |row| columns[at].entry(row)?.days()?.day();
    let rows = 0..view.frame.rows;
    let mut current: Vec<_> = rows.clone().filter(|row| day(*row) >= Some(since)).collect();
    let names = view.frame.with_role(Role::Name).chain(view.frame.of_kind(Kind::Text)).next();
    if let Some(names) = names.filter(|_| !current.is_empty() && columns[at].is_headed(DUE)) {
        let name = |row| Some(&*columns[names].entry(row)?.text);
        let mut latest = HashMap::new();
        for row in rows.clone() {
            let known = latest.entry(name(row)).or_default();
            *known = day(row).max(*known);
        }
        current
            .extend(rows.filter(|&row| day(row) < Some(since) && day(row) == latest[&name(row)]));
    }
    current
}

/// A cell's entry, with the animal if it is her expected birth.
fn of_cell(
    view: &View,
    at: usize,
    row: usize,
    today: Date,
) -> Option<(AgendaEntry, Option<RecordId>)> {
    let (columns, record) = (&view.frame.columns, view.record(row));
    let (column, day) = (&columns[at], columns[at].entry(row)?.days()?.day()?);
    let is_done = |other: &Column| {
        other.is_headed(DONE)
            && other.entry(row).is_some_and(|it| {
                it.value != Value::Flag(false) && !it.text.to_lowercase().starts_with("offen")
            })
    };
    let is_overdue = || record.is_none() && column.is_headed(DUE) && !columns.iter().any(is_done);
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
    let mother = animal.filter(|_| kind == AgendaKind::Calving);
    let entry = AgendaEntry {
        overdue: day < today,
        who: mother.map(short_name),
        ..entry::new(kind, &format!("{table} {title}"), day, &title, source)
    };
    Some((entry, mother.map(|it| it.id)))
}
