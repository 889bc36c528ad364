//! Posting JSON to a provider.

use std::time::Duration;

use reqwest::header::{HeaderValue, RETRY_AFTER};
use reqwest::{Client, RequestBuilder, Url};
use senn_core::Clock;
use senn_store::KeySource;
use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio::sync::OnceCell;

use crate::{Failure, Refusal, Terms, Turn};

const CONNECT_TIME: Duration = Duration::from_secs(4);
/// Many times the longest reply that is asked for.
const REPLY_BYTES: usize = 1024 * 1024;

/// One URL, and its key.
pub struct Endpoint {
    pub url: Url,
    key: Option<KeySource>,
    clock: Clock,
    /// Built on first use, as loading certificates would slow every cold start.
    client: OnceCell<Client>,
}

impl Endpoint {
    pub fn new(url: Url, key: Option<KeySource>, clock: Clock) -> Self {
        Self { url, key, clock, client: OnceCell::new() }
    }

    /// A POST with the key, if there is one, after `prefix` in the header `name`.
    pub async fn post(&self, name: &'static str, prefix: &str) -> Result<RequestBuilder, Failure> {
        let client = self.client.get_or_try_init(|| async { client_for(&self.url) }).await?;
        let request = client.post(self.url.clone());
        let Some(key) = &self.key else { return Ok(request) };
        let key = key.current(&self.clock).await;
        let key = key.map_err(|error| Failure::Rejected(format!("its key is unread: {error}")))?;
        let mut value = HeaderValue::try_from(format!("{prefix}{}", key.expose().trim()))
            .map_err(|_| Failure::Rejected("its key is not one line of text".into()))?;
        value.set_sensitive(true);
        Ok(request.header(name, value))
    }
}

/// Sends `request`, and reads a turn from its reply.
pub async fn exchange<Reply: DeserializeOwned + Into<Turn>>(
    request: RequestBuilder,
    terms: Terms,
) -> Result<Turn, Failure> {
    let broken = |error: reqwest::Error| {
        Failure::Outage(if error.is_connect() { "no connection" } else { "no reply" }.into())
    };
    let mut response = request.send().await.map_err(broken)?;
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(broken)? {
        body.extend(chunk);
        if body.len() > REPLY_BYTES {
            return Err(Failure::Rejected("its reply is too large".into()));
        }
    }

    let status = response.status();
    if status.is_success() {
        let reply = serde_json::from_slice::<Reply>(&body);
        return reply.map(Into::into).map_err(|_| Failure::Outage("an unreadable reply".into()));
    }
    let json: Value = serde_json::from_slice(&body).unwrap_or_default();
    // Gemini puts it in a list.
    let error = &json.get(0).unwrap_or(&json)["error"];
    let refusal = Refusal {
        status: status.as_u16(),
        code: ["code", "type", "status"].iter().find_map(|field| error[field].as_str()),
        message: &String::from_utf8_lossy(&body),
        retry_after: response.headers().get(RETRY_AFTER).and_then(|value| value.to_str().ok()),
    };
    Err(refusal.meaning(terms))
}

fn client_for(url: &Url) -> Result<Client, Failure> {
    let client = senn_http::client_for(url).connect_timeout(CONNECT_TIME);
    client.build().map_err(|_| Failure::Rejected("there are no CA certificates".into()))
}
