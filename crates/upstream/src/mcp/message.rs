//! JSON-RPC messages, read no deeper than is needed to route them.

use http::StatusCode;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Value, json};

use crate::failure::{Fault, Rejection, quoting};

const METHOD_NOT_FOUND: i64 = -32601;
const HEADER_MISMATCH: i64 = -32020;
const MISSING_CAPABILITY: i64 = -32021;
const UNSUPPORTED_VERSION: i64 = -32022;

/// What a server says to a request: its result, or else a refusal.
pub type RpcResult = Result<Box<RawValue>, Refusal>;

/// A JSON-RPC error, or an HTTP reply that holds no result.
pub struct Refusal {
    pub status: Option<StatusCode>,
    pub code: Option<i64>,
    pub words: String,
}

impl Refusal {
    /// Whether only a server without a handshake would refuse in this way.
    pub fn is_modern(&self) -> bool {
        matches!(self.code, Some(HEADER_MISMATCH | MISSING_CAPABILITY | UNSUPPORTED_VERSION))
    }

    /// Whether the address, the era or the session may be the wrong one.
    pub fn is_misdirected(&self) -> bool {
        matches!(self.status.map(u16::from), Some(400 | 404 | 405))
    }

    /// Whether the server turned the request away unread, over its session or its version.
    pub fn is_stale(&self, had_session: bool) -> bool {
        // These are the codes of the SDKs' transports. A tool's own error has another.
        let is_from_transport = matches!(self.code, None | Some(-32000 | -32001 | -32600));
        let words = self.words.to_ascii_lowercase();
        let says = |phrases: &[&str]| phrases.iter().any(|phrase| words.contains(phrase));
        match self.status {
            Some(StatusCode::NOT_FOUND) => had_session,
            Some(StatusCode::BAD_REQUEST) if is_from_transport => {
                says(&["session", "not initialized", "protocol version"])
            }
            _ => self.code == Some(UNSUPPORTED_VERSION),
        }
    }

    pub fn fault(&self, who: &str) -> Fault {
        let start = match (self.code, self.status) {
            (_, Some(status)) if !status.is_success() => format!("{who} answered {status}"),
            (Some(code), _) => format!("{who} answered with the error {code}"),
            _ => format!("{who} sent something other than an MCP response"),
        };
        let status = self.status.map(u16::from);
        let was_turned_away = matches!(status, Some(401 | 403..=406 | 413 | 415 | 429))
            || matches!(self.code, Some(METHOD_NOT_FOUND | HEADER_MISMATCH | UNSUPPORTED_VERSION));
        let rejection = Rejection { is_unauthorized: status == Some(401), code: self.code };
        let fault = Fault::before(quoting(&start, &self.words)).having_run(!was_turned_away);
        Fault { rejection, ..fault }
    }
}

/// A message from a server.
pub enum Incoming {
    /// Its id is absent if the server could not read the request's.
    Response(Option<u64>, RpcResult),
    /// The server asked something, and this is the answer to send.
    Request(Vec<u8>),
    /// A notification, or no JSON-RPC at all.
    Other,
}

#[derive(Deserialize)]
struct Envelope<'a> {
    id: Option<Value>,
    method: Option<String>,
    #[serde(borrow)]
    result: Option<&'a RawValue>,
    error: Option<ErrorObject>,
}

#[derive(Deserialize)]
struct ErrorObject {
    code: i64,
    #[serde(default)]
    message: String,
}

impl Incoming {
    pub fn read(text: &[u8]) -> Self {
        let Ok(Envelope { id, method, result, error }) = serde_json::from_slice(text) else {
            return Self::Other;
        };
        if let Some(method) = method {
            return id.map_or(Self::Other, |id| Self::Request(answer(&id, &method)));
        }
        let id = id.and_then(|id| id.as_u64().or_else(|| id.as_str()?.parse().ok()));
        match (error, result) {
            (Some(ErrorObject { code, message }), _) => {
                Self::Response(id, Err(Refusal { status: None, code: Some(code), words: message }))
            }
            (None, Some(result)) if id.is_some() => Self::Response(id, Ok(result.to_owned())),
            _ => Self::Other,
        }
    }
}

#[derive(Serialize)]
struct Outgoing<'a, Params> {
    jsonrpc: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<u64>,
    method: &'a str,
    params: Params,
}

/// A request, or without an `id` a notification, on one line.
pub fn write(id: Option<u64>, method: &str, params: impl Serialize) -> Vec<u8> {
    // Only a map whose keys are not strings could fail.
    serde_json::to_vec(&Outgoing { jsonrpc: "2.0", id, method, params }).unwrap_or_default()
}

/// Senn declares no capabilities, so a ping is all that a server may ask.
fn answer(id: &Value, method: &str) -> Vec<u8> {
    let answer = if method == "ping" {
        json!({"jsonrpc": "2.0", "id": id, "result": {}})
    } else {
        let error = json!({"code": METHOD_NOT_FOUND, "message": "Method not found"});
        json!({"jsonrpc": "2.0", "id": id, "error": error})
    };
    answer.to_string().into_bytes()
}
