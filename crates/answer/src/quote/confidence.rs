//! How likely it is that the quotes answer the question.
//!
//! The result is log-odds: 0 is an even chance. The weights are a logistic regression on answerable
//! and unanswerable questions, asked of few documents and of many.

use senn_search::{Found, Hit};

use super::ranking::Candidate;
use super::signs::{Sign, breadth, is_a_title, one_if, weigh};
use super::subject::{is_one_of_a_series, lacked_by_document, missing_words, subjects};
use super::wanted::Wanted;
use super::wording::{Cue, Wording};

/// The odds with nothing to go by.
const AT_FIRST: f32 = -4.5;
// These two are rare and mislead the most, so they are not fitted.
/// For saying of one thing what other passages say of others, none being the one asked about.
const SERIES_COST: f32 = 5.0;
/// For the relevance by which another sentence fits better, but lacks the kind of answer.
const STAND_IN_COST: f32 = 8.0;

/// About so many sentences fit in an answer.
const USUAL_QUOTES: usize = 3;
const AS_GOOD_AS_A_SYNONYM: f32 = 0.84;

/// The confidence in the first of `candidates`.
pub(super) fn confidence(found: &Found, asked: &Wording, candidates: &[Candidate]) -> f32 {
    let Some(best) = candidates.first() else {
        return f32::NEG_INFINITY;
    };
    let lacking = candidates.iter().filter(|other| other.lacks.is_some());
    let outdone_by = lacking.map(|other| other.read(found).relevance - best.read(found).relevance);
    AT_FIRST - STAND_IN_COST * outdone_by.fold(0.0, f32::max)
        + weigh(&by_its_words(found, asked, best))
        + weigh(&for_nouns_lacked(found, best))
        + weigh(&beside_the_others(found, best, candidates))
        - SERIES_COST * one_if(is_one_of_a_series(found, candidates))
}

fn by_its_words(found: &Found, asked: &Wording, best: &Candidate) -> [Sign; 6] {
    let read = best.read(found);
    let subjects = subjects(found, &read.word_coverage).count().max(1);
    [
        (0.66, read.relevance),
        (1.4, breadth(found, &read.word_coverage)),
        (3.3, read.density),
        // Few words meet by chance.
        (0.94, (subjects as f32).ln()),
        // Any sentence on the matter answers yes or no.
        (-0.63, one_if(asked.has(Cue::QuestionWord))),
        (-2.9, one_if(is_a_title(&found.passages[best.passage], best.sentence))),
    ]
}

fn for_nouns_lacked(found: &Found, best: &Candidate) -> [Sign; 3] {
    let nouns = subjects(found, &best.read(found).word_coverage).filter(|(it, _)| it.could_be_noun);
    let widest_gap =
        nouns.map(|(word, coverage)| word.share * (1.0 - coverage)).fold(0.0, f32::max);
    let passage = &found.passages[best.passage];
    let missing = missing_words(found, &passage.word_coverage);
    let gives_figure = best.gives.is_some_and(|wanted| wanted != Wanted::Time);
    [
        // The figure may be that of something else.
        (-2.7, widest_gap * one_if(gives_figure)),
        (-2.3, missing.filter(|word| word.could_be_noun).map(|word| word.share).sum()),
        (-1.6, lacked_by_document(found, passage).map(|(_, word)| word.share).sum()),
    ]
}

fn beside_the_others(found: &Found, best: &Candidate, candidates: &[Candidate]) -> [Sign; 3] {
    let hit = &found.passages[best.passage].hit;
    let quoted = candidates.iter().take(USUAL_QUOTES).map(|other| other.chance);
    // A broad question has many good answers, and none leads.
    let is_broad = best.gives.is_none()
        && subjects(found, &best.read(found).word_coverage)
            .all(|(_, it)| it >= AS_GOOD_AS_A_SYNONYM);
    let in_passage = candidates.iter().filter(|other| other.passage == best.passage);
    [
        (2.5, if is_broad { 1.0 } else { quoted.sum() }),
        (1.6, in_passage.map(|other| other.chance).sum()),
        (0.84, (1.0 - best_rival(found, hit) / hit.score).max(0.0)),
    ]
}

/// The best score in any other document. A copy of the passage is no rival.
fn best_rival(found: &Found, hit: &Hit) -> f32 {
    let rivals = (found.passages.iter().map(|other| &other.hit))
        .filter(|other| other.document_id != hit.document_id && other.text != hit.text);
    rivals.map(|rival| rival.score).fold(0.0, f32::max)
}
