//! Telling headings and list items from other paragraphs, by their type and their first word.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::lines::{self, Line};
use super::paragraphs::{Body, FlowPart};
use super::wrapping;
use crate::markdown::blocks::Block;
use crate::markdown::typography::reads_as_heading;

const LONGEST_HEADING_BYTES: usize = 400;

/// The blocks, each with the index of its first page.
pub fn into_blocks(parts: Vec<FlowPart>, body: &Body) -> Vec<(usize, Block)> {
    let style = |line: &Line| (Reverse(line.size.round() as u32), !line.is_bold, line.font);
    let mut counts = BTreeMap::new();
    for part in &parts {
        if let FlowPart::Paragraph(_, paragraph) = part
            && is_heading(&paragraph.lines, body)
        {
            *counts.entry(style(&paragraph.lines[0])).or_insert(0) += 1;
        }
    }
    // Larger type ranks higher, then bold, and then what is rarer.
    let mut styles: Vec<_> = counts.keys().collect();
    styles.sort_by_key(|style| (style.0, style.1, counts[*style]));

    let block = |part| match part {
        FlowPart::Table(page, placed) => (page, Block::Table(placed.table)),
        FlowPart::Paragraph(page, paragraph) if is_heading(&paragraph.lines, body) => {
            let own = style(&paragraph.lines[0]);
            let level = 1 + styles.iter().take_while(|other| ***other != own).count();
            (page, Block::Heading { level, text: wrapping::join(&paragraph.lines) })
        }
        FlowPart::Paragraph(page, paragraph) => (page, item_or_paragraph(&paragraph.lines)),
    };
    parts.into_iter().map(block).collect()
}

fn is_heading(lines: &[Line], body: &Body) -> bool {
    let (first, text) = (&lines[0], wrapping::join(lines));
    let is_larger = first.size > body.size * 1.12;
    if text.len() > LONGEST_HEADING_BYTES || (first.font == body.font && !is_larger) {
        return false;
    }
    // Laws often set only the article's number apart.
    if text.starts_with("Art. ") || text.starts_with("§ ") {
        return true;
    }
    let number = text.split(' ').next().unwrap_or_default();
    let is_numbered = number.starts_with(char::is_numeric) && number.ends_with('.');
    let is_bolder = !body.is_bold && lines.iter().all(|line| line.is_bold);
    // Another typeface alone makes no heading, as it may as well be code, a caption or a quotation.
    let is_other_face = is_numbered && first.has_one_font && !body.is_larger_than(first);
    let is_bulleted = first.marker().is_some_and(|(marker, _)| lines::is_bullet(marker));
    let words = if is_larger { first.text.trim_end_matches([',', ':']) } else { &text };
    let words = if is_numbered { words.trim_end_matches(':') } else { words };
    (is_larger || is_bolder || is_other_face) && !is_bulleted && reads_as_heading(words)
}

fn item_or_paragraph(lines: &[Line]) -> Block {
    let text = wrapping::join(lines);
    let Some((marker, _)) = lines[0].marker() else { return Block::Paragraph(text) };
    Block::Item {
        depth: (lines[0].left / lines[0].size).round() as usize,
        marker: if lines::is_bullet(marker) { "-" } else { marker }.to_owned(),
        text: text[marker.len()..].to_owned(),
    }
}
