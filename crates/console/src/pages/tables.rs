//! The tables in the farm's files, as they are.

use askama::Template;
use senn_core::agent::{ColumnDescription, ColumnType, LIST_TABLES, QUERY, TableDescription};
use senn_core::{Problem, limits};
use serde_json::{Value, json};

use crate::reply::{self, PageResult};
use crate::visit::Owner;
use crate::{form, german};

const ROWS: usize = 50;

#[derive(Template)]
#[template(path = "tables.html")]
struct Tables<'a> {
    owner: &'a Owner<'a>,
    tables: Vec<TableDescription>,
}

#[derive(Template)]
#[template(path = "table.html")]
struct OneTable<'a> {
    owner: &'a Owner<'a>,
    table: &'a TableDescription,
    columns: Vec<&'a ColumnDescription>,
    rows: Vec<Vec<String>>,
    next: Option<String>,
}

/// Those of files, with all of `words` in their names or headings.
pub async fn all(owner: &Owner<'_>, words: Option<&str>) -> Result<Vec<TableDescription>, Problem> {
    let (mut query, mut all) = (json!({"limit": limits::MOST_PAGE_ITEMS, "q": words}), Vec::new());
    loop {
        let page = owner.run(&LIST_TABLES, query.clone()).await?;
        all.extend(page.items.into_iter().filter(|table| table.file_name.is_some()));
        let Some(cursor) = page.next_cursor else { return Ok(all) };
        query["cursor"] = cursor.into();
    }
}

/// A query also has the ids of links, and the number of each row.
fn is_own(column: &ColumnDescription) -> bool {
    column.links_to.is_none() && column.name != "_row"
}

pub fn own_columns(table: &TableDescription) -> Vec<&ColumnDescription> {
    table.columns.iter().filter(|column| is_own(column)).collect()
}

pub fn title(table: &TableDescription) -> &str {
    [&table.title, &table.sheet, &table.file_name]
        .into_iter()
        .flatten()
        .next()
        .unwrap_or(&table.name)
}

pub fn path(name: &str, from: usize) -> String {
    form::link("/console/tables/rows", &[("name", name), ("from", &from.to_string())])
}

pub fn cell(column: &ColumnDescription, value: &Value) -> String {
    match (column.kind, value) {
        (_, Value::Null) => String::new(),
        (ColumnType::Date, Value::String(text)) => text.parse().map_or(text.clone(), german::date),
        (ColumnType::YesNo, Value::Number(flag)) => {
            german::yes_or_no(flag.as_f64() != Some(0.0)).into()
        }
        (_, Value::String(text)) => text.clone(),
        (_, other) => other.to_string(),
    }
}

pub async fn list(owner: &Owner<'_>) -> PageResult {
    let words = owner.form().get("q").filter(|words| !words.trim().is_empty());
    reply::page(&Tables { owner, tables: all(owner, words).await? })
}

pub async fn show(owner: &Owner<'_>) -> PageResult {
    let (all, form) = (all(owner, None).await?, owner.form());
    let table = all.iter().find(|table| table.name == form.text("name"));
    let table = table.ok_or_else(|| Problem::not_found("table"))?;
    let from = form.text("from").parse().unwrap_or(0).min(table.rows);
    let sql =
        format!("SELECT * FROM \"{}\" LIMIT {ROWS} OFFSET {from}", table.name.replace('"', "\"\""));
    let (found, columns) = (owner.run(&QUERY, json!({"sql": sql})).await?, own_columns(table));
    let cells = |row: &Vec<Value>| {
        let all = table.columns.iter().zip(row).filter(|(column, _)| is_own(column));
        all.map(|(column, value)| cell(column, value)).collect()
    };
    let next = (from + ROWS < table.rows).then(|| path(&table.name, from + ROWS));
    reply::page(&OneTable {
        owner,
        table,
        columns,
        rows: found.rows.iter().map(cells).collect(),
        next,
    })
}
