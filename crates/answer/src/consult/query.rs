//! A model's query, and its result as a source.

use senn_core::agent::{Passage, Source};
use senn_core::text::shorten;
use senn_core::{Collection, Problem};
use serde_json::Value;

use super::evidence::Exhibit;
use crate::check::verify_figures;
use crate::desk::Desk;
use crate::reply::{MOST_RECORDS, source_of};
use crate::tables::Named;

const MOST_ROWS: usize = 80;
const MOST_BYTES: usize = 14_000;
const PASSAGE_CHARS: usize = 1_500;
/// Factors and spans that any reckoning may use.
const CONSTANTS: &str = "0; 1; 2; 3; 4; 7; 10; 12; 24; 30; 60; 100; 365; 1000";

/// `known` is all that the model has been shown: it may reckon with those figures, and no others.
pub fn run(desk: &Desk, sql: &str, known: &str) -> Result<Exhibit, Problem> {
    let named = Named::by(sql);
    let catalog = desk.catalog(&|name, _| named.has(name))?;
    let found = catalog.run(sql, desk.hidden().collect())?;
    let (files, collections): (Vec<_>, Vec<_>) =
        (catalog.files_read_by(sql).collect(), catalog.collections().collect());
    let (selected, filter) = sql.split_at(
        sql.to_ascii_lowercase()
            .find(" from ")
            .or(sql.to_ascii_lowercase().find("\nfrom"))
            .unwrap_or(sql.len()),
    );
    let cells = || found.rows.iter().take(MOST_ROWS).flatten().map(text);
    let reads_nothing = files.is_empty() && collections.is_empty();
    let is_typed_in = |cell: &String| {
        selected.split(['\'', ' ', ',', '(', ')']).any(|it| it == cell)
            || selected.contains(&format!("'{cell}'"))
    };
    let typed_in = if reads_nothing {
        sql.into()
    } else {
        cells().filter(is_typed_in).collect::<Vec<_>>().join("; ")
    };
    verify_figures(&operands(&typed_in), &format!("{known}\n{CONSTANTS}")).map_err(|fault| {
        Problem::invalid(format!("A query takes its figures from tables or sources. {fault}"))
    })?;

    let line = |row: &Vec<Value>| {
        let cells =
            found.columns.iter().zip(row).map(|(name, cell)| format!("{name}: {}", text(cell)));
        format!("- {}", cells.collect::<Vec<_>>().join("; ").replace('\n', " "))
    };
    let mut bytes = 0;
    let fits = |line: &String| {
        bytes += line.len();
        bytes <= MOST_BYTES
    };
    let lines: Vec<_> = found.rows.iter().take(MOST_ROWS).map(line).take_while(fits).collect();
    let more = if lines.len() < found.rows.len() {
        format!(", of which only the first {} are shown", lines.len())
    } else {
        String::new()
    };
    let shown = lines.join("\n");

    let files = files
        .into_iter()
        .map(|file| Source::Passage(Passage { text: shorten(&shown, PASSAGE_CHARS), ..file }));
    let mut sources: Vec<_> = files.collect();
    for table in collections.iter().filter_map(|it| desk.farm.table(*it)) {
        let record = |cell: String| {
            cell.parse().ok().and_then(|id| table.get(id)).or_else(|| {
                let mut named = table.records().iter().filter(|it| it.title() == cell);
                named.next().filter(|_| named.next().is_none())
            })
        };
        for source in cells()
            .filter(|it| it.contains(char::is_alphabetic))
            .take(4 * MOST_RECORDS)
            .filter_map(record)
            .map(source_of)
        {
            sources.extend(
                Some(source).filter(|it| !sources.contains(it) && sources.len() < MOST_RECORDS),
            );
        }
    }
    let lists: Vec<_> = collections
        .iter()
        .map(|it: &Collection| format!("«{}»", it.declaration().plural))
        .collect();
    let file_names: Vec<_> = sources
        .iter()
        .filter_map(|it| {
            if let Source::Passage(file) = it { Some(file.file_name.as_str()) } else { None }
        })
        .collect();
    Ok(Exhibit {
        text: format!("{} rows{more}\n{shown}", found.rows.len()),
        context: format!(
            "{} {}",
            operands(if reads_nothing { sql } else { filter }),
            file_names.join(" ")
        )
        .replace(['\n', '_'], " "),
        origin: (!lists.is_empty())
            .then(|| format!("Abgefragt in der Liste {}.", lists.join(" und "))),
        sources,
        is_verdict: false,
    })
}

/// `sql` with its operators as separators, so that "12/4" is no fraction.
fn operands(sql: &str) -> String {
    sql.replace(['+', '*', '/', '(', ')', ',', '\'', '%'], " ; ").replace(" - ", " ; ")
}

fn text(cell: &Value) -> String {
    match cell {
        Value::String(text) => shorten(text, 400),
        Value::Null => "leer".into(),
        other => other.to_string(),
    }
}
