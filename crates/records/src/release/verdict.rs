//! What one treatment means for one produce, and the verdict that all such grounds add up to.

use jiff::ToSpan;
use jiff::civil::Date;
use senn_core::agent::ReleaseStatus;
use senn_core::withdrawal::Produce;

use super::entries::Entry;
use super::papers::Hint;
use super::terms::Term;
use crate::Record;

/// No milk is delivered for eight days after calving (SR 916.351.021.1, Art. 10 para. 1 g).
pub const COLOSTRUM_DAYS: i32 = 8;
/// After so many days dry without a recorded calving, the calving has probably gone unrecorded. The
/// dry period then no longer blocks; after a dry-off product it leaves a doubt.
pub const LONGEST_DRY_DAYS: i32 = 150;
/// So many days after the dose, that doubt is only mentioned, and no longer changes the status.
const FORGOTTEN_DRY_DAYS: i32 = 365;
/// A treatment that is planned for later than this has no dose yet.
const PLANNED_DAYS: i32 = 30;

/// The verdict on one produce of an animal or a group, on one day.
#[derive(Clone, Debug)]
pub struct Verdict<'a> {
    /// The produce.
    pub produce: Produce,
    pub(super) on: Date,
    /// The blocks that run, the one that ends last first.
    pub(super) blocks: Vec<Block<'a>>,
    /// Of the blocks that are over, the last from a treatment and the last from a calving.
    pub(super) ended: [Option<Block<'a>>; 2],
    pub(super) doubts: Vec<Doubt<'a>>,
    /// A doubt that is too old to count.
    pub(super) mention: Option<Doubt<'a>>,
    /// Her last dose up to `on` that may have withheld it, whether or not its period is known.
    last_dose: Option<Date>,
}

/// A treatment, with its record.
#[derive(Clone, Copy, Debug)]
pub struct Treatment<'a> {
    pub entry: &'a Entry,
    pub record: &'a Record,
}

#[derive(Clone, Copy, Debug)]
pub struct Block<'a> {
    /// The first free day; none while that waits for a calving.
    pub release: Option<Date>,
    pub treatment: Option<Treatment<'a>>,
    pub sum: Sum,
}

/// How a block's release was worked out, which its sentence explains.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sum {
    /// The last dose, plus so many days, plus one.
    Dose(i32),
    /// The journal gives the date.
    Given,
    /// The calving after drying off, plus so many days, plus one.
    Calving(Date, i32),
    /// She is dry since that day, with so many days to come after calving.
    Dry(Option<Date>, Option<i32>),
    /// She has calved on that day.
    Colostrum(Date),
}

#[derive(Clone, Copy, Debug)]
pub enum Doubt<'a> {
    Row(Treatment<'a>, Flaw),
    Note(&'a Hint),
    /// What keeps every animal from being free.
    Farm(&'a str),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    NoPeriod,
    UnassignedPeriod,
    UnreadablePeriod,
    NoDate,
    ReleaseBeforeDose,
    Open,
    NoCalving,
    /// A remark names this later day, from which its period would still run.
    LaterDay(Date),
    /// It may or may not be about her, and blocks until this day if it is.
    UnclearAnimal(Option<Date>),
}

/// What a treatment's effect depends on in the animal.
#[derive(Clone, Copy)]
pub struct Patient<'a> {
    pub calvings: &'a [Date],
    pub may_be_milked: bool,
}

impl<'a> Verdict<'a> {
    pub(super) fn new(produce: Produce, on: Date) -> Self {
        Self {
            produce,
            on,
            blocks: Vec::new(),
            ended: [None; 2],
            doubts: Vec::new(),
            mention: None,
            last_dose: None,
        }
    }

    /// The verdict in a word. A known block comes before any doubt. She is not free since a
    /// release that a later dose has followed: that dose's own release is unknown.
    pub fn status(&self) -> ReleaseStatus {
        match () {
            () if !self.blocks.is_empty() => ReleaseStatus::Blocked,
            () if !self.doubts.is_empty() => ReleaseStatus::Uncertain,
            () if self.ended[0].is_some_and(|it| it.release >= self.last_dose) => {
                ReleaseStatus::Free
            }
            () => ReleaseStatus::NoneRecorded,
        }
    }

    /// The first day on which no known block runs, unless that waits for a calving.
    pub fn free_from(&self) -> Option<Date> {
        match self.blocks.first() {
            Some(block) => block.release,
            None => self
                .ended
                .iter()
                .flatten()
                .filter_map(|it| it.release)
                .max()
                .filter(|_| self.status() == ReleaseStatus::Free),
        }
    }

    /// Whether nothing is in doubt.
    pub fn is_certain(&self) -> bool {
        self.doubts.is_empty()
    }

    /// Whether it is blocked only until she has calved.
    pub fn is_dry(&self) -> bool {
        self.blocks.first().is_some_and(|block| block.release.is_none())
    }

    /// Whether it is blocked or uncertain for a reason of its own, and not only the whole farm's.
    pub fn is_withheld(&self) -> bool {
        !self.blocks.is_empty() || self.doubts.iter().any(|doubt| !matches!(doubt, Doubt::Farm(_)))
    }

    pub(super) fn add_block(&mut self, block: Block<'a>) {
        if block.release.is_none_or(|release| self.on < release) {
            // Of two that end on the same day, the treatment comes first: its sentence says more.
            let end = |it: &Block| (it.release.unwrap_or(Date::MAX), it.treatment.is_some());
            let at = self.blocks.partition_point(|known| end(known) >= end(&block));
            self.blocks.insert(at, block);
            return;
        }
        let last = &mut self.ended[usize::from(block.treatment.is_none())];
        if last.is_none_or(|last| last.release < block.release) {
            *last = Some(block);
        }
    }

    /// Adds a treatment that is surely hers.
    pub(super) fn add_own(&mut self, treatment: Treatment<'a>, patient: Patient) {
        let (block, flaw) = treatment.effect(self.produce, patient, self.on);
        block.into_iter().for_each(|block| self.add_block(block));
        if !treatment.is_nil(self.produce, patient) {
            let doses = [treatment.entry.last_dose, treatment.entry.remarked].into_iter().flatten();
            self.last_dose = self.last_dose.max(doses.filter(|day| *day <= self.on).max());
        }
        let Some(flaw) = flaw else { return };
        if treatment.is_fresh(flaw, self.produce, self.on) {
            self.doubts.push(Doubt::Row(treatment, flaw));
        } else if !matches!(self.mention, Some(Doubt::Row(known, _)) if known.entry.day > treatment.entry.day)
        {
            self.mention = Some(Doubt::Row(treatment, flaw));
        }
    }

    /// Adds a treatment that may be hers, as a doubt that lasts while its block or flaw would.
    pub(super) fn add_possible(&mut self, treatment: Treatment<'a>, patient: Patient) {
        let (block, flaw) = treatment.effect(self.produce, patient, self.on);
        let release = block.and_then(|block| block.release);
        let runs = block.is_some() && release.is_none_or(|release| self.on < release);
        // A row that lacks this period but has others raises no doubt once those are over.
        let is_over = |flaw| {
            flaw == Flaw::NoPeriod
                && treatment.entry.last_release().is_some_and(|last| last <= self.on)
        };
        let is_flawed = flaw.is_some_and(|flaw| {
            flaw != Flaw::NoCalving
                && treatment.is_fresh(flaw, self.produce, self.on)
                && !is_over(flaw)
        });
        if runs || is_flawed {
            self.doubts.push(Doubt::Row(treatment, Flaw::UnclearAnimal(release.filter(|_| runs))));
        }
    }
}

impl<'a> Treatment<'a> {
    /// The block that it sets, whether or not that still runs, and what is wrong with it.
    pub fn effect(
        self,
        produce: Produce,
        patient: Patient,
        on: Date,
    ) -> (Option<Block<'a>>, Option<Flaw>) {
        let entry = self.entry;
        let is_milk = produce == Produce::Milk;
        let terms = self.terms(produce, patient);
        let block = |release, sum| Block { release, treatment: Some(self), sum };
        let dated = terms.clone().filter_map(|term| match term {
            Term::Days(days) => {
                entry.last_dose.map(|_| block(entry.release_by(term), Sum::Dose(days)))
            }
            _ => entry.release_by(term).map(|release| block(Some(release), Sum::Given)),
        });
        let mut latest = dated.max_by_key(|block| (block.release, block.sum != Sum::Given));
        let has = |wanted: fn(Term) -> bool| terms.clone().any(wanted);
        let is_before_dose = |term| matches!(term, Term::From(day) if Some(day) < entry.last_dose);
        let is_nil = self.is_nil(produce, patient);
        let mut flaw = match () {
            () if entry.is_open => Some(Flaw::Open),
            () if is_nil => None,
            () if has(|it| it == Term::Unreadable) && !has(|it| matches!(it, Term::From(_))) => {
                Some(Flaw::UnreadablePeriod)
            }
            () if terms.clone().any(is_before_dose)
                || self
                    .record
                    .date("done_date")
                    .is_some_and(|last| Some(last) < entry.first_dose) =>
            {
                Some(Flaw::ReleaseBeforeDose)
            }
            () if terms.clone().next().is_none() && !entry.unassigned.is_empty() => {
                Some(Flaw::UnassignedPeriod)
            }
            () if terms.clone().next().is_none() => Some(Flaw::NoPeriod),
            () if entry.last_dose.is_none() && !has(|it| matches!(it, Term::From(_))) => {
                Some(Flaw::NoDate)
            }
            () => {
                let runs_from = |day: &Date| {
                    terms
                        .clone()
                        .any(|it| matches!(it, Term::Days(days) if (on - *day).get_days() <= days))
                };
                entry.remarked.filter(runs_from).map(Flaw::LaterDay)
            }
        };
        if is_milk
            && entry.is_dry_off
            && let Some(dose) = entry.last_dose
        {
            let days = terms.clone().filter_map(|term| match term {
                Term::AfterCalving(days) => days,
                Term::Days(days) if !has(|it| matches!(it, Term::AfterCalving(_))) => Some(days),
                _ => None,
            });
            let days = days.max();
            let calved =
                patient.calvings.iter().copied().find(|calved| (dose..=on).contains(calved));
            let dry = match (calved, days) {
                (Some(calved), Some(days)) => Some(block(
                    Some(calved.saturating_add((days + 1).days())),
                    Sum::Calving(calved, days),
                )),
                (Some(calved), None) => {
                    // The doubt counts from the calving, when the milk would first be delivered.
                    let is_recent = on <= calved.saturating_add(doubt_days(produce).days());
                    flaw = flaw
                        .filter(|it| *it == Flaw::Open)
                        .or((is_recent && !has(|it| matches!(it, Term::From(_))))
                            .then_some(Flaw::NoCalving));
                    None
                }
                (None, _) if on <= dose.saturating_add(LONGEST_DRY_DAYS.days()) => {
                    flaw = flaw.filter(|it| *it == Flaw::Open);
                    Some(block(None, Sum::Dry(Some(dose), days)))
                }
                (None, _) => {
                    flaw = flaw.or((!is_nil).then_some(Flaw::NoCalving));
                    None
                }
            };
            latest = dry
                .into_iter()
                .chain(latest)
                .max_by_key(|block| block.release.unwrap_or(Date::MAX));
        }
        (latest, flaw.filter(|_| !is_milk || patient.may_be_milked))
    }

    fn terms(
        self,
        produce: Produce,
        patient: Patient,
    ) -> impl Iterator<Item = Term> + Clone + use<'a> {
        // Where there is no milk, a period that names no produce can only be for the others.
        let takes_unassigned = produce != Produce::Milk && !patient.may_be_milked;
        let unassigned = self.entry.unassigned.iter().copied().filter(move |_| takes_unassigned);
        self.entry.terms(produce).chain(unassigned)
    }

    /// Whether it is known to withhold nothing.
    fn is_nil(self, produce: Produce, patient: Patient) -> bool {
        let (mut terms, unassigned) =
            (self.terms(produce, patient).peekable(), &self.entry.unassigned);
        match terms.peek() {
            Some(_) => terms.all(|it| it == Term::Days(0)),
            None => !unassigned.is_empty() && unassigned.iter().all(|it| *it == Term::Days(0)),
        }
    }

    /// Whether its flaw still makes a verdict uncertain.
    fn is_fresh(self, flaw: Flaw, produce: Produce, on: Date) -> bool {
        let entry = self.entry;
        let within = |days: i32| on <= entry.day.saturating_add(days.days());
        match flaw {
            Flaw::Open => {
                entry.last_dose.is_some() || entry.day <= on.saturating_add(PLANNED_DAYS.days())
            }
            Flaw::NoCalving => within(FORGOTTEN_DRY_DAYS),
            Flaw::NoPeriod => within(doubt_days(produce)),
            _ => within(doubt_days(produce)) || entry.last_release().is_some_and(|last| on < last),
        }
    }
}

/// The days for which a row without a period leaves its animal uncertain.
pub(super) fn doubt_days(produce: Produce) -> i32 {
    match produce {
        Produce::Milk | Produce::Eggs => 90,
        Produce::Meat | Produce::Organs => 180,
    }
}
