//! Finds the row, or the two rows, that name a table's columns.

use std::collections::BTreeMap;
use std::ops::Range;

use super::Known;
use crate::table::{written_date, written_number};
use crate::values::days_in_text::{only_day, years_in};
use crate::{Cell, EXTRA_PREFIX, Row};

/// So many rows are compared as headings, from the first that could be them.
const RIVALS: usize = 6;
/// The rows below one that show how wide its table is, and what it holds.
const SAMPLE: usize = 5;
/// A heading in the upper of two rows that is not merged covers at most so many columns.
const WIDEST_GROUP: usize = 4;
const LONGEST_HEADING: usize = 80;
const UNITS: [&str; 14] =
    ["a", "ha", "m2", "m²", "m3", "kg", "t", "l", "ml", "%", "chf", "fr.", "tage", "-"];

#[derive(Default)]
pub struct Header {
    /// By their place in the sheet.
    pub headings: BTreeMap<usize, String>,
    /// Which of the rows that were searched it takes up.
    pub rows: Range<usize>,
}

impl Header {
    /// The first header in `rows`. A single column is a table only at the start of a sheet.
    pub fn find(rows: &[Row], known: Known, is_first: bool) -> Option<Self> {
        let is_candidate = |&at: &usize| may_be_headings(&rows[at], &rows[at + 1..], known);
        let Some(first) =
            (0..rows.len()).find(|at| is_candidate(at) && !continues(rows, *at, known))
        else {
            let mut known = rows.iter().take(RIVALS * SAMPLE).map(|row| known_headings(row, known));
            let at = known.position(|count| count > 0).filter(|_| is_first)?;
            return (rows[at].cells.len() == 1).then(|| Self::of(rows, at..at + 1));
        };
        let rivals = (first..rows.len()).take(RIVALS).filter(|&at| rows[at].cells.len() > 1);
        let merit = |&at: &usize| {
            let count = Some(known_headings(&rows[at], known)).filter(|count| *count > 1);
            (count, rows[at].cells.len(), std::cmp::Reverse(at))
        };
        let best = rivals.take_while(is_candidate).max_by_key(merit).unwrap_or(first);
        let pairs = [Some(best), best.checked_sub(1)].into_iter().flatten();
        let upper = pairs.into_iter().find(|&upper| is_pair(&rows[upper..]));
        let mut header = Self::of(rows, upper.map_or(best..best + 1, |upper| upper..upper + 2));
        if let Some(units) = rows.get(header.rows.end).filter(|row| is_units(row)) {
            header.add_units(units);
        }
        Some(header)
    }

    fn of(rows: &[Row], taken: Range<usize>) -> Self {
        let upper = &rows[taken.start];
        let mut headings: BTreeMap<_, _> = texts(upper).collect();
        for (place, lower) in rows[taken.clone()].iter().skip(1).flat_map(texts) {
            let is_above = |&(start, _): &(usize, String)| match upper.spans.is_empty() {
                true => (start..start + WIDEST_GROUP).contains(&place),
                false => {
                    start == place
                        || upper
                            .spans
                            .iter()
                            .any(|it| it.0 == start && (start..=it.1).contains(&place))
                }
            };
            let group = texts(upper).filter(is_above).last().filter(|(_, group)| *group != lower);
            headings.insert(place, group.map_or(lower.clone(), |(_, it)| format!("{it} {lower}")));
        }
        Self { headings, rows: taken }
    }

    fn add_units(&mut self, units: &Row) {
        for (place, unit) in texts(units).filter(|(_, unit)| unit != "-") {
            let heading = self.headings.entry(place).or_default();
            *heading = format!("{heading} ({})", bare_unit(&unit)).trim().into();
        }
        self.rows.end += 1;
    }
}

fn texts(row: &Row) -> impl Iterator<Item = (usize, String)> {
    let one_line = |cell: &Cell| match cell.text() {
        // An export's "extra." heading must stay exactly the key that is stored.
        key if key.starts_with(EXTRA_PREFIX) => key,
        text => text.replace("-\n", "-").replace('\n', " "),
    };
    row.cells.iter().map(move |(place, cell)| (*place, one_line(cell)))
}

pub fn known_headings(row: &Row, known: Known) -> usize {
    texts(row).filter(|(_, text)| text.len() <= LONGEST_HEADING && (known.is_heading)(text)).count()
}

/// Whether a cell is a figure, a date or a code, as a heading is not. A year can be either.
pub fn is_value(cell: &Cell) -> bool {
    let text = cell.text();
    let digits = text.bytes().filter(u8::is_ascii_digit).count();
    let is_year = text.len() == 4 && years_in(&text).next().is_some();
    let is_code = digits > 6 && 2 * digits > text.len();
    digits > 0
        && !is_year
        && (is_code
            || written_date(cell, &text).is_some()
            || only_day(&text).is_some()
            || written_number(cell, &text).is_some())
}

pub fn may_be_headings(row: &Row, below: &[Row], known: Known) -> bool {
    let count = row.cells.len();
    let width = below.iter().take(SAMPLE).map(|row| row.cells.len()).max().unwrap_or_default();
    if count < 2 || has_labelled_values(row) {
        return false;
    }
    let known = known_headings(row, known);
    let is_date = |cell: &Cell| {
        written_date(cell, &cell.text()).is_some() || only_day(&cell.text()).is_some()
    };
    // A date can be a heading, as in a table of weights with a column for each day.
    let heads_figures = |(place, cell): &(usize, Cell)| {
        let under = below.first().and_then(|row| row.cell(*place));
        *place != row.cells[0].0
            && is_date(cell)
            && under.is_none_or(|under| !is_date(under))
            && !below.is_empty()
    };
    let values = row.cells.iter().filter(|cell| is_value(&cell.1) && !heads_figures(cell)).count();
    let is_prose = texts(row).any(|(_, text)| text.len() > LONGEST_HEADING || text.contains('@'));
    (known > 1 && known > 2 * values && 3 * count > width)
        || (values == 0 && !is_prose && 2 * count > width && (known > 0 || !below.is_empty()))
}

/// Whether a row of words is only one more of the rows right above it, which have no headings.
fn continues(rows: &[Row], at: usize, known: Known) -> bool {
    let (row, above) = (&rows[at], &rows[at.saturating_sub(1)]);
    above.number + 1 == row.number
        && above.cells.len() >= row.cells.len()
        && !row.is_bold
        && !has_labelled_values(above)
        && known_headings(row, known) < 2
}

/// Whether a row has labelled values, such as "Betrieb: Au" or "Betrieb:" beside "Au". Those stand
/// above a table, and are not its headings.
fn has_labelled_values(row: &Row) -> bool {
    let count = |holds: fn(&str) -> bool| texts(row).filter(|(_, text)| holds(text)).count();
    let (within, beside) = (count(|it| it.contains(": ")), count(|it| it.ends_with(':')));
    2 * within >= row.cells.len()
        || (3 * beside >= row.cells.len() && 3 * beside <= 2 * row.cells.len())
}

/// Whether the first two rows are headings together, like "Freigabe" above "Milch" and "Fleisch".
fn is_pair(rows: &[Row]) -> bool {
    let [upper, lower, body @ ..] = rows else { return false };
    let has_value = |row: &Row| row.cells.iter().any(|(_, cell)| is_value(cell));
    if upper.number + 1 != lower.number
        || lower.cells.len() < 2
        || has_value(upper)
        || has_value(lower)
        || has_labelled_values(upper)
        || is_units(lower)
        || lower.cells.iter().all(|(place, _)| upper.cell(*place).is_some())
    {
        return false;
    }
    let first = lower.cells[0].0;
    let has_own_column =
        upper.cells.iter().any(|(at, cell)| lower.cell(*at).is_none_or(|it| it == cell));
    let is_title = upper.cells.len() == 1 && upper.cells[0].0 <= first;
    let only_groups = upper.cells[0].0 > first || upper.spans.len() == upper.cells.len();
    let heads_values = lower.cells.iter().any(|(place, _)| {
        body.iter().take(SAMPLE).filter_map(|row| row.cell(*place)).any(is_value)
    });
    !is_title && (has_own_column || only_groups) && (heads_values || !upper.spans.is_empty())
}

fn is_units(row: &Row) -> bool {
    texts(row).all(|(_, unit)| UNITS.contains(&bare_unit(&unit.to_lowercase())))
}

fn bare_unit(unit: &str) -> &str {
    unit.trim_matches(['(', ')', '[', ']']).trim_start_matches("in ")
}
