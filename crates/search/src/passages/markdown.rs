//! Reading Markdown as headings and paragraphs of plain text.

use std::mem::take;
use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::lines;
use super::pages::{PAGE_START, Pages};
use super::table::Table;
use senn_german::list_marker;

/// Lists that nest deeper are indented no further.
const DEEPEST_INDENT: usize = 4;
/// The parser needs up to fifty times the memory of its input, so it gets a chunk at a time.
const LONGEST_CHUNK_BYTES: usize = 4_000_000;

pub(super) enum Block {
    Heading {
        level: usize,
        text: String,
    },
    /// Running text, or a list or table with its lead-in, an item to a line.
    Paragraph(String),
}

pub(super) fn blocks(source: &str) -> (Vec<Block>, Pages) {
    let (mut reader, mut pages) = (Reader::default(), Pages::default());
    for (index, mut rest) in source.split(PAGE_START).enumerate() {
        if index > 0 {
            pages.start_after(&reader.blocks);
        }
        while !rest.is_empty() {
            (reader.source, rest) = rest.split_at(first_chunk_length(rest));
            let parser = Parser::new_ext(reader.source, Options::ENABLE_TABLES);
            for (event, range) in parser.into_offset_iter() {
                reader.read(event, range);
            }
            reader.end_paragraph();
        }
    }
    (reader.blocks, pages)
}

fn first_chunk_length(source: &str) -> usize {
    if source.len() <= LONGEST_CHUNK_BYTES {
        return source.len();
    }
    let chunk = &source[..source.floor_char_boundary(LONGEST_CHUNK_BYTES)];
    let late_enough = |at: &usize| *at > chunk.len() / 2;
    (["\n#", "\n\n", "\n", ". ", " "].iter())
        .find_map(|gap| chunk.rfind(gap).filter(late_enough))
        .map_or(chunk.len(), |at| at + 1)
}

#[derive(Default)]
struct Reader<'a> {
    source: &'a str,
    blocks: Vec<Block>,
    /// The text since the last block, cell or item ended.
    text: String,
    /// The marker of a list item whose text is still to come.
    marker: Option<&'a str>,
    list_depth: usize,
    /// Whether the last block was a list or table, whose last line needs no full stop.
    list_ended: bool,
    table: Table,
}

impl<'a> Reader<'a> {
    fn source_in(&self, range: Range<usize>) -> &'a str {
        self.source.get(range).unwrap_or_default()
    }

    fn read(&mut self, event: Event, range: Range<usize>) {
        match event {
            Event::Text(text) | Event::Code(text) | Event::Html(text) => self.push_text(&text),
            Event::InlineHtml(tag) => self.push_text(&without_tags(&tag)),
            Event::SoftBreak | Event::HardBreak => self.text.push('\n'),
            // The stars of "2*5 ml und 3*4 ml" are not markup.
            Event::Start(Tag::Emphasis) | Event::End(TagEnd::Emphasis)
                if self.source_in(0..range.start).ends_with(char::is_numeric) =>
            {
                self.text.push('*');
            }
            Event::Start(Tag::BlockQuote(_)) => {
                self.end_paragraph();
                // Nor is the sign of "> 25 °C".
                let quoted = self.source_in(range).strip_prefix('>').unwrap_or_default();
                if quoted.trim_start().starts_with(char::is_numeric) {
                    self.text.push_str("> ");
                }
            }
            Event::Start(Tag::List(_)) => {
                self.end_paragraph();
                self.list_depth += 1;
            }
            Event::End(TagEnd::List(_)) => {
                self.list_depth = self.list_depth.saturating_sub(1);
                self.list_ended = true;
            }
            // The number is kept as written: "15. März" is a list item to Markdown.
            Event::Start(Tag::Item) => {
                self.marker = self.source_in(range).split_whitespace().next()
            }
            Event::Start(
                Tag::Heading { .. } | Tag::Table(_) | Tag::CodeBlock(_) | Tag::HtmlBlock,
            ) => {
                self.end_paragraph();
            }
            Event::End(tag) => self.end(tag),
            _ => {}
        }
    }

    fn end(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::Heading(level) => {
                let text = take(&mut self.text).trim().replace('\n', " ");
                if !text.is_empty() {
                    let level = level as usize;
                    self.blocks.push(Block::Heading { level, text });
                }
            }
            TagEnd::HtmlBlock => {
                self.text = without_tags(&self.text);
                self.end_paragraph();
            }
            TagEnd::Paragraph | TagEnd::CodeBlock => self.end_paragraph(),
            TagEnd::Item => {
                self.end_paragraph();
                self.marker = None;
            }
            TagEnd::TableCell => self.table.end_cell(&take(&mut self.text)),
            TagEnd::TableHead => self.table.end_header(),
            TagEnd::TableRow => self.table.end_row(),
            TagEnd::Table => {
                let rows = take(&mut self.table).into_text();
                self.add_paragraph(rows);
                self.list_ended = true;
            }
            _ => {}
        }
    }

    fn push_text(&mut self, text: &str) {
        for character in text.chars() {
            if character == '\n' || !character.is_whitespace() {
                self.text.push(character);
            } else if !self.text.ends_with(' ') {
                self.text.push(' ');
            }
        }
    }

    fn end_paragraph(&mut self) {
        let text = take(&mut self.text);
        if text.trim().is_empty() {
            return;
        }
        let Some(marker) = self.marker.take() else {
            return self.add_paragraph(lines::unwrap(&text));
        };
        let indent = "  ".repeat(self.list_depth.saturating_sub(1).min(DEEPEST_INDENT));
        let marker = if marker == "*" { "-" } else { marker };
        self.add_paragraph(indent + &lines::unwrap(&format!("{marker} {text}")));
    }

    fn add_paragraph(&mut self, text: String) {
        let follows_list = take(&mut self.list_ended);
        let Some(Block::Paragraph(previous)) = self.blocks.last_mut() else {
            return self.blocks.push(Block::Paragraph(text));
        };
        if list_marker(&text).is_some() && (self.list_depth > 1 || takes_items(previous)) {
            previous.push('\n');
            previous.push_str(&text);
        } else if !follows_list && lines::is_broken_sentence(previous, &text) {
            lines::join(previous, &text);
        } else {
            self.blocks.push(Block::Paragraph(text));
        }
    }
}

/// Whether a paragraph ends with a lead-in or a list item.
fn takes_items(paragraph: &str) -> bool {
    let last_line = paragraph.rsplit('\n').next().unwrap_or_default();
    !last_line.ends_with(['.', '!', '?']) || list_marker(last_line).is_some()
}

/// Removes comments and HTML tags. `<Name>` and `<5 Tage` are text, and stay.
fn without_tags(html: &str) -> String {
    let mut text = String::new();
    let mut rest = html;
    while let Some((before, tag)) = rest.split_once('<') {
        text.push_str(before);
        let name = tag.trim_start_matches('/');
        let name = &name[..name.find(|c: char| !c.is_ascii_alphanumeric()).unwrap_or(name.len())];
        let closing = match name {
            _ if tag.starts_with("!--") => "-->",
            "script" => "</script>",
            "style" => "</style>",
            _ if name.starts_with(|first: char| first.is_ascii_lowercase()) => ">",
            _ => {
                text.push('<');
                rest = tag;
                continue;
            }
        };
        if !matches!(name, "a" | "b" | "i" | "u" | "em" | "strong" | "span" | "sub") {
            text.push(' ');
        }
        rest = tag.split_once(closing).map_or("", |(_, after)| after);
    }
    text + rest
}
