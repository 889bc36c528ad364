//! Putting the sentences of the best passages in order.

use senn_search::{Found, ReadPassage, ReadSentence};

use super::signs::{self, items_of, weigh};
use super::wanted::Wanted;
use super::wording::Wording;

/// The wording of so many sentences is looked at. The others are no candidates.
const MOST_CANDIDATES: usize = 30;

/// A sentence that could be quoted.
pub(super) struct Candidate {
    /// Its passage's index among those found.
    pub passage: usize,
    /// Its index in that passage.
    pub sentence: usize,
    /// How likely it is to be the answer, if any candidate is.
    pub chance: f32,
    /// What the question wants and the sentence has.
    pub gives: Option<Wanted>,
    /// What the question wants and the sentence lacks.
    pub lacks: Option<Wanted>,
}

impl Candidate {
    pub fn read<'a>(&self, found: &'a Found) -> &'a ReadSentence {
        &found.passages[self.passage].sentences[self.sentence]
    }
}

/// Best first. A sentence about another animal, crop or year than was asked is no candidate.
pub(super) fn rank(found: &Found, asked: &Wording) -> Vec<Candidate> {
    let mut scored = Vec::new();
    for (at, passage) in found.passages.iter().enumerate() {
        let shared = weigh(&signs::of_passage(found, passage));
        let sentences = passage.sentences.iter().enumerate();
        for (sentence, _) in sentences.filter(|(_, read)| !read.is_about_another_kind) {
            scored.push((shared + weigh(&signs::of_terms(found, passage, sentence)), at, sentence));
        }
    }
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    scored.truncate(MOST_CANDIDATES);

    let wanted = Wanted::by(asked);
    let highest = scored.first().map_or(0.0, |(score, ..)| *score);
    let judge = |(score, passage, sentence): (f32, usize, usize)| {
        let wording = Wording::of(with_list(&found.passages[passage], sentence));
        let gives = wanted.filter(|wanted| wanted.is_in(&wording));
        let odds = (score - highest + weigh(&signs::of_wording(asked, wanted, &wording))).exp();
        Candidate {
            passage,
            sentence,
            chance: odds,
            gives,
            lacks: wanted.filter(|_| gives.is_none()),
        }
    };
    let mut candidates: Vec<Candidate> = scored.into_iter().map(judge).collect();
    let all_odds: f32 = candidates.iter().map(|candidate| candidate.chance).sum();
    candidates.iter_mut().for_each(|candidate| candidate.chance /= all_odds);
    candidates.sort_by(|a, b| b.chance.total_cmp(&a.chance));
    candidates
}

/// An item is quoted with its lead-in and a lead-in with its items, so any may hold the answer.
fn with_list(passage: &ReadPassage, sentence: usize) -> impl Iterator<Item = &str> {
    let lead_in = passage.sentences[sentence].sentence.lead_in;
    let list = [sentence].into_iter().chain(lead_in).chain(items_of(passage, sentence));
    list.map(|at| passage.text_of(at))
}
