//! Which sites' pages may call MCP and OAuth, and the headers that tell a browser so.
//!
//! Neither takes a cookie, so a page gets nothing without a token. `Origin` is checked all the same,
//! as MCP asks: it is all that gives away a page whose name was rebound to a laptop.

use std::str::FromStr;

use bytes::Bytes;
use http::{HeaderMap, HeaderValue, Method, Request, Response, StatusCode, Uri, header};
use senn_core::{Code, Problem, agent, console};

/// Their servers name them as the origin, although no page is calling.
const CHAT_APPS: [&str; 4] =
    ["https://claude.ai", "https://claude.com", "https://chatgpt.com", "https://chat.openai.com"];
const EXPOSED: &str = "www-authenticate, x-amzn-remapped-www-authenticate, retry-after, \
    ratelimit-limit, ratelimit-remaining, ratelimit-reset, idempotent-replayed, x-request-id";

/// A site, as browsers name it: a scheme, a host, and a port unless that is the usual one.
#[derive(Clone, Debug)]
pub struct Origin(String);

impl FromStr for Origin {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let uri = Uri::try_from(text.to_lowercase()).unwrap_or_default();
        let is_bare = uri.path() == "/" && uri.query().is_none() && !text.contains(['@', '*', '#']);
        let (Some(scheme), Some(host), true) = (uri.scheme_str(), uri.host(), is_bare) else {
            return Err("write an origin like https://chat.example, without a path or a *".into());
        };
        let port =
            uri.port_u16().filter(|port| !matches!((scheme, port), ("https", 443) | ("http", 80)));
        Ok(Self(format!(
            "{scheme}://{host}{}",
            port.map(|port| format!(":{port}")).unwrap_or_default()
        )))
    }
}

/// A page of another site that may read the reply.
pub(crate) struct Admitted(HeaderValue);

impl Admitted {
    /// The page that sent `request`, if it is for MCP or OAuth. A stranger is refused at MCP.
    pub fn of(request: &Request<Bytes>, allowed: &[Origin]) -> Result<Option<Self>, Problem> {
        let Some(origin) = request.headers().get(header::ORIGIN) else { return Ok(None) };
        let path = request.uri().path();
        if console::serves(path) {
            // OAuth's metadata and endpoints are public. The pages take a cookie, and are not.
            let is_public = !path.starts_with(console::HOME);
            return Ok(is_public.then_some(Self(HeaderValue::from_static("*"))));
        }
        let rest = path.strip_prefix(agent::MCP_PATH);
        if !rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/')) {
            return Ok(None);
        }
        let mut known = CHAT_APPS.into_iter().chain(allowed.iter().map(|it| it.0.as_str()));
        if known.any(|known| origin == known) || is_own(origin, request.headers()) {
            return Ok(Some(Self(origin.clone())));
        }
        Err(Problem::new(
            Code::ForeignOrigin,
            "Pages of this site may not call this. The operator can allow it, with --allow-origin \
             or the parameter AllowedOrigins.",
        ))
    }

    /// The reply to a browser that asks first. Any header may be sent, as MCP names some after arguments.
    pub fn preflight(&self, request: &Request<Bytes>) -> Option<Response<Bytes>> {
        if request.method() != Method::OPTIONS {
            return None;
        }
        let mut response = Response::new(Bytes::new());
        *response.status_mut() = StatusCode::NO_CONTENT;
        let headers = response.headers_mut();
        let asked = request.headers().get(header::ACCESS_CONTROL_REQUEST_HEADERS).cloned();
        headers.extend(asked.map(|asked| (header::ACCESS_CONTROL_ALLOW_HEADERS, asked)));
        headers.insert(
            header::ACCESS_CONTROL_ALLOW_METHODS,
            HeaderValue::from_static("GET, POST, DELETE"),
        );
        headers.insert(header::ACCESS_CONTROL_MAX_AGE, HeaderValue::from_static("3600"));
        Some(response)
    }

    pub fn let_read(self, response: &mut Response<Bytes>) {
        let headers = response.headers_mut();
        headers.insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, self.0);
        headers.insert(header::ACCESS_CONTROL_EXPOSE_HEADERS, HeaderValue::from_static(EXPOSED));
        headers.append(header::VARY, HeaderValue::from_static("origin"));
    }
}

/// Whether it is on this machine, or this site. A page whose name was rebound cannot be on HTTPS.
fn is_own(origin: &HeaderValue, headers: &HeaderMap) -> bool {
    let origin = Uri::try_from(origin.as_bytes()).unwrap_or_default();
    let host = headers.get(header::HOST).and_then(|host| host.to_str().ok());
    origin.host().is_some_and(senn_http::is_loopback)
        || (origin.scheme_str() == Some("https")
            && origin.authority().map(|it| it.as_str()) == host)
}
