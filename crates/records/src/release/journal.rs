//! Works out the verdict on an animal or a group for one day.

use std::collections::HashSet;

use jiff::ToSpan;
use jiff::civil::Date;
use senn_core::withdrawal::Produce;
use senn_core::{Collection, Problem, RecordId};

use super::entries::{Entries, Entry, Place};
use super::listing::Standing;
use super::papers::Papers;
use super::verdict::{
    Block, COLOSTRUM_DAYS, Doubt, LONGEST_DRY_DAYS, Patient, Sum, Treatment, Verdict,
};
use crate::links::classes::{ClassWord, Stage};
use crate::links::{Fit, Group, Named, Phrase, Traits};
use crate::{Farm, Record, Table};
use senn_german::calendar::month_in_sentence as month;
use senn_german::fold;
use senn_german::stem;
use senn_german::words;

const NO_JOURNAL: &str = "Es ist kein Behandlungsjournal erfasst";
/// The most doubts that a verdict takes from rows that only may be about the animal.
const MOST_POSSIBLE: usize = 5;
/// A list that calls a cow dry is out of date if she has calved within so many days before it.
const STALE_DRY_DAYS: i32 = 70;
/// So many days after its dose, a finished row whose release is past is left out of lists, and
/// raises no doubt as one that may be hers.
const HORIZON_DAYS: i32 = 365;

/// Whom a verdict is about.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    /// The animal in this row.
    Animal(usize),
    /// A group, or an animal that is in no list, and what it is called.
    Group(Group, String),
}

impl Subject {
    /// Those of `subjects` that are several animals.
    pub fn groups(subjects: &[Self]) -> Vec<Group> {
        let group = |subject: &Self| match subject {
            Self::Group(group, _) if !group.is_part => Some(group.clone()),
            _ => None,
        };
        subjects.iter().filter_map(group).collect()
    }

    /// Whether it is a kind of animal, such as "Kühe", and nothing that only this farm has.
    pub fn is_kind(&self) -> bool {
        matches!(self, Self::Group(group, _) if !group.is_part && group.pen.is_none())
    }

    /// Whether both are the same, whatever they are called.
    pub fn is(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Group(one, _), Self::Group(other, _)) => one == other,
            _ => self == other,
        }
    }
}

/// A farm's treatments, calvings and papers, from which verdicts for one day are worked out.
pub struct Journal<'a> {
    pub(super) animals: &'a Table,
    pub(super) work: &'a Table,
    pub(super) entries: &'a Entries,
    pub(super) papers: &'a Papers,
    /// The entries about groups that may still count, newest first.
    pub(super) recent: Vec<usize>,
    pub(super) on: Date,
    today: Date,
}

impl Farm {
    /// Its journal on the day `on`, which takes the scopes of both work items and animals.
    pub fn journal(&self, on: Date, today: Date) -> Result<Journal<'_>, Problem> {
        let work = self.require(Collection::WorkItems)?;
        let animals = self.require(Collection::Animals)?;
        let entries = self.entries.get_or_init(|| work.entries(animals));
        let mut journal =
            Journal { animals, work, entries, papers: &self.papers, recent: Vec::new(), on, today };
        let mut recent = entries.loose.clone();
        recent.retain(|&at| journal.may_count(&entries.all[at]));
        recent.sort_by_key(|&at| std::cmp::Reverse(entries.all[at].day));
        journal.recent = recent;
        Ok(journal)
    }
}

impl<'a> Journal<'a> {
    /// The day that its verdicts are for.
    pub fn on(&self) -> Date {
        self.on
    }

    /// Whether the owner keeps one at all. Without one, no release can be told.
    pub fn exists(&self) -> bool {
        self.papers.has_journal || self.entries.has_owners_row
    }

    /// Whether it can say anything of any animal.
    pub fn can_tell(&self) -> bool {
        self.exists() || !self.entries.all.is_empty()
    }

    /// Whether `standings` may be given as an answer. Without a journal they may only if a hold is
    /// left, or if they show a block or a doubt from a treatment that an agent wrote.
    pub fn can_tell_of<'s>(&self, standings: impl IntoIterator<Item = &'s Standing<'s>>) -> bool {
        let mut verdicts = standings.into_iter().flat_map(|standing| &standing.verdicts);
        self.exists()
            || !self.work.holds().is_empty()
            || verdicts.any(|it| it.is_withheld() && !it.treatments().is_empty())
    }

    /// Why no animal at all is surely free.
    pub fn farm_doubts(&self) -> impl Iterator<Item = &'a str> {
        self.file_doubts().chain((!self.exists()).then_some(NO_JOURNAL))
    }

    /// Those of these reasons that lie in the farm's files.
    pub fn file_doubts(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.papers.doubts.iter().map(String::as_str)
    }

    /// The animals and groups that a name, a tag or an id stands for.
    pub fn called(&self, text: &str) -> Vec<Subject> {
        if let Some(row) = text.trim().parse::<RecordId>().ok().and_then(|id| self.animals.row(id))
        {
            return vec![Subject::Animal(row)];
        }
        self.subjects(&Phrase::of_cell(self.animals.herd(), text), text)
    }

    /// Those that a question names.
    pub fn named_in(&self, question: &str) -> Vec<Subject> {
        let mut subjects = self.subjects(&Phrase::of_sentence(self.animals.herd(), question), "");
        if subjects.iter().all(
            |it| matches!(it, Subject::Group(group, _) if group.pen.is_none() && !group.is_part),
        ) {
            let words: Vec<_> = words(question).into_iter().map(fold).collect();
            // A stall number such as "25" names an animal, unless a month, "Tage" or a kind of
            // animal follows, as in "25 Kühe".
            let is_number = |at: &usize| {
                words[*at].len() > 1
                    && words.get(at + 1).is_none_or(|next| {
                        month(next).is_none()
                            && !next.starts_with("tag")
                            && ClassWord::of(next).is_none()
                    })
            };
            let is_said = |it: &&str| {
                let is_telling = |at: &usize| {
                    it.len() > 2 || (it.starts_with(char::is_numeric) && is_number(at))
                };
                (0..words.len()).any(|at| is_telling(&at) && stem(&words[at]) == stem(it))
            };
            let said = |group: &Group| {
                group.stranger.iter().flat_map(|it| it.split(' ')).filter(is_said).count()
            };
            let strangers =
                self.entries.loose.iter().flat_map(|&at| &self.entries.all[at].whom.groups);
            let most = strangers.map(said).max().unwrap_or_default().max(1);
            let is_named = |group: &Group| said(group) == most;
            let rows = (0..words.len())
                .filter(is_number)
                .flat_map(|at| self.animals.herd().with_number(&words[at]));
            let numbered: Vec<_> = rows
                .filter(|row| self.animals.records()[**row].is_present())
                .map(|row| Subject::Animal(*row))
                .collect();
            if !numbered.is_empty() {
                subjects = numbered;
            } else if let found @ [_, ..] = &self.strangers(is_named)[..] {
                subjects = found.to_vec();
            }
        }
        subjects
    }

    /// The record of an animal.
    pub fn animal(&self, subject: &Subject) -> Option<&'a Record> {
        let Subject::Animal(row) = subject else { return None };
        self.animals.records().get(*row)
    }

    /// What `subject` gives: no milk from a pig, and eggs only from poultry.
    pub fn produce_of(&self, subject: &Subject) -> Vec<Produce> {
        let species = match subject {
            Subject::Animal(row) => self.animals.herd().traits[*row].class.species,
            Subject::Group(group, _) => group.class.species,
        };
        let gives = |produce: &Produce| match produce {
            Produce::Milk => match subject {
                Subject::Animal(row) => {
                    self.views(*row).any(|(_, traits)| may_give_milk(traits.class.species))
                        || self.has_milk_block(subject)
                }
                Subject::Group(..) => may_give_milk(species),
            },
            Produce::Eggs => {
                species == Some("poultry")
                    || (species.is_none()
                        && self.verdict(subject, Produce::Eggs).blocks.iter().any(|it| {
                            it.treatment.is_some_and(|it| {
                                !it.entry.terms[Produce::Eggs as usize].is_empty()
                            })
                        }))
            }
            Produce::Meat | Produce::Organs => true,
        };
        Produce::ALL.into_iter().filter(gives).collect()
    }

    /// The verdict on one produce of `subject`.
    pub fn verdict(&self, subject: &Subject, produce: Produce) -> Verdict<'a> {
        self.verdict_among(subject, produce, &self.entries.loose)
    }

    /// The same, with only these of the entries about groups.
    pub(super) fn verdict_among(
        &self,
        subject: &Subject,
        produce: Produce,
        loose: &[usize],
    ) -> Verdict<'a> {
        let (mut verdict, patient) = (Verdict::new(produce, self.on), self.patient(subject));
        let own = match subject {
            Subject::Animal(row) => self.entries.by_animal.get(row).map_or(&[][..], Vec::as_slice),
            Subject::Group(..) => &[],
        };
        let others = loose.iter().filter(|at| own.binary_search(at).is_err());
        let mut possible = 0;
        for entry in own.iter().chain(others).map(|&at| &self.entries.all[at]) {
            match self.fit(&entry.whom, entry.day, subject) {
                _ if !self.has_begun(entry) => {}
                Fit::Yes => verdict.add_own(self.treatment(entry), patient),
                Fit::Maybe if possible < MOST_POSSIBLE && self.may_count(entry) => {
                    let known = verdict.doubts.len();
                    verdict.add_possible(self.treatment(entry), patient);
                    possible += verdict.doubts.len() - known;
                }
                _ => {}
            }
        }
        if let (Subject::Animal(row), Produce::Milk) = (subject, produce) {
            self.add_births(*row, &mut verdict);
        }
        verdict.doubts.sort_by_key(|doubt| match doubt {
            Doubt::Row(treatment, _) => std::cmp::Reverse(treatment.entry.day),
            _ => std::cmp::Reverse(Date::MIN),
        });
        let hints = self.papers.hints.iter().filter(|hint| {
            (hint.day <= self.on || self.on >= self.today)
                && hint.lasts(produce, self.today)
                && (produce != Produce::Milk || patient.may_be_milked)
                && (!hint.is_birth
                    || (produce == Produce::Milk
                        && (self.on - hint.day).get_days() < COLOSTRUM_DAYS))
                && self.fit(&hint.whom, hint.day, subject) != Fit::No
        });
        verdict.doubts.extend(hints.map(Doubt::Note).chain(self.farm_doubts().map(Doubt::Farm)));
        verdict
    }

    /// Whether those that a row names on `day` include `subject`.
    pub(super) fn fit(&self, whom: &Named, day: Date, subject: &Subject) -> Fit {
        let groups = whom.groups.iter();
        match subject {
            Subject::Group(asked, _) => {
                groups.map(|group| group.covers(asked)).max().unwrap_or(Fit::No)
            }
            Subject::Animal(row) if whom.sure.contains(row) => Fit::Yes,
            Subject::Animal(row) => {
                let named = if whom.maybe.contains(row) { Fit::Maybe } else { Fit::No };
                groups.map(|group| self.belongs(*row, group, day)).fold(named, Fit::max)
            }
        }
    }

    pub(super) fn belongs(&self, row: usize, group: &Group, day: Date) -> Fit {
        let (herd, animals) = (self.animals.herd(), self.animals.records());
        let (calved, mother) =
            (self.entries.births.calvings(row).first(), herd.family(animals).mothers[row]);
        let fit = |(animal, traits): (&Record, &Traits)| match group.fit(
            traits,
            calved.copied(),
            mother,
            day,
        ) {
            Fit::No => Fit::No,
            _ if !animal.was_present_on(day) => Fit::No,
            fit => fit,
        };
        // If she belongs to the group only without an agent's changes, that counts as `Maybe`.
        let fits = self.views(row).map(fit).zip([Fit::Yes, Fit::Maybe]);
        fits.map(|(fit, most)| fit.min(most)).fold(Fit::No, Fit::max)
    }

    /// An animal as she is stored, and then without agents' changes if there are any. Callers check
    /// both, so that an agent's write cannot take her out of a list, a group or a doubt.
    pub(super) fn views(
        &self,
        row: usize,
    ) -> impl Iterator<Item = (&'a Record, &'a Traits)> + use<'a> {
        let herd = self.animals.herd();
        let owners = herd.as_owners.get(&row).map(|(animal, traits)| (animal, traits));
        [(&self.animals.records()[row], &herd.traits[row])].into_iter().chain(owners)
    }

    /// Whether a treatment blocks her milk, even if she is not milked. False if the owner's records
    /// have her as male, young or of a species without milk.
    pub(super) fn has_milk_block(&self, subject: &Subject) -> bool {
        let Subject::Animal(row) = *subject else { return false };
        let may_have_milk = self.animals.records()[row].is_only_by_agents()
            || self.views(row).any(|(_, traits)| self.may_have_milk(row, traits));
        let blocks = || self.verdict_among(subject, Produce::Milk, &[]).blocks;
        may_have_milk && blocks().iter().any(|block| block.treatment.is_some())
    }

    fn may_have_milk(&self, row: usize, traits: &Traits) -> bool {
        let calved = self.entries.births.calvings(row).first().copied();
        may_give_milk(traits.class.species) && Stage::Mother.fit(traits, calved, self.on) != Fit::No
    }

    pub(super) fn treatment(&self, entry: &'a Entry) -> Treatment<'a> {
        let record = match entry.place {
            Place::Row(row) => &self.work.records()[row],
            Place::Hold(at) => &self.work.holds()[at].record,
        };
        Treatment { entry, record }
    }

    pub(super) fn patient(&self, subject: &Subject) -> Patient<'a> {
        match subject {
            Subject::Group(group, _) => {
                let is_young = group.class.stage.is_some_and(|stage| stage != Stage::Mother);
                let is_pen = group.pen.as_ref().is_some_and(|pen| pen.starts_with('b'));
                Patient {
                    calvings: &[],
                    may_be_milked: may_give_milk(group.class.species) && !is_young && !is_pen,
                }
            }
            Subject::Animal(row) => {
                let may_be_milked = self.views(*row).any(|(animal, traits)| {
                    is_milked(animal) != Some(false) && self.may_have_milk(*row, traits)
                });
                Patient { calvings: self.entries.births.calvings(*row), may_be_milked }
            }
        }
    }

    pub(super) fn is_milked(&self, row: usize) -> Option<bool> {
        self.views(row).map(|(animal, _)| is_milked(animal)).max().flatten()
    }

    /// For a past day, what began later is left out.
    pub(super) fn has_begun(&self, entry: &Entry) -> bool {
        self.on >= self.today || entry.first_dose.is_none_or(|first| first <= self.on)
    }

    /// False for most old rows, so that they cost a question next to nothing.
    pub(super) fn may_count(&self, entry: &Entry) -> bool {
        let is_lasting = entry.is_open || entry.last_release().is_some_and(|last| self.on < last);
        self.has_begun(entry) && (is_lasting || (self.on - entry.day).get_days() <= HORIZON_DAYS)
    }

    fn add_births(&self, row: usize, verdict: &mut Verdict<'a>) {
        let births = &self.entries.births;
        let calved = births.calvings(row).iter().copied().rfind(|calved| *calved <= self.on);
        if let Some(calved) = calved {
            let release = Some(calved.saturating_add(COLOSTRUM_DAYS.days()));
            verdict.add_block(Block { release, treatment: None, sum: Sum::Colostrum(calved) });
        }
        let dried = births.dryings(row).iter().rfind(|dried| {
            let since = if dried.is_dated {
                dried.day
            } else {
                dried.day.saturating_sub(STALE_DRY_DAYS.days())
            };
            (0..=LONGEST_DRY_DAYS).contains(&(self.on - dried.day).get_days())
                && calved < Some(since)
        });
        if let Some(dried) = dried {
            let sum = Sum::Dry(dried.is_dated.then_some(dried.day), None);
            verdict.add_block(Block { release: None, treatment: None, sum });
        }
    }

    /// The subjects that `phrase` names. A shared name gives each animal that has it; one that has
    /// left counts only if no present one has that name.
    fn subjects(&self, phrase: &Phrase, text: &str) -> Vec<Subject> {
        let (herd, animals) = (self.animals.herd(), self.animals.records());
        let named = phrase.on(herd, animals, Some(self.on).filter(|on| *on < self.today));
        let mut subjects: Vec<_> =
            named.sure.iter().chain(&named.maybe).copied().map(Subject::Animal).collect();
        for group in named.groups {
            match (&group.stranger, phrase.departed(&group)) {
                (Some(_), rows @ [_, ..]) => {
                    subjects.extend(rows.iter().copied().map(Subject::Animal))
                }
                (Some(name), _) => {
                    subjects.extend(self.strangers(|it| it.stranger.as_ref() == Some(name)))
                }
                (None, _) if group.is_part => {}
                (None, _) => subjects.push(self.as_in_journal(group, text)),
            }
        }
        subjects
    }

    /// The animals and flocks that only the journal knows, each as it was last written.
    fn strangers(&self, is_wanted: impl Fn(&Group) -> bool) -> Vec<Subject> {
        let (mut found, mut seen) = (Vec::new(), HashSet::new());
        for entry in self.entries.loose.iter().rev().map(|&at| &self.entries.all[at]) {
            let groups =
                entry.whom.groups.iter().filter(|it| is_wanted(it) && seen.insert(&it.stranger));
            let text = self.treatment(entry).record.text("animal").unwrap_or_default();
            found.extend(groups.map(|group| Subject::Group(group.clone(), text.into())));
        }
        found
    }

    /// Gives a pen such as "Bucht 4" the species that the journal last had in it.
    fn as_in_journal(&self, mut group: Group, text: &str) -> Subject {
        let known =
            self.entries.loose.iter().rev().flat_map(|&at| &self.entries.all[at].whom.groups);
        if group.pen.is_some() && group.class.species.is_none() {
            group.class.species =
                known.filter(|it| it.pen == group.pen).find_map(|it| it.class.species);
        }
        let name = if text.is_empty() { group.name() } else { text.trim().into() };
        Subject::Group(group, name)
    }
}

fn may_give_milk(species: Option<&str>) -> bool {
    !matches!(species, Some("pig" | "poultry" | "equid"))
}

fn is_milked(animal: &Record) -> Option<bool> {
    animal.get("milked").map(|it| *it == crate::Value::Boolean(true))
}
