//! A client for the tools, resources and prompts of MCP servers of either era.
//!
//! It is plain JSON-RPC, and leaves tools and results as the text that the server wrote, so that
//! they pass through whatever they hold.

mod catalogue;
mod client;
mod endpoint;
mod headers;
mod inbox;
mod message;
mod old_sse;
mod session;
mod sessions;
mod streamable;
mod transport;

use std::borrow::Cow;
use std::collections::BTreeMap;

use http::HeaderMap;
use senn_core::WorkspaceId;
use url::Url;

pub use self::catalogue::Catalogue;
pub use self::client::McpClient;
pub use self::inbox::{Inbox, UNANSWERED_BYTES};
pub use self::transport::Transports;
use crate::aws::FUNCTION;
use crate::command::PROGRAM;
use crate::web;

/// How to reach an MCP server. What is kept warm under its `id` is dropped when the rest changes.
///
/// It holds secrets, and so has no `Debug`.
#[derive(Clone, PartialEq)]
pub enum McpServer {
    /// A server over HTTP.
    Remote {
        /// The server's id.
        id: String,
        /// Its MCP endpoint.
        url: Url,
        /// Sent with every request.
        headers: HeaderMap,
    },
    /// A program that serves on its standard input and output.
    Command {
        /// The server's id.
        id: String,
        /// As the operator allowed it.
        program: String,
        /// Passed as they are, with no shell.
        args: Vec<String>,
        /// Its own variables.
        env: BTreeMap<String, String>,
    },
    /// A Lambda function that serves `POST /mcp` from the events of an HTTP API.
    Coded {
        /// The server's id.
        id: String,
        /// The workspace that the function is tagged for.
        workspace: WorkspaceId,
        /// Its ARN.
        function: String,
    },
}

impl McpServer {
    /// The same server, which is also sent `more` if it is remote.
    pub fn with_headers(&self, more: HeaderMap) -> Cow<'_, Self> {
        let mut server = Cow::Borrowed(self);
        if !more.is_empty()
            && let Self::Remote { headers, .. } = server.to_mut()
        {
            headers.extend(more);
        }
        server
    }

    fn id(&self) -> &str {
        let (Self::Remote { id, .. } | Self::Command { id, .. } | Self::Coded { id, .. }) = self;
        id
    }

    /// How a sentence about it starts.
    fn who(&self) -> String {
        match self {
            Self::Remote { url, .. } => web::who(url),
            Self::Command { .. } => PROGRAM.into(),
            Self::Coded { .. } => FUNCTION.into(),
        }
    }
}
