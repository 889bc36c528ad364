//! A collection as a frame.

use std::collections::BTreeSet;

use jiff::civil::Date;
use senn_core::Collection;
use senn_core::collections::{Field, Kind as FieldKind};
use senn_german::{Period, calendar};
use senn_records::{Record, Table, Value as Held};
use senn_tables::Cell;
use senn_tables::values::number::{Marks, Written};

use super::column::{Column, Kind, Role, Value};
use super::frame::{Frame, Origin};
use super::own;
use crate::format::{label, measure};

/// The rows that tell what one of the farm's own columns holds.
const SAMPLED_ROWS: usize = 200;

/// Its first columns are the collection's fields, in their order.
pub fn frame(table: &Table) -> Frame {
    let (collection, records) = (table.collection(), table.records());
    let mut columns: Vec<_> = collection
        .fields()
        .iter()
        .enumerate()
        .map(|(at, field)| of_field(table, at, field))
        .collect();

    let near = table.imported_at().map_or(Date::ZERO, |time| time.date_in_zurich());
    for key in records.iter().flat_map(|record| record.extra.keys()).collect::<BTreeSet<_>>() {
        let cells: Vec<_> =
            records.iter().map(|record| record.extra.get(key).cloned().map(Cell::Text)).collect();
        let mut studied = senn_tables::Column::new(key.clone(), 0);
        studied.study(cells.iter().flatten().take(SAMPLED_ROWS));
        columns.push(own::column(&studied, cells.iter().map(|cell| (cell.as_ref(), None)), near));
    }

    if collection == Collection::Animals {
        name_calving_terms(&mut columns);
    }

    let hidden = |column, field| Column { field, role: Role::Hidden, ..column };
    columns.push(hidden(Column::new("Liste", records.iter().map(lists)), "sources"));
    let date = match collection {
        Collection::Animals | Collection::Contacts => None,
        Collection::Places => collection.position("crop_year"),
        _ => {
            columns.push(hidden(
                Column::of_repeating("Datum", records.iter().map(Record::day), |it| Some(day(*it))),
                "day",
            ));
            Some(columns.len() - 1)
        }
    };
    Frame { date, ..Frame::new(Origin::Collection(collection), records.len(), columns) }
}

/// If the animals have a column on calvings, a column headed only "Termin" holds the next calving.
fn name_calving_terms(columns: &mut [Column]) {
    let has_calvings = columns.iter().any(|it| {
        (it.field == "last_calving_date" || it.is_headed("kalb")) && !it.entries.is_empty()
    });
    for column in columns.iter_mut().filter(|it| has_calvings && it.kind == Kind::Date) {
        if column.heading_terms.len() == 1 && column.is_headed("termin") {
            column.heading_terms.push(("kalb".into(), false));
        }
    }
}

fn of_field(table: &Table, at: usize, field: &'static Field) -> Column {
    // Release dates are hidden, since another row may block for longer: only the release rule gives
    // them.
    let is_withheld = field.name.ends_with("_release_date") || field.name == "geometry";
    let cells = table.records().iter().map(|it| it.values[at].as_ref().filter(|_| !is_withheld));
    let collection = table.collection();
    let is_title = collection.declaration().title.contains(&field.name);
    let role = match field.kind {
        _ if is_withheld => Role::Hidden,
        FieldKind::Link(target) if target == collection => Role::Kin,
        _ if matches!(field.name, "notes" | "body" | "description" | "document") => Role::Remark,
        _ if field.is_additive => Role::Quantity,
        _ if is_title => Role::Name,
        _ => Role::Plain,
    };
    let column = Column::of_repeating(label(field), cells, |value| cell(field, value));
    Column { field: field.name, role, ..column }
}

fn cell(field: &Field, value: &Held) -> Option<(String, Value)> {
    Some(match *value {
        Held::Text(ref text) => {
            let amount = || {
                Written::parse(text)
                    .filter(|_| field.is_additive && text.starts_with(char::is_numeric))
            };
            let amount = amount().and_then(|it| {
                Some(Value::Number(it.value(Marks::default(), true).ok()?, it.unit))
            });
            (text.clone(), amount.unwrap_or(Value::Text))
        }
        Held::Choice(name) => (field.choice(name)?.label().into(), Value::Choice(name)),
        Held::Integer(year) if field.name.ends_with("_year") => {
            (year.to_string(), Value::Days(Period::of_year(year.try_into().ok()?)?))
        }
        Held::Integer(whole) => (whole.to_string(), Value::Number(whole.into(), String::new())),
        Held::Decimal(amount) => (measure(field, amount), Value::Number(amount, String::new())),
        Held::Date(date) => day(date),
        Held::Boolean(flag) => (if flag { "ja" } else { "nein" }.into(), Value::Flag(flag)),
    })
}

pub fn day(date: Date) -> (String, Value) {
    (calendar::day(date), Value::Days(Period::new(date, date)))
}

/// What the files and sheets that supply a record are called.
fn lists(record: &Record) -> Option<(String, Value)> {
    let names: BTreeSet<_> = record.sources.iter().flat_map(|source| source.names()).collect();
    (!names.is_empty()).then(|| (Vec::from_iter(names).join(", "), Value::Text))
}
