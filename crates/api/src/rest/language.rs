//! German messages, for a caller whose `Accept-Language` prefers them.

use http::{HeaderMap, header};
use senn_core::{Problem, Row, agent, messages, owner};
use serde_json::Value;

/// The fields that hold messages, in the replies that have any.
const FIELDS: [&str; 4] = ["error", "warnings", "reason", "needs_confirmation"];

/// Whether German ranks above English, which is the default.
pub fn prefers_german(headers: &HeaderMap) -> bool {
    let lists = headers.get_all(header::ACCEPT_LANGUAGE).iter().filter_map(|it| it.to_str().ok());
    let (mut best, mut is_german) = (0.0, false);
    for range in lists.flat_map(|list| list.split(',')).map(str::to_ascii_lowercase) {
        let (tag, weight) = range.split_once(';').unwrap_or((&range, "q=1"));
        let weight = weight.trim().strip_prefix("q=").and_then(|it| it.parse::<f32>().ok());
        let language = tag.trim().split('-').next().filter(|it| ["de", "en", "*"].contains(it));
        if let Some((language, weight)) = language.zip(weight).filter(|(_, it)| *it > best) {
            (best, is_german) = (weight, language == "de");
        }
    }
    is_german
}

/// A sentence that only a program's author needs has no German, and follows that of its code.
pub fn translate_problem(problem: &mut Problem) {
    let general = || format!("{} ({})", messages::german_of(problem.code), problem.detail);
    problem.detail = messages::german(&problem.detail).unwrap_or_else(general);
}

pub fn translate_reply(row: &Row, body: String) -> String {
    let with_messages = [
        &agent::GET_TRAINING.row,
        &agent::LIST_DOCUMENTS.row,
        &agent::GET_DOCUMENT.row,
        &agent::GET_RESEARCH.row,
        &owner::GET_UPLOAD.row,
        &owner::LIST_DOCUMENTS.row,
        &owner::GET_IMPORT.row,
        &owner::ADD_RECORD.row,
        &owner::UPDATE_RECORD.row,
    ];
    let writes = agent::RECORDS.iter().flat_map(|it| [&it.create.row, &it.update.row]);
    let has_messages = with_messages.into_iter().chain(writes).any(|it| it.name == row.name);
    let Some(Ok(mut reply)) = has_messages.then(|| serde_json::from_str(&body)) else {
        return body;
    };
    translate(&mut reply, false);
    reply.to_string()
}

fn translate(value: &mut Value, is_message: bool) {
    match value {
        Value::String(text) if is_message => {
            messages::german(text).into_iter().for_each(|german| *text = german);
        }
        Value::Array(items) => items.iter_mut().for_each(|item| translate(item, is_message)),
        Value::Object(fields) => {
            fields.iter_mut().for_each(|(name, it)| translate(it, FIELDS.contains(&name.as_str())));
        }
        _ => {}
    }
}
