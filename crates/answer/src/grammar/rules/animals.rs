use senn_core::Collection;
use senn_records::Filter;
use senn_records::german::day;

use crate::grammar::condition::Condition;
use crate::grammar::cue::Cue;
use crate::grammar::draft::Draft;
use crate::grammar::reading::{Part, Via};

impl Draft<'_> {
    /// Animals are those present, unless the question is about a day, a birth or a departure.
    pub fn animals(&mut self) -> Option<()> {
        // Without a word for animals, only "wer ist auf der Alp" is about them.
        let is_there = |part: &Part| {
            part.via != Via::Itself
                && part.sense.conditions.iter().all(|it| it.field != "tenure")
                && part.place.preposition == Some(Cue::At)
        };
        let is_implied = self.has_name && self.parts.iter().all(|part| part.via == Via::Itself);
        (self.is_named
            || is_implied
            || self.own_parts().next().is_some()
            || self.parts.iter().any(is_there))
        .then_some(())?;
        self.widen_barn();
        if self.is_named && self.is_restricted("mother") && self.cues.has(Cue::Whether) {
            // "Ist Lotti die Tochter von Bella?" is answered by whose she is.
            self.conditions.retain(|condition| condition.field != "mother");
            self.fields.clear();
            self.show(&["mother"]);
        }
        let is_offspring = self.is_restricted("mother") && self.has_name;
        if self.is_named && self.cues.take(Cue::Descends) {
            self.show(&["mother"]);
        }
        if self.cues.take(Cue::Where) {
            self.show(&["place"]);
        }
        if self.is_restricted("place") || self.asks_for("place") {
            self.cues.take(Cue::Grazes);
        }
        if !self.is_backlink {
            self.cues.take(Cue::Who);
        }
        if self.cues.take(Cue::Stock) {
            let is_listed = self.cues.any(&[Cue::Which, Cue::List]) || !self.fields.is_empty();
            if self.cues.take(Cue::Size) || !(is_listed || self.pick.is_some() || self.is_named) {
                self.cues.take(Cue::How);
                self.cues.0.push(Cue::Count);
            }
        }
        self.follow_mother()?;

        let is_gone = |part: &Part| {
            part.place.negation.is_none()
                && ["sold", "slaughtered", "dead"].iter().any(|it| part.sense.allows("status", it))
        };
        let is_calf = self.allows("category", "calf");
        let date = match self.named_date() {
            _ if self.through.is_some() => None,
            Some(date) if !self.own_parts().any(is_gone) || !self.cues.has(Cue::Last) => Some(date),
            _ if self.own_parts().any(is_gone) => Some("departure_date"),
            _ if self.cues.has(Cue::Since)
                && !self.asks_for("place")
                && !self.is_restricted("place") =>
            {
                self.cues.take(Cue::Since);
                Some("arrival_date")
            }
            _ if is_offspring => Some("birth_date"),
            _ if is_calf && self.cues.has(Cue::Last) => Some("birth_date"),
            _ if is_calf
                && self.cues.has(Cue::Past)
                && self.period.is_some_and(|it| it.day().is_none()) =>
            {
                Some("birth_date")
            }
            _ => None,
        };
        let is_event =
            self.period.is_some() && date.is_some_and(|date| date != "birth_date" || is_calf);
        let mut is_any_status =
            self.cues.take_any(&[Cue::AnyStatus, Cue::Births]) || is_offspring || is_event;
        if is_event && is_calf && date == Some("birth_date") {
            // What was born as a calf may be a heifer by now.
            self.conditions.retain(|condition| condition.choices != ["calf"]);
            self.assume("species", &["cattle"]);
        }
        let is_born_then = self.period.is_some() && date == Some("birth_date");
        match date {
            Some(date) => {
                self.cues.take_any(&[Cue::Moves, Cue::Since]);
                self.date_by(date, false)?;
            }
            None if self.through.is_some()
                && self.named_date().is_some()
                && self.period.is_none() =>
            {
                self.cues.take(Cue::When);
            }
            None => is_any_status |= self.on_key_date()?,
        }
        if is_any_status || self.is_named || self.is_restricted("status") {
            return Some(());
        }
        let mut present = self.one_of("status", &["present"])?;
        if is_born_then {
            // Those born in a year may be meant with the ones that have left since.
            let all = Condition::always("status", "samt Abgängen");
            present = Condition::ambiguous(vec![present, all])?;
        }
        self.conditions.push(present);
        Some(())
    }

    /// "Im Stall" is also how people say "on the farm".
    fn widen_barn(&mut self) {
        let is_barn = |part: &Part| {
            part.sense.allows("kind", "barn")
                && part.place.negation.is_none()
                && !part.place.is_head
        };
        if self.parts.iter().any(is_barn)
            && let Some(barn) = self.conditions.iter_mut().find(|it| it.field == "place")
        {
            let anywhere = Condition::always("place", "an jedem Standort");
            barn.each = vec![barn.clone(), anywhere];
            barn.is_ambiguous = true;
        }
    }

    /// "Wo steht die Mutter von Bella?" asks for a field of the mother.
    fn follow_mother(&mut self) -> Option<()> {
        let mothers = self.fields.iter().filter(|field| field.name == "mother").count();
        let is_label = |part: &&Part| part.place.preposition == Some(Cue::With);
        let labels =
            self.own_parts().filter(is_label).map(|part| part.sense.fields.len()).sum::<usize>();
        if mothers > 0 && self.fields.len() > 1 + labels && !self.cues.has(Cue::And) {
            self.through = Collection::Animals.field("mother");
        }
        // In "die Mutter von Bella, und wie alt ist sie?" it could be either's age.
        let is_unclear = mothers > 0 && self.fields.len() > 1 && self.cues.has(Cue::Pronoun);
        (mothers < 2 && !is_unclear).then_some(())
    }

    /// Counts the herd as it was on a past day, and says whether it did.
    fn on_key_date(&mut self) -> Option<bool> {
        let Some(period) = self.period.take() else { return Some(false) };
        if period.is_current(self.today) && !self.cues.has(Cue::Past) {
            return Some(false);
        }
        // Only the last place and today's state are recorded.
        let date = period.leaning(false, self.today).day().filter(|&date| date < self.today)?;
        (!self.is_restricted("place") && !self.is_restricted("status") && self.fields.is_empty())
            .then_some(())?;
        let category =
            if self.is_restricted("category") { ", nach heutiger Kategorie" } else { "" };
        let label = format!("am {} auf dem Betrieb{category}", day(date));
        self.conditions.push(Condition::new("", Filter::PresentOn(date.to_string()), label));
        Some(true)
    }
}
