//! Calling an operation by its row, over REST or as a tool.

use senn_core::Row;
use serde_json::{Value, json};

use super::{Call, Client};
use crate::examples::{path_and_rest, plain};

const REVISION: &str = "2026-07-28";

impl Client {
    /// A request in the current revision of MCP.
    pub fn mcp(&self, method: &str, params: Value) -> Call {
        self.mcp_at("/mcp", method, params)
    }

    /// The same, to any path.
    pub fn mcp_at(&self, path: &str, method: &str, mut params: Value) -> Call {
        params["_meta"] = json!({
            "io.modelcontextprotocol/protocolVersion": REVISION,
            "io.modelcontextprotocol/clientInfo": {"name": "test", "version": "1"},
            "io.modelcontextprotocol/clientCapabilities": {},
        });
        let message = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params});
        self.post(path, message)
            .header("mcp-protocol-version", REVISION)
            .header("mcp-method", method)
    }

    /// Calls a tool.
    pub fn call_tool(&self, name: &str, arguments: Value) -> Call {
        self.call_tool_at("/mcp", name, arguments)
    }

    /// The same, at any path.
    pub fn call_tool_at(&self, path: &str, name: &str, arguments: Value) -> Call {
        self.mcp_at(path, "tools/call", json!({"name": name, "arguments": arguments}))
            .header("mcp-name", name)
    }

    /// The REST request that has the same arguments.
    pub fn operate(&self, row: &Row, arguments: &Value, key: Option<&str>) -> Call {
        let (path, rest) = path_and_rest(row, arguments);
        if row.has_body() {
            let call = self.post(&path, rest.into()).by(row.method.clone());
            return key.into_iter().fold(call, Call::key);
        }
        let call = self.call(row.method.clone(), &path);
        rest.iter().fold(call, |call, (name, value)| call.query(name, &plain(value)))
    }
}
