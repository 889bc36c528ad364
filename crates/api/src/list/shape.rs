//! A list's `fields` and `sort`.

use std::cmp::Ordering;

use senn_core::agent::Record;
use senn_core::{ListQuery, Problem, text};
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// A text is ordered by this much of it, since a cursor holds it.
const KEY_CHARS: usize = 100;

/// Which fields a list shows, and in which order its items come.
pub struct Shape {
    fields: Option<Vec<String>>,
    sort: Option<Sort>,
}

/// An order by one field.
#[derive(Clone, Copy)]
pub struct Sort {
    /// The field.
    pub field: &'static str,
    is_descending: bool,
}

/// Where an item stands in a sorted list: by its value, and then by its id.
#[derive(Serialize, Deserialize)]
pub struct Place(Option<Key>, String);

#[derive(PartialEq, PartialOrd, Serialize, Deserialize)]
#[serde(untagged)]
enum Key {
    Number(f64),
    Text(String),
}

impl Shape {
    /// Takes the two out of a query's filters. Items have the `sortable` fields, and `others`.
    pub fn take(
        query: &mut ListQuery,
        sortable: &[&'static str],
        others: &[&'static str],
    ) -> Result<Self, Problem> {
        let mut take = |argument: &str| match query.filters.remove(argument) {
            None | Some(Value::Null) => Ok(None),
            Some(Value::String(text)) => Ok(Some(text)),
            Some(_) => Err(Problem::invalid(format!("Give {argument} as a string."))),
        };
        let (fields, sort) = (take("fields")?, take("sort")?);
        let find = |argument: &str, name: &str, known: &[&'static str]| {
            known.iter().copied().find(|known| *known == name.trim()).ok_or_else(|| {
                let (name, known) = (text::shorten(name, KEY_CHARS), known.join(", "));
                Problem::invalid(format!("{argument} names no field as '{name}'. Use {known}."))
            })
        };
        let all = [sortable, others].concat();
        let fields = fields.map(|names| {
            names.split(',').map(|name| find("fields", name, &all).map(Into::into)).collect()
        });
        let sort = sort.map(|given| {
            let field = find("sort", given.strip_prefix('-').unwrap_or(&given), sortable)?;
            Ok::<_, Problem>(Sort { field, is_descending: given.starts_with('-') })
        });
        Ok(Self { fields: fields.transpose()?, sort: sort.transpose()? })
    }

    /// The order, if one was asked for.
    pub fn sort(&self) -> Option<Sort> {
        self.sort
    }

    /// The item with its id and the chosen fields.
    pub fn show(&self, mut item: Record) -> Record {
        if let Some(fields) = &self.fields {
            item.retain(|name, _| name == "id" || fields.contains(name));
        }
        item
    }
}

impl Sort {
    /// The items in order, from behind the position `after`. Those without a value come last.
    pub fn arrange<Item>(
        self,
        mut items: Vec<(Place, Item)>,
        after: Option<&str>,
    ) -> Vec<(Place, Item)> {
        if let Some(after) = after.and_then(|after| serde_json::from_str::<Place>(after).ok()) {
            items.retain(|(place, _)| self.compare(place, &after).is_gt());
        }
        items.sort_unstable_by(|(one, _), (other, _)| self.compare(one, other));
        items
    }

    fn compare(self, one: &Place, other: &Place) -> Ordering {
        let by_value = match (&one.0, &other.0) {
            (Some(one), Some(other)) => {
                let order = one.partial_cmp(other).unwrap_or(Ordering::Equal);
                if self.is_descending { order.reverse() } else { order }
            }
            (one, other) => one.is_none().cmp(&other.is_none()),
        };
        by_value.then_with(|| one.1.cmp(&other.1))
    }
}

impl Place {
    /// The place of the item with that value and id.
    pub fn new(value: &Value, id: impl ToString) -> Self {
        let key = match value {
            Value::Number(number) => number.as_f64().map(Key::Number),
            Value::Bool(flag) => Some(Key::Number(u8::from(*flag).into())),
            Value::String(words) => {
                Some(Key::Text(text::fold(words).chars().take(KEY_CHARS).collect()))
            }
            _ => None,
        };
        Self(key, id.to_string())
    }

    /// What a cursor holds of it.
    pub fn position(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }
}
