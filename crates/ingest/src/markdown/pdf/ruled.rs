//! Tables whose cells are enclosed by rules.

use std::collections::BTreeMap;
use std::ops::Range;

use super::grid::{Cells, Grid, has_values, holds_figure, overlap};
use super::lines::{self, Line};
use super::rules::{self, Rule, Rules, SLACK};
use crate::markdown::table::is_figure;

/// More cells than this on one page are squared paper or a chart.
const MOST_CELLS: usize = 20_000;
/// A cell of more lines than this frames a text.
const MOST_CELL_LINES: usize = 30;
/// In points.
const NARROWEST_COLUMN: f32 = 12.0;

/// A line of turned text, with where its middle is on the page.
pub type Turned = ((f32, f32), Line);

/// Rules that meet each other. The edges of its columns and rows are in order.
struct Lattice<'a> {
    rules: &'a Rules,
    columns: Vec<f32>,
    rows: Vec<f32>,
}

/// Takes out the text that stands in ruled tables, and returns these.
pub fn take_tables(lines: &mut Vec<Line>, turned: &mut Vec<Turned>, rules: &Rules) -> Vec<Grid> {
    let mut grids = Vec::new();
    let parts: Vec<Lattice> = lattices(rules).iter().flat_map(|it| it.parts(lines)).collect();
    for lattice in parts {
        let place = |line: &Line| {
            lattice.place(line.left + line.size.min(line.right - line.left) / 2.0, line.middle())
        };
        let mut bands = vec![Vec::new(); lattice.rows.len() - 1];
        for line in lines.iter() {
            if let Some((row, _)) = place(line) {
                bands[row].push(line.clone());
            }
        }
        for ((x, y), line) in turned.iter() {
            if let Some((row, _)) = lattice.place(*x, *y) {
                // Below each other in the order in which they are read.
                let baseline = lattice.rows[row] + line.size * (1 + bands[row].len()) as f32 / 8.0;
                let baseline = baseline.min(lattice.rows[row + 1]);
                bands[row].push(Line { left: *x, right: *x, baseline, size: 1.0, ..line.clone() });
            }
        }
        if let Some(mut grid) = lattice.fill(bands) {
            lines.retain(|line| place(line).is_none());
            turned.retain(|((x, y), _)| lattice.place(*x, *y).is_none());
            take_header_above(&mut grid, lines);
            grids.push(grid);
        }
    }
    grids
}

/// A header may stand above the rules: lines without figures, each over one column.
fn take_header_above(grid: &mut Grid, lines: &mut Vec<Line>) {
    if !grid.rows.first().is_some_and(has_values) {
        return;
    }
    let is_above = |line: &Line| {
        line.middle() < grid.heights.start && overlap(&line.span(), &grid.span()) > 0.0
    };
    let column = |line: &Line| {
        let fits = |it: &Range<f32>| it.start - SLACK < line.left && line.right < it.end + SLACK;
        grid.columns.iter().position(fits).filter(|_| !is_figure(&line.text))
    };
    let mut header: Cells = vec![Vec::new(); grid.columns.len()];
    let mut top = grid.heights.start;
    for row in
        lines::rows(lines.iter().filter(|line| is_above(line)).cloned().collect()).into_iter().rev()
    {
        let columns: Option<Vec<usize>> = row.iter().map(column).collect();
        let Some(columns) = columns.filter(|_| top - row[0].baseline < row[0].size) else { break };
        top = row.iter().map(|line| line.baseline - line.size * 0.7).fold(top, f32::min);
        row.into_iter().zip(columns).rev().for_each(|(line, at)| header[at].insert(0, line));
    }
    if header.iter().filter(|cell| !cell.is_empty()).count() * 2 > header.len() {
        lines.retain(|line| !is_above(line) || line.baseline < top);
        grid.rows.insert(0, header);
        (grid.ruled_off, grid.heights.start) = (1, top);
    }
}

/// Smallest first, so that a table in a frame keeps its own text.
fn lattices(rules: &Rules) -> Vec<Lattice<'_>> {
    let mut parents: Vec<usize> = (0..rules.level.len() + rules.upright.len()).collect();
    let root = |parents: &mut [usize], mut at: usize| {
        while parents[at] != at {
            parents[at] = parents[parents[at]];
            at = parents[at];
        }
        at
    };
    let loosened = |span: &Range<f32>| span.start - SLACK * 1.5..span.end + SLACK * 1.5;
    for (number, upright) in (rules.level.len()..).zip(&rules.upright) {
        for level in rules::within(&rules.level, loosened(&upright.span)) {
            if loosened(&rules.level[level].span).contains(&upright.at) {
                let joined = root(&mut parents, level);
                parents[joined] = root(&mut parents, number);
            }
        }
    }
    let mut groups: BTreeMap<usize, [Vec<&Rule>; 2]> = BTreeMap::new();
    for (number, rule) in rules.level.iter().chain(&rules.upright).enumerate() {
        let kind = usize::from(number >= rules.level.len());
        groups.entry(root(&mut parents, number)).or_default()[kind].push(rule);
    }
    let groups =
        groups.values().filter(|[level, upright]| !level.is_empty() && !upright.is_empty());
    let lattice = |[level, upright]: &[Vec<&Rule>; 2]| Lattice {
        rules,
        columns: edges(upright, level),
        rows: edges(level, upright),
    };
    let cells = |lattice: &Lattice| lattice.columns.len() * lattice.rows.len();
    let is_table =
        |it: &Lattice| it.columns.len() > 2 && it.rows.len() > 1 && cells(it) < MOST_CELLS;
    let mut lattices: Vec<Lattice> = groups.map(lattice).filter(is_table).collect();
    lattices.sort_by_key(|it| (it.rows[it.rows.len() - 1] - it.rows[0]) as u32);
    lattices
}

/// Where `rules` stand, and where those `across` them end, as a table needs no frame.
fn edges(rules: &[&Rule], across: &[&Rule]) -> Vec<f32> {
    let start = across.iter().map(|rule| rule.span.start).fold(f32::MAX, f32::min);
    let end = across.iter().map(|rule| rule.span.end).fold(f32::MIN, f32::max);
    let mut edges: Vec<f32> = rules.iter().map(|rule| rule.at).chain([start, end]).collect();
    edges.sort_by(f32::total_cmp);
    edges.dedup_by(|next, kept| *next - *kept < SLACK * 2.0);
    edges
}

fn middle(edges: &[f32], at: usize) -> f32 {
    (edges[at] + edges[at + 1]) / 2.0
}

impl<'a> Lattice<'a> {
    /// The row and column of a point.
    fn place(&self, x: f32, y: f32) -> Option<(usize, usize)> {
        let between = |edges: &[f32], at: f32| {
            edges
                .partition_point(|edge| *edge <= at)
                .checked_sub(1)
                .filter(|it| it + 1 < edges.len())
        };
        between(&self.rows, y).zip(between(&self.columns, x))
    }

    fn has_left_edge(&self, row: usize, column: usize) -> bool {
        let edge = self.columns[column];
        rules::crosses(&self.rules.upright, edge - 0.1..edge + SLACK * 2.0, middle(&self.rows, row))
    }

    fn has_top_edge(&self, row: usize, column: usize) -> bool {
        let edge = self.rows[row];
        rules::crosses(
            &self.rules.level,
            edge - 0.1..edge + SLACK * 2.0,
            middle(&self.columns, column),
        )
    }

    /// The columns of the cell at a place.
    fn merged_columns(&self, row: usize, column: usize) -> Range<usize> {
        let (count, is_edge) = (self.columns.len() - 1, |at: &usize| self.has_left_edge(row, *at));
        (1..=column).rfind(is_edge).unwrap_or(0)..(column + 1..count).find(is_edge).unwrap_or(count)
    }

    /// Its tables. A row that spans it is left to the text if it is at an end, or above a new header.
    fn parts(&self, lines: &[Line]) -> Vec<Lattice<'a>> {
        let (count, width) = (self.rows.len() - 1, self.columns.len() - 1);
        let is_one_cell = |row: &usize| self.merged_columns(*row, 0).len() == width;
        let is_names = |row: usize| {
            let is_in_row = |line: &&Line| {
                self.place(line.left + 1.0, line.middle()).is_some_and(|it| it.0 == row)
            };
            let names = || lines.iter().filter(is_in_row);
            names().count() > 1 && !names().any(|line| line.text.contains(char::is_numeric))
        };
        let has_figures = lines
            .iter()
            .any(|line| is_figure(&line.text) && self.place(line.right, line.middle()).is_some());
        let rows: Vec<usize> = (0..count).collect();
        let parts = rows.split(|row| has_figures && is_one_cell(row) && is_names(row + 1));
        let part = |rows: &[usize]| {
            let first = *rows.iter().find(|row| !is_one_cell(row))?;
            let last = *rows.iter().rfind(|row| !is_one_cell(row))?;
            let is_edge = |at: &usize| {
                [0, width].contains(at) || (first..=last).any(|row| self.has_left_edge(row, *at))
            };
            let columns = (0..=width).filter(is_edge).map(|at| self.columns[at]).collect();
            Some(Lattice { rules: self.rules, columns, rows: self.rows[first..last + 2].to_vec() })
        };
        parts.filter_map(part).collect()
    }

    /// The table of the lines between each two level edges, unless these are no table.
    fn fill(&self, bands: Vec<Vec<Line>>) -> Option<Grid> {
        let mut cells: Vec<Cells> = Vec::new();
        let (mut count, mut crowded) = (0, 0);
        for (row, band) in bands.into_iter().enumerate() {
            let mut filled: Cells = vec![Vec::new(); self.columns.len() - 1];
            let is_heading = cells.iter().all(|above| !has_values(above))
                && row < 3
                && !band
                    .iter()
                    .skip(1)
                    .any(|line| is_figure(&line.text) && line.text.contains(['.', ',']));
            let is_alone = lines::rows(band.clone()).iter().all(|row| row.len() == 1);
            let band_lines = band.clone();
            for line in lines::rows(band).into_iter().flatten() {
                count += 1;
                for column in
                    self.columns_of(row, &line, &band_lines, is_heading && !(is_alone && row > 0))
                {
                    match filled[column].last_mut() {
                        Some(last) if last.is_level_with(&line) && last.right < line.left => {
                            crowded +=
                                usize::from(is_figure(&line.text) && last.text.chars().count() > 1);
                            last.append(line.clone());
                        }
                        _ => filled[column].push(line.clone()),
                    }
                }
            }
            cells.push(filled);
        }
        // If many cells hold a figure beside a text, the rules part only groups of columns, and the
        // table is better read by its gaps.
        if crowded * 10 > count {
            return None;
        }
        let is_tiered =
            |row: &usize| (0..self.columns.len() - 1).any(|at| !self.has_top_edge(*row, at));
        let tiers = 1 + (1..cells.len()).take_while(is_tiered).count();
        let tiers =
            cells[..tiers].iter().filter(|row| row.iter().any(|cell| !cell.is_empty())).count();
        self.repeat_merged_rows(&mut cells);
        let mut rows: Vec<Cells> = cells.into_iter().flat_map(split_band).collect();
        let mut columns: Vec<_> = self.columns.windows(2).map(|pair| pair[0]..pair[1]).collect();
        drop_idle_columns(&mut rows, &mut columns);

        let filled = |row: &Cells| row.iter().filter(|cell| !cell.is_empty()).count();
        // A header may be ruled above a body that is not.
        let is_labelled = rows.len() > 2 && rows.iter().all(|row| !row[0].is_empty());
        let is_table = (is_labelled
            || rows.iter().filter(|row| filled(row) > 1).count() * 3 >= rows.len().max(1))
            && (rows.iter().any(has_values)
                || (rows.len() > tiers
                    && !rows.iter().flatten().flatten().all(|line| line.is_bold)))
            && rows.iter().flatten().all(|cell| cell.len() <= MOST_CELL_LINES);
        let heights = self.rows[0]..self.rows[self.rows.len() - 1];
        let heads_several = (1..self.columns.len() - 1).any(|at| !self.has_left_edge(0, at));
        let ruled_off = if tiers > 1 && heads_several { tiers } else { 0 };
        is_table.then_some(Grid { columns, rows, ruled_off, heights })
    }

    /// A line in a merged cell speaks for all its columns if it heads them or is centred on them.
    fn columns_of(&self, row: usize, line: &Line, band: &[Line], is_heading: bool) -> Range<usize> {
        let start = line.left + line.size.min(line.right - line.left) / 2.0;
        let own = self.place(start, middle(&self.rows, row)).map_or(0, |(_, column)| column);
        let merged = self.merged_columns(row, own);
        if merged.len() == 1 {
            return merged;
        }
        let span = self.columns[merged.start]..self.columns[merged.end];
        let shares_cell = band.iter().any(|other| {
            overlap(&other.span(), &span) > 0.0
                && overlap(&other.span(), &line.span()) < 0.0
                && other.is_level_with(line)
        });
        let is_centred = (line.left + line.right - span.start - span.end).abs() < line.size
            && line.left - span.start > line.size;
        let is_subtitle = merged.len() == self.columns.len() - 1;
        match (shares_cell, is_subtitle) {
            (false, true) if !is_figure(&line.text) => 0..1,
            (false, false) if is_heading || is_centred => merged,
            _ => own..own + 1,
        }
    }

    /// A cell that reaches over several rows is repeated in each, unless it lists one text for each.
    fn repeat_merged_rows(&self, cells: &mut [Cells]) {
        let rows: Vec<usize> = (0..cells.len()).collect();
        let is_blank: Vec<bool> = cells.iter().map(|row| row.iter().all(Vec::is_empty)).collect();
        for (column, _) in self.columns.windows(2).enumerate() {
            for merged in rows.chunk_by(|_, below| !self.has_top_edge(*below, column)) {
                let text: Vec<Line> =
                    merged.iter().flat_map(|row| cells[*row][column].clone()).collect();
                let is_list =
                    merged.len() > 2 && merged.iter().all(|row| !cells[*row][column].is_empty());
                let is_one_text = text.windows(2).all(|pair| {
                    pair[1].baseline - pair[0].baseline < pair[1].size * 2.0 && !holds_figure(pair)
                });
                if merged.len() > 1 && is_one_text && !is_list {
                    let shown = merged.iter().filter(|row| !is_blank[**row]);
                    shown.for_each(|row| cells[*row][column].clone_from(&text));
                }
            }
        }
    }
}

/// The rows between two rules. There are several if figures stand below figures.
fn split_band(band: Cells) -> Vec<Cells> {
    let is_stack = |cell: &&Vec<Line>| cell.iter().filter(|line| is_figure(&line.text)).count() > 1;
    let Some(stack) = band.iter().filter(is_stack).max_by_key(|cell| cell.len()) else {
        return if band.iter().all(Vec::is_empty) { Vec::new() } else { vec![band] };
    };
    // A figure starts a row if another cell has text at the same height.
    let has_neighbour = |line: &&Line| {
        let is_level = |other: &&Line| (other.baseline - line.baseline).abs() < line.size * 0.3;
        is_figure(&line.text) && band.iter().flatten().filter(is_level).count() > 1
    };
    let starts: Vec<f32> =
        stack.iter().filter(has_neighbour).map(|line| line.baseline - line.size * 0.7).collect();
    // Figures below each other beside a single name are one cell, and not several rows.
    let is_named_once = band[0].len() == 1 && band.iter().filter(is_stack).count() == 1;
    let is_list = starts.len() * 3 > stack.len() * 2 && !is_named_once;
    if starts.len() < 2 || !is_list {
        return vec![band];
    }
    let mut rows: Vec<Cells> = vec![vec![Vec::new(); band.len()]; starts.len() + 1];
    for (column, cell) in band.into_iter().enumerate() {
        for line in cell {
            rows[starts.partition_point(|start| *start <= line.baseline)][column].push(line);
        }
    }
    rows.retain(|row| row.iter().any(|cell| !cell.is_empty()));
    rows
}

/// Double rules, and rules that are out of line, leave columns without a text of their own.
fn drop_idle_columns(rows: &mut [Cells], columns: &mut Vec<Range<f32>>) {
    let is_same =
        |a: &[Line], b: &[Line]| a.first().zip(b.first()).is_some_and(|(a, b)| a.left == b.left);
    for at in (0..columns.len()).rev() {
        let is_repeat = |row: &Cells| {
            [at.wrapping_sub(1), at + 1]
                .iter()
                .filter_map(|it| row.get(*it))
                .any(|it| is_same(&row[at], it))
        };
        let is_gap =
            columns[at].end - columns[at].start < NARROWEST_COLUMN || rows.iter().any(is_repeat);
        if is_gap
            && columns.len() > 1
            && rows.iter().all(|row| row[at].is_empty() || is_repeat(row))
        {
            rows.iter_mut().for_each(|row| drop(row.remove(at)));
            columns.remove(at);
        }
    }
}
