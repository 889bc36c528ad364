//! Two tables that stand side by side, with an empty column between them.

use std::collections::{BTreeSet, HashSet};

use super::header::Header;
use crate::Row;

/// The first place of a second table to the right, if there is one.
pub fn border(header: &Header, rows: &[Row]) -> Option<usize> {
    let filled = rows.iter().flat_map(|row| row.cells.iter().map(|(place, _)| *place));
    let places: BTreeSet<_> = filled.chain(header.headings.keys().copied()).collect();
    let places = Vec::from_iter(places);
    let mut gaps =
        (2..places.len().saturating_sub(1)).filter(|&at| places[at - 1] + 1 < places[at]);
    gaps.find(|&at| are_apart(header, rows, places[at])).map(|at| places[at])
}

/// Whether an empty column separates two tables, and is not just a gap in one. It does if the right
/// side repeats the left's headings, has none, or is a block of another length.
fn are_apart(header: &Header, rows: &[Row], border: usize) -> bool {
    let left: HashSet<_> = header.headings.range(..border).map(|(_, heading)| heading).collect();
    let mut right = header.headings.range(border..).peekable();
    let has_headings = right.peek().is_some();
    if has_headings && right.all(|(_, heading)| left.contains(heading)) {
        return true;
    }
    let count = |row: &Row, is_right| {
        row.cells.iter().filter(|(at, _)| (*at >= border) == is_right).count()
    };
    let length = |is_right| rows.iter().take_while(|row| count(row, is_right) > 0).count();
    let wide = rows.iter().filter(|row| count(row, true) > 1).count();
    let is_solid = rows[length(true)..].iter().all(|row| count(row, true) == 0);
    wide > 1 && (!has_headings || (is_solid && length(true) != length(false)))
}

pub fn split(rows: impl Iterator<Item = Row>, border: usize) -> [Vec<Row>; 2] {
    let mut sides = [Vec::new(), Vec::new()];
    for mut row in rows {
        let right = row.cells.split_off(row.cells.partition_point(|(place, _)| *place < border));
        let right = Row { cells: right, ..row.clone() };
        for (side, half) in sides.iter_mut().zip([row, right]) {
            side.extend(Some(half).filter(|half| !half.cells.is_empty()));
        }
    }
    sides
}
