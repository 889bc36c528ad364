//! What an answer adds to its result: how it breaks down, and what it could not judge.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use senn_core::collections::{Field, Kind};
use senn_core::{Collection, Problem};
use senn_records::{Filter, Found, Query, Record, Want};

use super::format::{label, number};
use super::{MOST_RECORDS, Page};
use crate::grammar::{Output, Plan};

impl Page<'_> {
    /// How many of `records` have each value of `field`, the commonest first.
    pub fn tally(&mut self, records: &[&Record], field: &Field) -> String {
        let mut counts = BTreeMap::<_, usize>::new();
        for record in records {
            *counts
                .entry(self.value(record, field).unwrap_or_else(|| "ohne Angabe".into()))
                .or_default() += 1;
        }
        let mut counts: Vec<_> = counts.into_iter().collect();
        counts.sort_by_key(|&(_, count)| Reverse(count));
        let more = if counts.len() > MOST_RECORDS { " und weitere" } else { "" };
        let counts = counts
            .iter()
            .take(MOST_RECORDS)
            .map(|(value, count)| format!("{value} ({})", number(count)));
        counts.collect::<Vec<_>>().join(", ") + more
    }

    /// A whole collection's count says what kinds of records are in it.
    pub fn break_down(&mut self, plan: &Plan, records: &[&Record]) {
        let name = match plan.collection {
            Collection::WorkItems | Collection::Listings => "status",
            Collection::Letters => "direction",
            Collection::Places => "kind",
            Collection::Animals | Collection::Contacts => return,
        };
        let is_free = !plan.is_restricted(name);
        let is_mixed = records.windows(2).any(|pair| pair[0].get(name) != pair[1].get(name));
        if let Some(field) = plan.collection.field(name).filter(|_| is_free && is_mixed) {
            let values = self.tally(records, field);
            self.lines.push(format!("Davon: {values}."));
        }
    }

    /// Empty means unknown, so what could not be judged is told.
    pub fn tell_unknown(&mut self, collection: Collection, found: &Found) {
        for (&name, &count) in &found.unknown {
            let Some(field) = collection.field(name) else { continue };
            let records = if count == 1 { "Eintrag" } else { "Einträge" };
            let is_link = matches!(field.kind, Kind::Link(_));
            let state = if is_link { "leer oder nicht zuzuordnen" } else { "leer" };
            self.lines.push(format!(
                "Nicht berücksichtigt: {} {records}, wo «{}» {state} ist.",
                number(count),
                label(field)
            ));
        }
    }

    /// Work on "alle Kühe" leads to no animal, so a list of the treated or untreated misses it.
    pub fn tell_unlinked(&mut self, filter: &Filter) -> Result<(), Problem> {
        let (collection, link, filters) = match filter {
            Filter::Not(filter) => return self.tell_unlinked(filter),
            Filter::LinkedFrom { collection, field, filters } => (*collection, field, filters),
            _ => return Ok(()),
        };
        let query = Query { collection, filters: filters.clone(), want: Want::Count };
        let mut unlinked = Found::default();
        for record in query.run(self.farm)?.records {
            let is_lost = record.get(link).is_some() && self.farm.linked(record, link).is_none();
            if let Some(field) = collection.field(link).filter(|_| is_lost) {
                *unlinked.unknown.entry(field.name).or_default() += 1;
            }
        }
        self.tell_unknown(collection, &unlinked);
        Ok(())
    }

    /// All that is known of a place includes the animals on it.
    pub fn tell_who_is_there(&mut self, plan: &Plan, places: &[&Record]) -> Result<(), Problem> {
        let is_all_asked = matches!(&plan.output, Output::Show { fields, .. } if fields.is_empty());
        if !(plan.is_named && is_all_asked && plan.collection == Collection::Places)
            || self.farm.table(Collection::Animals).is_none()
        {
            return Ok(());
        }
        let filters = vec![
            Filter::is("place", places.iter().map(|place| place.id)),
            Filter::is("status", ["present"]),
        ];
        let animals = Query { collection: Collection::Animals, filters, want: Want::Count }
            .run(self.farm)?
            .records;
        if !animals.is_empty() {
            let names: Vec<_> = animals
                .iter()
                .take(MOST_RECORDS)
                .map(|animal| self.line(animal, &[], &[]))
                .collect();
            let more = if animals.len() > MOST_RECORDS { " und weitere" } else { "" };
            self.lines.push(format!(
                "Tiere dort ({}): {}{more}.",
                number(animals.len()),
                names.join(", ")
            ));
        }
        Ok(())
    }
}
