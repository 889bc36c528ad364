//! From pages of lines to the blocks of a document.

use std::mem::take;

use super::page::Page;
use super::paragraphs::{self, Body};
use super::{headings, margins};
use crate::markdown::blocks::Block;

const FEWEST_BODY_BYTES: usize = 600;

/// Each page comes with blocks to follow its start, such as a picture of it.
pub fn blocks(pages: Vec<(Page, Vec<Block>)>) -> Vec<Block> {
    let (mut pages, extras): (Vec<_>, Vec<_>) = pages.into_iter().unzip();
    let in_tables = pages.iter().flat_map(|page| &page.grids).flat_map(|grid| &grid.rows);
    let lines = pages.iter().flat_map(|page| &page.lines);
    // A page that is all table has no running text but its title.
    let body = match lines.clone().map(|line| line.text.len()).sum() {
        0..FEWEST_BODY_BYTES => Body::of(lines.chain(in_tables.flatten().flatten())),
        _ => Body::of(lines),
    };
    margins::set_aside(&mut pages, &body);
    let (mut parts, mut asides) = (Vec::new(), Vec::new());
    for (number, (mut page, mut heads)) in pages.into_iter().zip(extras).enumerate() {
        paragraphs::add_page(&mut parts, &mut page, number, &body);
        heads.extend(paragraphs::notes(take(&mut page.heads), &body));
        asides.push([heads, paragraphs::notes(page.notes, &body)]);
    }
    paginate(headings::into_blocks(parts, &body), asides)
}

/// Puts each block on the page where it starts, with what comes before and after that page's text.
fn paginate(blocks: Vec<(usize, Block)>, asides: Vec<[Vec<Block>; 2]>) -> Vec<Block> {
    let is_item = |block: &Block| matches!(block, Block::Item { .. });
    let mut paginated = Vec::new();
    let mut blocks = blocks.into_iter().peekable();
    for (page, [heads, notes]) in asides.into_iter().enumerate() {
        paginated.push(Block::Page);
        paginated.extend(heads);
        let first = paginated.len();
        while let Some((_, block)) = blocks.next_if(|(start, _)| *start == page) {
            paginated.push(block);
        }
        // A page's notes go before a heading or a list's lead-in at its end, so as not to separate
        // these from what follows.
        let mut at = paginated.len();
        if blocks.peek().is_some_and(|(_, next)| is_item(next)) {
            at = paginated[first..].iter().rposition(|b| !is_item(b)).map_or(at, |own| first + own);
        }
        while at > first && matches!(paginated[at - 1], Block::Heading { .. }) {
            at -= 1;
        }
        paginated.splice(at..at, notes);
    }
    paginated
}
