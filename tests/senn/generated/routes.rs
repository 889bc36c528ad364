//! The agent API's routes in the SAM template.

use std::collections::BTreeMap;

use senn_core::{Product, Row, agent, owner};

use super::{keep_current, with_part};

const EVENTS: &str = "      Events: # Written by tests/senn/generated/routes.rs.\n";
/// It reads all that a workspace holds, and changes nothing.
const READS_EVERYTHING: &str = "Search";

/// The function that serves an operation. Operations that need the same rights share one.
fn function_of(row: &Row) -> String {
    let folder = row.path.split('/').nth(1).unwrap();
    let is_collection = agent::RECORDS.iter().any(|it| it.collection.to_string() == folder);
    match folder {
        _ if row.writes_record => "Writes".into(),
        _ if row.price == Some(Product::Answer) => "Ask".into(),
        _ if is_collection || folder == "documents" => logical_id(folder),
        "research" | "training" => logical_id(row.name),
        _ if row.only_reads() => READS_EVERYTHING.into(),
        _ => panic!("Say in `function_of` which function serves {}.", row.name),
    }
}

/// `WorkItems` for `work-items` or `work_items`.
fn logical_id(name: &str) -> String {
    name.split(['_', '-']).map(|word| word[..1].to_uppercase() + &word[1..]).collect()
}

fn event(name: &str, method: &str, path: &str) -> String {
    let path = if path.contains('{') { format!("\"{path}\"") } else { path.into() };
    let properties = format!("{{Method: {method}, Path: {path}}}");
    format!("        {}: {{Type: HttpApi, Properties: {properties}}}\n", logical_id(name))
}

#[test]
fn the_template_routes_each_operation_to_its_function() {
    let calendar = event("calendar", "GET", owner::CALENDAR_PATH);
    let mut events = BTreeMap::from([(READS_EVERYTHING.to_owned(), calendar)]);
    for row in agent::OPERATIONS {
        let line = event(row.name, row.method.as_str(), row.path);
        events.entry(function_of(row)).or_default().push_str(&line);
    }
    keep_current("infra/template.yaml", |template| {
        events.iter().fold(template.to_owned(), |template, (function, lines)| {
            let (start, end) = (format!("\n  {function}:\n"), format!("  {function}Logs:"));
            with_part(&template, &[&start, EVENTS], &end, lines)
        })
    });
}
