//! Every change to the records goes through here, and so can be undone and ends no block.

use std::collections::BTreeMap;
use std::sync::Arc;

use bytes::Bytes;
use senn_core::agent::Supplier;
use senn_core::owner::{Action, Correction};
use senn_core::{Collection, Ids, Problem, RecordId, Time};
use senn_store::{Alteration, RecordsHead};

use crate::encoding::encode_within_limits;
use crate::release::holds_after;
use crate::{Difference, Farm, Hold, Record, Table};

/// Some collections on their way to their next state.
pub struct Edit {
    before: Farm,
    records: BTreeMap<Collection, Vec<Record>>,
    dates: BTreeMap<Collection, Time>,
    corrections: Option<[Vec<Correction>; 2]>,
    /// The holds that the owner ends, and those that an undo brings back.
    lifted: Vec<Hold>,
    restored: Vec<Hold>,
    pub(crate) now: Time,
    ids: Ids,
}

/// The collections after a change.
pub struct Edited {
    /// All that were read.
    pub farm: Farm,
    /// Those that are to be stored anew.
    pub objects: Vec<(Collection, Bytes)>,
    /// What it takes to undo it.
    pub difference: Difference,
    /// The names of the blocks that it would have ended, and leaves standing.
    pub held: Vec<String>,
    /// What it removes or departs, if that is over a fifth of a collection.
    pub drastic: Option<String>,
}

impl Edit {
    /// A change to `farm`, which has the collections that [`needs`](crate::import::needs) names.
    pub fn new(before: Farm, now: Time, ids: Ids) -> Self {
        let (records, dates, corrections, lifted, restored) = Default::default();
        Self { before, records, dates, corrections, lifted, restored, now, ids }
    }

    /// The stored holds that still count.
    pub fn standing_holds(&self) -> Result<Vec<Hold>, String> {
        self.holds(&BTreeMap::new())
    }

    /// Ends the holds with this name, and says whether there were any.
    pub fn lift(&mut self, name: &str) -> bool {
        let is_named = |hold: &&Hold| {
            senn_core::text::fold(&hold.name()) == senn_core::text::fold(name.trim())
        };
        self.lifted =
            self.stored(Collection::WorkItems).holds().iter().filter(is_named).cloned().collect();
        self.records(Collection::WorkItems);
        !self.lifted.is_empty()
    }

    /// Replaces the owner's corrections of mappings.
    pub fn correct(&mut self, before: Vec<Correction>, after: Vec<Correction>) {
        self.corrections = (before != after).then_some([before, after]);
    }

    pub(crate) fn restore(&mut self, holds: &[Hold]) {
        self.restored.extend_from_slice(holds);
        if !holds.is_empty() {
            self.records(Collection::WorkItems);
        }
    }

    pub(crate) fn farm(&self) -> Farm {
        self.before.clone()
    }

    pub(crate) fn stored(&self, collection: Collection) -> Arc<Table> {
        self.before.table(collection).cloned().unwrap_or_else(|| Arc::new(Table::empty(collection)))
    }

    /// The stored records in their order, then the new ones.
    pub(crate) fn records(&mut self, collection: Collection) -> &mut Vec<Record> {
        let stored = self.stored(collection);
        self.records.entry(collection).or_insert_with(|| stored.records().to_vec())
    }

    /// Ascending, so that lists keep the order of their file.
    pub(crate) fn new_ids(&self, count: usize) -> Vec<RecordId> {
        let mut ids: Vec<_> = (0..count).map(|_| self.ids.next(self.now)).collect();
        ids.sort();
        ids
    }

    /// Notes that a file has come. A list of tasks makes the journal no fresher.
    pub(crate) fn date(&mut self, collection: Collection, has_treatments: bool) {
        if collection != Collection::WorkItems || has_treatments {
            self.dates.insert(collection, self.now);
        }
    }

    /// The collections afterwards, or why they stay as they are.
    pub fn finish(self) -> Result<Edited, String> {
        let (before, mut edited) = (self.before.clone(), self.work_out()?);
        for table in Collection::ALL.iter().filter_map(|it| edited.farm.table(*it)) {
            let (collection, empty) = (table.collection(), Table::empty(table.collection()));
            if !table.is_stored_like(before.table(collection).map_or(&empty, |stored| stored)) {
                edited.objects.push((collection, encode_within_limits(table)?));
            }
        }
        Ok(edited)
    }

    /// The same without the objects, for a farm that is only an excerpt.
    pub(crate) fn work_out(mut self) -> Result<Edited, String> {
        let mut tables: BTreeMap<_, _> = std::mem::take(&mut self.records)
            .into_iter()
            .map(|(collection, records)| {
                let imported_at =
                    self.dates.get(&collection).copied().or(self.stored(collection).imported_at());
                (collection, Arc::new(Table::new(collection, records, imported_at)))
            })
            .collect();
        let mut held = Vec::new();
        if tables.contains_key(&Collection::WorkItems) || tables.contains_key(&Collection::Animals)
        {
            let stored = self.stored(Collection::WorkItems);
            let holds = self.holds(&tables)?;
            held.extend(
                holds
                    .iter()
                    .map(Hold::name)
                    .filter(|name| stored.holds().iter().all(|old| old.name() != *name)),
            );
            held.dedup();
            if holds != stored.holds()
                || (!holds.is_empty() && tables.contains_key(&Collection::WorkItems))
            {
                let work = tables.get(&Collection::WorkItems).unwrap_or(&stored);
                tables.insert(Collection::WorkItems, Arc::new(work.with_holds(holds)));
            }
        }
        let mut difference = Difference::new(self.lifted.clone(), self.corrections.take());
        difference.restores_holds = !self.restored.is_empty() && !held.is_empty();
        for (&collection, table) in &tables {
            difference.add(&self.stored(collection), table);
        }
        let drastic =
            tables.keys().find_map(|&collection| difference.drastic(&self.stored(collection)));
        Ok(Edited {
            farm: tables.into_values().fold(self.before, Farm::with),
            objects: Vec::new(),
            difference,
            held,
            drastic,
        })
    }

    fn holds(&self, tables: &BTreeMap<Collection, Arc<Table>>) -> Result<Vec<Hold>, String> {
        let (animals, work) =
            (self.stored(Collection::Animals), self.stored(Collection::WorkItems));
        let with = |table: &Arc<Table>, holds: Vec<Hold>| {
            if table.holds() == holds { table.clone() } else { Arc::new(table.with_holds(holds)) }
        };
        let standing =
            work.holds().iter().filter(|hold| !self.lifted.contains(hold)).chain(&self.restored);
        let before = Farm::from_iter([animals.clone(), with(&work, standing.cloned().collect())]);
        let next = |stored: &Arc<Table>| tables.get(&stored.collection()).unwrap_or(stored).clone();
        let after = Farm::from_iter([next(&animals), with(&next(&work), Vec::new())]);
        holds_after(&before, &after, self.now, &self.ids).map_err(|problem| problem.detail)
    }
}

impl Edited {
    /// The write that stores it, if it was worked out from `read`.
    pub fn into_alteration(
        self,
        read: RecordsHead,
        made_by: Supplier,
        action: Action,
        subject: &str,
    ) -> Result<Alteration, Problem> {
        let Self { farm, objects, difference, held, .. } = self;
        let change = match difference.is_empty() {
            true => None,
            false => {
                Some((difference.describe(made_by, action, subject, &held), difference.encode()?))
            }
        };
        let rests_on = Collection::ALL.into_iter().filter(|it| farm.table(*it).is_some()).collect();
        Ok(Alteration {
            read,
            rests_on,
            objects,
            amendments: Vec::new(),
            corrections: difference.corrections().map(<[_]>::to_vec),
            change,
            undoes: None,
        })
    }
}
