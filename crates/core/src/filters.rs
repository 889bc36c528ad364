//! The fields that a list can be filtered by, and the schema of a list's arguments.

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde_json::{Value, json};

use crate::{ListQuery, Page};

/// The fields of one list.
pub type Filters = &'static [(&'static str, FilterType)];

/// The type of a field, which decides how it is filtered.
#[derive(Clone, Copy)]
pub enum FilterType {
    /// Matches whole, whatever the letter case and the spelling of umlauts.
    Text,
    /// Matches exactly, as ids do.
    Exact,
    /// One of these words.
    OneOf(&'static [&'static str]),
    /// True or false.
    Flag,
    /// A whole number, which also takes `.gte` and `.lte`.
    Number,
    /// A time, which also takes `.gte` and `.lte`.
    Time,
}

/// The arguments of a list that has `filters`.
pub(crate) fn schema_of(generator: &mut SchemaGenerator, filters: Filters) -> Schema {
    let arguments = filters.iter().map(|&(name, kind)| {
        let schema = match kind {
            FilterType::Text | FilterType::Exact => json!({"type": "string"}),
            FilterType::OneOf(words) => json!({"type": "string", "enum": words}),
            FilterType::Flag => json!({"type": "boolean"}),
            FilterType::Number => json!({"type": "integer", "format": "int64"}),
            FilterType::Time => json!({"type": "string", "anyOf": day_or_time()}),
        };
        (name, schema, matches!(kind, FilterType::Number | FilterType::Time))
    });
    list_schema(generator, arguments)
}

/// Adds `fields` and `sort` to the arguments of a list whose items have the schema `item`.
pub(crate) fn shaped(mut list: Schema, item: &Schema, sortable: &[&str]) -> Schema {
    let all = item.get("properties").and_then(Value::as_object).into_iter().flatten();
    let any = format!("({})", all.map(|(name, _)| name.as_str()).collect::<Vec<_>>().join("|"));
    let properties = &mut list.ensure_object()["properties"];
    properties["fields"] = json!({
        "type": "string",
        "pattern": format!("^{any}(,{any})*$"),
        "description": "Fields to return beside id, parted by commas.",
    });
    properties["sort"] = json!({
        "type": "string",
        "pattern": format!("^-?({})$", sortable.join("|")),
        "description": "A field to order by; with - before it, the greatest comes first.",
    });
    list
}

/// A page of such items. With `fields`, only their `id` is sure to be there.
pub(crate) fn shaped_page(generator: &mut SchemaGenerator, mut item: Schema) -> Schema {
    item.insert("required".into(), json!(["id"]));
    let mut page = Page::<Value>::json_schema(generator);
    page.ensure_object()["properties"]["items"]["items"] = item.into();
    page
}

/// The formats that a [`Period`](crate::Period) is read from.
pub(crate) fn day_or_time() -> Value {
    json!([{"format": "date"}, {"format": "date-time"}])
}

/// The arguments of any list, from each field's name, its schema and whether it has an order.
pub(crate) fn list_schema(
    generator: &mut SchemaGenerator,
    fields: impl Iterator<Item = (&'static str, Value, bool)>,
) -> Schema {
    let mut list = ListQuery::json_schema(generator);
    let keywords = list.ensure_object();
    keywords.insert("additionalProperties".into(), false.into());
    for (name, schema, is_ordered) in fields {
        for suffix in ["gte", "lte"].into_iter().filter(|_| is_ordered) {
            // A bound's name explains it, so it has no description to lengthen the schema that a
            // model must read.
            let mut bound = schema.clone();
            bound.as_object_mut().map(|keywords| keywords.remove("description"));
            keywords["properties"][format!("{name}.{suffix}")] = bound;
        }
        keywords["properties"][name] = schema;
    }
    list
}
