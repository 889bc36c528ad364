//! A view over segments, and searching it.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use senn_core::DocumentId;

use crate::analysed::Analysed;
use crate::query::{AskedWord, Corpus, Query, WordPart};
use crate::reading::{ReadPassage, coverage, read};
use crate::{Hidden, Hit, SearchError, Segment, try_all};

/// How many of the best passages are read sentence by sentence, to put them in their final order.
const PASSAGES_READ: usize = 14;
/// The same for an answer, which has only one try.
const PASSAGES_READ_TO_ANSWER: usize = 20;

/// A document of no more passages is a letter or a note, all of which bears on each of them.
const SHORT_DOCUMENT: usize = 16;

/// The best passages for a question, with what is needed to quote from them.
pub struct Found {
    /// The words of the question that were searched.
    pub words: Vec<AskedWord>,
    /// Best first.
    pub passages: Vec<ReadPassage>,
}

/// The documents of some segments, as if they were one. Cheap to make.
pub struct Index {
    corpus: Corpus,
}

impl Index {
    /// Retired documents are never found, and have no effect on any result.
    pub fn new(
        segments: Vec<Arc<Segment>>,
        retired: &HashSet<DocumentId>,
    ) -> Result<Index, SearchError> {
        Self::hiding(segments, retired, &Hidden::new())
    }

    /// The same holds for `hidden` sections.
    pub fn hiding(
        segments: Vec<Arc<Segment>>,
        retired: &HashSet<DocumentId>,
        hidden: &Hidden,
    ) -> Result<Index, SearchError> {
        Ok(Index { corpus: Corpus::new(segments, retired, hidden)? })
    }

    /// Every passage of the `wanted` documents in whose text a word has one of `parts` in it.
    pub fn containing<'a>(
        &self,
        parts: impl Iterator<Item = &'a str>,
        wanted: impl Fn(DocumentId) -> bool,
    ) -> Result<Vec<Hit>, SearchError> {
        let parts: Vec<_> = parts.flat_map(WordPart::all_in).collect();
        let found = self.corpus.containing(&parts, wanted)?;
        try_all(found.into_iter().map(|(segment, passage)| segment.load(passage)))
    }

    /// All passages of a document, in their order.
    pub fn passages_of(&self, document: DocumentId) -> Result<Vec<Hit>, SearchError> {
        try_all(self.corpus.passages_of(document).map(|(segment, passage)| segment.load(passage)))
    }

    /// Whether any document has a term.
    pub fn has_term(&self, term: &str) -> Result<bool, SearchError> {
        self.corpus.has_term(term)
    }

    /// The terms that start with `letters`, and perhaps some of documents that cannot be found.
    pub fn terms_starting_with(&self, letters: &str) -> Vec<&str> {
        self.corpus
            .segments()
            .flat_map(|it| it.vocabulary().terms_containing(&format!("\n{letters}")))
            .collect()
    }

    /// Whether there is no document to search.
    pub fn is_empty(&self) -> bool {
        self.corpus.live_passages() == 0
    }

    /// The best passages, best first. The query is plain text: no character has a special meaning.
    pub fn search(&self, query: &str, limit: usize) -> Result<Vec<Hit>, SearchError> {
        let query = Query::new(&self.corpus, query)?;
        let mut best = self.best(&query, limit.max(PASSAGES_READ))?;
        // Reading only ever raises a score, so the passages left unread stay behind.
        let unread = best.split_off(best.len().min(PASSAGES_READ));
        let unread =
            unread.iter().map(|(passage, score)| Hit { score: *score, ..passage.hit.clone() });
        let read = read_all(&query, &best).into_iter().map(|read| read.hit);
        Ok(read.chain(unread).take(limit).collect())
    }

    /// Like [`search`](Self::search), and tells how well each sentence fits the question.
    pub fn find(&self, question: &str) -> Result<Found, SearchError> {
        let query = Query::new(&self.corpus, question)?;
        let mut passages = read_all(&query, &self.best(&query, PASSAGES_READ_TO_ANSWER)?);
        let ids: HashSet<_> = passages.iter().map(|passage| passage.hit.document_id).collect();
        let is_short = |id: &DocumentId| self.corpus.passages_of(*id).count() <= SHORT_DOCUMENT;
        let cover = |id| {
            let all = self.corpus.passages_of(id).map(|(segment, at)| Analysed::of(segment, at));
            Ok((id, coverage(&query, &try_all(all)?)))
        };
        let short = try_all(ids.into_iter().filter(is_short).map(cover))?;
        let mut documents: HashMap<DocumentId, Vec<f32>> = short.into_iter().collect();
        for passage in &passages {
            let id = passage.hit.document_id;
            let known = documents.entry(id).or_insert_with(|| passage.word_coverage.clone());
            known
                .iter_mut()
                .zip(&passage.word_coverage)
                .for_each(|(known, own)| *known = known.max(*own));
        }
        for passage in &mut passages {
            passage.document_coverage.clone_from(&documents[&passage.hit.document_id]);
        }
        let words = query.into_asked_words();
        Ok(Found { words, passages })
    }

    /// The passages with the highest scores, best first.
    fn best(&self, query: &Query, limit: usize) -> Result<Vec<(Arc<Analysed>, f32)>, SearchError> {
        let mut located = Vec::with_capacity(limit.min(self.corpus.numbers()));
        for (number, score) in highest(&query.score_passages(&self.corpus), limit) {
            let (segment, passage) = self.corpus.passage(number);
            located.push((score, segment.locate(passage)?, segment, passage));
        }
        // Ties go to the newer document, then to the earlier passage: never to a segment.
        located.sort_unstable_by(|(score_a, a, ..), (score_b, b, ..)| {
            (score_b.total_cmp(score_a).then(b.0.cmp(&a.0))).then(a.1.cmp(&b.1))
        });
        let best = located.into_iter().take(limit);
        try_all(
            best.map(|(score, _, segment, passage)| Ok((Analysed::of(segment, passage)?, score))),
        )
    }
}

/// The positions and values of the `limit` highest scores above 0, and of all that tie with them.
fn highest(scores: &[f32], limit: usize) -> Vec<(usize, f32)> {
    let (mut kept, mut lowest) = (Vec::<(usize, f32)>::new(), f32::MIN_POSITIVE);
    let cut = |kept: &mut Vec<(usize, f32)>| {
        let (_, &mut (_, lowest), _) =
            kept.select_nth_unstable_by(limit - 1, |a, b| b.1.total_cmp(&a.1));
        kept.retain(|(_, score)| *score >= lowest);
        lowest
    };
    let mut room = limit.saturating_mul(2);
    for (at, score) in scores.iter().enumerate() {
        if *score >= lowest {
            kept.push((at, *score));
            if kept.len() == room {
                lowest = cut(&mut kept);
                room = kept.len() * 2;
            }
        }
    }
    if kept.len() > limit {
        cut(&mut kept);
    }
    kept
}

fn read_all(query: &Query, best: &[(Arc<Analysed>, f32)]) -> Vec<ReadPassage> {
    let mut passages: Vec<ReadPassage> =
        best.iter().map(|(passage, score)| read(query, passage, *score)).collect();
    passages.sort_by(|a, b| b.hit.score.total_cmp(&a.hit.score));
    passages
}
