//! Reading an OpenDocument text as it stands once its tracked changes are accepted.

use std::collections::HashMap;

use senn_core::messages;
use senn_core::text::is_one_of;

use super::archive::Archive;
use super::blocks::Block;
use super::picture::{LARGE_PICTURES, LARGE_SQUARE_CM};
use super::table::{self, Cell};
use super::xml::Element;
use super::{DAMAGED, symbols, typography};

const LEFT_OUT: &str = "tracked-changes annotation table-of-content forms title desc binary-data";
const LONGEST_STYLE_CHAIN: usize = 16;
const MOST_REPEATS: usize = 64;
const LEVELS: usize = 10;
/// The level of a heading that is only a line in bold.
const BOLD_HEADING: usize = 6;

pub fn read(archive: &mut Archive) -> Result<Vec<Block>, String> {
    let (content, shared) = (archive.part("content.xml")?, archive.part("styles.xml")?);
    let text = content.find("body/text").ok_or(DAMAGED)?;
    let styles = [shared.find("styles"), content.find("automatic-styles")].into_iter().flatten();
    let controls = text.all("forms").flat_map(|forms| &forms.children).flat_map(|it| &it.children);
    let mut reader = OdtReader {
        styles: styles.flat_map(|all| &all.children).map(|it| (it.attribute("name"), it)).collect(),
        controls: controls.map(|control| (control.attribute("id"), control)).collect(),
        ..OdtReader::default()
    };
    let mut blocks = Vec::new();
    reader.read_blocks(text, &mut blocks);
    blocks.append(&mut reader.notes);
    let properties = archive.part("meta.xml")?;
    blocks.extend(properties.find("meta/title").map(|title| Block::Title(title.text.clone())));
    Ok(blocks)
}

#[derive(Default)]
struct OdtReader<'a> {
    styles: HashMap<&'a str, &'a Element>,
    controls: HashMap<&'a str, &'a Element>,
    /// The last number at each level, for each style of list.
    counters: HashMap<&'a str, [usize; LEVELS]>,
    /// The style and the depth of the list that is open.
    list: Option<(&'a str, usize)>,
    /// The marker of an item whose text is still to come.
    marker: Option<String>,
    /// Footnotes and warnings, which follow the text.
    notes: Vec<Block>,
    frames: Vec<&'a Element>,
    has_light_type: bool,
    is_in_cell: bool,
}

impl<'a> OdtReader<'a> {
    fn read_blocks(&mut self, outer: &'a Element, blocks: &mut Vec<Block>) {
        for element in &outer.children {
            match element.name.as_str() {
                name if is_one_of(LEFT_OUT, name) || element.attribute("display") == "none" => {}
                "p" | "h" => self.read_paragraph(element, blocks),
                "list" => self.read_list(element, blocks),
                "object" | "object-ole" => {
                    self.notes.push(Block::Unread(messages::UNREAD_FORMULA.into()));
                }
                "image" if is_large(outer) => self.notes.push(Block::Unread(LARGE_PICTURES.into())),
                "table" => {
                    let mut rows = Vec::new();
                    self.read_rows(element, &mut rows);
                    blocks.extend(table::from_cells(rows));
                }
                _ => self.read_blocks(element, blocks),
            }
        }
    }

    fn read_paragraph(&mut self, paragraph: &'a Element, blocks: &mut Vec<Block>) {
        let (mut text, had_light_type) = (String::new(), std::mem::take(&mut self.has_light_type));
        self.read_text(paragraph, &mut vec![paragraph.attribute("style-name")], &mut text);
        let is_title =
            self.chain(paragraph.attribute("style-name")).any(|it| it.attribute("name") == "Title");
        let is_bold =
            !self.has_light_type && !self.is_in_cell && typography::reads_as_heading(&text);
        self.has_light_type |= had_light_type;
        let level =
            paragraph.attribute("outline-level").parse::<usize>().unwrap_or(1).clamp(1, LEVELS);
        blocks.extend(match self.marker.take() {
            _ if text.trim().is_empty() => None,
            marker if paragraph.name == "h" => {
                let number = marker.or_else(|| self.next_marker("Outline", level - 1, None));
                Some(Block::Heading {
                    level,
                    text: format!("{} {text}", number.unwrap_or_default()),
                })
            }
            Some(marker) => {
                Some(Block::Item { depth: self.list.map_or(0, |it| it.1), marker, text })
            }
            None if is_title => Some(Block::Heading { level: 1, text }),
            None if is_bold => Some(Block::Heading { level: BOLD_HEADING, text }),
            None => Some(Block::Paragraph(text)),
        });
        for frame in std::mem::take(&mut self.frames) {
            self.read_blocks(frame, blocks);
        }
    }

    /// `styles` are those of the paragraph and of each span around the text.
    fn read_text(&mut self, outer: &'a Element, styles: &mut Vec<&'a str>, text: &mut String) {
        let mut written = 0;
        for element in &outer.children {
            self.push(&outer.text[written..element.offset], styles, text);
            written = element.offset;
            match element.name.as_str() {
                name if is_one_of(LEFT_OUT, name) => {}
                "s" | "tab" => text.push(' '),
                "line-break" => text.push('\n'),
                "frame" | "custom-shape" | "g" => self.frames.push(element),
                "control" => {
                    text.extend(self.controls.get(element.attribute("control")).map(|it| shown(it)))
                }
                "note" => {
                    let mark =
                        format!("[{}]", element.find("note-citation").map_or("", |it| &it.text));
                    let (mut note, marker) =
                        (vec![Block::Paragraph(mark.clone())], self.marker.take());
                    self.read_blocks(element, &mut note);
                    self.marker = marker;
                    let note: Vec<String> = note.into_iter().map(Block::into_text).collect();
                    self.notes.push(Block::Paragraph(note.join(" ")));
                    text.extend([" ", &mark]);
                }
                _ => {
                    styles.push(element.attribute("style-name"));
                    self.read_text(element, styles, text);
                    styles.pop();
                }
            }
        }
        self.push(&outer.text[written..], styles, text);
    }

    fn push(&mut self, piece: &str, styles: &[&'a str], text: &mut String) {
        let property = |name: &str| {
            let styles = styles.iter().rev().flat_map(|style| self.chain(style));
            let mut values =
                styles.filter_map(|style| Some(style.find("text-properties")?.attribute(name)));
            values.find(|value| !value.is_empty()).unwrap_or_default()
        };
        if piece.is_empty()
            || property("display") == "none"
            || !matches!(property("text-line-through-style"), "" | "none")
        {
            return;
        }
        let font = property("font-name");
        let shown: String = piece
            .chars()
            .map(|c| if c == '\n' { ' ' } else { symbols::meaning(font, c) })
            .collect();
        match property("text-position").split(' ').next().unwrap_or_default() {
            "" | "0" | "0%" => text.push_str(&shown),
            low if low == "sub" || low.starts_with('-') => typography::push_lowered(text, &shown),
            _ => typography::push_raised(text, &shown),
        }
        self.has_light_type |= property("font-weight") != "bold" && !piece.trim().is_empty();
    }

    /// A style, and those that it is based on.
    fn chain(&self, name: &str) -> impl Iterator<Item = &'a Element> + use<'_, 'a> {
        let parent =
            |style: &&'a Element| self.styles.get(style.attribute("parent-style-name")).copied();
        std::iter::successors(self.styles.get(name).copied(), parent).take(LONGEST_STYLE_CHAIN)
    }

    fn read_list(&mut self, list: &'a Element, blocks: &mut Vec<Block>) {
        let outer = self.list;
        let (style, depth) = outer.map_or((list.attribute("style-name"), 0), |(style, depth)| {
            (style, (depth + 1).min(LEVELS - 1))
        });
        let goes_on = list.attribute("continue-numbering") == "true"
            || !list.attribute("continue-list").is_empty();
        if outer.is_none() && !goes_on {
            self.counters.remove(style);
        }
        self.list = Some((style, depth));
        for item in &list.children {
            // An item that only holds a deeper list takes no number.
            if item.name == "list-item" && item.children.first().is_some_and(|it| it.name != "list")
            {
                self.marker =
                    self.next_marker(style, depth, item.attribute("start-value").parse().ok());
            }
            self.read_blocks(item, blocks);
        }
        (self.list, self.marker) = (outer, None);
    }

    fn next_marker(
        &mut self,
        style: &'a str,
        depth: usize,
        start: Option<usize>,
    ) -> Option<String> {
        let levels = &self.styles.get(style)?.children;
        let level =
            |depth: usize| levels.iter().find(|it| it.attribute("level").parse() == Ok(depth + 1));
        let own = level(depth)?;
        if !matches!(own.name.as_str(), "list-level-style-number" | "outline-level-style") {
            return Some("-".into());
        }
        let counters = self.counters.entry(style).or_default();
        let first = own.attribute("start-value").parse().unwrap_or(1);
        counters[depth] = start.unwrap_or(counters[depth].saturating_add(1).max(first));
        counters[depth + 1..].fill(0);
        let shown_levels =
            own.attribute("display-levels").parse::<usize>().unwrap_or(1).clamp(1, depth + 1);
        let numeral = |at: usize| {
            let format =
                level(at).map(|it| it.attribute("num-format")).filter(|it| !it.is_empty())?;
            Some(typography::numeral(counters[at].max(1), format))
        };
        numeral(depth)?;
        let numerals: Vec<String> =
            (depth + 1 - shown_levels..=depth).filter_map(numeral).collect();
        Some(
            [own.attribute("num-prefix"), &numerals.join("."), own.attribute("num-suffix")]
                .concat(),
        )
    }

    fn read_rows(&mut self, outer: &'a Element, rows: &mut Vec<Vec<Cell>>) {
        let count = |element: &Element, name| {
            element.attribute(name).parse().unwrap_or(1).min(MOST_REPEATS)
        };
        let was_in_cell = std::mem::replace(&mut self.is_in_cell, true);
        for row in &outer.children {
            if row.name != "table-row" {
                self.read_rows(row, rows);
                continue;
            }
            let mut cells = Vec::new();
            for element in row.all("table-cell") {
                let mut blocks = Vec::new();
                self.has_light_type = false;
                self.read_blocks(element, &mut blocks);
                let (columns, rows) = (
                    count(element, "number-columns-spanned"),
                    count(element, "number-rows-spanned"),
                );
                let stands_out = outer.name == "table-header-rows" || !self.has_light_type;
                let cell = Cell { blocks, columns, rows, stands_out };
                cells.extend(std::iter::repeat_n(cell, count(element, "number-columns-repeated")));
            }
            rows.push(cells);
        }
        self.is_in_cell = was_in_cell;
    }
}

fn is_large(frame: &Element) -> bool {
    let centimetres = |side: &str| {
        let units = [("cm", 1.0), ("mm", 0.1), ("in", 2.54)].into_iter();
        units
            .filter_map(|(unit, size)| {
                Some(frame.attribute(side).strip_suffix(unit)?.parse::<f64>().ok()? * size)
            })
            .sum::<f64>()
    };
    centimetres("width") * centimetres("height") > LARGE_SQUARE_CM
}

/// The state of a form's control.
fn shown(control: &Element) -> String {
    let is_on = |element: &Element| {
        element.attribute("current-state") == "checked"
            || element.attribute("current-selected") == "true"
    };
    match control.name.as_str() {
        "checkbox" | "radio" => {
            format!("{} {} ", if is_on(control) { '☒' } else { '☐' }, control.attribute("label"))
        }
        "listbox" => Vec::from_iter(
            control.all("option").filter(|it| is_on(it)).map(|it| it.attribute("label")),
        )
        .join(", "),
        "password" => String::new(),
        _ => control.attribute("current-value").into(),
    }
}
