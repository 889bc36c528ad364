//! Rewrites YAML as JSON text, event by event, so that no tree of the whole document is built.

mod indentation;

use std::borrow::Cow;
use std::collections::HashMap;

use saphyr::Scalar;
use saphyr_parser::{Event, Parser, ScalarStyle, ScanError, Tag};
use serde_json::value::RawValue;
use serde_json::{Number, Value};

use crate::Error;

const MAX_DEPTH: usize = 128;
/// What anchors and aliases may copy in all.
const MAX_COPIED_BYTES: usize = 32 << 20;
/// Each costs another reading.
const MAX_MENDS: usize = 200;
const MAX_REREAD_BYTES: usize = 64 << 20;

/// The first document of `yaml` as JSON. A key may occur twice in it: the last one counts.
pub fn to_json(yaml: &str) -> Result<String, Error> {
    let first_error = match rewrite(yaml) {
        Ok(outcome) => return outcome,
        Err(error) => error,
    };
    let mut mended = indentation::mend(yaml, &first_error);
    for _ in 0..MAX_MENDS.min(MAX_REREAD_BYTES / yaml.len().max(1)) {
        let Some(yaml) = mended else { break };
        match rewrite(&yaml) {
            Ok(outcome) => return outcome,
            Err(error) => mended = indentation::mend(&yaml, &error),
        }
    }
    let (cause, line) = (first_error.info(), first_error.marker().line());
    Err(Error(format!("The document is not valid YAML: {cause} at line {line}.")))
}

/// The outer error is one of syntax.
fn rewrite(yaml: &str) -> Result<Result<String, Error>, ScanError> {
    let mut rewriter = Rewriter::default();
    for event in Parser::new_from_str(yaml) {
        let (event, span) = event?;
        if let Some(outcome) = rewriter.take(event).transpose() {
            let line = span.start.line();
            return Ok(outcome
                .map_err(|cause| Error(format!("The document's YAML {cause} at line {line}."))));
        }
    }
    Ok(Err(Error("The document is empty.".into())))
}

#[derive(Default)]
struct Rewriter {
    open: Vec<Collection>,
    anchors: HashMap<usize, String>,
    copied_bytes: usize,
}

#[derive(Default)]
struct Collection {
    is_mapping: bool,
    anchor: usize,
    /// Each is followed by a comma.
    members: String,
    /// The members of each `<<`. They go in front, where later ones override them.
    merged: Vec<String>,
    key: Option<String>,
}

impl Rewriter {
    /// Gives the document with the event that completes it.
    fn take(&mut self, event: Event) -> Result<Option<String>, &'static str> {
        let (json, anchor) = match event {
            Event::MappingStart(anchor, _) | Event::SequenceStart(anchor, _) => {
                if self.open.len() == MAX_DEPTH {
                    return Err("is nested too deeply");
                }
                let is_mapping = matches!(event, Event::MappingStart(..));
                self.open.push(Collection { is_mapping, anchor, ..Collection::default() });
                return Ok(None);
            }
            Event::MappingEnd | Event::SequenceEnd => {
                let closed = self.open.pop().unwrap_or_default();
                (closed.json(), closed.anchor)
            }
            Event::Scalar(text, style, anchor, tag) => (scalar(&text, style, tag.as_ref()), anchor),
            Event::Alias(anchor) => {
                let json = self.anchors.get(&anchor).ok_or("has an alias inside its own anchor")?;
                self.copied_bytes += json.len();
                (json.clone(), 0)
            }
            _ => return Ok(None),
        };
        if anchor != 0 {
            self.copied_bytes += json.len();
            self.anchors.insert(anchor, json.clone());
        }
        if self.copied_bytes > MAX_COPIED_BYTES {
            return Err("has aliases that expand to over 32 MB");
        }
        match self.open.last_mut() {
            Some(parent) => parent.add(json).map(|()| None),
            None => Ok(Some(json)),
        }
    }
}

impl Collection {
    fn add(&mut self, json: String) -> Result<(), &'static str> {
        if !self.is_mapping {
            self.members.extend([&json, ","]);
            return Ok(());
        }
        match self.key.take().as_deref() {
            None if json.starts_with('"') => self.key = Some(json),
            // A list or a map as a key is never read, and gets a placeholder: escaping keys within
            // keys would double their size at each level.
            None if json.starts_with(['{', '[']) => self.key = Some("\"?\"".into()),
            None => self.key = Some(Value::from(json).to_string()),
            Some("\"<<\"") => self.merge(&json)?,
            Some(key) => self.members.extend([key, ":", &json, ","]),
        }
        Ok(())
    }

    fn merge(&mut self, json: &str) -> Result<(), &'static str> {
        let mappings = match serde_json::from_str::<Vec<&RawValue>>(json) {
            Ok(list) => list.into_iter().map(RawValue::get).collect(),
            Err(_) => vec![json],
        };
        for mapping in mappings {
            let members = mapping.strip_prefix('{').and_then(|rest| rest.strip_suffix('}'));
            match members.ok_or("merges something that is not a mapping")? {
                "" => {}
                members => self.merged.push(format!("{members},")),
            }
        }
        Ok(())
    }

    fn json(&self) -> String {
        let (start, end) = if self.is_mapping { ("{", '}') } else { ("[", ']') };
        let merged = self.merged.iter().rev().map(String::as_str);
        let mut json: String = [start].into_iter().chain(merged).chain([&*self.members]).collect();
        if json.ends_with(',') {
            json.pop();
        }
        json.push(end);
        json
    }
}

fn scalar(text: &str, style: ScalarStyle, tag: Option<&Cow<Tag>>) -> String {
    // A code such as 007 would lose its zeros as a number.
    let is_code = matches!(text.as_bytes(), [b'0', b'0'..=b'9', ..]);
    match Scalar::parse_from_cow_and_metadata(text.into(), style, tag) {
        Some(Scalar::Null) => Value::Null,
        Some(Scalar::Boolean(truth)) => truth.into(),
        Some(Scalar::Integer(_) | Scalar::FloatingPoint(_)) if text.parse::<Number>().is_ok() => {
            return text.to_owned();
        }
        Some(Scalar::Integer(number)) if !is_code => number.into(),
        Some(Scalar::FloatingPoint(number)) if !is_code => number.into_inner().into(),
        _ => text.into(),
    }
    .to_string()
}
