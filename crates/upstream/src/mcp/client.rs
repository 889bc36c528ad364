//! Listing and calling tools.

use std::collections::HashSet;

use senn_core::TokenId;
use senn_core::limits::RESULT_BYTES;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use super::McpServer;
use super::session::{Params, Request};
use super::sessions::Sessions;
use super::transport::Transports;
use crate::MB;
use crate::deadline::Deadline;
use crate::failure::Fault;

/// Tools in a server's list, and pages too.
const MOST_TOOLS: usize = 10_000;
/// Bytes in all the pages of a list.
const LIST_BYTES: usize = 16 * MB;
/// Room for what JSON-RPC puts around a result.
const ENVELOPE_BYTES: usize = 1024;

pub struct McpClient(Sessions);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Page {
    tools: Vec<Box<RawValue>>,
    next_cursor: Option<String>,
}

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

    pub async fn list_tools(
        &self,
        server: &McpServer,
        deadline: Deadline,
    ) -> Result<Vec<Box<RawValue>>, Fault> {
        // A warm child would tell the tools of the code that it started with.
        if let McpServer::Command { id, .. } = server {
            self.stop(Some(id)).await;
        }
        let fault = |what: &str| Fault::before(format!("{} {what}.", server.who()));
        let (mut tools, mut bytes) = (Vec::new(), 0);
        let (mut cursor, mut cursors_seen) = (None::<String>, HashSet::new());
        loop {
            let params = Params { cursor: cursor.as_deref(), ..Params::default() };
            let request = Request { params, most_bytes: LIST_BYTES, ..Request::bare("tools/list") };
            let result = self.0.ask(server, None, request, deadline).await?;
            bytes += result.get().len();
            if bytes > LIST_BYTES {
                return Err(Fault::too_large(&server.who(), LIST_BYTES));
            }
            let page: Page = serde_json::from_str(result.get())
                .map_err(|_| fault("sent something other than a list of tools"))?;
            tools.extend(page.tools);
            if tools.len().max(cursors_seen.len()) > MOST_TOOLS {
                return Err(fault(&format!("lists more than {MOST_TOOLS} tools or pages")));
            }
            // An empty cursor is a cursor like any other.
            let Some(next) = page.next_cursor else { return Ok(tools) };
            if !cursors_seen.insert(next.clone()) {
                return Err(fault("repeated a cursor, so its list of tools would never end"));
            }
            cursor = Some(next);
        }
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
        let most_bytes = RESULT_BYTES + ENVELOPE_BYTES;
        let request = Request { method: "tools/call", params, input_schema, most_bytes };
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

/// Why a result cannot be passed on as a tool's.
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
