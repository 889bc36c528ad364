use std::cell::LazyCell;
use std::ops::RangeInclusive;

use senn_core::{FilterType, Filters, ListQuery, Period, Problem, Time, text};
use serde::Deserialize;
use serde_json::Value;

/// All that a query asks of an item.
pub struct Selection {
    words: Vec<String>,
    filters: Vec<Filter>,
}

impl Selection {
    pub fn new(fields: Filters, query: &ListQuery) -> Result<Self, Problem> {
        let given = query.filters.iter().filter(|(_, value)| !value.is_null());
        let filters = given.map(|(name, value)| Filter::new(fields, name, value));
        let filters = filters.collect::<Result<_, _>>()?;
        let words = text::fold(query.words()?.unwrap_or_default());
        Ok(Self { words: words.split_whitespace().map(Into::into).collect(), filters })
    }

    pub fn keeps_all(&self) -> bool {
        self.words.is_empty() && self.filters.is_empty()
    }

    /// Whether it keeps the item that has this `name`, and whose fields `field` gives.
    pub fn keeps(&self, name: &str, field: impl Fn(&str) -> Value) -> bool {
        let name = LazyCell::new(|| text::fold(name));
        self.words.iter().all(|word| name.contains(word))
            && self.filters.iter().all(|filter| filter.keeps(&field(filter.field)))
    }
}

struct Filter {
    field: &'static str,
    test: Test,
}

enum Test {
    Folded(String),
    Exact(String),
    Number(RangeInclusive<i64>),
    Millis(RangeInclusive<i64>),
}

impl Filter {
    fn new(fields: Filters, name: &str, value: &Value) -> Result<Self, Problem> {
        let (field, bound) = name.split_once('.').map_or((name, None), |(f, b)| (f, Some(b)));
        let &(field, kind) = (fields.iter().find(|(known, _)| *known == field))
            .ok_or_else(|| unknown(fields, name))?;
        let range = |first, last| match bound {
            None => Ok(first..=last),
            Some("gte") => Ok(first..=i64::MAX),
            Some("lte") => Ok(i64::MIN..=last),
            Some(_) => Err(unknown(fields, name)),
        };
        let wanted = plain(value);
        let test = match kind {
            FilterType::Number => {
                let not_a_number = |_| Problem::invalid(format!("Give {name} a whole number."));
                let number = wanted.parse().map_err(not_a_number)?;
                Test::Number(range(number, number)?)
            }
            FilterType::Time => {
                let period = Period::parse(name, &wanted)?;
                Test::Millis(range(period.first.millis(), period.last.millis())?)
            }
            _ if bound.is_some() => return Err(unknown(fields, name)),
            FilterType::OneOf(words) if !words.contains(&wanted.as_str()) => {
                return Err(Problem::invalid(format!("Give {name} one of: {}.", words.join(", "))));
            }
            FilterType::Flag if wanted.parse::<bool>().is_err() => {
                return Err(Problem::invalid(format!("Give {name} true or false.")));
            }
            FilterType::OneOf(_) | FilterType::Flag | FilterType::Exact => Test::Exact(wanted),
            FilterType::Text => Test::Folded(text::fold(wanted.trim())),
        };
        Ok(Self { field, test })
    }

    fn keeps(&self, value: &Value) -> bool {
        match &self.test {
            _ if value.is_null() => false,
            Test::Folded(wanted) => text::fold(&plain(value)) == *wanted,
            Test::Exact(wanted) => plain(value) == *wanted,
            Test::Number(range) => value.as_i64().is_some_and(|number| range.contains(&number)),
            Test::Millis(range) => {
                Time::deserialize(value).is_ok_and(|time| range.contains(&time.millis()))
            }
        }
    }
}

fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), Into::into)
}

fn unknown(fields: Filters, name: &str) -> Problem {
    let known: Vec<_> = fields.iter().map(|(field, _)| *field).collect();
    Problem::invalid(format!(
        "There is no filter {name}. Use limit, cursor, q, or one of {}; numbers and times also take \
         .gte and .lte.",
        known.join(", ")
    ))
}
