//! Putting the sentences of the best passages in order.

use senn_search::{Found, ReadPassage};

use super::candidate::Candidate;
use super::signs::{self, items_of};
use super::wanted::Wanted;
use super::weights::Weights;
use super::wording::Wording;

/// The wording of so many sentences is looked at. The others are no candidates.
const MOST_CANDIDATES: usize = 30;

/// Best first. A sentence about another animal, crop or year than was asked is no candidate.
pub(super) fn rank(found: &Found, asked: &Wording, weights: &Weights) -> Vec<Candidate> {
    let mut scored = Vec::new();
    for (at, passage) in found.passages.iter().enumerate() {
        let shared = weights.weigh(&signs::of_passage(found, passage));
        let sentences = passage.sentences.iter().enumerate();
        for (sentence, _) in sentences.filter(|(_, read)| !read.is_about_another_kind) {
            scored.push((
                shared + weights.weigh(&signs::of_terms(found, passage, sentence)),
                at,
                sentence,
            ));
        }
    }
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    scored.truncate(MOST_CANDIDATES);

    let wanted = Wanted::by(asked);
    let highest = scored.first().map_or(0.0, |(score, ..)| *score);
    let judge = |(score, passage, sentence): (f32, usize, usize)| {
        let wording = Wording::of(with_list(&found.passages[passage], sentence));
        let gives = wanted.filter(|wanted| wanted.is_in(&wording));
        let (read, of_wording) =
            (&found.passages[passage], signs::of_wording(asked, wanted, &wording));
        let odds = (score - highest + weights.weigh(&of_wording)).exp();
        let signs = [
            &signs::of_passage(found, read)[..],
            &signs::of_terms(found, read, sentence),
            &of_wording,
        ]
        .concat();
        Candidate {
            passage,
            sentence,
            chance: odds,
            signs,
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
