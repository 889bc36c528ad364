//! Reading a workbook or a CSV file: a heading for each sheet, its lines, and its tables.

use senn_core::text::shorten;
use senn_core::{Collection, limits, messages};
use senn_records::mapping::{KNOWN, Mapping, looks_like_journal};
use senn_tables::{AsideKind, Cell, FileTable, Row, Sheet, SheetPart, find};

use super::blocks::Block;
use super::plain_text;
use super::table::Table;

/// The cells or rows that a warning names.
const PLACES_NAMED: usize = 5;
/// Excel allows 31 characters, and other programs any number.
const LONGEST_NAME: usize = 60;

/// An XLSX, XLS or ODS file.
pub fn read_workbook(name: &str, file: &[u8]) -> Result<Vec<Block>, String> {
    Ok(read(name, senn_tables::read_workbook(file)?))
}

/// A file that is named as CSV. It stays the text that it is if it holds no table.
pub fn read_csv(name: &str, file: &[u8]) -> Vec<Block> {
    let blocks = senn_tables::read_sheets(file, KNOWN).map(|sheets| read(name, sheets));
    match blocks {
        Ok(blocks) if blocks.iter().any(|block| matches!(block, Block::Table(_))) => blocks,
        Ok(_) => vec![Block::Verbatim(plain_text(file))],
        Err(reason) => {
            vec![Block::Verbatim(plain_text(file)), Block::Unread(messages::read_as_text(&reason))]
        }
    }
}

fn read(file_name: &str, sheets: Vec<Sheet>) -> Vec<Block> {
    let (mut blocks, mut tables) = (Vec::new(), Vec::new());
    for (mut sheet, number) in sheets.into_iter().zip(1..) {
        // A sheet is withheld from a token by its heading in the text, so each needs a name.
        sheet.name = sheet.name.map(|name| {
            if name.contains(char::is_alphanumeric) {
                shorten(&name, LONGEST_NAME)
            } else {
                format!("Blatt {number}")
            }
        });
        let place = sheet.name.as_ref().map_or(messages::THE_FILE.into(), messages::the_sheet);
        let mut warn =
            |warning: String| blocks.push(Block::Unread(messages::in_sheet(&place, warning)));
        leave_out_hidden(&mut sheet, file_name).into_iter().for_each(&mut warn);
        leave_out_struck(&mut sheet, file_name).into_iter().for_each(&mut warn);
        flaws(&sheet).into_iter().for_each(&mut warn);
        if sheet.rows.is_empty() && sheet.boxes.is_empty() {
            continue;
        }
        blocks.extend(sheet.name.clone().map(|text| Block::Heading { level: 1, text }));
        let boxes = std::mem::take(&mut sheet.boxes);
        for part in find(sheet, file_name, KNOWN) {
            match part {
                SheetPart::Line(row) => blocks.push(Block::Paragraph(row.text())),
                SheetPart::Table(table) => {
                    blocks.extend(shown(&table));
                    tables.push(table);
                }
            }
        }
        blocks.extend(boxes.into_iter().map(Block::Paragraph));
    }
    let (count, mut cells) = (tables.len(), 0);
    tables.retain(|table| {
        cells += table.rows.iter().map(|row| row.cells.len()).sum::<usize>();
        table.is_usable() && cells <= limits::CELLS
    });
    if tables.len() < count {
        let (columns, cells) = (limits::COLUMNS, limits::CELLS);
        blocks.push(Block::Unread(messages::large_table(columns, cells)));
    }
    blocks.push(Block::Workbook(tables));
    blocks
}

/// Removes what someone has hidden, and says what that was. No part of a journal is left out.
fn leave_out_hidden(sheet: &mut Sheet, file_name: &str) -> Option<String> {
    let rows = sheet.rows.iter().filter(|row| row.is_hidden).count();
    let is_filled = |place: &&usize| sheet.rows.iter().any(|row| row.cell(**place).is_some());
    let columns = sheet.hidden_columns.iter().filter(is_filled).count();
    if sheet.rows.is_empty() || (!sheet.is_hidden && rows + columns == 0) {
        return None;
    }
    if has_journal(sheet, file_name) {
        return None;
    }
    if sheet.is_hidden {
        (sheet.rows, sheet.boxes) = Default::default();
        return Some(messages::HIDDEN_SHEET.into());
    }
    sheet.rows.retain(|row| !row.is_hidden);
    for row in &mut sheet.rows {
        row.cells.retain(|(place, _)| !sheet.hidden_columns.contains(place));
    }
    let counted = |count, one: &str, several: fn(usize) -> String| match count {
        0 => None,
        1 => Some(one.to_owned()),
        _ => Some(several(count)),
    };
    let rows = counted(rows, messages::ONE_HIDDEN_ROW, messages::hidden_rows);
    let columns = counted(columns, messages::ONE_HIDDEN_COLUMN, messages::hidden_columns);
    rows.into_iter().chain(columns).reduce(messages::both).map(messages::hidden_parts)
}

/// Names the rows that are struck out, and removes them from a list of letters or invoices. In any
/// other list a stroke may mean "done", and the row may tell of a dose.
fn leave_out_struck(sheet: &mut Sheet, file_name: &str) -> Option<String> {
    let struck = sheet.rows.iter().filter(|row| row.is_struck).take(PLACES_NAMED + 1);
    let mut numbers: Vec<_> = struck.map(|row| row.number.to_string()).collect();
    if numbers.is_empty() {
        return None;
    }
    numbers.iter_mut().skip(PLACES_NAMED).for_each(|last| *last = "…".into());
    let feeds = |table| Mapping::propose(&table, file_name, &[]).map(|it| it.collection);
    let fed: Vec<_> = tables_in(sheet, file_name).map(feeds).collect();
    if fed.is_empty() || fed.iter().any(|it| *it != Some(Collection::Letters)) {
        return Some(messages::struck_rows_kept(numbers.join(", ")));
    }
    sheet.rows.retain(|row| !row.is_struck);
    Some(messages::struck_rows(numbers.join(", ")))
}

fn tables_in(sheet: &Sheet, file_name: &str) -> impl Iterator<Item = FileTable> {
    find(sheet.clone(), file_name, KNOWN).into_iter().filter_map(SheetPart::into_table)
}

fn has_journal(sheet: &Sheet, file_name: &str) -> bool {
    tables_in(sheet, file_name).any(|table| looks_like_journal(&table, file_name))
}

fn flaws(sheet: &Sheet) -> Vec<String> {
    let is_uncalculated =
        |cell: &Cell| matches!(cell, Cell::Error(text) if text == Cell::UNCALCULATED);
    let cells = sheet.rows.iter().flat_map(|row| {
        let blank = row.cells.iter().filter(move |(_, cell)| is_uncalculated(cell));
        blank.map(|(place, _)| format!("{}{}", column_letters(*place), row.number))
    });
    let mut cells: Vec<_> = cells.take(PLACES_NAMED + 1).collect();
    cells.iter_mut().skip(PLACES_NAMED).for_each(|last| *last = messages::AND_MORE.into());
    let formulas = (!cells.is_empty()).then(|| messages::uncalculated(cells.join(", ")));
    let faults = sheet
        .rows
        .iter()
        .filter_map(|row| Some(messages::misread_row(row.number, row.fault.as_ref()?)));
    formulas.into_iter().chain(faults.take(PLACES_NAMED)).collect()
}

fn column_letters(place: usize) -> String {
    let last = char::from(b'A' + (place % 26) as u8);
    if place < 26 { last.into() } else { format!("{}{last}", column_letters(place / 26 - 1)) }
}

/// A table with its totals in their places, and its remarks below it.
fn shown(table: &FileTable) -> Vec<Block> {
    let asides =
        |kind| table.asides.iter().filter(move |aside| aside.kind == kind).map(|aside| &aside.row);
    let mut rows: Vec<&Row> = table.rows.iter().chain(asides(AsideKind::Total)).collect();
    rows.sort_by_key(|row| row.number);
    let cells = |row: &Row| {
        (0..table.columns.len())
            .map(|at| row.cell(at).map(Cell::text).unwrap_or_default())
            .collect()
    };
    let has_header = table.columns.iter().any(|column| !column.heading.is_empty());
    let header =
        table.columns.iter().filter(|_| has_header).map(|column| column.heading.clone()).collect();
    // A subheading is repeated in each row below it, so it becomes a remark only if no row has it.
    let is_alone = |row: &&Row| {
        !table.has_sections
            || table.rows.last().is_none_or(|last| last.number < row.number)
            || row.cells.len() > 1
    };
    let remarks = asides(AsideKind::Subheading).filter(is_alone).chain(asides(AsideKind::Note));
    let table = Block::Table(Table { header, rows: rows.into_iter().map(cells).collect() });
    [table].into_iter().chain(remarks.map(|row| Block::Paragraph(row.text()))).collect()
}
