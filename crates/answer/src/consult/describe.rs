//! Records and queries in German, for a model to take its words from.

use senn_core::collections::{Choice, Field, Kind};
use senn_core::{Collection, RecordId};
use senn_records::german::day;
use senn_records::{Farm, Filter, Found, Query, Record, Value, Want};
use serde_json::Value as Json;

use super::records::is_withheld;
use crate::wording::format::{self, measure, name};

const VALUE_CHARS: usize = 300;
const EXTRA_COLUMNS: usize = 10;

/// A record, a field to a line.
pub fn record(farm: &Farm, record: &Record) -> String {
    let fields = record.collection.fields().iter().zip(&record.values);
    let fields = fields.filter(|(field, _)| !is_withheld(field.name));
    let known = fields.filter_map(|(field, value)| {
        let text = farm.linked(record, field.name).map(name);
        Some((format::label(field), text.or_else(|| Some(self::value(field, value.as_ref()?)))?))
    });
    // A journal's other columns may hold waiting times.
    let extra = record.extra.iter().filter(|_| record.collection != Collection::WorkItems);
    let extra = extra.take(EXTRA_COLUMNS).map(|(heading, text)| (heading.as_str(), text.clone()));
    let lines = known.chain(extra).map(|(label, text)| format!("\n{label}: {text:.VALUE_CHARS$}"));
    format!("{}{}", record.collection.declaration().singular, lines.collect::<String>())
}

/// What a query asked for and what it found, with the records that it could not judge.
pub fn finding(farm: &Farm, query: &Query, found: &Found) -> String {
    let label = |name: &str| label(query.collection, name);
    let count = match found.records.len() {
        0 => "keine".into(),
        count => count.to_string(),
    };
    let result = match (&query.want, found.sum) {
        (Want::Sum(name), Some(sum)) => {
            let sum = query.collection.field(name).map_or(sum.to_string(), |it| measure(it, sum));
            format!(": {count}; Summe von {}: {sum}", label(name))
        }
        (Want::Earliest(field), _) => {
            format!(" mit dem tiefsten Wert in {}: {count}", label(field))
        }
        (Want::Latest(field), _) => format!(" mit dem höchsten Wert in {}: {count}", label(field)),
        _ => format!(": {count}"),
    };
    let open = found.unknown.iter().map(|(field, count)| {
        format!("\nUnberücksichtigt, da {} leer oder unklar ist: {count}.", label(field))
    });
    let selection = selection(farm, query.collection, &query.filters);
    format!("{selection}{result}.{}", open.collect::<String>())
}

fn selection(farm: &Farm, collection: Collection, filters: &[Filter]) -> String {
    let plural = collection.declaration().plural;
    match filters {
        [] => format!("alle erfassten {plural}"),
        _ => format!("{plural} ({})", conditions(farm, collection, filters, " und ")),
    }
}

fn conditions(farm: &Farm, collection: Collection, filters: &[Filter], joint: &str) -> String {
    let each = filters.iter().map(|filter| condition(farm, collection, filter));
    each.collect::<Vec<_>>().join(joint)
}

fn condition(farm: &Farm, collection: Collection, filter: &Filter) -> String {
    let label = |name: &str| label(collection, name);
    let argument = |name: &str, given: &Json| argument(farm, collection.field(name), given);
    match filter {
        Filter::Is { field, values } => {
            let values: Vec<_> = values.iter().map(|value| argument(field, value)).collect();
            format!("{} ist {}", label(field), values.join(" oder "))
        }
        Filter::Contains { field, text } => format!("{} enthält {}", label(field), quoted(text)),
        Filter::Range { field, gte, lte } => {
            let bounds = [(" ab ", gte), (" bis ", lte)].into_iter().filter_map(|(word, bound)| {
                Some(format!("{word}{}", argument(field, bound.as_ref()?)))
            });
            format!("{}{}", label(field), bounds.collect::<String>())
        }
        Filter::Filled(field) => format!("{} ist ausgefüllt", label(field)),
        Filter::Empty(field) => format!("{} ist leer", label(field)),
        Filter::Words(words) => format!("enthält {}", quoted(words)),
        Filter::Ids(ids) => {
            let known = ids.iter().filter_map(|&id| named(farm, collection, id));
            known.collect::<Vec<_>>().join(" oder ")
        }
        Filter::PresentOn(date) => {
            format!("anwesend am {}", date.parse().map(day).unwrap_or_default())
        }
        Filter::LinksTo { field, filters } => match collection.field(field).map(|it| it.kind) {
            Some(Kind::Link(target)) => {
                format!("{}: {}", label(field), conditions(farm, target, filters, " und "))
            }
            _ => label(field),
        },
        Filter::LinkedFrom { collection, field, filters } => {
            let source = selection(farm, *collection, filters);
            format!("steht als {} in: {source}", self::label(*collection, field))
        }
        Filter::Not(filter) => format!("nicht ({})", condition(farm, collection, filter)),
        Filter::Any(filters) => format!("({})", conditions(farm, collection, filters, " oder ")),
        Filter::All(filters) => format!("({})", conditions(farm, collection, filters, " und ")),
    }
}

fn argument(farm: &Farm, field: Option<&Field>, given: &Json) -> String {
    let text = given.as_str().map_or_else(|| given.to_string(), String::from);
    let Some(field) = field else { return quoted(&text) };
    if let (Kind::Link(target), Ok(id)) = (field.kind, text.parse())
        && let Some(name) = named(farm, target, id)
    {
        return name;
    }
    match Value::parse(field, text.trim()) {
        Some(Value::Text(_)) | None => quoted(&text),
        Some(parsed) => value(field, &parsed),
    }
}

fn value(field: &Field, value: &Value) -> String {
    match *value {
        Value::Choice(name) => field.choice(name).map_or(name, Choice::label).into(),
        Value::Decimal(amount) => measure(field, amount),
        Value::Date(date) => day(date),
        Value::Boolean(flag) => if flag { "ja" } else { "nein" }.into(),
        _ => value.to_string(),
    }
}

fn label(collection: Collection, name: &str) -> String {
    format!("«{}»", collection.field(name).map_or("Geändert am", format::label))
}

/// A model wrote this text and the reply shows it, so it is kept short and to plain words.
fn quoted(text: &str) -> String {
    let is_plain = |letter: &char| letter.is_alphanumeric() || " .-'@".contains(*letter);
    format!("«{}»", text.replace('ß', "ss").chars().filter(is_plain).take(40).collect::<String>())
}

fn named(farm: &Farm, collection: Collection, id: RecordId) -> Option<String> {
    farm.table(collection)?.get(id).map(name)
}
