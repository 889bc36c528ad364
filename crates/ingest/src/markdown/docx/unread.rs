//! What a Word document shows that is not text of its own.

use senn_core::messages;

use crate::markdown::blocks::Block;
use crate::markdown::picture::{LARGE_PICTURES, LARGE_SQUARE_CM};
use crate::markdown::xml::Element;

const UNITS_PER_CM: f64 = 360_000.0;

pub fn warnings(document: &Element) -> impl Iterator<Item = Block> {
    let parts = [
        (document.holds(&is_large_picture), LARGE_PICTURES),
        (
            document.holds(&|it| matches!(it.name.as_str(), "chart" | "relIds")),
            messages::UNREAD_CHARTS,
        ),
        (
            document.holds(&|it| matches!(it.name.as_str(), "object" | "altChunk")),
            messages::UNREAD_EMBEDDED,
        ),
    ];
    parts
        .into_iter()
        .filter(|(is_there, _)| *is_there)
        .map(|(_, warning)| Block::Unread(warning.into()))
}

fn is_large_picture(element: &Element) -> bool {
    let Some(extent) = element.find("extent") else { return false };
    let [width, height] = ["cx", "cy"].map(|side| extent.attribute(side).parse().unwrap_or(0.0));
    width * height > LARGE_SQUARE_CM * UNITS_PER_CM.powi(2)
        && element.holds(&|inner| inner.name == "blip")
}
