//! Checks filters once, and turns them into tests of a table's rows.

use std::collections::HashSet;

use senn_core::collections::{Choice, Field, Kind};
use senn_core::text::{digits, plain};
use senn_core::{Collection, Period, Problem, RecordId};
use serde_json::Value as Json;

use super::{Filter, Found};
use crate::{Farm, Record, Table, Value, comparable};

/// Whether a row passes; `None` if an empty field leaves that open.
type Test<'a> = Box<dyn Fn(usize) -> Option<bool> + 'a>;

/// Filters that must all hold, each with the field that can leave it open.
pub struct Matcher<'a>(Vec<(Option<&'static str>, Test<'a>)>);

impl<'a> Matcher<'a> {
    pub fn new(
        farm: &'a Farm,
        collection: Collection,
        filters: &[Filter],
    ) -> Result<Self, Problem> {
        let table = farm.require(collection)?;
        let tests = filters.iter().map(|filter| {
            let field = filter.field().and_then(|name| collection.field(name));
            Ok((field.map(|field| field.name), test(farm, table, filter)?))
        });
        tests.collect::<Result<_, _>>().map(Self)
    }

    pub fn holds(&self, row: usize) -> Option<bool> {
        decided_by(false, self.0.iter().map(|(_, test)| test(row)))
    }

    pub fn select<'r>(&self, records: &'r [Record]) -> Found<'r> {
        let mut found = Found::default();
        for (row, record) in records.iter().enumerate() {
            match self.holds(row) {
                Some(true) => found.records.push(record),
                Some(false) => {}
                None => {
                    let open = self.0.iter().find(|(_, test)| test(row).is_none());
                    if let Some(&(Some(field), _)) = open {
                        *found.unknown.entry(field).or_default() += 1;
                    }
                }
            }
        }
        found
    }
}

/// `decisive` if any result is; otherwise open if any is.
fn decided_by(decisive: bool, results: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    let mut outcome = Some(!decisive);
    for result in results {
        if result == Some(decisive) {
            return result;
        }
        outcome = outcome.and(result);
    }
    outcome
}

fn test<'a>(farm: &'a Farm, table: &'a Table, filter: &Filter) -> Result<Test<'a>, Problem> {
    let (collection, records) = (table.collection(), table.records());
    Ok(match filter {
        Filter::Is { field, values } => is(farm, table, field, values)?,
        Filter::Range { field, gte, lte } => range(table, field, gte.as_ref(), lte.as_ref())?,
        Filter::Contains { field, text } => {
            let (position, field) = field_of(collection, field)?;
            let (column, text) = (table.column(position), comparable(field, text));
            Box::new(move |row| (!column[row].is_empty()).then(|| column[row].contains(&text)))
        }
        Filter::Filled(field) | Filter::Empty(field) => {
            let (position, _) = field_of(collection, field)?;
            let filled = matches!(filter, Filter::Filled(_));
            Box::new(move |row| Some(records[row].values[position].is_some() == filled))
        }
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
        Filter::Ids(ids) => {
            let mut rows: Vec<_> = ids.iter().filter_map(|&id| table.row(id)).collect();
            rows.sort_unstable();
            Box::new(move |row| Some(rows.binary_search(&row).is_ok()))
        }
        Filter::PresentOn(day) => {
            let day = day.parse().ok().filter(|_| collection == Collection::Animals);
            let day = day.ok_or_else(|| {
                Problem::invalid("Use present_on with animals, and a day like 2027-03-31.")
            })?;
            Box::new(move |row| Some(records[row].was_present_on(day)))
        }
        Filter::LinksTo { field, filters } => {
            let (position, target) = link_of(collection, field)?;
            let (matcher, links) =
                (Matcher::new(farm, target, filters)?, farm.links(table, position));
            Box::new(move |row| matcher.holds(links[row]?))
        }
        Filter::LinkedFrom { collection: source, field, filters } => {
            let (position, target) = link_of(*source, field)?;
            if target != collection {
                return Err(Problem::invalid(format!("{field} links to {target}. Ask there.")));
            }
            let matcher = Matcher::new(farm, *source, filters)?;
            let mut linked = vec![false; records.len()];
            for (row, link) in farm.links(farm.require(*source)?, position).iter().enumerate() {
                if let Some(target) = link.filter(|_| matcher.holds(row) == Some(true)) {
                    linked[target] = true;
                }
            }
            Box::new(move |row| Some(linked[row]))
        }
        Filter::Not(filter) => {
            let test = test(farm, table, filter)?;
            Box::new(move |row| test(row).map(|holds| !holds))
        }
        Filter::All(filters) => {
            let matcher = Matcher::new(farm, collection, filters)?;
            Box::new(move |row| matcher.holds(row))
        }
        Filter::Any(filters) => {
            let Matcher(tests) = Matcher::new(farm, collection, filters)?;
            Box::new(move |row| decided_by(true, tests.iter().map(|(_, test)| test(row))))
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

pub fn field_of(collection: Collection, name: &str) -> Result<(usize, &'static Field), Problem> {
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

fn link_of(collection: Collection, name: &str) -> Result<(usize, Collection), Problem> {
    match field_of(collection, name)? {
        (position, &Field { kind: Kind::Link(target), .. }) => Ok((position, target)),
        _ => Err(Problem::invalid(format!("{name} is not a link to records. Use another filter."))),
    }
}
