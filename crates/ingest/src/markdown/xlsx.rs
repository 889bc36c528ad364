//! Reading a workbook as a document: a heading for each visible sheet, and its tables.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Cursor;

use calamine::{Data, ExcelDateTime, Reader, SheetType, SheetVisible, Style, Xlsx, XlsxError};

use super::blocks::Block;
use super::table::Table;
use super::{DAMAGED, number_format};

/// The cells of a row that show something. Sparse, as one stray cell may lie a million rows out.
#[derive(Default)]
struct Row {
    cells: BTreeMap<u32, String>,
    has_light_type: bool,
}

pub fn read(file: &[u8]) -> Result<Vec<Block>, String> {
    let mut workbook = Xlsx::new(Cursor::new(file)).map_err(|_| DAMAGED)?;
    let mut blocks = Vec::new();
    for sheet in workbook.sheets_metadata().to_vec() {
        if sheet.visible != SheetVisible::Visible || sheet.typ != SheetType::WorkSheet {
            continue;
        }
        let rows = read_rows(&mut workbook, &sheet.name).map_err(|_| DAMAGED)?;
        if !rows.is_empty() {
            blocks.push(Block::Heading { level: 1, text: sheet.name });
            add_rows(rows, &mut blocks);
        }
    }
    Ok(blocks)
}

fn read_rows(
    workbook: &mut Xlsx<Cursor<&[u8]>>,
    sheet: &str,
) -> Result<BTreeMap<u32, Row>, XlsxError> {
    let merged = workbook.merge_cells_by_sheet_name(sheet)?;
    let mut rows: BTreeMap<u32, Row> = BTreeMap::new();
    let mut cells = workbook.worksheet_cells_reader(sheet)?;
    while let Some((cell, style)) = cells.next_cell_with_style_id()? {
        let style = cells.styles().get(style);
        let text = shown(cell.get_value().clone().into(), style);
        if !text.trim().is_empty() {
            let row = rows.entry(cell.get_position().0).or_default();
            row.cells.insert(cell.get_position().1, text);
            let font = style.and_then(|style| style.font.as_ref());
            row.has_light_type |= !font.is_some_and(|font| font.is_bold());
        }
    }
    // A merged cell speaks for each row and column that it covers, unless it is a title.
    for area in merged.iter().filter(|area| area.start <= area.end) {
        let first = rows.get(&area.start.0).filter(|row| row.cells.len() > 1);
        let Some(text) = first.and_then(|row| row.cells.get(&area.start.1)).cloned() else {
            continue;
        };
        for (_, row) in rows.range_mut(area.start.0..=area.end.0) {
            row.cells.extend((area.start.1..=area.end.1).map(|column| (column, text.clone())));
        }
    }
    Ok(rows)
}

fn add_rows(rows: BTreeMap<u32, Row>, blocks: &mut Vec<Block>) {
    let has_figures = |row: &Row| row.cells.values().any(|cell| cell.contains(char::is_numeric));
    let mut table: Vec<Row> = Vec::new();
    let mut expected = 0;
    for (number, row) in rows {
        let is_title = row.cells.len() == 1;
        let is_header = !has_figures(&row) && table.last().is_some_and(has_figures);
        // An empty row alone often only groups the rows of one table.
        if number > expected && (is_title || is_header || table.len() == 1) {
            add_table(&std::mem::take(&mut table), blocks);
        }
        expected = number.saturating_add(1);
        if is_title && table.is_empty() {
            blocks.extend(row.cells.into_values().map(Block::Paragraph));
        } else {
            table.push(row);
        }
    }
    add_table(&table, blocks);
}

fn add_table(rows: &[Row], blocks: &mut Vec<Block>) {
    if rows.is_empty() {
        return;
    }
    let columns: BTreeSet<&u32> = rows.iter().flat_map(|row| row.cells.keys()).collect();
    let cells = |row: &Row| -> Vec<String> {
        columns.iter().map(|column| row.cells.get(column).cloned().unwrap_or_default()).collect()
    };
    let bold_rows =
        rows.iter().take_while(|row| !row.has_light_type && row.cells.len() > 1).count();
    blocks.push(Block::Table(Table::new(rows.iter().map(cells).collect(), bold_rows)));
}

fn shown(value: Data, style: Option<&Style>) -> String {
    let format = style.and_then(|style| style.number_format.as_ref());
    let format = format.map_or("", |format| &format.format_code);
    match value {
        Data::Float(number) => number_format::shown(number, format),
        Data::Int(number) => number_format::shown(number as f64, format),
        Data::Bool(value) => if value { "WAHR" } else { "FALSCH" }.into(),
        Data::DateTime(time) => shown_time(&time),
        other => other.to_string(),
    }
}

fn shown_time(time: &ExcelDateTime) -> String {
    if time.is_duration() || time.as_f64() < 1.0 {
        let minutes = (time.as_f64() * 24.0 * 60.0).round() as i64;
        return format!("{}:{:02}", minutes / 60, (minutes % 60).abs());
    }
    match time.to_ymd_hms_milli() {
        (year, month, day, 0, 0, ..) => format!("{day:02}.{month:02}.{year}"),
        (year, month, day, hour, minute, ..) => {
            format!("{day:02}.{month:02}.{year} {hour}:{minute:02}")
        }
    }
}
