//! Choosing the few sentences that make up an answer.

use senn_german::list_marker;
use senn_search::{Found, ReadSentence};

use super::candidate::Candidate;
use super::excerpt::Excerpt;
use super::signs::added;
use super::subject;
use super::weights::one_if;
use crate::law::is_law;

const MOST_QUOTES: usize = 5;
/// Only the first quote may take an answer beyond this many characters.
const LONGEST_ANSWER: usize = 700;
/// A further quote needs at least this fraction of the first one's chance to be the answer.
const WORTH_A_LINE: f32 = 0.03;

/// The best candidate, and those that could well be the answer too.
pub(super) fn choose<'a>(found: &'a Found, candidates: &[Candidate]) -> Vec<Excerpt<'a>> {
    let Some((best, others)) = candidates.split_first() else {
        return Vec::new();
    };
    let excerpt_of = |candidate: &Candidate| {
        Excerpt::around(&found.passages[candidate.passage], candidate.sentence)
    };
    let mut chosen = vec![excerpt_of(best)];
    let mut close: Vec<(f32, &Candidate)> = (others.iter())
        .map(|other| (worth_beside(found, other, best), other))
        .filter(|(worth, _)| *worth >= best.chance * WORTH_A_LINE)
        .collect();
    close.sort_by(|a, b| b.0.total_cmp(&a.0));
    for (_, other) in close.into_iter().filter(|(_, other)| can_stand_beside(found, other, best)) {
        add_if_room(&mut chosen, excerpt_of(other));
    }
    // Quote the other items of a numbered list too, or one finding would pass for the whole list.
    let passage = &found.passages[best.passage];
    let is_item = |at: &usize| {
        let text = passage.text_of(*at);
        text.starts_with(char::is_numeric) && list_marker(text).is_some()
    };
    if best.wanted().is_none() && is_item(&best.sentence) && !is_law(&passage.hit) {
        let before = (0..best.sentence).rev().take_while(is_item);
        let after = (best.sentence + 1..passage.sentences.len()).take_while(is_item);
        before.chain(after).for_each(|at| add_if_room(&mut chosen, Excerpt::around(passage, at)));
    }
    chosen
}

/// A sentence's chance, and more where it may give what the best one leaves open.
fn worth_beside(found: &Found, other: &Candidate, best: &Candidate) -> f32 {
    let (read, best_read) = (other.read(found), best.read(found));
    let is_in_line = other.passage == best.passage
        && is_one_line(&found.passages[best.passage].hit.text, read, best_read);
    let signs = [
        (4.0, added(found, read, best_read)),
        (3.0, one_if(is_in_line && other.sentence == best.sentence + 1)),
        (1.5, one_if(is_in_line && other.sentence + 1 == best.sentence)),
    ];
    other.chance * signs.iter().map(|(weight, value)| weight * value).sum::<f32>().exp()
}

/// Whether no line break separates two sentences. Those of one line belong together, whereas a
/// note's lines are often unrelated.
fn is_one_line(text: &str, one: &ReadSentence, other: &ReadSentence) -> bool {
    let [one, other] = [one, other].map(|it| it.sentence.range.start);
    !text[one.min(other)..one.max(other)].contains('\n')
}

fn can_stand_beside(found: &Found, other: &Candidate, best: &Candidate) -> bool {
    // Every sentence under a matching heading scores well, whatever it says.
    let has_words_of_its_own = other.read(found).own_coverage > 0.0
        || other.read(found).sentence.refers_back(&found.passages[other.passage].hit.text)
        || best.read(found).own_coverage == 0.0;
    let goes_on = (other.passage, other.sentence) == (best.passage, best.sentence + 1);
    // Quoting the best item's lead-in would bring in the list's other items too.
    let leads_in =
        other.passage == best.passage && best.read(found).sentence.lead_in == Some(other.sentence);
    let [own, of_best] = [other, best].map(|it| &found.passages[it.passage].hit);
    // A letter or a note is about one matter, so its other sentences need not name the subject.
    let is_of_same_paper = own.document_id == of_best.document_id && !is_law(own);
    let is_on_the_point = (has_words_of_its_own || goes_on)
        && !subject::misses_the_point(found, other)
        && !subject::is_misnamed(found, other)
        && !subject::drops_a_noun(found, other, best);
    (is_on_the_point
        || (is_of_same_paper
            && own.heading == of_best.heading
            && (other.gives.is_some() || has_words_of_its_own))
        || (is_of_same_paper && has_words_of_its_own && !subject::drops_a_noun(found, other, best)))
        && !leads_in
        && other.lacks.is_none()
        && !subject::is_another(found, other)
}

fn add_if_room<'a>(chosen: &mut Vec<Excerpt<'a>>, excerpt: Excerpt<'a>) {
    let texts: Vec<String> = chosen.iter().map(Excerpt::text).collect();
    let length: usize = texts.iter().map(|text| text.chars().count()).sum();
    let overlap =
        (chosen.iter().enumerate()).find_map(|(at, earlier)| Some((at, earlier.joined(&excerpt)?)));
    if let Some((at, joined)) = overlap {
        if length - texts[at].chars().count() + joined.text().chars().count() <= LONGEST_ANSWER {
            chosen[at] = joined;
        }
        return;
    }
    let text = excerpt.text();
    if chosen.len() < MOST_QUOTES
        && length + text.chars().count() <= LONGEST_ANSWER
        && !texts.iter().any(|earlier| earlier.contains(&text))
    {
        chosen.push(excerpt);
    }
}
