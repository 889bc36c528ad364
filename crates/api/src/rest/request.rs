//! Reads a request's credential and arguments.

use bytes::Bytes;
use http::{Method, Request, header};
use senn_core::{Code, Problem, Secret, limits};
use serde_json::{Map, Value};

use crate::guard::weight_of_wait;
use crate::payload::Arguments;

pub fn bearer(request: &Request<Bytes>) -> Option<Secret> {
    let header = request.headers().get(header::AUTHORIZATION)?;
    let (scheme, secret) = header.to_str().ok()?.trim().split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| secret.trim().to_owned().into())
}

/// How many requests this one counts as.
pub fn weight(request: &Request<Bytes>) -> u32 {
    let wait = query(request).find(|(name, _)| name == "wait");
    weight_of_wait(&wait.map(|(_, seconds)| seconds).into())
}

/// The body of a `POST` or `PATCH`, or else the query string, together with the path's parameters.
pub fn arguments(
    request: &Request<Bytes>,
    from_path: Vec<(String, String)>,
) -> Result<Arguments, Problem> {
    let mut input = Map::new();
    if let method @ (&Method::POST | &Method::PATCH) = request.method() {
        if query(request).next().is_some() {
            return Err(Problem::invalid(format!(
                "A {method} takes no query string. Send arguments in the body."
            )));
        }
        input = body(request.body())?;
    }
    for (name, value) in query(request).chain(from_path) {
        if input.insert(name.clone(), value.into()).is_some() {
            return Err(Problem::invalid(format!("{name} is given twice. Give it once.")));
        }
    }
    Ok(Arguments { input: with_integers(input), idempotency_key: idempotency_key(request)? })
}

/// JSON Schema counts `5.0` as an integer, and some clients write every number so.
pub fn with_integers(mut input: Map<String, Value>) -> Value {
    for value in input.values_mut().filter(|value| value.is_f64()) {
        if let Some(whole) = value.as_f64().and_then(|n| n.to_string().parse::<i64>().ok()) {
            *value = whole.into();
        }
    }
    input.into()
}

fn query(request: &Request<Bytes>) -> impl Iterator<Item = (String, String)> {
    form_urlencoded::parse(request.uri().query().unwrap_or_default().as_bytes()).into_owned()
}

pub fn check_size(bytes: &[u8]) -> Result<(), Problem> {
    if bytes.len() > limits::REQUEST_BYTES {
        let most = limits::REQUEST_BYTES >> 20;
        let detail =
            format!("The body is over {most} MB. The owner can add larger files with senn upload.");
        return Err(Problem::new(Code::TooLarge, detail));
    }
    Ok(())
}

fn body(bytes: &[u8]) -> Result<Map<String, Value>, Problem> {
    check_size(bytes)?;
    if bytes.is_empty() {
        return Ok(Map::new());
    }
    let detail = match serde_json::from_slice(bytes) {
        Ok(Value::Object(fields)) => return Ok(fields),
        Ok(_) => "The body is JSON, but not an object. Send one.".into(),
        Err(error) => format!("The body is not valid JSON in UTF-8: {error}."),
    };
    Err(Problem::new(Code::MalformedJson, detail))
}

fn idempotency_key(request: &Request<Bytes>) -> Result<Option<String>, Problem> {
    let Some(header) = request.headers().get("idempotency-key") else { return Ok(None) };
    let key = str::from_utf8(header.as_bytes())
        .map_err(|_| Problem::invalid("Idempotency-Key is not UTF-8. Use ASCII characters."))?;
    // The IETF's draft puts the key in quotes, and most clients do not.
    let unquoted = key.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    Ok(Some(unquoted.unwrap_or(key).into()))
}
