//! The typed columns of a collection or a table, each able to give its values.

use std::collections::{BTreeSet, HashSet};

use senn_core::Collection;
use senn_core::agent::ColumnType;
use senn_core::collections::Kind;
use senn_records::{Farm, Record, Table, Value};
use senn_tables::{Cell, ColumnKind, FileTable, Typed};

use super::catalog::{Entry, TableOrigin};
use super::names::distinct;
use crate::frames::LINKED;

/// The rows that tell what a column holds.
pub const SAMPLED_ROWS: usize = 200;

type Values<'a> = Box<dyn Iterator<Item = Option<Typed>> + 'a>;

pub struct Column<'a> {
    pub name: String,
    pub kind: ColumnType,
    pub unit: Option<String>,
    pub links_to: Option<Collection>,
    /// One for each row.
    pub values: Box<dyn Fn() -> Values<'a> + 'a>,
}

impl<'a> Column<'a> {
    fn new<Each: Iterator<Item = Option<Typed>> + 'a>(
        name: impl Into<String>,
        kind: ColumnType,
        values: impl Fn() -> Each + 'a,
    ) -> Self {
        Self {
            name: name.into(),
            kind,
            unit: None,
            links_to: None,
            values: Box::new(move || Box::new(values())),
        }
    }
}

pub(super) fn of<'a>(entry: &'a Entry, farm: &'a Farm) -> Vec<Column<'a>> {
    let mut columns = match &entry.source {
        TableOrigin::Collection(table) => of_collection(table, farm),
        TableOrigin::File { tables, nth, .. } => of_file(&tables[*nth], farm),
    };
    let mut taken = HashSet::new();
    for column in &mut columns {
        let words: Vec<_> = column
            .name
            .split(|it: char| it.is_whitespace() || it.is_control())
            .filter(|it| !it.is_empty())
            .collect();
        column.name = distinct(words.join(" "), " ", &mut taken);
    }
    columns
}

fn of_collection<'a>(table: &'a Table, farm: &'a Farm) -> Vec<Column<'a>> {
    let (records, id) = (table.records(), |record: &Record| Typed::Text(record.id.to_string()));
    let mut columns =
        vec![Column::new("id", ColumnType::Text, move || records.iter().map(id).map(Some))];
    for (position, field) in table.collection().fields().iter().enumerate() {
        let kind = match field.kind {
            Kind::Decimal | Kind::Integer => ColumnType::Number,
            Kind::Date => ColumnType::Date,
            Kind::Boolean => ColumnType::YesNo,
            _ => ColumnType::Text,
        };
        columns.push(Column::new(field.name, kind, move || {
            records.iter().map(move |it| it.values[position].as_ref().map(typed))
        }));
        if let Kind::Link(target) = field.kind
            && let Some(targets) = farm.table(target)
        {
            let ids = move || {
                farm.links(table, position)
                    .to_vec()
                    .into_iter()
                    .map(move |row| Some(id(&targets.records()[row?])))
            };
            columns.push(Column {
                links_to: Some(target),
                ..Column::new(format!("{}_id", field.name), ColumnType::Text, ids)
            });
        }
    }
    for key in records.iter().flat_map(|record| record.extra.keys()).collect::<BTreeSet<_>>() {
        let cells = move || {
            records.iter().map(move |record| record.extra.get(key).cloned().map(Cell::Text))
        };
        let mut column = senn_tables::Column::new(key.clone(), 0);
        column.study(cells().flatten().take(SAMPLED_ROWS).collect::<Vec<_>>().iter());
        add_typed(column, cells, &mut columns);
    }
    columns
}

fn of_file<'a>(table: &'a FileTable, farm: &'a Farm) -> Vec<Column<'a>> {
    let mut columns = Vec::new();
    let dated = table.columns.iter().position(|it| it.kind == ColumnKind::Date);
    let day = move |row: &senn_tables::Row| table.columns[dated?].day(row.cell(dated?)?);
    for (at, column) in table.columns.iter().enumerate() {
        add_typed(
            column.clone(),
            move || table.rows.iter().map(move |row| row.cell(at).cloned()),
            &mut columns,
        );
        let ids = move |targets: &'a Table, most: usize| {
            let rows = &table.rows[..most.min(table.rows.len())];
            let (texts, mut found): (Vec<_>, _) =
                (rows.iter().map(|row| row.cell(at).map(Cell::text)).collect(), Vec::new());
            let mut resolve = targets.resolver();
            for (text, row) in texts.iter().zip(rows) {
                found.push(
                    text.as_deref()
                        .and_then(|text| resolve(text, day(row)))
                        .map(|place| Typed::Text(targets.records()[place].id.to_string())),
                );
            }
            found
        };
        let filled =
            table.rows.iter().take(SAMPLED_ROWS).filter(|row| row.cell(at).is_some()).count();
        let is_linked = |targets: &&'a std::sync::Arc<Table>| {
            2 * ids(targets, SAMPLED_ROWS).iter().flatten().count() > filled
        };
        // A figure may be an animal's number by chance.
        let mut candidates = LINKED
            .into_iter()
            .filter(|_| column.kind == ColumnKind::Text)
            .filter_map(|it| farm.table(it));
        if let Some(targets) = candidates.find(is_linked) {
            let linked =
                Column::new(format!("{} (id)", column.name()), ColumnType::Text, move || {
                    ids(targets, usize::MAX).into_iter()
                });
            columns.push(Column { links_to: Some(targets.collection()), ..linked });
        }
    }
    columns.push(Column::new("_row", ColumnType::Number, || {
        table.rows.iter().map(|row| Some(Typed::Number(row.number.into())))
    }));
    columns
}

/// Adds a column of the farm's own. A cell that does not fit its type would spoil every sum and
/// comparison, so it stands in a column of text beside it.
fn add_typed<'a, Cells: Iterator<Item = Option<Cell>> + 'a>(
    column: senn_tables::Column,
    cells: impl Fn() -> Cells + Copy + 'a,
    columns: &mut Vec<Column<'a>>,
) {
    let kind = match column.kind {
        ColumnKind::Text => ColumnType::Text,
        ColumnKind::Number => ColumnType::Number,
        ColumnKind::Date => ColumnType::Date,
        ColumnKind::YesNo => ColumnType::YesNo,
    };
    let (name, unit) = (column.name(), column.unit.clone());
    let values = move |is_text: bool| {
        let column = column.clone();
        move || {
            let column = column.clone();
            cells().map(move |cell| {
                column.read(&cell?).filter(|value| matches!(value, Typed::Text(_)) == is_text)
            })
        }
    };
    columns.push(Column { unit, ..Column::new(&name, kind, values(kind == ColumnType::Text)) });
    if kind != ColumnType::Text && values(true)().any(|misfit| misfit.is_some()) {
        columns.push(Column::new(format!("{name} (text)"), ColumnType::Text, values(true)));
    }
}

fn typed(value: &Value) -> Typed {
    match (value, value.number()) {
        (_, Some(number)) => Typed::Number(number),
        (Value::Date(day), _) => Typed::Date(*day),
        (Value::Boolean(flag), _) => Typed::YesNo(*flag),
        _ => Typed::Text(value.to_string()),
    }
}
