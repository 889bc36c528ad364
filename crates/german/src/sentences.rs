//! Cutting a passage into what can be quoted: sentences, list items and table rows.

use std::ops::Range;

use super::{fold, is_function_word, split_words};

/// Stands where part of a sentence or list was left out.
pub const OMISSION: &str = "[…]";

/// A list item up to this size is quoted whole, however many sentences it has.
const LONGEST_WHOLE_ITEM_BYTES: usize = 500;

const ABBREVIATIONS: &[&str] = &[
    "abs", "abt", "allg", "anh", "art", "aufl", "bd", "bsp", "bspw", "bst", "bzgl", "bzw", "ca",
    "chr", "co", "dipl", "dr", "ehem", "einschl", "engl", "etc", "ev", "evtl", "exkl", "ff", "fr",
    "gem", "ggf", "hl", "hr", "inc", "ing", "inkl", "insb", "jh", "jr", "kap", "kt", "lat", "lit",
    "lt", "max", "med", "min", "mind", "mio", "mr", "mrd", "mrs", "nr", "pkt", "prof", "resp",
    "rp", "sog", "st", "std", "stk", "str", "tel", "usw", "vet", "vgl", "vs", "ziff", "zit",
    "zzgl",
];

/// Folded, and so without umlauts.
const BACK_REFERENCES: &[&str] = &[
    "er",
    "sie",
    "ihr",
    "ihre",
    "sein",
    "seine",
    "dies",
    "diese",
    "dieser",
    "dieses",
    "diesem",
    "diesen",
    "dabei",
    "dazu",
    "dafur",
    "davon",
    "danach",
    "daraufhin",
    "dann",
    "dort",
    "damit",
    "dadurch",
    "deshalb",
];

const EXCEPTIONS: &[&str] = &[
    "ausgenommen",
    "ausnahme",
    "ausnahmen",
    "ausnahmsweise",
    "ausser",
    "außer",
    "vorbehalten",
    "jedoch",
    "aber",
    "allerdings",
    "andernfalls",
    "ansonsten",
    "sonst",
    "achtung",
];
const WORDS_NEAR_START: usize = 6;

/// A sentence, a list item or a table row.
#[derive(Clone, Debug, PartialEq)]
pub struct Sentence {
    /// Where it is in the passage's text, in bytes.
    pub range: Range<usize>,
    /// For a list item, the index of the line that it continues.
    pub lead_in: Option<usize>,
    /// The number of its paragraph within the passage.
    pub paragraph: usize,
}

impl Sentence {
    /// Whether it limits the sentence before, as `Ausgenommen sind …` does.
    pub fn is_exception(&self, passage_text: &str) -> bool {
        let words = split_words(passage_text.get(self.range.clone()).unwrap_or_default());
        let words = words.filter(|word| !word.starts_with(char::is_numeric));
        words
            .take(WORDS_NEAR_START)
            .any(|word| EXCEPTIONS.iter().any(|exception| word.eq_ignore_ascii_case(exception)))
    }

    /// Whether it leans on the sentence before, as `Sie dauert …` and `Das gilt …` do.
    pub fn refers_back(&self, passage_text: &str) -> bool {
        let mut words = split_words(passage_text.get(self.range.clone()).unwrap_or_default());
        let first = fold(words.next().unwrap_or_default());
        let second = words.next().unwrap_or_default();
        let is_pronoun = |word: &str| BACK_REFERENCES.contains(&word);
        is_pronoun(&first)
            || self.is_exception(passage_text)
            || (first == "das"
                && ["ist", "gilt", "heisst", "war", "muss", "darf", "kann"].contains(&second))
            || (is_function_word(&first) && second.starts_with("dies"))
    }
}

/// How a list item is marked. Items that are marked alike are siblings.
#[derive(Clone, Copy, PartialEq)]
pub struct ListMarker {
    indent: usize,
    first: char,
}

/// The marker of a line such as `- Heu`, `b. Stroh` or `12) Silage`.
pub fn list_marker(line: &str) -> Option<ListMarker> {
    let item = line.trim_start();
    let (marker, rest) = item.split_once(' ')?;
    let first = match marker.strip_suffix(['.', ')']).map(str::as_bytes) {
        None if matches!(marker, "-" | "–" | "•" | "*" | "+") => '-',
        Some([b'0'..=b'9'] | [b'0'..=b'9', b'0'..=b'9']) => '1',
        // "z. B." and "d. h." start no list.
        Some([b'a'..=b'z']) if rest.as_bytes().get(1) == Some(&b'.') => return None,
        Some([b'a'..=b'z'] | [b'a'..=b'z', b'b', b'i', b's']) => 'a',
        _ => return None,
    };
    let indent = line.len() - item.len();
    Some(ListMarker { indent, first })
}

/// Splits text in which a line break always ends a sentence, and a blank line a paragraph.
pub fn split_sentences(text: &str) -> Vec<Sentence> {
    let mut sentences: Vec<Sentence> = Vec::new();
    let mut open_lists: Vec<(ListMarker, Option<usize>)> = Vec::new();
    let (mut line_start, mut paragraph) = (0, 0);
    for line in text.split('\n') {
        let content = line.trim();
        let mut start = line_start + line.len() - line.trim_start().len();
        let end = start + content.len();
        line_start += line.len() + 1;
        let marker = list_marker(line);
        if marker.is_none() {
            open_lists.clear();
        }
        paragraph += usize::from(content.is_empty());

        let lead_in = marker.and_then(|marker| {
            if let Some(depth) = open_lists.iter().position(|(open, _)| *open == marker) {
                open_lists.truncate(depth + 1);
            } else {
                let follows_on = sentences.last().is_some_and(|last| {
                    last.paragraph == paragraph && !text[last.range.clone()].ends_with('.')
                });
                let outer = open_lists.last().and_then(|(_, lead_in)| *lead_in);
                open_lists.push((marker, follows_on.then(|| sentences.len() - 1).or(outer)));
            }
            open_lists.last().and_then(|(_, lead_in)| *lead_in)
        });
        let stays_whole = marker.is_some() && content.len() <= LONGEST_WHOLE_ITEM_BYTES;
        while start < end {
            let rest = &text[start..end];
            let length = if stays_whole { rest.len() } else { first_sentence_length(rest) };
            sentences.push(Sentence { range: start..start + length, lead_in, paragraph });
            start = end - rest[length..].trim_start().len();
        }
    }
    sentences
}

fn first_sentence_length(line: &str) -> usize {
    for at in memchr::memchr3_iter(b'.', b'!', b'?', line.as_bytes()) {
        let after = line[at + 1..].trim_start_matches(['"', '»', '“', '”', ')']);
        let Some(next) = after.strip_prefix(' ') else {
            continue;
        };
        let next = next.trim_start_matches(['"', '«', '„', '“']);
        if !next.starts_with(|first: char| first.is_uppercase() || first.is_ascii_digit()) {
            continue;
        }
        if line.as_bytes()[at] != b'.' || is_full_stop(&line[..at], next) {
            return line.len() - after.len();
        }
    }
    line.len()
}

/// In doubt a dot ends nothing: two sentences quoted as one do no harm, half a sentence does.
fn is_full_stop(before: &str, next: &str) -> bool {
    let word = &before[before.trim_end_matches(char::is_alphanumeric).len()..];
    let is_ordinal = (1..=3).contains(&word.len()) && word.bytes().all(|b| b.is_ascii_digit());
    let is_roman = !word.is_empty() && word.bytes().all(|byte| b"IVX".contains(&byte));
    if is_ordinal || is_roman || word.chars().count() == 1 {
        // "bis zum 30. April" and "8 °C. Die Milch": only a sentence capitalises an article.
        let next_word = next.split([' ', ',']).next().unwrap_or_default();
        return before.len() > word.len()
            && next_word.len() > 1
            && is_function_word(&fold(next_word));
    }
    !ABBREVIATIONS.iter().any(|abbreviation| word.eq_ignore_ascii_case(abbreviation))
}

/// The texts of the sentences, list items and table rows of `text`.
pub fn sentences(text: &str) -> impl Iterator<Item = &str> {
    split_sentences(text).into_iter().map(|sentence| &text[sentence.range])
}
