//! Turns a row and its input into a request.

use std::time::Duration;

use http::HeaderValue;
use http::header::{AUTHORIZATION, CONTENT_TYPE};
use reqwest::{Request, Url};
use senn_core::{Code, Row, Secret, limits};
use serde_json::{Map, Value};

use crate::cli::failure::{Failure, Result, USAGE};

/// Leaves the server the time to say that it gave up.
pub const TIMEOUT: Duration = limits::REQUEST_TIME.saturating_mul(2);

pub fn build(
    server: &Url,
    row: &Row,
    input: Value,
    secret: &Secret,
    idempotency_key: Option<&str>,
) -> Result<Request> {
    let mut fields: Map<String, Value> = serde_json::from_value(input)?;
    let mut request = Request::new(row.method.clone(), locate(server, row.path, &mut fields)?);
    *request.timeout_mut() = Some(TIMEOUT);

    let mut bearer = header(&format!("Bearer {}", secret.expose()))?;
    bearer.set_sensitive(true);
    request.headers_mut().insert(AUTHORIZATION, bearer);
    if let Some(key) = idempotency_key {
        request.headers_mut().insert("idempotency-key", header(key)?);
    }
    if row.has_body() {
        request.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static("application/json"));
        *request.body_mut() = Some(Value::Object(fields).to_string().into());
        return Ok(request);
    }
    for (name, value) in fields.into_iter().filter(|(_, value)| !value.is_null()) {
        request.url_mut().query_pairs_mut().append_pair(&name, &plain(value));
    }
    Ok(request)
}

/// The URL of `path`, whose parameters are taken out of `fields`.
fn locate(server: &Url, path: &str, fields: &mut Map<String, Value>) -> Result<Url> {
    let mut segments = Vec::new();
    for segment in path.split('/').skip(1) {
        let Some(name) = segment.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')) else {
            segments.push(segment.to_owned());
            continue;
        };
        let value = fields.remove(name).map(plain).unwrap_or_default();
        // A URL drops these, and would then name something else.
        if matches!(value.as_str(), "" | "." | "..") || value.contains(char::is_control) {
            return Err(Failure::new(USAGE, format!("{value:?} is not a name or an id.")));
        }
        // API Gateway decodes a path, and `hof?2` would then name `hof`.
        if value.contains(['/', '?', '#', '%', '\\']) {
            let message =
                format!("Nothing is found by {value:?}. If that is its name, pass its id.");
            return Err(Failure::new(Code::NotFound, message));
        }
        segments.push(value);
    }
    let mut url = server.clone();
    if let Ok(mut path) = url.path_segments_mut() {
        path.pop_if_empty().extend(segments);
    }
    Ok(url)
}

fn plain(value: Value) -> String {
    match value {
        Value::String(text) => text,
        other => other.to_string(),
    }
}

pub fn header(text: &str) -> Result<HeaderValue> {
    let message = "The key or token holds a control character. Copy it again.";
    text.parse().map_err(|_| Failure::new(Code::InvalidToken, message))
}
