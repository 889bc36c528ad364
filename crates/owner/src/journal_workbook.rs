//! The treatment journal as a workbook that prints on the width of a page.

use rust_xlsxwriter::{Format, FormatAlign, FormatBorder, Workbook, XlsxError};
use senn_core::text::shorten;
use senn_records::{RegisterLine, Value};

const NO_TREATMENTS: &str = "Es ist keine Behandlung erfasst.";
/// Below the title and an empty row.
const HEADINGS_ROW: u32 = 2;
/// Excel takes no longer text in a cell.
const CELL_CHARS: usize = 32_000;
const NARROW: u8 = 12;
const WIDE: u8 = 24;
const A4: u8 = 9;

/// Every text is written as a string, so none is ever taken for a formula.
pub fn write(title: &str, lines: &[RegisterLine]) -> Result<Vec<u8>, XlsxError> {
    let plain =
        Format::new().set_border(FormatBorder::Thin).set_align(FormatAlign::Top).set_text_wrap();
    let (heading, day) = (plain.clone().set_bold(), plain.clone().set_num_format("dd.mm.yyyy"));
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet().set_name("Behandlungsjournal")?;
    sheet.set_landscape().set_paper_size(A4).set_print_fit_to_pages(1, 0);
    sheet.set_repeat_rows(HEADINGS_ROW, HEADINGS_ROW)?.set_freeze_panes(HEADINGS_ROW + 1, 0)?;
    sheet.write_string_with_format(0, 0, title, &Format::new().set_bold())?;
    let Some(first) = lines.first() else {
        sheet.write_string(HEADINGS_ROW, 0, NO_TREATMENTS)?;
        return workbook.save_to_buffer();
    };
    for ((name, _), column) in first.iter().zip(0..) {
        let has_text =
            lines.iter().any(|line| matches!(line[usize::from(column)].1, Some(Value::Text(_))));
        sheet.set_column_width(column, if has_text { WIDE } else { NARROW })?;
        sheet.write_string_with_format(HEADINGS_ROW, column, name, &heading)?;
    }
    for (line, row) in lines.iter().zip(HEADINGS_ROW + 1..) {
        for ((_, cell), column) in line.iter().zip(0..) {
            match cell {
                None => sheet.write_blank(row, column, &plain)?,
                // Excel has no days before 1900.
                Some(Value::Date(date)) if date.year() >= 1900 => {
                    sheet.write_datetime_with_format(row, column, date, &day)?
                }
                Some(Value::Integer(days)) => {
                    sheet.write_number_with_format(row, column, *days as f64, &plain)?
                }
                Some(other) => sheet.write_string_with_format(
                    row,
                    column,
                    shorten(&other.to_string(), CELL_CHARS),
                    &plain,
                )?,
            };
        }
    }
    workbook.save_to_buffer()
}
