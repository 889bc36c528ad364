//! Runs a query in a database of its own, which holds only the columns that the query reads, and of
//! those only what the caller may.

use std::collections::HashSet;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use rusqlite::config::DbConfig;
use rusqlite::hooks::{AuthAction, AuthContext, Authorization};
use rusqlite::limits::Limit;
use rusqlite::types::{Value, ValueRef};
use rusqlite::{Connection, Error, ErrorCode};
use senn_core::agent::{ColumnType, Rows};
use senn_core::text::shorten;
use senn_core::{Code, Collection, Problem, limits};
use senn_tables::Typed;
use serde_json::json;

use super::catalog::Catalog;
use super::columns::{self, Column};
use super::functions;
use super::names::{self, Named};

/// SQLite looks at the clock after so many of its steps.
const STEPS_BETWEEN_LOOKS: i32 = 200;
/// Characters of a cell that a query sees.
const LONGEST_CELL: usize = 10_000;
/// Sums of decimal fractions are exact to so many digits, and noise beyond.
const DIGITS: usize = 13;
const ONLY_SELECT: &str = "Send one SELECT statement. A query changes nothing.";

/// A table and a column; the column is empty if only its rows are counted.
type Reads = Arc<Mutex<HashSet<(String, String)>>>;

impl Catalog {
    /// Runs one SELECT. `hidden` are the collections that the caller may not read.
    pub(crate) fn run(&self, sql: &str, hidden: Vec<Collection>) -> Result<Rows, Problem> {
        run(self, sql, hidden)
    }
}

fn run(catalog: &Catalog, sql: &str, hidden: Vec<Collection>) -> Result<Rows, Problem> {
    let tables: Vec<_> =
        catalog.entries.iter().map(|entry| (entry, columns::of(entry, &catalog.farm))).collect();
    let connection = open().map_err(Problem::internal)?;
    for (entry, columns) in &tables {
        let declared: Vec<_> = columns.iter().map(declaration).collect();
        connection
            .execute(&format!("CREATE TABLE {} ({})", quoted(&entry.name), declared.join(", ")), [])
            .map_err(Problem::internal)?;
    }

    let refusal = |error| refusal(error, &hidden);
    let reads = allow_only_reading(&connection);
    let statement = connection.prepare(sql).map_err(refusal)?;
    if !statement.readonly()
        || statement.column_count() == 0
        || statement.is_explain() != 0
        || statement.parameter_count() > 0
    {
        return Err(Problem::invalid(ONLY_SELECT));
    }
    drop(statement);
    connection.authorizer(None::<fn(AuthContext) -> Authorization>);
    let reads = std::mem::take(&mut *reads.lock().unwrap_or_else(PoisonError::into_inner));
    // SQLite reports no read of the columns that such a join compares.
    let joins_by_name = ["using", "natural"].iter().any(|word| Named::by(sql).has(word));
    for (entry, columns) in &tables {
        let is_read = |column: &&Column| {
            joins_by_name || reads.contains(&(entry.name.clone(), column.name.clone()))
        };
        if joins_by_name || reads.iter().any(|(table, _)| table.eq_ignore_ascii_case(&entry.name)) {
            fill(&connection, &entry.name, entry.rows(), columns.iter().filter(is_read).collect())
                .map_err(Problem::internal)?;
        }
    }

    allow_only_reading(&connection);
    let deadline = Instant::now() + limits::SQL_TIME;
    let is_late = move || Instant::now() > deadline;
    connection.progress_handler(STEPS_BETWEEN_LOOKS, Some(is_late));
    functions::add_to(&connection, is_late).map_err(Problem::internal)?;
    connection
        .set_limit(Limit::SQLITE_LIMIT_LENGTH, functions::LONGEST_TEXT as i32)
        .map_err(Problem::internal)?;
    fetch(&connection, sql).map_err(refusal)?
}

fn open() -> rusqlite::Result<Connection> {
    let connection = Connection::open_in_memory()?;
    // A mistyped column would otherwise be taken for a text, and quietly match nothing.
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_DQS_DML, false)?;
    connection.set_limit(Limit::SQLITE_LIMIT_ATTACHED, 0)?;
    connection.set_limit(Limit::SQLITE_LIMIT_VDBE_OP, 100_000)?;
    // What a query sorts or keeps then takes a few megabytes of memory, however much it is.
    connection.execute_batch("PRAGMA temp_store = FILE; PRAGMA journal_mode = OFF; BEGIN")?;
    Ok(connection)
}

fn allow_only_reading(connection: &Connection) -> Reads {
    let reads = Reads::default();
    let noted = reads.clone();
    connection.authorizer(Some(move |context: AuthContext| match context.action {
        AuthAction::Read { table_name, column_name } => {
            noted
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .insert((table_name.into(), column_name.into()));
            Authorization::Allow
        }
        AuthAction::Function { function_name } if functions::REFUSED.contains(&function_name) => {
            Authorization::Deny
        }
        AuthAction::Select | AuthAction::Recursive | AuthAction::Function { .. } => {
            Authorization::Allow
        }
        _ => Authorization::Deny,
    }));
    reads
}

/// Numbers are all real, so that a division is never rounded down.
fn declaration(column: &Column) -> String {
    let kind = match column.kind {
        ColumnType::Text | ColumnType::Date => "TEXT COLLATE NOCASE",
        ColumnType::Number => "REAL",
        ColumnType::YesNo => "INTEGER",
    };
    format!("{} {kind}", quoted(&column.name))
}

fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

fn fill(
    connection: &Connection,
    table: &str,
    rows: usize,
    columns: Vec<&Column>,
) -> rusqlite::Result<()> {
    let (names, marks) = (
        columns.iter().map(|it| quoted(&it.name)).collect::<Vec<_>>().join(", "),
        vec!["?"; columns.len()].join(", "),
    );
    let row = if columns.is_empty() {
        "DEFAULT VALUES".into()
    } else {
        format!("({names}) VALUES ({marks})")
    };
    let mut insert = connection.prepare(&format!("INSERT INTO {} {row}", quoted(table)))?;
    let mut sources: Vec<_> = columns.iter().map(|column| (column.values)()).collect();
    for _ in 0..rows {
        let values = sources.iter_mut().map(|source| {
            source.next().flatten().map_or(Value::Null, |it| to_sql(&it, LONGEST_CELL))
        });
        insert.execute(rusqlite::params_from_iter(values))?;
    }
    Ok(())
}

fn fetch(connection: &Connection, sql: &str) -> rusqlite::Result<Result<Rows, Problem>> {
    let mut statement = connection.prepare(sql)?;
    let columns: Vec<String> = statement
        .column_names()
        .into_iter()
        .map(|name| shorten(name, limits::NAME_CHARS))
        .collect();
    let (mut found, mut rows, mut bytes) = (statement.raw_query(), Vec::new(), 0);
    while let Some(row) = found.next()? {
        let mut values = Vec::with_capacity(columns.len());
        for at in 0..columns.len() {
            let value = from_sql(row.get_ref(at)?);
            bytes += value.to_string().len() + 1;
            if rows.len() == limits::SQL_ROWS || bytes > limits::PAGE_BYTES {
                let (rows, kilobytes) = (limits::SQL_ROWS, limits::PAGE_BYTES >> 10);
                let detail = format!(
                    "The result has over {rows} rows or {kilobytes} KB. Filter, group, or add LIMIT and OFFSET."
                );
                return Ok(Err(Problem::new(Code::QueryRefused, detail)));
            }
            values.push(value);
        }
        rows.push(values);
    }
    Ok(Ok(Rows { columns, rows }))
}

fn refusal(error: Error, hidden: &[Collection]) -> Problem {
    let message = match &error {
        Error::SqliteFailure(_, Some(message)) | Error::SqlInputError { msg: message, .. } => {
            shorten(message, 300)
        }
        Error::MultipleStatement => return Problem::invalid(ONLY_SELECT),
        other => shorten(&other.to_string(), 300),
    };
    let is_meant = |it: &&Collection| {
        message.eq_ignore_ascii_case(&format!("no such table: {}", names::of_collection(**it)))
    };
    if let Some(scope) = hidden.iter().find(is_meant).map(|it| it.scope()) {
        let detail =
            format!("This query reads what needs the scope {scope}. Use a token that has it.");
        return Problem { scope: Some(scope), ..Problem::new(Code::InsufficientScope, detail) };
    }
    match error.sqlite_error_code() {
        _ if message.contains("interrupted") => Problem::new(
            Code::QueryRefused,
            format!(
                "The query ran past {} s. Filter before joining, or join on equal values.",
                limits::SQL_TIME.as_secs()
            ),
        ),
        Some(ErrorCode::TooBig | ErrorCode::OutOfMemory | ErrorCode::DiskFull) => Problem::new(
            Code::QueryRefused,
            "The query makes too long a text, or takes too much room. Ask for less.",
        ),
        _ if message.contains("too big") => {
            Problem::new(Code::QueryRefused, "The query makes too long a text. Ask for less.")
        }
        Some(ErrorCode::AuthorizationForStatementDenied) => Problem::invalid(ONLY_SELECT),
        _ => Problem::invalid(format!(
            "Correct the query: {message}. list_tables (GET /tables) has the names that this token may read."
        )),
    }
}

fn to_sql(value: &Typed, most_chars: usize) -> Value {
    match value {
        Typed::Text(text) => shorten(text, most_chars).into(),
        Typed::Number(number) => f64::try_from(*number).ok().into(),
        Typed::Date(day) => day.to_string().into(),
        Typed::YesNo(flag) => (*flag).into(),
    }
}

/// A value as a query would give it.
pub fn to_json(value: &Typed, most_chars: usize) -> serde_json::Value {
    from_sql((&to_sql(value, most_chars)).into())
}

fn from_sql(value: ValueRef) -> serde_json::Value {
    match value {
        ValueRef::Null => serde_json::Value::Null,
        ValueRef::Integer(number) => number.into(),
        ValueRef::Real(number) if number.fract() == 0.0 && number.abs() < 1e15 => {
            (number as i64).into()
        }
        ValueRef::Real(number) => match format!("{number:.0$e}", DIGITS - 1).parse::<f64>() {
            Ok(rounded) if rounded.fract() == 0.0 && rounded.abs() < 1e15 => {
                (rounded as i64).into()
            }
            rounded => json!(rounded.ok()),
        },
        ValueRef::Text(bytes) | ValueRef::Blob(bytes) => String::from_utf8_lossy(bytes).into(),
    }
}
