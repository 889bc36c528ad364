use senn_core::Collection;
use senn_core::collections::{Field, Kind, Mention};

use crate::grammar::cue::Cue;
use crate::grammar::draft::Draft;
use crate::grammar::plan::Output;
use crate::grammar::reading::Part;

impl Draft<'_> {
    /// Whether to count, add up or show.
    pub fn output(&mut self) -> Option<Output> {
        (!self.is_definition()).then_some(())?;
        // In "die Nummer vom Verpächter" and "des Verpächters", the number is his.
        let is_genitive = |part: &Part| {
            let before = |by| self.parts.iter().find(|it| it.place.at + by == part.place.at);
            before(1).is_some_and(|it| it.has(&[Cue::Article]))
                && before(2).is_some_and(|it| !it.sense.is_noun && !it.sense.fields.is_empty())
        };
        let is_owner = |part: &Part| {
            (part.place.preposition == Some(Cue::From) || is_genitive(part))
                && part
                    .sense
                    .fields
                    .iter()
                    .any(|it| matches!(it.kind, Kind::Link(_)) && !self.is_restricted(it.name))
        };
        (self.through.is_some() || !self.own_parts().any(is_owner)).then_some(())?;
        let mut size = self.fields.iter().find(|field| field.is_additive).copied();
        if self.collection == Collection::Places
            && self.cues.any(&[Cue::Amount, Cue::Sum])
            && !self.is_named
        {
            size = self.collection.field("area_ares");
        }
        if size.is_some()
            || !self.fields.is_empty()
            || self.pick.is_some()
            || self.cues.has(Cue::Called)
        {
            self.cues.take(Cue::How);
        }
        if let Some(field) = size {
            let in_square_metres = self.cues.take(Cue::SquareMetres);
            let is_listed = (self.cues.any(&[Cue::Which, Cue::List])
                && self.has_head()
                && !self.cues.has(Cue::Sum))
                || (self.asks_for("contact") && !self.is_restricted("contact"));
            self.cues.take_any(&[Cue::Count, Cue::Amount, Cue::Sum]);
            let is_single = self.is_named && self.conditions.iter().all(|it| it.each.is_empty());
            if self.pick.is_none() && !is_listed && (!is_single || in_square_metres) {
                let is_all_said = self.fields.iter().all(|it| {
                    *it == field
                        || self.is_restricted(it.name)
                        || it.kind == Kind::Date
                        || it.name == "crop"
                });
                return is_all_said.then_some(Output::Sum { field, in_square_metres });
            }
        }
        if let Some(field) = self.tallied() {
            self.cues.take_any(&[Cue::Per, Cue::Count, Cue::Amount]);
            return Some(Output::Tally(field));
        }

        if self.collection == Collection::WorkItems
            && !self.has_head()
            && self.is_about_a_product()
            && self.cues.take(Cue::Amount)
        {
            self.show(&["quantity"]);
        }
        if self.is_named && self.fields.iter().any(|field| field.kind == Kind::Decimal) {
            self.cues.take(Cue::Amount);
        }
        let is_counted = self.cues.take_any(&[Cue::Count, Cue::Amount]);
        if is_counted || (self.has_head() && self.cues.has(Cue::Which)) {
            self.require_mentioned_fields(is_counted)?;
        }
        if is_counted {
            let is_countable = self.pick.is_none()
                && self.through.is_none()
                && (!self.is_named || self.cues.has(Cue::Called));
            let asks_more = self.own_parts().any(|part| {
                part.place.is_asked
                    && !part.sense.is_noun
                    && part
                        .sense
                        .fields
                        .iter()
                        .any(|it| it.kind != Kind::Boolean && it.kind != Kind::Date)
            });
            return (is_countable && !asks_more).then_some(Output::Count);
        }

        let mut fields: Vec<&Field> = Vec::new();
        for &field in self.fields.iter().filter(|&&field| Some(field) != self.through) {
            if !fields.contains(&field) {
                fields.push(field);
            }
        }
        Some(Output::Show { through: self.through, fields })
    }

    /// "Was sind Ökoflächen?" asks what the word means.
    fn is_definition(&self) -> bool {
        let content = self.parts.iter().filter(|part| part.sense.is_content());
        let is_word = |part: &Part| {
            part.place.preposition.is_none()
                && part.place.negation.is_none()
                && (part.sense.is_noun || !part.sense.fields.is_empty())
        };
        let is_bare = self.cues.0.iter().all(|cue| {
            matches!(cue, Cue::What | Cue::Be | Cue::Called | Cue::Article | Cue::Filler)
        });
        let has_only_fields = content.clone().all(|part| {
            !part.sense.is_noun && part.sense.conditions.is_empty() && part.place.negation.is_none()
        });
        let is_open = self.collection == Collection::Animals
            && self.conditions.len() == 1
            && self.pick.is_none();
        !self.has_name
            && ((self.cues.has(Cue::What)
                && is_bare
                && self.pick.is_none()
                && self.collection != Collection::WorkItems
                && content.clone().count() == 1
                && content.clone().all(is_word))
                || (is_open
                    && has_only_fields
                    && !self.cues.any(&[Cue::I, Cue::Mine, Cue::Count, Cue::List])
                    && self.allows("status", "present")))
    }

    fn is_about_a_product(&self) -> bool {
        self.has_name || self.is_deed() || !self.fields.is_empty()
    }

    /// The field of "welche Rassen" or "pro Kultur".
    fn tallied(&self) -> Option<&'static Field> {
        let is_shared = |field: &Field| {
            field.mention == Mention::Value
                || field.name == "product"
                || !field.choices().is_empty()
        };
        let asked = self.own_parts().filter(|part| part.place.is_asked && !part.sense.is_noun);
        let field = asked
            .filter_map(|part| {
                part.sense.fields.first().copied().filter(|_| part.sense.fields.len() == 1)
            })
            .find(|field| is_shared(field))?;
        let is_alone = self.fields.iter().all(|other| *other == field || other.kind == Kind::Date);
        (is_alone
            && !self.has_name
            && self.pick.is_none()
            && self.through.is_none()
            && !self.is_restricted(field.name))
        .then_some(field)
    }

    /// "Welche Kontakte haben ein Natel?" keeps those that have one.
    fn require_mentioned_fields(&mut self, is_counted: bool) -> Option<()> {
        if self.is_named
            || self.pick.is_some()
            || self.through.is_some()
            || (!is_counted && self.cues.has(Cue::And))
        {
            return Some(());
        }
        let is_had = self.cues.any(&[Cue::Have, Cue::Recorded, Cue::Sire, Cue::With]);
        let mentioned = self.own_parts().filter(|part| !part.sense.is_noun);
        for Part { sense, place, .. } in mentioned.cloned().collect::<Vec<_>>() {
            if sense.fields.is_empty() || sense.fields.iter().any(|it| self.is_restricted(it.name))
            {
                continue;
            }
            // To be "geboren" or "alt" is more than to have a birth date.
            (is_had || place.is_asked || self.collection != Collection::Animals).then_some(())?;
            self.require_filled(&sense.fields);
        }
        Some(())
    }
}
