//! MCP's Streamable HTTP as a buffered function can serve it: no sessions and no streams.

use std::sync::Arc;

use bytes::Bytes;
use futures_util::future::BoxFuture;
use http::{HeaderValue, Request, Response, header};
use http_body_util::{BodyExt, Full};
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::streamable_http_server::{StreamableHttpServerConfig, StreamableHttpService};
use senn_core::{Problem, limits};
use serde_json::{Value, json};

use super::session::Session;
use crate::rest::response;

/// Answers one message, in whichever revision of the protocol it is. It is boxed so that the
/// protocol's code, a megabyte, is compiled here and not in each crate that mounts a host.
pub fn serve(server: Arc<Session>, request: Request<Bytes>) -> BoxFuture<'static, Response<Bytes>> {
    Box::pin(answer(server, request))
}

async fn answer(server: Arc<Session>, mut request: Request<Bytes>) -> Response<Bytes> {
    // The reply is always JSON, so a client need not be ready for events.
    let both = HeaderValue::from_static("application/json, text/event-stream");
    request.headers_mut().insert(header::ACCEPT, both);
    request.headers_mut().entry(header::HOST).or_insert(HeaderValue::from_static("localhost"));
    let config = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .with_max_request_body_bytes(limits::REQUEST_BYTES)
        .disable_allowed_hosts();
    let sessions = Arc::new(NeverSessionManager::default());
    let service = StreamableHttpService::new(move || Ok(server.clone()), sessions, config);
    let (head, body) = service.handle(request.map(Full::new)).await.into_parts();
    let Ok(body) = body.collect().await;
    Response::from_parts(head, body.to_bytes())
}

/// A problem with its status and headers, as the JSON-RPC error of the request `id`. Of any other
/// body, the Python SDK tells its caller only that the server failed.
pub fn refusal(id: &Value, problem: &Problem, request_id: &str) -> Response<Bytes> {
    let mut response = response::failure(problem, request_id);
    let data: Value = serde_json::from_slice(response.body()).unwrap_or_default();
    // JSON-RPC leaves the codes outside its reserved range to the application.
    let code = response.status().as_u16();
    let error = json!({"code": code, "message": problem.detail, "data": data});
    *response.body_mut() = json!({"jsonrpc": "2.0", "id": id, "error": error}).to_string().into();
    let json = HeaderValue::from_static("application/json");
    response.headers_mut().insert(header::CONTENT_TYPE, json);
    response
}
