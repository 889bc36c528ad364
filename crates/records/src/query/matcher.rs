//! Checks filters once, and turns them into tests of a table's rows.

use std::collections::HashSet;

use senn_core::collections::{Choice, Field, Kind};
use senn_core::text::{digits, plain};
use senn_core::{Collection, Period, Problem, RecordId};
use serde_json::Value as Json;

use super::filter::Filter;
use crate::{Farm, Record, Table, Value, comparable};

/// Whether a row passes; `None` if an empty field leaves that open.
type Test<'a> = Box<dyn Fn(usize) -> Option<bool> + 'a>;

pub fn test<'a>(farm: &'a Farm, table: &'a Table, filter: &Filter) -> Result<Test<'a>, Problem> {
    Ok(match filter {
        Filter::Is { field, value } => is(farm, table, field, std::slice::from_ref(value))?,
        Filter::Range { field, gte, lte } => range(table, field, gte.as_ref(), lte.as_ref())?,
        Filter::Words(words) => {
            // A number is found however it is spaced.
            let is_number = !words
                .trim()
                .trim_start_matches(['c', 'C', 'h', 'H'])
                .contains(char::is_alphabetic);
            let number = Some(digits(words)).filter(|digits| is_number && digits.len() > 6);
            let words: HashSet<_> = plain(words).split_whitespace().map(String::from).collect();
            let texts = table.searchable();
            let has = move |row: usize, word: &String| texts[row].contains(word);
            Box::new(move |row| {
                Some(words.iter().all(|it| has(row, it)) || number.iter().any(|it| has(row, it)))
            })
        }
    })
}

fn is<'a>(
    farm: &'a Farm,
    table: &'a Table,
    name: &str,
    values: &[Json],
) -> Result<Test<'a>, Problem> {
    let (position, field) = field_of(table.collection(), name)?;
    let values =
        values.iter().map(|value| argument(field, value)).collect::<Result<Vec<_>, _>>()?;
    if !matches!(values.first(), Some(Value::Text(_))) {
        let records = table.records();
        return Ok(Box::new(move |row| {
            Some(values.contains(records[row].values[position].as_ref()?))
        }));
    }

    let mut texts = HashSet::new();
    let mut targets = HashSet::new();
    for text in values.iter().filter_map(Value::text) {
        let wanted = comparable(field, text);
        match (field.kind, text.parse::<RecordId>()) {
            (Kind::Link(target), Ok(id)) => targets.extend(farm.require(target)?.row(id)),
            (Kind::Link(target), Err(_)) => {
                targets
                    .extend(farm.table(target).map_or(&[][..], |table| table.rows_named(&wanted)));
            }
            (Kind::EarTag, _) => {
                let named = table.named(&wanted).map(Record::key);
                texts.extend(named.filter(|tag| tag.contains(&wanted)));
            }
            _ => texts.extend(field.varieties.iter().map(|prefix| plain(prefix) + &wanted)),
        }
        texts.insert(wanted);
    }
    let column = table.column(position);
    let links = (!targets.is_empty()).then(|| farm.links(table, position));
    Ok(Box::new(move |row| {
        let target = links.as_ref().and_then(|links| links[row]);
        let text = Some(&column[row]).filter(|text| !text.is_empty())?;
        Some(texts.contains(text) || target.is_some_and(|target| targets.contains(&target)))
    }))
}

fn range<'a>(
    table: &'a Table,
    name: &str,
    gte: Option<&Json>,
    lte: Option<&Json>,
) -> Result<Test<'a>, Problem> {
    let records = table.records();
    if name == "updated_at" {
        let period = |bound: &Json| Period::parse(name, bound.as_str().unwrap_or_default());
        let (from, to) = (gte.map(period).transpose()?, lte.map(period).transpose()?);
        return Ok(Box::new(move |row| {
            let time = records[row].updated_at;
            Some(from.is_none_or(|from| from.first <= time) && to.is_none_or(|to| time <= to.last))
        }));
    }
    let (position, field) = field_of(table.collection(), name)?;
    if !matches!(field.kind, Kind::Date | Kind::Decimal | Kind::Integer) {
        return Err(Problem::invalid(format!(
            "{name} is neither a date nor a number, so it takes no .gte or .lte. Filter by {name}."
        )));
    }
    let bound = |bound| argument(field, bound);
    let (least, most) = (gte.map(bound).transpose()?, lte.map(bound).transpose()?);
    Ok(Box::new(move |row| {
        let value = records[row].values[position].as_ref()?;
        Some(least.iter().all(|least| least <= value) && most.iter().all(|most| value <= most))
    }))
}

fn argument(field: &Field, value: &Json) -> Result<Value, Problem> {
    let text = match value {
        Json::String(text) => text.trim().into(),
        Json::Number(_) | Json::Bool(_) => value.to_string(),
        _ => String::new(),
    };
    let value = Value::parse(field, &text).or_else(|| float(field, &text));
    value.filter(|_| !text.is_empty()).ok_or_else(|| {
        let fitting = match field.kind {
            Kind::Choice(choices) => {
                let names: Vec<_> = choices.iter().map(|Choice { name, .. }| *name).collect();
                format!("one of: {}", names.join(", "))
            }
            Kind::Decimal => "a number like 1250.50".into(),
            Kind::Integer => "a whole number".into(),
            Kind::Date => "a date like 2027-03-31".into(),
            Kind::Boolean => "true or false".into(),
            _ => "some text".into(),
        };
        Problem::invalid(format!("Give {} {fitting}.", field.name))
    })
}

/// Programs write a number with an exponent, or past what a record can hold, as a bound may be.
fn float(field: &Field, text: &str) -> Option<Value> {
    let number =
        text.parse::<f64>().ok().filter(|n| n.is_finite() && field.kind == Kind::Decimal)?;
    let size = if number == 0.0 { 0.0 } else { number.abs().clamp(1e-28, 7e28) };
    size.copysign(number).to_string().parse().ok().map(Value::Decimal)
}

fn field_of(collection: Collection, name: &str) -> Result<(usize, &'static Field), Problem> {
    let fields = collection.fields();
    collection.position(name).map(|position| (position, &fields[position])).ok_or_else(|| {
        let known: Vec<_> = fields.iter().map(|field| field.name).collect();
        Problem::invalid(format!(
            "There is no filter {name} on {collection}. Use one of {}; dates and numbers also take \
             .gte and .lte.",
            known.join(", ")
        ))
    })
}
