//! What every stand-in for an upstream is made of. The gateway's tests use this file too.

use std::sync::{Arc, Mutex};

use axum::Router;
use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use http::{HeaderMap, Method, StatusCode, Uri};
use serde_json::Value;

#[derive(Clone, Debug)]
pub struct Seen {
    pub method: Method,
    pub uri: Uri,
    pub headers: HeaderMap,
    pub body: Bytes,
}

impl Seen {
    /// A header's value, or nothing.
    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }

    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap_or_default()
    }
}

/// A router that answers as a test says, and the requests that it gets.
pub fn recording(
    answer: impl Fn(&Seen) -> Response + Send + Sync + 'static,
) -> (Router, Arc<Mutex<Vec<Seen>>>) {
    let (seen, answer) = (Arc::new(Mutex::new(Vec::new())), Arc::new(answer));
    let log = seen.clone();
    let router = Router::new().fallback(async move |method, uri, headers, body| {
        let request = Seen { method, uri, headers, body };
        log.lock().unwrap().push(request.clone());
        answer(&request)
    });
    (router, seen)
}

pub fn reply(status: u16, body: impl ToString) -> Response {
    (StatusCode::from_u16(status).unwrap(), body.to_string()).into_response()
}

pub fn with_header(mut response: Response, name: &'static str, value: &str) -> Response {
    response.headers_mut().insert(name, value.parse().unwrap());
    response
}
