//! A table's columns, with where each goes.

use std::collections::{HashMap, HashSet};

use rust_decimal::Decimal;
use senn_core::text::fold;
use senn_tables::values::text::letters;
use senn_tables::{EXTRA_PREFIX, FileTable};

use crate::Table;
use crate::mapping::{Mapping, Role, area_unit_of};
use crate::release::terms::Heading;

const HEADING_CHARS: usize = 200;

pub struct Column<'a> {
    /// The column in the file, which knows how its dates and numbers are written.
    pub source: &'a senn_tables::Column,
    pub heading: String,
    /// The heading's [`letters`]; empty if it is marked as no field's.
    pub word: String,
    pub role: Role,
    /// What its cells are called in `extra`.
    pub extra_key: String,
    /// Whether a stored record has that key.
    pub is_stored_as_extra: bool,
    /// Ares for each unit that its heading names: 100 for "Fläche (ha)".
    pub area_unit: Option<Decimal>,
    /// How its cells are read, if it is about withdrawal.
    pub withdrawal: Option<Heading>,
}

pub fn of<'a>(table: &'a FileTable, mapping: &Mapping, stored: &Table) -> Vec<Column<'a>> {
    let column = |(source, &role): (&'a senn_tables::Column, &Role)| {
        let heading = Some(source.name())
            .filter(|it| it != EXTRA_PREFIX)
            .unwrap_or(format!("Spalte {}", source.place + 1));
        let key = heading.strip_prefix(EXTRA_PREFIX).unwrap_or(&heading).trim();
        let field =
            role.position(mapping.collection).map(|at| mapping.collection.fields()[at].name);
        let period = field.filter(|it| {
            (it.ends_with("_withdrawal_days") || it.ends_with("_release_date")) && *it != heading
        });
        let declared = period.and_then(|it| Heading::of(mapping.collection.field(it)?.label()));
        let is_same = |own: &Heading| {
            declared.as_ref().is_none_or(|declared| declared.produce == own.produce)
        };
        Column {
            source,
            word: if heading.starts_with(EXTRA_PREFIX) { String::new() } else { letters(&heading) },
            role,
            extra_key: key.chars().take(HEADING_CHARS).collect::<String>().trim().into(),
            is_stored_as_extra: false,
            area_unit: area_unit_of(&heading),
            withdrawal: Heading::of(&heading)
                .filter(|it| (role == Role::Withdrawal || period.is_some()) && is_same(it))
                .or(declared.clone()),
            heading,
        }
    };
    let mut columns: Vec<_> = table.columns.iter().zip(&mapping.roles).map(column).collect();
    settle_extra_keys(&mut columns, stored);
    columns
}

/// Gives each column a key of its own, spelt as the collection already has it.
fn settle_extra_keys(columns: &mut [Column], stored: &Table) {
    let spellings: HashMap<_, _> = stored.extra_keys().iter().map(|k| (fold(k), k)).collect();
    let mut columns: Vec<_> = columns.iter_mut().collect();
    columns.sort_by_key(|column| column.role != Role::Extra);
    let mut taken = HashSet::new();
    for column in columns {
        let (wanted, mut count) = (column.extra_key.clone(), 1);
        while !taken.insert(fold(&column.extra_key)) {
            count += 1;
            let start: String = wanted.chars().take(HEADING_CHARS - " (200)".len()).collect();
            column.extra_key = format!("{start} ({count})");
        }
        if let Some(&spelling) = spellings.get(&fold(&column.extra_key)) {
            (column.extra_key, column.is_stored_as_extra) = (spelling.into(), true);
        }
    }
}
