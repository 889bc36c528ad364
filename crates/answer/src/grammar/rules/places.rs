use senn_records::Filter;

use crate::grammar::condition::Condition;
use crate::grammar::cue::Cue;
use crate::grammar::draft::Draft;
use crate::grammar::reading::Part;

const FARMLAND: [&str; 4] = ["field", "meadow", "pasture", "orchard"];

impl Draft<'_> {
    /// A year is a harvest year, and land that nothing more is said of is farmland.
    pub fn places(&mut self) -> Option<()> {
        // "Wie viele sind auf der Alp?" asks about animals.
        let is_location = self.own_parts().all(|part| {
            part.place.preposition == Some(Cue::At) && part.sense.is_noun && !part.place.is_head
        });
        let asks_who_is_there =
            self.cues.any(&[Cue::Count, Cue::Amount, Cue::Who]) || !self.is_named;
        (!(is_location && asks_who_is_there && self.fields.is_empty())).then_some(())?;

        // "Wie gross ist meine Kundschaft?" is not about land leased from customers.
        let is_about_land = |part: &Part| {
            part.sense.is_noun
                || part.sense.is_own_word
                || !part.sense.conditions.is_empty()
                || part.sense.fields.iter().any(|it| it.name == "lessor")
        };
        let is_measured = self.cues.any(&[Cue::Count, Cue::Amount]);
        (!self.is_restricted("lessor") || is_measured || self.own_parts().any(is_about_land))
            .then_some(())?;
        if self.cues.has(Cue::Who) || self.is_restricted("lessor") {
            self.cues.take(Cue::Belongs);
        }
        if self.is_named || self.is_restricted("crop") {
            self.cues.take_any(&[Cue::Grown, Cue::Becomes]);
        }
        if (self.asks_for("lessor") || self.asks_for("tenure") || self.allows("tenure", "leased"))
            && self.cues.take(Cue::Who)
        {
            self.show(&["lessor"]);
        }
        if self.through.is_none() && self.cues.take(Cue::Where) && self.is_named {
            self.show(&["municipality", "parcel_number"]);
        }
        if self.is_named && self.asks_for("crop") {
            self.show(&["crop_year"]);
        }
        if self.asks_for("area_ares") || self.pick.is_some() {
            self.cues.take(Cue::Size);
        }
        if let Some(period) = self.period.take() {
            let is_about_crops =
                self.is_restricted("crop") || self.asks_for("crop") || self.is_named;
            match period.year() {
                Some(year) if is_about_crops => {
                    self.conditions.push(harvest_year(year, self.today.year()))
                }
                _ if period.is_current(self.today) => {}
                _ => return None,
            }
        }

        if self.is_named || self.is_restricted("kind") || self.is_restricted("crop") {
            return Some(());
        }
        let is_summed = self.asks_for("area_ares") || self.cues.any(&[Cue::Amount, Cue::Sum]);
        let lacks_work = self
            .conditions
            .iter()
            .any(|it| it.field.is_empty() && matches!(it.filter, Filter::Not(_)));
        if lacks_work {
            self.assume("kind", &FARMLAND);
        } else if (is_summed && !self.cues.has(Cue::Which)) || self.pick.is_some() {
            let farmland = Condition {
                label: "landwirtschaftliche Nutzfläche".into(),
                ..self.one_of("kind", &FARMLAND)?
            };
            let all = Condition::always("kind", "samt Alp, Wald und Gebäuden");
            self.conditions.push(Condition::ambiguous(vec![farmland, all])?);
        }
        Some(())
    }
}

fn harvest_year(year: i16, this_year: i16) -> Condition {
    let filter = Filter::is("crop_year", [year]);
    if year != this_year {
        return Condition::new("crop_year", filter, format!("Erntejahr {year}"));
    }
    let filter = Filter::Any(vec![filter, Filter::Empty("crop_year".into())]);
    Condition::new("crop_year", filter, format!("Erntejahr {year} oder ohne Jahr"))
}
