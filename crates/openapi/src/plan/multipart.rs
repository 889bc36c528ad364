//! `multipart/form-data`, as RFC 7578 has it.

use percent_encoding::{AsciiSet, CONTROLS};
use serde_json::{Map, Value};
use sha2::{Digest, Sha256};

use super::file::file_content;
use super::style::{Escape, plain};
use super::{Body, Field};
use crate::Error;

/// What could end a quoted name or its line.
const QUOTED: &AsciiSet = &CONTROLS.add(b'"').add(b'\\');
const JSON: &str = "application/json";

struct FormPart {
    head: String,
    content: Vec<u8>,
    is_file: bool,
}

/// The content's type, with its boundary, and its bytes.
pub fn write(body: &Body, values: &Map<String, Value>) -> Result<(String, Vec<u8>), Error> {
    let usual = Field::default();
    let mut parts = Vec::new();
    for (name, value) in values.iter().filter(|(_, value)| !value.is_null()) {
        parts.extend(parts_of(name, value, body.fields.get(name).unwrap_or(&usual))?);
    }
    // Servers that stream an upload want the other fields first.
    parts.sort_by_key(|part| part.is_file);

    // The boundary is a hash of the parts, which therefore cannot contain it.
    let mut hash = Sha256::new();
    for part in &parts {
        hash.update(&part.head);
        hash.update(&part.content);
    }
    let boundary = hex::encode(&hash.finalize()[..24]);
    let mut bytes = Vec::new();
    for part in parts {
        bytes.extend(format!("--{boundary}\r\n{}\r\n", part.head).into_bytes());
        bytes.extend(part.content);
        bytes.extend(b"\r\n");
    }
    bytes.extend(format!("--{boundary}--\r\n").into_bytes());
    Ok((format!("{}; boundary={boundary}", body.content_type), bytes))
}

fn parts_of(name: &str, value: &Value, field: &Field) -> Result<Vec<FormPart>, Error> {
    let content_type = field.content_type.as_deref();
    if let Some(layout) = field.layout.filter(|_| !field.file) {
        let pairs = layout.pairs(name, value, Escape::Nothing).into_iter();
        return pairs.map(|(name, text)| FormPart::new(&name, None, None, text.into())).collect();
    }
    if field.is_json() && !field.file {
        // A string is taken to be JSON already.
        return Ok(vec![FormPart::new(name, None, content_type, plain(value).into())?]);
    }
    let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    let parts = items.iter().filter(|item| !item.is_null()).map(|item| match item {
        Value::Object(file) if field.file && file.keys().all(|key| is_file_key(key)) => {
            let filename = item["filename"].as_str().filter(|filename| !filename.is_empty());
            let usual =
                if item["base64"].is_null() { "text/plain" } else { "application/octet-stream" };
            let content_type = item["content_type"].as_str().or(content_type).or(Some(usual));
            FormPart::new(name, filename.or(Some(name)), content_type, file_content(name, item)?)
        }
        Value::Object(_) | Value::Array(_) => {
            FormPart::new(name, None, Some(JSON), plain(item).into())
        }
        _ => FormPart::new(name, None, content_type, plain(item).into()),
    });
    parts.collect()
}

/// A field may take either a file or an object that points to one.
fn is_file_key(key: &str) -> bool {
    ["text", "base64", "filename", "content_type"].contains(&key)
}

impl FormPart {
    fn new(
        name: &str,
        filename: Option<&str>,
        content_type: Option<&str>,
        content: Vec<u8>,
    ) -> Result<Self, Error> {
        let mut head = format!("Content-Disposition: form-data; name=\"{}\"", quoted(name));
        head.extend(filename.map(|filename| format!("; filename=\"{}\"", quoted(filename))));
        head.push_str("\r\n");
        if let Some(content_type) = content_type {
            if content_type.contains(char::is_control) || !content_type.contains('/') {
                return Err(Error(format!("The `content_type` of `{name}` is not a media type.")));
            }
            head.extend(["Content-Type: ", content_type, "\r\n"]);
        }
        Ok(Self { head, content, is_file: filename.is_some() })
    }
}

/// As browsers do it: letters such as `ü` stay as they are.
fn quoted(text: &str) -> String {
    let pieces = text.split_inclusive(|_| true).map(|piece| match piece.is_ascii() {
        true => percent_encoding::utf8_percent_encode(piece, QUOTED).to_string(),
        false => piece.to_owned(),
    });
    pieces.collect()
}
