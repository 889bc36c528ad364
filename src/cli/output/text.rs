//! Pieces of the output for people.

use std::fmt::Display;

use comfy_table::{Table, presets};
use senn_core::agent::{Origin, Passage};
use senn_core::{Secret, Time};
use serde::Serialize;
use serde_json::Value;

const CELL_CHARS: usize = 60;

/// Control characters, and those that turn the direction of the text after them.
pub(super) fn steers_terminal(character: char) -> bool {
    character.is_control() || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// The text with its lines, and nothing else that a terminal would obey.
pub(super) fn safe(text: &str) -> String {
    text.lines().map(one_line).collect::<Vec<_>>().join("\n")
}

/// For a name, which must not pass for further lines of the output.
pub fn one_line(text: &str) -> String {
    text.replace(steers_terminal, " ")
}

/// Aligned columns under their headings. No cell wraps, since names and ids are for copying.
pub fn table<const COLUMNS: usize>(
    headings: [&str; COLUMNS],
    rows: impl IntoIterator<Item = [String; COLUMNS]>,
) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING);
    table.set_header(headings).add_rows(rows.into_iter().map(|row| row.map(|c| one_line(&c))));
    for column in table.column_iter_mut() {
        column.set_padding((0, 2));
    }
    table.trim_fmt()
}

/// The start of a long text, for a table.
pub fn cut(text: &str) -> String {
    senn_core::text::shorten(text, CELL_CHARS)
}

/// One thing's fields, a line each, but for those that are empty.
pub fn fields(fields: impl IntoIterator<Item = (impl Display, String)>) -> String {
    let filled = fields.into_iter().filter(|(_, value)| !value.is_empty());
    let lines = filled.map(|(label, value)| format!("{label:15} {}", one_line(&value)));
    lines.collect::<Vec<_>>().join("\n")
}

/// A field's value: text as it is, a list with commas, nothing for none, and the rest as JSON.
pub fn json(value: &impl Serialize) -> String {
    match serde_json::to_value(value).unwrap_or_default() {
        Value::Null => String::new(),
        Value::Object(fields) if fields.is_empty() => String::new(),
        Value::String(text) => text,
        Value::Array(items) => items.iter().map(json).collect::<Vec<_>>().join(", "),
        other => other.to_string(),
    }
}

/// A number of things, such as `1 tool` or `2 tools`.
pub fn count(number: u64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

pub fn or_dash(value: Option<impl Display>) -> String {
    value.map_or_else(|| "-".into(), |value| value.to_string())
}

/// A time to the minute, in UTC.
pub fn minute(time: Time) -> String {
    format!("{:.16}Z", time.to_string())
}

/// Where a passage stands, behind its number.
pub fn source(number: usize, passage: &Passage) -> String {
    let heading = passage.heading.as_ref().map(|heading| format!(" › {heading}"));
    let page = passage.page.map(|page| format!(", page {page}"));
    let (heading, page) = (heading.unwrap_or_default(), page.unwrap_or_default());
    let shared = if passage.origin == Origin::KnowledgeBase { "knowledge base, " } else { "" };
    let (name, added) = (&passage.file_name, passage.added_at.date_in_zurich());
    let title = passage
        .about
        .title
        .as_ref()
        .filter(|title| passage.heading.as_ref() != Some(title))
        .map(|title| format!(" «{}»", cut(title)));
    let dated = passage.about.date.map(|date| format!("dated {date}, "));
    let recognised = if passage.about.recognised { ", text recognised in a picture" } else { "" };
    let (title, dated) = (title.unwrap_or_default(), dated.unwrap_or_default());
    one_line(&format!(
        "[{number}] {name}{title}{heading}{page} ({shared}{dated}added {added}{recognised})"
    ))
}

/// A new key or token, as the line that sets its `variable`.
pub fn secret(variable: &str, secret: &Secret) -> String {
    format!("This is shown only once:\n\n{variable}={}", secret.expose())
}

/// What is said of the blocks that a change would have ended.
pub fn held(names: &[String]) -> Vec<String> {
    let title = "These blocks stay, although the records no longer show them. If one is a mistake, end it with `senn confirm NAME`:";
    let title = (!names.is_empty()).then(|| title.into());
    title.into_iter().chain(names.iter().map(|name| one_line(&format!("  {name}")))).collect()
}
