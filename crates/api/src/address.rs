//! The URL that Senn was called under.

use bytes::Bytes;
use http::uri::Authority;
use http::{Request, header};
use senn_core::console;

/// The scheme and host that a request came to. Whatever is not on loopback is behind HTTPS.
pub fn origin(request: &Request<Bytes>) -> Option<String> {
    let authority = match request.headers().get(header::HOST) {
        Some(host) => Authority::try_from(host.as_bytes()).ok()?,
        None => request.uri().authority()?.clone(),
    };
    let host = authority.host().to_lowercase();
    let (scheme, usual_port) = if is_local(&host) { ("http", 80) } else { ("https", 443) };
    Some(match authority.port_u16().filter(|port| *port != usual_port) {
        Some(port) => format!("{scheme}://{host}:{port}"),
        None => format!("{scheme}://{host}"),
    })
}

/// Whether a browser stays on its own machine for this host, as it also does below `localhost`.
pub fn is_local(host: &str) -> bool {
    senn_http::is_loopback(host) || host.ends_with(".localhost")
}

/// An MCP URL.
pub(crate) struct Resource {
    origin: String,
    path: String,
}

impl Resource {
    pub fn called_by(request: &Request<Bytes>) -> Option<Self> {
        // A path may hold a quote, which would end the challenge's parameter.
        Some(Self { origin: origin(request)?, path: request.uri().path().replace('"', "%22") })
    }

    pub fn url(&self) -> String {
        format!("{}{}", self.origin, self.path)
    }

    pub fn metadata_url(&self) -> String {
        format!("{}{}{}", self.origin, console::RESOURCE_METADATA, self.path)
    }
}
