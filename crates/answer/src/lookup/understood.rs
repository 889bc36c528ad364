//! What a follow-up keeps of a question that a table has answered.

use super::plan::{Plan, Reading};
use super::telling::Telling;
use super::words::Sensed;
use crate::format::short_name;
use crate::question::{Cue, Need, Word};

#[derive(Clone, Debug, Default)]
pub struct Understood {
    /// The words that it was read by. A follow-up must account only for those that select rows.
    pub words: Vec<Word>,
    /// The person, animal or thing that the answer names, if the question asked who or which.
    pub focus: Option<String>,
    pub rows: usize,
    pub is_of_agenda: bool,
    /// Whether the question says which records it is about, as "Kuh" does.
    pub has_noun: bool,
}

pub fn kept_words(reading: Reading, plan: &Plan) -> Vec<Word> {
    let kept = reading.words.iter().enumerate().filter(|(at, it)| {
        !plan.replaced.contains(at) && (it.word.need != Need::Some || reading.senses[*at].is_some())
    });
    kept.map(|(at, Sensed { word, .. })| {
        let selects = word.period.is_some()
            || word.number.is_some()
            || plan.conditions.iter().any(|it| it.words.contains(&at));
        let mut word = word.clone();
        word.need = if word.need > Need::Little {
            if selects { Need::Full } else { Need::Some }
        } else {
            word.need
        };
        word
    })
    .collect()
}

/// The one name that answers "wer" or "welche". `is_named` says that the question has named the row.
pub fn focus(reading: Reading, telling: &Telling, is_named: bool) -> Option<String> {
    let Telling { view, plan, finding, .. } = telling;
    let asks_who = reading.shape.has(&[Cue::Who, Cue::Which, Cue::Most, Cue::Least])
        && finding.rows.len() == 1;
    let linked =
        plan.asked.iter().find_map(|it| view.linked(it.0, *finding.rows.first()?)).map(short_name);
    linked.or_else(|| telling.names().pop().filter(|_| !is_named)).filter(|_| asks_who)
}
