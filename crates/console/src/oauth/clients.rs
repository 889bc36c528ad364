//! Who a client says it is. Nothing is stored: its id is the URL of its description, or holds it.
//!
//! Such an id is not signed. Anyone may register any description, so a signature would prove
//! nothing, and an id is checked on every use as its registration was.

use std::time::Duration;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use bytes::Bytes;
use http::{Request, StatusCode, header};
use senn_api::address;
use serde::{Deserialize, Serialize};
use serde_json::json;
use url::Url;

use super::refusal;
use crate::reply::{self, PageResult};
use crate::visit::Visit;

const ID_PREFIX: &str = "senn_client_";
/// An id travels in URLs, and API Gateway takes 10 KB of URL and headers.
const ID_BYTES: usize = 2_000;
const NAME_CHARS: usize = 50;
const DOCUMENT_BYTES: usize = 16 * 1024;
const DOCUMENT_TIME: Duration = Duration::from_secs(5);
/// What these documents say. Their host turns away some data centres, so they are fetched only for
/// a redirect URI that is not here.
const KNOWN: [(&str, &str, &[&str]); 2] = [
    (
        "https://claude.ai/oauth/mcp-oauth-client-metadata",
        "Claude",
        &["https://claude.ai/api/mcp/auth_callback"],
    ),
    (
        "https://claude.ai/oauth/claude-code-client-metadata",
        "Claude Code",
        &["http://localhost/callback", "http://127.0.0.1/callback"],
    ),
];
/// A browser deals with these itself, so they lead to no app.
const NOT_APPS: [&str; 12] = [
    "http",
    "https",
    "ws",
    "wss",
    "ftp",
    "file",
    "javascript",
    "vbscript",
    "data",
    "blob",
    "about",
    "intent",
];

#[derive(Serialize, Deserialize)]
pub struct Client {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    client_id: Option<String>,
    client_name: Option<String>,
    redirect_uris: Vec<String>,
}

impl Client {
    /// The client that `id` names, or why there is none. Only call it for an owner who is signed in,
    /// or strangers could have Senn fetch URLs.
    pub async fn find(visit: &Visit<'_>, id: &str, redirect_uri: &str) -> Result<Self, String> {
        if id.len() > ID_BYTES {
            return Err("client_id is too long.".into());
        }
        if let Some(known) = Self::known(id).filter(|it| it.redirect_uri(redirect_uri).is_some()) {
            return Ok(known);
        }
        let Some(encoded) = id.strip_prefix(ID_PREFIX) else { return fetch(visit, id).await };
        let bytes = BASE64_URL_SAFE_NO_PAD.decode(encoded).unwrap_or_default();
        let client = serde_json::from_slice(&bytes).map_err(|_| "client_id is damaged.")?;
        Ok(Self { client_id: None, ..client })
    }

    fn known(id: &str) -> Option<Self> {
        let (_, name, uris) = KNOWN.into_iter().find(|(known, ..)| *known == id)?;
        let redirect_uris = uris.iter().map(|uri| (*uri).into()).collect();
        Some(Self { client_id: Some(id.into()), client_name: Some(name.into()), redirect_uris })
    }

    /// Its name, short, and without the characters that are invisible or turn text around.
    pub fn name(&self) -> String {
        let is_shown = |it: &char| it.is_alphanumeric() || it.is_ascii_graphic() || *it == ' ';
        let name = self.client_name.as_deref().unwrap_or_default().trim();
        let name: String = name.chars().filter(is_shown).take(NAME_CHARS).collect();
        if name.trim().is_empty() { "Unbenannte App".into() } else { name }
    }

    /// The host that vouches for its description, if one does.
    pub fn host(&self) -> Option<String> {
        Url::parse(self.client_id.as_deref()?).ok()?.host_str().map(Into::into)
    }

    /// `given`, if it is exactly one of the client's. A program on the owner's machine takes
    /// whichever port is free (RFC 8252).
    pub fn redirect_uri(&self, given: &str) -> Option<Url> {
        let url = safe(given)?;
        let is_same = |known: &String| {
            let Some(mut moved) = safe(known).filter(|known| known.scheme() == "http") else {
                return known == given;
            };
            known == given || (moved.set_port(url.port()).is_ok() && moved == url)
        };
        self.redirect_uris.iter().any(is_same).then_some(url)
    }
}

/// Whether it has a native app's own scheme (RFC 8252).
pub fn leads_to_app(url: &Url) -> bool {
    !NOT_APPS.contains(&url.scheme()) && !url.cannot_be_a_base()
}

/// A URL on HTTPS, on loopback or of an app, without a user name or a fragment.
fn safe(text: &str) -> Option<Url> {
    Url::parse(text).ok().filter(|url| {
        let is_local = url.scheme() == "http" && url.host_str().is_some_and(address::is_local);
        let is_plain = url.username().is_empty() && url.password().is_none();
        (url.scheme() == "https" || is_local || leads_to_app(url))
            && is_plain
            && url.fragment().is_none()
    })
}

/// Reads a client ID metadata document. The guard lets loopback through only if the operator has.
async fn fetch(visit: &Visit<'_>, id: &str) -> Result<Client, String> {
    if safe(id).is_none_or(|url| leads_to_app(&url) || url.path() == "/" || url.as_str() != id) {
        return Err("client_id is neither registered nor an https URL with a path.".into());
    }
    let request = Request::get(id).header(header::ACCEPT, "application/json").body(Bytes::new());
    let request = request.map_err(|_| "client_id is not a valid URL.")?;
    // It is sent as if it held a secret, so that no redirect can leave the host that the consent
    // page names.
    let response = visit.upstreams.send(request, true, DOCUMENT_BYTES, DOCUMENT_TIME).await;
    let response = response.map_err(|failure| failure.message)?;
    if response.status() != StatusCode::OK {
        return Err(format!("The URL in client_id answered {}.", response.status()));
    }
    let client = serde_json::from_slice::<Client>(response.body()).ok();
    let client =
        client.filter(|it| it.client_id.as_deref() == Some(id) && it.client_name.is_some());
    client.ok_or_else(|| {
        "The document needs client_name, redirect_uris, and its own URL as client_id.".into()
    })
}

/// RFC 7591. Every client is public, and keeps only the redirect URIs that Senn can use.
pub fn register(visit: &Visit) -> PageResult {
    let Ok(mut client) = serde_json::from_slice::<Client>(visit.request.body()) else {
        return refusal("invalid_client_metadata", "Send a JSON object with redirect_uris.");
    };
    client.redirect_uris.retain(|uri| safe(uri).is_some());
    if client.redirect_uris.is_empty() {
        let rule = "Give a redirect URI on https, on http at localhost or with an app's own scheme, without a fragment.";
        return refusal("invalid_redirect_uri", rule);
    }
    let client = Client { client_id: None, client_name: Some(client.name()), ..client };
    let id = format!("{ID_PREFIX}{}", BASE64_URL_SAFE_NO_PAD.encode(json!(client).to_string()));
    if id.len() > ID_BYTES {
        return refusal("invalid_redirect_uri", "Give fewer or shorter redirect URIs.");
    }
    let registration = json!({
        "client_id": id,
        "client_name": client.client_name,
        "redirect_uris": client.redirect_uris,
        "grant_types": ["authorization_code", "refresh_token"],
        "response_types": ["code"],
        "token_endpoint_auth_method": "none",
    });
    reply::json(StatusCode::CREATED, &registration)
}
