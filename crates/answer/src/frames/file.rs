//! A file's table as a frame.

use senn_core::agent::Passage;
use senn_german::{fold, terms, units};
use senn_tables::{AsideKind, ColumnKind, FileTable};

use super::column::{Column, Kind, Role};
use super::frame::{Frame, Origin};
use super::own;

/// Terms in the heading of the day on which something was measured or counted.
const SAMPLED: &str = "prob wagung messung stichtag gezahlt gewog kontrolldatum";

/// `passage` is its source, without text.
pub fn frame(table: &FileTable, siblings: &[FileTable], passage: Passage) -> Frame {
    let stem = passage.file_name.rsplit_once('.').map_or(&*passage.file_name, |(stem, _)| stem);
    let names: Vec<&str> = table
        .titles
        .iter()
        .chain(&table.sheet)
        .chain(&passage.about.title)
        .map(String::as_str)
        .chain([stem])
        .collect();
    let written = passage.about.date.unwrap_or(passage.added_at.date_in_zurich());
    let period = names.iter().find_map(|name| own::period_in(name, written));
    // Without a year in its names, dates are read as near three months before it was written: a
    // list of months that is saved in January is about last year.
    let near = period
        .filter(|it| !it.lacks_year)
        .map_or(written.saturating_sub(jiff::Span::new().months(3)), |it| it.first);

    let mut columns: Vec<_> = (0..table.columns.len())
        .map(|at| {
            let units = Some(at + 1).filter(|next| has_units(table, *next));
            own::column(
                &table.columns[at],
                table.rows.iter().map(|row| (row.cell(at), units.and_then(|it| row.cell(it)))),
                near,
            )
        })
        .collect();
    follow_totals(table, &mut columns);
    let is_naming = |column: &&mut Column| {
        column.kind == Kind::Text
            && column.role != Role::Remark
            && 2 * column.filled() > table.rows.len()
    };
    if let Some(column) = columns.iter_mut().find(is_naming) {
        column.role = Role::Name;
    }

    // Leave out the words of the file's name that are another sheet's: in "Kasse und Keller.xlsx",
    // the sheet "Kasse" is not about "Keller".
    let of_others: Vec<_> = siblings
        .iter()
        .filter(|it| it.sheet != table.sheet)
        .flat_map(|it| &it.sheet)
        .flat_map(|it| terms(it))
        .collect();
    let of_file = terms(stem).into_iter().filter(|it| !of_others.contains(it));
    let mut title_terms: Vec<_> =
        names[..names.len() - 1].iter().flat_map(|name| terms(name)).chain(of_file).collect();
    let title = table.titles.first().or(table.sheet.as_ref()).cloned();
    let mut frame = Frame::new(Origin::File { passage, title }, table.rows.len(), columns);
    let is_of_rows = |column: &Column| {
        2 * column.filled() > frame.rows
            && column.entries.iter().any(|it| it.days().is_some_and(|it| it.year().is_none()))
    };
    let date = frame.of_kind(Kind::Date).find(|at| is_of_rows(&frame.columns[*at]));
    frame.date = date;
    frame.has_samples = frame.date.is_some_and(|at| frame.columns[at].is_headed(SAMPLED));
    title_terms.extend(terms(if frame.has_samples { "Wägung Messung Probe" } else { "" }));
    Frame { title_terms, period, ..frame }
}

/// Whether a column says what the numbers before it count.
fn has_units(table: &FileTable, at: usize) -> bool {
    let is_unit =
        |text: String| units::unit(&fold(text.split('/').next().unwrap_or_default())).is_some();
    table.columns.get(at).is_some_and(|column| {
        let (heading, mut sample) = (fold(&column.heading), table.cells(at).take(8));
        column.kind == ColumnKind::Text
            && (heading == "einheit" || sample.all(|cell| is_unit(cell.text())))
    })
}

/// If the table's own totals cover several columns, the columns that they skip are not summed.
fn follow_totals(table: &FileTable, columns: &mut [Column]) {
    let totals: Vec<_> = table.asides.iter().filter(|it| it.kind == AsideKind::Total).collect();
    let is_totalled = |at: usize| totals.iter().any(|total| total.row.cell(at).is_some());
    let with_total = (0..columns.len())
        .filter(|at| columns[*at].role == Role::Quantity && is_totalled(*at))
        .count();
    for (at, column) in columns.iter_mut().enumerate() {
        if column.role == Role::Quantity && with_total > 1 && !is_totalled(at) {
            column.role = Role::Plain;
        }
    }
}

/// Whether a file is little but tables.
pub fn is_spreadsheet(file_name: &str) -> bool {
    file_name.rsplit_once('.').is_some_and(|(_, ending)| {
        senn_core::text::is_one_of("xlsx xlsm xls ods csv tsv", &ending.to_lowercase())
    })
}
