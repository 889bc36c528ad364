//! Times that the records do not reach, or that could go with two things.

use senn_core::Collection::{Animals, Contacts, WorkItems};

use super::{Review, event};
use crate::grammar::cue::Cue;
use crate::grammar::plan::Output;
use crate::grammar::reading::{Part, Via};

impl Review<'_> {
    pub(super) fn doubts_time(&self) -> bool {
        self.takes_today_for_the_past()
            || self.asks_for_a_former_state()
            || self.may_date_the_wrong_event()
    }

    /// Of an animal's whereabouts, its age and the herd, only today's state is recorded.
    fn takes_today_for_the_past(&self) -> bool {
        if self.plan.collection != Animals {
            // "Wo stand Bella im Juni?" asks for no work.
            return self.plan.collection == WorkItems
                && self.has(&[Cue::Where])
                && self.plan.is_restricted("animal")
                && !(self.has_own_noun() || self.plan.is_restricted("kind"));
        }
        let asks_where = self.has(&[Cue::Where]) && !self.has(&[Cue::And]);
        if asks_where && (self.has(&[Cue::Past]) || self.mentions_born()) {
            return true;
        }
        // "Was hatte Bella?" does not ask for all that is known of her.
        let is_portrait =
            matches!(&self.plan.output, Output::Show { fields, .. } if fields.is_empty());
        if self.plan.is_named && is_portrait && self.has(&[Cue::Past]) && !self.has(&[Cue::Who]) {
            return true;
        }
        let is_event = self.period.is_some()
            || self.plan.is_named
            || self.plan.pick.is_some()
            || self.plan.is_restricted("mother")
            || self.parts.iter().any(|part| matches!(part.via, Via::Backlink(_)))
            || self.parts.iter().any(|part| event(part).is_some());
        self.has(&[Cue::Past]) && (self.has(&[Cue::Age]) || !is_event)
    }

    /// Of a status, a person's role and a field's crop too, only the latest is recorded.
    fn asks_for_a_former_state(&self) -> bool {
        let is_passing = |part: &Part| {
            let is_open = ["open", "active"].iter().any(|it| part.sense.allows("status", it));
            (is_open && part.place.negation.is_none()) || part.has(&[Cue::Overdue])
        };
        let was = self.parts.iter().any(|part| part.has(&[Cue::Be]) && part.has(&[Cue::Past]));
        let is_of_people = self.plan.drawn_on.iter().all(|&it| it == Contacts);
        (was && !self.has(&[Cue::Still]) && self.parts.iter().any(is_passing))
            || (is_of_people && self.has(&[Cue::Past]) && !self.has(&[Cue::Called, Cue::How]))
            || (self.plan.is_restricted("crop_year")
                && self.plan.is_named
                && self.records().is_empty())
    }

    fn may_date_the_wrong_event(&self) -> bool {
        let mut events = self.parts.iter().filter_map(event);
        let has_several = events.next().is_some_and(|first| events.any(|other| other != first));
        let is_dated = self.period.is_some() || self.has(&[Cue::Last, Cue::First]);
        // A cow that was born in May was not born last May, and has her birthday in every May.
        let is_grown = self.parts.iter().any(|part| part.sense.allows("category", "cow"));
        let is_any_year = self.plan.is_restricted("birth_date")
            && self.period.is_some_and(|it| self.has(&[Cue::Age]) || (is_grown && it.lacks_year));
        // "Über 2 Jahre" is an age only if nothing else could have lasted that long.
        let is_duration = self.has(&[Cue::Duration])
            && (self.has(&[Cue::Here]) || self.draws_on(WorkItems))
            && !self.has(&[Cue::Age]);
        let is_others_age = self.plan.collection != Animals
            && self.parts.iter().any(|part| part.sense.requires("birth_date"));
        (is_dated && has_several) || is_any_year || is_duration || is_others_age
    }

    /// Whether a birth is spoken of, and not an age.
    fn mentions_born(&self) -> bool {
        self.mentions("birth_date") && !self.has(&[Cue::Age, Cue::Most, Cue::Least])
    }
}
