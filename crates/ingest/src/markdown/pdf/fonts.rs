//! What a document's fonts tell: which letters they draw, how wide, and how heavily.

use std::collections::HashMap;

use hayro::hayro_interpret::font::Glyph;
use hayro::hayro_interpret::hayro_cmap::BfString;
use hayro::kurbo::{BezPath, Line};

use crate::markdown::symbols;

/// Upright strokes of bold type are wider than this, in thousandths of the font's size.
const WIDEST_REGULAR_STEM: f64 = 104.0;
/// Letters and digits in which a level cut meets upright strokes.
const STEMMED: &str = "bdhilmnprtu01BDEFHILPRTU";
const STEMS_MEASURED: usize = 9;

#[derive(Default)]
pub struct Fonts {
    /// Fonts that draw their glyphs as a page does have no key.
    ids: HashMap<Option<u128>, usize>,
    fonts: Vec<Font>,
}

#[derive(Default)]
struct Font {
    /// Only some kinds of font give it.
    name: String,
    stems: Vec<(char, f64)>,
    is_bold: bool,
    text: String,
    is_substitute: bool,
}

impl Fonts {
    pub fn id(&mut self, glyph: &Glyph) -> usize {
        let outline = if let Glyph::Outline(outline) = glyph { Some(outline) } else { None };
        *self.ids.entry(outline.map(|glyph| glyph.identifier().font_key())).or_insert_with(|| {
            let name = outline.and_then(|glyph| glyph.font_data()?.postscript_name);
            let name = name.unwrap_or_default();
            self.fonts.push(Font { is_bold: name.contains("Bold"), name, ..Font::default() });
            self.fonts.len() - 1
        })
    }

    /// A glyph's text and its width. The text is U+FFFD if the font does not say.
    pub fn read(&mut self, id: usize, glyph: &Glyph) -> (&str, f32) {
        let font = &mut self.fonts[id];
        font.text.clear();
        match glyph.as_unicode() {
            Some(BfString::Char(character)) => font.push(character),
            // Some fonts give a dot as a dot with a space, which would cut figures in two.
            Some(BfString::String(text)) if text.trim().is_empty() => font.text.push(' '),
            Some(BfString::String(text)) => {
                text.trim().chars().for_each(|character| font.push(character))
            }
            None => font.text.push(char::REPLACEMENT_CHARACTER),
        }
        let width = match glyph {
            Glyph::Outline(glyph) => {
                font.weigh(|| glyph.outline());
                glyph.advance_width()
            }
            Glyph::Type3(glyph) => glyph.advance_width(),
        };
        (&font.text, width.unwrap_or(0.0))
    }

    pub fn is_bold(&self, id: usize) -> bool {
        self.fonts[id].is_bold
    }

    /// Of two glyphs of one run. They differ only if the file lacks the font, and the library
    /// stretches each glyph of a substitute to fit.
    pub fn note_stretches(&mut self, id: usize, first: f32, second: f32) {
        self.fonts[id].is_substitute |= (first - second).abs() > 0.002;
    }

    pub fn is_substitute(&self, id: usize) -> bool {
        self.fonts[id].is_substitute
    }
}

impl Font {
    fn push(&mut self, character: char) {
        match symbols::meaning(&self.name, character) {
            ligature @ 'ﬀ'..='ﬄ' => {
                self.text.push_str(["ff", "fi", "fl", "ffi", "ffl"][ligature as usize & 7]);
            }
            other => self.text.push(other),
        }
    }

    /// Many fonts have no name, or one such as `F2`, so their weight is measured.
    fn weigh(&mut self, outline: impl FnOnce() -> BezPath) {
        if self.stems.len() == STEMS_MEASURED {
            return;
        }
        let is_new = |letter: &char| self.stems.iter().all(|(measured, _)| measured != letter);
        let letter = self.text.chars().next().filter(|letter| STEMMED.contains(*letter));
        let Some(letter) = letter.filter(is_new) else { return };
        self.stems.push((letter, stem_width(&outline())));
        self.stems.sort_by(|a, b| a.1.total_cmp(&b.1));
        let usual = self.stems[(self.stems.len() - 1) / 2].1;
        self.is_bold = self.name.contains("Bold") || usual > WIDEST_REGULAR_STEM;
    }
}

fn stem_width(outline: &BezPath) -> f64 {
    const REACH: f64 = 2000.0;
    let cut = Line::new((-REACH, 230.5), (REACH, 230.5));
    let crossings = outline.segments().flat_map(|segment| segment.intersect_line(cut));
    let mut edges: Vec<f64> = crossings.map(|crossing| crossing.line_t * 2.0 * REACH).collect();
    edges.sort_by(f64::total_cmp);
    if let [first, second, ..] = edges[..] { second - first } else { 0.0 }
}
