//! Widening a sentence to what must be quoted with it, so that it does not mislead.

use std::collections::BTreeSet;

use senn_german::{fold, is_function_word, split_words};
use senn_search::ReadPassage;

const OMISSION: &str = "[…]";
/// A list up to this many bytes is quoted whole.
pub(super) const SHORT_LIST_BYTES: usize = 300;
/// A quote gets its heading if its own words make up less than this of its relevance.
const CLEAR_BY_ITSELF: f32 = 0.4;

// Words are folded, and so have no umlauts.
/// A lead-in with one of these lists conditions, which may hold only together.
const CONDITIONS: [&str; 6] =
    ["wenn", "sofern", "falls", "soweit", "voraussetzungen", "bedingungen"];
/// In a new paragraph, the words of a restriction count only among its first so many words.
const WORDS_NEAR_START: usize = 6;
/// A sentence with a word of each of these limits the one before: "Das gilt nicht für …".
const RESTRICTIONS: [&str; 2] = ["nicht", "nur"];
const RULE_REFERENCES: [&str; 6] = ["gilt", "gelten", "dies", "diese", "dieses", "davon"];
/// A sentence that starts so tells of the past, and the next one of today.
const FORMERLY: [&str; 4] = ["fruher", "bisher", "bislang", "ursprunglich"];

/// Sentences of one passage that are quoted together.
pub(super) struct Excerpt<'a> {
    pub passage: &'a ReadPassage,
    /// The sentence that answers.
    centre: usize,
    sentences: BTreeSet<usize>,
}

impl<'a> Excerpt<'a> {
    /// A sentence with its lead-in, its items, what it refers back to and its exceptions.
    pub fn around(passage: &'a ReadPassage, centre: usize) -> Self {
        let mut excerpt = Excerpt { passage, centre, sentences: BTreeSet::new() };
        excerpt.sentences = excerpt.needed_with(centre);
        excerpt
    }

    pub fn sentences(&self) -> impl Iterator<Item = usize> {
        self.sentences.iter().copied()
    }

    /// Both as one quote, if they share a sentence.
    pub fn joined(&self, other: &Excerpt) -> Option<Self> {
        let overlaps = std::ptr::eq(self.passage, other.passage)
            && !self.sentences.is_disjoint(&other.sentences);
        overlaps.then(|| Excerpt { sentences: &self.sentences | &other.sentences, ..*self })
    }

    /// On one line, with a mark wherever items of a list are left out.
    pub fn text(&self) -> String {
        let mut parts = Vec::new();
        for &at in &self.sentences {
            parts.push(self.without_numbering(at));
            let is_followed_by_item = (self.passage.sentences.get(at + 1))
                .is_some_and(|next| next.sentence.lead_in.is_some());
            if is_followed_by_item && !self.sentences.contains(&(at + 1)) {
                parts.push(OMISSION);
            }
        }
        let text = parts.join(" ");
        let own = self.sentences.iter().map(|at| self.passage.sentences[*at].own_coverage);
        let is_clear =
            own.sum::<f32>() >= CLEAR_BY_ITSELF * self.passage.sentences[self.centre].relevance;
        match &self.passage.hit.heading {
            Some(heading) if !is_clear && *heading != text => format!("{heading}: {text}"),
            _ => text,
        }
    }

    fn needed_with(&self, at: usize) -> BTreeSet<usize> {
        let mut needed: BTreeSet<usize> = self.with_items(at).collect();
        let mut outermost = at;
        for lead_in in self.with_lead_ins(at).skip(1) {
            needed.insert(lead_in);
            if self.is_quoted_whole(lead_in) {
                needed.extend(self.with_items(lead_in));
            }
            outermost = lead_in;
        }
        if self.depends_on_previous(outermost) {
            needed.extend(self.with_lead_ins(outermost - 1));
        }
        let mut next = outermost + self.with_items(outermost).count();
        while next < self.passage.sentences.len()
            && (self.is_exception(next) || self.updates_previous(next))
        {
            needed.extend(self.with_items(next));
            next += self.with_items(next).count();
        }
        needed
    }

    fn words(&self, at: usize) -> impl Iterator<Item = String> {
        let words = split_words(self.passage.text_of(at));
        words.filter(|word| !word.starts_with(char::is_numeric)).map(fold)
    }

    fn paragraph(&self, at: usize) -> usize {
        self.passage.sentences[at].sentence.paragraph
    }

    fn starts_paragraph(&self, at: usize) -> bool {
        at == 0 || self.paragraph(at - 1) != self.paragraph(at)
    }

    /// The sentence and its lead-ins, innermost first.
    fn with_lead_ins(&self, at: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(at), |at| self.passage.sentences[*at].sentence.lead_in)
    }

    /// The sentence and the items that continue it.
    fn with_items(&self, at: usize) -> impl Iterator<Item = usize> {
        (at..self.passage.sentences.len())
            .take_while(move |item| self.with_lead_ins(*item).any(|lead_in| lead_in == at))
    }

    fn is_quoted_whole(&self, lead_in: usize) -> bool {
        let lengths = self.with_items(lead_in).map(|at| self.passage.text_of(at).len());
        lengths.sum::<usize>() <= SHORT_LIST_BYTES
            || self.words(lead_in).any(|word| CONDITIONS.contains(&&*word))
    }

    fn depends_on_previous(&self, at: usize) -> bool {
        let sentence = &self.passage.sentences[at].sentence;
        !self.starts_paragraph(at)
            && (sentence.refers_back(&self.passage.hit.text) || self.is_exception(at))
    }

    fn updates_previous(&self, at: usize) -> bool {
        !self.starts_paragraph(at)
            && self.words(at - 1).next().is_some_and(|first| FORMERLY.contains(&&*first))
    }

    fn is_exception(&self, at: usize) -> bool {
        let words: Vec<String> = self.words(at).collect();
        let start = &words[..words.len().min(WORDS_NEAR_START)];
        let has =
            |words: &[String], list: &[&str]| words.iter().any(|word| list.contains(&&**word));
        let restriction = if self.starts_paragraph(at) { start } else { &words };
        self.passage.sentences[at].sentence.is_exception(&self.passage.hit.text)
            || (has(restriction, &RESTRICTIONS) && has(restriction, &RULE_REFERENCES))
    }

    /// Drops the bullet of an item that stands alone, and the number of a law's paragraph, which
    /// would read as an amount: `4 Hufe sind zu pflegen`.
    fn without_numbering(&self, at: usize) -> &str {
        let sentence = self.passage.text_of(at);
        let Some((first, rest)) = sentence.split_once(' ') else {
            return sentence;
        };
        let second = rest.split(' ').next().unwrap_or_default();
        let heading = self.passage.hit.heading.as_deref().unwrap_or_default();
        let is_paragraph_number = heading.starts_with("Art. ")
            && self.starts_paragraph(at)
            && second.starts_with(char::is_uppercase)
            && first.parse().is_ok_and(|number: usize| {
                number == self.paragraph(at) + 1 || is_function_word(&fold(second))
            });
        if is_paragraph_number || (first == "-" && self.sentences.len() == 1) {
            return rest;
        }
        sentence
    }
}
