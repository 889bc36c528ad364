//! CSV, whatever separates its cells.

use std::borrow::Cow;

use csv::{ReaderBuilder, StringRecord};
use senn_core::messages;

use super::{Budget, Sheet, is_fence};
use crate::{Cell, Known, Row};

/// The rows from which the separator is told.
const SAMPLE: usize = 30;
/// In a tie the first wins, so that a single column with commas in its cells is not split.
const SEPARATORS: [u8; 3] = *b";\t,";

/// Reads text whose lines end in `\n`.
pub fn read(text: &str, known: Known) -> Result<Sheet, String> {
    let mut best = (SEPARATORS[0], Header::default());
    for separator in announced_separator(text).map_or(SEPARATORS.to_vec(), |only| vec![only]) {
        let header = likely_header(text, separator, known);
        if header.merit() > best.1.merit() {
            best = (separator, header);
        }
    }
    let (separator, header) = best;
    let text = if header.is_spaced { tighten(text, separator).into() } else { Cow::from(text) };
    Ok(Sheet { rows: rows(&text, separator, usize::MAX)?, ..Sheet::default() })
}

/// A first line like `sep=;`, which tells Excel.
fn announced_separator(line: &str) -> Option<u8> {
    line.trim_start_matches('"').strip_prefix("sep=")?.bytes().next().filter(u8::is_ascii)
}

#[derive(Default)]
struct Header {
    known: usize,
    /// How many of the sampled rows are as wide as this one, counting only if it has several cells.
    alike: usize,
    width: usize,
    /// Whether a space follows each separator.
    is_spaced: bool,
}

impl Header {
    fn merit(&self) -> (usize, usize, usize) {
        (self.known, self.alike, self.width)
    }
}

fn likely_header(text: &str, separator: u8, known: Known) -> Header {
    let starts_with_space = |cell: &Cell| matches!(cell, Cell::Text(text) if text.starts_with(' '));
    // A cell with another separator in it is a line that was not split, and counts as no heading.
    let is_heading =
        |text: &str| !text.contains(SEPARATORS.map(char::from)) && (known.is_heading)(text);
    let rows = rows(text, separator, SAMPLE).unwrap_or_default();
    let headers = rows.iter().rev().map(|row| Header {
        known: row.cells.iter().filter(|(_, cell)| is_heading(&cell.text())).count(),
        alike: rows.iter().filter(|other| other.width == row.width && row.cells.len() > 1).count(),
        width: row.cells.len(),
        is_spaced: row.cells.len() > 1
            && row.cells[1..].iter().all(|(_, cell)| starts_with_space(cell)),
    });
    headers.max_by_key(Header::merit).unwrap_or_default()
}

/// Removes the spaces after separators, as the reader takes a quotation mark after a space for
/// text.
fn tighten(text: &str, separator: u8) -> String {
    let separator = char::from(separator);
    let (mut tight, mut is_quoted) = (String::with_capacity(text.len()), false);
    for letter in text.chars() {
        is_quoted ^= letter == '"';
        if is_quoted || letter != ' ' || !tight.ends_with(separator) {
            tight.push(letter);
        }
    }
    tight
}

fn rows(text: &str, separator: u8, most: usize) -> Result<Vec<Row>, String> {
    let mut format = ReaderBuilder::new();
    format.delimiter(separator).has_headers(false).flexible(true);
    let mut reader = format.from_reader(text.as_bytes());
    let (mut rows, mut record, mut budget) = (Vec::new(), StringRecord::new(), Budget::default());
    let (mut number, mut start) = (0, 0);
    while rows.len() < most && reader.read_record(&mut record).map_err(|e| e.to_string())? {
        let end = reader.position().byte() as usize;
        let source = text.get(start..end).unwrap_or_default();
        // Count the blank lines that the reader skips, so that row numbers match a spreadsheet's.
        number += 1 + source.bytes().take_while(|&byte| byte == b'\n').count() as u32;
        start = end;
        if is_fence(source.trim()) || (number == 1 && announced_separator(source).is_some()) {
            continue;
        }
        let mut row = Row { number, width: Some(record.len()), ..Row::default() };
        for (column, text) in record.iter().enumerate().filter(|(_, text)| !text.trim().is_empty())
        {
            let cell = Cell::Text(text.into());
            budget.spend(rows.len(), &cell)?;
            row.cells.push((column, cell));
        }
        if has_open_quote(&record, source) {
            let fault = messages::OPEN_QUOTATION;
            row.fault = Some(fault.into());
        }
        if !row.cells.is_empty() {
            rows.push(row);
        }
    }
    Ok(rows)
}

/// Whether a quotation mark was never closed. The reader gives no error for that, and takes the
/// following rows for one cell.
fn has_open_quote(record: &StringRecord, mut source: &str) -> bool {
    for cell in record.iter().filter(|cell| cell.contains('\n')) {
        let quoted = format!("\"{}\"", cell.replace('"', "\"\""));
        let Some((_, rest)) = source.split_once(&quoted) else {
            return true;
        };
        source = rest;
    }
    false
}
