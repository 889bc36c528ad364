//! A table as its file has it, with a type for each column.

use jiff::civil::Date;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use crate::values::date::{self, Orders};
use crate::values::number::{Marks, Written};
use crate::values::text::{ABBREVIATED_DIGITS, is_digits};
use crate::values::{boolean, is_dash};
use crate::{Cell, Row};

/// Letters in a unit, such as "Injektoren".
const LONGEST_UNIT: usize = 12;

/// A list with headings.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FileTable {
    /// The sheet that it is on, in a workbook.
    pub sheet: Option<String>,
    /// The lines above its headings.
    pub titles: Vec<String>,
    /// Its columns, by which its rows' cells are numbered.
    pub columns: Vec<Column>,
    /// Its rows, without totals and subheadings.
    pub rows: Vec<Row>,
    /// What else stands between and below them.
    pub asides: Vec<Aside>,
    /// Whether the last column holds the subheading above each row.
    pub has_sections: bool,
    /// Whether the rows are objects, which say nothing of a column that they lack.
    pub is_sparse: bool,
}

/// A row in a table that is none of its entries.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Aside {
    /// What it is.
    pub kind: AsideKind,
    /// The row.
    pub row: Row,
}

/// What an [`Aside`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AsideKind {
    /// A sum or a mean of other rows.
    Total,
    /// The name of the rows below it.
    Subheading,
    /// The headings once more.
    Headings,
    /// A remark.
    Note,
}

/// A column, with what its cells show of how to read them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Column {
    /// Its heading; empty if it has none.
    pub heading: String,
    /// Its place in the sheet, from 0.
    pub place: usize,
    /// What most of its cells are.
    pub kind: ColumnKind,
    /// What its numbers count, if the heading or all cells say so.
    pub unit: Option<String>,
    /// Its decimal mark.
    pub marks: Marks,
    /// The order of its dates with slashes.
    pub orders: Orders,
    /// Whether a number in it counts days from 1904, if it is a date.
    pub counts_from_1904: bool,
    /// The latest of its days, near which one without a year lies.
    pub near: Option<Date>,
    /// What its cells write beside their numbers.
    suffix: String,
}

/// The type of a column.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ColumnKind {
    /// Anything.
    #[default]
    Text,
    /// Numbers of one unit.
    Number,
    /// Days.
    Date,
    /// Yes or no.
    YesNo,
}

/// A cell, read as its column's type.
#[derive(Clone, Debug, PartialEq)]
pub enum Typed {
    /// In a column of text, or else a cell that does not fit.
    Text(String),
    /// A number.
    Number(Decimal),
    /// A day.
    Date(Date),
    /// Yes or no.
    YesNo(bool),
}

impl FileTable {
    /// The cells of a column, from the top.
    pub fn cells(&self, column: usize) -> impl Iterator<Item = &Cell> + Clone {
        self.rows.iter().filter_map(move |row| row.cell(column))
    }

    /// Whether it has columns, and no more of them than a query can take.
    pub fn is_usable(&self) -> bool {
        (1..=senn_core::limits::COLUMNS).contains(&self.columns.len())
    }

    /// Gives each column its type.
    pub(crate) fn study(&mut self) {
        let mut orders = Orders::default();
        for at in 0..self.columns.len() {
            let mut column = std::mem::take(&mut self.columns[at]);
            column.study(self.cells(at));
            orders = orders.with(column.orders);
            self.columns[at] = column;
        }
        self.columns.iter_mut().for_each(|column| column.orders = orders);
    }
}

impl Column {
    /// A column whose type is still to be found.
    pub fn new(heading: String, place: usize) -> Self {
        Self { heading, place, ..Self::default() }
    }

    /// Its heading, or else its number.
    pub fn name(&self) -> String {
        match self.heading.is_empty() {
            true => format!("Spalte {}", self.place + 1),
            false => self.heading.clone(),
        }
    }

    /// Finds its type: the one that most of `cells` have.
    pub fn study<'a>(&mut self, cells: impl Iterator<Item = &'a Cell>) {
        let (mut filled, mut dates, mut flags) = (0, 0, 0);
        let mut units = std::collections::BTreeMap::<String, usize>::new();
        for cell in cells {
            let text = cell.text();
            if is_dash(&text) {
                continue;
            }
            filled += 1;
            if let Some(written) = written_date(cell, &text) {
                self.orders.learn(written);
                self.near = self.near.max(self.orders.settle(written));
                dates += 1;
            } else if let Some(written) = written_number(cell, &text) {
                if matches!(cell, Cell::Text(_)) {
                    self.marks.learn(&written);
                }
                *units.entry(written.unit).or_default() += 1;
            } else if boolean(&text).is_some() {
                flags += 1;
            }
        }
        let bare = units.remove("").unwrap_or_default();
        let (suffix, count) = units.into_iter().max_by_key(|(_, count)| *count).unwrap_or_default();
        // Among bare numbers, a few with a unit may mean another one.
        let (suffix, numbers) = match count >= bare || self.names_unit(&suffix) {
            true => (suffix, count + bare),
            false => (String::new(), bare),
        };
        let is_most = |count: usize| count > 0 && 5 * count >= 3 * filled;
        self.kind = match () {
            () if is_most(dates) => ColumnKind::Date,
            () if is_most(numbers) => ColumnKind::Number,
            () if is_most(flags) => ColumnKind::YesNo,
            () => ColumnKind::Text,
        };
        if self.kind == ColumnKind::Number {
            let bracketed = self.heading.strip_suffix([')', ']']).and_then(|rest| {
                rest.rsplit_once(['(', '[']).map(|(_, unit)| unit.trim().to_owned())
            });
            self.unit = Some(suffix.clone()).filter(|unit| !unit.is_empty()).or(bracketed);
            self.suffix = suffix;
        }
    }

    /// `cell` as this column's type, or as text if it does not fit. A dash is nothing.
    pub fn read(&self, cell: &Cell) -> Option<Typed> {
        let text = cell.text();
        let typed = match self.kind {
            _ if is_dash(&text) => return None,
            ColumnKind::Text => None,
            ColumnKind::Date => self.date(cell, &text).map(Typed::Date),
            ColumnKind::Number => self.number(cell, &text).map(Typed::Number),
            ColumnKind::YesNo => boolean(&text).map(Typed::YesNo),
        };
        Some(typed.unwrap_or(Typed::Text(text)))
    }

    /// The day that `cell` is read as, if it is one.
    pub fn day(&self, cell: &Cell) -> Option<Date> {
        match self.read(cell)? {
            Typed::Date(day) => Some(day),
            _ => None,
        }
    }

    /// What `cell` may mean as a date. A bare number is a spreadsheet's count of days.
    pub fn written_date(&self, cell: &Cell, text: &str) -> Option<date::Written> {
        match cell.value() {
            Cell::Date(day) => Some(*day).filter(date::is_plausible).map(date::Written::Sure),
            Cell::Number(days) => date::parse_counting_from(days, self.counts_from_1904),
            _ => date::parse_counting_from(text, self.counts_from_1904),
        }
    }

    fn date(&self, cell: &Cell, text: &str) -> Option<Date> {
        self.orders.settle(self.written_date(cell, text)?)
    }

    fn number(&self, cell: &Cell, text: &str) -> Option<Decimal> {
        if let Cell::Number(digits) = cell.value() {
            return Written::parse(digits)?.value(self.marks, true).ok();
        }
        let written = written_number(cell, text)?;
        let fits = written.unit.is_empty() || written.unit == self.suffix;
        written.value(self.marks, false).ok().filter(|_| fits)
    }

    fn names_unit(&self, unit: &str) -> bool {
        let (heading, unit) = (self.heading.to_lowercase(), unit.trim_end_matches('.'));
        heading
            .split(|letter: char| !letter.is_alphanumeric() && letter != '%')
            .any(|it| it == unit)
    }
}

/// A date that no one could take for a number.
pub(crate) fn written_date(cell: &Cell, text: &str) -> Option<date::Written> {
    match cell.value() {
        Cell::Date(day) => Some(date::Written::Sure(*day)),
        Cell::Text(_) if !is_digits(text) && text.contains(|it: char| it.is_ascii_digit()) => {
            date::parse(text).filter(|written| !matches!(written, date::Written::Serial(_)))
        }
        _ => None,
    }
}

/// A quantity, unlike a phone number, an ear tag or a street with its number.
pub(crate) fn written_number(cell: &Cell, text: &str) -> Option<Written> {
    let is_code = text.starts_with('+')
        || (is_digits(text)
            && (text.len() >= ABBREVIATED_DIGITS || (text.len() > 1 && text.starts_with('0'))));
    let is_ordinal = text
        .split_once(". ")
        .is_some_and(|(count, rest)| is_digits(count) && rest.starts_with(char::is_alphabetic));
    let written = Written::parse(text).filter(|_| !is_code && !is_ordinal)?;
    if matches!(cell.value(), Cell::Number(_)) {
        return Some(written);
    }
    let is_money = matches!(written.unit.trim_end_matches('.'), "chf" | "fr" | "sfr" | "€" | "eur");
    let unit_follows = !text.starts_with(char::is_alphabetic)
        && written.unit.chars().count() <= LONGEST_UNIT
        && !written.unit.contains([' ', ':'])
        && (written.unit.is_empty()
            || written.unit.starts_with(|it: char| it.is_alphabetic() || "%‰°".contains(it)));
    let is_number = written.value(Marks::default(), true).is_ok();
    (is_number && (is_money || unit_follows)).then_some(written)
}
