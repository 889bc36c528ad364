//! The ways in which messages reach a server.

use std::sync::Arc;

use http::HeaderMap;
use serde_json::json;

use super::McpServer;
use super::endpoint::Endpoint;
use super::inbox::Inbox;
use super::message::{self, RpcResult};
use super::old_sse::OldSse;
use super::streamable::Streamable;
use crate::aws::Aws;
use crate::command::{Child, Children};
use crate::failure::Fault;
use crate::web::WebClient;

/// What transports are made from.
pub struct Transports {
    pub web: Arc<WebClient>,
    pub aws: Arc<Aws>,
    pub children: Children,
}

pub enum Transport {
    Streamable(Streamable),
    OldSse(OldSse),
    Stdio(Child),
}

impl Transports {
    /// Starts a command's child. The others send nothing yet.
    pub(super) fn to(&self, server: &McpServer) -> Result<Transport, Fault> {
        let endpoint = match server.clone() {
            McpServer::Command { id, program, args, env } => {
                return self.children.start(&id, &program, &args, &env).map(Transport::Stdio);
            }
            McpServer::Remote { url, headers, .. } => {
                Endpoint::Url { web: self.web.clone(), url, headers }
            }
            McpServer::Coded { workspace, function, .. } => {
                Endpoint::Function { aws: self.aws.clone(), workspace, function }
            }
        };
        Ok(Transport::Streamable(Streamable::new(endpoint, server.who())))
    }
}

impl Transport {
    /// Sends the request `id`, and waits for its reply. A shared stream has a limit of its own in
    /// the place of `most_bytes`, and no headers.
    pub async fn ask(
        &self,
        id: u64,
        message: Vec<u8>,
        headers: HeaderMap,
        most_bytes: usize,
    ) -> Result<RpcResult, Fault> {
        match self {
            Self::Streamable(http) => http.ask(id, message, headers, most_bytes).await,
            Self::OldSse(stream) => stream.ask(id, message).await,
            Self::Stdio(child) => {
                let cancel = || {
                    let params = json!({"requestId": id});
                    child.try_send(message::write(None, "notifications/cancelled", params));
                };
                let expected = child.inbox.expect(id, &cancel)?;
                child.send(message).await;
                expected.reply().await
            }
        }
    }

    /// Sends a notification.
    pub async fn tell(&self, message: Vec<u8>, headers: &HeaderMap) -> Result<(), Fault> {
        match self {
            Self::Streamable(http) => http.tell(message, headers).await,
            Self::OldSse(stream) => stream.tell(message).await,
            Self::Stdio(child) => {
                child.send(message).await;
                Ok(())
            }
        }
    }

    /// The inbox of a transport whose replies share one stream.
    pub fn inbox(&self) -> Option<&Inbox> {
        match self {
            Self::Streamable(_) => None,
            Self::OldSse(stream) => Some(&stream.inbox),
            Self::Stdio(child) => Some(&child.inbox),
        }
    }

    /// Whether the server gave a session id, which it can forget.
    pub fn has_session(&self) -> bool {
        match self {
            Self::Streamable(http) => http.has_session(),
            Self::OldSse(_) => true,
            Self::Stdio(_) => false,
        }
    }
}
