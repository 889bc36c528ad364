//! Tries the readings of a question in one table. A reading's cost says how far its senses are from
//! the words: it is 0 if each word is just what the table says.

use super::candidate::Candidate;
use super::plan::Reading;
use super::rejection::Rejection;
use super::sense::Sense;
use super::shape::Shape;
use super::weighing::{BEST_SIGNS, weigh};
use super::words::Sensed;
use crate::frames::View;
use crate::question::{Cue, Need};

const MOST_READINGS: usize = 48;
/// The cost of passing over a verb that the table does not have.
const VERB_PASSED_OVER: f32 = 0.55;
/// The cost of passing over a word that a follow-up has from the question before.
const FORGOTTEN: f32 = 0.3;
/// A small word need not fit, and takes this much off the cost if it does.
const SMALL_WORD: f32 = 0.06;
const MOST_COST: f32 = 1.1;

/// The readings that hold, or else how near the table came and why it failed.
pub fn candidates<'a>(
    view: &'a View,
    shape: &Shape,
    words: &[Sensed],
) -> Result<Vec<Candidate<'a>>, (f32, Rejection)> {
    let is_needed = |at: &usize| {
        words[*at].word.need == Need::Full
            && words[*at].word.period.is_none()
            && !shape.used.contains(at)
    };
    let needed: Vec<_> = (0..words.len()).filter(is_needed).collect();
    let unknown: Vec<_> = needed
        .iter()
        .map(|at| &words[*at])
        .filter(|it| it.senses.is_empty())
        .map(|it| &it.word)
        .collect();
    let nearness = needed
        .iter()
        .filter_map(|at| words[*at].senses.first())
        .map(|it| it.worth.min(1.0))
        .sum::<f32>()
        / needed.len().max(1) as f32;
    let not_found =
        || (nearness, Rejection::Unknown(unknown.iter().map(|it| it.typed.clone()).collect()));
    if unknown.len() > 1
        || unknown.iter().any(|it| !it.may_be_verb())
        || (!unknown.is_empty() && (needed.len() < 3 || shape.has(&[Cue::Not])))
    {
        return Err(not_found());
    }
    if shape.has_second_question() || shape.compares_without_figure() {
        return Err((nearness, Rejection::Unclear));
    }
    let (mut found, mut failure) = (Vec::<Candidate>::new(), None);
    for (cost, senses) in readings(shape, words) {
        if found.iter().any(|it| it.score > BEST_SIGNS - cost) {
            break;
        }
        match weigh(view, Reading { view, shape, words, senses: &senses }, cost) {
            Ok(candidate) if unknown.is_empty() => found.push(candidate),
            Ok(candidate) if candidate.is_about_one_thing() => {
                found.push(Candidate { passed_over: Some(unknown[0].typed.clone()), ..candidate })
            }
            Ok(_) => failure = failure.or(Some(not_found().1)),
            Err(why) => failure = failure.or(Some(why)),
        }
    }
    if found.is_empty() {
        Err(failure.map_or((0.0, Rejection::Unclear), |why| (nearness, why)))
    } else {
        Ok(found)
    }
}

/// Each reading's cost and senses, the cheapest first.
fn readings<'a>(shape: &Shape, words: &'a [Sensed]) -> Vec<(f32, Vec<Option<&'a Sense>>)> {
    let mut readings = vec![(0.0, Vec::new())];
    for (at, Sensed { word, senses, .. }) in words.iter().enumerate() {
        let senses = if shape.used.contains(&at) { &[][..] } else { senses };
        let passing_over = match word.need {
            _ if word.period.is_some() || shape.used.contains(&at) => Some(0.0),
            Need::Nothing | Need::Little => Some(0.0),
            Need::Some => Some(FORGOTTEN),
            Need::Full => senses.is_empty().then_some(VERB_PASSED_OVER),
        };
        let cost = |sense: &Sense| {
            if word.need == Need::Little { -SMALL_WORD * sense.worth } else { 1.0 - sense.worth }
        };
        let options: Vec<_> = senses
            .iter()
            .map(|it| (cost(it), Some(it)))
            .chain(passing_over.map(|cost| (cost, None)))
            .collect();
        let extended = |(sum, chosen): (f32, Vec<_>)| {
            options.iter().map(move |(cost, sense)| (sum + cost, [&chosen[..], &[*sense]].concat()))
        };
        readings = readings.into_iter().flat_map(extended).collect();
        readings.sort_by(|a, b| a.0.total_cmp(&b.0));
        readings.truncate(MOST_READINGS);
    }
    readings.retain(|(cost, senses)| {
        let is_found =
            |(word, sense): (&Sensed, &Option<_>)| sense.is_some() && word.word.need > Need::Little;
        *cost <= MOST_COST && (words.iter().zip(senses).any(is_found) || shape.has(&[Cue::Short]))
    });
    readings
}
