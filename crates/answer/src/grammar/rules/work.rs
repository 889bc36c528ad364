use jiff::ToSpan;
use senn_records::Filter;

use crate::grammar::condition::Condition;
use crate::grammar::cue::Cue;
use crate::grammar::draft::Draft;
use crate::grammar::reading::{Part, Via};

const PENDING: [&str; 2] = ["open", "in_progress"];

impl Draft<'_> {
    /// Work is either done or to be done, which also decides the date that counts.
    pub fn work(&mut self) -> Option<()> {
        self.is_about_recorded_work().then_some(())?;
        if self.cues.take(Cue::Led) {
            if self.is_restricted("animal") {
                self.assume("kind", &["insemination"]);
            }
            self.is_deed().then_some(())?;
        }
        if self.allows("kind", "insemination") {
            self.cues.take(Cue::Sire);
        }
        if self.allows("kind", "plant_protection") && self.is_restricted("animal") {
            // What is "gespritzt" into an animal is a drug.
            self.conditions.retain(|condition| condition.field != "kind");
            self.assume("kind", &["treatment"]);
        }
        // The journal tells who was treated, not who "ist krank" or "in Behandlung" today.
        let is_of_animals = self.is_backlink
            || self.parts.iter().any(|part| part.place.is_head && part.via != Via::Itself);
        let is_present = self.cues.has(Cue::Be)
            && !self.cues.any(&[Cue::Past, Cue::Modal])
            && self.period.is_none()
            && !self.is_restricted("status");
        (!(is_of_animals && is_present && self.allows("kind", "treatment"))).then_some(())?;
        if self.cues.any(&[Cue::Past, Cue::Last]) || self.period.is_some() {
            self.cues.take(Cue::Ill);
        }
        if self.asks_for("quantity") {
            self.cues.take(Cue::Size);
        }
        if !self.is_backlink {
            if self.cues.take(Cue::Who) {
                let is_animal =
                    self.cues.has(Cue::Be) && !self.has_name && !self.asks_for("assignee");
                self.show(if is_animal { &["animal", "assignee"][..] } else { &["assignee"] });
                self.cues.take(Cue::Does);
            }
            if self.cues.take(Cue::Where) {
                self.show(&["place"]);
            }
            if self.cues.take(Cue::HowOften) {
                self.cues.0.push(Cue::Count);
            }
        }
        self.take_overdue(&PENDING, "due_date")?;

        let is_past = self.cues.any(&[Cue::Past, Cue::Last]);
        let is_due = self.asks_for("due_date");
        let is_duty =
            self.cues.take_any(&[Cue::Modal, Cue::Chore, Cue::Until, Cue::Becomes]) && !is_past;
        let is_deed = self.is_deed();
        let is_to_come = !is_past && self.is_to_come(is_deed);
        let is_current = self.cues.any(&[Cue::Still, Cue::Now])
            && !self
                .own_parts()
                .any(|part| !part.sense.is_noun && part.sense.allows("kind", "treatment"));
        let is_open_question = self.cues.has(Cue::When) && !is_past && !self.cues.has(Cue::Have);
        // "Ist der Zaun gestellt?" is answered by the status of that work, whatever it is.
        let is_yes_or_no = self.cues.has(Cue::Whether) && is_deed && !self.is_backlink && !is_duty;
        if self.cues.take(Cue::AnyStatus) || (is_yes_or_no && self.allows("status", "done")) {
            self.conditions.retain(|condition| condition.field != "status");
        } else if is_duty {
            self.reopen(&PENDING);
        } else if self.cues.has(Cue::Next) || ((is_due || is_current || is_to_come) && !is_past) {
            self.assume("status", &PENDING);
        } else if !is_due
            && (is_past
                || (is_deed
                    && (self.period.is_some() || self.is_backlink || self.has_verb())
                    && !is_open_question))
        {
            self.assume_done()?;
        }

        if is_due || (self.is_restricted("status") && !self.allows("status", "done")) {
            return self.date_by("due_date", !is_past);
        }
        let is_done = self.allows("status", "done");
        if let Some(period) = self.period.take_if(|period| !is_done && !period.is_rough) {
            let period = period.leaning(true, self.today);
            let mut dates = Vec::new();
            for name in ["done_date", "due_date"] {
                // Work that is not done has no such date, which does not make it unknown.
                let date = period.on(self.collection.field(name)?);
                let filter = Filter::All(vec![Filter::Filled(name.into()), date.filter]);
                dates.push(Condition { filter, ..date });
            }
            self.conditions.push(Condition::any(&dates));
        }
        if !self.is_restricted("status") && !self.cues.has(Cue::First) {
            self.cues.take(Cue::When);
        }
        self.date_by("done_date", false)
    }

    /// Whether the period lies ahead. A month without a year does so for a kind of work only if it
    /// is near, and never for treatments, which nobody plans.
    fn is_to_come(&self, is_deed: bool) -> bool {
        let Some(period) = self.period else { return false };
        let first = period.leaning(true, self.today).first;
        let is_near = first <= self.today.saturating_add(3.months());
        first > self.today
            && (!period.lacks_year || !is_deed || (is_near && !self.allows("kind", "treatment")))
    }

    /// An animal has been treated from the first dose on, even if the rest was called off.
    fn assume_done(&mut self) -> Option<()> {
        if !self.allows("kind", "treatment") || self.is_restricted("status") {
            self.assume("status", &["done"]);
            return Some(());
        }
        let begun = self.one_of("status", &["done", "in_progress"])?;
        let filter = Filter::Any(vec![begun.filter, Filter::Filled("done_date".into())]);
        self.conditions.push(Condition { filter, label: "erledigt oder begonnen".into(), ..begun });
        Some(())
    }

    /// Whether the question says what work it means.
    pub fn is_deed(&self) -> bool {
        ["kind", "title", "product"].iter().any(|field| self.is_restricted(field))
    }

    fn has_verb(&self) -> bool {
        let is_verb = |part: &&Part| !part.sense.is_noun && !part.sense.is_topic;
        self.own_parts()
            .filter(is_verb)
            .any(|part| part.sense.conditions.iter().any(|it| it.field == "kind"))
    }

    /// "Wann wird Mais gesät?" asks for advice. A name, a time or a state ties it to the records.
    fn is_about_recorded_work(&self) -> bool {
        let is_work_noun =
            self.own_parts().any(|part| part.sense.is_noun && part.sense.conditions.is_empty());
        let is_tied = self.has_name
            || self.period.is_some()
            || is_work_noun
            || self.cues.any(&[Cue::Still, Cue::Next, Cue::Overdue]);
        if !self.own_parts().any(|part| {
            (part.sense.is_content() && (part.sense.is_topic || !part.sense.is_own_word))
                || part.sense.cues.contains(&Cue::Overdue)
        }) {
            // "Wann war der Tierarzt zuletzt da?", "Was hat Bella bekommen?", "Was muss ich heute tun?"
            let is_visit = self.is_restricted("assignee")
                && self.cues.has(Cue::Last)
                && self.cues.has(Cue::Past);
            let is_said = self.own_parts().any(|part| {
                part.sense.cues.iter().any(|cue| matches!(cue, Cue::Past | Cue::Chore))
            });
            return !self.is_backlink && (is_visit || (is_said && is_tied));
        }
        if self.cues.any(&[Cue::Modal, Cue::Chore]) {
            return is_tied || self.conditions.iter().all(|condition| condition.field == "status");
        }
        let is_whole_title =
            self.own_parts().any(|part| part.sense.is_topic && !part.sense.is_partial);
        let is_perfect = self.cues.has(Cue::Have) && self.cues.any(&[Cue::I, Cue::Who]);
        let is_listed = self.own_parts().any(|part| part.sense.is_noun)
            && !self.cues.any(&[Cue::When, Cue::HowOften, Cue::Who]);
        let says_something = !self.conditions.is_empty()
            || is_work_noun
            || self.asks_for("due_date")
            || self.cues.has(Cue::Overdue);
        says_something
            && (is_tied
                || is_perfect
                || is_listed
                || self.is_backlink
                || self.is_restricted("status")
                || self.asks_for("due_date")
                || self.asks_for("assignee")
                || self.cues.any(&[Cue::Past, Cue::Last])
                || (is_whole_title && self.cues.has(Cue::Who))
                || (is_whole_title
                    && self.cues.has(Cue::When)
                    && self.cues.has(Cue::Be)
                    && self.conditions.len() == 1))
    }
}
