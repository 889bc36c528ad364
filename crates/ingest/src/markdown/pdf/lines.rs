//! From words to lines, and from lines to rows.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::markdown::typography;

const BULLETS: &str = "-–•◦▪■●○·*‣➢►";
const TICKS: &str = "☐☑☒✓✗";

/// Text on one baseline without a wide gap: a word, or a line of one column or one cell.
#[derive(Clone, Default)]
pub struct Line {
    pub text: String,
    pub left: f32,
    pub right: f32,
    /// From the top of the page.
    pub baseline: f32,
    pub size: f32,
    /// The font of its first word.
    pub font: usize,
    pub is_bold: bool,
    pub has_one_font: bool,
    /// The widest gap, in font sizes, over which it continues the text to its left.
    pub reach: f32,
    /// How many lines were drawn before it.
    pub order: usize,
    /// Whether a tab stop follows its first word.
    pub hangs: bool,
    /// Whether it starts with the raised number of a paragraph or footnote.
    pub starts_raised: bool,
    /// Whether it is made of parts that stand far apart, as a label and its value do.
    pub is_spread: bool,
    /// Whether the file marks it as a header, footer or watermark.
    pub is_furniture: bool,
}

/// Lines at one height, from left to right.
pub type Row = Vec<Line>;

/// The distance from the baseline of one row to that of the next, in font sizes.
pub fn drop(above: &Row, row: &Row) -> f32 {
    (row[0].baseline - above[0].baseline) / row[0].size.max(above[0].size)
}

/// The value with the greatest total weight.
pub fn most_usual<T: Ord>(weighted: impl Iterator<Item = (T, usize)>) -> Option<T> {
    let mut totals = BTreeMap::new();
    for (value, weight) in weighted {
        *totals.entry(value).or_insert(0) += weight;
    }
    totals.into_iter().rev().max_by_key(|(_, total)| *total).map(|(value, _)| value)
}

/// The lines of words, both in the order of drawing. That keeps apart texts that overlap.
pub fn assemble(words: Vec<Line>) -> Vec<Line> {
    let mut drawn = join(words);
    for (order, line) in drawn.iter_mut().enumerate() {
        line.order = order;
    }
    // Some programs draw a line's parts at different times, and thicken type by drawing it twice.
    let mut lines = Vec::new();
    for mut row in rows(drawn) {
        row.dedup_by(|again, first| {
            let is_repeat = again.text.trim() == first.text.trim()
                && again.left - first.left < first.size * 0.2;
            first.is_bold |= is_repeat;
            is_repeat
        });
        row.iter_mut().for_each(|line| line.reach = line.reach.min(0.5));
        lines.extend(join(row));
    }
    lines.sort_by_key(|line| line.order);
    for line in &mut lines {
        line.text.truncate(line.text.trim_end().len());
        // A soft hyphen that is drawn within a line is a hard one, as in `35-40`.
        while let Some(at) = line.text.find('\u{ad}').filter(|at| at + 2 < line.text.len()) {
            line.text.replace_range(at..at + 2, "-");
        }
    }
    lines
}

fn join(pieces: Vec<Line>) -> Vec<Line> {
    let mut lines: Vec<Line> = Vec::new();
    for piece in pieces {
        match lines.last_mut() {
            Some(line) if line.is_continued_by(&piece) => line.append(piece),
            _ => lines.push(piece),
        }
    }
    lines
}

/// From top to bottom.
pub fn rows(mut lines: Vec<Line>) -> Vec<Row> {
    lines.sort_by(|a, b| a.baseline.total_cmp(&b.baseline));
    let mut rows: Vec<Row> = Vec::new();
    // The largest type of a row says where it is, and not a superscript that comes first.
    let (mut baseline, mut size) = (f32::MIN, 0.0_f32);
    for line in lines {
        let is_level =
            line.baseline - baseline < (size.max(line.size) * 0.45).min(size.min(line.size) * 0.8);
        if !is_level || line.size > size * 1.1 {
            (baseline, size) = (line.baseline, line.size);
        }
        match rows.last_mut() {
            Some(row) if is_level => row.push(line),
            _ => rows.push(vec![line]),
        }
    }
    for row in &mut rows {
        row.sort_by(|a, b| a.left.total_cmp(&b.left));
    }
    rows
}

/// A row that is no part of a table, as one line.
pub fn flatten(row: Row) -> Option<Line> {
    let is_pair = row.len() == 2;
    row.into_iter().reduce(|mut line, next| {
        line.hangs |= is_pair && line.text.chars().all(|c| c.is_ascii_digit() || c == '.');
        line.append(next);
        line
    })
}

impl Line {
    pub fn new(text: String, span: Range<f32>, baseline: f32, size: f32) -> Line {
        let (left, right, size) = (span.start, span.end, size.max(1.0));
        Line {
            text,
            left,
            right,
            baseline,
            size,
            has_one_font: true,
            reach: 0.5,
            ..Line::default()
        }
    }

    pub fn span(&self) -> Range<f32> {
        self.left..self.right
    }

    /// The height of the middle of its letters.
    pub fn middle(&self) -> f32 {
        self.baseline - self.size * 0.3
    }

    pub fn is_level_with(&self, other: &Line) -> bool {
        (self.baseline - other.baseline).abs() < self.size.max(other.size) * 0.7
    }

    fn is_continued_by(&self, piece: &Line) -> bool {
        let gap = (piece.left - self.right) / self.size.max(piece.size);
        self.is_level_with(piece) && gap > -0.5 && gap < piece.reach
    }

    pub fn append(&mut self, piece: Line) {
        let gap = (piece.left - self.right) / self.size.max(piece.size);
        let is_marked = is_marker(self.text.trim_end());
        self.is_spread |= gap > 3.0 || piece.is_spread;
        let rise = (self.baseline - piece.baseline) / self.size;
        // A figure that stands apart, or on a line of its own, is never the rest of another.
        let meets_figure =
            self.text.ends_with(char::is_numeric) && piece.text.starts_with(char::is_numeric);
        let is_apart = !(-0.5..=0.14).contains(&gap) || (meets_figure && rise.abs() > 0.1);
        if piece.size < self.size * 0.87 && gap < 0.4 && rise > 0.15 {
            typography::push_raised(&mut self.text, &piece.text);
        } else {
            let follows_raised = self.size < piece.size * 0.87 && self.text.trim_end().len() <= 6;
            let is_numbered = follows_raised && self.text.starts_with(char::is_numeric);
            self.starts_raised |= is_numbered;
            let is_one_space = self.text.ends_with(' ') && gap < piece.reach;
            self.hangs |= is_marked && gap > 0.45 && !is_one_space;
            if follows_raised || is_marked {
                (self.font, self.is_bold) = (piece.font, piece.is_bold);
            }
            // A line often opens with a word or two in smaller capitals.
            let is_lead_in = piece.size > self.size && self.text.len() < 40;
            if follows_raised || is_marked || is_lead_in || piece.text.len() > self.text.len() {
                (self.size, self.baseline) = (piece.size, piece.baseline);
            }
            if (is_apart || is_numbered) && !self.text.ends_with(' ') {
                self.text.push(' ');
            }
            self.has_one_font &= self.font == piece.font && piece.has_one_font;
            self.is_bold &= piece.is_bold;
            self.text.push_str(&piece.text);
        }
        self.right = self.right.max(piece.right);
    }

    pub fn is_tick(&self) -> bool {
        self.text.chars().all(|character| TICKS.contains(character))
    }

    /// Its list marker and the rest, if it starts with something that could be one.
    pub fn marker(&self) -> Option<(&str, &str)> {
        let (word, rest) = self.text.split_once(' ')?;
        // "z. B." and "d. h." start no list.
        let is_abbreviation = word.len() == 2 && rest.as_bytes().get(1) == Some(&b'.');
        (is_marker(word) && (self.hangs || !is_abbreviation)).then_some((word, rest))
    }
}

pub fn is_marker(word: &str) -> bool {
    let Some(label) = word.strip_suffix(['.', ')']) else {
        return word.chars().count() == 1 && is_bullet(word);
    };
    match label.trim_start_matches('(').as_bytes() {
        [b'0'..=b'9'] | [b'0'..=b'9', b'0'..=b'9'] => true,
        [b'a'..=b'z', latin @ ..] => matches!(latin, b"" | b"bis" | b"ter"),
        _ => false,
    }
}

pub fn is_bullet(marker: &str) -> bool {
    marker.starts_with(|c| BULLETS.contains(c) || matches!(c, '\u{e000}'..='\u{f8ff}'))
}
