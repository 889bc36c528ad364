//! The work items that are treatments, read once for all questions.

use std::collections::HashMap;

use jiff::ToSpan;
use jiff::civil::Date;
use senn_core::Collection;
use senn_core::text::plain;
use senn_core::withdrawal::Produce;
use senn_german::sentences;
use senn_tables::values::days_in_text::days_in;

use super::births::Births;
use super::holds::Hold;
use super::terms::{Heading, Term};
use crate::links::classes::ClassWord;
use crate::links::{Group, Named, Phrase};
use crate::mapping::{is_planned, topic};
use crate::{Record, Table};

/// Parts of the words for drying off, and the names and marks of products for it.
const DRY_OFF: &str = "trockenst trockengest galtst trockenschutz tarissement asciutta \
    cepravin orbeninextra orbeseal benestermycin ubrostar";
const DRY_OFF_MARKS: [&str; 5] = ["dc", "dry", "ts", "trocken", "galt"];

/// A date in a remark counts as a possible further dose only within so many days of the last one.
const REMARKED_DAYS: i32 = 45;

/// A farm's treatments, by the animals that they concern.
#[derive(Debug, Default)]
pub struct Entries {
    pub all: Vec<Entry>,
    /// For each row of the animals, the entries that name her.
    pub by_animal: HashMap<usize, Vec<usize>>,
    /// For each row of the animals, the work items of any kind that name her.
    pub naming: HashMap<usize, Vec<Place>>,
    /// The entries that name a group, or an animal that is in no list.
    pub loose: Vec<usize>,
    pub births: Births,
    /// Whether any entry has a period for milk.
    pub mentions_milk: bool,
    /// Whether the owner has supplied any treatment. Agents' treatments alone do not count as a
    /// journal, since others may be missing.
    pub has_owners_row: bool,
}

/// Where an entry's record is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    Row(usize),
    Hold(usize),
}

#[derive(Debug)]
pub struct Entry {
    pub place: Place,
    pub whom: Named,
    pub first_dose: Option<Date>,
    pub last_dose: Option<Date>,
    /// The day from which its periods count: the last dose, else the due date, else `latest_day`.
    pub day: Date,
    /// Its periods and release dates, indexed by `Produce`.
    pub terms: [Vec<Term>; 4],
    /// Periods that name no produce, as under a bare "Absetzfrist".
    pub unassigned: Vec<Term>,
    pub is_open: bool,
    pub is_dry_off: bool,
    /// A day after the last dose that its remarks name, such as that of a further dose.
    pub remarked: Option<Date>,
}

/// Caches what each heading in `extra` says about withdrawal.
#[derive(Default)]
struct Headings<'a>(HashMap<&'a str, Option<Heading>>);

impl Entries {
    pub fn of(work: &Table, animals: &Table) -> Self {
        Self::read(work, animals, animals.births().clone())
    }

    /// Like `of`, but without the calvings in the animals' records. For callers that need only the
    /// animals that each entry names.
    pub fn without_herd(work: &Table, animals: &Table) -> Self {
        Self::read(work, animals, Births::default())
    }

    fn read(work: &Table, animals: &Table, births: Births) -> Self {
        let (herd, herd_records) = (animals.herd(), animals.records());
        let mut entries = Self { births, ..Self::default() };
        let (mut phrases, mut headings) = (HashMap::new(), Headings::default());
        let rows =
            work.records().iter().enumerate().map(|(row, record)| (Place::Row(row), record, None));
        let holds =
            work.holds().iter().enumerate().map(|(at, it)| (Place::Hold(at), &it.record, Some(it)));
        for (place, record, hold) in rows.chain(holds) {
            let entry = Entry::read(place, record, &mut headings);
            let text = record.text("animal").unwrap_or_default();
            if entry.is_none() && text.is_empty() {
                continue;
            }
            let species = record
                .text("species")
                .and_then(|text| ClassWord::all_in(text).pop()?.class.species);
            let whom = match hold.and_then(|hold: &Hold| hold.pinned(animals)) {
                Some(pinned) => pinned,
                None => {
                    let phrase = phrases.entry(text).or_insert_with(|| Phrase::of_cell(herd, text));
                    phrase.on(herd, herd_records, record.day()).of_species(species, herd)
                }
            };
            for animal in whom.sure.iter().chain(&whom.maybe) {
                entries.naming.entry(*animal).or_default().push(place);
            }
            if hold.is_none() {
                entries.births.note_work(record, &whom.sure);
                entries.has_owners_row =
                    entries.has_owners_row || (entry.is_some() && record.is_owners_treatment());
            }
            entry.into_iter().for_each(|entry| entries.add(Entry { whom: whom.clone(), ..entry }));
        }
        entries.births.sort();
        entries
    }

    fn add(&mut self, entry: Entry) {
        for row in entry.whom.sure.iter().chain(&entry.whom.maybe) {
            self.by_animal.entry(*row).or_default().push(self.all.len());
        }
        self.loose.extend((!entry.whom.groups.is_empty()).then_some(self.all.len()));
        self.mentions_milk |= !entry.terms[Produce::Milk as usize].is_empty();
        self.all.push(entry);
    }
}

impl Entry {
    /// None unless the record is a treatment. A release date or a withdrawal period makes any row
    /// one. Sprays have waiting periods too, so a period in `extra` counts only if the row has the
    /// kind `treatment` or names an animal. A cancelled treatment counts only if a dose was given.
    fn read<'a>(place: Place, record: &'a Record, headings: &mut Headings<'a>) -> Option<Self> {
        let mut terms = Produce::ALL.map(|produce| {
            let days =
                record.number(produce.days_field()).and_then(|days| i32::try_from(days).ok());
            let from = record.date(produce.date_field()).map(Term::From);
            days.map(Term::Days).into_iter().chain(from).collect::<Vec<_>>()
        });
        let (is_called_one, mut unassigned) =
            (record.text("kind") == Some("treatment"), Vec::new());
        for (heading, cell) in &record.extra {
            let heading = headings.0.entry(heading).or_insert_with(|| Heading::of(heading));
            let counts =
                |it: &&Heading| is_called_one || (it.is_explicit && record.get("animal").is_some());
            for (produce, term) in
                heading.as_ref().filter(counts).map(|it| it.read(cell)).unwrap_or_default()
            {
                produce.map_or(&mut unassigned, |produce| &mut terms[produce as usize]).push(term);
            }
        }
        let withholds =
            terms.iter().flatten().chain(&unassigned).any(|term| *term != Term::Days(0));
        let (first, last) = (record.date("first_dose_date"), record.date("done_date"));
        let is_undone = record.text("status") == Some("cancelled") && first.or(last).is_none();
        if !(is_called_one || withholds) || is_undone {
            return None;
        }
        let after_calving =
            terms[Produce::Milk as usize].iter().any(|it| matches!(it, Term::AfterCalving(_)));
        let last_dose = last.max(first);
        Some(Self {
            place,
            whom: Named::default(),
            first_dose: first.or(last).or(record.date("due_date")),
            last_dose,
            day: last_dose.or(record.date("due_date")).unwrap_or_else(|| latest_day(record)),
            terms,
            unassigned,
            is_open: matches!(record.text("status"), Some("open" | "in_progress")),
            is_dry_off: after_calving || is_dry_off(record),
            remarked: last_dose.and_then(|dose| remarked(record, dose, headings)),
        })
    }

    /// The terms that hold for `produce`. Organs follow meat, and are never free before it.
    pub fn terms(&self, produce: Produce) -> impl Iterator<Item = Term> + Clone {
        let meat =
            self.terms[Produce::Meat as usize].iter().filter(move |_| produce == Produce::Organs);
        self.terms[produce as usize].iter().chain(meat).copied()
    }

    /// The first free day by `term`, for a dose on its day.
    pub fn release_by(&self, term: Term) -> Option<Date> {
        match term {
            Term::Days(days) => {
                Some(self.day.saturating_add((i64::from(days) + 1).min(100_000).days()))
            }
            Term::From(day) => Some(day),
            Term::AfterCalving(_) | Term::Unreadable => None,
        }
    }

    /// Whether `release` is later than `day`, and later than the day after the dose. An agent may
    /// replace a doubt only by such a block: a period that is over, or of 0 days, would free the
    /// animal.
    pub fn withholds_until(&self, release: Date, day: Date) -> bool {
        release > day.max(self.day.saturating_add(1.day()))
    }

    /// The last of the days that any of its terms gives.
    pub fn last_release(&self) -> Option<Date> {
        self.terms
            .iter()
            .flatten()
            .chain(&self.unassigned)
            .filter_map(|it| self.release_by(*it))
            .max()
    }
}

/// The latest day on which an undated dose can have been given: the day on which its record last
/// changed, or a later one in its other cells.
fn latest_day(record: &Record) -> Date {
    let noted = record.updated_at.date_in_zurich();
    let days =
        record.extra.values().flat_map(|text| days_in(text)).filter_map(|day| day.nearest(noted));
    days.fold(noted, Date::max)
}

fn remarked(record: &Record, dose: Date, headings: &Headings) -> Option<Date> {
    let is_about_else = |text: &str| {
        is_planned(text) || topic(text, &[((), "kontroll kalb bezahl visum")]).is_some()
    };
    let is_remark = |(heading, text): &(&String, &String)| {
        headings.0.get(heading.as_str()).is_none_or(Option::is_none)
            && text.contains('.')
            && !is_about_else(heading)
    };
    // "Nochmals am 2.1., Kontrolle am 9.1." tells of a dose in one of its parts.
    let remarks = record.extra.iter().filter(is_remark).flat_map(|(_, it)| sentences(it));
    let remarks = remarks.flat_map(|it| it.split([',', ';', '\n']));
    let days = remarks
        .filter(|part| !is_about_else(part))
        .chain(record.text("quantity"))
        .flat_map(days_in)
        .filter_map(|day| day.nearest(dose));
    days.filter(|day| (1..=REMARKED_DAYS).contains(&(*day - dose).get_days())).max()
}

fn is_dry_off(record: &Record) -> bool {
    [record.text("title"), record.text("product")].into_iter().flatten().map(plain).any(|text| {
        let mut words = text.split(|letter: char| !letter.is_alphanumeric());
        let joined = text.replace(' ', "");
        DRY_OFF.split_whitespace().any(|part| joined.contains(part))
            || words.any(|it| DRY_OFF_MARKS.contains(&it))
    })
}

impl Record {
    /// Whether the release rule takes it for a treatment, whatever its kind.
    pub(crate) fn counts_as_treatment(&self) -> bool {
        self.collection == Collection::WorkItems
            && Entry::read(Place::Row(0), self, &mut Headings::default()).is_some()
    }
}

impl Named {
    /// Narrows it to the journal's `species`: in a journal for pigs, "Berta" is the sow if a cow
    /// has that name too.
    fn of_species(mut self, species: Option<&'static str>, herd: &crate::links::Herd) -> Self {
        let Some(species) = species else {
            for group in &mut self.groups {
                group.class.species =
                    group.class.species.or_else(|| herd.species_in(group.pen.as_deref()?));
            }
            return self;
        };
        let fits = |row: &usize| herd.traits[*row].class.species.is_none_or(|own| own == species);
        if self.maybe.iter().any(fits) {
            self.maybe.retain(fits);
            if self.maybe.len() == 1 {
                self.sure.append(&mut self.maybe);
            }
        }
        // Only animals of another species match, so it may mean an unlisted one with the same name
        // or number.
        if !self.sure.iter().chain(&self.maybe).all(fits) {
            self.groups.push(Group { is_part: true, ..Group::default() });
        }
        for group in &mut self.groups {
            group.class.species.get_or_insert(species);
        }
        self
    }
}
