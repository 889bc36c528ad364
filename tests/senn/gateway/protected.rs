//! An MCP server and an API behind an authorization server, which is as strict as the RFCs allow:
//! codes and refresh tokens work once, and a refresh token's second use ends the grant.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard};

use axum::response::Response;
use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD, Engine};
use reqwest::Url;
use ring::digest::{SHA256, digest};
use serde_json::{Value, json};

use super::hub::{Hosted, SECRET};
use super::stand_ins::{Seen, StandIn, mcp, reply, with_header};
use crate::harness::{Client, parameter, text};

pub const TOKEN_LIFE: u64 = 3600;

pub struct Protected {
    pub stand_in: StandIn,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
pub struct State {
    /// The access token that works.
    pub access: Option<String>,
    /// The refresh token that works.
    pub refresh: Option<String>,
    /// The `grant_type` of each request for a token.
    pub grants: Vec<String>,
    pub is_down: bool,
    /// Replaces fields of the authorization server's metadata.
    pub metadata: HashMap<&'static str, Value>,
    redirect_uri: String,
    challenge: Option<String>,
    issued: usize,
}

impl Protected {
    pub fn start() -> Self {
        let state = Arc::new(Mutex::new(State::default()));
        let shared = state.clone();
        Self { stand_in: StandIn::start(move |seen| shared.lock().unwrap().answer(seen)), state }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    pub fn url(&self, path: &str) -> String {
        format!("{}{path}", self.stand_in.url)
    }

    /// The fields of a remote server with the client that is registered from the start.
    pub fn by_credentials(&self) -> Value {
        let oauth =
            json!({"flow": "client-credentials", "clientId": "hof:1", "clientSecret": SECRET});
        json!({"uri": self.url("/mcp"), "oauth": oauth})
    }

    /// A remote server that waits for its owner to sign in.
    pub async fn unconnected(&self, owner: &Client) -> Hosted {
        let fields = json!({"uri": self.url("/mcp"), "oauth": {"flow": "authorization-code"}});
        let server = owner.create_server("remote", fields).await.ok();
        assert_eq!(server["refresh"]["status"], "Unconnected");
        owner.granted(&server).await
    }

    /// Goes from the console to the point where the owner has agreed. Returns the way back.
    pub async fn agree(&self, hosted: &Hosted) -> String {
        let page = text(&hosted.inspect("").await.ok()["connect_url"]);
        let browser = hosted.owner.browser().await;
        assert!(browser.read(&page).await.contains(&self.url("/auth")));
        let url = browser.submit(&page, &[]).await.location();
        assert!(url.starts_with(&self.url("/auth/authorize?")), "{url}");

        let (mut state, given) = (self.state(), |name| parameter(&url, name).unwrap());
        assert_eq!(
            ["response_type", "client_id", "code_challenge_method", "scope"].map(given),
            ["code", "registered", "S256", "milk offline_access"]
        );
        assert_eq!(
            [given("resource"), given("redirect_uri")],
            [&*self.url("/mcp"), &state.redirect_uri]
        );
        state.challenge = Some(given("code_challenge"));
        let back = [("code", "c0de".into()), ("state", given("state")), ("iss", self.url("/auth"))];
        let back = Url::parse_with_params(&state.redirect_uri, back).unwrap();
        format!("{}?{}", back.path(), back.query().unwrap())
    }

    pub async fn sign_in(&self, hosted: &Hosted) {
        let back = self.agree(hosted).await;
        let page = hosted.owner.browser().await.open(&back).await.location();
        assert!(page.starts_with("/console/servers/") && page.ends_with(&hosted.slug), "{page}");
    }
}

impl State {
    fn answer(&mut self, seen: &Seen) -> Response {
        let origin = format!("http://{}", seen.header("host"));
        let bearer = seen.header("authorization").strip_prefix("Bearer ");
        match seen.uri.path() {
            "/described" => {
                let issuers = [format!("{origin}/auth")];
                reply(
                    200,
                    json!({"resource": format!("{origin}/mcp"), "authorization_servers": issuers}),
                )
            }
            "/.well-known/oauth-authorization-server/auth" => reply(200, self.describe(&origin)),
            "/auth/register" => {
                self.redirect_uri = text(&seen.json()["redirect_uris"][0]);
                reply(201, json!({"client_id": "registered", "token_endpoint_auth_method": "none"}))
            }
            "/auth/token" if self.is_down => reply(503, ""),
            "/auth/token" => match self.redeem(seen, &origin) {
                Ok(tokens) => reply(200, tokens),
                Err(error) => reply(400, json!({"error": error, "error_description": SECRET})),
            },
            "/mcp" | "/cows" if bearer.is_none() || bearer != self.access.as_deref() => {
                let challenge =
                    format!(r#"Bearer resource_metadata="{origin}/described", scope="milk""#);
                with_header(reply(401, ""), "www-authenticate", &challenge)
            }
            "/cows" => reply(200, json!({"token": bearer})),
            "/mcp" => mcp(&seen.json(), |method, _| match method {
                "tools/list" => {
                    json!({"tools": [{"name": "whoami", "inputSchema": {"type": "object"}}]})
                }
                _ => json!({"content": [{"type": "text", "text": bearer}]}),
            }),
            _ => reply(404, ""),
        }
    }

    fn describe(&self, origin: &str) -> Value {
        let mut metadata = json!({
            "issuer": format!("{origin}/auth"),
            "authorization_endpoint": format!("{origin}/auth/authorize"),
            "token_endpoint": format!("{origin}/auth/token"),
            "registration_endpoint": format!("{origin}/auth/register"),
            "scopes_supported": ["milk", "offline_access"],
            "code_challenge_methods_supported": ["S256"],
            "authorization_response_iss_parameter_supported": true,
        });
        self.metadata.iter().for_each(|(field, value)| metadata[field] = value.clone());
        metadata
    }

    fn redeem(&mut self, seen: &Seen, origin: &str) -> Result<Value, &'static str> {
        let query = format!("?{}", String::from_utf8_lossy(&seen.body));
        let given = |name| parameter(&query, name).unwrap_or_default();
        let require = |holds: bool, error| if holds { Ok(()) } else { Err(error) };
        let grant = given("grant_type");
        self.grants.push(grant.clone());
        self.issued += 1;

        let is_for_mcp = given("resource") == format!("{origin}/mcp") && given("scope") != "cows";
        require(
            is_for_mcp || given("resource").is_empty() && given("scope") == "cows",
            "invalid_target",
        )?;
        if grant == "client_credentials" {
            // RFC 6749 has each part encoded as in a form.
            let basic = BASE64_STANDARD.encode("hof%3A1:s3cr3t-Wert%2F%2B9");
            require(seen.header("authorization") == format!("Basic {basic}"), "invalid_client")?;
        } else {
            require(given("client_id") == "registered", "invalid_client")?;
            let holds = if grant == "refresh_token" {
                self.refresh.take() == Some(given("refresh_token"))
            } else {
                let hash = digest(&SHA256, given("code_verifier").as_bytes());
                let proof = BASE64_URL_SAFE_NO_PAD.encode(hash);
                self.challenge.take() == Some(proof)
                    && [given("code"), given("redirect_uri")] == ["c0de", &self.redirect_uri]
            };
            self.access = None;
            require(holds, "invalid_grant")?;
            self.refresh = Some(format!("erneuerung-{}", self.issued));
        }
        self.access = Some(format!("zugangswort-{}", self.issued));
        Ok(
            json!({"token_type": "Bearer", "access_token": self.access, "refresh_token": self.refresh, "expires_in": TOKEN_LIFE}),
        )
    }
}
