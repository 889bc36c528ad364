use senn_core::Collection;
use senn_records::Filter;

use crate::grammar::condition::Condition;
use crate::grammar::cue::Cue;
use crate::grammar::draft::Draft;
use crate::grammar::reading::Part;

impl Draft<'_> {
    /// Post has a direction, and amounts of the two are never put together.
    pub fn letters(&mut self) -> Option<()> {
        let is_post = |part: &Part| {
            part.sense.is_noun
                || part.sense.cues.contains(&Cue::Sent)
                || (!part.sense.is_topic && !part.sense.conditions.is_empty())
        };
        let has_topic = self.is_restricted("subject");
        let is_own =
            self.cues.any(&[Cue::I, Cue::Me, Cue::Mine, Cue::Which, Cue::Next, Cue::Overdue])
                || self.period.is_some()
                || has_topic;
        let is_only_direction = self.own_parts().all(|part| {
            !part.sense.is_noun
                && part
                    .sense
                    .conditions
                    .iter()
                    .all(|it| it.field == "direction" || part.sense.is_topic)
        });
        let is_one_letter = self.cues.any(&[Cue::Past, Cue::Mine])
            || self.own_parts().filter(|part| part.sense.is_topic).count() > 1;
        let is_advice = is_only_direction
            && has_topic
            && !self.cues.any(&[Cue::Past, Cue::Have])
            && !self.asks_for("deadline");
        ((self.own_parts().any(is_post) && !is_advice)
            || (self.asks_for("deadline") && is_own)
            || (has_topic && self.asks_for("amount_chf") && is_one_letter))
            .then_some(())?;
        if self.cues.take(Cue::Becomes) && self.cues.has(Cue::Modal) {
            self.reopen(&["open"]);
        }
        if self.cues.has(Cue::Modal) {
            self.cues.take(Cue::Returns);
        }
        // An appeal stands for the decision's deadline, unless it is asked whether one went out.
        let is_own_letter = self.cues.any(&[Cue::Sent, Cue::Whether]) && !self.cues.has(Cue::Modal);
        if !is_own_letter && self.cues.take(Cue::Appeal) {
            self.assume("kind", &["decision"]);
        }
        self.take_overdue(&["open"], "deadline")?;
        if !self.is_backlink && self.cues.has(Cue::Who) {
            self.show(&["contact"]);
        }
        let is_payment = self.cues.has(Cue::Pay);
        let is_sent = self.cues.has(Cue::Sent);
        self.settle_direction();
        if is_sent && self.allows("direction", "outgoing") && !self.is_restricted("status") {
            let no_draft = Filter::is("status", ["draft"]).negated();
            let filter = Filter::Any(vec![no_draft, Filter::Empty("status".into())]);
            self.conditions.push(Condition::new("", filter, "ohne Entwürfe".into()));
        }
        if !self.is_backlink {
            self.cues.take(Cue::Who);
        }

        let is_owed = self.cues.take(Cue::Owe);
        let is_listed =
            self.has_head() || self.asks_for("contact") || self.cues.any(&[Cue::When, Cue::Which]);
        let is_how_much =
            self.cues.has(Cue::Amount) && (self.allows("kind", "invoice") || !self.has_head());
        let is_total = self.cues.has(Cue::Total)
            && self.allows("kind", "invoice")
            && !self.cues.has(Cue::Count)
            && !is_listed;
        if !self.is_backlink
            && (is_how_much || is_total || self.cues.has(Cue::Sum) || (is_owed && !is_listed))
        {
            self.show(&["amount_chf"]);
        }
        let is_money = self.asks_for("amount_chf") || self.pick.is_some();
        if is_money {
            self.cues.take(Cue::Size);
        }
        if is_money && !has_topic && !self.is_restricted("reference") {
            self.assume("kind", &["invoice"]);
        }
        if !self.is_restricted("direction")
            && !self.is_backlink
            && (is_money || self.allows("kind", "invoice") || self.cues.has(Cue::Last))
        {
            let readings =
                ["incoming", "outgoing"].map(|direction| self.one_of("direction", &[direction]));
            self.conditions.push(Condition::ambiguous(readings.into_iter().flatten().collect())?);
        }
        self.date_letters(is_payment)
    }

    fn date_letters(&mut self, is_payment: bool) -> Option<()> {
        let is_open = self.allows("status", "open");
        let is_until = self.cues.take(Cue::Until);
        let is_due = self.asks_for("deadline")
            || is_until
            || self.cues.has(Cue::Next)
            || (is_payment && is_open && self.cues.any(&[Cue::Modal, Cue::When]));
        if is_due || is_open {
            self.cues.take(Cue::Modal);
        }
        if self.cues.any(&[Cue::Still, Cue::Mine, Cue::I])
            && self.asks_for("deadline")
            && self.cues.take(Cue::HowLong)
        {
            self.cues.0.push(Cue::When);
        }
        let is_one_matter = self.is_restricted("subject")
            || self.is_restricted("reference")
            || self.allows("kind", "decision");
        if is_due && !is_one_matter && !self.cues.has(Cue::Past) && !self.cues.has(Cue::AnyStatus) {
            self.assume("status", &["open"]);
        }
        self.cues.take(Cue::AnyStatus);
        if self.allows("status", "done") {
            // When something was paid or answered is not recorded.
            (!self.cues.any(&[Cue::When, Cue::Last])
                && self.period.is_none_or(|period| period.year().is_some()))
            .then_some(())?;
            if self.cues.has(Cue::Whether) {
                self.conditions.retain(|condition| condition.field != "status");
            }
        }
        if self.asks_for("deadline")
            && self.period.is_none()
            && !is_one_matter
            && !self.cues.has(Cue::Next)
        {
            self.require_filled(&[self.collection.field("deadline")?]);
        }
        self.date_by(
            if is_due { "deadline" } else { "letter_date" },
            is_due && !self.cues.has(Cue::Past),
        )
    }

    /// Who pays or writes to whom.
    fn settle_direction(&mut self) {
        let other = self.parts.iter().find(|part| {
            part.sense.collection == Some(Collection::Contacts)
                || part.sense.conditions.iter().any(|it| it.field == "contact")
        });
        let preposition = other.and_then(|part| part.place.preposition);
        let other_acts = (other.is_some()
            && preposition.is_none()
            && self.cues.any(&[Cue::Have, Cue::Modal, Cue::Owe]))
            || self.cues.has(Cue::Me)
            || self.cues.has(Cue::Who)
            || (self.is_backlink && !self.cues.has(Cue::I));
        let we_act = self.cues.has(Cue::I);
        let (is_paid, is_sent) = (self.cues.take(Cue::Pay), self.cues.take(Cue::Sent));
        let is_incoming = match preposition {
            _ if is_paid && (we_act || other_acts) => we_act,
            _ if is_sent && (we_act || other_acts) => !we_act,
            Some(Cue::To) => is_paid,
            None if self.cues.has(Cue::To) && self.cues.has(Cue::Me) => true,
            // An invoice "von Kunden" may be one that they have to pay.
            Some(Cue::From) if !self.allows("kind", "invoice") => true,
            _ => return,
        };
        self.assume("direction", &[if is_incoming { "incoming" } else { "outgoing" }]);
    }
}
