//! Answers on milk and meat. The verdicts are the journal's own sentences.

use std::collections::HashSet;

use jiff::civil::Date;
use senn_core::{Collection, Problem};
use senn_records::german::day;
use senn_records::{Filter, Journal, Produce, Query, Release, Want};

use super::format::number;
use super::plans::described;
use super::{MOST_RECORDS, Page};
use crate::grammar::Plan;

impl<'a> Page<'a> {
    pub fn release(&mut self, plan: &Plan, produce: &[Produce]) -> Result<(), Problem> {
        let journal = self.journal()?;
        for animal in plan.run(self.farm)?.records.into_iter().take(MOST_RECORDS) {
            for &produce in produce {
                self.verdict("", &journal.release(animal, produce));
            }
        }
        self.lines.push(journal.freshness());
        Ok(())
    }

    pub fn blocked(&mut self, plan: &Plan, produce: &[Produce], on: Date) -> Result<(), Problem> {
        let journal = self.journal()?;
        let journal = if on < self.today { journal.until(on) } else { journal };
        // An animal is left out only if it surely does not fit: an empty field must not hide it.
        let misfits =
            Filter::Any(plan.conditions.iter().map(|it| it.filter.clone().negated()).collect());
        let misfits =
            Query { collection: Collection::Animals, filters: vec![misfits], want: Want::Count };
        let misfits: HashSet<_> =
            misfits.run(self.farm)?.records.iter().map(|animal| animal.id).collect();
        let today = self.today;
        let animals = self.farm.require(Collection::Animals)?.records().iter().filter(|animal| {
            !misfits.contains(&animal.id)
                && if on < today { animal.was_present_on(on) } else { animal.is_present() }
        });
        for &produce in produce {
            let releases = animals.clone().map(|animal| journal.release(animal, produce));
            let (unsure, sure): (Vec<_>, Vec<_>) =
                releases.partition(|release| !release.doubts.is_empty());
            let is_withheld =
                |release: &&Release| release.latest.is_some_and(|(date, _)| on < date);
            let (mut first, rest): (Vec<_>, Vec<_>) = unsure.iter().partition(is_withheld);
            let withheld: Vec<_> = sure.iter().filter(is_withheld).collect();
            let count = withheld.len() + first.len();
            self.lines.push(format!(
                "{} am {} gesperrt: {} {}.",
                produce.label(),
                day(on),
                number(count),
                described(plan, count == 1)
            ));
            self.verdicts(&withheld);
            first.extend(rest);
            if !first.is_empty() {
                self.lines.push(format!(
                    "Nicht sicher: {} {}.",
                    number(first.len()),
                    described(plan, first.len() == 1)
                ));
                self.verdicts(&first);
            }
        }
        self.lines.push(journal.freshness());
        Ok(())
    }

    fn journal(&mut self) -> Result<Journal<'a>, Problem> {
        self.scopes.insert(Collection::WorkItems.scope());
        Journal::new(self.farm)
    }

    fn verdicts(&mut self, releases: &[&Release<'a>]) {
        releases.iter().take(MOST_RECORDS).for_each(|release| self.verdict("- ", release));
        if releases.len() > MOST_RECORDS {
            self.lines.push(format!("… und {} weitere.", number(releases.len() - MOST_RECORDS)));
        }
    }

    fn verdict(&mut self, bullet: &str, release: &Release<'a>) {
        self.cite(release.animal);
        release.treatments().into_iter().for_each(|treatment| self.cite(treatment));
        self.lines.push(format!("{bullet}{}", release.verdict()));
    }
}
