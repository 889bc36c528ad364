use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, de};
use serde_json::Value;

use crate::{Problem, limits};

/// Which part of a list to return.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct ListQuery {
    /// Items in the page: 50 by default, 200 at most.
    #[serde(default, deserialize_with = "whole_number")]
    #[schemars(range(min = 1, max = limits::MOST_PAGE_ITEMS))]
    pub limit: Option<u64>,
    /// The last `next_cursor`, with the other arguments unchanged.
    #[schemars(pattern("^[A-Za-z0-9_-]+$"))]
    pub cursor: Option<String>,
    /// Words that must all occur in the item.
    #[schemars(length(max = limits::QUESTION_CHARS))]
    pub q: Option<String>,
    /// `FIELD` for an exact value; `FIELD.gte` and `FIELD.lte` on dates and numbers.
    #[serde(flatten)]
    pub filters: BTreeMap<String, Value>,
}

impl ListQuery {
    /// The most items that the page may hold.
    pub fn page_items(&self) -> Result<usize, Problem> {
        let limit = self.limit.unwrap_or(limits::PAGE_ITEMS);
        Ok(Problem::unless_within("limit", limit, 1..=limits::MOST_PAGE_ITEMS)? as usize)
    }

    /// Its `q`, unless that is blank.
    pub fn words(&self) -> Result<Option<&str>, Problem> {
        let words = self.q.as_deref().filter(|words| !words.trim().is_empty());
        words.map(|words| Problem::unless_filled("q", words, limits::QUESTION_CHARS)).transpose()
    }
}

/// One page of a list.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Page<Item> {
    /// Pass it as `cursor` for the next page. It is null on the last.
    pub next_cursor: Option<String>,
    /// The items, in a stable order.
    pub items: Vec<Item>,
}

/// Reads a number from JSON or from a query string, where it arrives as text.
pub(crate) fn whole_number<'de, D: Deserializer<'de>>(input: D) -> Result<Option<u64>, D::Error> {
    let number = match Value::deserialize(input)? {
        Value::Null => return Ok(None),
        Value::String(text) => text.parse().ok(),
        other => other.as_u64(),
    };
    number.map(Some).ok_or_else(|| de::Error::custom("expected a whole number, 0 or more"))
}

/// Reads true or false in the same way.
pub(crate) fn flag<'de, D: Deserializer<'de>>(input: D) -> Result<bool, D::Error> {
    let flag = match Value::deserialize(input)? {
        Value::String(text) => text.parse().ok(),
        other => other.as_bool(),
    };
    flag.ok_or_else(|| de::Error::custom("expected true or false"))
}
