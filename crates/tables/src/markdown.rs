//! The tables in a document's Markdown.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use senn_core::limits;
use senn_core::text::shorten;

use crate::{Cell, FileTable, Known, Row, Sheet, SheetPart, find};

/// The parser needs up to fifty times the memory of its input.
const LONGEST_BLOCK_BYTES: usize = 4_000_000;
const LONGEST_TITLE_CHARS: usize = 120;

/// The tables of `markdown`. One that goes on under the same headings, as on the next page, is one.
pub fn tables_in(markdown: &str, file_name: &str, known: Known) -> Vec<FileTable> {
    let (mut grids, mut cells) = (Vec::<(Vec<String>, Vec<Row>)>::new(), 0);
    let (mut heading, mut lead_in, mut is_apart) = (None, None, false);
    let markdown = markdown.replace("\r\n", "\n");
    for block in markdown.split("\n\n").filter(|block| block.len() <= LONGEST_BLOCK_BYTES) {
        if let Some(line) = block.lines().rfind(|line| line.starts_with('#')) {
            (heading, lead_in, is_apart) = (Some(line.trim_start_matches('#')), None, true);
        }
        let found = if block.contains('|') { grids_in(block) } else { Vec::new() };
        if found.is_empty()
            && !block.starts_with(['#', '<'])
            && block.contains(char::is_alphanumeric)
        {
            lead_in = Some(block).filter(|line| line.len() <= LONGEST_TITLE_CHARS);
        }
        for mut rows in found {
            cells += rows.iter().map(|row| row.cells.len()).sum::<usize>();
            let goes_on = |earlier: &[Row]| rows[0].is_bold && earlier[0].cells == rows[0].cells;
            match grids.last_mut().filter(|(_, earlier)| !is_apart && goes_on(earlier)) {
                _ if cells > limits::CELLS => {}
                Some((_, earlier)) => earlier.extend(rows.drain(1..)),
                None => {
                    let titles = [heading, lead_in.take()].into_iter().flatten();
                    grids.push((
                        titles
                            .map(|it| shorten(it.replace('\\', "").trim(), LONGEST_TITLE_CHARS))
                            .collect(),
                        rows,
                    ));
                }
            }
            is_apart = false;
        }
    }
    let tables = grids.into_iter().flat_map(|(titles, rows)| {
        let title = |text| Row { cells: vec![(0, Cell::Text(text))], ..Row::default() };
        let mut rows: Vec<_> = titles.into_iter().map(title).chain(rows).collect();
        rows.iter_mut().zip(1..).for_each(|(row, number)| row.number = number);
        find(Sheet { rows, ..Sheet::default() }, file_name, known)
    });
    tables.filter_map(SheetPart::into_table).filter(|table| table.is_usable()).collect()
}

/// The rows of each table. Headings, unless they are all empty, are the first, and bold.
fn grids_in(block: &str) -> Vec<Vec<Row>> {
    let (mut grids, mut rows, mut cells, mut text) =
        (Vec::new(), Vec::new(), Vec::new(), String::new());
    for event in Parser::new_ext(block, Options::ENABLE_TABLES) {
        match event {
            Event::Start(Tag::TableCell) => text.clear(),
            Event::Text(part) | Event::Code(part) => text.push_str(&part),
            Event::InlineHtml(_) => text.push(' '),
            Event::End(TagEnd::TableCell) => cells.push(std::mem::take(&mut text)),
            Event::End(end @ (TagEnd::TableHead | TagEnd::TableRow)) => {
                let filled = cells
                    .drain(..)
                    .enumerate()
                    .filter(|(_, text): &(_, String)| !text.trim().is_empty());
                let cells: Vec<_> = filled.map(|(place, text)| (place, Cell::Text(text))).collect();
                rows.extend((!cells.is_empty()).then(|| Row {
                    cells,
                    is_bold: end == TagEnd::TableHead,
                    ..Row::default()
                }));
            }
            Event::End(TagEnd::Table) if !rows.is_empty() => grids.push(std::mem::take(&mut rows)),
            _ => {}
        }
    }
    grids
}
