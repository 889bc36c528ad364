//! What speaks for and against a sentence being the answer.

use senn_search::{Found, ReadPassage, ReadSentence};

use super::excerpt::SHORT_LIST_BYTES;
use super::subject::{is_row, naming_another_document, subjects};
use super::wanted::Wanted;
use super::weights::{Seen, Sign, one_if};
use super::wording::{Cue, Wording};
use crate::law::is_law;

const FRAGMENT_BYTES: usize = 60;

/// What all sentences of a passage share.
pub(super) fn of_passage(found: &Found, passage: &ReadPassage) -> [Seen; 9] {
    let words = found.words.iter().enumerate();
    let document_coverage = words.map(|(at, word)| word.share * passage.document_coverage[at]);
    [
        (Sign::Score, passage.hit.score),
        (Sign::PassageBreadth, breadth(found, &passage.word_coverage)),
        (Sign::DocumentCoverage, document_coverage.sum()),
        (
            Sign::DocumentWeakest,
            subjects(found, &passage.document_coverage).map(|it| it.1).fold(1.0, f32::min),
        ),
        (Sign::NamesAnother, naming_another_document(found, passage)),
        (Sign::HeadingDensity, passage.heading_density),
        (Sign::OutlineDensity, passage.outline_density),
        (Sign::Named, breadth(found, &passage.outline_coverage)),
        (Sign::ManySentences, (passage.sentences.len() as f32).ln()),
    ]
}

/// What the search tells of a sentence.
pub(super) fn of_terms(found: &Found, passage: &ReadPassage, at: usize) -> [Seen; 16] {
    let (read, text) = (&passage.sentences[at], passage.text_of(at));
    let framing = found.words.iter().zip(&read.word_coverage).filter(|(word, _)| word.is_light);
    let previous = at.checked_sub(1).map(|at| &passage.sentences[at]);
    let items = items_of(passage, at)
        .filter(|_| is_short_list(passage, at))
        .map(|item| added(found, &passage.sentences[item], read));
    [
        (Sign::Relevance, read.relevance),
        (Sign::Breadth, breadth(found, &read.word_coverage)),
        (Sign::Rarity, evidence(found, read)),
        (Sign::Density, read.density),
        (Sign::Framing, framing.map(|(word, coverage)| word.share * coverage).sum()),
        (Sign::BeforeIt, previous.map_or(0.0, |previous| added(found, previous, read))),
        (Sign::InItsItems, items.fold(0.0, f32::max)),
        (
            Sign::Fragment,
            one_if(
                text.len() < FRAGMENT_BYTES
                    && !text.ends_with('.')
                    && !is_row(text)
                    && read.sentence.lead_in.is_none(),
            ),
        ),
        (Sign::Row, one_if(is_row(text))),
        (
            Sign::BeyondTitle,
            found
                .words
                .iter()
                .zip(read.word_coverage.iter().zip(&passage.outline_coverage))
                .map(|(word, (own, title))| word.share * (own - title).max(0.0))
                .sum(),
        ),
        (Sign::Figure, one_if(!is_law(&passage.hit) && text.contains(char::is_numeric))),
        (
            Sign::MailHead,
            one_if(["Von: ", "An: ", "Datum: ", ">"].iter().any(|it| text.starts_with(it))),
        ),
        (Sign::Distinct, distinct(found, passage, at)),
        (Sign::Item, one_if(read.sentence.lead_in.is_some())),
        (Sign::Narrower, one_if(read.is_narrower)),
        (Sign::Title, one_if(is_a_title(passage, at))),
    ]
}

/// How a sentence's small words meet those of the question.
pub(super) fn of_wording(asked: &Wording, wanted: Option<Wanted>, text: &Wording) -> [Seen; 13] {
    let both_have = |cue| one_if(asked.has(cue) && text.has(cue));
    [
        (Sign::Gives, one_if(wanted.is_some_and(|wanted| wanted.is_in(text)))),
        (Sign::Lacks, one_if(wanted.is_some_and(|wanted| !wanted.is_in(text)))),
        (Sign::Number, one_if(wanted.is_some() && text.has_number())),
        (Sign::Day, one_if(wanted.is_some_and(Wanted::is_a_time) && text.has_day())),
        (
            Sign::Unit,
            one_if(
                wanted == Some(Wanted::Quantity)
                    && (text.has(Cue::Measure)
                        || text.has(Cue::Money)
                        || text.has(Cue::Volume)
                        || text.has(Cue::Length)),
            ),
        ),
        (Sign::Total, one_if(is_total(wanted, text))),
        (Sign::Bound, one_if(wanted.is_some() && text.has(Cue::Bound))),
        (Sign::Permission, both_have(Cue::Permission)),
        (Sign::Duty, both_have(Cue::Duty)),
        (Sign::Negation, both_have(Cue::Negation)),
        (Sign::Definition, one_if(asked.asks_for_definition() && text.is_definition())),
        (Sign::Reference, one_if(text.has(Cue::Reference))),
        (Sign::Government, one_if(text.has(Cue::Government))),
    ]
}

pub(super) fn is_total(wanted: Option<Wanted>, text: &Wording) -> bool {
    matches!(wanted, Some(Wanted::Price | Wanted::Quantity))
        && text.has_total()
        && text.has_number()
}

/// The share of the question that a sentence has more of than any other in its passage.
fn distinct(found: &Found, passage: &ReadPassage, at: usize) -> f32 {
    let lead = |word: usize| {
        let others = passage.sentences.iter().enumerate().filter(|it| it.0 != at);
        let others = others
            .map(|it| it.1.word_coverage[word])
            .fold(passage.outline_coverage[word], f32::max);
        (passage.sentences[at].word_coverage[word] - others).max(0.0)
    };
    found.words.iter().enumerate().map(|(at, word)| word.share * lead(at)).sum()
}

/// How far a text with this coverage is about each subject of the question, on average.
pub(super) fn breadth(found: &Found, coverage: &[f32]) -> f32 {
    let subjects = subjects(found, coverage);
    subjects.clone().map(|(_, coverage)| coverage).sum::<f32>() / subjects.count().max(1) as f32
}

/// The summed rarity of the subjects that a sentence has, up to a cap. Common words count little,
/// as they match by chance.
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

/// Whether a passage's first line is only a title. It is not if the other lines lack full stops
/// too, as in a terse note.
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

/// Whether a list is short enough to quote whole. Of a long one, the matching item is the better
/// answer.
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
