//! Answering from documents by quoting them, or refusing.
//!
//! The search says how much of the question each sentence covers. Here the sentences are ranked
//! by that and by other [signs], and the best is judged.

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
mod wording;

use senn_search::{Hit, Index, SearchError};

use excerpt::Excerpt;
use wording::Wording;

/// An answer made of quotes, or a refusal.
#[derive(Clone, Debug, PartialEq)]
pub struct Quoted {
    /// A quote to a line, each followed by its source's number; or what is missing.
    pub answer: String,
    /// The passages quoted: `[1]` is the first.
    pub sources: Vec<Hit>,
    /// Whether the documents do not hold the answer.
    pub refused: bool,
    /// Whether they hold it or something near it, which a report could cite.
    pub comes_close: bool,
    /// How many of the question's subjects the first quote is about; none if it lacks a noun.
    pub subjects_met: usize,
}

/// Answers a question with the sentences that fit it best.
pub fn quote(index: &Index, question: &str) -> Result<Quoted, SearchError> {
    if index.is_empty() {
        return Ok(refuse(refusal::NO_DOCUMENTS.to_owned(), false));
    }
    let found = index.find(question)?;
    let asked = Wording::of([question]);
    let candidates = ranking::rank(&found, &asked);
    let (best, confidence) =
        (candidates.first(), confidence::confidence(&found, &asked, &candidates));
    if !best.is_some_and(|best| refusal::is_convincing(&found, best, confidence)) {
        let comes_close = best.is_some_and(|best| refusal::comes_close(&found, best, confidence));
        return Ok(refuse(refusal::explain(&found, best), comes_close));
    }
    let subjects_met = best.map_or(0, |best| subject::met(&found, best));
    Ok(compose(&choice::choose(&found, &candidates), subjects_met))
}

fn refuse(answer: String, comes_close: bool) -> Quoted {
    Quoted { answer, sources: Vec::new(), refused: true, comes_close, subjects_met: 0 }
}

fn compose(excerpts: &[Excerpt], subjects_met: usize) -> Quoted {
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
    Quoted { answer: lines.join("\n"), sources, refused: false, comes_close: true, subjects_met }
}
