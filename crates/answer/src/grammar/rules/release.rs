use senn_core::Collection;
use senn_records::Produce;

use crate::grammar::cue::Cue;
use crate::grammar::draft::Draft;
use crate::grammar::plan::Output;
use crate::grammar::reading::Via;

impl Draft<'_> {
    /// When an animal's milk or meat is released, or whose is withheld.
    pub fn release(&mut self) -> Option<Output> {
        (self.collection == Collection::Animals).then_some(())?;
        if self.cues.take(Cue::Permitted) {
            self.cues.any(&[Cue::Modal, Cue::Blocked, Cue::Lapse]).then_some(())?;
        }
        let asked = [(Cue::Milk, Produce::Milk), (Cue::Meat, Produce::Meat)];
        let mut produce: Vec<_> =
            asked.into_iter().filter(|&(cue, _)| self.cues.take(cue)).map(|(_, it)| it).collect();
        if produce.is_empty() {
            produce = vec![Produce::Milk, Produce::Meat];
        }

        // The treatment is understood, and a negation is about the release.
        let mut is_negated = self.cues.take_any(&[Cue::Not, Cue::Without]);
        for part in &mut self.parts {
            if part.sense.collection.is_none() {
                is_negated ^= part.place.negation.take().is_some();
            }
        }
        self.parts.retain(|part| {
            !part.sense.allows("kind", "treatment") || part.place.negation.is_some()
        });
        self.parts.iter().all(|part| !matches!(part.via, Via::Backlink(_))).then_some(())?;
        self.settle_names()?;
        self.gather()?;
        self.fields.iter().all(|field| field.name == "ear_tag").then_some(())?;

        let is_blocked = self.cues.take(Cue::Blocked);
        self.cues.take_any(&[Cue::Free, Cue::Modal, Cue::Lapse, Cue::Becomes]);
        let period = self.period.take();
        if self.is_named {
            self.cues.take_any(&[Cue::When, Cue::Until, Cue::HowLong, Cue::How]);
            // When milk was last delivered is not recorded.
            if is_blocked || !self.cues.has(Cue::Past) {
                self.cues.take(Cue::Last);
            }
            return Some(Output::Release(produce));
        }
        let has_noun = self.own_parts().any(|part| part.sense.is_noun);
        let is_list = self.cues.take_any(&[Cue::Who, Cue::Count, Cue::Amount])
            || self.has_head()
            || period.is_some()
            || self.cues.any(&[Cue::Now, Cue::Exists])
            || (has_noun
                && self.cues.any(&[Cue::Whether, Cue::With])
                && !self.cues.has(Cue::Which));
        self.cues.take(Cue::Indefinite);
        let day =
            period.map_or(Some(self.today), |period| period.leaning(false, self.today).day())?;
        (is_list && is_blocked != is_negated && self.pick.is_none())
            .then_some(Output::Blocked(produce, day))
    }
}
