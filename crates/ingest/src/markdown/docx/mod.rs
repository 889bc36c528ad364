//! Reading a Word document as it stands once its tracked changes are accepted.

mod equation;
mod margins;
mod numbering;
mod runs;
mod styles;
mod unread;

use std::collections::HashMap;
use std::mem::take;

use super::archive::Archive;
use super::blocks::Block;
use super::table::{self, Cell};
use super::xml::Element;
use super::{DAMAGED, typography};
use numbering::Numbering;
use runs::Runs;
use styles::Styles;

/// The level of a heading that is only a line in bold.
const BOLD_HEADING: usize = 6;

pub fn read(archive: &mut Archive, main_part: &str) -> Result<Vec<Block>, String> {
    let document = archive.part(main_part)?;
    let styles = archive.part("word/styles.xml")?;
    let numbering = archive.part("word/numbering.xml")?;
    let note_parts = [archive.part("word/footnotes.xml")?, archive.part("word/endnotes.xml")?];
    let styles = Styles::new(&styles);
    let mut reader = DocxReader {
        styles: &styles,
        numbering: Numbering::new(&numbering, &styles),
        note_parts: &note_parts,
        notes: Vec::new(),
        note_count: 0,
        unfinished: String::new(),
        has_title: false,
        is_in_cell: false,
        is_all_bold: true,
    };
    let [mut blocks, footers] = margins::read(archive, main_part, &styles)?;
    reader.read_blocks(document.find("body").ok_or(DAMAGED)?, &mut blocks);
    blocks.push(Block::Paragraph(take(&mut reader.unfinished)));
    blocks.append(&mut reader.notes);
    blocks.extend(footers.into_iter().chain(unread::warnings(&document)));
    let properties = archive.part("docProps/core.xml")?;
    blocks.extend(properties.find("title").map(|title| Block::Title(title.text.clone())));
    Ok(blocks)
}

struct DocxReader<'a> {
    styles: &'a Styles<'a>,
    numbering: Numbering<'a>,
    note_parts: &'a [Element],
    /// Footnotes wait for the end of their section, where they interrupt no list.
    notes: Vec<Block>,
    note_count: usize,
    /// The text of a paragraph whose end was deleted, and which the next one continues.
    unfinished: String,
    has_title: bool,
    is_in_cell: bool,
    /// Whether the current cell has had only bold text.
    is_all_bold: bool,
}

impl DocxReader<'_> {
    fn read_blocks(&mut self, outer: &Element, blocks: &mut Vec<Block>) {
        for element in &outer.children {
            match element.name.as_str() {
                "p" => self.read_paragraph(element, blocks),
                "tbl" => blocks.extend(self.read_table(element)),
                _ if runs::is_left_out(element) => {}
                _ => self.read_blocks(element, blocks),
            }
        }
    }

    fn read_paragraph(&mut self, paragraph: &Element, blocks: &mut Vec<Block>) {
        let style = self.styles.name(paragraph);
        if style.starts_with("toc ") {
            return;
        }
        let mut runs = Runs::new(self.styles, take(&mut self.unfinished), self.note_count);
        runs.read(paragraph, paragraph);
        self.note_count += runs.notes.len();
        self.is_all_bold &= runs.is_all_bold;
        let text = take(&mut runs.text);
        if ["pPr/rPr/del", "pPr/rPr/moveFrom"].iter().any(|mark| paragraph.find(mark).is_some()) {
            self.unfinished = text;
        } else if let Some(block) = self.classify(paragraph, &style, text, runs.is_all_bold) {
            if matches!(block, Block::Heading { .. }) && !self.is_in_cell {
                blocks.append(&mut self.notes);
            }
            blocks.push(block);
        }
        for (number, reference) in runs.notes {
            self.add_note(number, reference);
        }
        for text_box in runs.text_boxes {
            self.read_blocks(text_box, blocks);
        }
    }

    fn classify(
        &mut self,
        paragraph: &Element,
        style: &str,
        text: String,
        is_bold: bool,
    ) -> Option<Block> {
        // An empty paragraph takes its number too.
        let number = self.numbering.next(paragraph);
        if text.trim().is_empty() {
            return None;
        }
        self.has_title |= style == "title";
        let level = match self.styles.heading_level(paragraph) {
            _ if style == "title" => Some(1),
            Some(level) => Some(level + usize::from(self.has_title)),
            None if self.is_in_cell || number.is_some() => None,
            None => (is_bold && typography::reads_as_heading(&text)).then_some(BOLD_HEADING),
        };
        Some(match (level, number) {
            (Some(level), Some((_, marker))) => {
                Block::Heading { level, text: format!("{marker} {text}") }
            }
            (Some(level), None) => Block::Heading { level, text },
            (None, Some((depth, marker))) => Block::Item { depth, marker, text },
            (None, None) => Block::Paragraph(text),
        })
    }

    fn add_note(&mut self, number: usize, reference: &Element) {
        let kind = reference.name.trim_end_matches("Reference");
        let mut notes = self.note_parts.iter().flat_map(|part| part.all(kind));
        if let Some(note) = notes.find(|note| note.attribute("id") == reference.attribute("id")) {
            let mut runs = Runs::new(self.styles, format!("[{number}] "), 0);
            runs.read(note, note);
            self.notes.push(Block::Paragraph(runs.text));
        }
    }

    fn read_table(&mut self, table: &Element) -> Vec<Block> {
        let was_in_cell = std::mem::replace(&mut self.is_in_cell, true);
        let mut rows: Vec<Vec<Cell>> = Vec::new();
        // The cell that last began in each column, which a merged cell below repeats.
        let mut above: HashMap<usize, Cell> = HashMap::new();
        let has_styled_header = self.styles.sets_first_row_apart(table);
        for row in within(table, "tr").into_iter().filter(|row| row.find("trPr/del").is_none()) {
            let count = |element: &Element, path| element.value(path)?.parse::<u8>().ok();
            let mut column = usize::from(count(row, "trPr/gridBefore").unwrap_or(0));
            let empty = Cell { blocks: Vec::new(), columns: 1, rows: 1, stands_out: false };
            let mut cells = vec![empty.clone(); column];
            for element in within(row, "tc") {
                if element.value("tcPr/vMerge").is_none_or(|merge| merge == "restart") {
                    let mut cell = empty.clone();
                    self.is_all_bold = true;
                    self.read_blocks(element, &mut cell.blocks);
                    cell.columns = count(element, "tcPr/gridSpan").unwrap_or(1).into();
                    let fill =
                        element.find("tcPr/shd").map_or("", |shading| shading.attribute("fill"));
                    let is_shaded = !matches!(fill, "" | "auto" | "FFFFFF");
                    cell.stands_out = self.is_all_bold
                        || row.is_on("trPr/tblHeader")
                        || (rows.is_empty() && (has_styled_header || is_shaded));
                    above.insert(column, cell);
                }
                let cell = above.get(&column).unwrap_or(&empty);
                column += cell.columns;
                cells.push(cell.clone());
            }
            rows.push(cells);
        }
        self.is_in_cell = was_in_cell;
        table::from_cells(rows)
    }
}

/// The children of a name, even where a form's control wraps them.
fn within<'a>(outer: &'a Element, name: &str) -> Vec<&'a Element> {
    let found =
        |child: &'a Element| if child.name == name { vec![child] } else { within(child, name) };
    outer.children.iter().flat_map(found).collect()
}
