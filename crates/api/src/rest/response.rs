//! Writes replies, problems (RFC 9457) and the headers that go with them.

use std::time::Duration;

use bytes::Bytes;
use http::{HeaderName, HeaderValue, Response, StatusCode, header};
use senn_core::{Code, Problem, Time};
use senn_store::Allowance;
use serde_json::json;

pub fn json(status: StatusCode, body: Bytes) -> Response<Bytes> {
    respond(status, "application/json", body)
}

pub fn redirect(location: &str) -> Response<Bytes> {
    let mut response = respond(StatusCode::SEE_OTHER, "text/plain", Bytes::new());
    set(&mut response, header::LOCATION, location);
    response
}

pub fn mark_replay(response: &mut Response<Bytes>, replayed: bool) {
    if replayed {
        set(response, HeaderName::from_static("idempotent-replayed"), "true");
    }
}

pub fn problem_body(problem: &Problem, request_id: &str) -> String {
    let status = problem.code.status();
    let mut body = json!({
        "title": status.canonical_reason(),
        "status": status.as_u16(),
        "code": problem.code,
        "detail": problem.detail,
        "request_id": request_id,
    });
    // A proxy may rename WWW-Authenticate, so the body names the scope too.
    if let Some(scope) = problem.scope {
        body["scope"] = json!(scope);
    }
    if !problem.candidates.is_empty() {
        body["candidates"] = json!(problem.candidates);
    }
    body.to_string()
}

pub fn failure(problem: &Problem, request_id: &str) -> Response<Bytes> {
    let body = problem_body(problem, request_id).into();
    let mut response = respond(problem.code.status(), "application/problem+json", body);
    if let Some(challenge) = challenge(problem) {
        set(&mut response, header::WWW_AUTHENTICATE, challenge);
    }
    if let Some(pause) = problem.retry_after {
        set(&mut response, header::RETRY_AFTER, whole_seconds(pause));
    }
    response
}

pub fn add_common_headers(
    response: &mut Response<Bytes>,
    request_id: &str,
    allowance: Option<Allowance>,
    now: Time,
) {
    set(response, HeaderName::from_static("x-request-id"), request_id);
    let never = HeaderValue::from_static("no-store");
    response.headers_mut().entry(header::CACHE_CONTROL).or_insert(never);
    let Some(allowance) = allowance else { return };
    let reset = whole_seconds(allowance.resets_at.since(now));
    set(response, HeaderName::from_static("ratelimit-limit"), allowance.limit);
    set(response, HeaderName::from_static("ratelimit-remaining"), allowance.remaining);
    set(response, HeaderName::from_static("ratelimit-reset"), reset);
}

/// Tells a client that was challenged where it learns how to get a token (RFC 9728).
pub fn point_to_metadata(response: &mut Response<Bytes>, url: &str) {
    let challenge = response.headers().get(header::WWW_AUTHENTICATE).map(HeaderValue::to_str);
    if let Some(Ok(challenge)) = challenge {
        let challenge = format!(r#"{challenge}, resource_metadata="{url}""#);
        set(response, header::WWW_AUTHENTICATE, challenge);
    }
}

/// RFC 6750, by which a request without a token gets no error code.
fn challenge(problem: &Problem) -> Option<String> {
    let error = match problem.code {
        Code::MissingToken => "",
        Code::InvalidToken => r#", error="invalid_token""#,
        Code::InsufficientScope | Code::WrongCredential => r#", error="insufficient_scope""#,
        _ => return None,
    };
    let scope = problem.scope.map(|scope| format!(r#", scope="{scope}""#)).unwrap_or_default();
    Some(format!(r#"Bearer realm="senn"{error}{scope}"#))
}

/// Rounded up, so that a client that waits this long is never early.
fn whole_seconds(duration: Duration) -> u64 {
    (duration.as_millis().div_ceil(1000) as u64).max(1)
}

pub fn respond(status: StatusCode, content_type: &str, body: Bytes) -> Response<Bytes> {
    let mut response = Response::new(body);
    *response.status_mut() = status;
    set(&mut response, header::CONTENT_TYPE, content_type);
    response
}

fn set(response: &mut Response<Bytes>, name: HeaderName, value: impl TryInto<HeaderValue>) {
    if let Ok(value) = value.try_into() {
        response.headers_mut().insert(name, value);
    }
}
