//! What a page draws: its glyphs, its straight lines and its pictures.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use hayro::hayro_interpret::font::GlyphRun;
use hayro::hayro_interpret::{
    BlendMode, ClipPath, Context, Device, DrawMode, DrawProps, Image, ImageDrawProps,
    InterpreterCache, InterpreterSettings, InterpreterWarning, RenderContent, SoftMask,
    TransformExt, interpret_page,
};
use hayro::hayro_syntax::object::{Dict, Name};
use hayro::hayro_syntax::page::Page;
use hayro::kurbo::{Affine, BezPath, PathEl, PathSeg, Point, Rect, Shape, Vec2};

use super::fonts::Fonts;

/// A filled shape that is no thicker than this is a line.
const THICKEST_RULE: f64 = 3.0;
/// The sides of a box to tick.
const BOX_SIDES: std::ops::Range<f64> = 5.0..15.0;
/// The units of a glyph's own space.
const EM: f64 = 1000.0;

/// Positions are in points from the top left of the page, as a viewer shows it.
#[derive(Default)]
pub struct Drawing {
    pub glyphs: Vec<Glyph>,
    /// Each has no width or no height.
    pub rules: Vec<Rect>,
    pub pictures: Vec<Rect>,
    /// Outlines of the size of a letter, and other small shapes, which may tick them.
    pub squares: Vec<Rect>,
    pub marks: Vec<Rect>,
    /// Many of these and no glyphs are letters that were turned into shapes.
    pub curves: usize,
    /// Whether text may be missing, as its font could not be loaded.
    pub has_broken_font: bool,
    pub bounds: Rect,
    /// From the file's own positions to these.
    pub transform: Affine,
}

#[derive(Clone, Copy)]
pub struct Glyph {
    pub character: char,
    pub origin: Point,
    /// The direction of writing in degrees, from 0 to 355 in fives.
    pub angle: i32,
    pub size: f32,
    /// In font sizes, before `stretch`.
    pub advance: f32,
    pub stretch: f32,
    pub font: usize,
    /// Glyphs of one instruction share it.
    pub run: usize,
    /// Whether it is thickened by a stroke around it.
    pub is_stroked: bool,
    /// Whether the file marks it as a header, footer or watermark.
    pub is_furniture: bool,
}

pub fn of<'a>(page: &Page<'a>, cache: &InterpreterCache<'a>, fonts: &mut Fonts) -> Drawing {
    let (width, height) = page.render_dimensions();
    let bounds = Rect::new(0.0, 0.0, width.into(), height.into());
    let transform = page.initial_transform(true).to_kurbo();
    let has_broken_font = Arc::new(AtomicBool::new(false));
    let flag = has_broken_font.clone();
    let warning_sink = Arc::new(move |warning| {
        flag.fetch_or(matches!(warning, InterpreterWarning::UnsupportedFont), Ordering::Relaxed);
    });
    let settings =
        InterpreterSettings { render_content: RenderContent::PAGE, warning_sink, ..<_>::default() };
    let mut context = Context::new(transform, bounds, cache, page.xref(), settings);
    let drawing = Drawing { bounds, transform, ..Drawing::default() };
    let mut recorder = Recorder { drawing, fonts, open_marks: Vec::new() };
    interpret_page(page, &mut context, &mut recorder);
    Drawing { has_broken_font: has_broken_font.load(Ordering::Relaxed), ..recorder.drawing }
}

struct Recorder<'a> {
    drawing: Drawing,
    fonts: &'a mut Fonts,
    /// For each open mark, whether it marks furniture.
    open_marks: Vec<bool>,
}

impl Recorder<'_> {
    fn add_small_shape(&mut self, path: &BezPath, transform: Affine, is_stroked: bool) {
        let bounds = transform.transform_rect_bbox(path.control_box());
        let (width, height) = (bounds.width(), bounds.height());
        if width.max(height) > BOX_SIDES.end || width.min(height) < 2.0 {
            return;
        }
        let is_straight = path.segments().all(|segment| {
            let side = segment.bounding_box();
            side.width().min(side.height()) * 20.0 <= side.width().max(side.height())
        });
        let is_square = BOX_SIDES.contains(&width)
            && (width - height).abs() < 1.0
            && path.segments().count() > 3;
        match is_straight {
            true if is_stroked && is_square => self.drawing.squares.push(bounds),
            true => {}
            false => self.drawing.marks.push(bounds),
        }
    }

    fn add_rule(&mut self, shape: Rect, thickest: f64) {
        let (width, height, middle) = (shape.width(), shape.height(), shape.center());
        if height <= thickest && width > height {
            self.drawing.rules.push(Rect::new(shape.x0, middle.y, shape.x1, middle.y));
        } else if width <= thickest && height > width {
            self.drawing.rules.push(Rect::new(middle.x, shape.y0, middle.x, shape.y1));
        }
    }
}

impl<'a> Device<'a> for Recorder<'_> {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, mode: &DrawMode) {
        let Some(first) = run.glyphs().first() else { return };
        let [a, b, c, d, ..] = (props.transform * first.transform()).as_coeffs();
        let along = Vec2::new(a, b);
        let size = along.normalize().cross(Vec2::new(c, d)).abs() * EM;
        if !size.is_normal() {
            return;
        }
        let angle = ((along.angle().to_degrees() / 5.0).round() as i32 * 5).rem_euclid(360);
        let (font, number) = (self.fonts.id(first), self.drawing.glyphs.len());
        let mut last_stretch = None;
        for drawn in run.glyphs() {
            let [a, b, _, _, x, y] = (props.transform * drawn.transform()).as_coeffs();
            let stretch = (Vec2::new(a, b).length() * EM / size) as f32;
            if let Some(last) = last_stretch.replace(stretch) {
                self.fonts.note_stretches(font, last, stretch);
            }
            let (text, advance) = self.fonts.read(font, drawn);
            // The letters of a ligature share its width.
            let advance = advance / text.chars().count() as f32;
            let step = Vec2::new(a, b) * f64::from(advance);
            let mut origin = Point::new(x, y);
            for character in text.chars() {
                self.drawing.glyphs.push(Glyph {
                    character,
                    origin,
                    angle,
                    size: size as f32,
                    advance: advance / EM as f32,
                    stretch,
                    font,
                    run: number,
                    is_stroked: matches!(mode, DrawMode::Stroke(_)),
                    is_furniture: self.open_marks.last() == Some(&true),
                });
                origin += step;
            }
        }
    }

    fn draw_path(&mut self, path: &BezPath, props: DrawProps<'a>, mode: &DrawMode) {
        let is_curve = |part: &&PathEl| matches!(part, PathEl::CurveTo(..) | PathEl::QuadTo(..));
        self.drawing.curves += path.elements().iter().filter(is_curve).count();
        self.add_small_shape(path, props.transform, !matches!(mode, DrawMode::Fill(_)));
        if let DrawMode::Fill(_) = mode {
            for shape in path.elements().chunk_by(|_, next| !matches!(next, PathEl::MoveTo(_))) {
                let corners = shape.iter().filter_map(PathEl::end_point);
                let corners =
                    corners.map(|at| Rect::from_origin_size(props.transform * at, (0., 0.)));
                if let Some(bounds) = corners.reduce(|all, corner| all.union(corner)) {
                    self.add_rule(bounds, THICKEST_RULE);
                }
            }
            return;
        }
        for segment in path.segments() {
            if let PathSeg::Line(line) = props.transform * segment {
                self.add_rule(Rect::from_points(line.p0, line.p1), 1.0);
            }
        }
    }

    fn draw_image(&mut self, image: Image<'a, '_>, props: ImageDrawProps<'a>) {
        let pixels = Rect::new(0.0, 0.0, image.width().into(), image.height().into());
        let shown = props.transform.transform_rect_bbox(pixels).intersect(self.drawing.bounds);
        self.drawing.pictures.push(shown);
    }

    fn begin_marked_content(&mut self, tag: &[u8], properties: Option<&Dict<'_>>) {
        let kind = properties.and_then(|properties| properties.get::<Name>("Type"));
        let is_furniture = tag == b"Artifact" && kind.is_some_and(|k| k.as_str() == "Pagination");
        self.open_marks.push(is_furniture || self.open_marks.last() == Some(&true));
    }

    fn end_marked_content(&mut self) {
        self.open_marks.pop();
    }

    fn push_clip_path(&mut self, _: &ClipPath) {}
    fn push_clip_rect(&mut self, _: &Rect) {}
    fn pop_clip(&mut self) {}
    fn push_transparency_group(
        &mut self,
        _: f32,
        _: Option<SoftMask<'a>>,
        _: BlendMode,
        _: bool,
        _: bool,
    ) {
    }
    fn pop_transparency_group(&mut self) {}
}
