//! Finds a passage in its document. A passage is plain text with its lines rejoined, so only
//! letters and digits are compared, and places are counted in those.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::ops::Range;

use senn_core::agent::Passage;

use super::Piece;

/// Bytes below which a part of a passage could be anywhere.
const TELLING: usize = 20;
/// Bytes that may stand between two parts, as a table's headings do.
const GAP: usize = 400;
/// Places at which a passage is tried.
const STARTS: usize = 200;
const INLINE_TAGS: [&str; 5] = ["", "<em>", "</em>", "<strong>", "</strong>"];

/// Where a passage is.
pub struct QuoteSpan {
    stretch: Range<usize>,
    /// Where the part starts that the answer rests on.
    focus: usize,
    /// False if the passage has a heading, and this is the same text under another.
    pub is_under_its_heading: bool,
}

/// A sentence of a passage, or a row of a table in it.
struct PassagePart<'a> {
    text: &'a str,
    /// The ways in which the document may have it.
    spellings: [String; 3],
}

/// A document's letters, and its lines among them.
#[derive(Default)]
struct Letters {
    all: String,
    lines: Vec<Range<usize>>,
    heading_starts: Vec<usize>,
}

impl QuoteSpan {
    /// The best place for `passage`, which `answer` cites.
    pub fn among(pieces: &[Piece], passage: &Passage, answer: &str) -> Option<Self> {
        let (document, parts) = (Letters::of(pieces), parts(&passage.text));
        let heading = passage.heading.as_deref().map(letters).unwrap_or_default();
        let longest = parts.iter().flat_map(|part| &part.spellings).map(String::len).max()?;
        let is_telling = |it: &&String| !it.is_empty() && it.len() >= TELLING.min(longest / 2);
        let spellings = parts.iter().enumerate().flat_map(|(at, part)| {
            part.spellings.iter().filter(is_telling).map(move |spelling| (at, spelling))
        });
        let starts = spellings.flat_map(|(at, spelling)| {
            document.all.match_indices(spelling.as_str()).map(move |(start, _)| (at, start))
        });
        let runs = starts.take(STARTS).map(|(at, start)| document.run(&parts, at, start));
        let (run, distance) = runs
            .map(|run| {
                let distance =
                    run.first().and_then(|(_, first)| document.below(&heading, first.start));
                (run, distance)
            })
            .min_by_key(|(run, distance)| {
                let length: usize = run.iter().map(|(_, place)| place.len()).sum();
                (Reverse(length), distance.unwrap_or(usize::MAX))
            })?;

        let said = words(answer);
        let shared = |part: &PassagePart| {
            words(part.text).intersection(&said).map(String::len).sum::<usize>()
        };
        let focus = run.iter().min_by_key(|(part, _)| Reverse(shared(part)))?.1.start;
        let stretch = run.first()?.1.start..run.last()?.1.end;
        Some(Self {
            stretch,
            focus,
            is_under_its_heading: heading.is_empty() || distance.is_some(),
        })
    }

    /// The pieces with the passage marked.
    pub fn mark(&self, pieces: Vec<Piece>) -> Vec<Piece> {
        let (mut marked, mut place, mut has_anchor) = (Vec::new(), 0, false);
        for piece in pieces {
            let Piece::Text(text) = piece else {
                marked.push(piece);
                continue;
            };
            let [before, leading, focused, after] = self.split(&text, &mut place);
            marked.push(Piece::Text(before));
            marked.extend((!leading.is_empty()).then_some(Piece::Quoted(leading, false)));
            if !focused.is_empty() {
                marked.push(Piece::Quoted(focused, !std::mem::replace(&mut has_anchor, true)));
            }
            marked.push(Piece::Text(after));
        }
        marked
    }

    /// What of `text` is before the stretch, in it up to the focus and from there on, and after
    /// it. The full stop at its end counts as in it.
    fn split(&self, text: &str, place: &mut usize) -> [String; 4] {
        let (Range { start, end }, mut parts) = (&self.stretch, <[String; 4]>::default());
        for letter in text.chars() {
            let counts = letter.is_alphanumeric();
            let closes =
                !counts && !letter.is_whitespace() && !parts[2].is_empty() && parts[3].is_empty();
            let is_before = |bound: usize| *place < bound || (*place == bound && !counts);
            let part = match () {
                () if is_before(*start) => 0,
                () if is_before(self.focus) => 1,
                () if *place < *end || (*place == *end && closes) => 2,
                () => 3,
            };
            parts[part].push(letter);
            *place += if counts { letter.len_utf8() } else { 0 };
        }
        parts
    }
}

impl Letters {
    fn of(pieces: &[Piece]) -> Self {
        let (mut document, mut line_start) = (Self::default(), 0);
        let mut end_line = |document: &mut Self| {
            let line = std::mem::replace(&mut line_start, document.all.len())..document.all.len();
            document.lines.extend(Some(line).filter(|line| !line.is_empty()));
        };
        for piece in pieces {
            match piece {
                Piece::Text(text) => {
                    for line in text.split_inclusive('\n') {
                        document.all += &letters(line);
                        line.ends_with('\n').then(|| end_line(&mut document));
                    }
                }
                Piece::Tag(tag) if INLINE_TAGS.contains(tag) => {}
                Piece::Tag("<h2>" | "<h3>" | "<h4>") => {
                    document.heading_starts.push(document.all.len())
                }
                _ => end_line(&mut document),
            }
        }
        document
    }

    /// The places of the part `first` at `start`, and of the others as far as they lie around it.
    fn run<'a>(
        &self,
        parts: &'a [PassagePart<'a>],
        first: usize,
        start: usize,
    ) -> Vec<(&'a PassagePart<'a>, Range<usize>)> {
        let (mut run, mut from) = (Vec::new(), start);
        for part in parts[..first].iter().rev() {
            let Some(it) =
                part.spellings.iter().find(|it| !it.is_empty() && self.all[..from].ends_with(*it))
            else {
                break;
            };
            run.insert(0, (part, from - it.len()..from));
            from -= it.len();
        }
        from = start;
        for part in &parts[first..] {
            let found = part.spellings.iter().filter(|it| !it.is_empty()).filter_map(|it| {
                let reach = self.all.floor_char_boundary(from + GAP + it.len());
                self.all[from..reach].find(it.as_str()).map(|at| from + at..from + at + it.len())
            });
            if let Some(place) = found.min_by_key(|place| (place.start, Reverse(place.end))) {
                from = place.end;
                run.push((part, place));
            }
        }
        run
    }

    /// How far `place` is below the line that `heading` ends with, unless another heading is between.
    fn below(&self, heading: &str, place: usize) -> Option<usize> {
        let above = &self.lines[..self.lines.partition_point(|line| line.start <= place)];
        let is_it = |line: &Range<usize>| heading.ends_with(&self.all[line.clone()]);
        let is_heading =
            |line: &Range<usize>| self.heading_starts.binary_search(&line.start).is_ok();
        let nearest = above.iter().rev().find(|line| is_it(line) || is_heading(line))?;
        is_it(nearest).then(|| place - nearest.start)
    }
}

fn letters(text: &str) -> String {
    text.chars().filter(|letter| letter.is_alphanumeric()).collect()
}

fn words(text: &str) -> HashSet<String> {
    text.split(|it: char| !it.is_alphanumeric()).map(str::to_lowercase).collect()
}

/// A passage writes a table's row as `- Heading: cell; Heading: cell`. A list's numbers are part of
/// a passage, and not of the document's text.
fn parts(quote: &str) -> Vec<PassagePart<'_>> {
    let part = |text| {
        let cells =
            str::split(text, "; ").map(|it| it.split_once(": ").map_or(it, |(_, cell)| cell));
        let row = if text.starts_with("- ") { cells.map(letters).collect() } else { String::new() };
        let unnumbered = letters(text.trim_start_matches(|it: char| !it.is_alphabetic()));
        PassagePart { text, spellings: [letters(text), unnumbered, row] }
    };
    let sentences = quote.lines().flat_map(|line| match line.starts_with("- ") {
        true => vec![line],
        false => line.split_inclusive(". ").collect(),
    });
    // A list item's number, such as "1.", would match anywhere in the document.
    let is_number = |text: &str| text.ends_with(". ") && !text.contains(char::is_alphabetic);
    sentences.filter(|text| !is_number(text)).map(part).collect()
}
