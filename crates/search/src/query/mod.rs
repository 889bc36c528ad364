//! What a query asks for, in the terms that the documents use.
//!
//! Each word has a *sense*, and a compound has one more for each part. A text *covers* a word as
//! far as it has that sense, or those of the parts.

mod corpus;
mod kin;
mod occurrences;
mod sense;
mod spelling;
mod word;
mod word_part;

use rustc_hash::{FxBuildHasher, FxHashMap};

pub(crate) use corpus::Corpus;
use sense::Sense;
pub use word::AskedWord;
use word::{Typed, Word};
pub(crate) use word_part::WordPart;

use crate::SearchError;
use crate::codes::codes;
use senn_german::{Kinds, Relation, TermId, could_be_noun, fold, split_words, terms, thesaurus};

/// About how many terms express the senses of a question.
const USUAL_TERMS: usize = 800;

/// A sense that a term expresses, and where in the list its previous one is.
struct Meaning {
    sense: usize,
    closeness: f32,
    previous: Option<usize>,
}

pub(crate) struct Query {
    words: Vec<Word>,
    senses: Vec<Sense>,
    meanings: Vec<Meaning>,
    last_meanings: FxHashMap<TermId, usize>,
    kinds: Kinds,
}

impl Query {
    pub fn new(corpus: &Corpus, text: &str) -> Result<Query, SearchError> {
        let text = &with_bare_codes(corpus, text)?;
        let typed = typed_words(text);
        let (mut words, mut senses) = (Vec::new(), Vec::new());
        for (at, word) in typed.iter().enumerate() {
            if typed[..at].iter().all(|earlier| earlier.term != word.term) {
                let neighbours = &typed[at.saturating_sub(1)..typed.len().min(at + 2)];
                let joined = joined_terms(corpus, neighbours)?;
                words.push(Word::new(corpus, word, &joined, &mut senses)?);
            }
        }

        let total: f32 = words.iter().map(|word| word.asked.share).sum();
        words.iter_mut().for_each(|word| word.asked.share /= total);
        let mut meanings: Vec<Meaning> = Vec::with_capacity(USUAL_TERMS);
        let mut last_meanings = FxHashMap::with_capacity_and_hasher(USUAL_TERMS, FxBuildHasher);
        for (index, sense) in senses.iter().enumerate() {
            sense.for_each_term(|term, closeness| {
                let previous = last_meanings.insert(term, meanings.len());
                meanings.push(Meaning { sense: index, closeness, previous });
            });
        }
        let named = typed.iter().map(|word| Kinds::named_by(&word.term));
        let kinds = named.fold(Kinds::years_in(text), Kinds::and);
        Ok(Query { words, senses, meanings, last_meanings, kinds })
    }

    /// The score of each passage: 0 unless it is live and names a word of the query.
    pub fn score_passages(&self, corpus: &Corpus) -> Vec<f32> {
        let only_light_words = self.words.iter().all(|word| word.asked.is_light);
        let mut scores = vec![0.0; corpus.numbers()];
        let (mut are_hits, mut ignored) = (vec![false; scores.len()], vec![false; scores.len()]);
        for word in &self.words {
            let makes_hits = only_light_words || !word.asked.is_light;
            let are_named = if makes_hits { &mut are_hits } else { &mut ignored };
            word.score(&self.senses, &mut scores, are_named);
        }
        corpus.retired().for_each(|numbers| are_hits[numbers].fill(false));
        for (score, is_hit) in scores.iter_mut().zip(are_hits) {
            *score = if is_hit { *score } else { 0.0 };
        }
        scores
    }

    /// The animals and crops that the query names.
    pub fn kinds(&self) -> Kinds {
        self.kinds
    }

    pub fn sense_count(&self) -> usize {
        self.senses.len()
    }

    /// The senses that a term expresses, with its closeness to each.
    pub fn senses_of(&self, term: TermId) -> impl Iterator<Item = (usize, f32)> {
        let last = self.last_meanings.get(&term).copied();
        (std::iter::successors(last, |at| self.meanings[*at].previous))
            .map(|at| (self.meanings[at].sense, self.meanings[at].closeness))
    }

    /// For each word, its share and how far a text with this closeness to each sense covers it.
    pub fn covers<'a>(&'a self, closeness: &'a [f32]) -> impl Iterator<Item = (f32, f32)> + 'a {
        (self.words.iter()).map(|word| (word.asked.share, word.cover(&closeness[word.sense..])))
    }

    pub fn into_asked_words(self) -> Vec<AskedWord> {
        self.words.into_iter().map(|word| word.asked).collect()
    }
}

/// `text` with each long number that a document has as one word, however either spaces it.
fn with_bare_codes(corpus: &Corpus, text: &str) -> Result<String, SearchError> {
    let (mut bare, mut end) = (String::new(), 0);
    for (range, digits) in codes(text) {
        if corpus.has_term(&digits)? {
            bare.extend([&text[end..range.start], " ", &digits]);
            end = range.end;
        }
    }
    Ok(bare + &text[end..])
}

/// The words of a query that have a term.
fn typed_words(text: &str) -> Vec<Typed<'_>> {
    let capitalises_nouns =
        split_words(text).skip(1).any(|word| word.starts_with(char::is_uppercase));
    let previous_words = std::iter::once("").chain(split_words(text));
    (split_words(text).zip(previous_words))
        .filter_map(|(word, previous)| {
            Some(Typed {
                word,
                term: terms(word).pop()?,
                could_be_noun: !word.starts_with(char::is_lowercase)
                    || (!capitalises_nouns && could_be_noun(&fold(word))),
                is_sought: previous.get(..5).is_some_and(|it| it.eq_ignore_ascii_case("welch")),
            })
        })
        .collect()
}

/// The compounds in the documents that neighbouring words would be if they were typed as one, or
/// their synonyms: "Klauen schneiden" is the Klauenpflege.
fn joined_terms(corpus: &Corpus, words: &[Typed]) -> Result<Vec<String>, SearchError> {
    let mut joined = Vec::new();
    for pair in words.windows(2) {
        let (first, second) = (fold(pair[0].word), &pair[1].term);
        for link in ["", "s", "n"] {
            let term = [&first, link, second].concat();
            let synonyms =
                thesaurus::related(&term).into_iter().filter(|it| it.1 == Relation::Synonym);
            for term in synonyms.map(|it| it.0).chain([&*term]) {
                if corpus.has_term(term)? {
                    joined.push(term.to_owned());
                }
            }
        }
    }
    Ok(joined)
}
