//! The columns and cells of a table that only its gaps lay out.

use std::ops::Range;

use super::grid::{self, Cells, Grid, TALLEST_HEADER, has_values, holds_figure, overlap};
use super::lines::{self, Line, Row};
use super::rules::{self, Rules};
use super::wrapping;
use crate::markdown::table::is_figure;

/// The rows as a table, if they have several columns.
pub fn grid(rows: &[Row], rules: &Rules) -> Option<Grid> {
    let columns = columns(rows);
    if columns.len() < 2 {
        return None;
    }
    let is_ruled_off = |at: usize| {
        let between = rows[at - 1][0].middle()..rows[at][0].middle();
        let crosses = |line: &&Line| {
            rules::crosses(&rules.level, between.clone(), (line.left + line.right) / 2.0)
        };
        let middles =
            [&columns[0], &columns[columns.len() - 1]].map(|it| (it.start + it.end) / 2.0);
        middles.iter().all(|x| rules::crosses(&rules.level, between.clone(), *x))
            || (rows[at].len() > 1
                && rows[at].iter().filter(crosses).count() == rows[at].len()
                && rows[at][0].left < columns[0].end)
    };
    let ruled: Vec<bool> = (0..rows.len()).map(|at| at > 0 && is_ruled_off(at)).collect();
    let mut strips: Vec<Cells> = rows.iter().map(|row| placed(row, &columns, false)).collect();
    let first_rule = ruled.iter().position(|is_ruled| *is_ruled).unwrap_or(0);
    // The first rule ends a header unless most rows have a rule, or several rows of figures stand
    // above it.
    let is_rare = ruled.iter().filter(|is_ruled| **is_ruled).count() * 3 <= rows.len();
    let figure_rows = strips[..first_rule].iter().filter(|strip| has_values(strip)).count();
    let is_header = match figure_rows {
        0 => first_rule > 1 || is_rare,
        _ => {
            is_rare
                && figure_rows == 1
                && rows.len() - first_rule > 2
                && !holds_figure(&strips[0][0])
        }
    };
    let ruled_off = if is_header { first_rule } else { 0 };
    let header = grid::header_rows(&strips, ruled_off).min(TALLEST_HEADER);

    let mut cells: Vec<Cells> = Vec::new();
    let body = strips.split_off(header);
    cells.extend(rows[..header].iter().map(|row| placed(row, &columns, true)).reduce(joined));
    let spacing = Spacing::of(&rows[header..], &body, &ruled[header..]);
    for (at, strip) in (header..).zip(body) {
        let is_wrapped = at > header
            && !ruled[at]
            && spacing.wraps(
                &cells[cells.len() - 1],
                &strip,
                lines::drop(&rows[at - 1], &rows[at]),
            );
        match cells.pop_if(|_| is_wrapped) {
            Some(above) => cells.push(joined(above, strip)),
            None => cells.push(strip),
        }
    }
    let heights = rows[0][0].middle()..rows[rows.len() - 1][0].baseline;
    Some(Grid { columns, rows: cells, ruled_off: header.min(1), heights })
}

/// The columns, built from the narrowest lines first, so that a line that spans two cannot merge
/// them.
fn columns(rows: &[Row]) -> Vec<Range<f32>> {
    let mut lines: Vec<&Line> = rows.iter().filter(|row| row.len() > 1).flatten().collect();
    lines.sort_by(|a, b| (a.right - a.left).total_cmp(&(b.right - b.left)));
    let mut columns: Vec<Range<f32>> = Vec::new();
    for line in &lines {
        let touched = touched(&columns, line);
        match &mut columns[touched.clone()] {
            [] => columns.insert(touched.start, line.span()),
            [column] => *column = column.start.min(line.left)..column.end.max(line.right),
            _ => {}
        }
    }
    // Two columns that no row fills both of are one, such as a name at the left of its figures.
    while let Some(left) = staggered_pair(rows, &columns) {
        let right = columns.remove(left + 1);
        columns[left].end = right.end;
    }
    columns
}

fn staggered_pair(rows: &[Row], columns: &[Range<f32>]) -> Option<usize> {
    let pairs = columns.len().saturating_sub(1);
    let (mut is_parted, mut is_bridged) = (vec![false; pairs], vec![false; pairs]);
    // For each column, the first and the last row that fill it.
    let mut filled = vec![(usize::MAX, 0); columns.len()];
    for (number, row) in rows.iter().enumerate().filter(|(_, row)| row.len() > 1) {
        let places: Vec<Range<usize>> = row.iter().map(|line| touched(columns, line)).collect();
        for place in places.iter().filter(|place| !place.is_empty()) {
            is_bridged[place.start..place.end - 1].fill(true);
            filled[place.clone()].iter_mut().for_each(|rows| *rows = (rows.0.min(number), number));
        }
        for pair in places.windows(2).filter(|pair| pair[0].end == pair[1].start && pair[0].end > 0)
        {
            if let Some(is_parted) = is_parted.get_mut(pair[0].end - 1) {
                *is_parted = true;
            }
        }
    }
    let is_named_by =
        |name: usize, figures: usize| filled[name].1 < filled[figures].0 && filled[name].1 < 3;
    let gap = |left: &usize| columns[left + 1].start - columns[*left].end;
    let is_one = |left: &usize| {
        !is_parted[*left]
            && (is_bridged[*left] || is_named_by(*left, left + 1) || is_named_by(left + 1, *left))
    };
    (0..pairs).filter(is_one).min_by(|a, b| gap(a).total_cmp(&gap(b)))
}

fn touched(columns: &[Range<f32>], line: &Line) -> Range<usize> {
    let first = columns.partition_point(|column| column.end <= line.left);
    first..columns.partition_point(|column| column.start < line.right).max(first)
}

/// In a header, a line names every column that it touches.
fn placed(row: &Row, columns: &[Range<f32>], is_header: bool) -> Cells {
    let mut cells: Cells = vec![Vec::new(); columns.len()];
    for line in row {
        let shared = |at: &usize| overlap(&columns[*at], &line.span());
        let touched = touched(columns, line);
        let nearest =
            || (0..columns.len()).max_by(|a, b| shared(a).total_cmp(&shared(b))).unwrap_or(0);
        // In a typewritten table, one space may part two figures.
        if touched.len() > 1
            && line.text.split(' ').count() == touched.len()
            && line.text.split(' ').all(is_figure)
        {
            for (at, figure) in touched.zip(line.text.split(' ')) {
                cells[at].push(Line { text: figure.into(), ..line.clone() });
            }
            continue;
        }
        let places = match touched.len() {
            0 => nearest()..nearest() + 1,
            _ if is_header => touched,
            _ if is_figure(&line.text) => nearest()..nearest() + 1,
            _ => touched.start..touched.start + 1,
        };
        for cell in &mut cells[places] {
            match cell.last_mut() {
                Some(last) => last.append(line.clone()),
                None => cell.push(line.clone()),
            }
        }
    }
    cells
}

fn joined(mut above: Cells, below: Cells) -> Cells {
    above.iter_mut().zip(below).for_each(|(cell, more)| cell.extend(more));
    above
}

/// What parts the rows of a table's body.
struct Spacing {
    /// The usual distance above a row, in font sizes.
    drop: f32,
    has_rule_for_each_row: bool,
}

impl Spacing {
    fn of(rows: &[Row], strips: &[Cells], ruled: &[bool]) -> Spacing {
        let starts_row = |at: &usize| rows[*at].len() > 1 && !strips[*at][0].is_empty();
        let starts = (1..rows.len()).filter(starts_row);
        let mut drops: Vec<f32> = starts.map(|at| lines::drop(&rows[at - 1], &rows[at])).collect();
        drops.sort_by(f32::total_cmp);
        let rules = ruled.iter().skip(1).filter(|is_ruled| **is_ruled).count();
        Spacing {
            drop: drops.get(drops.len() * 2 / 3).copied().unwrap_or(0.0),
            has_rule_for_each_row: rules > 1 && rules * 3 >= drops.len() * 2,
        }
    }

    /// Whether `strip`, `drop` font sizes further down, holds the next lines of the cells `above`.
    fn wraps(&self, above: &Cells, strip: &Cells, drop: f32) -> bool {
        let pairs = || above.iter().zip(strip).filter(|(_, below)| !below.is_empty());
        if pairs().any(|(cell, below)| holds_figure(cell) && holds_figure(below)) {
            return false;
        }
        let goes_on = |(cell, below): (&Vec<Line>, &Vec<Line>)| {
            cell.last().is_some_and(|last| {
                wrapping::ends_hyphenated(&last.text)
                    || below[0].text.starts_with(char::is_lowercase)
            })
        };
        let is_partial = pairs().count() < above.iter().filter(|cell| !cell.is_empty()).count();
        // A long name whose figures stand on its last line.
        let ends_name = above[1..].iter().all(Vec::is_empty) && pairs().take(1).all(goes_on);
        let is_rest =
            !has_values(strip) && is_partial && (strip[0].is_empty() || pairs().any(goes_on));
        self.has_rule_for_each_row
            || drop < 0.85
            || (drop < 1.5
                && (is_rest || ends_name || (drop < self.drop * 0.85 && !has_values(strip))))
    }
}
