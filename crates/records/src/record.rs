use std::collections::BTreeMap;

use jiff::civil::Date;
use rust_decimal::Decimal;
use senn_core::collections::{Field, Kind};
use senn_core::{Collection, RecordId, Time};

use crate::source::Author;
use crate::{SourceRow, Value, Values, comparable};

/// Between the parts of a key. No one types it.
const KEY_SEPARATOR: &str = "\u{1f}";

/// One row of a collection.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    /// The collection that it belongs to.
    pub collection: Collection,
    /// Its id.
    pub id: RecordId,
    /// When its values last changed.
    pub updated_at: Time,
    /// Those of the collection's fields.
    pub values: Values,
    /// The columns that belong to no field, by their headings.
    pub extra: BTreeMap<String, String>,
    /// The rows and writes that supply it; none if only imports do.
    pub sources: Vec<SourceRow>,
}

impl Record {
    /// A record of which nothing is known yet.
    pub fn new(collection: Collection, id: RecordId, updated_at: Time) -> Self {
        let values = Values::unknown(collection.fields().len());
        Self { collection, id, updated_at, values, extra: BTreeMap::new(), sources: Vec::new() }
    }

    /// The value of `field`, if the collection has that field and it is filled.
    pub fn get(&self, field: &str) -> Option<&Value> {
        self.values[self.collection.position(field)?].as_ref()
    }

    /// Fills or erases `field`, if the collection has it.
    pub fn set(&mut self, field: &str, value: Option<Value>) {
        if let Some(position) = self.collection.position(field) {
            self.values.set(position, value);
        }
    }

    /// The text of `field`, or the name of its choice.
    pub fn text(&self, field: &str) -> Option<&str> {
        self.get(field)?.text()
    }

    /// The number in `field`.
    pub fn number(&self, field: &str) -> Option<Decimal> {
        self.get(field)?.number()
    }

    /// The day in `field`.
    pub fn date(&self, field: &str) -> Option<Date> {
        self.get(field)?.date()
    }

    /// What it is called.
    pub fn title(&self) -> &str {
        let fields = self.collection.declaration().title;
        fields.iter().find_map(|field| self.text(field)).unwrap_or_default()
    }

    /// The day that it is about, on which its links are read.
    pub fn day(&self) -> Option<Date> {
        self.collection.declaration().dated_by.iter().find_map(|field| self.date(field))
    }

    /// The bytes of all its text, with the headings of `extra`.
    pub(crate) fn text_bytes(&self) -> usize {
        let texts = self.values.iter().flatten().filter_map(Value::text).map(str::len);
        texts.chain(self.extra.iter().map(|(key, text)| key.len() + text.len())).sum()
    }

    /// What makes it the same record in another file.
    pub fn key(&self) -> String {
        let comparable = |name: &&str| {
            Some(comparable(self.collection.field(name)?, &self.get(name)?.to_string()))
        };
        let parts = self.collection.declaration().key.iter();
        let parts = parts.map(|fields| fields.iter().find_map(comparable).unwrap_or_default());
        parts.collect::<Vec<_>>().join(KEY_SEPARATOR)
    }

    /// What a write finds it by: its key, and those that its writers have for it.
    pub(crate) fn handles(&self) -> Vec<String> {
        self.writers().filter_map(Author::handle).chain([self.key()]).collect()
    }

    /// The fields that it cannot be stored without, and lacks.
    pub(crate) fn lacking(&self) -> impl Iterator<Item = &'static Field> {
        let is_needed = |field: &Field| {
            field.required || (field.kind == Kind::EarTag && self.get("name").is_none())
        };
        let fields = self.collection.fields().iter().zip(self.values.iter());
        fields
            .filter(move |(field, value)| is_needed(field) && value.is_none())
            .map(|(field, _)| field)
    }

    /// Whether this animal was on the farm on `day`, as far as its dates tell.
    pub fn was_present_on(&self, day: Date) -> bool {
        let came = self.date("arrival_date").or_else(|| self.date("birth_date"));
        // One that left on an unknown day had left by the import that said so.
        let left = (self.date("departure_date"))
            .or_else(|| (!self.is_present()).then(|| self.updated_at.date_in_zurich()));
        came.is_none_or(|came| came <= day) && left.is_none_or(|left| day <= left)
    }

    /// Whether this work item is a treatment.
    pub(crate) fn is_treatment(&self) -> bool {
        self.text("kind") == Some("treatment")
    }

    /// Whether this animal is on the farm now.
    pub fn is_present(&self) -> bool {
        self.text("status").is_none_or(|status| status == "present")
    }
}
