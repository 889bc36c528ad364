//! Telling tables without enclosing rules from running text: their rows leave the same gaps.

use std::mem::take;

use super::cells;
use super::grid::{self, Cells, Grid, overlap};
use super::layout::Item;
use super::lines::{self, Line, Row};
use super::rules::Rules;
use crate::markdown::table::{is_figure, is_year};

/// Rows of one table are no further apart than this many font sizes.
const WIDEST_ROW_GAP: f32 = 4.0;
/// No more lines than this stand alone between two rows of a table.
const MOST_LINES_BETWEEN: usize = 5;
/// A row is compared with so many of those above it.
const ROWS_COMPARED: usize = 6;

pub enum Region {
    Text(Vec<Row>),
    Table(Grid),
    /// A table only if it is the rest of one, and otherwise these rows of text.
    Rest(Grid, Vec<Row>),
}

pub fn regions(flow: Vec<Item>, rules: &Rules) -> Vec<Region> {
    let (mut regions, mut lines) = (Vec::new(), Vec::new());
    for item in flow {
        match item {
            Item::Line(line) => lines.push(line),
            Item::Table(grid) => {
                add_lines(take(&mut lines), rules, &mut regions);
                let text = (grid.rows.len() == 1).then(|| cell_by_cell(&grid));
                regions.push(match text {
                    Some(text) => Region::Rest(grid, text),
                    None => Region::Table(grid),
                });
            }
        }
    }
    add_lines(lines, rules, &mut regions);
    regions
}

fn add_lines(lines: Vec<Line>, rules: &Rules, regions: &mut Vec<Region>) {
    let rows: Vec<Row> = lines::rows(lines).into_iter().map(with_marks_joined).collect();
    let mut rest = &rows[..];
    while !rest.is_empty() {
        let start = rest.iter().position(|row| row.len() > 1).unwrap_or(rest.len());
        let end = start + table_length(&rest[start..]);
        let start = start - lines_of_header(&rest[..start], &rest[start..end]);
        regions.push(Region::Text(rest[..start].to_vec()));
        let table = rest[start..end].to_vec();
        regions.push(match cells::grid(&table, rules) {
            Some(grid) if grid.rows.len() > 1 && !is_text(&grid) => Region::Table(grid),
            Some(grid) => {
                let text =
                    if grid.rows.iter().any(has_blocks) { cell_by_cell(&grid) } else { table };
                Region::Rest(grid, text)
            }
            None => Region::Text(table),
        });
        rest = &rest[end..];
    }
}

/// Whether texts of several lines stand side by side.
fn has_blocks(row: &Cells) -> bool {
    row.iter().filter(|cell| cell.len() > 1).count() > 1
}

fn cell_by_cell(grid: &Grid) -> Vec<Row> {
    grid.rows.iter().flatten().flatten().map(|line| vec![line.clone()]).collect()
}

/// A bullet, a box to tick or a currency sign is no cell of its own.
fn with_marks_joined(row: Row) -> Row {
    let (is_pair, mut joined) = (row.len() == 2, Row::new());
    for line in row {
        let is_first = joined.len() == 1;
        let is_marked = |mark: &Line| {
            let gap = (line.left - mark.right) / line.size;
            let is_listed =
                lines::is_marker(&mark.text) && (is_pair || lines::is_bullet(&mark.text));
            (is_first && is_listed && gap < 3.5)
                || (mark.is_tick() && !line.is_tick() && gap < 1.5)
                || (matches!(&*mark.text, "$" | "€" | "£") && is_figure(&line.text))
        };
        match joined.last_mut() {
            Some(mark) if is_marked(mark) => mark.append(line),
            _ => joined.push(line),
        }
    }
    joined
}

fn has_values(row: &Row) -> bool {
    row.iter().any(|line| is_figure(&line.text) && !is_year(&line.text))
}

/// How many lines of `row` reach over a gap of `other`.
fn bridges(row: &Row, other: &Row) -> usize {
    let touched =
        |line: &Line| other.iter().filter(|it| overlap(&it.span(), &line.span()) > 0.0).count();
    row.iter().filter(|line| touched(line) > 1).count()
}

fn are_aligned(a: &Line, b: &Line) -> bool {
    let (left, right) = (a.left - b.left, a.right - b.right);
    [left, right, (left + right) / 2.0].iter().any(|distance| distance.abs() < a.size)
}

/// How many of the rows, the first of which has gaps, belong together.
fn table_length(rows: &[Row]) -> usize {
    let mut full: Vec<&Row> = Vec::from_iter(rows.first());
    let (mut length, mut usual_drop, mut is_in_body) = (full.len(), 0.0_f32, false);
    for (at, row) in rows.iter().enumerate().skip(1) {
        let (drop, last) = (lines::drop(&rows[at - 1], row), full[full.len() - 1]);
        is_in_body |= has_values(last);
        let recent = &full[full.len().saturating_sub(ROWS_COMPARED)..];
        let widest = recent.iter().max_by_key(|row| row.len()).unwrap_or(&last);
        let is_set_off = drop > (usual_drop * 1.25).max(1.7) || at > length;
        let is_below_title = full.len() == 1 && last[0].size > row[0].size * 1.3;
        if is_below_title || drop > WIDEST_ROW_GAP || at - length > MOST_LINES_BETWEEN {
            break;
        }
        if let [line] = &row[..] {
            let is_close = drop < 1.6 && !is_in_body && line.left > widest[0].right;
            let is_remark =
                drop < 1.6 && line.left > widest[0].right && line.size < last[0].size * 0.95;
            if (bridges(row, widest) > 0 && !is_close && !is_remark)
                || line.size > last[0].size * 1.15
            {
                break;
            }
            // The last row's wrapped cell.
            let is_wrapped =
                line.left > widest[0].right || line.text.starts_with(char::is_lowercase);
            if at == length && drop < 1.45 && (is_wrapped || drop < usual_drop * 0.87) {
                length = at + 1;
            }
            continue;
        }
        let clashes = bridges(row, widest) + bridges(widest, row);
        let is_bold = |row: &Row| row.iter().all(|line| line.is_bold);
        let is_names = !has_values(row) && (is_in_body || full.len() > 2);
        let is_header = is_names
            && ((is_bold(row) && (is_set_off || !is_bold(last)))
                || (is_in_body && is_set_off && drop > 2.2 && (row.len() > 2 || widest.len() < 4)));
        let is_aligned =
            |line: &&Line| recent.iter().copied().flatten().any(|it| are_aligned(it, line));
        let is_shifted =
            is_in_body && is_set_off && row.iter().filter(is_aligned).count() * 2 <= row.len();
        let is_tier = !is_in_body
            && full.len() < 4
            && drop < 2.6
            && at == length
            && row.len().max(widest.len()) > 2;
        let allowed = if is_set_off {
            row.len().min(widest.len()) / 4
        } else {
            row.len().max(widest.len()) / 2
        };
        if is_header
            || is_shifted
            || (clashes > allowed && !is_tier)
            || (clashes > 0 && widest.len() == 2 && !is_tier)
        {
            break;
        }
        if at == length {
            usual_drop = drop;
        }
        full.push(row);
        length = at + 1;
    }
    length
}

/// How many of the lines above a table are the top of a name in its header.
fn lines_of_header(above: &[Row], table: &[Row]) -> usize {
    let [first, _, ..] = table else { return 0 };
    let is_name = |(at, row): &(usize, &Row)| {
        lines::drop(row, above.get(at + 1).unwrap_or(first)) < 1.5
            && row[0].left > first[0].right
            && row[0].size < first[0].size * 1.05
            && bridges(row, first) == 0
    };
    above.iter().enumerate().rev().take(2).take_while(is_name).count()
        * usize::from(!has_values(first))
}

/// Labels with their values, a table of contents, texts side by side, justified lines, or a chart.
fn is_text(grid: &Grid) -> bool {
    let lines = || grid.rows.iter().flatten().flatten();
    let is_form =
        grid.rows.iter().filter_map(|row| row[0].last()).all(|line| line.text.ends_with(':'));
    let has_figures =
        grid.rows.iter().flat_map(|row| &row[1..]).flatten().any(|line| is_figure(&line.text));
    let runs_on = |line: &&Line| line.text.starts_with(char::is_lowercase);
    let is_justified = grid.rows.len() < 4
        && lines().filter(runs_on).count() * 3 > lines().count()
        && !has_figures;
    let last_cells = grid.rows.iter().filter_map(|row| row.last()?.last());
    let pages: Option<Vec<u16>> = last_cells.map(|line| line.text.parse().ok()).collect();
    let is_contents =
        grid.columns.len() <= 3 && pages.is_some_and(|all| all.len() > 3 && all.is_sorted());
    let filled = grid.rows.iter().flatten().filter(|cell| !cell.is_empty()).count();
    let is_scattered = filled * 2 < grid.rows.len() * grid.columns.len();
    let is_named = grid::header_rows(&grid.rows, grid.ruled_off) > 0;
    is_form
        || (!is_named
            && (is_justified
                || is_contents
                || is_scattered
                || (grid.columns.len() == 2 && !has_figures)))
}
