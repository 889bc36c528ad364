//! All who are not free: each animal by itself, and a group as one.

use std::collections::{BTreeSet, HashSet};

use senn_core::RecordId;
use senn_core::withdrawal::Produce;

use super::journal::{Journal, Subject};
use super::verdict::{Doubt, Flaw, Patient, Verdict};
use crate::Record;
use crate::links::{Fit, Group};

/// An animal or a group, with some of its verdicts.
#[derive(Debug)]
pub struct Standing<'a> {
    /// Who it is.
    pub subject: Subject,
    /// The verdicts.
    pub verdicts: Vec<Verdict<'a>>,
}

impl<'a> Journal<'a> {
    /// The verdicts on `subject` for `asked`, or else for all that it gives.
    pub fn standing(&self, subject: Subject, asked: &[Produce]) -> Standing<'a> {
        let produce = if asked.is_empty() { self.produce_of(&subject) } else { asked.to_vec() };
        let verdicts = produce.into_iter().map(|produce| self.verdict(&subject, produce)).collect();
        Standing { subject, verdicts }
    }

    /// Like `standing`, but trimmed for an answer: no milk of an animal that is not milked, and
    /// organs only if they are asked for or their verdict differs from that on meat.
    pub fn telling(&self, subject: Subject, asked: &[Produce]) -> Standing<'a> {
        let is_milked = self.patient(&subject).may_be_milked || self.has_milk_block(&subject);
        let mut standing = self.standing(subject, asked);
        if asked.contains(&Produce::Meat) && !asked.contains(&Produce::Organs) {
            standing.verdicts.push(self.verdict(&standing.subject, Produce::Organs));
        }
        let meat = self.verdict(&standing.subject, Produce::Meat);
        standing.verdicts.retain(|verdict| match verdict.produce {
            produce if asked.contains(&produce) => true,
            Produce::Milk => is_milked,
            Produce::Organs => verdict.is_withheld() && !verdict.repeats(&meat),
            Produce::Meat | Produce::Eggs => true,
        });
        standing
    }

    /// Those within any of `groups`, or else on the whole farm, that are blocked or uncertain for
    /// any of `asked`, or else for anything that they give.
    pub fn withheld(&self, groups: &[Group], asked: &[Produce]) -> Vec<Standing<'a>> {
        let (running, mut subjects) = self.running();
        let mut seen = HashSet::new();
        subjects.retain(|it| matches!(it, Subject::Group(group, _) if seen.insert(group.clone())));
        let hinted = self.papers.hints.iter().flat_map(|hint| &hint.whom.groups);
        subjects.extend(
            hinted
                .filter(|it| seen.insert(Group::clone(it)))
                .map(|it| Subject::Group(it.clone(), it.name())),
        );
        let animals = (0..self.animals.records().len())
            .filter(|&row| self.views(row).any(|(animal, _)| self.is_listed(animal)))
            .filter(|&row| self.has_own_grounds(row));
        let subjects = animals.map(Subject::Animal).chain(subjects);
        let within = |subject: &Subject| {
            groups.is_empty() || groups.iter().any(|group| self.is_within(subject, group))
        };
        subjects
            .filter(within)
            .filter_map(|subject| self.if_withheld(subject, asked, &running))
            .collect()
    }

    /// The animals that a group has or may have.
    pub fn members(&self, subject: &Subject) -> Vec<RecordId> {
        let Subject::Group(group, _) = subject else { return Vec::new() };
        let rows = self.animals.records().iter().enumerate();
        let members = rows.filter(|&(row, animal)| {
            self.is_listed(animal) && self.belongs(row, group, self.on) != Fit::No
        });
        members.map(|(_, animal)| animal.id).collect()
    }

    /// The entries about groups that block or raise a doubt, and those groups. Most such entries
    /// are over, so finding the rest once saves checking each against every animal.
    pub(super) fn running(&self) -> (Vec<usize>, Vec<Subject>) {
        let (mut running, mut subjects) = (self.recent.clone(), Vec::new());
        running.retain(|&at| {
            let (entry, known) = (&self.entries.all[at], subjects.len());
            for group in &entry.whom.groups {
                let has_eggs = group.class.species == Some("poultry")
                    || !entry.terms[Produce::Eggs as usize].is_empty();
                let mut produce =
                    Produce::ALL.into_iter().filter(|it| *it != Produce::Eggs || has_eggs);
                let subject = Subject::Group(group.clone(), String::new());
                if produce.any(|produce| self.runs(at, &subject, produce)) {
                    let text =
                        self.treatment(entry).record.text("animal").unwrap_or("Tier nicht genannt");
                    let is_one_of_several = entry.whom.groups.len() > 1 && group.pen.is_some();
                    subjects.push(Subject::Group(
                        group.clone(),
                        if is_one_of_several { group.name() } else { text.into() },
                    ));
                }
            }
            subjects.len() > known
        });
        (running, subjects)
    }

    /// The rows of the animals that may be blocked or in doubt: those with entries or births of
    /// their own, or all of them if any entry about a group is `running`.
    pub(super) fn concerned(&self, running: &[usize]) -> BTreeSet<usize> {
        match running {
            [] => self
                .entries
                .by_animal
                .keys()
                .copied()
                .chain(self.entries.births.animals())
                .collect(),
            _ => (0..self.animals.records().len()).collect(),
        }
    }

    /// Whether the entry `at` blocks its own group or leaves it uncertain.
    fn runs(&self, at: usize, subject: &Subject, produce: Produce) -> bool {
        let mut verdict = Verdict::new(produce, self.on);
        let treatment = self.treatment(&self.entries.all[at]);
        // A group's name does not show whether its animals are milked, so try both.
        for may_be_milked in [true, false] {
            let patient = Patient { calvings: &[], may_be_milked };
            match subject {
                Subject::Group(group, _) if group.is_part => {
                    verdict.add_possible(treatment, patient)
                }
                _ => verdict.add_own(treatment, patient),
            }
        }
        verdict.is_withheld()
    }

    /// Whether she belongs in a list for this day. One that is `departed` without a date does: she
    /// may only have been missing from an import.
    fn is_listed(&self, animal: &Record) -> bool {
        let may_be_there =
            animal.text("status") == Some("departed") && animal.date("departure_date").is_none();
        may_be_there
            || (animal.was_present_on(self.on)
                && (animal.is_present()
                    || animal.date("departure_date").is_some_and(|left| self.on < left)))
    }

    fn has_own_grounds(&self, row: usize) -> bool {
        let births = &self.entries.births;
        let own = self.entries.by_animal.get(&row).into_iter().flatten();
        !births.calvings(row).is_empty()
            || !births.dryings(row).is_empty()
            || own.into_iter().any(|&at| self.may_count(&self.entries.all[at]))
            || self
                .papers
                .hints
                .iter()
                .any(|it| it.whom.sure.contains(&row) || it.whom.maybe.contains(&row))
    }

    /// An animal is left out only if it surely does not fit: an empty field must not hide it.
    fn is_within(&self, subject: &Subject, group: &Group) -> bool {
        match subject {
            Subject::Animal(row) => {
                let calved = self.entries.births.calvings(*row).first().copied();
                self.views(*row).any(|(_, it)| group.fit(it, calved, None, self.on) != Fit::No)
            }
            Subject::Group(own, _) => own.covers(group) != Fit::No,
        }
    }

    fn if_withheld(
        &self,
        subject: Subject,
        asked: &[Produce],
        running: &[usize],
    ) -> Option<Standing<'a>> {
        let is_said_milked =
            matches!(subject, Subject::Animal(row) if self.is_milked(row) == Some(true));
        // Leave milk out on a farm that shows no sign of milking, unless it is asked for.
        let has_milk =
            asked.contains(&Produce::Milk) || self.entries.mentions_milk || is_said_milked;
        // A list may call a cow "not milked" only because her milk is blocked.
        let is_paused = matches!(subject, Subject::Animal(row) if self.is_milked(row) == Some(false))
            && (0..self.animals.records().len()).any(|row| self.is_milked(row) == Some(true));
        let may_be_milked = self.patient(&subject).may_be_milked || is_paused;
        let produce = self.produce_of(&subject).into_iter().filter(|produce| {
            (asked.is_empty() || asked.contains(produce))
                && (*produce != Produce::Milk
                    || (has_milk && may_be_milked)
                    || self.has_milk_block(&subject))
        });
        let is_own = |produce: &Produce| {
            let alone = if matches!(subject, Subject::Animal(_)) { &[][..] } else { running };
            let verdict = self.verdict_among(&subject, *produce, alone);
            let is_hers = |doubt: &Doubt| match doubt {
                Doubt::Row(_, Flaw::UnclearAnimal(_)) => matches!(subject, Subject::Animal(_)),
                Doubt::Note(hint) => {
                    matches!(subject, Subject::Group(..)) || hint.whom.groups.is_empty()
                }
                Doubt::Row(..) => true,
                Doubt::Farm(_) => false,
            };
            !verdict.blocks.is_empty() || verdict.doubts.iter().any(is_hers)
        };
        let verdicts: Vec<_> =
            produce.filter(is_own).map(|it| self.verdict_among(&subject, it, running)).collect();
        (!verdicts.is_empty()).then_some(Standing { subject, verdicts })
    }
}
