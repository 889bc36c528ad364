//! Which record each row is about. Rows are matched by their content, in passes from the surest
//! match to the loosest.

use std::collections::{HashMap, HashSet};

use senn_core::Collection;
use senn_core::collections::Kind;
use senn_core::text::{digits, plain};

use crate::links::unordered;
use crate::{Farm, Record, comparable};

/// A date that differs by more days than this is no correction, but another event.
const LONGEST_SLIP: i32 = 45;

/// The state of matching rows, each read as a record of its own, to stored records.
pub struct Matching<'a> {
    pub farm: &'a Farm,
    pub rows: &'a [Record],
    pub records: &'a [Record],
    /// For each row, its place among the records.
    pub places: Vec<Option<usize>>,
    taken: HashSet<usize>,
}

impl<'a> Matching<'a> {
    pub fn new(farm: &'a Farm, rows: &'a [Record], records: &'a [Record]) -> Self {
        Self { farm, rows, records, places: vec![None; rows.len()], taken: HashSet::new() }
    }

    pub fn assign(&mut self, row: usize, place: usize) {
        self.places[row] = Some(place);
        self.taken.insert(place);
    }

    /// Matches rows to the same records `among` those stored, however their links are written.
    pub fn same(&mut self, among: &[usize]) {
        let Some(collection) = self.rows.first().map(|row| row.collection) else { return };
        let content = |record: &Record| Some(format!("{:?}{:?}", record.values, record.extra));
        if has_equal_keys(self.rows) {
            self.pass(among, content, |_, _| true, false);
        }
        self.pass(among, |record| Some(record.key()), |_, _| true, false);
        let farm = self.farm;
        match collection {
            Collection::Animals => {
                self.pass(among, |it| Some(unordered(it.text("name")?)), may_be_one_animal, true)
            }
            Collection::Contacts => self.pass(
                among,
                |it| Some(unordered(it.title())),
                |one, other| agree(one, other, "organization"),
                true,
            ),
            Collection::Places => {
                self.pass(among, |it| Some(unordered(it.title())), |_, _| true, true)
            }
            _ => {
                self.pass(
                    among,
                    |record| Some(parts(record, Some(farm)).join("\u{1f}")),
                    |_, _| true,
                    false,
                );
                self.pass(
                    among,
                    |record| Some(parts(record, None).join("\u{1f}")),
                    have_fitting_links,
                    true,
                );
                self.written_treatments(among);
            }
        }
    }

    /// Matches treatments that an agent or the owner wrote directly. The journal's file may word
    /// the reason differently, so they are matched by animal, drug, and day of the first or last
    /// dose.
    fn written_treatments(&mut self, among: &[usize]) {
        let (farm, records) = (self.farm, self.records);
        let is_written = |place: &usize| records[*place].writers().next().is_some();
        let written: Vec<_> = among.iter().copied().filter(is_written).collect();
        for days in [["done_date"; 2], ["first_dose_date", "done_date"]] {
            let key = |record: &Record| {
                let product = plain(record.text("product").filter(|_| record.is_treatment())?);
                let drug = product.split(|it: char| !it.is_alphanumeric()).next()?;
                let animal = match farm.linked(record, "animal") {
                    Some(animal) => animal.id.to_string(),
                    None => unordered(record.text("animal")?),
                };
                Some(format!("{animal} {drug} {}", days.iter().find_map(|it| record.date(it))?))
            };
            if !written.is_empty() {
                self.pass(&written, key, |_, _| true, false);
            }
        }
    }

    /// Matches an open task whose date has moved.
    pub fn moved(&mut self, among: &[usize]) {
        let farm = self.farm;
        let undated = |record: &Record| {
            let parts = parts(record, Some(farm));
            (record.collection == Collection::WorkItems)
                .then(|| parts[..parts.len() - 1].join("\u{1f}"))
        };
        let is_open = |record: &Record| {
            record.get("done_date").is_none()
                && !matches!(record.text("status"), Some("done" | "cancelled"))
        };
        self.pass(
            among,
            undated,
            |row, stored| is_open(stored) && (row.get("due_date").is_some() || is_open(row)),
            true,
        );
    }

    /// Matches rows that differ from a record in one part of the key, as after a cell was
    /// corrected. The date may be that part only if the file's other rows mostly match too:
    /// `is_continued`.
    pub fn corrected(&mut self, among: &[usize], is_continued: bool) {
        let (farm, count) = (self.farm, self.rows.first().map_or(0, |row| parts(row, None).len()));
        for blanked in 0..count {
            let key = |record: &Record| {
                let mut parts = parts(record, Some(farm));
                parts.remove(blanked);
                let rest = if parts.iter().filter(|part| !part.is_empty()).count() < 2 {
                    others(record)?
                } else {
                    String::new()
                };
                Some(parts.join("\u{1f}") + &rest)
            };
            let is_slip = |row: &Record, stored: &Record| match (row.day(), stored.day()) {
                (Some(one), Some(other))
                    if one != other && row.collection != Collection::Animals =>
                {
                    let is_year = (one.month(), one.day()) == (other.month(), other.day());
                    is_continued && (is_year || (one - other).get_days().abs() <= LONGEST_SLIP)
                }
                _ => true,
            };
            self.pass(among, key, is_slip, true);
        }
    }

    /// Pairs unmatched rows and records that have the same `key`, in their order. With
    /// `only_unique`, a key must have exactly one row, and one record that `accepts` allows.
    fn pass(
        &mut self,
        among: &[usize],
        key: impl Fn(&Record) -> Option<String>,
        accepts: impl Fn(&Record, &Record) -> bool,
        only_unique: bool,
    ) {
        if among.is_empty() {
            return;
        }
        let mut buckets: HashMap<String, (Vec<usize>, Vec<usize>)> = HashMap::new();
        for row in (0..self.rows.len()).filter(|&row| self.places[row].is_none()) {
            key(&self.rows[row])
                .into_iter()
                .for_each(|key| buckets.entry(key).or_default().0.push(row));
        }
        if buckets.is_empty() {
            return;
        }
        for &place in among.iter().filter(|place| !self.taken.contains(place)) {
            let bucket = key(&self.records[place]).and_then(|key| buckets.get_mut(&key));
            bucket.into_iter().for_each(|(_, places)| places.push(place));
        }
        for (rows, mut places) in buckets.into_values() {
            if only_unique {
                places.retain(|&place| {
                    rows.len() == 1 && accepts(&self.rows[rows[0]], &self.records[place])
                });
                places.truncate(if places.len() == 1 { 1 } else { 0 });
            }
            rows.into_iter().zip(places).for_each(|(row, place)| self.assign(row, place));
        }
    }
}

fn has_equal_keys(rows: &[Record]) -> bool {
    let mut keys = HashSet::new();
    !rows.iter().all(|row| keys.insert(row.key()))
}

/// The parts of a record's key. With `farm`, a link stands for its target's id; without, for its
/// words without digits.
fn parts(record: &Record, farm: Option<&Farm>) -> Vec<String> {
    let part = |name: &&str| {
        // A course of treatment keeps its first day while its last moves on.
        let value =
            record.get("first_dose_date").filter(|_| *name == "done_date").or(record.get(name))?;
        let (field, text) = (record.collection.field(name)?, value.to_string());
        Some(match (field.kind, farm) {
            (Kind::Link(_), Some(farm)) => farm
                .linked(record, name)
                .map_or_else(|| comparable(field, &text), |it| it.id.to_string()),
            (Kind::Link(_), None) => {
                unordered(&text.replace(|it: char| it.is_ascii_digit(), " ").replace("CH", " "))
            }
            _ => comparable(field, &text),
        })
    };
    let key = record.collection.declaration().key.iter();
    key.map(|fields| fields.iter().find_map(part).unwrap_or_default()).collect()
}

/// Its values outside the key, without choices and flags, which too many records share. None if it
/// has no others.
fn others(record: &Record) -> Option<String> {
    let key = record.collection.declaration().key;
    let is_key = |name| key.iter().any(|part| part[0] == name);
    let fields = record.collection.fields().iter().zip(record.values.iter());
    let telling = fields.filter(|(field, _)| {
        !is_key(field.name) && !matches!(field.kind, Kind::Choice(_) | Kind::Boolean)
    });
    let values: Vec<_> =
        telling.filter_map(|(_, value)| Some(value.as_ref()?.to_string())).collect();
    (!values.is_empty()).then(|| values.join("\u{1f}"))
}

/// "Flora 4150" may be "Flora", but "Bucht 1" is not "Bucht 2".
fn have_fitting_links(one: &Record, other: &Record) -> bool {
    let links = one.collection.fields().iter().filter(|field| matches!(field.kind, Kind::Link(_)));
    links.map(|field| [one, other].map(|it| it.text(field.name).unwrap_or_default())).all(|texts| {
        let [own, theirs] = texts.map(digits);
        let has_words = texts.iter().all(|text| text.contains(char::is_lowercase))
            && texts.iter().all(|it| crate::links::pen_in(it).is_none());
        own == theirs || (has_words && (own.contains(&theirs) || theirs.contains(&own)))
    })
}

/// Namesakes are one animal only if one of them lacks her tag, or has only a part of it.
fn may_be_one_animal(one: &Record, other: &Record) -> bool {
    let [own, theirs] = [one, other].map(|it| digits(it.text("ear_tag").unwrap_or_default()));
    (own.contains(&theirs) || theirs.contains(&own))
        && ["birth_date", "species", "sex"].iter().all(|it| agree(one, other, it))
        && (one.is_present() == other.is_present()
            || one.get("birth_date").is_some() && other.get("birth_date").is_some())
}

fn agree(one: &Record, other: &Record, field: &str) -> bool {
    let spelt = |record: &Record| record.get(field).map(|value| unordered(&value.to_string()));
    spelt(one).zip(spelt(other)).is_none_or(|(own, theirs)| own == theirs)
}
