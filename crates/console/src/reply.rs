//! Responses, and the headers that confine them.

use askama::Template;
use bytes::Bytes;
use http::{HeaderName, HeaderValue, Response, StatusCode, header};
use senn_core::{Code, Problem};
use serde_json::Value;

use crate::german;

/// A response, or the problem that becomes an error page.
pub type PageResult = Result<Response<Bytes>, Problem>;

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    base-uri 'none'; frame-ancestors 'none'";
const OWN_FORMS: &str = "form-action 'self'";
const HTML: &str = "text/html; charset=utf-8";

pub fn unknown_page() -> Problem {
    Problem::new(Code::NotFound, "There is no such page. Check the address.")
}

pub fn with_body(
    status: StatusCode,
    content_type: &str,
    body: impl Into<Bytes>,
) -> Response<Bytes> {
    let mut response = Response::new(body.into());
    *response.status_mut() = status;
    set(&mut response, header::CONTENT_TYPE, content_type);
    response
}

pub fn page(template: &impl Template) -> PageResult {
    page_with(StatusCode::OK, template)
}

pub fn page_with(status: StatusCode, template: &impl Template) -> PageResult {
    Ok(with_body(status, HTML, template.render().map_err(Problem::internal)?))
}

/// A page whose script may put files in the bucket at `origin`.
pub fn page_that_uploads(template: &impl Template, origin: &str) -> PageResult {
    page_that_allows(template, &format!("{OWN_FORMS}; connect-src 'self' {origin}"))
}

/// A page whose form leads to another site. It has no `form-action`, which would also govern every
/// redirect that the other site makes in turn.
pub fn page_that_leaves(template: &impl Template) -> PageResult {
    page_that_allows(template, "connect-src 'none'")
}

fn page_that_allows(template: &impl Template, directives: &str) -> PageResult {
    let mut response = page(template)?;
    set(&mut response, header::CONTENT_SECURITY_POLICY, &format!("{POLICY}; {directives}"));
    Ok(response)
}

pub fn json(status: StatusCode, body: &Value) -> PageResult {
    Ok(with_body(status, "application/json", body.to_string()))
}

pub fn redirect(location: &str) -> PageResult {
    let mut response = with_body(StatusCode::SEE_OTHER, HTML, "");
    set(&mut response, header::LOCATION, location);
    Ok(response)
}

#[derive(Template)]
#[template(path = "failure.html")]
struct Failure<'a> {
    headline: &'a str,
    advice: &'a str,
    /// What another server has said, in its own language.
    detail: Option<&'a str>,
    request_id: &'a str,
}

pub fn failure(problem: &Problem, request_id: &str) -> Response<Bytes> {
    let (headline, advice) = (german::headline(problem.code), &german::problem(problem));
    let detail = Some(problem.detail.as_str()).filter(|_| problem.code == Code::UpstreamFailed);
    let page = Failure { headline, advice, detail, request_id };
    with_body(problem.code.status(), HTML, page.render().unwrap_or_default())
}

/// Adds what every response has.
pub fn protect(response: &mut Response<Bytes>) {
    if !response.headers().contains_key(header::CONTENT_SECURITY_POLICY) {
        let policy = format!("{POLICY}; {OWN_FORMS}; connect-src 'self'");
        set(response, header::CONTENT_SECURITY_POLICY, &policy);
    }
    set(response, header::X_FRAME_OPTIONS, "DENY");
    set(response, header::X_CONTENT_TYPE_OPTIONS, "nosniff");
    // Under `no-referrer` a browser would not name the origin of the console's own forms.
    set(response, header::REFERRER_POLICY, "same-origin");
}

pub fn set(response: &mut Response<Bytes>, name: HeaderName, value: &str) {
    if let Ok(value) = HeaderValue::from_str(value) {
        response.headers_mut().insert(name, value);
    }
}
