//! A transport, and the version of MCP that was agreed on it.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use http::{HeaderMap, HeaderValue};
use serde::Serialize;
use serde_json::{Map, Value, json};
use tokio::time::timeout;

use super::headers::{self, METHOD, NAME, VERSION};
use super::inbox::Inbox;
use super::message::{self, Refusal, RpcResult};
use super::old_sse::OldSse;
use super::transport::Transport;
use crate::MB;
use crate::deadline::{Deadline, START_TIME};
use crate::failure::{Fault, quoting};

const MODERN_VERSION: &str = "2026-07-28";
/// The versions that start with `initialize`, the newest first.
const LEGACY_VERSIONS: [&str; 4] = ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"];

const PING_TIME: Duration = Duration::from_secs(1);

static CLIENT: LazyLock<Value> =
    LazyLock::new(|| json!({"name": "senn", "version": env!("CARGO_PKG_VERSION")}));
static META: LazyLock<Value> = LazyLock::new(|| {
    json!({
        "io.modelcontextprotocol/protocolVersion": MODERN_VERSION,
        "io.modelcontextprotocol/clientInfo": *CLIENT,
        "io.modelcontextprotocol/clientCapabilities": {},
    })
});

/// A request, whatever the era.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub method: &'static str,
    pub params: Params<'a>,
    pub input_schema: &'a Value,
    pub most_bytes: usize,
}

#[derive(Clone, Copy, Default, Serialize)]
pub struct Params<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub uri: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub arguments: Option<&'a Map<String, Value>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cursor: Option<&'a str>,
    #[serde(rename = "_meta", skip_serializing_if = "Option::is_none")]
    pub meta: Option<&'a Value>,
}

impl Request<'_> {
    /// A request without parameters.
    pub fn bare(method: &'static str) -> Self {
        Self { method, params: Params::default(), input_schema: &Value::Null, most_bytes: MB }
    }
}

pub struct Session {
    pub transport: Transport,
    /// What the server said of itself at the opening.
    pub greeting: Value,
    who: String,
    version: &'static str,
    next_id: AtomicU64,
}

impl Session {
    /// Finds out which era the server speaks, and shakes hands if it is the older one.
    pub async fn open(transport: Transport, who: String) -> Result<Self, Fault> {
        let (greeting, next_id) = (Value::Null, 1.into());
        let mut session = Self { transport, greeting, who, version: MODERN_VERSION, next_id };
        // Some older programs exit, or say nothing, on any first request but `initialize`, while a
        // newer one refuses that cleanly. Over HTTP the newer era comes first, to need no session.
        let (newer, older);
        if matches!(session.transport, Transport::Stdio(_)) {
            let Err(refusal) = session.initialize().await? else { return Ok(session) };
            older = refusal;
            let Err(refusal) = session.discover().await? else { return Ok(session) };
            newer = refusal;
        } else {
            let Err(refusal) = session.discover().await? else { return Ok(session) };
            newer = refusal;
            let Err(refusal) = session.initialize().await? else { return Ok(session) };
            older = refusal;
        }
        if newer.is_modern() {
            return Err(newer.fault(&session.who));
        }

        if older.is_misdirected()
            && let Transport::Streamable(http) = &session.transport
            && let Some(stream) = OldSse::open(&http.endpoint).await?
        {
            session.transport = Transport::OldSse(stream);
            session.initialize().await?.map_err(|refusal| refusal.fault(&session.who))?;
            return Ok(session);
        }
        Err(older.fault(&session.who))
    }

    pub async fn ask(&self, request: Request<'_>) -> Result<RpcResult, Fault> {
        let Request { method, mut params, input_schema, most_bytes } = request;
        let mut headers = self.version_header();
        if self.version == MODERN_VERSION {
            params.meta = Some(&META);
            headers.insert(METHOD, HeaderValue::from_static(method));
            if let Some(name) = params.name.or(params.uri) {
                headers::set(&mut headers, NAME, name);
            }
            if let Some(arguments) = params.arguments {
                headers::mirror(&mut headers, input_schema, arguments);
            }
        }
        let id = self.next_id.fetch_add(1, Ordering::Relaxed);
        self.transport.ask(id, message::write(Some(id), method, params), headers, most_bytes).await
    }

    pub fn has_ended(&self) -> bool {
        self.transport.inbox().is_some_and(Inbox::is_closed)
    }

    /// Whether it can take another call. A server that left the last one unanswered may be stuck,
    /// or just slow at that tool: any reply to a ping keeps it, and what it holds in memory.
    pub async fn is_usable(&self) -> bool {
        if !self.transport.inbox().is_some_and(Inbox::is_in_doubt) {
            return !self.has_ended();
        }
        matches!(timeout(PING_TIME, self.ask(Request::bare("ping"))).await, Ok(Ok(_)))
    }

    async fn discover(&mut self) -> Result<Result<(), Refusal>, Fault> {
        let reply = self.opening_step(self.ask(Request::bare("server/discover"))).await?;
        Ok(reply.and_then(|result| {
            let versions = result["supportedVersions"].as_array();
            if versions.is_some_and(|all| all.iter().any(|version| version == MODERN_VERSION)) {
                self.greeting = result;
                return Ok(());
            }
            Err(Refusal { status: None, code: None, words: String::new() })
        }))
    }

    async fn initialize(&mut self) -> Result<Result<(), Refusal>, Fault> {
        let params = json!({"protocolVersion": LEGACY_VERSIONS[0], "capabilities": {}, "clientInfo": *CLIENT});
        let id = self.next_id.fetch_add(1, Ordering::Relaxed);
        let request = message::write(Some(id), "initialize", params);
        let reply =
            self.opening_step(self.transport.ask(id, request, HeaderMap::new(), MB)).await?;
        let result = match reply {
            Ok(result) => result,
            Err(refusal) => return Ok(Err(refusal)),
        };

        let offered = result["protocolVersion"].as_str().unwrap_or_default();
        let mut known = LEGACY_VERSIONS.into_iter().chain([MODERN_VERSION]);
        self.version = known.find(|version| *version == offered).ok_or_else(|| {
            let start = format!("{} speaks a version of MCP that Senn does not", self.who);
            Fault::before(quoting(&start, offered))
        })?;
        self.greeting = result;
        let notification = message::write(None, "notifications/initialized", Params::default());
        self.transport.tell(notification, &self.version_header()).await.map(Ok)
    }

    async fn opening_step(
        &self,
        step: impl Future<Output = Result<RpcResult, Fault>>,
    ) -> Result<Result<Value, Refusal>, Fault> {
        let reply = Deadline::after(START_TIME).run(&self.who, step).await?;
        Ok(reply.map(|result| serde_json::from_str(result.get()).unwrap_or_default()))
    }

    fn version_header(&self) -> HeaderMap {
        HeaderMap::from_iter([(VERSION, HeaderValue::from_static(self.version))])
    }
}
