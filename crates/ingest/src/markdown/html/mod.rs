//! Reading a web page: its content, without what only steers or decorates it.

mod controls;
mod unread;

use std::mem::take;

use encoding_rs::Encoding;
use htmd::HtmlToMarkdown;
use htmd::node::{Node, NodeType};
use senn_core::text::is_one_of;

use super::blocks::Block;
use super::table::{self, Cell};
use super::{DAMAGED, symbols, typography};
use unread::Unread;

/// How far into a file its charset may be declared.
const DECLARATION_BYTES: usize = 8192;
const BLOCK_TAGS: &str = "p div section article main header footer aside address blockquote pre \
                          figure figcaption caption details summary dd fieldset legend form \
                          center hr";

pub fn read(file: &[u8]) -> Result<Vec<Block>, String> {
    let tree = HtmlToMarkdown::new().html_to_tree(&decode(file)).map_err(|_| DAMAGED)?;
    let root = tree.root();
    let unread = Unread::of(&root);
    let is_main =
        |node: &Node| (is(node, "main") || attribute(node, "role") == "main") && !unread.has(node);
    let mut blocks = blocks_of(&root.find(is_main).unwrap_or_else(|| tree.root()), &unread);
    if !blocks.is_empty()
        && !blocks.iter().any(|block| matches!(block, Block::Heading { level: 1, .. }))
        && let Some(title) =
            root.find(|node| is(node, "head")).and_then(|head| title(&head, &unread))
    {
        blocks.insert(0, Block::Heading { level: 1, text: title });
    }
    Ok(blocks)
}

/// The body of a mail, whose title is its subject.
pub fn read_mail(html: &str) -> Result<Vec<Block>, String> {
    let tree = HtmlToMarkdown::new().html_to_tree(html).map_err(|_| DAMAGED)?;
    Ok(blocks_of(&tree.root(), &Unread::of(&tree.root())))
}

fn title(head: &Node, unread: &Unread) -> Option<String> {
    Some(text_of(&head.find(|node| is(node, "title"))?, unread)).filter(|text| !text.is_empty())
}

fn decode(file: &[u8]) -> String {
    // A page that was sent as a JSON string is UTF-8, whatever it still declares.
    match declared_encoding(file).filter(|_| str::from_utf8(file).is_err()) {
        Some(encoding) => encoding.decode(file).0.into_owned(),
        None => senn_core::text::decode(file),
    }
}

fn declared_encoding(file: &[u8]) -> Option<&'static Encoding> {
    let start = String::from_utf8_lossy(&file[..file.len().min(DECLARATION_BYTES)]);
    let tree = HtmlToMarkdown::new().html_to_tree(&start).ok()?;
    let encoding = |meta: &Node| {
        let content = attribute(meta, "content");
        let label = content.split_once("charset=").map(|(_, label)| label.to_owned());
        Encoding::for_label(label.unwrap_or_else(|| attribute(meta, "charset")).as_bytes())
    };
    encoding(&tree.root().find(|node| is(node, "meta") && encoding(node).is_some())?)
}

fn is(node: &Node, tags: &str) -> bool {
    node.tag_name().is_some_and(|tag| is_one_of(tags, tag))
}

fn attribute(node: &Node, name: &str) -> String {
    node.attr(name).map(|value| value.to_string()).unwrap_or_default()
}

fn blocks_of(node: &Node, unread: &Unread) -> Vec<Block> {
    let mut reader = HtmlReader::new(unread);
    reader.read_children(node);
    reader.end_term();
    reader.blocks
}

fn text_of(node: &Node, unread: &Unread) -> String {
    blocks_of(node, unread).into_iter().map(Block::into_text).collect::<Vec<_>>().join(" ")
}

struct HtmlReader<'a> {
    unread: &'a Unread,
    blocks: Vec<Block>,
    /// The text since the last block ended.
    text: String,
    /// The marker of a list item whose text is still to come.
    marker: Option<String>,
    /// The same for a term, which is kept even if no text comes.
    term: Option<String>,
    list_depth: usize,
    keeps_lines: bool,
}

impl<'a> HtmlReader<'a> {
    fn new(unread: &'a Unread) -> Self {
        let (blocks, text) = (Vec::new(), String::new());
        HtmlReader {
            unread,
            blocks,
            text,
            marker: None,
            term: None,
            list_depth: 0,
            keeps_lines: false,
        }
    }

    fn read_children(&mut self, node: &Node) {
        for child in node.children().iter() {
            match child.node_type() {
                NodeType::Text => self.push_text(child.text().as_deref().unwrap_or_default()),
                NodeType::Element if !self.unread.has(&child) => self.read_element(&child),
                _ => {}
            }
        }
    }

    fn push_text(&mut self, text: &str) {
        let is_space = |character| character == '\n' && !self.keeps_lines;
        self.text.push_str(&text.replace(is_space, " "));
    }

    fn read_element(&mut self, node: &Node) {
        if let Some(shown) = controls::shown(node) {
            return self.text.extend([" ", &shown, " "]);
        }
        // Mail programs set by style what a page would set by tags.
        let style = attribute(node, "style").replace([' ', '"', '\''], "").to_lowercase();
        let font =
            style.split_once("font-family:").map_or(attribute(node, "face"), |it| it.1.into());
        let font = font.split([',', ';']).next().unwrap_or_default();
        let is_inline = is(node, "span font a b i em strong");
        match node.tag_name().unwrap_or_default() {
            _ if is_inline && font.eq_ignore_ascii_case("symbol") => self.text.extend(
                text_of(node, self.unread).chars().map(|it| symbols::meaning("Symbol", it)),
            ),
            _ if is_inline && style.contains("vertical-align:super") => {
                typography::push_raised(&mut self.text, &text_of(node, self.unread))
            }
            _ if is_inline && style.contains("vertical-align:sub") => {
                typography::push_lowered(&mut self.text, &text_of(node, self.unread))
            }
            "br" if self.text.trim_end_matches(' ').ends_with('\n') => self.end_paragraph(),
            "br" => self.text.push('\n'),
            "sup" => typography::push_raised(&mut self.text, &text_of(node, self.unread)),
            "sub" => typography::push_lowered(&mut self.text, &text_of(node, self.unread)),
            "mfrac" | "msup" | "msub" => self.read_formula(node),
            "ul" | "ol" => self.read_list(node),
            "table" => {
                self.end_term();
                let mut rows = Vec::new();
                self.read_rows(node, &mut rows);
                self.blocks.extend(table::from_cells(rows));
            }
            tag @ ("h1" | "h2" | "h3" | "h4" | "h5" | "h6") => {
                self.end_term();
                let level = tag[1..].parse().unwrap_or(1);
                self.blocks.push(Block::Heading { level, text: text_of(node, self.unread) });
            }
            // A term stays with its definition, as the letter of a legal clause with its text.
            "dt" => {
                self.end_term();
                let term = text_of(node, self.unread);
                let colon = if term.ends_with(char::is_alphanumeric) { ":" } else { "" };
                self.term = Some(term + colon);
            }
            "dl" => {
                self.end_term();
                self.read_children(node);
                self.end_term();
            }
            tag if tag == "li" || is_one_of(BLOCK_TAGS, tag) => {
                self.end_paragraph();
                let kept_lines = self.keeps_lines;
                self.keeps_lines |= tag == "pre";
                self.read_children(node);
                self.end_paragraph();
                self.keeps_lines = kept_lines;
            }
            _ => self.read_children(node),
        }
    }

    fn read_formula(&mut self, node: &Node) {
        let parts = node.children();
        let mut parts = parts.iter().filter(|part| part.tag_name().is_some());
        let mut next = || parts.next().map(|part| text_of(&part, self.unread)).unwrap_or_default();
        let (first, second) = (next(), next());
        match node.tag_name() {
            Some("mfrac") => typography::push_fraction(&mut self.text, &first, &second),
            Some("msup") => self.text.extend([first, typography::power(&second)]),
            _ => self.text.extend([first, typography::index(&second)]),
        }
    }

    fn read_list(&mut self, list: &Node) {
        self.end_term();
        self.list_depth += 1;
        let mut number = attribute(list, "start").parse().unwrap_or(1);
        for child in list.children().iter().filter(|child| !self.unread.has(child)) {
            if is(&child, "li") {
                number = attribute(&child, "value").parse().unwrap_or(number);
                let numeral = typography::numeral(number, &attribute(list, "type"));
                self.marker = Some(if is(list, "ol") { numeral + "." } else { "-".into() });
                number = number.saturating_add(1);
            }
            match child.text() {
                Some(text) => self.push_text(&text),
                None => self.read_element(&child),
            }
            self.marker = None;
        }
        self.list_depth -= 1;
    }

    fn read_rows(&mut self, node: &Node, rows: &mut Vec<Vec<Cell>>) {
        for child in node.children().iter().filter(|child| !self.unread.has(child)) {
            match child.tag_name().unwrap_or_default() {
                "caption" => self.blocks.extend(blocks_of(&child, self.unread)),
                "tr" => {
                    let cells = child.children();
                    let cells =
                        cells.iter().filter(|cell| is(cell, "td th") && !self.unread.has(cell));
                    rows.push(
                        cells
                            .map(|cell| read_cell(&cell, is(node, "thead"), self.unread))
                            .collect(),
                    );
                }
                _ => self.read_rows(&child, rows),
            }
        }
    }

    /// Ends the paragraph, and leaves no term to be taken for that of the next.
    fn end_term(&mut self) {
        self.end_paragraph();
        self.blocks.extend(self.term.take().map(Block::Paragraph));
    }

    fn end_paragraph(&mut self) {
        let text = take(&mut self.text).trim().to_owned();
        if text.is_empty() {
            return;
        }
        self.blocks.push(match self.term.take().or(self.marker.take()) {
            Some(marker) => Block::Item { depth: self.list_depth, marker, text },
            None => Block::Paragraph(text),
        });
    }
}

fn is_bold(cell: &Node) -> bool {
    let children = cell.children();
    let mut shown = children
        .iter()
        .filter(|child| child.text().is_none_or(|text| !text.trim().is_empty()))
        .peekable();
    shown.peek().is_some()
        && shown.all(|child| is(&child, "b strong") || (is(&child, "p span") && is_bold(&child)))
}

fn read_cell(cell: &Node, is_in_head: bool, unread: &Unread) -> Cell {
    Cell {
        blocks: blocks_of(cell, unread),
        columns: attribute(cell, "colspan").parse().unwrap_or(1),
        rows: attribute(cell, "rowspan").parse().unwrap_or(1),
        stands_out: is_in_head || is(cell, "th") || is_bold(cell),
    }
}
