//! XLSX, XLS and ODS. XLSX is read cell by cell, as its declared size can far exceed its content.

use std::collections::BTreeMap;
use std::io::Cursor;

use calamine::{
    Data, Dimensions, Ods, Reader, SheetType, SheetVisible, Style, Xls, Xlsx, XlsxError,
};
use senn_core::limits;
use senn_core::messages;
use zip::ZipArchive;

use super::layout::Layout;
use super::{Budget, COMPOUND_FILE, Sheet, ZIP, format};
use crate::{Cell, Row};

type Bytes<'a> = Cursor<&'a [u8]>;

pub enum Format {
    Xlsx,
    Xls,
    Ods,
}

/// The rows of a sheet by their index. Sparse, as one stray cell may lie a million rows out.
#[derive(Default)]
struct Grid(BTreeMap<u32, Row>);

pub fn format_of(bytes: &[u8]) -> Option<Format> {
    if bytes.starts_with(COMPOUND_FILE) {
        let stream: Vec<u8> = "Workbook\0".encode_utf16().flat_map(u16::to_le_bytes).collect();
        // Look for the stream "Workbook": each 128-byte directory entry starts with a stream's
        // name.
        return bytes.chunks(128).any(|entry| entry.starts_with(&stream)).then_some(Format::Xls);
    }
    let archive = bytes.starts_with(ZIP).then(|| ZipArchive::new(Cursor::new(bytes)));
    let mut archive = archive?.ok()?;
    if archive.index_for_name("xl/workbook.xml").is_some() {
        return Some(Format::Xlsx);
    }
    let kind = std::io::read_to_string(std::io::Read::take(archive.by_name("mimetype").ok()?, 100));
    kind.ok()?.contains("opendocument.spreadsheet").then_some(Format::Ods)
}

pub fn read(bytes: &[u8], budget: &mut Budget) -> Result<Vec<Sheet>, String> {
    let unpacked = ZipArchive::new(Cursor::new(bytes)).ok().and_then(|it| it.decompressed_size());
    if unpacked.is_some_and(|size| size > limits::UNPACKED_BYTES.into()) {
        let most = limits::UNPACKED_BYTES >> 20;
        return Err(messages::unpacks_too_large(most));
    }
    let sheets = match format_of(bytes).ok_or_else(|| damaged(()))? {
        Format::Xlsx => read_xlsx(bytes, budget)?,
        Format::Xls => {
            let merges = |book: &Xls<Bytes>, name: &str| book.merge_cells_by_sheet_name(name).ok();
            read_whole(Xls::new(Cursor::new(bytes)).map_err(damaged)?, merges, budget)?
        }
        Format::Ods => {
            read_whole(Ods::new(Cursor::new(bytes)).map_err(damaged)?, |_, _| None, budget)?
        }
    };
    if sheets.is_empty() { Err(damaged(())) } else { Ok(sheets) }
}

fn damaged<Error>(_: Error) -> String {
    messages::DAMAGED_WORKBOOK.into()
}

fn worksheets<'a>(workbook: &impl Reader<Bytes<'a>>) -> Vec<(String, Sheet)> {
    let listed = workbook.sheets_metadata().iter().filter(|it| it.typ == SheetType::WorkSheet);
    let sheet = |listed: &calamine::Sheet| {
        let (name, is_hidden) =
            (Some(listed.name.clone()), listed.visible != SheetVisible::Visible);
        (listed.name.clone(), Sheet { name, is_hidden, ..Sheet::default() })
    };
    listed.map(sheet).collect()
}

fn read_xlsx(bytes: &[u8], budget: &mut Budget) -> Result<Vec<Sheet>, String> {
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let (mut sheets, counts_from_1904) = (Vec::new(), workbook.has_1904_epoch());
    for (name, sheet) in worksheets(&workbook) {
        let mut layout = Layout::of(&mut archive, &name).ok_or_else(|| damaged(()))?;
        let (mut grid, mut formats) = (Grid::default(), format::Formats::new(counts_from_1904));
        let mut cells = workbook.worksheet_cells_reader(&name).map_err(damaged::<XlsxError>)?;
        while let Some((cell, style)) = cells.next_cell_with_style_id().map_err(damaged)? {
            let (style, position) = (cells.styles().get(style), cell.get_position());
            let read = match formats.cell(cell.get_value().clone().into(), code_of(style)) {
                None if layout.uncalculated.contains(&position) => {
                    Some(Cell::Error(Cell::UNCALCULATED.into()))
                }
                read => read,
            };
            grid.add(position, read, style, budget)?;
        }
        let mut rows = grid.into_rows(&layout.merged, budget)?;
        for row in &mut rows {
            row.is_hidden = layout.hides(row.number);
            row.comments = layout.comments.remove(&row.number).unwrap_or_default();
        }
        let Layout { hidden_columns, boxes, .. } = layout;
        sheets.push(Sheet { rows, hidden_columns, boxes, counts_from_1904, ..sheet });
    }
    Ok(sheets)
}

fn code_of(style: Option<&Style>) -> &str {
    style.and_then(|style| style.number_format.as_ref()).map_or("", |format| &format.format_code)
}

/// For the formats whose library gives only values.
fn read_whole<'a, Workbook: Reader<Bytes<'a>>>(
    mut workbook: Workbook,
    merges: impl Fn(&Workbook, &str) -> Option<Vec<Dimensions>>,
    budget: &mut Budget,
) -> Result<Vec<Sheet>, String> {
    let mut sheets = Vec::new();
    for (name, sheet) in worksheets(&workbook) {
        let range = workbook.worksheet_range(&name).map_err(damaged)?;
        let (top, left) = range.start().unwrap_or_default();
        let (mut grid, mut formats) = (Grid::default(), format::Formats::new(false));
        for (row, column, value) in range.used_cells() {
            let cell = formats.cell(Data::clone(value), "");
            grid.add((top + row as u32, left + column as u32), cell, None, budget)?;
        }
        let rows = grid.into_rows(&merges(&workbook, &name).unwrap_or_default(), budget)?;
        sheets.push(Sheet { rows, ..sheet });
    }
    Ok(sheets)
}

impl Grid {
    fn add(
        &mut self,
        (index, column): (u32, u32),
        cell: Option<Cell>,
        style: Option<&Style>,
        budget: &mut Budget,
    ) -> Result<(), String> {
        let Some(cell) = cell else { return Ok(()) };
        budget.spend(self.0.len(), &cell)?;
        let blank = || Row {
            number: index.saturating_add(1),
            is_bold: true,
            is_struck: true,
            ..Row::default()
        };
        let row = self.0.entry(index).or_insert_with(blank);
        let font = style.and_then(|it| it.font.as_ref());
        row.is_bold &= font.is_some_and(|it| it.is_bold());
        row.is_struck &= font.is_some_and(|it| it.has_strikethrough());
        put(row, column as usize, cell);
        Ok(())
    }

    /// A cell that is merged downwards, like one cow beside two drugs, belongs to each of its rows.
    fn into_rows(mut self, merged: &[Dimensions], budget: &mut Budget) -> Result<Vec<Row>, String> {
        let count = self.0.len();
        for region in merged.iter().filter(|region| region.start <= region.end) {
            let ((top, left), (bottom, right)) = (region.start, region.end);
            let first = self.0.get(&top).and_then(|row| row.cell(left as usize));
            let Some(cell) = first.cloned() else { continue };
            for (_, row) in self.0.range_mut(top..=bottom) {
                budget.spend(count, &cell)?;
                put(row, left as usize, cell.clone());
                row.spans.extend((right > left).then_some((left as usize, right as usize)));
            }
        }
        Ok(self.0.into_values().collect())
    }
}

fn put(row: &mut Row, column: usize, cell: Cell) {
    match row.cells.binary_search_by_key(&column, |(place, _)| *place) {
        Ok(at) => row.cells[at].1 = cell,
        Err(at) => row.cells.insert(at, (column, cell)),
    }
}
