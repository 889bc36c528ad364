//! Boxes to tick that are drawn as shapes, as Word prints them.

use hayro::kurbo::Rect;

use super::drawing::Drawing;
use super::forms::Field;

/// More squares than this on a page are the marks of a chart.
const MOST_BOXES: usize = 400;

/// Each box as a field, unless it holds a letter, a picture or a field that says more.
pub fn ticks(drawing: &Drawing, fields: &[Field]) -> Vec<Field> {
    if drawing.squares.len() > MOST_BOXES {
        return Vec::new();
    }
    let mut boxes: Vec<Rect> = Vec::new();
    for square in &drawing.squares {
        let is_inside = |other: &Rect| square.contains(other.center());
        let is_taken = boxes.iter().chain(&drawing.pictures).any(is_inside)
            || fields.iter().any(|it| is_inside(&drawing.transform.transform_rect_bbox(it.area)))
            || drawing.glyphs.iter().any(|glyph| {
                let size = f64::from(glyph.size);
                let middle = glyph.origin + (f64::from(glyph.advance) * size / 2.0, -size * 0.3);
                square.contains(middle) && !glyph.character.is_whitespace()
            });
        if !is_taken {
            boxes.push(*square);
        }
    }
    let field = |square: Rect| {
        let is_ticked = drawing.marks.iter().any(|mark| square.contains(mark.center()));
        let area = drawing.transform.inverse().transform_rect_bbox(square);
        Field { text: if is_ticked { "☒" } else { "☐" }.into(), area }
    };
    boxes.into_iter().map(field).collect()
}
