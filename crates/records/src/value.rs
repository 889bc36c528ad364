use std::fmt;

use jiff::civil::Date;
use rust_decimal::Decimal;
use senn_core::Collection;
use senn_core::collections::{Field, Kind};
use senn_core::text::{digits, plain};

use crate::ear_tag;

/// What a filled field holds. A link holds only its text.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Value {
    /// Text, an ear tag or a link, as imported.
    Text(String),
    /// The name of one of the field's choices.
    Choice(&'static str),
    /// An exact number.
    Decimal(Decimal),
    /// A whole number.
    Integer(i64),
    /// A day.
    Date(Date),
    /// True or false.
    Boolean(bool),
}

impl Value {
    /// Reads a value of `field` as [`Display`](fmt::Display) writes it. A choice may be in German.
    pub fn parse(field: &Field, text: &str) -> Option<Self> {
        match field.kind {
            Kind::Text | Kind::EarTag | Kind::Link(_) | Kind::Document => {
                Some(Self::Text(text.into()))
            }
            Kind::Choice(_) => field.choice(text).map(|choice| Self::Choice(choice.name)),
            Kind::Decimal => Decimal::from_str_exact(text).ok().map(Self::Decimal),
            Kind::Integer => text.parse().ok().map(Self::Integer),
            Kind::Date if text.len() == "2026-03-31".len() => text.parse().ok().map(Self::Date),
            Kind::Date => None,
            Kind::Boolean => text.parse().ok().map(Self::Boolean),
        }
    }

    /// Its text, or the name of its choice.
    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            Self::Choice(name) => Some(name),
            _ => None,
        }
    }

    /// Its number, whole or not.
    pub fn number(&self) -> Option<Decimal> {
        match *self {
            Self::Decimal(number) => Some(number),
            Self::Integer(number) => Some(number.into()),
            _ => None,
        }
    }

    /// Its day.
    pub fn date(&self) -> Option<Date> {
        match *self {
            Self::Date(date) => Some(date),
            _ => None,
        }
    }

    /// The value in the API's JSON.
    pub fn to_json(&self) -> serde_json::Value {
        match *self {
            Self::Decimal(number) => {
                let digits = number.normalize().to_string();
                digits.parse().map_or(serde_json::Value::Null, serde_json::Value::Number)
            }
            Self::Integer(number) => number.into(),
            Self::Boolean(flag) => flag.into(),
            _ => self.to_string().into(),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Text(text) => text.fmt(f),
            Self::Choice(name) => name.fmt(f),
            Self::Decimal(number) => number.fmt(f),
            Self::Integer(number) => number.fmt(f),
            Self::Date(date) => date.fmt(f),
            Self::Boolean(flag) => flag.fmt(f),
        }
    }
}

/// The spelling in which texts of `field` are compared: in keys, links and filters.
pub fn comparable(field: &Field, text: &str) -> String {
    match field.kind {
        Kind::EarTag | Kind::Link(Collection::Animals) => ear_tag::compact(text),
        _ if matches!(field.name, "phone" | "mobile") && text.contains(char::is_numeric) => {
            digits(text)
        }
        _ => plain(text.trim()),
    }
}
