//! Splitting a paragraph, list or table that is too long for one passage.

use super::{LONGEST_PASSAGE, shorten};
use senn_german::{OMISSION, Sentence, split_sentences};

/// How much of what leads into a list each of its pieces repeats.
const LONGEST_LEAD_IN_BYTES: usize = 300;
const MOST_LEAD_INS: usize = 3;
/// Leaves room for a mark of omission at either end.
const ROOM: usize = LONGEST_PASSAGE - 10;

/// Pieces that end between sentences. Each piece of a list starts with the list's lead-in.
/// Each comes with the offset of its own first sentence.
pub(super) fn split(paragraph: &str) -> Vec<(usize, String)> {
    let sentences = split_sentences(paragraph);
    // Even pieces, so that the last is not a stray sentence without its context.
    let total = paragraph.chars().count();
    let even_length = total / total.div_ceil(ROOM).max(1);

    let mut pieces = Vec::new();
    let (mut start, mut piece) = (0, String::new());
    let (mut piece_length, mut previous_end) = (0, 0);
    for sentence in &sentences {
        let with_gap = &paragraph[previous_end..sentence.range.end];
        previous_end = sentence.range.end;
        let length = with_gap.chars().count();
        let is_full = piece_length >= even_length && sentence.lead_in.is_none();
        if !piece.is_empty() && (is_full || piece_length + length > ROOM) {
            if sentence.lead_in.is_some() {
                piece = format!("{piece} {OMISSION}");
            }
            pieces.push((start, piece));
            start = sentence.range.start;
            piece = lead_ins(paragraph, &sentences, sentence);
            piece_length = piece.chars().count();
        }
        piece.push_str(if piece.is_empty() { with_gap.trim_start() } else { with_gap });
        piece_length += length;
        if piece_length > ROOM {
            piece = cut_between_words(&piece, start, &mut pieces);
            piece_length = piece.chars().count();
        }
    }
    pieces.push((start, piece));
    pieces
}

fn lead_ins(paragraph: &str, sentences: &[Sentence], item: &Sentence) -> String {
    let chain = std::iter::successors(item.lead_in, |at| sentences[*at].lead_in);
    let mut lines: Vec<String> = (chain.take(MOST_LEAD_INS))
        .map(|at| end_of(&paragraph[sentences[at].range.clone()]))
        .collect();
    if lines.is_empty() {
        return String::new();
    }
    lines.reverse();
    format!("{} {OMISSION}", lines.join("\n"))
}

/// Of a long lead-in the end matters: it is what the items continue.
fn end_of(lead_in: &str) -> String {
    let Some(excess) = lead_in.len().checked_sub(LONGEST_LEAD_IN_BYTES) else {
        return lead_in.to_owned();
    };
    let end = &lead_in[lead_in.ceil_char_boundary(excess)..];
    format!("{OMISSION} {}", end.split_once(' ').map_or(end, |(_, words)| words))
}

/// Moves full pieces of an endless sentence to `pieces`, marking each cut, and returns the rest.
fn cut_between_words(sentence: &str, start: usize, pieces: &mut Vec<(usize, String)>) -> String {
    let mut rest = sentence;
    let mut opening = String::new();
    loop {
        let part = shorten(rest, ROOM - 4);
        rest = rest[part.len()..].trim_start();
        if rest.is_empty() {
            return opening + part;
        }
        pieces.push((start, format!("{opening}{part} {OMISSION}")));
        opening = format!("{OMISSION} ");
    }
}
