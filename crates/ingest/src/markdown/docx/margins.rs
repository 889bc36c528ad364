//! Headers and footers, which may name the animal or the day that a sheet is about.

use super::runs::{self, Runs};
use super::styles::Styles;
use crate::markdown::archive::Archive;
use crate::markdown::blocks::Block;
use crate::markdown::xml::Element;

/// Each text of the headers, and of the footers, once.
pub fn read(
    archive: &mut Archive,
    main_part: &str,
    styles: &Styles,
) -> Result<[Vec<Block>; 2], String> {
    let links =
        archive.part(&format!("word/_rels/{}.rels", main_part.trim_start_matches("word/")))?;
    let mut margins = [Vec::new(), Vec::new()];
    for (kind, texts) in ["/header", "/footer"].into_iter().zip(&mut margins) {
        for link in links.children.iter().filter(|link| link.attribute("Type").ends_with(kind)) {
            let name = link.attribute("Target").trim_start_matches("/word/");
            add_texts(&archive.part(&format!("word/{name}"))?, styles, texts);
        }
    }
    Ok(margins.map(|texts| texts.into_iter().map(Block::Paragraph).collect()))
}

fn add_texts(outer: &Element, styles: &Styles, texts: &mut Vec<String>) {
    for element in outer.children.iter().filter(|element| !runs::is_left_out(element)) {
        if element.name != "p" {
            add_texts(element, styles, texts);
            continue;
        }
        let mut runs = Runs::new(styles, String::new(), 0);
        runs.read(element, element);
        let counts_pages = |field: &Element| {
            field.attribute("instr").contains("PAGE")
                || (field.name == "instrText" && field.text.contains("PAGE"))
        };
        // A page number in a header is only that of the last save, and so is dropped.
        let text = match element.holds(&counts_pages) {
            true => crate::markdown::typography::without_page_number(&runs.text),
            false => runs.text,
        };
        if text.contains(char::is_alphabetic) && !texts.contains(&text) {
            texts.push(text);
        }
        runs.text_boxes.iter().for_each(|text_box| add_texts(text_box, styles, texts));
    }
}
