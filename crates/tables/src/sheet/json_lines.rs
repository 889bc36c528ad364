//! One object on each line, with a collection's fields or in the shape that its list route gives.

use std::collections::HashMap;

use senn_core::limits;
use senn_core::messages;
use serde_json::{Map, Value};

use super::{Budget, Sheet, is_fence};
use crate::{Cell, Row};

/// Marks a column that belongs to no field whatever follows, as in an export.
pub const EXTRA_PREFIX: &str = "extra.";

pub fn read(text: &str) -> Result<Sheet, String> {
    let (mut keys, mut rows, mut budget) = (Vec::new(), Vec::new(), Budget::default());
    let mut columns = HashMap::new();
    for (line, number) in text.lines().map(str::trim).zip(1..) {
        if line.is_empty() || is_fence(line) {
            continue;
        }
        let mut row = Row { number, ..Row::default() };
        let object = serde_json::from_str(line).unwrap_or_else(|error| {
            let position = error.column();
            row.fault = Some(messages::not_json(position));
            Map::new()
        });
        budget.spend(rows.len(), &Cell::Text(String::new()))?;
        for (key, value) in flatten(object) {
            let column = *columns.entry(key).or_insert_with_key(|key| {
                keys.push(key.clone());
                keys.len() - 1
            });
            if keys.len() > limits::COLUMNS {
                return Err(messages::too_many_keys(limits::COLUMNS));
            }
            let cell = cell(value);
            budget.spend(rows.len(), &cell)?;
            row.cells.push((column, cell));
        }
        row.cells.sort_by_key(|(column, _)| *column);
        rows.push(row);
    }
    Ok(Sheet { keys: Some(keys), rows, ..Sheet::default() })
}

fn flatten(object: Map<String, Value>) -> Vec<(String, Value)> {
    let mut flat = Vec::new();
    for (key, value) in object {
        match value {
            Value::Object(extra) if key == "extra" => {
                flat.extend(extra.into_iter().map(|(k, v)| (format!("{EXTRA_PREFIX}{k}"), v)));
            }
            value => flat.push((key, value)),
        }
    }
    flat
}

fn cell(value: Value) -> Cell {
    match value {
        Value::Null => Cell::Text(String::new()),
        Value::String(text) => Cell::Text(text),
        Value::Number(number) => match number.as_f64() {
            Some(float) if number.is_f64() => Cell::Number(float.to_string()),
            _ => Cell::Number(number.to_string()),
        },
        Value::Object(mut link) if link.contains_key("text") => {
            cell(link.remove("text").unwrap_or_default())
        }
        other => Cell::Text(other.to_string()),
    }
}
