//! Rows that people add to a table, and that are none of its entries.

use rust_decimal::Decimal;
use senn_german::calendar;

use super::Known;
use super::body::{SAMPLE, holds_values};
use super::header::{Header, is_value};
use crate::table::{written_date, written_number};
use crate::values::is_dash;
use crate::values::number::Marks;
use crate::values::text::{is_digits, letters};
use crate::{AsideKind, Cell, Row};

/// A word that ends so starts a row of totals.
const TOTALS: [&str; 9] = [
    "total",
    "totale",
    "summe",
    "gesamt",
    "gesamtergebnis",
    "durchschnitt",
    "mittelwert",
    "uebertrag",
    "ø",
];
const FOOTERS: [&str; 6] = ["exportiert", "gedruckt", "erstellt", "stand", "seite", "anzahl"];
const WORDS_IN_A_SUBHEADING: usize = 5;
/// The fewest figures that an unlabelled total must sum: two add up to a third by chance too often.
/// Past the most rows, the check would be too slow to make for each row.
const SMALLEST_SUM: usize = 3;
const LONGEST_SUM: usize = 1_000;

/// A row among those of its table.
pub struct Place<'a> {
    pub header: &'a Header,
    pub rows: &'a [Row],
    pub at: usize,
    pub known: Known,
}

impl Place<'_> {
    /// What the row is, if it is no entry.
    pub fn aside(&self) -> Option<AsideKind> {
        let row = &self.rows[self.at];
        match &row.cells[..] {
            _ if repeats(self.header, row) => Some(AsideKind::Headings),
            _ if is_total(row, &self.rows[..self.at]) => Some(AsideKind::Total),
            [_, _, _, ..]
                if self.is_last()
                    && sums_among(&row.cells[1..], &self.rows[..self.at])
                        == row.cells.len() - 1 =>
            {
                Some(AsideKind::Total)
            }
            [(place, cell)] if self.header.headings.len() > 1 => self.lone(*place, cell),
            _ => None,
        }
    }

    fn is_last(&self) -> bool {
        self.rows[self.at + 1..].iter().all(|row| row.cells.len() < 2)
    }

    /// Whether exactly `count` entries stand above it, in its section or in the whole table. Then a
    /// line such as "12 Kühe" is a total.
    fn follows(&self, count: usize) -> bool {
        let above = self.rows[..self.at].iter().rev().map(|row| row.cells.len() > 1);
        [
            above.clone().take_while(|is_entry| *is_entry).count(),
            above.filter(|is_entry| *is_entry).count(),
        ]
        .contains(&count)
    }

    /// What a row with one cell is. None if it is an entry, such as an animal with only a name.
    fn lone(&self, place: usize, cell: &Cell) -> Option<AsideKind> {
        let (row, text) = (&self.rows[self.at], cell.text());
        let (word, has_figure) = first_word(&text);
        if text.starts_with("# ") || (FOOTERS.contains(&word.as_str()) && has_figure) {
            return Some(AsideKind::Note);
        }
        let around =
            &self.rows[self.at.saturating_sub(SAMPLE)..self.rows.len().min(self.at + SAMPLE)];
        let is_full = |row: &Row| row.cells.len() > 2;
        let counts_entries = text.split_once(' ').is_some_and(|(count, what)| {
            is_digits(count) && count.len() < 5 && what.chars().all(char::is_alphabetic)
        });
        if counts_entries
            && self.rows[..self.at].last().is_some_and(is_full)
            && text
                .split(' ')
                .next()
                .and_then(|count| count.parse().ok())
                .is_some_and(|count| self.follows(count))
        {
            return Some(AsideKind::Total);
        }
        let above = self.at.checked_sub(1).map(|above| &self.rows[above]);
        let is_set_off = above.is_some_and(|it| it.number + 1 < row.number || is_total(it, &[]))
            && 4 * around.iter().filter(|row| is_full(row)).count()
                >= 3 * (around.len() - 1).max(1);
        let is_month = calendar::month(&word).is_some() && word.len() > 4;
        let is_aside = !is_value(cell)
            && (text.ends_with(':')
                || !row.spans.is_empty()
                || (row.is_bold && !around.iter().all(|row| row.is_bold))
                || (self.known.is_group)(&text)
                || is_month
                || is_set_off
                || holds_values(around, place));
        let heads_rows = self.rows[self.at + 1..].iter().take(2).any(|row| row.cells.len() > 1)
            && text.split_whitespace().count() <= WORDS_IN_A_SUBHEADING;
        is_aside.then_some(if heads_rows { AsideKind::Subheading } else { AsideKind::Note })
    }
}

pub fn repeats(header: &Header, row: &Row) -> bool {
    let is_heading = |(place, cell): &(usize, Cell)| {
        header
            .headings
            .get(place)
            .is_some_and(|heading| !is_value(cell) && heading.contains(&cell.text()))
    };
    row.cells.len() > 1
        && 3 * row.cells.len() > header.headings.len()
        && row.cells.iter().all(is_heading)
}

/// Whether `row` says that it is a total, or only has the sums of the rows `above`.
pub fn is_total(row: &Row, above: &[Row]) -> bool {
    let Some(((_, first), others)) = row.cells.split_first() else { return false };
    let label = first.text();
    let (word, has_figure) = first_word(&label);
    let is_sum = |(_, cell): &(usize, Cell)| {
        let text = cell.text();
        let is_number =
            written_date(cell, &text).is_none() && written_number(cell, &text).is_some();
        is_number || matches!(cell, Cell::Error(_)) || is_dash(&text) || text.ends_with(':')
    };
    let last_word = letters(label.rsplit(' ').next().unwrap_or_default());
    if TOTALS
        .iter()
        .any(|total| word.ends_with(total) || (last_word == *total && !others.is_empty()))
    {
        // "Total Energie AG" alone in its row is a contact, and "Total 42 Tiere" is not.
        let is_label = !label.contains(' ') || has_figure || !others.is_empty();
        return is_label && (row.is_bold || others.iter().all(is_sum));
    }
    // Without such a word, as with "bisher", it is a total if its figures are the columns' sums.
    let figures = if is_value(first) { &row.cells[..] } else { others };
    let stands_out = above.iter().take(SAMPLE).any(|it| row.cells.len() < it.cells.len())
        || (row.is_bold && above.last().is_some_and(|it| !it.is_bold));
    stands_out
        && above.len() <= LONGEST_SUM
        && figures.iter().all(is_sum)
        && !figures.is_empty()
        && 2 * sums_among(figures, above) >= figures.len()
}

/// How many of `figures` are the sum of their column in the rows `above`.
fn sums_among(figures: &[(usize, Cell)], above: &[Row]) -> usize {
    let adds_up = |(place, cell): &(usize, Cell)| {
        let mut parts =
            above.iter().filter_map(|row| number(row.cell(*place)?)).filter(|part| !part.is_zero());
        let count = parts.clone().take(SMALLEST_SUM).count();
        count == SMALLEST_SUM
            && number(cell).is_some_and(|sum| {
                parts
                    .try_fold(Decimal::ZERO, Decimal::checked_add)
                    .is_some_and(|it| it.round_dp(2) == sum.round_dp(2))
            })
    };
    figures.iter().filter(|it| adds_up(it)).count()
}

fn number(cell: &Cell) -> Option<Decimal> {
    let text = cell.value().text();
    written_number(cell, &text)?.value(Marks::default(), true).ok()
}

/// The first word, and whether a figure follows it.
fn first_word(text: &str) -> (String, bool) {
    let (word, rest) = text.split_once(' ').unwrap_or((text, ""));
    (letters(word), rest.contains(|letter: char| letter.is_ascii_digit()))
}
