//! The words that were recognised in a picture, laid out as those of a PDF are.

use super::blocks::Block;
use super::pdf::{self, Line};
use super::xml::{self, Element};

/// Of 100. A short word that is less sure than the first is a speck, a rule or a signature.
const LEAST_CONFIDENCE: f32 = 35.0;
const SURE: f32 = 75.0;
/// The size that the usual type is scaled to, as the layout reckons in points.
const USUAL_POINTS: f32 = 10.0;
/// The height of a line of letters varies by this much in one size of type.
const SIZE_NOISE: std::ops::Range<f32> = 0.7..1.25;

/// Positions are in pixels.
#[derive(Default)]
pub struct Sheet {
    words: Vec<Word>,
    height: f32,
}

struct Word {
    text: String,
    /// Left, top, right and bottom.
    area: [f32; 4],
    confidence: f32,
    /// The height of its line's baseline below its middle, and that line's slope and size.
    baseline: f32,
    slope: f32,
    size: f32,
}

/// The numbers of a property such as `bbox 0 0 10 20`.
fn property<const N: usize>(element: &Element, name: &str) -> Option<[f32; N]> {
    let mut properties = element.attribute("title").split(';').map(str::trim);
    let numbers = properties.find_map(|property| property.strip_prefix(name)?.strip_prefix(' '))?;
    let numbers = numbers.split(' ').map(|number| number.parse().ok());
    numbers.collect::<Option<Vec<f32>>>()?.try_into().ok()
}

fn median(mut values: Vec<f32>) -> Option<f32> {
    values.sort_by(f32::total_cmp);
    values.get(values.len() / 2).copied()
}

impl Sheet {
    pub fn parse(hocr: &str) -> Option<Sheet> {
        let root = xml::parse(hocr)?;
        let mut sheet = Sheet::default();
        for page in &root.find("body")?.children {
            sheet.height = property::<4>(page, "bbox")?[3];
            let lines = page.children.iter().flat_map(|block| &block.children);
            for line in lines.flat_map(|paragraph| &paragraph.children) {
                sheet.words.extend(line.children.iter().filter_map(|word| Word::new(word, line)));
            }
        }
        Some(sheet)
    }

    pub fn sure_letters(&self) -> usize {
        let is_sure = |word: &&Word| word.confidence >= SURE && word.text.len() > 2;
        self.words.iter().filter(is_sure).map(|word| word.text.len()).sum()
    }

    pub fn is_legible(&self) -> bool {
        self.sure_letters() * 2 > self.words.iter().map(|word| word.text.len()).sum()
    }

    /// Takes the sure words of a second look where this one found none, or only guessed.
    pub fn improve_with(&mut self, mut second: Sheet) {
        self.words.retain(Word::is_text);
        let is_rival =
            |own: &Word, word: &Word| own.overlaps(word) && own.confidence + 10.0 > word.confidence;
        second.words.retain(|word| {
            let is_sure = word.confidence >= SURE
                || (word.confidence >= LEAST_CONFIDENCE && word.text.len() > 3);
            is_sure
                && word.text.contains(char::is_alphanumeric)
                && !self.words.iter().any(|own| is_rival(own, word))
        });
        self.words.retain(|own| !second.words.iter().any(|word| own.overlaps(word)));
        self.words.append(&mut second.words);
    }

    pub fn into_blocks(self) -> Vec<Block> {
        let Some(usual) = median(self.words.iter().map(|word| word.size).collect()) else {
            return Vec::new();
        };
        // If few letters were recognised with confidence, the picture is a photo and not a page of
        // text.
        if self.sure_letters() * 4 < self.words.iter().map(|word| word.text.len()).sum() {
            return Vec::new();
        }
        let scale = USUAL_POINTS / usual.max(1.0);
        let skew = median(self.words.iter().map(|word| word.slope).collect()).unwrap_or(0.0);
        let line = |word: &Word| {
            let [left, _, right, _] = word.area;
            let middle = (left + right) / 2.0;
            // A photo is seen in perspective, so the slope changes down the page.
            let is_near = |other: &&Word| (other.baseline - word.baseline).abs() < usual * 6.0;
            let slope = median(self.words.iter().filter(is_near).map(|it| it.slope).collect());
            let baseline = word.baseline - slope.unwrap_or(skew) * middle;
            let shift = skew * word.baseline;
            let size = if SIZE_NOISE.contains(&(word.size / usual)) { usual } else { word.size };
            let span = (left + shift) * scale..(right + shift) * scale;
            let mut line =
                Line::new(format!("{} ", word.text), span, baseline * scale, size * scale);
            line.reach = 0.8;
            line
        };
        pdf::lay_out(self.words.iter().map(line).collect(), self.height * scale)
    }
}

impl Word {
    /// A line that runs up or down the page has no baseline, and so no words.
    fn new(word: &Element, line: &Element) -> Option<Word> {
        let (area, [line_left, _, _, line_bottom]) =
            (property(word, "bbox")?, property(line, "bbox")?);
        let [slope, offset] = property(line, "baseline")?;
        let baseline = line_bottom + offset + slope * ((area[0] + area[2]) / 2.0 - line_left);
        let ([confidence], [size]) = (property(word, "x_wconf")?, property(line, "x_size")?);
        // The rules of a table are read as bars and underscores.
        let text = word.text.trim().trim_matches(['|', '_']).to_owned();
        (!text.is_empty()).then_some(Word { text, area, confidence, baseline, slope, size })
    }

    fn is_text(&self) -> bool {
        let is_speck = matches!(&*self.text, "." | "," | "'" | "‘" | "‚" | "´" | "`" | "\"" | "·");
        let least = match self.text.chars().count() {
            ..=2 if !self.text.contains(char::is_numeric) => SURE,
            _ if self.text.len() > 1 && self.text.contains(char::is_numeric) => 0.0,
            ..=5 => LEAST_CONFIDENCE,
            _ => 0.0,
        };
        !is_speck && self.confidence >= least
    }

    fn overlaps(&self, other: &Word) -> bool {
        let (own, other) = (self.area, other.area);
        let shared =
            |start: usize| own[start + 2].min(other[start + 2]) - own[start].max(other[start]);
        shared(0) > 0.0 && shared(1) * 2.0 > (own[3] - own[1]).min(other[3] - other[1])
    }
}
