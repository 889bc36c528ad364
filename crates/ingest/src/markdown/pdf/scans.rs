//! Pages whose text is only there for the eye.

use hayro::hayro_syntax::page::Page;
use hayro::kurbo::Rect;
use hayro::vello_cpu::color::palette::css::WHITE;
use hayro::{PixmapSettings, RenderCache};
use image::{DynamicImage, RgbaImage};

use super::drawing::Drawing;
use crate::markdown::picture::LONGEST_SIDE;

/// A scanner's stamp or a page number does not make a scan readable.
const LONGEST_STAMP_CHARS: usize = 100;
/// A page without text that has more curves than this has its letters as outlines.
const MOST_CURVES_OF_A_LOGO: usize = 300;
const DOTS_PER_POINT: f32 = 300.0 / 72.0;

#[derive(PartialEq)]
pub enum Legibility {
    Whole,
    /// It has text, and a picture that is large enough to be a paper of its own.
    ButForPicture,
    /// A font does not say what some of its glyphs mean.
    ButForSigns,
    /// The same for much of the page.
    Garbled,
    Scan,
}

pub fn legibility(drawing: &Drawing) -> Legibility {
    let letters = || drawing.glyphs.iter().filter(|glyph| !glyph.character.is_whitespace());
    let is_unknown = |c: char| c.is_control() || matches!(c, '\u{e000}'..='\u{f8ff}' | '\u{fffd}');
    let (count, unknown) =
        (letters().count(), letters().filter(|it| is_unknown(it.character)).count());
    let share = |picture: &Rect| picture.area() / drawing.bounds.area();
    let covered: f64 = drawing.pictures.iter().map(share).sum();
    // A picture with text on it is a background, or a scan that was recognised before.
    let is_bare = |picture: &Rect| {
        letters().filter(|glyph| picture.contains(glyph.origin)).count() <= LONGEST_STAMP_CHARS
    };
    let is_outlined = drawing.curves > MOST_CURVES_OF_A_LOGO;
    if unknown * 3 > count {
        Legibility::Garbled
    } else if count <= LONGEST_STAMP_CHARS
        && (covered > 0.4 || (count == 0 && (covered > 0.02 || is_outlined)))
    {
        Legibility::Scan
    } else if drawing.pictures.iter().any(|picture| share(picture) > 0.15 && is_bare(picture)) {
        Legibility::ButForPicture
    } else if drawing.has_broken_font
        || letters().any(|glyph| glyph.character == char::REPLACEMENT_CHARACTER)
    {
        Legibility::ButForSigns
    } else {
        Legibility::Whole
    }
}

pub fn render(page: &Page) -> Option<DynamicImage> {
    let (width, height) = page.render_dimensions();
    let scale = DOTS_PER_POINT.min(LONGEST_SIDE as f32 / width.max(height));
    let size = PixmapSettings { x_scale: scale, y_scale: scale, bg_color: WHITE };
    let pixels = hayro::render(page, &RenderCache::new(), &<_>::default(), &<_>::default(), &size);
    let bytes = pixels.data_as_u8_slice().to_vec();
    RgbaImage::from_raw(pixels.width().into(), pixels.height().into(), bytes).map(Into::into)
}
