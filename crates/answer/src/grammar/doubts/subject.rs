//! Plans that are about a neighbour of what was asked for.

use senn_core::Collection::{Animals, Contacts, Letters, Places, WorkItems};
use senn_core::collections::Kind;
use senn_records::Record;

use super::{Review, event};
use crate::grammar::cue::Cue;
use crate::grammar::plan::Output;
use crate::grammar::reading::{Part, Via};

impl Review<'_> {
    pub(super) fn doubts_subject(&self) -> bool {
        self.may_rank_the_wrong_thing()
            || self.counts_something_else()
            || self.guesses_a_relation()
            || self.adds_up_unlike_amounts()
            || self.lists_for_a_total()
            || self.may_describe_the_mother()
            || self.may_locate_the_wrong_thing()
            || self.takes_a_paper_for_its_matter()
            || self.takes_everyones_for_ours()
    }

    /// "Der grösste Verpächter" is not the lessor of the largest field.
    fn may_rank_the_wrong_thing(&self) -> bool {
        let Some(pick) = self.plan.pick.filter(|_| self.has(&[Cue::Most, Cue::Least])) else {
            return false;
        };
        let is_other_field = |part: &Part| {
            !part.sense.is_noun
                && part.sense.conditions.is_empty()
                && part.sense.fields.iter().any(|it| it != &pick.field && it.kind != Kind::Boolean)
        };
        let is_ranked =
            |pair: &[Part]| pair[0].has(&[Cue::Most, Cue::Least]) && is_other_field(&pair[1]);
        self.parts.windows(2).any(is_ranked)
            || (!self.has_own_noun() && self.parts.iter().any(is_other_field))
    }

    /// "Wie viele Traktoren" does not count the work on them, nor "Weizen verkauft" animals.
    fn counts_something_else(&self) -> bool {
        if self.has_own_noun() || self.plan.is_named {
            return false;
        }
        let is_thing = |part: &Part| part.sense.is_topic || part.sense.requires("crop");
        let is_counted = matches!(self.plan.output, Output::Count) && !self.has(&[Cue::HowOften]);
        let is_no_location = |part: &Part| {
            part.sense.collection == Some(Places)
                && part.sense.is_content()
                && part.place.preposition != Some(Cue::At)
        };
        (is_counted && self.parts.iter().any(is_thing))
            || (self.plan.collection == Animals && self.parts.iter().any(is_no_location))
    }

    /// The link to a person is taken for what the question means, though it does not say so.
    fn guesses_a_relation(&self) -> bool {
        match self.plan.collection {
            // "Wie viel Land hat der Nachbar?"
            Places => {
                let is_holder = |part: &Part| {
                    part.sense.collection == Some(Contacts)
                        && part.via != Via::Itself
                        && part.sense.fields.is_empty()
                        && part.place.preposition.is_none()
                };
                let is_lease = self.has(&[Cue::Belongs])
                    || self.mentions("lessor")
                    || self.plan.is_restricted("tenure");
                self.has(&[Cue::Have]) && self.parts.iter().any(is_holder) && !is_lease
            }
            // "Wem haben wir Bella verkauft?" asks for a person, and animals link to none.
            Animals => {
                let is_gone = self.parts.iter().any(|it| event(it) == Some("departure_date"));
                let is_known = self.plan.is_named || self.has_own_noun();
                let is_left_out = |it: &Part| it.sense.is_name() && it.place.negation.is_some();
                (self.has(&[Cue::Who]) && is_known && (is_gone || self.has(&[Cue::Belongs])))
                    // "Was fehlt Bella?" does not ask for all the others.
                    || (!is_known && self.parts.iter().any(is_left_out))
            }
            // Nor does "Was fehlt dem Treuhänder?"
            Contacts => {
                let mut content = self.parts.iter().filter(|it| it.sense.is_content());
                self.has(&[Cue::What]) && content.all(|it| it.place.negation.is_some())
            }
            // Who wrote and who pays are opposite sides, and nothing says which verb is ours.
            Letters => self.has(&[Cue::Pay]) && self.has(&[Cue::Sent]),
            _ => false,
        }
    }

    /// Money that came in is no incoming invoice, and a payment and a cut make no sum.
    fn adds_up_unlike_amounts(&self) -> bool {
        let is_sum = matches!(self.plan.output, Output::Sum { .. });
        let is_billed = self.parts.iter().any(|part| part.sense.allows("kind", "invoice"));
        if self.plan.collection != Letters || !is_sum || is_billed {
            return false;
        }
        if !self.plan.is_restricted("subject") {
            return self.parts.iter().any(|part| part.sense.requires("direction"));
        }
        self.records().windows(2).any(|pair| pair[0].get("kind") != pair[1].get("kind"))
    }

    /// Quantities are texts, such as "25 m3/ha", and a list of them is no total.
    fn lists_for_a_total(&self) -> bool {
        let is_total = |part: &Part| part.has(&[Cue::Total]) && !part.has(&[Cue::Article]);
        matches!(self.plan.output, Output::Show { .. })
            && self.has(&[Cue::Amount])
            && self.parts.iter().any(is_total)
            && self.records().len() > 1
    }

    /// In "Parzellen von Leuten aus Oberwil" the people are from there, and in "Behandlungen von
    /// Kühen im Laufstall" the cows stand there.
    fn may_locate_the_wrong_thing(&self) -> bool {
        let is_misplaced = |noun: &Part, place: &Part| {
            let is_linked = |to| {
                noun.sense.is_noun && noun.sense.collection == Some(to) && noun.via != Via::Itself
            };
            let is_person = is_linked(Contacts)
                || noun
                    .sense
                    .fields
                    .iter()
                    .any(|it| it.name == "lessor" && noun.place.preposition.is_some());
            let is_place = place.sense.collection == Some(Places) || place.sense.requires("place");
            (is_person && place.sense.requires("municipality"))
                || (is_linked(Animals)
                    && is_place
                    && place.sense.collection != Some(Animals)
                    && !noun.place.is_head)
        };
        let parts: Vec<_> = self.parts.iter().filter(|part| !part.has(&[Cue::Article])).collect();
        parts
            .windows(3)
            .any(|it| it[1].has(&[Cue::At, Cue::From, Cue::With]) && is_misplaced(it[0], it[2]))
    }

    /// A lease does not end on the day by which its letter is to be answered, and the journal is
    /// not where its treatments are.
    fn takes_a_paper_for_its_matter(&self) -> bool {
        let all = |is_so: fn(&&Record) -> bool| {
            let records = self.records();
            !records.is_empty() && records.iter().all(is_so)
        };
        match self.plan.collection {
            Letters => {
                let says_deadline = |part: &Part| {
                    !part.has(&[Cue::Expires])
                        && part.sense.fields.iter().any(|it| it.name == "deadline")
                };
                self.has(&[Cue::Expires])
                    && !self.parts.iter().any(says_deadline)
                    && all(|letter| letter.text("kind") == Some("contract"))
            }
            WorkItems => self.has(&[Cue::Where]) && all(|work| work.get("place").is_none()),
            _ => false,
        }
    }

    /// "Unsere TVD-Nummer" is the farm's, not that of each animal.
    fn takes_everyones_for_ours(&self) -> bool {
        let is_our_field = |it: &[Part]| it[0].has(&[Cue::Mine]) && !it[1].sense.fields.is_empty();
        matches!(self.plan.collection, Animals | Contacts)
            && matches!(self.plan.output, Output::Show { .. })
            && self.plan.pick.is_none()
            && !self.has_own_noun()
            && !self.has_name()
            && self.parts.windows(2).any(is_our_field)
    }

    /// In "Kälber mit einer verkauften Mutter" the condition is hers.
    fn may_describe_the_mother(&self) -> bool {
        let is_mother = |part: &Part| {
            part.place.negation.is_none() && part.sense.fields.iter().any(|it| it.name == "mother")
        };
        let describes = |part: &Part| {
            let is_head = part.sense.is_noun && part.via == Via::Itself;
            !is_head && !part.sense.conditions.is_empty()
        };
        !self.has_name() && self.parts.iter().any(is_mother) && self.parts.iter().any(describes)
    }
}
