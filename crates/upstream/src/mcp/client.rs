//! Calling tools, and fetching resources and prompts.

use senn_core::TokenId;
use senn_core::gateway::Fetch;
use senn_core::limits::RESULT_BYTES;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use super::session::{Params, Request};
use super::sessions::Sessions;
use super::transport::Transports;
use super::{Catalogue, McpServer};
use crate::deadline::Deadline;
use crate::failure::Fault;

/// Room for what JSON-RPC puts around a result.
const ENVELOPE_BYTES: usize = 1024;

pub struct McpClient(Sessions);

/// What tells a finished result from the other kinds.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Outline {
    result_type: Option<String>,
    content: Option<IgnoredAny>,
    task: Option<IgnoredAny>,
}

impl McpClient {
    pub fn new(transports: Transports) -> Self {
        Self(Sessions::new(transports))
    }

    pub async fn describe(
        &self,
        server: &McpServer,
        deadline: Deadline,
    ) -> Result<Catalogue, Fault> {
        // A running child is stopped first, as it would list the tools of the code that it was
        // started with.
        if let McpServer::Command { id, .. } = server {
            self.stop(Some(id)).await;
        }
        Catalogue::read(&self.0, server, deadline).await
    }

    pub async fn call_tool(
        &self,
        server: &McpServer,
        caller: Option<TokenId>,
        name: &str,
        input_schema: &Value,
        arguments: &Map<String, Value>,
        deadline: Deadline,
    ) -> Result<Box<RawValue>, Fault> {
        let params = Params { name: Some(name), arguments: Some(arguments), ..Params::default() };
        self.result(
            server,
            caller,
            Request { params, input_schema, ..Request::bare("tools/call") },
            deadline,
        )
        .await
    }

    pub async fn fetch(
        &self,
        server: &McpServer,
        caller: Option<TokenId>,
        fetch: &Fetch,
        deadline: Deadline,
    ) -> Result<Box<RawValue>, Fault> {
        let params = match fetch {
            Fetch::Resource(uri) => Params { uri: Some(uri), ..Params::default() },
            Fetch::Prompt(name, arguments) => {
                Params { name: Some(name), arguments: arguments.as_ref(), ..Params::default() }
            }
        };
        self.result(server, caller, Request { params, ..Request::bare(fetch.method()) }, deadline)
            .await
    }

    async fn result(
        &self,
        server: &McpServer,
        caller: Option<TokenId>,
        request: Request<'_>,
        deadline: Deadline,
    ) -> Result<Box<RawValue>, Fault> {
        let request = Request { most_bytes: RESULT_BYTES + ENVELOPE_BYTES, ..request };
        let result = self.0.ask(server, caller, request, deadline).await?;
        if result.get().len() > RESULT_BYTES {
            return Err(Fault::too_large(&server.who(), RESULT_BYTES));
        }
        match flaw(result.get()) {
            Some(flaw) => Err(Fault::during(format!("{} {flaw}.", server.who()))),
            None => Ok(result),
        }
    }

    pub async fn stop(&self, server_id: Option<&str>) {
        self.0.stop(server_id).await;
    }
}

/// Why a result cannot be passed on.
fn flaw(result: &str) -> Option<&'static str> {
    const NO_RESULT: &str = "sent something other than a tool's result";
    const TASK: &str = "started a task instead of answering, and Senn cannot follow tasks";
    let outline = serde_json::from_str::<Outline>(result).ok().filter(|_| result.starts_with('{'));
    let Some(Outline { result_type, content, task }) = outline else { return Some(NO_RESULT) };
    match result_type.as_deref() {
        None if task.is_some() && content.is_none() => Some(TASK),
        None | Some("complete") => None,
        Some("input_required") => Some("asked for more input, which Senn cannot pass on"),
        Some("task") => Some(TASK),
        Some(_) => Some(NO_RESULT),
    }
}
