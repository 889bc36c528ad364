//! From glyphs to words. Only where glyphs stand counts, and not how the file moved them there.

use hayro::kurbo::Affine;

use super::drawing::Glyph;
use super::fonts::Fonts;
use super::lines::Line;
use super::rules::Rules;

/// A gap of more font sizes than this parts two words.
const WIDEST_KERNING: f32 = 0.14;
/// Letters that are all this many font sizes apart, or fewer, are one spaced-out word.
const WIDEST_TRACKING: f32 = 0.3;
/// So many dots, dashes or underscores lead the eye or await a pen, and are a gap.
const SHORTEST_LEADER: usize = 5;

/// Type is thickened by drawing up to so many letters again.
const LONGEST_OVERPRINT: usize = 120;

/// The words of glyphs that `turn` sets upright, in the order of drawing.
pub fn of(glyphs: &[Glyph], turn: Affine, fonts: &Fonts, rules: &Rules) -> Vec<Line> {
    let mut letters = Vec::with_capacity(glyphs.len());
    for run in glyphs.chunk_by(|a, b| a.run == b.run) {
        let start = letters.len();
        letters.extend(run.iter().map(|glyph| Letter::new(glyph, turn, fonts)));
        close_tracking(&mut letters[start..]);
    }
    let letters = without_overprint(letters);
    let is_leader = |a: &Letter, b: &Letter| {
        a.glyph.character == b.glyph.character
            && matches!(a.glyph.character, '.' | '_' | '…' | '-' | '=')
    };
    let letters =
        letters.chunk_by(is_leader).filter(|alike| alike.len() < SHORTEST_LEADER).flatten();

    let mut words: Vec<Line> = Vec::new();
    let (mut last, mut space): (Option<&Letter>, Option<f32>) = (None, None);
    for letter in letters {
        let Glyph { character, size, .. } = *letter.glyph;
        if character.is_whitespace() {
            space = Some((letter.right - letter.left) / size);
            continue;
        }
        if character == '\u{ad}' && letter.glyph.advance == 0.0 {
            continue;
        }
        let (space, before) = (space.take(), last.replace(letter));
        let (Some(before), Some(word)) = (before, words.last_mut()) else {
            words.push(letter.start_word(0.0, fonts));
            continue;
        };
        let gap = (letter.left - before.right) / size;
        let is_in_line = (letter.baseline - before.baseline).abs() < size * 0.1;
        if gap > 0.03 && rules.part(before.right, letter.left, letter.baseline - size * 0.3) {
            words.push(letter.start_word(f32::MIN, fonts));
        } else if is_in_line
            && (-0.5..if space.is_some() { 0.04 } else { WIDEST_KERNING }).contains(&gap)
            && before.glyph.font == letter.glyph.font
            && (before.glyph.size - size).abs() < size * 0.05
        {
            word.text.push(character);
            word.right = word.right.max(letter.right);
        } else {
            if space.is_some() && gap > 0.04 {
                word.text.push(' ');
            }
            words.push(letter.start_word(reach(before, letter, space), fonts));
        }
    }
    words
}

/// Justified text has wide spaces, but two figures that far apart are two cells.
fn reach(before: &Letter, letter: &Letter, space: Option<f32>) -> f32 {
    let is_amid_figures = [before, letter].iter().all(|l| l.glyph.character.is_ascii_digit());
    match space {
        Some(space) if is_amid_figures => space + 0.2,
        Some(space) => (space + 0.3).max(0.8),
        None if before.glyph.run == letter.glyph.run && !is_amid_figures => 0.8,
        None => 0.5,
    }
}

fn without_overprint(letters: Vec<Letter>) -> Vec<Letter> {
    let mut kept: Vec<Letter> = Vec::with_capacity(letters.len());
    for letter in letters {
        let slack = (letter.right - letter.left) * 0.3;
        let is_level =
            |other: &Letter| (other.baseline - letter.baseline).abs() < letter.glyph.size * 0.1;
        let goes_back = kept.last().is_some_and(|last| letter.left < last.left + slack);
        let recent = kept.iter_mut().rev().take(if goes_back { LONGEST_OVERPRINT } else { 0 });
        let is_same = |other: &&mut Letter| {
            other.glyph.character == letter.glyph.character
                && (other.left - letter.left).abs() < slack
        };
        match recent.take_while(|other| is_level(other)).find(is_same) {
            Some(first) => first.is_doubled = true,
            None => kept.push(letter),
        }
    }
    kept
}

fn close_tracking(run: &mut [Letter]) {
    let gaps = run.windows(2).map(|pair| pair[1].left - pair[0].right);
    let tracking = gaps.fold(f32::MAX, f32::min);
    if run.len() > 3 && (0.0..run[0].glyph.size * WIDEST_TRACKING).contains(&tracking) {
        run.iter_mut().for_each(|letter| letter.right += tracking);
    }
}

struct Letter<'a> {
    glyph: &'a Glyph,
    left: f32,
    right: f32,
    baseline: f32,
    is_doubled: bool,
}

impl<'a> Letter<'a> {
    fn new(glyph: &'a Glyph, turn: Affine, fonts: &Fonts) -> Self {
        let stretch = if fonts.is_substitute(glyph.font) { 1.0 } else { glyph.stretch };
        let origin = turn * glyph.origin;
        let (left, baseline) = (origin.x as f32, origin.y as f32);
        Letter {
            glyph,
            left,
            right: left + glyph.advance * glyph.size * stretch,
            baseline,
            is_doubled: false,
        }
    }

    fn start_word(&self, reach: f32, fonts: &Fonts) -> Line {
        let Glyph { character, size, font, is_stroked, is_furniture, .. } = *self.glyph;
        Line {
            font,
            is_bold: self.is_doubled || is_stroked || fonts.is_bold(font),
            is_furniture,
            reach,
            ..Line::new(character.into(), self.left..self.right, self.baseline, size)
        }
    }
}
