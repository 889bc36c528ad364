//! A page as its lines, its ruled tables and what it leaves unread.

use hayro::kurbo::{Affine, Rect};

use super::drawing::{Drawing, Glyph};
use super::fonts::Fonts;
use super::forms::Field;
use super::grid::Grid;
use super::lines::{self, Line, most_usual};
use super::rules::Rules;
use super::{ruled, words};

#[derive(Default)]
pub struct Page {
    /// In the order of drawing.
    pub lines: Vec<Line>,
    /// The tables that rules enclose. Their text is not among the lines.
    pub grids: Vec<Grid>,
    pub rules: Rules,
    /// What is kept out of the running text and comes before it: a page header that earlier pages
    /// did not have.
    pub heads: Vec<Line>,
    /// The same, after it: footnotes, footers and stamps.
    pub notes: Vec<Line>,
    pub height: f32,
}

impl Page {
    /// The page is turned so that most of its text is upright. The rest becomes notes.
    pub fn new(drawing: &Drawing, fields: Vec<Field>, fonts: &Fonts) -> Page {
        let runs = drawing.glyphs.chunk_by(|a, b| a.angle == b.angle);
        let upright = most_usual(runs.map(|run| (run[0].angle, run.len()))).unwrap_or(0);
        let turn = |degrees: i32| {
            let turn = Affine::rotate(-f64::from(degrees).to_radians());
            turn.then_translate(-turn.transform_rect_bbox(drawing.bounds).origin().to_vec2())
        };
        let set_upright = |area: Rect| turn(upright).transform_rect_bbox(area);
        let strokes = drawing.rules.iter().filter(|_| upright % 90 == 0);
        let rules = Rules::new(strokes.copied().map(set_upright));

        let is_shown = |glyph: &&Glyph| {
            drawing.bounds.inflate(glyph.size.into(), glyph.size.into()).contains(glyph.origin)
        };
        let shown = drawing.glyphs.iter().filter(is_shown).copied();
        let (level, mut slanted): (Vec<_>, Vec<_>) = shown.partition(|g| g.angle == upright);
        let mut lines = lines::assemble(words::of(&level, turn(upright), fonts, &rules));
        for field in fields {
            let area = set_upright(drawing.transform.transform_rect_bbox(field.area));
            lines.push(field.into_line(area, &lines));
        }

        // A column's name is often turned, so each such line also has a place on the page.
        let mut turned = Vec::new();
        slanted.sort_by_key(|glyph| glyph.angle);
        for glyphs in slanted.chunk_by(|a, b| a.angle == b.angle) {
            let own = turn(glyphs[0].angle);
            for line in lines::assemble(words::of(glyphs, own, fonts, &Rules::default())) {
                let middle = ((line.left + line.right) / 2.0, line.middle());
                let middle = hayro::kurbo::Point::new(middle.0.into(), middle.1.into());
                let place = turn(upright) * own.inverse() * middle;
                turned.push(((place.x as f32, place.y as f32), line));
            }
        }
        let grids = ruled::take_tables(&mut lines, &mut turned, &rules);
        let notes = turned.into_iter().map(|(_, line)| line).collect();
        let height = set_upright(drawing.bounds).height() as f32;
        Page { lines, grids, rules, heads: Vec::new(), notes, height }
    }
}
