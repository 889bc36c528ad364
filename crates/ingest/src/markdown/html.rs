//! Reading a web page: its content, without what only steers or decorates it.

use std::mem::take;

use encoding_rs::Encoding;
use htmd::HtmlToMarkdown;
use htmd::node::{Node, NodeType};
use senn_core::text::is_one_of;

use super::blocks::Block;
use super::table::{self, Cell};
use super::{DAMAGED, wording};

/// How far into a file its charset may be declared.
const DECLARATION_BYTES: usize = 8192;
const UNREAD_TAGS: &str = "head script style noscript template nav menu dialog button select \
                           svg canvas iframe object audio video del s strike";
const UNREAD_ROLES: &str = "navigation banner contentinfo search menu menubar dialog alertdialog";
const UNREAD_NAMES: &str =
    "nav navbar navigation menu breadcrumb breadcrumbs cookie-banner sr-only";
const BLOCK_TAGS: &str = "p div section article main header footer aside address blockquote pre \
                          figure figcaption caption details summary dd fieldset legend form \
                          center hr";

pub fn read(file: &[u8]) -> Result<Vec<Block>, String> {
    let tree = HtmlToMarkdown::new().html_to_tree(&decode(file)).map_err(|_| DAMAGED)?;
    let root = tree.root();
    let is_main =
        |node: &Node| (is(node, "main") || attribute(node, "role") == "main") && !is_unread(node);
    let mut blocks = blocks_of(&root.find(is_main).unwrap_or_else(|| tree.root()));
    if !blocks.is_empty()
        && !blocks.iter().any(|block| matches!(block, Block::Heading { level: 1, .. }))
        && let Some(title) = root.find(|node| is(node, "head")).as_ref().and_then(title)
    {
        blocks.insert(0, Block::Heading { level: 1, text: title });
    }
    Ok(blocks)
}

fn title(head: &Node) -> Option<String> {
    Some(text_of(&head.find(|node| is(node, "title"))?)).filter(|text| !text.is_empty())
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

fn is_unread(node: &Node) -> bool {
    let style = attribute(node, "style").replace(' ', "").to_lowercase();
    let names = format!("{} {}", attribute(node, "id"), attribute(node, "class"));
    let is_in_content = || {
        std::iter::successors(node.parent(), Node::parent)
            .any(|outer| is(&outer, "main article section blockquote figure"))
    };
    is(node, UNREAD_TAGS)
        || is_one_of(UNREAD_ROLES, &attribute(node, "role"))
        || node.attr("hidden").is_some_and(|value| &*value != "until-found")
        || ["display:none", "visibility:hidden"].iter().any(|rule| style.contains(rule))
        || (is(node, "footer") && !is_in_content())
        || (is(node, "div ul ol span")
            && names.split_whitespace().any(|name| is_one_of(UNREAD_NAMES, name)))
}

fn blocks_of(node: &Node) -> Vec<Block> {
    let mut reader = Reader::default();
    reader.read_children(node);
    reader.end_term();
    reader.blocks
}

fn text_of(node: &Node) -> String {
    blocks_of(node).into_iter().map(Block::into_text).collect::<Vec<_>>().join(" ")
}

#[derive(Default)]
struct Reader {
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

impl Reader {
    fn read_children(&mut self, node: &Node) {
        for child in node.children().iter() {
            match child.node_type() {
                NodeType::Text => self.push_text(child.text().as_deref().unwrap_or_default()),
                NodeType::Element if !is_unread(&child) => self.read_element(&child),
                _ => {}
            }
        }
    }

    fn push_text(&mut self, text: &str) {
        let is_space = |character| character == '\n' && !self.keeps_lines;
        self.text.push_str(&text.replace(is_space, " "));
    }

    fn read_element(&mut self, node: &Node) {
        match node.tag_name().unwrap_or_default() {
            "br" if self.text.trim_end_matches(' ').ends_with('\n') => self.end_paragraph(),
            "br" => self.text.push('\n'),
            "sup" => wording::push_raised(&mut self.text, &text_of(node)),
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
                self.blocks.push(Block::Heading { level, text: text_of(node) });
            }
            // A term stays with its definition, as the letter of a legal clause with its text.
            "dt" => {
                self.end_term();
                let term = text_of(node);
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

    fn read_list(&mut self, list: &Node) {
        self.end_term();
        self.list_depth += 1;
        let mut number = attribute(list, "start").parse().unwrap_or(1);
        for child in list.children().iter().filter(|child| !is_unread(child)) {
            if is(&child, "li") {
                number = attribute(&child, "value").parse().unwrap_or(number);
                let numeral = wording::numeral(number, &attribute(list, "type"));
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
        for child in node.children().iter().filter(|child| !is_unread(child)) {
            match child.tag_name().unwrap_or_default() {
                "caption" => self.blocks.extend(blocks_of(&child)),
                "tr" => {
                    let cells = child.children();
                    let cells = cells.iter().filter(|cell| is(cell, "td th") && !is_unread(cell));
                    rows.push(cells.map(|cell| read_cell(&cell, is(node, "thead"))).collect());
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

fn read_cell(cell: &Node, is_in_head: bool) -> Cell {
    Cell {
        blocks: blocks_of(cell),
        columns: attribute(cell, "colspan").parse().unwrap_or(1),
        rows: attribute(cell, "rowspan").parse().unwrap_or(1),
        stands_out: is_in_head || is(cell, "th"),
    }
}
