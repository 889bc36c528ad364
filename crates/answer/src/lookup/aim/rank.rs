//! What "am meisten", "die grösste" or "die kleinste" ranks.

use senn_core::Collection;

use super::{Aim, Rank, Reckoning};
use crate::frames::Role;
use crate::lookup::plan::{Plan, Reading};
use crate::lookup::rejection::Rejection;
use crate::question::Cue;

impl Aim {
    pub(super) fn find_rank(&mut self, reading: Reading, plan: &Plan) -> Result<(), Rejection> {
        let Reading { view, shape, .. } = reading;
        if !shape.has(&[Cue::Most, Cue::Least]) {
            return Ok(());
        }
        let is_summed = shape.has(&[Cue::Summed]);
        // The "grösste Verpächter" is not the lessor of the largest field, which is all that
        // ranking rows would find.
        let ranks_others = plan.asked.iter().any(|(at, word)| {
            *word > 0
                && reading.words[word - 1].word.has(&[Cue::Most, Cue::Least])
                && view.join_from(*at).is_some()
                && view.column(*at).role != Role::Kin
        });
        if !is_summed
            && (ranks_others
                || (plan.subject.is_some_and(|at| view.join_from(at).is_some())
                    && self.measure.is_some_and(|at| at.via.is_none())
                    && view.frame.collection().is_some()))
        {
            return Err(Rejection::Unclear);
        }
        // "Die meisten Behandlungen" ranks by the number of rows, and not by a figure in them.
        let counts_rows = is_summed
            && !self.is_measure_named
            && (view.frame.collection() == Some(Collection::WorkItems)
                || self.measure.is_none()
                || reading.chosen().any(|(at, it)| {
                    it.noun.is_some() && at > 0 && reading.words[at - 1].word.has(&[Cue::Summed])
                }));
        let names_rows = reading.chosen().any(|(at, it)| {
            at > 0
                && reading.words[at - 1].word.has(&[Cue::Summed])
                && (it.noun.is_some() || !it.tests.is_empty() || it.headings.is_empty())
                && it.via.is_none()
        });
        if counts_rows
            && !names_rows
            && !reading
                .chosen()
                .any(|(at, it)| reading.words[at].word.may_be_verb() && !it.tests.is_empty())
        {
            return Err(Rejection::Lacks("keine Zahl"));
        }
        self.measure = self.measure.filter(|_| !counts_rows);
        if self.measure.is_none() && !is_summed {
            return Err(Rejection::Lacks("keine Zahl"));
        }
        self.rank = Some(Rank { is_highest: shape.has(&[Cue::Most]), is_summed });
        self.reckoning = Reckoning::List;
        Ok(())
    }
}
