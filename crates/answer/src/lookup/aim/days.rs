//! The column of dates that "wann", "zuletzt" or "als nächstes" asks about.

use senn_core::Collection;

use super::Aim;
use crate::frames::{At, Kind};
use crate::lookup::plan::{Plan, Reading};
use crate::lookup::rejection::Rejection;
use crate::question::Cue;

impl Aim {
    pub(super) fn find_days(&mut self, reading: Reading, plan: &Plan) -> Result<(), Rejection> {
        let Reading { view, words, .. } = reading;
        let position = |cues: &[Cue]| words.iter().rposition(|it| it.word.has(cues));
        if let Some(word) = position(&[Cue::When]) {
            let asked = plan.asked_of_kind(view, Kind::Date).next().map(|it| it.0);
            let hinted = words[word]
                .hinted
                .iter()
                .map(|it| it.0)
                .find(|at| view.column(*at).kind == Kind::Date);
            // An invoice's own date does not answer when it was paid.
            let is_of_other_event = view.frame.collection() == Some(Collection::Letters)
                && plan.tested().any(|at| Some(at) == view.field("status"));
            let only = view
                .frame
                .of_kind(Kind::Date)
                .map(At::own)
                .next()
                .filter(|_| view.frame.collection().is_none());
            let usual = plan.date(reading, word).or(only).filter(|_| {
                !is_of_other_event
                    && (words[word].word.hints().next().is_none()
                        || view.frame.collection() != Some(Collection::Letters))
            });
            self.when = Some(asked.or(hinted).or(usual).ok_or(Rejection::Lacks("kein Datum"))?);
        }
        for cue in [Cue::Last, Cue::First, Cue::Next] {
            let is_in_heading = |word: &usize| {
                plan.asked.iter().any(|(at, _)| view.column(*at).is_headed(&words[*word].word.term))
            };
            if let Some(word) = position(&[cue]).filter(|it| !is_in_heading(it)) {
                self.turn = Some((
                    cue,
                    self.when.or(plan.date(reading, word)).ok_or(Rejection::Lacks("kein Datum"))?,
                ));
            }
        }
        Ok(())
    }
}
