//! The order of reading: from top to bottom, and one column of text before the next.

use std::collections::BTreeMap;
use std::ops::Range;

use super::grid::{Grid, overlap};
use super::lines::{self, Line};
use crate::markdown::table::is_figure;

/// Lines of this many bytes are running text, and not values.
const PROSE_BYTES: usize = 28;
/// Columns of text are at least this many font sizes apart.
const NARROWEST_GUTTER: f32 = 0.6;
/// A page is cut no more often than this within one cut.
const DEEPEST_CUT: usize = 12;

pub enum Item {
    Line(Line),
    Table(Grid),
}

/// The page in parts, each of which is read from top to bottom.
pub fn flows(lines: Vec<Line>, grids: Vec<Grid>) -> Vec<Vec<Item>> {
    let lines = lines.into_iter().map(Item::Line);
    let mut items: Vec<Item> = lines.chain(grids.into_iter().map(Item::Table)).collect();
    items.sort_by(|a, b| a.heights().start.total_cmp(&b.heights().start));
    let mut flows = Vec::new();
    cut(items, 0, &mut flows);
    flows
}

impl Item {
    fn span(&self) -> Range<f32> {
        match self {
            Item::Line(line) => line.span(),
            Item::Table(grid) => grid.span(),
        }
    }

    fn heights(&self) -> Range<f32> {
        match self {
            Item::Line(line) => line.baseline - line.size * 0.7..line.baseline,
            Item::Table(grid) => grid.heights.clone(),
        }
    }

    fn line(&self) -> Option<&Line> {
        if let Item::Line(line) = self { Some(line) } else { None }
    }
}

fn cut(mut items: Vec<Item>, depth: usize, flows: &mut Vec<Vec<Item>>) {
    let Some((band, edge)) = longest_gutter(&items).filter(|_| depth < DEEPEST_CUT) else {
        return flows.push(items);
    };
    let below = items.split_off(band.end);
    let (left, right) = items.drain(band.start..).partition(|item| item.span().start < edge);
    for part in [items, left, right, below] {
        cut(part, depth + 1, flows);
    }
}

/// The items beside a gutter, and where the column to its right starts.
fn longest_gutter(items: &[Item]) -> Option<(Range<usize>, f32)> {
    let mut starts: BTreeMap<i32, (usize, f32)> = BTreeMap::new();
    for line in items.iter().filter_map(Item::line).filter(|line| !is_figure(&line.text)) {
        let (count, size) = starts.entry((line.left / 2.0).floor() as i32).or_default();
        (*count, *size) = (*count + 1, line.size);
    }
    let mut longest: Option<(Range<usize>, f32)> = None;
    for (start, (_, size)) in starts.into_iter().filter(|(_, (count, _))| *count > 1) {
        let edge = start as f32 * 2.0 - 0.5;
        let crosses = |item: &Item| {
            let span = item.span();
            span.start < edge && span.end > edge + 2.0 - size * NARROWEST_GUTTER
        };
        let mut start = 0;
        for band in items.split(crosses) {
            // What stands beside a line that crosses is no part of the columns either.
            let (above, below) = (items[..start].last(), items.get(start + band.len()));
            let is_beside = |item: &Item, other: Option<&Item>| {
                other.is_some_and(|other| overlap(&item.heights(), &other.heights()) > 0.0)
            };
            let first = start + band.iter().take_while(|item| is_beside(item, above)).count();
            let end = start + band.len()
                - band.iter().rev().take_while(|item| is_beside(item, below)).count();
            let shortest = longest.as_ref().map_or(3, |(band, _)| band.len());
            if end > first + shortest
                && let Some(found) = columns_within(&items[first..end], edge, size)
                && found.len() > shortest
            {
                longest = Some((first + found.start..first + found.end, edge));
            }
            start += band.len() + 1;
        }
    }
    longest
}

/// Where in `band` the two sides of `edge` are texts of their own. Empty lines may bound that.
fn columns_within(band: &[Item], edge: f32, size: f32) -> Option<Range<usize>> {
    let is_right = |item: &Item| item.span().start >= edge;
    if band.iter().all(is_right) {
        return None;
    }
    let mut sections: Vec<Range<usize>> = Vec::new();
    let mut bottom = f32::MIN;
    for (at, item) in band.iter().enumerate() {
        match sections.last_mut() {
            Some(section) if item.heights().start - bottom < size * 1.3 => section.end = at + 1,
            _ => sections.push(at..at + 1),
        }
        bottom = bottom.max(item.heights().end);
    }
    let has_both_sides = |section: &Range<usize>| {
        let items = &band[section.clone()];
        items.iter().any(is_right) && !items.iter().all(is_right)
    };
    sections.retain(has_both_sides);
    let whole = sections.first()?.start..sections.last()?.end;
    let are_columns = |range: &Range<usize>| {
        let (right, left): (Vec<&Item>, Vec<&Item>) =
            band[range.clone()].iter().partition(|item| is_right(item));
        are_apart(&left, &right)
    };
    if sections.len() > 1 && are_columns(&whole) {
        return Some(whole);
    }
    sections.into_iter().filter(are_columns).max_by_key(Range::len)
}

/// Whether two sides are read one after the other, and not across as the rows of a table are.
fn are_apart(left: &[&Item], right: &[&Item]) -> bool {
    let has_table = |side: &[&Item]| side.iter().any(|item| item.line().is_none());
    let has_tables = [has_table(left), has_table(right)];
    let [left, right] =
        [left, right].map(|side| Vec::from_iter(side.iter().filter_map(|item| item.line())));
    let is_text = |side: &[&Line]| share(side, |line| line.text.len() >= PROSE_BYTES) > 0.6;
    let runs_on = |side: &[&Line]| {
        is_text(side) && share(side, |line| line.text.starts_with(char::is_lowercase)) > 0.25
    };
    let last_left = left.iter().map(|line| line.order).max().unwrap_or(0);
    let first_left = left.iter().map(|line| line.order).min().unwrap_or(0);
    let is_interleaved = share(&right, |line| (first_left..last_left).contains(&line.order)) > 0.3;
    let is_paired = |line: &Line| {
        let at = left.partition_point(|other| other.middle() < line.middle() - line.size);
        left[at..]
            .iter()
            .take(8)
            .any(|other| (other.baseline - line.baseline).abs() < line.size * 0.25)
    };
    let is_marks = share(&left, |line| lines::is_marker(&line.text) || line.text.len() < 4) > 0.6;
    if has_tables.contains(&true) {
        return (has_tables[0] || left.len() > 2)
            && (has_tables[1] || right.len() > 2)
            && !is_marks;
    }
    if left.len() < 2 || right.len() < 2 || is_marks {
        return false;
    }
    if is_interleaved {
        // Columns of text that were drawn line by line across the page.
        return runs_on(&left)
            && runs_on(&right)
            && share(&right, is_paired) > 0.8
            && left.len().min(right.len()) * 5 > left.len().max(right.len()) * 4;
    }
    // Some programs draw a table a column at a time, or a form's labels before its values.
    let is_labels = share(&left, |line| line.text.ends_with(':')) > 0.5;
    let is_valued = share(&right, |line| is_figure(&line.text)) > 0.3;
    (is_text(&left) && is_text(&right))
        || runs_on(&left) && !is_valued
        || runs_on(&right) && !is_labels && left.len() > 4
        || (share(&right, is_paired) < 0.5 && !is_valued && !is_labels)
}

fn share(lines: &[&Line], is_counted: impl Fn(&Line) -> bool) -> f32 {
    lines.iter().filter(|line| is_counted(line)).count() as f32 / lines.len().max(1) as f32
}
