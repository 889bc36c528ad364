//! The straight lines of a page, joined from the strokes that draw them.

use std::ops::Range;

use hayro::kurbo::Rect;

/// Strokes this many points apart are one line, or meet.
pub const SLACK: f32 = 2.5;

#[derive(Clone)]
pub struct Rule {
    /// The height of a level rule, or how far right an upright one stands.
    pub at: f32,
    pub span: Range<f32>,
}

/// Each kind is sorted by where it stands.
#[derive(Default)]
pub struct Rules {
    pub level: Vec<Rule>,
    pub upright: Vec<Rule>,
}

impl Rules {
    pub fn new(strokes: impl Iterator<Item = Rect>) -> Rules {
        let (mut level, mut upright) = (Vec::new(), Vec::new());
        for stroke in strokes.filter(Rect::is_finite) {
            let [x0, y0, x1, y1] = [stroke.x0, stroke.y0, stroke.x1, stroke.y1].map(|at| at as f32);
            if x1 - x0 > y1 - y0 {
                level.push(Rule { at: y0, span: x0..x1 });
            } else {
                upright.push(Rule { at: x0, span: y0..y1 });
            }
        }
        Rules { level: joined(level), upright: joined(upright) }
    }

    /// Whether an upright rule passes between two points at one height.
    pub fn part(&self, left: f32, right: f32, height: f32) -> bool {
        crosses(&self.upright, left - 0.3..right + 0.3, height)
    }
}

/// Whether one of the rules that stand within `range` passes `point`.
pub fn crosses(rules: &[Rule], range: Range<f32>, point: f32) -> bool {
    rules[within(rules, range)].iter().any(|rule| rule.span.contains(&point))
}

/// The indices of the rules that stand within `range`.
pub fn within(rules: &[Rule], range: Range<f32>) -> Range<usize> {
    let start = rules.partition_point(|rule| rule.at < range.start);
    start..rules.partition_point(|rule| rule.at <= range.end).max(start)
}

fn joined(mut strokes: Vec<Rule>) -> Vec<Rule> {
    strokes.sort_by(|a, b| a.at.total_cmp(&b.at));
    let mut rules: Vec<Rule> = Vec::new();
    let mut rest = &mut strokes[..];
    while let Some(at) = rest.first().map(|first| first.at) {
        let count = rest.partition_point(|stroke| stroke.at <= at + SLACK);
        let (in_line, later) = rest.split_at_mut(count);
        in_line.sort_by(|a, b| a.span.start.total_cmp(&b.span.start));
        for Rule { span, .. } in in_line {
            match rules.last_mut() {
                Some(rule) if rule.at == at && span.start <= rule.span.end + SLACK => {
                    rule.span.end = rule.span.end.max(span.end);
                }
                _ => rules.push(Rule { at, span: span.clone() }),
            }
        }
        rest = later;
    }
    rules.retain(|rule| rule.span.end - rule.span.start > 2.0 * SLACK);
    rules
}
