//! What the journal has to say of one work item that is being written.

use std::collections::BTreeSet;
use std::sync::Arc;

use senn_core::Collection;
use senn_core::agent::Release;
use senn_core::withdrawal::Produce;

use super::entries::{Entries, Place};
use super::journal::{Journal, Subject};
use crate::layers::Layers;
use crate::links::Named;
use crate::{Record, Table};

/// The most animals and groups in a write's reply, which must stay small enough for a model.
const MOST_TOLD: usize = 20;
/// What a journal's entry needs besides animal, reason and periods (SR 812.212.27, Art. 28).
const ASKED_FOR: [&str; 4] = ["done_date", "product", "quantity", "supplier"];

impl Record {
    /// Whom it is about, if the release rule takes it for a treatment.
    pub(crate) fn patients(&self, animals: &Table) -> Option<Named> {
        let alone = Table::new(Collection::WorkItems, vec![self.clone()], None);
        Entries::without_herd(&alone, animals).all.pop().map(|entry| entry.whom)
    }
}

impl Layers {
    /// The rows of the base that are needed to judge the animals that `touched` or a hold names.
    /// None if all rows are, because a group or an unlisted animal is named.
    pub(crate) fn rows_bearing_on(
        &self,
        touched: Vec<Record>,
        animals: &Arc<Table>,
    ) -> Option<BTreeSet<usize>> {
        let touched = Table::new(Collection::WorkItems, touched, None);
        let own = Entries::without_herd(&touched.holding(self.top().holds().to_vec()), animals);
        if !own.loose.is_empty() {
            return None;
        }
        if own.naming.is_empty() {
            return Some(BTreeSet::new());
        }
        let all = self.base.entries(animals);
        let named =
            own.naming.keys().filter_map(|animal| all.naming.get(animal)).flatten().copied();
        let places = named.chain(all.loose.iter().map(|&at| all.all[at].place));
        let row = |place| if let Place::Row(row) = place { Some(row) } else { None };
        Some(places.filter_map(row).collect())
    }
}

impl Journal<'_> {
    /// What is withheld of the animals of the treatment `record`, and the fields that it lacks.
    pub(crate) fn tell_of(&self, record: &Record) -> (Vec<Release>, Vec<&'static str>) {
        let mut entries = self.entries.all.iter();
        let place = self.work.row(record.id).map(Place::Row);
        let Some(entry) = entries.find(|it| Some(it.place) == place) else {
            return Default::default();
        };
        let text = record.text("animal").unwrap_or_default();
        let groups = entry.whom.groups.iter().map(|it| Subject::Group(it.clone(), text.into()));
        let subjects: Vec<_> =
            entry.whom.sure.iter().copied().map(Subject::Animal).chain(groups).collect();

        let is_given = |produce: &Produce| {
            subjects.iter().any(|subject| {
                self.produce_of(subject).contains(produce)
                    && (*produce != Produce::Milk || self.patient(subject).may_be_milked)
            })
        };
        let periods = [Produce::Milk, Produce::Meat, Produce::Eggs].into_iter().filter(is_given);
        let periods =
            periods.filter(|it| entry.terms(*it).next().is_none()).map(Produce::days_field);
        let missing = ASKED_FOR.into_iter().filter(|it| record.get(it).is_none()).chain(periods);
        let missing = missing.collect();

        let withheld = subjects.into_iter().filter_map(|subject| {
            let mut standing = self.telling(subject, &[]);
            standing.verdicts.retain(|verdict| verdict.is_withheld());
            (!standing.verdicts.is_empty()).then(|| self.to_release(&standing))
        });
        (withheld.take(MOST_TOLD).collect(), missing)
    }
}
