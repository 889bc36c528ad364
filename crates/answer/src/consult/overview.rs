//! What a model is shown of the farm before it asks: its tables, and the names of its files.

use senn_core::agent::{ColumnDescription, ColumnType, TableDescription};
use senn_core::collections::Kind;
use senn_core::text::shorten;
use senn_core::{Collection, DocumentId, Problem};

use crate::desk::Desk;

/// Beyond this, a table is only named.
const MOST_BYTES: usize = 24_000;
const MOST_NAMES: usize = 150;
const VALUE_CHARS: usize = 28;

/// A line for each table that has all of `words`. If not all fit, those of the `likely` files come first.
pub fn tables(desk: &Desk, words: &str, likely: &[DocumentId]) -> Result<Vec<String>, Problem> {
    let newest: Vec<_> = desk.documents().into_iter().take(MOST_NAMES).map(|it| it.0).collect();
    let is_shown = |id: DocumentId| {
        !words.is_empty() || newest.is_empty() || likely.contains(&id) || newest.contains(&id)
    };
    let catalog = desk.catalog(&|_, document| document.is_none_or(is_shown))?;
    let mut tables: Vec<_> =
        catalog.describe(words, None).filter(|it| it.rows > 0).take(2 * MOST_NAMES).collect();
    if tables.iter().map(|it| in_full(it).len()).sum::<usize>() > MOST_BYTES {
        tables
            .sort_by_key(|it| it.document_id.map(|id| (!likely.contains(&id), it.feeds.is_some())));
    }
    let mut bytes = 0;
    let line = |table: &TableDescription| {
        let line = if bytes < MOST_BYTES { in_full(table) } else { table.name.clone() };
        bytes += line.len();
        line
    };
    Ok(tables.iter().map(line).collect())
}

pub fn files(desk: &Desk) -> Result<Vec<String>, Problem> {
    let named =
        desk.documents().into_iter().take(MOST_NAMES).map(|(id, segment)| segment.file_name(id));
    let mut files = named.collect::<Result<Vec<_>, _>>().map_err(Problem::internal)?;
    files.sort();
    Ok(files)
}

fn in_full(table: &TableDescription) -> String {
    let collection = table
        .name
        .replace('_', "-")
        .parse::<Collection>()
        .ok()
        .filter(|_| table.file_name.is_none());
    let columns = table.columns.iter().filter(|it| !it.values.is_empty() && it.name != "_row");
    let columns: Vec<_> = columns.map(|it| column(it, collection)).collect();
    let title =
        table.title.as_ref().map_or(String::new(), |title| format!(", {}", shorten(title, 110)));
    let feeds = table
        .feeds
        .map_or(String::new(), |it| format!(", also in {}", it.name().replace('-', "_")));
    format!("{} ({} rows{feeds}{title}): {}", table.name, table.rows, columns.join("; "))
}

fn column(column: &ColumnDescription, collection: Option<Collection>) -> String {
    let examples = if column.kind == ColumnType::Text { 2 } else { 1 };
    let shown = |value: &serde_json::Value| {
        shorten(value.as_str().unwrap_or(&value.to_string()), VALUE_CHARS)
    };
    let values =
        match (collection.and_then(|it| it.field(&column.name)).map(|it| it.kind), column.links_to)
        {
            (_, Some(target)) => format!("-> {target}.id"),
            (Some(Kind::Choice(choices)), _) => {
                choices.iter().map(|it| it.name).collect::<Vec<_>>().join("|")
            }
            _ if column.name == "id" => String::new(),
            _ => column.values.iter().take(examples).map(shown).collect::<Vec<_>>().join(" | "),
        };
    format!("[{}] {values}", column.name).trim_end().into()
}
