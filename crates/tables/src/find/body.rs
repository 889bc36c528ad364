//! The rows under a header: where they end, and which of them are entries.

use senn_core::messages;

use super::clutter::{self, Place};
use super::header::{Header, is_value, known_headings, may_be_headings};
use super::{Known, number_columns};
use crate::{Aside, AsideKind, Cell, Column, FileTable, Row};

/// The rows that show what a table's columns hold.
pub const SAMPLE: usize = 50;
const SECTION: &str = "Abschnitt";

/// How many of the rows `below` a header are its table's.
pub fn length(header: &Header, below: &[Row], known: Known) -> usize {
    let Some(next) = (1..below.len()).find(|&at| starts_another(header, below, at, known)) else {
        return below.len();
    };
    let titles = below[..next].iter().rev().take_while(|row| row.cells.len() == 1).count();
    next - titles
}

fn starts_another(header: &Header, rows: &[Row], at: usize, known: Known) -> bool {
    let (above, row, below) = (&rows[at - 1], &rows[at], &rows[at + 1..]);
    let is_set_off = above.number + 1 < row.number || above.cells.len() == 1 || row.is_bold;
    if !is_set_off
        || below.is_empty()
        || clutter::repeats(header, row)
        || !may_be_headings(row, below, known)
    {
        return false;
    }
    let earlier = &rows[at.saturating_sub(SAMPLE)..at];
    let misfits =
        row.cells.iter().filter(|(place, cell)| !is_value(cell) && holds_values(earlier, *place));
    let (misfits, known) = (misfits.count(), known_headings(row, known));
    let is_marked = above.cells.len() == 1 || row.is_bold || clutter::is_total(above, earlier);
    (known > 1 && 2 * known >= row.cells.len())
        || (row.is_bold && !above.is_bold && above.number + 1 < row.number)
        || misfits + usize::from(is_marked) + usize::from(known > 0) >= 2 && misfits > 0
}

/// Whether most cells of a column are figures, dates or codes.
pub fn holds_values(rows: &[Row], place: usize) -> bool {
    let cells = rows.iter().filter(|row| row.cells.len() > 1).filter_map(|row| row.cell(place));
    let (values, all) =
        cells.fold((0, 0), |(values, all), it| (values + usize::from(is_value(it)), all + 1));
    2 * values > all
}

/// The table that has the rows `head` as its header.
pub fn table(header: &Header, head: Vec<Row>, rows: Vec<Row>, known: Known) -> FileTable {
    let width = head.iter().filter_map(|row| row.width).max();
    let named = header.headings.keys().next_back().map_or(0, |last| last + 1);
    let kinds: Vec<_> =
        (0..rows.len()).map(|at| Place { header, rows: &rows, at, known }.aside()).collect();
    let mut table = FileTable::default();
    let broken = head.into_iter().filter(|row| row.fault.is_some());
    table.rows.extend(broken.map(|row| Row { cells: Vec::new(), ..row }));
    let (mut sections, mut section) = (vec![None; table.rows.len()], None);
    for (mut row, kind) in rows.into_iter().zip(kinds) {
        if let Some(kind) = kind.filter(|_| row.fault.is_none()) {
            if kind == AsideKind::Subheading {
                section = Some(Cell::Text(row.text().trim_end_matches(':').into()));
            }
            table.asides.push(Aside { kind, row });
            continue;
        }
        let filled = row.cells.last().map_or(0, |(place, _)| place + 1);
        if width.is_some_and(|width| filled > width || (filled > named && row.width > Some(width)))
        {
            let fault = messages::SPARE_CELLS;
            row.fault.get_or_insert(fault.into());
        }
        sections.push(section.clone());
        table.rows.push(row);
    }
    number_columns(&mut table, header);
    if section.is_some() {
        add_sections(&mut table, sections);
    }
    table
}

fn add_sections(table: &mut FileTable, sections: Vec<Option<Cell>>) {
    let (last, place) = (table.columns.len(), table.columns.last().map_or(0, |it| it.place + 1));
    table.columns.push(Column::new(SECTION.into(), place));
    table.has_sections = true;
    for (row, section) in table.rows.iter_mut().zip(sections) {
        row.cells.extend(section.map(|section| (last, section)));
    }
}
