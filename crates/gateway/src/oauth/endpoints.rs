//! An authorization server's endpoints for tokens and for registration.

use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use bytes::Bytes;
use http::{Request, Response, header};
use senn_core::Time;
use senn_store::gateway::Authority;
use senn_upstream::Failure;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::secure_url;
use crate::Gateway;

/// How long an endpoint may take.
pub const EXCHANGE_TIME: Duration = Duration::from_secs(8);
/// A token is renewed this long before its end, so that none ends on its way.
const MARGIN_SECONDS: u64 = 30;
const LONGEST_LIFE_SECONDS: u64 = 365 * 24 * 60 * 60;
const LONGEST_CODE: usize = 64;

/// Who Senn is to an authorization server.
#[derive(Clone, Serialize, Deserialize)]
pub struct Client {
    pub id: String,
    pub secret: Option<String>,
    pub sends_secret_in_form: bool,
}

/// What is sealed in the store.
#[derive(Clone, Serialize, Deserialize)]
pub struct Tokens {
    pub access: String,
    pub refresh: Option<String>,
    /// Without one, the token is used until the upstream refuses it.
    pub renew_at: Option<Time>,
    /// The client that they belong to, unless the owner has named one.
    pub registered: Option<Client>,
}

pub enum NoTokens {
    /// The code or the refresh token is spent, and no retry helps.
    Revoked,
    Failed(Failure),
}

impl From<Failure> for NoTokens {
    fn from(failure: Failure) -> Self {
        Self::Failed(failure)
    }
}

impl Gateway {
    /// Redeems a grant, given as the fields of a form.
    pub(super) async fn redeem(
        &self,
        authority: &Authority,
        client: &Client,
        grant: &[(&str, &str)],
    ) -> Result<Tokens, NoTokens> {
        let mut request = Request::post(secure_url(&authority.token_url)?.as_str())
            .header(header::CONTENT_TYPE, "application/x-www-form-urlencoded")
            .header(header::ACCEPT, "application/json");
        let mut fields = grant.to_vec();
        fields.extend(authority.resource.as_deref().map(|resource| ("resource", resource)));
        match client.secret.as_deref() {
            Some(secret) if !client.sends_secret_in_form => {
                let encode =
                    |text: &str| form_urlencoded::byte_serialize(text.as_bytes()).collect();
                let pair: [String; 2] = [client.id.as_str(), secret].map(encode);
                let basic = format!("Basic {}", BASE64_STANDARD.encode(pair.join(":")));
                request = request.header(header::AUTHORIZATION, basic);
            }
            secret => {
                fields.push(("client_id", &client.id));
                fields.extend(secret.map(|secret| ("client_secret", secret)));
            }
        }
        let form = form_urlencoded::Serializer::new(String::new()).extend_pairs(fields).finish();
        let sent_at = self.store.now();
        let response = self.ask_authority(request.body(form.into()), EXCHANGE_TIME).await?;

        let reply: Value = serde_json::from_slice(response.body()).unwrap_or_default();
        let text =
            |field: &str| reply[field].as_str().filter(|it| !it.is_empty()).map(String::from);
        let Some(access) = text("access_token").filter(|_| response.status().is_success()) else {
            if reply["error"] == "invalid_grant" {
                return Err(NoTokens::Revoked);
            }
            return Err(refusal("gave no token", &response).into());
        };
        let life = reply["expires_in"].as_u64().or_else(|| text("expires_in")?.parse().ok());
        let used_for = |life: u64| life.min(LONGEST_LIFE_SECONDS) - MARGIN_SECONDS.min(life / 2);
        let renew_at =
            life.filter(|life| *life > 0).map(|life| sent_at + Duration::from_secs(used_for(life)));
        Ok(Tokens { access, refresh: text("refresh_token"), renew_at, registered: None })
    }

    /// Registers Senn, by RFC 7591.
    pub(super) async fn register(
        &self,
        url: &str,
        redirect_uri: &str,
        scope: Option<&str>,
    ) -> Result<Client, Failure> {
        let mut description = Self::describe_client(redirect_uri);
        if let Some(scope) = scope {
            description["scope"] = scope.into();
        }
        let request = Request::post(secure_url(url)?.as_str())
            .header(header::CONTENT_TYPE, "application/json")
            .header(header::ACCEPT, "application/json");
        let response =
            self.ask_authority(request.body(description.to_string().into()), EXCHANGE_TIME).await?;
        let reply: Value = serde_json::from_slice(response.body()).unwrap_or_default();
        let id = reply["client_id"].as_str().filter(|_| response.status().is_success());
        // A server may answer with another method than was asked for.
        let method = &reply["token_endpoint_auth_method"];
        Ok(Client {
            id: id.ok_or_else(|| refusal("did not register Senn", &response))?.into(),
            secret: reply["client_secret"].as_str().filter(|_| method != "none").map(Into::into),
            sends_secret_in_form: method == "client_secret_post",
        })
    }

    /// What Senn says of itself as a client that is sent back to `redirect_uri`.
    pub fn describe_client(redirect_uri: &str) -> Value {
        json!({
            "client_name": "Senn",
            "application_type": if redirect_uri.starts_with("https:") { "web" } else { "native" },
            "redirect_uris": [redirect_uri],
            "grant_types": ["authorization_code", "refresh_token"],
            "response_types": ["code"],
            "token_endpoint_auth_method": "none",
        })
    }
}

/// It names only the error's code. Agents read it, and a description may quote a secret.
fn refusal(what: &str, response: &Response<Bytes>) -> Failure {
    let reply: Value = serde_json::from_slice(response.body()).unwrap_or_default();
    let (status, code) =
        (response.status(), error_code(reply["error"].as_str().unwrap_or_default()));
    Failure::new(format!("The authorization server {what}: {status}, {code}."))
}

pub fn error_code(given: &str) -> &str {
    let is_code = given.bytes().all(|letter| letter.is_ascii_lowercase() || letter == b'_');
    if is_code && (1..=LONGEST_CODE).contains(&given.len()) { given } else { "no error code" }
}
