//! Describing and querying tables, the verdicts on milk and meat, and the agenda.

use std::sync::Arc;

use senn_answer::Library;
use senn_api::list::{Cursors, PageFiller};
use senn_api::{Api, Call, Room, to_json};
use senn_core::agent::{
    Agenda, GET_AGENDA, GET_RELEASES, LIST_TABLES, ListTables, QUERY, ReadAgenda, ReadReleases,
    Releases, Rows, Sql, TableDescription,
};
use senn_core::{Code, ListQuery, Page, Problem, limits};

pub fn mount(api: &mut Api, library: &Arc<Library>) {
    let [for_list, for_query, for_releases, for_agenda] = [0; 4].map(|_| library.clone());
    api.mount(&LIST_TABLES, move |call, input| list(for_list.clone(), call, input));
    api.mount(&QUERY, move |call, input| query(for_query.clone(), call, input));
    api.mount(&GET_RELEASES, move |call, input| releases(for_releases.clone(), call, input));
    api.mount(&GET_AGENDA, move |call, input| agenda(for_agenda.clone(), call, input));
}

async fn list(
    library: Arc<Library>,
    call: Call,
    input: ListTables,
) -> Result<Page<TableDescription>, Problem> {
    let query =
        ListQuery { q: input.q, limit: input.limit, cursor: input.cursor, ..ListQuery::default() };
    let (limit, words, cursors) =
        (query.page_items()?, query.words()?, Cursors::new(&call, &query));
    let after = query.cursor.as_deref().map(|cursor| cursors.read(cursor)).transpose()?;
    let catalog = library.catalog(call.workspace(), &|scope| call.has_scope(scope)).await?;
    let (mut page, mut next_cursor) = (PageFiller::<TableDescription>::new(&call), None);
    for table in catalog.describe(words.unwrap_or_default(), after.as_deref()) {
        if page.items.len() == limit || !page.add(table)? {
            next_cursor = page.items.last().map(|last| cursors.write(&last.name));
            break;
        }
    }
    Ok(Page { items: page.items, next_cursor })
}

async fn query(library: Arc<Library>, call: Call, input: Sql) -> Result<Rows, Problem> {
    let sql = Problem::unless_filled("sql", &input.sql, limits::SQL_CHARS)?;
    let rows = library.query(call.workspace(), sql, &|scope| call.has_scope(scope)).await?;
    // A result that is too large is refused and not cut, as a model would take some of the rows for
    // all.
    if matches!(call.room(), Room::ToolResult)
        && call.room().cost(&to_json(&rows)?) > call.room().bytes()
    {
        let (count, most) = (rows.rows.len(), limits::TOOL_RESULT_BYTES / 1000);
        let detail = format!(
            "The {count} rows do not fit a tool's result of {most} kB. Select fewer columns, \
             aggregate, or page with LIMIT and OFFSET."
        );
        return Err(Problem::new(Code::QueryRefused, detail));
    }
    Ok(rows)
}

async fn releases(
    library: Arc<Library>,
    call: Call,
    input: ReadReleases,
) -> Result<Releases, Problem> {
    let mut releases =
        library.releases(call.workspace(), &input, &|scope| call.has_scope(scope)).await?;
    let all = std::mem::take(&mut releases.items);
    let (items, left_out) = as_many_as_fit(PageFiller::new(&call).beside(&releases)?, all)?;
    Ok(Releases { omitted: releases.omitted + left_out, items, ..releases })
}

async fn agenda(library: Arc<Library>, call: Call, input: ReadAgenda) -> Result<Agenda, Problem> {
    let agenda = library.agenda(call.workspace(), &input, &|scope| call.has_scope(scope)).await?;
    let (items, left_out) = as_many_as_fit(PageFiller::new(&call), agenda.items)?;
    Ok(Agenda { omitted: agenda.omitted + left_out, items })
}

/// The first of `all`, and how many are left out.
fn as_many_as_fit<Item: serde::Serialize>(
    mut page: PageFiller<Item>,
    all: Vec<Item>,
) -> Result<(Vec<Item>, usize), Problem> {
    let count = all.len();
    for item in all {
        if !page.add(item)? {
            break;
        }
    }
    let left_out = count - page.items.len();
    Ok((page.items, left_out))
}
