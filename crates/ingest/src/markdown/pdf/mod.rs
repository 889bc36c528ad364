//! Reading a PDF, which knows only where each glyph and each line is drawn.
//!
//! Glyphs become words and lines. Rules, and then gaps, tell tables from text. Position gives the
//! order of reading, and the order of drawing only helps to tell two columns from a table.

mod boxes;
mod cells;
mod damage;
mod drawing;
mod flow;
mod fonts;
mod forms;
mod grid;
mod headings;
mod layout;
mod lines;
mod margins;
mod page;
mod paragraphs;
mod ruled;
mod rules;
mod scans;
mod strings;
mod tables;
mod words;
mod wrapping;

use hayro::hayro_interpret::InterpreterCache;
use hayro::hayro_syntax::object::{Array, Dict};
use hayro::hayro_syntax::{LoadPdfError, Pdf};
use senn_core::messages;

use super::blocks::Block;
use super::picture::Allowance;
use super::{DAMAGED, ENCRYPTED};
use fonts::Fonts;
pub use lines::Line;
use page::Page;
use scans::Legibility;

pub fn read(file: Vec<u8>, allowance: &mut Allowance) -> Result<Vec<Block>, String> {
    if damage::is_cut_off(&file) {
        return Err(DAMAGED.into());
    }
    let document = Pdf::new(file).map_err(|error| match error {
        LoadPdfError::Decryption(_) => ENCRYPTED,
        LoadPdfError::Invalid => DAMAGED,
    })?;
    if document.pages().iter().any(damage::is_corrupt) {
        return Err(DAMAGED.into());
    }
    let (cache, mut fonts) = (InterpreterCache::new(), Fonts::default());
    let (mut pages, mut with_pictures, mut with_unknown_signs) =
        (Vec::new(), Vec::new(), Vec::new());
    for (number, source) in (1_usize..).zip(document.pages().iter()) {
        let drawing = drawing::of(source, &cache, &mut fonts);
        let mut fields = forms::fields(source);
        fields.extend(boxes::ticks(&drawing, &fields));
        let mut page = Page::new(&drawing, fields, &fonts);
        let mut extras = Vec::new();
        match scans::legibility(&drawing) {
            Legibility::Whole => {}
            Legibility::ButForPicture => with_pictures.push(number.to_string()),
            Legibility::ButForSigns => with_unknown_signs.push(number.to_string()),
            legibility @ (Legibility::Scan | Legibility::Garbled) => {
                let stamp = flow_of(std::mem::take(&mut page)).into_iter();
                let stamp = stamp.filter(|_| legibility == Legibility::Scan).collect();
                extras
                    .push(allowance.take(messages::page(number), stamp, || scans::render(source)));
            }
        }
        pages.push((page, extras));
    }
    let mut blocks = flow::blocks(pages);
    for (what, pages) in [
        (messages::A_LARGE_PICTURE, with_pictures),
        (messages::SOME_CHARACTERS, with_unknown_signs),
    ] {
        if !pages.is_empty() {
            blocks.push(Block::Unread(messages::unread_on_pages(what, pages.join(", "))));
        }
    }
    blocks.extend(beyond_pages(&document));
    Ok(blocks)
}

/// The blocks of one page whose words were recognised in a picture.
pub fn lay_out(words: Vec<Line>, height: f32) -> Vec<Block> {
    flow_of(Page { lines: lines::assemble(words), height, ..Page::default() })
}

fn flow_of(page: Page) -> Vec<Block> {
    let mut blocks = flow::blocks(vec![(page, Vec::new())]);
    blocks.retain(|block| !matches!(block, Block::Page));
    blocks
}

/// What the file holds beside its pages.
fn beyond_pages(document: &Pdf) -> impl Iterator<Item = Block> {
    let catalogue = document.xref().get::<Dict>(document.xref().root_id()).unwrap_or_default();
    let files = catalogue.get::<Dict>("Names").and_then(|names| names.get::<Dict>("EmbeddedFiles"));
    let title =
        document.metadata().title.as_ref().map(|title| Block::Title(strings::decode(title)));
    let stated_pages = catalogue.get::<Dict>("Pages").and_then(|pages| pages.get::<usize>("Count"));
    let unread = [
        (stated_pages > Some(document.pages().len())).then_some(messages::MISSING_PAGES),
        files
            .filter(|files| {
                files.get::<Array>("Names").is_none_or(|all| all.raw_iter().next().is_some())
            })
            .map(|_| messages::UNREAD_PDF_FILES),
        (catalogue.get::<bool>("NeedsRendering") == Some(true)).then_some(messages::XFA_FORM),
    ];
    unread.into_iter().flatten().map(|warning| Block::Unread(warning.into())).chain(title)
}
