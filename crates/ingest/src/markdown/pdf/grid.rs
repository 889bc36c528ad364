//! A table as it stands on one page: which rows name its columns, and whether it continues another.

use std::ops::Range;

use super::lines::Line;
use super::wrapping;
use crate::markdown::table::{Table, is_figure, is_year};

/// A header has no more tiers than this.
pub const TALLEST_HEADER: usize = 7;

/// The lines of each cell of a row.
pub type Cells = Vec<Vec<Line>>;

pub struct Grid {
    /// From left to right.
    pub columns: Vec<Range<f32>>,
    pub rows: Vec<Cells>,
    /// How many rows at the top the rules set apart, or 0.
    pub ruled_off: usize,
    /// From its top to its bottom.
    pub heights: Range<f32>,
}

/// A table, with where its columns stand.
pub struct PlacedTable {
    pub table: Table,
    columns: Vec<Range<f32>>,
}

pub fn overlap(a: &Range<f32>, b: &Range<f32>) -> f32 {
    a.end.min(b.end) - a.start.max(b.start)
}

pub fn holds_figure(cell: &[Line]) -> bool {
    !cell.is_empty() && cell.iter().all(|line| is_figure(&line.text))
}

/// Whether a row has figures, other than the years that often name columns.
pub fn has_values(row: &Cells) -> bool {
    row.iter().any(|cell| holds_figure(cell) && !is_year(&cell[0].text))
}

/// How many rows at the top name the columns, going by their type and their words.
pub fn header_rows(rows: &[Cells], ruled_off: usize) -> usize {
    let is_subtitle = |row: &Cells| row.iter().skip(1).all(Vec::is_empty);
    let is_bold = |row: &&Cells| row.iter().flatten().all(|line| line.is_bold);
    let is_label = |line: &Line| line.text.ends_with(':');
    let bold = rows.iter().take_while(is_bold).count();
    let wordy = rows.iter().take_while(|row| !has_values(row)).count();
    let fits = |count: &usize| (1..=TALLEST_HEADER).contains(count) && *count < rows.len();
    // A bold row of totals may come first, and names such as "1–5" look like figures.
    let bold = if wordy > 0 && bold > 0 && wordy < rows.len() { bold.min(wordy) } else { bold };
    let is_total = wordy == 0 && holds_figure(&rows[0][0]);
    // Below the first tier, a row that is as full as those of the body is one of them.
    let is_tier = |row: &&Cells| row[0].is_empty() || rows[0].iter().any(Vec::is_empty);
    let tiers = 1 + rows[1..wordy.max(1)].iter().take_while(is_tier).count();
    let by_words = if (1..rows.len()).contains(&wordy) { tiers } else { 0 };
    let counts = [ruled_off, if is_total { 0 } else { bold }, by_words];
    let count = counts.into_iter().find(fits).unwrap_or(0);
    let count = count - rows[..count].iter().rev().take_while(|row| is_subtitle(row)).count();
    let is_form = bold == 0 && ruled_off == 0 && rows[0][0].iter().any(is_label);
    if is_form { 0 } else { count }
}

impl Grid {
    pub fn span(&self) -> Range<f32> {
        self.columns[0].start..self.columns[self.columns.len() - 1].end
    }

    /// For each column, the one of `before` that it continues, if they all continue one.
    pub fn places_in(&self, before: &PlacedTable) -> Option<Vec<usize>> {
        let nearest = |own: &Range<f32>| {
            let shared = before.columns.iter().map(|column| overlap(column, own)).enumerate();
            shared.max_by(|a, b| a.1.total_cmp(&b.1)).filter(|best| best.1 > 0.0).map(|best| best.0)
        };
        let places = self.columns.iter().map(nearest).collect::<Option<Vec<_>>>();
        let is_alike = self.columns.len() == before.columns.len() && self.rows.len() > 1;
        // Facing pages have different margins.
        let shifted = || is_alike.then(|| (0..self.columns.len()).collect());
        let places = places.filter(|places| places.is_sorted_by(|a, b| a < b)).or_else(shifted)?;
        (places.len() * 2 >= before.columns.len() || places.len() > 2).then_some(places)
    }

    /// `before` is a table that this one may continue, and whose header it then needs.
    pub fn into_table(self, before: Option<&PlacedTable>) -> PlacedTable {
        let texts = |row: &Cells| row.iter().map(|cell| wrapping::join(cell)).collect();
        let mut rows: Vec<Vec<String>> = self.rows.iter().map(texts).collect();
        let header_rows = header_rows(&self.rows, self.ruled_off);
        let before = before.filter(|before| !before.table.header.is_empty());
        let Some((before, places)) = before.and_then(|it| Some((it, self.places_in(it)?))) else {
            return PlacedTable { table: Table::under(rows, header_rows), columns: self.columns };
        };
        let repeats_header = |row: &[String]| {
            row.iter().zip(&places).all(|(name, at)| before.table.header[*at].contains(name))
        };
        let has_figures =
            |rows: &[Vec<String>], at: usize| rows.iter().any(|row| is_figure(&row[at]));
        let names_figures = |(own, at): (usize, &usize)| {
            rows[0][own].contains(char::is_alphabetic)
                && (has_figures(&rows[1..], own) || has_figures(&before.table.rows, *at))
        };
        let is_marked = self.rows[0].iter().flatten().all(|line| line.is_bold);
        let is_new = !rows[..header_rows].iter().all(|row| repeats_header(row));
        if is_new && (is_marked || header_rows > 1 || places.iter().enumerate().any(names_figures))
        {
            return PlacedTable { table: Table::under(rows, header_rows), columns: self.columns };
        }
        let repeats = rows.iter().take(header_rows.max(1)).take_while(|row| {
            repeats_header(row) && row.iter().filter(|name| !name.is_empty()).count() > 1
        });
        rows.drain(..repeats.count());
        let widen = |row: Vec<String>| {
            let mut wide = vec![String::new(); before.columns.len()];
            row.into_iter().zip(&places).for_each(|(text, at)| wide[*at] = text);
            wide
        };
        let rows = rows.into_iter().map(widen).collect();
        let table = Table { header: before.table.header.clone(), rows };
        PlacedTable { table, columns: before.columns.clone() }
    }
}
