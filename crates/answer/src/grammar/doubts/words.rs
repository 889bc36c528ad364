//! Small words that the rules pass over, where they matter.

use senn_core::Collection::{Animals, Places, WorkItems};

use super::Review;
use crate::grammar::cue::Cue;
use crate::grammar::plan::Output;
use crate::grammar::reading::{Part, Via};

const PREPOSITIONS: [Cue; 4] = [Cue::At, Cue::From, Cue::To, Cue::With];

impl Review<'_> {
    pub(super) fn doubts_words(&self) -> bool {
        self.drops_a_small_word()
            || self.takes_both_for_either()
            || self.takes_two_for_one()
            || self.takes_including_for_only()
    }

    /// In "wie viele Kühe, und wie viele davon sind Braunvieh?" the breed narrows only the second.
    pub(super) fn drops_a_second_question(&self) -> bool {
        const COUNTS: [Cue; 3] = [Cue::Count, Cue::Amount, Cue::HowOften];
        const ASKS: [Cue; 6] = [Cue::Which, Cue::What, Cue::How, Cue::Who, Cue::Where, Cue::When];
        let asks = |part: &Part| part.has(&COUNTS) || part.has(&ASKS);
        let narrows = |part: &Part| part.sense.is_name() || !part.sense.conditions.is_empty();
        (1..self.parts.len()).any(|at| {
            let (before, second) = (&self.parts[..at], &self.parts[at]);
            let is_joined = before.iter().rfind(|it| !it.has(&PREPOSITIONS));
            let is_joined = is_joined.is_some_and(|it| it.has(&[Cue::And]));
            let is_second = (second.has(&COUNTS) || (asks(second) && is_joined))
                && before.iter().any(asks)
                && before.iter().any(|part| part.sense.is_content());
            let is_unsaid = matches!(self.plan.output, Output::Count) && !second.has(&COUNTS);
            is_second && (is_unsaid || self.parts[at..].iter().any(narrows))
        })
    }

    /// Words that are mostly idle, where they are not: "nur", "wieder", "jede", "hier".
    fn drops_a_small_word(&self) -> bool {
        let restricts = self.content_after(&[Cue::Only]).any(|next| !next.sense.is_noun);
        let repeats = self.has(&[Cue::Again]) && self.draws_on(WorkItems) && !self.has_name();
        let is_one_result = self.plan.pick.is_some() || matches!(self.plan.output, Output::Count);
        let is_of_all = |part: &Part| part.has(&[Cue::Article]) && part.has(&[Cue::Total]);
        restricts
            || repeats
            || (self.has(&[Cue::Bound]) && self.period.is_some())
            || (self.has(&[Cue::Each]) && is_one_result)
            || (self.has(&[Cue::Whether]) && self.parts.iter().any(is_of_all))
            || (self.has(&[Cue::Here]) && self.mentions("birth_date") && self.period.is_none())
            || (self.has(&[Cue::Recorded]) && self.has(&[Cue::When]) && self.has(&[Cue::Past]))
    }

    /// Work that is "gedüngt und gespritzt" is of either kind, but a field must have had both.
    fn takes_both_for_either(&self) -> bool {
        let asks_for_other = self.parts.iter().any(|it| it.place.is_head && it.via != Via::Itself);
        self.parts.iter().any(|part| {
            let is_work = part.sense.collection == Some(WorkItems);
            part.sense.is_conjoined
                && (matches!(part.via, Via::Backlink(_)) || (is_work && asks_for_other))
        })
    }

    /// "Schafe und weibliche Kälber" are two groups, and "behandelt und nicht mit A" two clauses.
    fn takes_two_for_one(&self) -> bool {
        let is_group = |part: &Part| {
            part.via == Via::Itself
                && part.sense.is_noun
                && !part.sense.conditions.is_empty()
                && part.place.negation.is_none()
        };
        let is_clause =
            |part: &Part| matches!(part.via, Via::Backlink(_)) && part.sense.is_content();
        let mut joints = (0..self.parts.len()).filter(|&at| self.parts[at].has(&[Cue::And]));
        joints.any(|at| {
            let (before, after) = self.parts.split_at(at);
            (before.iter().any(is_group) && after.iter().any(is_group))
                || (before.iter().any(is_clause) && after.iter().any(is_clause))
        })
    }

    /// "Land mit Wald" and "Kühe mit den verkauften" add those, and do not narrow to them.
    fn takes_including_for_only(&self) -> bool {
        let mut own = self.parts.iter().filter(|it| it.via == Via::Itself && it.sense.is_content());
        let is_added = |part: &Part| {
            let is_sort = part.sense.is_noun || part.sense.requires("status");
            part.place.preposition == Some(Cue::With)
                && is_sort
                && !part.sense.conditions.is_empty()
        };
        matches!(self.plan.collection, Animals | Places)
            && !self.has_name()
            && own.next().is_some_and(|first| first.place.preposition != Some(Cue::With))
            && own.any(is_added)
    }

    /// For each word with one of `cues`, the next that says something.
    fn content_after(&self, cues: &[Cue]) -> impl Iterator<Item = &Part> {
        let starts = (0..self.parts.len()).filter(|&at| self.parts[at].has(cues));
        starts.filter_map(|at| self.parts[at..].iter().find(|part| part.sense.is_content()))
    }
}
