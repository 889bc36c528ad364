//! Fills in what people leave out: the cell that a ditto mark stands for, and the year of a date.

use jiff::civil::Date;

use crate::table::written_date;
use crate::values::date::Orders;
use crate::values::days_in_text::{Day, only_day, years_in};
use crate::{Cell, FileTable};

const DITTOS: [&str; 7] = ["\"", "〃", "''", "„", "dito", "do.", "dto."];

pub fn spell_out(table: &mut FileTable, file_name: &str) {
    // JSON Lines and exports are written by programs, which use no shorthand.
    if table.is_sparse || table.columns.first().is_some_and(|first| first.heading == "id") {
        return;
    }
    let mut above: Vec<Option<Cell>> = vec![None; table.columns.len()];
    let (year, mut last_day) = (year_of(table, file_name), None);
    for row in &mut table.rows {
        let mut first_day = None;
        for (column, cell) in &mut row.cells {
            if let Cell::Text(text) = cell {
                let text = text.trim();
                if let Some(copy) = above[*column].as_ref().filter(|_| DITTOS.contains(&text)) {
                    *cell = copy.clone();
                } else if let Some(day) = only_day(text).filter(|day| day.date().is_none()) {
                    let dated = match first_day {
                        Some(first) => day.following(first),
                        None => in_list(day, year, last_day),
                    };
                    if let Some(day) = dated {
                        *cell = Cell::Shown(Box::new(Cell::Date(day)), text.into());
                    }
                }
            }
            let written = || Orders::default().settle(written_date(cell, &cell.text())?);
            first_day = first_day.or_else(written);
            above[*column] = Some(cell.clone());
        }
        last_day = first_day.or(last_day);
    }
}

/// Dates a day without a year by the list's `year`, or else by the row `above`. January or February
/// after November or December is of the next year.
fn in_list(day: Day, year: Option<i16>, above: Option<Date>) -> Option<Date> {
    let following = above.and_then(|above| day.following(above));
    let Some(year) = year else { return following };
    let has_run_on = |next: &Date| {
        next.year() > year
            && next.month() <= 2
            && above.is_some_and(|it| it.month() >= 11 || it.year() > year)
    };
    following.filter(has_run_on).or(day.in_year(year))
}

/// The earliest year in the first of its titles, its sheet's name and its file's that has any.
fn year_of(table: &FileTable, file_name: &str) -> Option<i16> {
    let names =
        table.titles.iter().map(String::as_str).chain(table.sheet.as_deref()).chain([file_name]);
    // Skip whole dates: "Stand 2.1.2027" is when the list was updated, not the year that it covers.
    let years = |name: &str| -> Vec<i16> {
        name.split([' ', '_', '/'])
            .filter(|word| word.matches('.').count() < 2)
            .flat_map(years_in)
            .collect()
    };
    names.map(years).find(|years| !years.is_empty()).and_then(|years| years.into_iter().min())
}
