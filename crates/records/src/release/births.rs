//! When each animal has given birth or was dried off, from a column, a row or a young one's birth.

use std::collections::HashMap;

use jiff::civil::Date;
use senn_core::text::plain;
use senn_tables::values::date::{self, Orders};

use senn_tables::values::days_in_text::only_day;

use crate::mapping::is_planned;
use crate::{Record, Table};

pub const GAVE_BIRTH: [&str; 9] = [
    "kalbung", "gekalbt", "kalbedat", "abkalb", "lammung", "gelammt", "gitzelt", "ablamm", "velage",
];
const DRY: [&str; 2] = ["trocken", "galt"];
const SAYS_DRY: [&str; 6] =
    ["trocken", "galt", "galtkuh", "galtkuehe", "trockenstehend", "trockengestellt"];

/// Calvings and dryings-off, keyed by the animal's row. Each list is sorted by day.
#[derive(Clone, Debug, Default)]
pub struct Births {
    calved: HashMap<usize, Vec<Date>>,
    dried: HashMap<usize, Vec<Dried>>,
    /// Caches, for each heading in `extra`, whether its column holds births or dryings-off.
    events: HashMap<String, Option<Event>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Dried {
    pub day: Date,
    /// Whether `day` is the day of drying off. If not, a list only calls her dry, and `day` is when
    /// her record last changed.
    pub is_dated: bool,
}

#[derive(Clone, Copy, Debug)]
enum Event {
    Birth,
    Drying,
}

impl Births {
    pub fn of_animals(animals: &Table) -> Self {
        let (mut births, herd) = (Self::default(), animals.herd());
        let family = herd.family(animals.records());
        for (row, animal) in animals.records().iter().enumerate() {
            let own = ["first_calving_date", "last_calving_date"]
                .into_iter()
                .filter_map(|it| animal.date(it));
            own.for_each(|day| births.add_birth(row, day));
            if let Some((mother, born)) = family.mothers[row].zip(herd.traits[row].born) {
                births.add_birth(mother, born);
            }
            births.note_columns(animal, &[row]);
            let mut texts = animal.extra.values().map(String::as_str).chain(animal.text("place"));
            if texts.any(|text| text.len() < 20 && SAYS_DRY.contains(&plain(text).as_str())) {
                let dried = Dried { day: animal.updated_at.date_in_zurich(), is_dated: false };
                births.dried.entry(row).or_default().push(dried);
            }
        }
        births
    }

    /// Notes the births and dryings-off that a work item gives for the animals in `rows`.
    pub fn note_work(&mut self, work: &Record, rows: &[usize]) {
        self.note_columns(work, rows);
        let event = match work.text("kind") {
            Some("calving") => Some(Event::Birth),
            Some("treatment" | "insemination") => None,
            _ => event_of(work.title()),
        };
        if let Some((event, day)) = event.zip(work.date("done_date")) {
            self.add(event, rows, day);
        }
    }

    pub fn sort(&mut self) {
        self.calved.values_mut().for_each(|days| days.sort());
        self.dried.values_mut().for_each(|days| days.sort());
    }

    /// The rows of those that have calved or were dried off, some twice.
    pub fn animals(&self) -> impl Iterator<Item = usize> {
        self.calved.keys().chain(self.dried.keys()).copied()
    }

    pub fn calvings(&self, row: usize) -> &[Date] {
        self.calved.get(&row).map_or(&[], Vec::as_slice)
    }

    pub fn dryings(&self, row: usize) -> &[Dried] {
        self.dried.get(&row).map_or(&[], Vec::as_slice)
    }

    fn note_columns(&mut self, record: &Record, rows: &[usize]) {
        for (heading, text) in record.extra.iter().filter(|_| !rows.is_empty()) {
            if !self.events.contains_key(heading) {
                self.events.insert(heading.clone(), event_of(heading));
            }
            let noted = record.updated_at.date_in_zurich();
            let day = || {
                date::parse(text)
                    .and_then(|it| Orders::default().settle(it))
                    .or_else(|| only_day(text)?.nearest(noted))
            };
            if let Some(Some(event)) = self.events.get(heading).copied()
                && let Some(day) = day()
            {
                self.add(event, rows, day);
            }
        }
    }

    fn add(&mut self, event: Event, rows: &[usize], day: Date) {
        for &row in rows {
            match event {
                Event::Birth => self.add_birth(row, day),
                Event::Drying => {
                    self.dried.entry(row).or_default().push(Dried { day, is_dated: true })
                }
            }
        }
    }

    fn add_birth(&mut self, row: usize, day: Date) {
        self.calved.entry(row).or_default().push(day);
    }
}

fn event_of(text: &str) -> Option<Event> {
    let folded = plain(text);
    let has = |parts: &[&str]| parts.iter().any(|part| folded.contains(part));
    let event = if has(&DRY) { Event::Drying } else { has(&GAVE_BIRTH).then_some(Event::Birth)? };
    (!is_planned(text) && !has(&["box", "bucht", "stall "])).then_some(event)
}
