//! What speaks for and against a sentence being the answer.
//!
//! The weights are log-odds among the sentences found for one question. They were fitted together,
//! on questions about laws, an encyclopaedia, leaflets and a farm's notes: see `docs/answers.md`.

use senn_search::{Found, ReadPassage, ReadSentence};

use super::excerpt::SHORT_LIST_BYTES;
use super::subject::{in_document, naming_another_document, subjects};
use super::wanted::Wanted;
use super::wording::{Cue, Wording};

/// A weight, and how far what it stands for holds.
pub(super) type Sign = (f32, f32);

pub(super) fn weigh(signs: &[Sign]) -> f32 {
    signs.iter().map(|(weight, value)| weight * value).sum()
}

pub(super) fn one_if(holds: bool) -> f32 {
    holds.into()
}

/// What all sentences of a passage share.
pub(super) fn of_passage(found: &Found, passage: &ReadPassage) -> [Sign; 7] {
    let words = found.words.iter().enumerate();
    let document_coverage = words.map(|(at, word)| word.share * in_document(found, passage, at));
    [
        (2.2, passage.hit.score),
        (1.4, breadth(found, &passage.word_coverage)),
        // An act on leases does not repeat the word in every article.
        (2.9, document_coverage.sum()),
        (-0.62, naming_another_document(found, passage)),
        // The general rule stands under headings that add no special case.
        (1.4, passage.heading_density),
        (4.9, passage.outline_density),
        // Among many sentences, one fits by chance.
        (-0.14, (passage.sentences.len() as f32).ln()),
    ]
}

/// What the search tells of a sentence.
pub(super) fn of_terms(found: &Found, passage: &ReadPassage, at: usize) -> [Sign; 10] {
    let read = &passage.sentences[at];
    let framing = found.words.iter().zip(&read.word_coverage).filter(|(word, _)| word.is_light);
    let previous = at.checked_sub(1).map(|at| &passage.sentences[at]);
    let items = items_of(passage, at)
        .filter(|_| is_short_list(passage, at))
        .map(|item| added(found, &passage.sentences[item], read));
    [
        (6.6, read.relevance),
        // One rare word is often chance.
        (2.2, breadth(found, &read.word_coverage)),
        (0.22, evidence(found, read)),
        // It says little else.
        (5.7, read.density),
        // It also has the `mindestens` or the `Tage` of the question.
        (10.0, framing.map(|(word, coverage)| word.share * coverage).sum()),
        (2.9, previous.map_or(0.0, |previous| added(found, previous, read))),
        (6.8, items.fold(0.0, f32::max)),
        (-1.2, one_if(read.sentence.lead_in.is_some())),
        (-0.44, one_if(read.is_narrower)),
        (-4.2, one_if(is_a_title(passage, at))),
    ]
}

/// How a sentence's small words meet those of the question.
pub(super) fn of_wording(asked: &Wording, wanted: Option<Wanted>, text: &Wording) -> [Sign; 10] {
    let both_have = |cue| one_if(asked.has(cue) && text.has(cue));
    [
        (2.1, one_if(wanted.is_some_and(|wanted| wanted.is_in(text)))),
        (-1.5, one_if(wanted.is_some_and(|wanted| !wanted.is_in(text)))),
        (1.3, one_if(wanted.is_some() && text.has_number())),
        (0.5, one_if(wanted.is_some() && text.has(Cue::Bound))),
        (1.8, both_have(Cue::Permission)),
        (1.1, both_have(Cue::Duty)),
        (1.6, both_have(Cue::Negation)),
        (1.8, one_if(asked.asks_for_definition() && text.is_definition())),
        // The answer is then often in another article, or another act.
        (-0.59, one_if(text.has(Cue::Reference))),
        (-1.4, one_if(text.has(Cue::Government))),
    ]
}

/// How far a text with this coverage is about each subject of the question, on average.
pub(super) fn breadth(found: &Found, coverage: &[f32]) -> f32 {
    let subjects = subjects(found, coverage);
    subjects.clone().map(|(_, coverage)| coverage).sum::<f32>() / subjects.count().max(1) as f32
}

/// The rarity of the words that a sentence has, as far as more says more: common ones meet by chance.
fn evidence(found: &Found, read: &ReadSentence) -> f32 {
    const MOST: f32 = 25.0;
    let subjects = subjects(found, &read.word_coverage);
    subjects.map(|(word, coverage)| word.rarity * coverage).sum::<f32>().min(MOST)
}

/// The share of the question that `other` has and `read` lacks.
pub(super) fn added(found: &Found, other: &ReadSentence, read: &ReadSentence) -> f32 {
    let words = found.words.iter().zip(other.word_coverage.iter().zip(&read.word_coverage));
    words.map(|(word, (other, own))| word.share * (other - own).max(0.0)).sum()
}

/// Whether a line that opens its passage only says what follows. Among terse notes, none does.
pub(super) fn is_a_title(passage: &ReadPassage, at: usize) -> bool {
    let is_bare = |at| !passage.text_of(at).ends_with(['.', '!', '?']);
    at == 0
        && is_bare(0)
        && !passage.text_of(0).contains([':', ';'])
        && (1..passage.sentences.len()).any(|later| !is_bare(later))
        && !tells_something(&Wording::of([passage.text_of(0)]))
}

fn tells_something(line: &Wording) -> bool {
    [Cue::Frequency, Cue::Month, Cue::Moment, Cue::Measure, Cue::Length, Cue::Money]
        .into_iter()
        .any(|cue| line.has(cue))
        || line.has_duration()
}

/// A long list is better answered by the item asked about.
fn is_short_list(passage: &ReadPassage, lead_in: usize) -> bool {
    items_of(passage, lead_in).map(|item| passage.text_of(item).len()).sum::<usize>()
        <= SHORT_LIST_BYTES
}

/// The items that continue a lead-in.
pub(super) fn items_of(passage: &ReadPassage, lead_in: usize) -> impl Iterator<Item = usize> {
    let lead_in_of = |at: &usize| passage.sentences[*at].sentence.lead_in;
    let list =
        (lead_in + 1..passage.sentences.len()).take_while(move |at| lead_in_of(at).is_some());
    list.filter(move |at| lead_in_of(at) == Some(lead_in))
}
