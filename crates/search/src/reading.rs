//! Reading a passage sentence by sentence. Words that stand together answer a question; the same
//! words scattered over a page often do not.

use crate::Hit;
use crate::analysed::{Analysed, AnalysedSentence, Terms};
use crate::query::Query;
use senn_german::{Kinds, Sentence};

// What a word counts for a sentence that does not have it itself, by where it stands.
const IN_LEAD_IN: f32 = 0.85;
const IN_HEADING: f32 = 0.85;
const IN_OUTLINE: f32 = 0.7;
const IN_SENTENCE_REFERRED_TO: f32 = 0.8;
const IN_PREVIOUS_SENTENCE: f32 = 0.75;
const IN_PASSAGE: f32 = 0.4;

/// A long sentence has words of any question by chance. At this many terms it counts half.
const HALVING_LENGTH: f32 = 120.0;
/// Density is judged as if a sentence had so many more terms, or a fragment would win.
const IMAGINED_TERMS: f32 = 3.0;
const IMAGINED_HEADING_TERMS: f32 = 0.5;
/// What is left of the relevance of a sentence about another animal or crop.
const ANOTHER_KIND: f32 = 0.5;
/// How much the best sentence adds to a passage's score.
const SENTENCE_WEIGHT: f32 = 1.3;
/// How much it adds to be under a heading that says little else than the question, and the same
/// of the headings further up: the general rule then comes before that of a special case.
const HEADING_WEIGHT: f32 = 0.15;
const OUTLINE_WEIGHT: f32 = 0.4;

/// A hit, and how its sentences fit the question.
#[derive(Clone, Debug)]
pub struct ReadPassage {
    /// The passage.
    pub hit: Hit,
    /// All its sentences, in order.
    pub sentences: Vec<ReadSentence>,
    /// For each asked word, how far the passage and its headings have it, from 0 to 1.
    pub word_coverage: Vec<f32>,
    /// The same of all its document, or of a long one's passages that were found.
    pub document_coverage: Vec<f32>,
    /// The same of the file name and the headings further up, alone.
    pub outline_coverage: Vec<f32>,
    /// How much of its heading is made of the question's words, from 0 to 1.
    pub heading_density: f32,
    /// The same of the file name and the headings further up.
    pub outline_density: f32,
}

impl ReadPassage {
    /// The text of the sentence with this index.
    pub fn text_of(&self, sentence: usize) -> &str {
        &self.hit.text[self.sentences[sentence].sentence.range.clone()]
    }
}

/// How a sentence fits the question.
#[derive(Clone, Debug)]
pub struct ReadSentence {
    /// Where it stands.
    pub sentence: Sentence,
    /// The share of the question that its own words cover, from 0 to 1.
    pub own_coverage: f32,
    /// For each asked word, how far the sentence is about it: by its own words, its lead-in, its
    /// headings or the sentence that it refers back to.
    pub word_coverage: Vec<f32>,
    /// Nearly 1 if it is about every word. The rest of the passage counts in part.
    pub relevance: f32,
    /// Whether the question is about one animal, crop or year, and this about others only.
    pub is_about_another_kind: bool,
    /// Whether it is about a kind of animal or crop, and the question about none.
    pub is_narrower: bool,
    /// How much of the sentence is made of the question's words, from 0 to 1.
    pub density: f32,
}

/// What a piece of text has of the query.
#[derive(Clone)]
struct Matches {
    /// How close it comes to each sense.
    closeness: Vec<f32>,
    kinds: Kinds,
    length: usize,
    /// How many of its terms express a sense, each as far as it does.
    matched: f32,
}

impl Matches {
    fn of(query: &Query, terms: &Terms) -> Self {
        let mut closeness = vec![0.0_f32; query.sense_count()];
        let mut matched = 0.0;
        for term in &terms.in_order {
            let mut closest = 0.0_f32;
            for (sense, close) in query.senses_of(*term) {
                closeness[sense] = closeness[sense].max(close);
                closest = closest.max(close);
            }
            matched += closest;
        }
        Self {
            closeness,
            kinds: terms.kinds,
            length: terms.length,
            matched: matched.min(terms.length as f32),
        }
    }

    /// Becomes a copy of `other`, in the memory that it has.
    fn reset_to(&mut self, other: &Matches) {
        self.closeness.copy_from_slice(&other.closeness);
        (self.kinds, self.length) = (other.kinds, other.length);
    }

    /// The animals and crops that were named first, and so nearest, stay the ones meant.
    fn include(&mut self, other: &Matches, factor: f32) {
        for (own, other) in self.closeness.iter_mut().zip(&other.closeness) {
            *own = own.max(other * factor);
        }
        self.kinds = self.kinds.or(other.kinds);
    }

    fn coverage(&self, query: &Query) -> f32 {
        let covers = query.covers(&self.closeness);
        covers.map(|(share, cover)| share * cover).sum()
    }

    fn word_coverage(&self, query: &Query) -> Vec<f32> {
        query.covers(&self.closeness).map(|(_, cover)| cover).collect()
    }
}

/// For each asked word, how far any of `passages` has it.
pub(crate) fn coverage(query: &Query, passages: &[std::sync::Arc<Analysed>]) -> Vec<f32> {
    let texts = passages
        .iter()
        .flat_map(|it| it.sentences.iter().map(|it| &it.terms).chain([&it.heading, &it.outline]));
    let all = texts.map(|terms| Matches::of(query, terms)).reduce(|mut all, text| {
        all.include(&text, 1.0);
        all
    });
    all.map(|all| all.word_coverage(query)).unwrap_or_default()
}

pub(crate) fn read(query: &Query, analysed: &Analysed, score: f32) -> ReadPassage {
    let sentences = &analysed.sentences;
    let own: Vec<Matches> = sentences.iter().map(|it| Matches::of(query, &it.terms)).collect();
    let heading = Matches::of(query, &analysed.heading);
    let outline = Matches::of(query, &analysed.outline);
    let mut passage = heading.clone();
    for text in own.iter().chain([&outline]) {
        passage.include(text, 1.0);
        passage.kinds = passage.kinds.and(text.kinds);
    }

    let mut read_sentences = Vec::with_capacity(sentences.len());
    let (mut subject, mut in_context) = (heading.clone(), heading.clone());
    for (at, AnalysedSentence { sentence, refers_back, .. }) in sentences.iter().enumerate() {
        let previous = (at.checked_sub(1)).filter(|previous| {
            sentence.lead_in.is_none()
                && sentences[*previous].sentence.paragraph == sentence.paragraph
        });
        subject.reset_to(&own[at]);
        for lead_in in std::iter::successors(sentence.lead_in, |at| sentences[*at].sentence.lead_in)
        {
            subject.include(&own[lead_in], IN_LEAD_IN);
            subject.length += own[lead_in].length;
        }
        if let Some(previous) = previous.filter(|_| *refers_back) {
            subject.include(&own[previous], IN_SENTENCE_REFERRED_TO);
        }
        subject.include(&heading, IN_HEADING);
        subject.include(&outline, IN_OUTLINE);

        in_context.reset_to(&subject);
        if let Some(previous) = previous {
            in_context.include(&own[previous], IN_PREVIOUS_SENTENCE);
        }
        in_context.include(&passage, IN_PASSAGE);
        let is_about_another_kind = query.kinds().excludes(in_context.kinds);
        let relevance = in_context.coverage(query) / (1.0 + subject.length as f32 / HALVING_LENGTH);
        read_sentences.push(ReadSentence {
            sentence: sentence.clone(),
            own_coverage: own[at].coverage(query),
            word_coverage: subject.word_coverage(query),
            relevance: relevance * if is_about_another_kind { ANOTHER_KIND } else { 1.0 },
            is_about_another_kind,
            is_narrower: query.kinds().is_wider_than(subject.kinds),
            density: own[at].matched / (own[at].length as f32 + IMAGINED_TERMS),
        });
    }

    let relevances = read_sentences.iter().map(|read| read.relevance);
    let outline_coverage = outline.word_coverage(query);
    let [heading_density, outline_density] =
        [heading, outline].map(|it| it.matched / (it.length as f32 + IMAGINED_HEADING_TERMS));
    let score = score
        + SENTENCE_WEIGHT * relevances.fold(0.0, f32::max)
        + HEADING_WEIGHT * heading_density
        + OUTLINE_WEIGHT * outline_density;
    let hit = Hit { score, ..analysed.hit.clone() };
    ReadPassage {
        hit,
        sentences: read_sentences,
        word_coverage: passage.word_coverage(query),
        document_coverage: Vec::new(),
        outline_coverage,
        heading_density,
        outline_density,
    }
}
