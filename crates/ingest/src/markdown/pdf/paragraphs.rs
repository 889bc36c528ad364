//! Joining lines into paragraphs, over the ends of columns and pages.

use std::mem::take;

use super::grid::{Grid, PlacedTable, has_values};
use super::layout;
use super::lines::{self, Line, most_usual};
use super::page::Page;
use super::tables::{self, Region};
use super::wrapping::{self, ends_sentence};
use crate::markdown::blocks::Block;

/// So many lines before and after one show where its column ends.
const NEIGHBOURS: usize = 6;
/// A column has room for at least this many characters.
const NARROWEST_COLUMN: usize = 25;

/// The type of the running text.
pub struct Body {
    pub font: usize,
    pub size: f32,
    pub is_bold: bool,
    /// From one baseline to the next, in font sizes.
    spacing: f32,
}

/// Each has the index of the page on which it starts.
pub enum FlowPart {
    Paragraph(usize, Paragraph),
    Table(usize, PlacedTable),
}

pub struct Paragraph {
    pub lines: Vec<Line>,
    /// Where the column of its last line ends.
    margin: f32,
}

impl Body {
    pub fn of<'a>(lines: impl Iterator<Item = &'a Line> + Clone) -> Body {
        let style = |line: &'a Line| ((line.size * 10.0).round() as u32, line.font, line.is_bold);
        let usual = most_usual(lines.clone().map(|line| (style(line), line.text.len())));
        let wrapped = (lines.clone().zip(lines.skip(1)))
            .filter(|(a, b)| {
                a.text.len() >= NARROWEST_COLUMN && b.baseline > a.baseline + a.size / 2.0
            })
            .filter(|(a, _)| !ends_sentence(&a.text))
            .map(|(a, b)| (((b.baseline - a.baseline) / a.size * 10.0).round() as u32, 1));
        let spacing = most_usual(wrapped).map_or(1.2, |tenths| tenths as f32 / 10.0).min(2.4);
        let (tenths, font, is_bold) = usual.unwrap_or((100, 0, false));
        Body { font, size: tenths as f32 / 10.0, is_bold, spacing }
    }

    pub fn is_larger_than(&self, line: &Line) -> bool {
        line.size < self.size * 0.93
    }
}

pub fn add_page(parts: &mut Vec<FlowPart>, page: &mut Page, number: usize, body: &Body) {
    let flows = layout::flows(take(&mut page.lines), take(&mut page.grids));
    let mut text = Vec::new();
    for region in flows.into_iter().flat_map(|flow| tables::regions(flow, &page.rules)) {
        let is_rest = |grid: &Grid| {
            let is_at_top = matches!(parts.last(), Some(FlowPart::Table(start, _)) if *start < number)
                && text.is_empty();
            let is_lone_row = text.len() <= 1
                && grid.columns.len() > 2
                && grid.rows.len() == 1
                && has_values(&grid.rows[0]);
            let before = continued_table(parts, body).filter(|_| is_at_top || is_lone_row);
            before.is_some_and(|before| grid.places_in(before).is_some())
        };
        let grid = match region {
            Region::Table(grid) => grid,
            Region::Rest(grid, _) if is_rest(&grid) => grid,
            Region::Text(rows) | Region::Rest(_, rows) => {
                text.extend(rows.into_iter().filter_map(lines::flatten));
                continue;
            }
        };
        add_text(parts, take(&mut text), number, body);
        parts.push(FlowPart::Table(number, grid.into_table(continued_table(parts, body))));
    }
    add_text(parts, text, number, body);
}

/// The table that a page's end or a wide subtitle may have cut in two.
fn continued_table<'a>(parts: &'a [FlowPart], body: &Body) -> Option<&'a PlacedTable> {
    let is_subtitle = |part: &&FlowPart| {
        matches!(part, FlowPart::Paragraph(_, between) if between.lines.len() == 1
            && between.lines[0].size <= body.size * 1.3
            && !between.lines[0].text.ends_with(['.', '!', '?']))
    };
    let between = parts.iter().rev().take(2).take_while(is_subtitle).count();
    match parts[..parts.len() - between].last()? {
        FlowPart::Table(_, table) => Some(table),
        FlowPart::Paragraph(..) => None,
    }
}

/// The paragraphs of lines that were set aside, in the order in which they were drawn.
pub fn notes(lines: Vec<Line>, body: &Body) -> Vec<Block> {
    let rows = lines.chunk_by(|a, b| a.is_level_with(b) && a.right <= b.left);
    let mut parts = Vec::new();
    add_text(&mut parts, rows.filter_map(|row| lines::flatten(row.to_vec())).collect(), 0, body);
    let block = |part| match part {
        FlowPart::Paragraph(_, paragraph) => Block::Paragraph(wrapping::join(&paragraph.lines)),
        FlowPart::Table(_, placed) => Block::Table(placed.table),
    };
    parts.into_iter().map(block).collect()
}

fn add_text(parts: &mut Vec<FlowPart>, lines: Vec<Line>, page: usize, body: &Body) {
    let margins: Vec<f32> = (0..lines.len()).map(|at| margin(&lines, at)).collect();
    for (line, margin) in lines.into_iter().zip(margins) {
        match parts.last_mut() {
            Some(FlowPart::Paragraph(start, paragraph))
                if paragraph.goes_on_with(&line, *start < page, body) =>
            {
                paragraph.lines.push(line);
                paragraph.margin = margin;
            }
            _ => parts.push(FlowPart::Paragraph(page, Paragraph { lines: vec![line], margin })),
        }
    }
}

/// Where the column of a line ends, going by its neighbours in like type.
fn margin(lines: &[Line], at: usize) -> f32 {
    let own = &lines[at];
    let near = &lines[at.saturating_sub(NEIGHBOURS)..lines.len().min(at + NEIGHBOURS + 1)];
    let is_alike = |line: &&Line| {
        line.left < own.right && own.left < line.right && line.size < own.size * 1.15
    };
    near.iter().filter(is_alike).map(|line| line.right).fold(own.right, f32::max)
}

impl Paragraph {
    fn goes_on_with(&self, line: &Line, is_on_later_page: bool, body: &Body) -> bool {
        let Some(last) = self.lines.last() else { return false };
        if line.starts_raised || line.hangs || self.is_followed_by_item(last, line) {
            return false;
        }
        let drop = (line.baseline - last.baseline) / last.size.max(line.size);
        if (line.size / last.size - 1.0).abs() > 0.12 || drop > body.spacing * 2.0 {
            return false;
        }
        let is_open = !ends_sentence(&last.text);
        let is_lowercase = line.text.starts_with(char::is_lowercase);
        let is_other_type = last.has_one_font && line.has_one_font && last.font != line.font;
        let is_full = self.is_full_before(last, line);
        let is_long = is_full || last.text.len() > 2 * NARROWEST_COLUMN;
        if wrapping::ends_hyphenated(&last.text)
            || (is_long && is_open && is_lowercase && !is_other_type)
        {
            return true;
        }
        let starts_afresh = !is_open && !is_lowercase;
        let is_heading_or_after = is_other_type && (self.lines.len() == 1 || starts_afresh);

        let is_numbered =
            line.text.split(' ').next().is_some_and(|word| word.parse::<u8>().is_ok());
        // A paragraph is cited by its first page, so on a later page it ends at the first chance.
        let ends_here = is_heading_or_after || (starts_afresh && (is_on_later_page || is_numbered));
        // Justified text is spread too, but no row of a form ends with "von" or a comma.
        let last_word = last.text.rsplit(' ').next().unwrap_or_default();
        let needs_more = last_word.ends_with(',')
            || (last_word.len() > 2 && last_word.chars().all(char::is_lowercase));
        let is_row = (last.is_spread && !needs_more) || (line.is_spread && !is_open);
        is_full && drop < body.spacing * 1.2 && !ends_here && !is_row
    }

    /// "bis zum" above "30. April" starts no list, nor does a dash within a sentence.
    fn is_followed_by_item(&self, last: &Line, line: &Line) -> bool {
        let Some((marker, _)) = line.marker() else { return false };
        let number = |marker: &str| marker.trim_matches(['(', '.', ')']).parse::<u8>().ok();
        let first = &self.lines[0];
        let is_sibling = first.marker().is_some_and(|(own, _)| {
            number(own).map(|own| own + 1) == number(marker)
                && (line.left - first.left).abs() < line.size
        });
        is_sibling || ends_sentence(&last.text) || !(marker == "–" || number(marker).is_some())
    }

    /// Whether the next line's first word had no room on this one.
    fn is_full_before(&self, last: &Line, next: &Line) -> bool {
        let characters = next.text.chars().count().max(1);
        // A number and its unit are often kept together.
        let mut words = next.text.split(' ').map(|word| word.chars().count());
        let first = words.next().unwrap_or(0);
        let unbroken = if first <= 4 { first + 1 + words.next().unwrap_or(0) } else { first };
        let width = (next.right - next.left) / characters as f32 * (unbroken + 1) as f32;
        self.margin - last.left > last.size * NARROWEST_COLUMN as f32 / 2.0
            && last.right + width * 1.2 + last.size > self.margin
    }
}
