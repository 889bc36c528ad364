//! Bytes to rows of cells.

mod delimited;
mod format;
mod json_lines;
mod layout;
mod workbook;

use std::collections::BTreeSet;

use senn_core::{limits, messages, text};

pub use self::json_lines::EXTRA_PREFIX;
use crate::{Cell, Known, Row};

/// Titles, totals and the like may come on top of the records.
const SPARE_ROWS: usize = 1_000;
const ZIP: &[u8] = b"PK\x03\x04";
const COMPOUND_FILE: &[u8] = b"\xd0\xcf\x11\xe0";
const OTHER_FORMATS: [(&[u8], &str); 3] = [
    (b"%PDF-", messages::A_PDF),
    (b"{\\rtf", messages::RICH_TEXT),
    (b"\x1f\x8b", messages::COMPRESSED),
];

/// A sheet of a workbook, or all of a text file.
#[derive(Clone, Debug, Default)]
pub struct Sheet {
    /// Its name, in a workbook.
    pub name: Option<String>,
    /// The names of the columns, if the rows are objects.
    pub keys: Option<Vec<String>>,
    /// Its rows.
    pub rows: Vec<Row>,
    /// Whether the whole sheet is hidden.
    pub is_hidden: bool,
    /// The hidden columns.
    pub hidden_columns: BTreeSet<usize>,
    /// The text of its text boxes and comments.
    pub boxes: Vec<String>,
    /// Whether its workbook counts days from 1904.
    pub counts_from_1904: bool,
}

/// Whether a file is XLSX, XLS or ODS.
pub fn is_workbook(bytes: &[u8]) -> bool {
    workbook::format_of(bytes).is_some()
}

/// The sheets of a workbook of any size, or a reason for its sender.
pub fn read_workbook(bytes: &[u8]) -> Result<Vec<Sheet>, String> {
    workbook::read(bytes, &mut Budget { is_unlimited: true, ..Budget::default() })
}

/// The sheets of a workbook, of CSV or of JSON Lines within the limits of a table, or a reason for
/// its sender.
pub fn read_sheets(bytes: &[u8], known: Known) -> Result<Vec<Sheet>, String> {
    if bytes.starts_with(ZIP) || bytes.starts_with(COMPOUND_FILE) {
        return workbook::read(bytes, &mut Budget::default());
    }
    if let Some((_, format)) = OTHER_FORMATS.iter().find(|(magic, _)| bytes.starts_with(magic)) {
        return Err(messages::no_table_file(format));
    }
    let text = text::decode(bytes).replace("\r\n", "\n").replace('\r', "\n");
    let first_line = text.lines().map(str::trim).find(|line| !line.is_empty() && !is_fence(line));
    let sheet = match first_line {
        None => return Err(messages::EMPTY_FILE.into()),
        Some(line) if line.starts_with('{') => json_lines::read(&text)?,
        Some(line) if line == "[" || line.starts_with("[{") => {
            return Err(messages::JSON_ARRAY.into());
        }
        Some(_) => delimited::read(&text, known)?,
    };
    Ok(vec![sheet])
}

/// Whether a line is a Markdown code fence, as around text that was copied from a chat.
fn is_fence(line: &str) -> bool {
    line.strip_prefix("```").is_some_and(|rest| rest.trim().chars().all(char::is_alphanumeric))
}

/// Stops a reader as soon as its file is past a limit.
#[derive(Default)]
struct Budget {
    cells: usize,
    bytes: u64,
    is_unlimited: bool,
}

impl Budget {
    fn spend(&mut self, rows: usize, cell: &Cell) -> Result<(), String> {
        if self.is_unlimited {
            return Ok(());
        }
        self.cells += 1;
        if let Cell::Text(text) = cell {
            self.bytes += text.len() as u64;
        }
        if rows > limits::RECORDS + SPARE_ROWS {
            return Err(messages::too_many_rows(limits::RECORDS));
        }
        if self.cells > limits::CELLS || self.bytes > 2 * limits::IMPORT_BYTES {
            return Err(messages::TOO_MANY_CELLS.into());
        }
        Ok(())
    }
}
