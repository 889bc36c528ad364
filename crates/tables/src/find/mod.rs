//! Tells a sheet's tables from the text around them.

mod body;
mod clutter;
mod header;
mod shorthand;
mod sides;

use std::collections::BTreeSet;

use self::header::Header;
use crate::values::text::clean;
use crate::{AsideKind, Column, FileTable, Row, Sheet};

/// The lines above a table that count as its titles.
const TITLES: usize = 4;
/// Fewer rows without headings, or fewer cells in them, are lines of text.
const SMALLEST_BARE_TABLE: usize = 3;

/// What the caller knows of the words in its tables.
#[derive(Clone, Copy)]
pub struct Known {
    /// Whether a text is a usual heading of a column.
    pub is_heading: fn(&str) -> bool,
    /// Whether it names a group of entries, and no single one.
    pub is_group: fn(&str) -> bool,
}

/// A stretch of a sheet.
#[derive(Debug)]
pub enum SheetPart {
    /// A row outside any table.
    Line(Row),
    /// A table.
    Table(FileTable),
}

impl SheetPart {
    /// The table, if it is one.
    pub fn into_table(self) -> Option<FileTable> {
        let Self::Table(table) = self else { return None };
        Some(table)
    }
}

/// The parts of `sheet`, from the top. `file_name` may tell the year of dates that lack theirs.
pub fn find(sheet: Sheet, file_name: &str, known: Known) -> Vec<SheetPart> {
    let Sheet { name, keys, mut rows, counts_from_1904, .. } = sheet;
    let mut parts = Vec::new();
    if let Some(keys) = keys {
        let columns = keys.iter().zip(0..).map(|(key, at)| Column::new(clean(key), at)).collect();
        parts.push(SheetPart::Table(FileTable {
            columns,
            rows,
            is_sparse: true,
            ..FileTable::default()
        }));
    } else {
        for row in &mut rows {
            row.cells.retain(|(_, cell)| !cell.text().is_empty());
        }
        rows.retain(|row| !row.cells.is_empty());
        add_parts(rows, known, &mut parts);
    }
    let mut titles = Vec::new();
    for part in &mut parts {
        match part {
            SheetPart::Line(row) => titles.push(row.text()),
            SheetPart::Table(table) => {
                table.sheet.clone_from(&name);
                table.titles = titles.split_off(titles.len().saturating_sub(TITLES));
                titles.clear();
                table.columns.iter_mut().for_each(|it| it.counts_from_1904 = counts_from_1904);
                shorthand::spell_out(table, file_name);
                table.study();
            }
        }
    }
    parts
}

fn add_parts(rows: Vec<Row>, known: Known, parts: &mut Vec<SheetPart>) {
    let mut sizes = Vec::new();
    let mut rest = &rows[..];
    while let Some(header) = Header::find(rest, known, sizes.is_empty()) {
        let below = &rest[header.rows.end..];
        let length = body::length(&header, below, known);
        rest = &below[length..];
        sizes.push((header, length));
    }
    let mut rows = rows.into_iter();
    for (header, length) in sizes {
        add_loose(rows.by_ref().take(header.rows.start).collect(), parts);
        let head: Vec<_> = rows.by_ref().take(header.rows.len()).collect();
        let below: Vec<_> = rows.by_ref().take(length).collect();
        match sides::border(&header, &below) {
            Some(border) => {
                let sides = sides::split(head.into_iter().chain(below), border);
                sides.into_iter().for_each(|side| add_parts(side, known, parts));
            }
            None => parts.push(SheetPart::Table(body::table(&header, head, below, known))),
        }
    }
    add_loose(rows.collect(), parts);
}

/// Rows under no headings are a table too, if there are enough of them.
fn add_loose(rows: Vec<Row>, parts: &mut Vec<SheetPart>) {
    let is_wide = |row: &Row| row.cells.len() >= SMALLEST_BARE_TABLE;
    for run in rows.chunk_by(|one, other| is_wide(one) && is_wide(other)) {
        if run.len() < SMALLEST_BARE_TABLE {
            parts.extend(run.iter().cloned().map(SheetPart::Line));
            continue;
        }
        let mut table = FileTable { rows: run.to_vec(), ..FileTable::default() };
        number_columns(&mut table, &Header::default());
        parts.push(SheetPart::Table(table));
    }
}

/// Makes a column of each place that has a heading or a cell, and numbers the cells by them.
fn number_columns(table: &mut FileTable, header: &Header) {
    let totals = table.asides.iter_mut().filter(|aside| aside.kind == AsideKind::Total);
    let asides = totals.map(|aside| &mut aside.row);
    let mut rows: Vec<_> = table.rows.iter_mut().chain(asides).collect();
    let filled = rows.iter().flat_map(|row| row.cells.iter().map(|(place, _)| *place));
    let places: BTreeSet<_> = filled.chain(header.headings.keys().copied()).collect();
    let places = Vec::from_iter(places);
    for (place, _) in rows.iter_mut().flat_map(|row| &mut row.cells) {
        *place = places.partition_point(|known| known < place);
    }
    let heading = |place| header.headings.get(&place).cloned().unwrap_or_default();
    table.columns = places.into_iter().map(|place| Column::new(heading(place), place)).collect();
}
