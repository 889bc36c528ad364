use senn_core::Collection;
use senn_core::collections::{Field, Kind};
use senn_records::Filter;

use crate::grammar::condition::Condition;
use crate::grammar::cue::Cue;
use crate::grammar::draft::Draft;
use crate::grammar::plan::Pick;
use crate::grammar::reading::{Part, Via};

impl Draft<'_> {
    /// Turns the parts, but for backlinks, into conditions and fields.
    pub fn gather(&mut self) -> Option<()> {
        for part in self.parts.clone() {
            match part.via {
                Via::Itself => self.gather_own(part)?,
                Via::Link(link) => self.gather_linked(part, link)?,
                Via::Backlink(_) => {}
            }
        }
        Some(())
    }

    fn gather_own(&mut self, Part { mut sense, place, .. }: Part) -> Option<()> {
        let is_negated = place.negation.is_some();
        if let Some(is_highest) =
            [Cue::Least, Cue::Most].iter().position(|cue| sense.cues.contains(cue))
        {
            self.cues.take_any(&[Cue::Least, Cue::Most]);
            let pick = Pick { field: sense.fields.first()?, is_highest: is_highest == 1 };
            return (self.pick.replace(pick).is_none() && !is_negated).then_some(());
        }
        if let [flag @ Field { kind: Kind::Boolean, .. }] = sense.fields[..] {
            let condition =
                Condition::new(flag.name, Filter::is(flag.name, [true]), flag.label().into());
            sense.conditions.push(condition);
            sense.fields.clear();
        }
        if is_negated && sense.conditions.is_empty() {
            // What is "nicht hier geboren" has a birth date all the same.
            (place.negation == Some(Cue::Without) || self.cues.any(&[Cue::Recorded, Cue::Have]))
                .then_some(())?;
            return self.require_empty(&sense.fields);
        }
        if is_negated {
            let last = sense.conditions.pop()?;
            // "Kühe ohne Kalb" and "Tiere, die kein Kalb haben" lack one, which is not to be none.
            let is_lacked = self.conditions.iter().any(|it| it.excludes(&last))
                || (self.cues.has(Cue::Have) && !self.cues.any(&[Cue::I, Cue::Exists]));
            (!(sense.is_noun && is_lacked && self.collection == Collection::Animals))
                .then_some(())?;
            sense.conditions.push(self.opposite(last)?);
        }
        for condition in sense.conditions {
            self.require_or_show(condition)?;
        }
        self.fields.extend(sense.fields);
        Some(())
    }

    fn gather_linked(
        &mut self,
        Part { sense, place, .. }: Part,
        link: &'static Field,
    ) -> Option<()> {
        if !sense.fields.is_empty() && !sense.is_noun {
            // "Das Telefon des Verpächters" must say which link it means.
            let is_said =
                |part: &Part| part.via == Via::Itself && part.sense.fields.contains(&link);
            let is_plain =
                place.negation.is_none() && sense.conditions.is_empty() && sense.cues.is_empty();
            self.through = Some(link);
            self.fields.extend(sense.fields);
            return (is_plain && self.parts.iter().any(is_said)).then_some(());
        }
        if place.is_head {
            self.fields.push(link);
            (!self.cues.any(&[Cue::Count, Cue::Amount])).then_some(())?;
        }
        if sense.conditions.is_empty() && place.negation.is_some() {
            return self.require_empty(&[link]);
        }
        if sense.conditions.is_empty() && sense.is_noun && !self.is_named {
            self.require_filled(&[link]);
        }
        (sense.conditions.len() < 2 || place.negation.is_none()).then_some(())?;
        for condition in sense.conditions {
            let condition = condition.through(link);
            self.require_or_show(if place.negation.is_some() {
                condition.negated()
            } else {
                condition
            })?;
        }
        Some(())
    }

    /// "Nicht erledigt" is what is still to do, and leaves out what was called off.
    fn opposite(&self, condition: Condition) -> Option<Condition> {
        match (self.collection, condition.field, &condition.choices[..]) {
            (Collection::WorkItems, "status", ["done"]) => {
                self.one_of("status", &["open", "in_progress"])
            }
            (Collection::Letters, "status", ["done"]) => self.one_of("status", &["open"]),
            // "Nicht geerntet" is said of a field, not of other work.
            (Collection::WorkItems, "kind" | "title" | "product", _) if !self.has_head() => None,
            _ if self.period.is_some() && self.collection == Collection::Animals => None,
            _ => Some(condition.negated()),
        }
    }

    /// Of a record called by name, a condition asks whether it holds: the field is shown.
    fn require_or_show(&mut self, condition: Condition) -> Option<()> {
        if self.is_named {
            self.fields.push(self.collection.field(condition.field)?);
        } else if !self.conditions.contains(&condition) {
            self.conditions.push(condition);
        }
        Some(())
    }

    fn require_empty(&mut self, fields: &[&'static Field]) -> Option<()> {
        (!fields.is_empty() && self.period.is_none()).then_some(())?;
        for field in fields {
            let label = format!("ohne {}", field.label());
            self.require_or_show(Condition::new(
                field.name,
                Filter::Empty(field.name.into()),
                label,
            ))?;
        }
        Some(())
    }

    pub fn require_filled(&mut self, fields: &[&'static Field]) {
        let filled = |field: &&'static Field| {
            Condition::new(
                field.name,
                Filter::Filled(field.name.into()),
                format!("mit {}", field.label()),
            )
        };
        self.conditions.push(Condition::any(&fields.iter().map(filled).collect::<Vec<_>>()));
    }
}
