//! Where a record comes from. Its values are what its sources say, the newest last.

use std::collections::BTreeMap;
use std::sync::Arc;

use jiff::civil::Date;
use senn_core::Collection;
use serde::{Deserialize, Serialize};

use crate::import::inference;
use crate::{Record, Value, comparable};

/// What a row says. A field or key that is not in it stays as it is, and `None` erases one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Patch {
    pub values: BTreeMap<&'static str, Option<Value>>,
    pub extra: BTreeMap<String, Option<String>>,
}

/// A table of an uploaded file, or else the owner's imports.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Origin {
    /// None for the imports.
    pub file_name: Option<String>,
    pub sheet: Option<String>,
    /// Which of its sheet's tables it is, from 0.
    pub nth: usize,
    /// The day that it is as of.
    pub date: Option<Date>,
}

/// One row that supplies a record.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    pub(crate) origin: Arc<Origin>,
    pub(crate) row: Option<u32>,
    /// Whether it stays although its file's newest version lacks it.
    pub(crate) is_former: bool,
    pub(crate) said: Said,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Said {
    /// The record's values, but for those that only follow from others: a bit for each field. Most
    /// records have one source, and are so not kept twice.
    Same(u32),
    Own(Box<Patch>),
}

impl Patch {
    pub fn get(&self, field: &str) -> Option<&Value> {
        self.values.get(field)?.as_ref()
    }

    /// Fills `field`, unless it is filled.
    pub fn fill(&mut self, field: &'static str, value: Value) {
        self.values.entry(field).or_default().get_or_insert(value);
    }

    /// Applies it to `record`, with all that follows.
    pub fn apply(&self, record: &mut Record) {
        let arrivals = inference::Arrivals::of(record, self);
        for (field, value) in &self.values {
            // A list that spaces its tags in another way changes no animal.
            let tag = |value: Option<&Value>| {
                Some(comparable(record.collection.field(field)?, value?.text()?))
            };
            if *field != "ear_tag" || tag(value.as_ref()) != tag(record.get(field)) {
                record.set(field, value.clone());
            }
        }
        for (key, text) in &self.extra {
            match text {
                Some(text) => record.extra.insert(key.clone(), text.clone()),
                None => record.extra.remove(key),
            };
        }
        inference::infer(record, arrivals, self);
    }
}

impl Origin {
    pub fn is_of(&self, file_name: &str) -> bool {
        self.file_name.as_deref() == Some(file_name)
    }

    /// Whether both are the same table, in whatever version.
    pub fn is_table(&self, other: &Self) -> bool {
        (&self.file_name, &self.sheet, self.nth) == (&other.file_name, &other.sheet, other.nth)
    }
}

impl Source {
    pub(crate) fn new(origin: Arc<Origin>, row: Option<u32>, patch: Patch) -> Self {
        Self { origin, row, is_former: false, said: Said::Own(Box::new(patch)) }
    }

    pub(crate) fn patch(&mut self) -> Option<&mut Patch> {
        let Said::Own(patch) = &mut self.said else { return None };
        Some(patch)
    }
}

impl Record {
    /// Its sources, each with all that it says. One without any is the imports' alone.
    pub(crate) fn spelt_sources(&self) -> Vec<Source> {
        if self.sources.is_empty() {
            let origin =
                Origin { date: Some(self.updated_at.date_in_zurich()), ..Origin::default() };
            return vec![Source::new(
                Arc::new(origin),
                None,
                self.patch_without(inference::defaults(self)),
            )];
        }
        let spelt = |source: &Source| match source.said {
            Said::Same(implied) => {
                Source { said: Said::Own(Box::new(self.patch_without(implied))), ..source.clone() }
            }
            Said::Own(_) => source.clone(),
        };
        self.sources.iter().map(spelt).collect()
    }

    /// Makes it what `sources`, which are spelt out, say: by the file's own date and then its name.
    pub(crate) fn resettle(&mut self, mut sources: Vec<Source>) {
        let rank = |source: &Source| {
            let Origin { file_name, sheet, nth, date } = Origin::clone(&source.origin);
            (date, file_name.is_none(), file_name, sheet, nth)
        };
        sources.sort_by_cached_key(rank);
        let mut settled = Self::new(self.collection, self.id, self.updated_at);
        for patch in sources.iter_mut().filter_map(Source::patch) {
            let earlier = lasting(&settled);
            patch.apply(&mut settled);
            for (position, value) in earlier {
                settled.values[position] = settled.values[position].take().max(Some(value));
            }
        }
        if let [only] = &mut sources[..] {
            let is_implied = |name| only.patch().is_some_and(|patch| patch.get(name).is_none());
            let fields = self.collection.fields().iter().map(|field| field.name).map(is_implied);
            only.said = Said::Same(
                fields.zip(0..).map(|(is_implied, at)| u32::from(is_implied) << at).sum(),
            );
            sources.retain(|only| only.origin.file_name.is_some());
        }
        *self = Self { sources, ..settled };
    }

    /// Whether both have the same values.
    pub(crate) fn reads_like(&self, other: &Self) -> bool {
        (&self.values, &self.extra) == (&other.values, &other.extra)
    }

    /// Whether they have them from the same rows too, wherever those now stand.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        let is_same = |(one, other): (&Source, &Source)| {
            one.origin.is_table(&other.origin)
                && (one.is_former, &one.said) == (other.is_former, &other.said)
        };
        self.reads_like(other)
            && self.sources.len() == other.sources.len()
            && self.sources.iter().zip(&other.sources).all(is_same)
    }

    fn patch_without(&self, implied: u32) -> Patch {
        let fields = self.collection.fields().iter().zip(&self.values).zip(0..);
        let said = fields.filter(|((_, value), at)| value.is_some() && implied & (1 << at) == 0);
        Patch {
            values: said.map(|((field, value), _)| (field.name, value.clone())).collect(),
            extra: self.extra.iter().map(|(key, text)| (key.clone(), Some(text.clone()))).collect(),
        }
    }
}

/// What no other source makes smaller: of two releases, the later holds.
fn lasting(record: &Record) -> Vec<(usize, Value)> {
    let is_treatment =
        record.collection == Collection::WorkItems && record.text("kind") == Some("treatment");
    let is_lasting = |name: &str| {
        name.ends_with("_release_date")
            || name.ends_with("_withdrawal_days")
            || name == "last_calving_date"
            || (is_treatment && name == "done_date")
    };
    let fields = record.collection.fields().iter().zip(&record.values).enumerate();
    fields
        .filter(|(_, (field, _))| is_lasting(field.name))
        .filter_map(|(at, (_, value))| Some((at, value.clone()?)))
        .collect()
}
