//! Runs a plan, and words its counts, sums and lists.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use senn_core::collections::{Field, Kind};
use senn_core::{Collection, Problem};
use senn_records::{Decimal, Found, Record};

use super::format::{label, measure, name, number};
use super::plans::{counted, described, variants};
use super::{MOST_RECORDS, Page};
use crate::grammar::{Output, Pick, Plan};

/// A sum lists what it is made of, up to this many records.
const MOST_SUMMANDS: usize = 12;

impl<'a> Page<'a> {
    /// Answers `plan`, once for each namesake and each reading of an ambiguous word.
    pub fn answer(&mut self, plan: &Plan) -> Result<(), Problem> {
        let is_list = matches!(plan.output, Output::Show { .. }) && plan.pick.is_none();
        let mut results: Vec<(Plan, bool, Found)> = Vec::new();
        for (variant, is_other_reading) in variants(plan, is_list) {
            let found = variant.run(self.farm)?;
            let is_known = results.iter().any(|(.., known)| same(&known.records, &found.records));
            if !is_other_reading || !(is_known || found.records.is_empty()) {
                results.push((variant, is_other_reading, found));
            }
        }
        let mut has_listed = false;
        for (variant, is_other_reading, found) in results {
            if is_list && is_other_reading && has_listed {
                self.lines.push(format!(
                    "Anders verstanden: {}.",
                    counted(&variant, found.records.len())
                ));
                continue;
            }
            has_listed |= !found.records.is_empty();
            self.word(&variant, found)?;
        }
        Ok(())
    }

    fn word(&mut self, plan: &Plan, mut found: Found<'a>) -> Result<(), Problem> {
        let total = counted(plan, found.records.len());
        let is_open = |record: &&Record| record.text("status") != Some("done");
        if plan.collection != Collection::Animals && found.records.iter().all(is_open) {
            found.records.sort_by_key(|record| record.day());
        } else if plan.collection != Collection::Animals {
            found.records.sort_by_key(|record| Reverse(record.day()));
        }
        let verb = if found.records.len() == 1 { "ist" } else { "sind" };
        match &plan.output {
            _ if found.records.is_empty() => self.lines.push(format!("Erfasst sind {total}.")),
            &Output::Sum { field, in_square_metres } => {
                let sum = found.sum.unwrap_or_default();
                let metres = sum.checked_mul(Decimal::ONE_HUNDRED).filter(|_| in_square_metres);
                let metres =
                    metres.map(|metres| format!(" oder {} m²", number(metres.normalize())));
                self.lines.push(format!(
                    "Zusammen {}{}: {total}.",
                    measure(field, sum),
                    metres.unwrap_or_default()
                ));
                if found.records.len() <= MOST_SUMMANDS {
                    self.list(plan, &found.records, None, &[]);
                }
            }
            Output::Tally(field) => {
                let values = self.tally(&found.records, field);
                let distinct: BTreeSet<_> =
                    found.records.iter().filter_map(|record| self.value(record, field)).collect();
                let (label, distinct) = (label(field), number(distinct.len()));
                self.lines.push(format!("{total}, nach {label} ({distinct}): {values}."));
            }
            Output::Show { through, fields } => {
                if let Some(Pick { field, is_highest }) = plan.pick {
                    let end = match (field.kind == Kind::Date, is_highest) {
                        (true, true) => "spätestes Datum",
                        (true, false) => "frühestes Datum",
                        (false, true) => "höchster Wert",
                        (false, false) => "tiefster Wert",
                    };
                    self.lines.push(format!(
                        "{}, {end} bei «{}»:",
                        described(plan, false),
                        label(field)
                    ));
                } else if !plan.is_named {
                    self.lines.push(format!("{total}:"));
                }
                self.list(plan, &found.records, *through, fields);
            }
            _ => {
                self.lines.push(format!("Erfasst {verb} {total}."));
                self.break_down(plan, &found.records);
            }
        }
        found.records.iter().take(MOST_RECORDS).for_each(|record| self.cite(record));
        self.tell_unknown(plan.collection, &found);
        for condition in &plan.conditions {
            self.tell_unlinked(&condition.filter)?;
        }
        self.tell_who_is_there(plan, &found.records)
    }

    fn list(
        &mut self,
        plan: &Plan,
        records: &[&'a Record],
        through: Option<&Field>,
        asked: &[&'static Field],
    ) {
        let declaration = plan.collection.declaration();
        let picked = plan
            .pick
            .map(|pick| pick.field)
            .filter(|field| through.is_none() && !asked.contains(field));
        let asked: Vec<_> = asked.iter().copied().chain(picked).collect();
        let is_identified = asked.iter().all(|field| declaration.title.contains(&field.name));
        let is_event = matches!(
            plan.collection,
            Collection::WorkItems | Collection::Letters | Collection::Listings
        );
        let others: Vec<_> = (declaration.fields.iter())
            .filter(|field| match plan.is_named {
                true => asked.is_empty() && field.name != "geometry",
                false => (is_identified || is_event) && declaration.summary.contains(&field.name),
            })
            .collect();
        let bullet = if plan.is_named { "" } else { "- " };
        for &record in records.iter().take(MOST_RECORDS) {
            let line = match through.map(|link| (link, self.farm.linked(record, link.name))) {
                None => self.line(record, &asked, &others),
                Some((link, Some(target))) => {
                    self.cite(record);
                    format!(
                        "{} von {} ist {}",
                        label(link),
                        name(record),
                        self.line(target, &asked, &[])
                    )
                }
                Some((link, None)) => {
                    format!("{}; mehr ist dazu nicht erfasst", self.line(record, &[link], &[]))
                }
            };
            self.lines.push(format!("{bullet}{line}"));
        }
        if records.len() > MOST_RECORDS {
            self.lines.push(format!("… und {} weitere.", number(records.len() - MOST_RECORDS)));
        }
    }
}

fn same(one: &[&Record], other: &[&Record]) -> bool {
    one.iter().map(|record| record.id).eq(other.iter().map(|record| record.id))
}
