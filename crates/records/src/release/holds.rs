//! Only the owner's confirmation ends a block early. When a change to the records would end one,
//! the treatment or calving behind it is copied into a hold, which goes on blocking.

use std::collections::HashMap;

use jiff::ToSpan;
use jiff::civil::Date;
use senn_core::withdrawal::Produce;
use senn_core::{Collection, Ids, Problem, RecordId, Time};
use serde::{Deserialize, Serialize};

use super::entries::Place;
use super::journal::{Journal, Subject};
use super::papers::Hint;
use super::verdict::{Block, COLOSTRUM_DAYS, Doubt, Flaw, Sum, Treatment, Verdict, doubt_days};
use crate::links::{Fit, Group, Named};
use crate::{Farm, Record, Table, Value, ear_tag};
use senn_german::calendar::day;
use senn_german::fold;

/// A treatment or a calving as it was recorded, which the records no longer show.
#[derive(Clone, Debug, PartialEq)]
pub struct Hold {
    pub(crate) record: Record,
    /// The animals that it blocks. If there are none, it blocks those that its record's text names.
    pub(crate) animals: Vec<Pinned>,
}

/// An animal by id, tag and name, so that a hold finds her after her record is changed or deleted.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pinned {
    id: RecordId,
    tag: Option<String>,
    name: Option<String>,
}

impl Hold {
    /// The eight days after a calving.
    pub(super) fn of_calving(animal: &Record, calved: Date, now: Time, ids: &Ids) -> Self {
        let mut record = event("Abkalbung", animal.title(), calved, now, ids);
        let release = calved.saturating_add(COLOSTRUM_DAYS.days());
        record.set(Produce::Milk.date_field(), Some(Value::Date(release)));
        record.set(Produce::Meat.date_field(), Some(Value::Date(calved)));
        Self { record, animals: vec![pin(animal)] }
    }

    /// Stands in for a removed document's mention of a treatment: one without periods, of `animal`
    /// or else of the group `called` so. It names no file and quotes nothing, as callers who may
    /// not read documents see it too. It keeps a stated release only if its doubt would end sooner.
    pub(super) fn of_note(
        (called, animal): (&str, Option<&Record>),
        hint: &Hint,
        now: Time,
        ids: &Ids,
    ) -> Self {
        let mut record = event("Behandlung laut entferntem Dokument", called, hint.day, now, ids);
        for (produce, release) in Produce::ALL.into_iter().zip(hint.releases) {
            let is_later = |it: &Date| (*it - hint.day).get_days() > doubt_days(produce);
            record.set(produce.date_field(), release.filter(is_later).map(Value::Date));
        }
        record.set("kind", Some(Value::Choice("treatment")));
        Self { record, animals: Vec::from_iter(animal.map(pin)) }
    }

    /// The name that `senn confirm` takes, such as "Bella: Mastitis 03.01.2027".
    pub fn name(&self) -> String {
        let record = &self.record;
        let date = record.day().map(|date| format!(" {}", day(date))).unwrap_or_default();
        let name = format!("{}: {}{date}", record.text("animal").unwrap_or("?"), record.title());
        senn_core::text::shorten(&name, 200).replace(char::is_control, " ")
    }

    /// What its animals are called.
    pub fn animals(&self) -> Vec<String> {
        self.animals.iter().filter_map(|it| it.name.clone().or(it.tag.clone())).collect()
    }

    pub(super) fn pinned(&self, animals: &Table) -> Option<Named> {
        let mut named = Named::default();
        for Pinned { id, tag, name } in &self.animals {
            let by_tag = || {
                animals.resolve(tag.as_deref()?, None).record().and_then(|it| animals.row(it.id))
            };
            let rows = [animals.row(*id), by_tag()];
            named.sure.extend(rows.into_iter().flatten());
            // If neither her id nor her tag is found, the hold may concern any animal of her name.
            let called = name
                .as_deref()
                .map(fold)
                .or(tag.as_deref().map(|it| ear_tag::compact(it).replace("ch", "")));
            if rows == [None, None] {
                let namesakes =
                    name.iter().flat_map(|name| animals.rows_named(&ear_tag::compact(name)));
                named.maybe.extend(namesakes);
                named.groups.push(Group {
                    stranger: called,
                    is_apart: true,
                    is_part: true,
                    ..Group::default()
                });
            }
        }
        named.sure.dedup();
        (!self.animals.is_empty()).then_some(named)
    }
}

/// The holds that `after`, which has none, needs so that no verdict is milder than in `before`.
pub fn holds_after(
    before: &Farm,
    after: &Farm,
    now: Time,
    ids: &Ids,
) -> Result<Vec<Hold>, Problem> {
    let today = now.date_in_zurich();
    let (old, new) = (before.journal(today, today)?, after.journal(today, today)?);
    let successors = new.entries.all.iter().map(|entry| new.treatment(entry));
    let successors = successors.map(|treatment| (treatment.record.id, treatment)).collect();
    let mut keeper = Keeper {
        old: &old,
        new: &new,
        successors,
        holds: Vec::new(),
        places: HashMap::new(),
        now,
        ids,
    };
    let (running_before, running_after) = (old.running().0, new.running().0);
    for row in old.concerned(&running_before) {
        let (subject, animal) = (Subject::Animal(row), &old.animals.records()[row]);
        let now_at = new.animals.row(animal.id).map(Subject::Animal);
        for produce in old.produce_of(&subject) {
            let was = old.verdict_among(&subject, produce, &running_before);
            if was.is_withheld() {
                let is = now_at.as_ref().map(|it| new.verdict_among(it, produce, &running_after));
                keeper.compare(&was, is.as_ref(), now_at.as_ref(), Some(animal));
            }
        }
    }
    for at in running_before {
        keeper.compare_groups(old.treatment(&old.entries.all[at]));
    }
    Ok(keeper.holds)
}

struct Keeper<'a> {
    old: &'a Journal<'a>,
    new: &'a Journal<'a>,
    successors: HashMap<RecordId, Treatment<'a>>,
    holds: Vec<Hold>,
    /// The index in `holds` for each treatment. The flag tells a hold that is pinned to animals
    /// from one that goes by its text.
    places: HashMap<(Place, bool), usize>,
    now: Time,
    ids: &'a Ids,
}

impl Keeper<'_> {
    fn compare(
        &mut self,
        was: &Verdict,
        is: Option<&Verdict>,
        subject: Option<&Subject>,
        animal: Option<&Record>,
    ) {
        let calvings = subject.map_or(&[][..], |subject| self.new.patient(subject).calvings);
        for block in
            was.blocks.iter().filter(|block| !is.is_some_and(|is| covers(is, block, calvings)))
        {
            match (block.treatment, block.sum, animal) {
                (Some(treatment), ..) => {
                    let hold = self.hold(treatment, animal);
                    // Store the release as a date, so that changing the calving cannot move it.
                    if let Sum::Calving(..) = block.sum {
                        let release = block.release.max(hold.record.date(was.produce.date_field()));
                        hold.record.set(was.produce.date_field(), release.map(Value::Date));
                    }
                }
                (None, Sum::Colostrum(calved), Some(animal)) => {
                    self.holds.push(Hold::of_calving(animal, calved, self.now, self.ids))
                }
                // A dry period without a drug is no withdrawal, and gets no hold.
                _ => {}
            }
        }
        // Completing a row settles its doubt. Deleting the row, or giving it to another animal,
        // does not, and makes a hold.
        for doubt in &was.doubts {
            let Doubt::Row(treatment, flaw) = doubt else { continue };
            let successor = self.successors.get(&treatment.record.id).filter(|_| {
                matches!(treatment.entry.place, Place::Row(_)) || self.is_restored(*treatment)
            });
            let fit = successor
                .zip(subject)
                .map(|(it, subject)| self.new.fit(&it.entry.whom, it.entry.day, subject));
            match flaw {
                Flaw::UnclearAnimal(_)
                    if successor.is_some() || !treatment.entry.whom.groups.is_empty() => {}
                Flaw::UnclearAnimal(_) => drop(self.hold(*treatment, None)),
                Flaw::NoPeriod | Flaw::UnassignedPeriod | Flaw::UnreadablePeriod
                    if successor.is_some_and(|it| it.entry.day < treatment.entry.day) =>
                {
                    self.hold(*treatment, animal);
                }
                _ if fit.is_some_and(|fit| fit != Fit::No) => {}
                _ => drop(self.hold(*treatment, animal)),
            }
        }
    }

    /// Compares the verdicts on the groups that a treatment names, whose animals may be in no list.
    fn compare_groups(&mut self, treatment: Treatment) {
        let successor = self.successors.get(&treatment.record.id).copied();
        for group in &treatment.entry.whom.groups {
            let subject = Subject::Group(group.clone(), String::new());
            // If a row about an unlisted animal now matches a listed one, the block moves to her
            // and needs no hold.
            let is_identified = group.is_part
                && successor.is_some_and(|it| {
                    !it.entry.whom.sure.is_empty() || !it.entry.whom.maybe.is_empty()
                });
            for produce in Produce::ALL {
                let patient = self.old.patient(&subject);
                let [mut was, mut is] = [0, 1].map(|_| Verdict::new(produce, self.old.on));
                was.add_own(treatment, patient);
                was.doubts.retain(|_| {
                    successor.is_none() && self.old.produce_of(&subject).contains(&produce)
                });
                match successor.filter(|_| is_identified) {
                    Some(successor) => is.add_own(successor, patient),
                    None if was.is_withheld() => {
                        is = self.new.verdict_among(&subject, produce, &self.new.recent)
                    }
                    None => continue,
                }
                self.compare(&was, Some(&is), None, None);
            }
        }
    }

    /// Whether the row that a hold was made of is back as it was.
    fn is_restored(&self, held: Treatment) -> bool {
        self.successors
            .get(&held.record.id)
            .is_some_and(|it| it.record.values == held.record.values)
    }

    fn hold(&mut self, treatment: Treatment, animal: Option<&Record>) -> &mut Hold {
        let earlier = match treatment.entry.place {
            Place::Hold(at) => &self.old.work.holds()[at].animals[..],
            Place::Row(_) => &[],
        };
        let is_pinned = animal.is_some() || !earlier.is_empty();
        let at = *self.places.entry((treatment.entry.place, is_pinned)).or_insert_with(|| {
            let record = Record { sources: Vec::new(), ..treatment.record.clone() };
            // Carry over the animals whose records were deleted: `compare` sees only listed ones.
            let gone = earlier.iter().filter(|it| self.old.animals.row(it.id).is_none());
            self.holds.push(Hold { record, animals: gone.cloned().collect() });
            self.holds.len() - 1
        });
        let hold = &mut self.holds[at];
        hold.animals.extend(animal.map(pin).filter(|new| hold.animals.last() != Some(new)));
        hold
    }
}

/// Whether `verdict` blocks for at least as long as `block`. A calving may end a dry period.
pub(super) fn covers(verdict: &Verdict, block: &Block, calvings: &[Date]) -> bool {
    let lasts = |other: &Block| match (block.sum, other.sum) {
        (Sum::Dry(_, days), Sum::Dry(_, other_days)) => other_days >= days,
        (Sum::Dry(..), _) => false,
        _ => other.release >= block.release,
    };
    let calved = match block.sum {
        Sum::Dry(Some(since), days) => {
            calvings.iter().find(|it| (since..=verdict.on).contains(it)).zip(Some(days))
        }
        _ => None,
    };
    let after_calving =
        calved.map(|(calved, days)| calved.saturating_add((days.unwrap_or(-1) + 1).days()));
    verdict.blocks.iter().any(lasts)
        || after_calving.is_some_and(|release| {
            release <= verdict.on || verdict.blocks.iter().any(|it| it.release >= Some(release))
        })
}

fn event(title: &str, animal: &str, day: Date, now: Time, ids: &Ids) -> Record {
    let mut record = Record::new(Collection::WorkItems, ids.next(now), now);
    record.set("title", Some(Value::Text(title.into())));
    record.set("animal", Some(Value::Text(animal.into())));
    record.set("done_date", Some(Value::Date(day)));
    record
}

fn pin(animal: &Record) -> Pinned {
    let [tag, name] = ["ear_tag", "name"].map(|field| animal.text(field).map(String::from));
    Pinned { id: animal.id, tag, name }
}
