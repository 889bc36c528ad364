//! Finds the table of a file that an import means.

use senn_core::owner::{Correction, NewImport};
use senn_core::text::fold;
use senn_core::{Collection, limits, messages};
use senn_tables::values::text::{letters, quote};
use senn_tables::{FileTable, Row, SheetPart, find, read_sheets};
use serde::{Deserialize, Serialize};

use crate::mapping::{KNOWN, Mapping, Shape, layout};

/// The tables of a file that is to be imported.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct ImportFile {
    pub(super) tables: Vec<FileTable>,
    /// The rows outside them, with their sheets.
    pub(super) lines: Vec<(Option<String>, Row)>,
}

impl ImportFile {
    /// Reads the visible sheets, or only the one named `sheet`, or gives a reason for its sender.
    /// It is one pure function whose result can be serialised, as it runs in a process of its own.
    pub fn read(bytes: &[u8], file_name: &str, sheet: Option<&str>) -> Result<Self, String> {
        let mut sheets = read_sheets(bytes, KNOWN)?;
        if sheet.is_some() && sheets.iter().all(|it| it.name.is_none()) {
            return Err(messages::NO_SHEETS.into());
        }
        let names: Vec<_> =
            sheets.iter().take(20).filter_map(|it| it.name.as_deref().map(quote)).collect();
        sheets.retain(|it| match sheet.zip(it.name.as_deref()) {
            Some((wanted, name)) => fold(name.trim()) == fold(wanted.trim()),
            None => !it.is_hidden,
        });
        if sheets.is_empty() {
            return Err(messages::choose_a_sheet(names.join(", ")));
        }
        let mut file = Self::default();
        for sheet in sheets {
            let name = sheet.name.clone();
            for part in find(sheet, file_name, KNOWN) {
                match part {
                    SheetPart::Table(table) => file.tables.push(table),
                    SheetPart::Line(row) => file.lines.push((name.clone(), row)),
                }
            }
        }
        Ok(file)
    }

    /// The one table that holds the collection, and its mapping, or why none or several do.
    pub(super) fn choose(
        &self,
        request: &NewImport,
        corrections: &[Correction],
    ) -> Result<(&FileTable, Mapping), String> {
        let (collection, file_name) =
            (request.collection, request.file_name.as_deref().unwrap_or_default());
        let map = |table: &FileTable| {
            let stored = corrections
                .iter()
                .find(|it| it.layout == layout(table) && it.collection == collection);
            let mut columns = stored.map(|it| it.columns.clone()).unwrap_or_default();
            columns.extend(request.map.clone());
            let mapping = Mapping::of(collection, table, file_name).corrected(table, &columns)?;
            check(table, &mapping, file_name, !columns.is_empty()).map(|()| mapping)
        };
        let mut found: Vec<_> = self.tables.iter().map(|table| (table, map(table))).collect();
        let merit = |table| Mapping::of(collection, table, file_name).known();
        found.sort_by_cached_key(|(table, _)| std::cmp::Reverse(merit(table)));
        let lack = found.first().and_then(|(_, mapping)| mapping.as_ref().err().cloned());
        let mut found: Vec<_> =
            found.into_iter().filter_map(|(table, mapping)| Some((table, mapping.ok()?))).collect();
        let declared = collection.declaration();
        let is_named = |table: &FileTable| {
            table.sheet.as_deref().is_some_and(|it| {
                [declared.name, declared.plural].map(letters).contains(&letters(it))
            })
        };
        let most = found.first().map_or(0, |(_, mapping)| mapping.known());
        type Preference<'a> = &'a dyn Fn(&(&FileTable, Mapping)) -> bool;
        let preferences: [Preference; 3] =
            [&|it| is_named(it.0), &|it| 2 * it.1.known() > most, &|it| !it.0.rows.is_empty()];
        for is_preferred in preferences {
            if found.iter().any(is_preferred) {
                found.retain(is_preferred);
            }
        }
        if found.len() > 1 {
            let names: Vec<_> = found
                .iter()
                .take(20)
                .filter_map(|(table, _)| table.sheet.as_deref().map(quote))
                .collect();
            return Err(match found.iter().all(|(table, _)| table.sheet == found[0].0.sheet) {
                true => messages::several_tables(collection),
                false => messages::several_sheets(collection, names.join(", ")),
            });
        }
        let first_line = self
            .lines
            .first()
            .map(|(_, row)| row.cells.iter().map(|(_, cell)| cell.text()).collect());
        found.pop().ok_or_else(|| {
            lack.unwrap_or_else(|| {
                lacking(collection, collection.fields()[0].name, first_line.unwrap_or_default())
            })
        })
    }
}

fn check(
    table: &FileTable,
    mapping: &Mapping,
    file_name: &str,
    is_mapped: bool,
) -> Result<(), String> {
    let collection = mapping.collection;
    if table.columns.len() > limits::COLUMNS {
        return Err(messages::too_many_columns(limits::COLUMNS));
    }
    if table.rows.len() > limits::RECORDS {
        return Err(messages::too_many_rows(limits::RECORDS));
    }
    if let Some(field) = mapping.lack() {
        return Err(lacking(
            collection,
            field,
            table.columns.iter().map(|it| it.heading.clone()).collect(),
        ));
    }
    if mapping.shape != Shape::Plain || is_mapped {
        return Ok(());
    }
    let other = Mapping::propose(table, file_name, &[]);
    match other.filter(|other| other.collection != collection && other.known() > mapping.known()) {
        Some(other) => Err(messages::other_list(other.kind(), other.collection, collection)),
        None => Ok(()),
    }
}

fn lacking(collection: Collection, field: &str, headings: Vec<String>) -> String {
    let seen: Vec<_> =
        headings.iter().filter(|it| !it.is_empty()).take(8).map(|it| quote(it)).collect();
    let seen = if seen.is_empty() { messages::NOTHING.into() } else { seen.join(", ") };
    let declared = collection.field(field).map_or(&[][..], |field| field.headings).join(" or ");
    messages::lacking_column(field, declared, collection, seen, field)
}
