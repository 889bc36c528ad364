//! The tables of operations in `docs/api.md`.

use schemars::{Schema, SchemaGenerator};
use senn_core::{Access, Row, agent};

use super::{keep_current, with_part};

const RECORDS_HEAD: &str = "| Route | Tool | Scope |\n|---|---|---|\n";
const OTHERS_HEAD: &str = "| Route | Tool | Scope | Takes | Gives |\n|---|---|---|---|---|\n";

fn code<'a>(words: impl IntoIterator<Item = &'a str>, separator: &str) -> String {
    Vec::from_iter(words.into_iter().map(|word| format!("`{word}`"))).join(separator)
}

/// The route, tool and scope of operations that need the same scopes.
fn cells(rows: &[&Row]) -> String {
    let routes = Vec::from_iter(rows.iter().map(|row| format!("{} {}", row.method, row.path)));
    let scopes = match rows[0].access {
        Access::AgentWithAny(_) => "[any read scope](tables.md#scopes)".into(),
        access => {
            Vec::from_iter(access.scopes().iter().map(|scope| format!("`{scope}`"))).join(" and ")
        }
    };
    let (routes, tools) = (routes.iter().map(String::as_str), rows.iter().map(|row| row.name));
    format!("| {} | {} | {scopes} |", code(routes, ", "), code(tools, ", "))
}

fn fields(schema: fn(&mut SchemaGenerator) -> Schema) -> String {
    let mut schema = schema(&mut SchemaGenerator::default()).to_value();
    schema.sort_all_objects();
    let fields = schema["properties"].as_object().unwrap();
    if fields.contains_key("sort") {
        return "[a list's arguments](#lists)".into();
    }
    code(fields.keys().map(String::as_str), ", ")
}

#[test]
fn the_manual_lists_each_operation() {
    let pairs = agent::RECORDS
        .iter()
        .flat_map(|it| [[&it.list.row, &it.get.row], [&it.create.row, &it.update.row]]);
    let records = Vec::from_iter(pairs.clone().map(|pair| cells(&pair)));
    let is_of_records = |row: &Row| pairs.clone().flatten().any(|it| it.name == row.name);
    let others = agent::OPERATIONS.iter().filter(|row| !is_of_records(row)).map(|row| {
        let status =
            if row.status == 200 { "".into() } else { format!("{}: ", row.status.as_u16()) };
        format!("{} {} | {status}{} |", cells(&[row]), fields(row.input), fields(row.output))
    });
    keep_current("docs/api.md", |manual| {
        let manual = with_part(manual, &[RECORDS_HEAD], "\n\n", &records.join("\n"));
        with_part(&manual, &[OTHERS_HEAD], "\n\n", &Vec::from_iter(others).join("\n"))
    });
}
