//! What a write says: an agent's JSON, or the owner's text.

use std::collections::BTreeMap;

use rust_decimal::Decimal;
use senn_core::agent::Record as Json;
use senn_core::collections::{Field, Kind};
use senn_core::text::shorten;
use senn_core::{Collection, Problem, limits, messages};
use senn_tables::EXTRA_PREFIX;
use senn_tables::values::date::{self, Orders};
use senn_tables::values::{boolean, number};
use serde_json::Value as Given;

use crate::Value;
use crate::source::Patch;

/// A day outside these years is a typing error, which could end a block early or never.
const YEARS: std::ops::Range<i16> = 1900..2200;

/// Each value must have its field's type. Null clears a field.
pub fn of_json(collection: Collection, fields: &Json) -> Result<Patch, Problem> {
    let mut patch = Patch::default();
    for (name, given) in fields {
        if let ("extra", Given::Object(columns)) = (name.as_str(), given) {
            for (heading, cell) in columns {
                let text = if cell.is_null() { Some("") } else { cell.as_str() };
                let text =
                    text.ok_or_else(|| Problem::invalid("Give each value of extra as text."));
                add_extra(&mut patch, heading, text?)?;
            }
            continue;
        }
        let field = field(collection, name)?;
        let value = match (field.kind, given) {
            (_, Given::Null) => None,
            (Kind::Decimal | Kind::Integer, Given::Number(number)) => {
                let digits = number.as_f64().filter(|_| number.is_f64()).map(|it| it.to_string());
                Some(read(field, &digits.unwrap_or_else(|| number.to_string()))?)
            }
            (Kind::Boolean, Given::Bool(flag)) => Some(Value::Boolean(*flag)),
            (Kind::Choice(_) | Kind::Date, Given::String(text)) => Some(read(field, text)?),
            (Kind::Text | Kind::EarTag | Kind::Link(_) | Kind::Document, Given::String(text)) => {
                filled(name, text)?.map(Value::Text)
            }
            _ => return Err(unfit(field)),
        };
        patch.values.insert(field.name, value);
    }
    Ok(patch)
}

/// Days, numbers and yes or no may be written as in a Swiss list. Empty text clears a field.
pub fn of_texts(
    collection: Collection,
    texts: &BTreeMap<String, String>,
) -> Result<Patch, Problem> {
    let mut patch = Patch::default();
    for (name, text) in texts {
        if let Some(heading) = name.strip_prefix(EXTRA_PREFIX) {
            add_extra(&mut patch, heading, text)?;
            continue;
        }
        let field = field(collection, name)?;
        let read = |text: String| {
            let usual = match field.kind {
                Kind::Date => date::parse(&text)
                    .filter(|it| !matches!(it, date::Written::Serial(_)))
                    .and_then(|it| Orders::default().settle(it))
                    .map(|day| day.to_string()),
                Kind::Boolean => boolean(&text).map(|flag| flag.to_string()),
                Kind::Decimal | Kind::Integer => Some(text.replace(['\'', '’'], "")),
                _ => None,
            };
            read(field, &usual.unwrap_or(text))
        };
        patch.values.insert(field.name, filled(name, text)?.map(read).transpose()?);
    }
    Ok(patch)
}

fn field(collection: Collection, name: &str) -> Result<&'static Field, Problem> {
    collection.field(name).ok_or_else(|| {
        let known: Vec<_> = collection.fields().iter().map(|field| field.name).collect();
        Problem::invalid(format!(
            "This field cannot be written to {collection}: {}. Use {}, or put text under a heading in extra.",
            shorten(name, 60),
            known.join(", ")
        ))
    })
}

fn add_extra(patch: &mut Patch, heading: &str, text: &str) -> Result<(), Problem> {
    let heading = Problem::unless_filled("A heading in extra", heading, limits::NAME_CHARS)?;
    patch.extra.insert(heading.trim().into(), filled("A value in extra", text)?);
    if patch.extra.len() > limits::WRITTEN_EXTRAS {
        let most = limits::WRITTEN_EXTRAS;
        return Err(Problem::invalid(format!("A write takes {most} headings in extra at most.")));
    }
    Ok(())
}

fn filled(name: &str, text: &str) -> Result<Option<String>, Problem> {
    if text.chars().count() > limits::WRITTEN_CHARS {
        let most = limits::WRITTEN_CHARS;
        let detail = messages::long_value(name, most);
        return Err(Problem::invalid(detail));
    }
    Ok(Some(text.trim()).filter(|text| !text.is_empty()).map(String::from))
}

fn read(field: &Field, text: &str) -> Result<Value, Problem> {
    let value = match field.kind {
        Kind::Decimal | Kind::Integer if !is_within_bounds(field, text) => None,
        Kind::Decimal => {
            Decimal::from_str_radix(text, 10).ok().and_then(number::bounded).map(Value::Decimal)
        }
        _ => Value::parse(field, text),
    };
    match value.ok_or_else(|| unfit(field))? {
        Value::Date(day) if !YEARS.contains(&day.year()) => {
            Err(Problem::invalid(messages::distant_day(field.name, day)))
        }
        value => Ok(value),
    }
}

/// It judges the number before it is rounded, as the JSON schema does.
fn is_within_bounds(field: &Field, text: &str) -> bool {
    let (least, most) = field.written_bounds();
    text.parse().is_ok_and(|number: f64| (least as f64..=most as f64).contains(&number))
}

fn unfit(field: &Field) -> Problem {
    let (least, most) = field.written_bounds();
    let wanted = match field.kind {
        Kind::Text | Kind::EarTag | Kind::Document => "text".into(),
        Kind::Link(_) => "text, such as a name".into(),
        Kind::Choice(choices) => {
            format!("one of {}", Vec::from_iter(choices.iter().map(|it| it.name)).join(", "))
        }
        Kind::Decimal => format!("a number like 1250.50, from {least} to {most}"),
        Kind::Integer => format!("a whole number from {least} to {most}"),
        Kind::Date => "a day like 2027-03-31".into(),
        Kind::Boolean => "true or false".into(),
    };
    Problem::invalid(messages::unfit_value(field.name, wanted))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn area(given: f64) -> Result<Option<Value>, Problem> {
        let fields = Json::from_iter([("area_ares".into(), json!(given))]);
        Ok(of_json(Collection::Places, &fields)?.values.remove("area_ares").flatten())
    }

    #[test]
    fn a_number_is_rounded_as_in_a_file() {
        let cases = [
            (0.1 + 0.2 - 0.3, "0"),
            (f64::MIN_POSITIVE, "0"),
            (-0.0, "0"),
            (0.1 + 0.2, "0.3"),
            (1.234_567_890_123_456_7e-7, "0.0000001235"),
            (1.234_567_890_123_456_7e-20, "0"),
            (1e15, "1000000000000000"),
        ];
        for (given, kept) in cases {
            let Some(Value::Decimal(number)) = area(given).unwrap() else { panic!("{given}") };
            assert_eq!(number.to_string(), kept);
        }
    }

    #[test]
    fn a_refusal_names_the_bounds() {
        for beyond in [-1.0, -f64::MIN_POSITIVE, 1e15 + 1.0, 2e90] {
            assert!(area(beyond).unwrap_err().detail.contains("from 0 to 1000000000000000"));
        }
    }
}
