//! What a column's cells show it to be.

use std::collections::HashSet;

use senn_core::Collection;
use senn_core::collections::{Field, Kind};
use senn_core::text::{digits, is_one_of, plain};
use senn_tables::values::days_in_text::{days_in, years_in};
use senn_tables::values::number::Written;
use senn_tables::values::{boolean, is_dash};
use senn_tables::{Cell, Column, ColumnKind, FileTable};

use crate::ear_tag;
use crate::import::choice;

const SAMPLE: usize = 200;
/// What amounts on a farm are measured in.
const UNITS: &str = "ml l lt liter hl mg g kg dt t m3 m2 a ha stk stueck sack saecke fass fuder ballen \
    injektor injektoren inj tube tuben tablette tabletten tabl bolus boli beutel";
/// How a vet or a practice is introduced.
const VETS: &str = "dr ta vet praxis tierarzt tieraerztin tierarztpraxis tierklinik";

/// Some of a column's filled cells, from all over it.
pub struct Sample<'a> {
    pub column: &'a Column,
    cells: Vec<(&'a Cell, String)>,
}

impl<'a> Sample<'a> {
    pub fn of(table: &'a FileTable, column: usize) -> Self {
        let step = table.cells(column).count().div_ceil(SAMPLE).max(1);
        let cells = table.cells(column).step_by(step).map(|cell| (cell, cell.text()));
        Self {
            column: &table.columns[column],
            cells: cells.filter(|(_, text)| !is_dash(text)).collect(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.cells.is_empty()
    }

    /// Whether it has cells, and more than half of them are so.
    pub fn mostly(&self, holds: impl Fn(&str) -> bool) -> bool {
        2 * self.count(holds) > self.cells.len()
    }

    fn count(&self, holds: impl Fn(&str) -> bool) -> usize {
        self.cells.iter().filter(|(_, text)| holds(text)).count()
    }

    /// Whether few of its cells repeat.
    pub fn is_distinct(&self) -> bool {
        let distinct: HashSet<_> = self.cells.iter().map(|(_, text)| text).collect();
        10 * distinct.len() >= 9 * self.cells.len()
    }

    /// Whether it numbers its rows.
    pub fn counts_rows(&self) -> bool {
        let numbers =
            self.cells.iter().map(|(_, text)| text.trim_end_matches('.').parse::<i64>().ok());
        let numbers: Vec<_> = numbers.collect::<Option<_>>().unwrap_or_default();
        numbers.len() > 1
            && numbers.windows(3).all(|it| it[1] - it[0] == it[2] - it[1])
            && (numbers[0] == 1 || numbers[1] == numbers[0] + 1)
    }

    /// The characters in one of its cells, on average.
    pub fn length(&self) -> usize {
        self.cells.iter().map(|(_, text)| text.chars().count()).sum::<usize>()
            / self.cells.len().max(1)
    }

    pub fn has_tags(&self) -> bool {
        self.mostly(ear_tag::is_whole)
    }

    pub fn has_dates(&self) -> bool {
        let is_date = |(cell, text): &&(&Cell, String)| {
            self.column.written_date(cell, text).is_some()
                || (text.len() < 30 && !days_in(text).is_empty())
        };
        2 * self.cells.iter().filter(is_date).count() > self.cells.len()
    }

    pub fn has_words(&self) -> bool {
        self.column.kind == ColumnKind::Text
            && self.mostly(|text| text.chars().filter(|it| it.is_alphabetic()).count() > 1)
    }

    /// Whether its cells are units without their numbers.
    pub fn has_bare_units(&self) -> bool {
        self.mostly(|text| is_one_of(UNITS, plain(text).trim_end_matches('.')))
    }

    /// Whether its cells start with a number and its unit, like "500 ml i.v.".
    pub fn has_measures(&self) -> bool {
        self.mostly(|text| {
            let text = plain(text);
            let unit = text.trim_start_matches(|it: char| it.is_numeric() || ".,x ".contains(it));
            text.starts_with(char::is_numeric)
                && unit.split([' ', '.', '/']).next().is_some_and(|it| is_one_of(UNITS, it))
        })
    }

    pub fn has_vets(&self) -> bool {
        self.mostly(|text| plain(text).split([' ', '.']).any(|word| is_one_of(VETS, word)))
    }

    /// Whether its cells can be values of `field`; none if any text can.
    pub fn fits(&self, field: &Field) -> Option<bool> {
        let is_phone = |text: &str| {
            (9..=15).contains(&digits(text).len()) && !text.contains(char::is_alphabetic)
        };
        Some(
            match (field.kind, field.name) {
                (Kind::Date, _) => self.has_dates(),
                (Kind::Integer, "crop_year") => self.mostly(|text| years_in(text).next().is_some()),
                (Kind::Decimal | Kind::Integer, _) => {
                    !self.has_dates() || self.column.kind == ColumnKind::Number
                }
                (Kind::Boolean, _) => self.mostly(|text| boolean(text).is_some()),
                (Kind::EarTag, _) => {
                    self.mostly(|text| digits(text).len() > 3)
                        && self.column.kind != ColumnKind::Date
                }
                // Many trades are not among the roles, so three known ones are enough if they are
                // over a quarter of the cells.
                (Kind::Choice(_), "role") => {
                    let known = self.count(|text| choice::parse(field, text).is_some());
                    2 * known > self.cells.len() || (known > 2 && 4 * known > self.cells.len())
                }
                (Kind::Choice(_), _) => self.mostly(|text| choice::parse(field, text).is_some()),
                (_, "phone" | "mobile") => self.mostly(is_phone),
                (_, "email") => self.mostly(|text| text.contains('@')),
                (_, "postal_code") => {
                    self.mostly(|text| text.len() <= 7 && digits(text).len() >= 4)
                }
                _ if self.column.kind == ColumnKind::Date => false,
                (_, "title") if self.has_bare_units() => false,
                (Kind::Link(Collection::Animals), _)
                | (_, "number" | "reference" | "parcel_number" | "quantity") => return None,
                _ => return (!self.has_words()).then_some(false),
            } && (!matches!(field.kind, Kind::Decimal | Kind::Integer)
                || self.mostly(|text| Written::parse(text).is_some())),
        )
    }
}
