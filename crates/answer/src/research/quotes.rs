//! Searching wide for one part of a question, and cutting what is found down to quotes.

use std::ops::Range;

use senn_search::{AskedWord, Found, Hit, Index, ReadPassage, SearchError};

use crate::quote::{self, Quoted};

/// The search is repeated without each of so many words, since a text may put one otherwise.
const WORDS_LEFT_OUT: usize = 6;
/// How much of its share a word takes from the scores of a search without it.
const LEAVING_OUT_COST: f32 = 0.8;
/// How much its passage's score adds to a paragraph's.
const PASSAGE_WEIGHT: f32 = 0.45;
/// What is left of a paragraph that only stands near the words of the question.
const WITHOUT_OWN_WORDS: f32 = 0.7;
/// A quote must score this well, beside the best.
const WORTH_QUOTING: f32 = 0.52;
/// A sentence names a word that it covers so far.
const NAMED: f32 = 0.7;
/// With no sure answer, so many quotes stand in for it.
const NEAREST: usize = 3;
/// A quote grows to the paragraph beside it only up to this many bytes.
const LONGEST_JOINED: usize = 1000;
/// An unbroken stretch of a passage.
#[derive(Clone, Debug)]
pub struct Quote {
    pub hit: Hit,
    pub span: Range<usize>,
}

impl Quote {
    pub fn text(&self) -> &str {
        &self.hit.text[self.span.clone()]
    }

    /// Whether either says what the other does. The farm and the knowledge base may have one file.
    pub fn repeats(&self, other: &Self) -> bool {
        let overlaps = self.span.start < other.span.end && other.span.start < self.span.end;
        self.text() == other.text() || (self.hit.text == other.hit.text && overlaps)
    }

    /// Takes in `other`, if that is the paragraph beside it.
    fn join(&mut self, other: &Self) -> bool {
        let span = self.span.start.min(other.span.start)..self.span.end.max(other.span.end);
        let joins = is_same(&self.hit, &other.hit)
            && span.len() <= LONGEST_JOINED
            && span.len() <= self.span.len() + "\n\n".len() + other.span.len();
        if joins {
            self.span = span;
        }
        joins
    }
}

/// What the documents have on a question.
pub struct Harvest {
    /// What answers it, or else comes nearest.
    pub close: Vec<Quote>,
    /// What else bears on it, best first.
    pub further: Vec<Quote>,
    /// Whether `ask` would answer too, or the question is a topic.
    pub is_sure: bool,
    /// The question's words that no document has.
    pub unknown_words: Vec<String>,
}

struct Candidate {
    quote: Quote,
    /// Whether `ask` would answer with it.
    answers: bool,
}

/// The paragraphs that bear on `question`. On a topic, any that has its words is an answer.
pub fn harvest(index: &Index, question: &str, is_topic: bool) -> Result<Harvest, SearchError> {
    let (found, mut quoted) = (index.find(question)?, quote::quote(index, question)?);
    let subjects = || (0..found.words.len()).filter(|at| !found.words[*at].is_light);
    let names_topic = |read: &senn_search::ReadSentence| {
        subjects().next().is_some()
            && subjects().all(|at| read.word_coverage[at] >= NAMED)
            && !read.is_about_another_kind
    };
    let is_on_topic =
        is_topic && found.passages.iter().flat_map(|it| &it.sentences).any(names_topic);
    quoted.comes_close |= is_on_topic;
    let mut candidates = paragraphs(&found, &quoted, 1.0);
    let mut read: Vec<Hit> = found.passages.iter().map(|passage| passage.hit.clone()).collect();
    for (query, worth) in looser_queries(&found.words) {
        let mut found = index.find(&query)?;
        found.passages.retain(|passage| !read.iter().any(|hit| is_same(hit, &passage.hit)));
        read.extend(found.passages.iter().map(|passage| passage.hit.clone()));
        candidates.extend(paragraphs(&found, &quoted, worth));
    }
    candidates.sort_by(|a, b| {
        b.answers.cmp(&a.answers).then(b.quote.hit.score.total_cmp(&a.quote.hit.score))
    });

    let best = candidates.iter().map(|it| it.quote.hit.score).fold(0.0, f32::max);
    candidates.retain(|it| {
        quoted.comes_close && (it.answers || it.quote.hit.score >= WORTH_QUOTING * best)
    });
    let (mut close, mut further) = (Vec::<Quote>::new(), Vec::<Quote>::new());
    for Candidate { quote, answers } in candidates {
        let is_close = answers || (quoted.refused && close.len() < NEAREST);
        let is_said = close.iter().chain(&further).any(|earlier| earlier.repeats(&quote));
        let list = if is_close { &mut close } else { &mut further };
        if !is_said && !list.iter_mut().any(|earlier| earlier.join(&quote)) {
            list.push(quote);
        }
    }
    let unknown = found.words.into_iter().filter(|word| !word.is_light && !word.is_found);
    let unknown_words = unknown.map(|word| word.typed).collect();
    Ok(Harvest { close, further, is_sure: !quoted.refused || is_on_topic, unknown_words })
}

/// The question without one word at a time, and what is left of its worth: the most first.
fn looser_queries(words: &[AskedWord]) -> Vec<(String, f32)> {
    let mut subjects: Vec<_> = words.iter().filter(|word| !word.is_light).collect();
    // What is left of two words no longer says what the question is about.
    if subjects.len() <= 2 {
        return Vec::new();
    }
    subjects.sort_by(|a, b| b.share.total_cmp(&a.share));
    let without = |left_out: &&AskedWord| {
        let others = words.iter().filter(|word| word.typed != left_out.typed);
        let query = others.map(|word| word.typed.as_str()).collect::<Vec<_>>().join(" ");
        (query, 1.0 - LEAVING_OUT_COST * left_out.share)
    };
    subjects.iter().take(WORDS_LEFT_OUT).rev().map(without).collect()
}

/// Each paragraph that was read, as good as its best sentence. One that is only about another
/// animal or crop is left out.
fn paragraphs(found: &Found, quoted: &Quoted, worth: f32) -> Vec<Candidate> {
    let mut candidates = Vec::new();
    for passage in &found.passages {
        let is_source = quoted.sources.iter().any(|source| is_same(source, &passage.hit));
        for sentences in paragraphs_of(passage) {
            let reads = &passage.sentences[sentences.clone()];
            let fitting = reads.iter().filter(|read| !read.is_about_another_kind);
            let Some(relevance) = fitting.map(|read| read.relevance).reduce(f32::max) else {
                continue;
            };
            let span = reads[0].sentence.range.start..reads[reads.len() - 1].sentence.range.end;
            // An answer leaves out a sentence's numbering.
            let unnumbered =
                |at| passage.text_of(at).trim_start_matches(|c: char| !c.is_alphabetic());
            let answers =
                is_source && sentences.map(unnumbered).any(|text| quoted.answer.contains(text));
            let has_own_words = reads.iter().any(|read| read.own_coverage > 0.0);
            let worth = if has_own_words { worth } else { worth * WITHOUT_OWN_WORDS };
            let score = worth * (relevance + PASSAGE_WEIGHT * passage.hit.score);
            let quote = Quote { hit: Hit { score, ..passage.hit.clone() }, span };
            candidates.push(Candidate { quote, answers });
        }
    }
    candidates
}

/// The indexes of each paragraph's sentences. An exception stays with its rule.
fn paragraphs_of(passage: &ReadPassage) -> Vec<Range<usize>> {
    let mut paragraphs: Vec<Range<usize>> = Vec::new();
    for (at, read) in passage.sentences.iter().enumerate() {
        let continues = |last: &Range<usize>| {
            passage.sentences[last.end - 1].sentence.paragraph == read.sentence.paragraph
                || read.sentence.lead_in.is_some()
                || read.sentence.is_exception(&passage.hit.text)
        };
        match paragraphs.last_mut() {
            Some(last) if continues(last) => last.end = at + 1,
            _ => paragraphs.push(at..at + 1),
        }
    }
    paragraphs
}

fn is_same(a: &Hit, b: &Hit) -> bool {
    a.document_id == b.document_id && a.heading == b.heading && a.text == b.text
}
