//! Answering from documents by quoting them, or refusing.
//!
//! The search says how much of the question each sentence covers. Here the sentences are ranked
//! by that and by other [signs], and the best is judged.

mod candidate;
mod choice;
mod confidence;
mod excerpt;
mod ranking;
mod refusal;
mod signs;
mod subject;
#[cfg(test)]
mod tests;
mod wanted;
mod weights;
mod wording;

use senn_german::calendar::MONTHS;
use senn_german::{fold, split_words};
use senn_search::{Found, Hit, Index, SearchError};
use serde_json::json;

use excerpt::Excerpt;
use wording::Wording;

pub(crate) use self::subject::is_per_drug;
pub use self::weights::Weights;

use crate::law::is_law;
use crate::question::in_standard_german;

/// The least confidence at which a sentence is quoted, in log-odds.
const LOWEST_CONFIDENCE: f32 = -0.4;
/// The same for a question in lower case, whose nouns are less certain, and for a law.
const LOWEST_IN_HASTE: f32 = 0.25;
const LOWEST_FOR_LAW: f32 = -0.2;
/// The least at which a report is written. It is lower, since a report also quotes the runners-up.
const LOWEST_FOR_REPORT: f32 = -1.2;
/// A passage that has this much of a question's subjects may help, though it is no answer.
const NEAR: f32 = 0.4;
const MOST_NEAREST: usize = 3;

/// An answer made of quotes, or a refusal.
#[derive(Clone, Debug, PartialEq)]
pub struct Quoted {
    /// A quote to a line, each followed by its source's number; or what is missing.
    pub answer: String,
    /// The passages quoted: `[1]` is the first.
    pub sources: Vec<Hit>,
    /// Whether the documents do not hold the answer.
    pub refused: bool,
    /// Whether a report, which quotes far more, is likely to hold it.
    pub comes_close: bool,
    /// The log-odds that the best sentences answer the question.
    pub confidence: f32,
    /// The passages that come closest, if any do.
    pub nearest: Vec<Hit>,
}

/// Answers a question with the sentences that fit it best.
pub fn quote(index: &Index, question: &str) -> Result<Quoted, SearchError> {
    quote_among(index, question, false)
}

/// Like `quote`. With `prefers_papers`, an answer from the other documents wins over one from a
/// law.
pub(crate) fn quote_among(
    index: &Index,
    question: &str,
    prefers_papers: bool,
) -> Result<Quoted, SearchError> {
    if index.is_empty() {
        return Ok(refuse(refusal::NO_DOCUMENTS.to_owned(), false));
    }
    let mut found = find(index, question)?;
    let quoted = judge(&found, question);
    let has_law = found.passages.iter().any(|it| is_law(&it.hit));
    found.passages.retain(|it| !is_law(&it.hit));
    let own =
        (prefers_papers && has_law && !found.passages.is_empty()).then(|| judge(&found, question));
    Ok(own.filter(|it| !it.refused).unwrap_or(quoted))
}

/// Searches, and drops passages whose title names another month than the question: November's
/// statement does not answer for December.
fn find(index: &Index, question: &str) -> Result<Found, SearchError> {
    let months = |text: &str| {
        let month = |word: &str| {
            (1..)
                .zip(MONTHS)
                .find(|it| {
                    fold(word).starts_with(&fold(it.1)) && (it.1.len() > 3 || word.len() == 3)
                })
                .map(|it| it.0)
        };
        split_words(text).filter_map(month).collect::<Vec<u8>>()
    };
    let (mut found, asked) = (index.find(question)?, months(question));
    let titled = |hit: &Hit| {
        months(&format!("{} {}", hit.outline, hit.heading.as_deref().unwrap_or_default()))
    };
    let is_of_another = |hit: &Hit| {
        matches!(titled(hit)[..], [own, ..] if !asked.contains(&own))
            && !titled(hit).iter().any(|it| asked.contains(it))
            && !is_law(hit)
    };
    let is_dated = |word: &str| word.starts_with(char::is_numeric);
    let names_day = question.split_whitespace().collect::<Vec<_>>().windows(2).any(|pair| {
        matches!(pair[0], "ab" | "bis") || (is_dated(pair[0]) && !months(pair[1]).is_empty())
    });
    found.passages.retain(|it| asked.is_empty() || names_day || !is_of_another(&it.hit));
    Ok(found)
}

/// All that a fit needs to know of how `weights` answer a question.
pub fn trial(
    index: &Index,
    question: &str,
    weights: &Weights,
) -> Result<serde_json::Value, SearchError> {
    let question = &*in_standard_german(question, index)?;
    let (found, asked) = (&find(index, question)?, Wording::of([question]));
    let candidates = ranking::rank(found, &asked, weights);
    let quotes = choice::choose(found, &candidates);
    let named = |signs: &[weights::Seen]| {
        signs
            .iter()
            .map(|(sign, value)| (<&str>::from(sign), *value))
            .collect::<std::collections::BTreeMap<_, _>>()
    };
    let each = candidates.iter().map(|it| json!({"text": Excerpt::around(&found.passages[it.passage], it.sentence).text(), "signs": named(&it.signs)}));
    let best = candidates.first().filter(|_| refusal::may_answer(found, &candidates));
    let signs =
        best.map(|best| named(&confidence::signs(found, &asked, best, &candidates, &quotes)));
    Ok(
        json!({"candidates": Vec::from_iter(each), "answer": compose(&quotes).answer, "signs": signs}),
    )
}

fn judge(found: &Found, question: &str) -> Quoted {
    let is_of_law = found.passages.first().is_some_and(|it| is_law(&it.hit));
    let (asked, weights) = (Wording::of([question]), Weights::fitted(is_of_law));
    let candidates = ranking::rank(found, &asked, weights);
    let (best, quotes) = (candidates.first(), choice::choose(found, &candidates));
    let confidence = best.map_or(f32::NEG_INFINITY, |best| {
        weights.weigh(&confidence::signs(found, &asked, best, &candidates, &quotes))
    });
    let may_answer = refusal::may_answer(found, &candidates);
    let comes_close =
        may_answer && confidence >= LOWEST_FOR_REPORT && best.is_some_and(|it| it.lacks.is_none());
    let lowest = match () {
        () if is_of_law => LOWEST_FOR_LAW,
        () if question.contains(char::is_uppercase) => LOWEST_CONFIDENCE,
        () => LOWEST_IN_HASTE,
    };
    let quoted = if confidence >= lowest && may_answer {
        compose(&quotes)
    } else {
        refuse(refusal::explain(found, best), comes_close)
    };
    let near = found.passages.iter().filter(|it| signs::breadth(found, &it.word_coverage) >= NEAR);
    Quoted {
        confidence,
        nearest: near.take(MOST_NEAREST).map(|it| it.hit.clone()).collect(),
        ..quoted
    }
}

fn refuse(answer: String, comes_close: bool) -> Quoted {
    Quoted {
        answer,
        sources: Vec::new(),
        refused: true,
        comes_close,
        nearest: Vec::new(),
        confidence: f32::NEG_INFINITY,
    }
}

fn compose(excerpts: &[Excerpt]) -> Quoted {
    let mut sources: Vec<Hit> = Vec::new();
    let mut lines = Vec::new();
    for excerpt in excerpts {
        let hit = &excerpt.passage.hit;
        let earlier = sources.iter().take_while(|source| *source != hit).count();
        if earlier == sources.len() {
            sources.push(hit.clone());
        }
        lines.push(format!("{} [{}]", excerpt.text(), earlier + 1));
    }
    Quoted {
        answer: lines.join("\n"),
        sources,
        refused: false,
        comes_close: true,
        nearest: Vec::new(),
        confidence: f32::NEG_INFINITY,
    }
}
