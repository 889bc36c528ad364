//! An OAuth client. A `changes` argument replaces fields of a good request, or with "" drops them.

use std::sync::atomic::{AtomicUsize, Ordering};

use reqwest::Url;
use serde_json::{Value, json};

use super::{Browser, Call, Client, parameter, text};

/// Where an [`App`] gets its code. Nothing is ever sent there.
pub const REDIRECT_URI: &str = "https://app.example/callback";
/// The example of RFC 7636.
const VERIFIER: &str = "dBjftJeZ4CVP-mB92K27uhbUJU1p1r_wW1gFWFOEjXk";
const CHALLENGE: &str = "E9Melhoa2OwvFrEMTJguCHaoeK1t8URWbuGJSstw-cM";

type Fields<'a> = [(&'a str, &'a str)];

/// A client that wants a token for one MCP URL.
pub struct App {
    /// Its `client_id`.
    pub id: String,
    /// That URL.
    pub resource: String,
    client: Client,
}

fn changed<'a>(usual: &Fields<'a>, changes: &Fields<'a>) -> Vec<(&'a str, &'a str)> {
    let kept = usual.iter().filter(|(name, _)| changes.iter().all(|(other, _)| other != name));
    kept.chain(changes).filter(|(_, value)| !value.is_empty()).copied().collect()
}

impl App {
    /// One with this id, for `/mcp`.
    pub fn new(client: &Client, id: String) -> Self {
        Self { id, resource: format!("{}/mcp", client.origin()), client: client.anonymous() }
    }

    /// Registers one, with a name and redirect URIs.
    pub async fn named(client: &Client, name: &str, redirect_uris: &[&str]) -> Self {
        let description = json!({"client_name": name, "redirect_uris": redirect_uris});
        let registered = client.anonymous().post("/oauth/register", description).await.ok();
        Self::new(client, text(&registered["client_id"]))
    }

    /// Registers the usual one.
    pub async fn register(client: &Client) -> Self {
        Self::named(client, "Melkhelfer", &[REDIRECT_URI]).await
    }

    fn query(&self, changes: &Fields) -> String {
        // A real app's requests differ by their challenges.
        static ATTEMPTS: AtomicUsize = AtomicUsize::new(0);
        let attempt = ATTEMPTS.fetch_add(1, Ordering::Relaxed).to_string();
        let usual = [
            ("attempt", &*attempt),
            ("response_type", "code"),
            ("client_id", &self.id),
            ("redirect_uri", REDIRECT_URI),
            ("state", "a b&c"),
            ("code_challenge", CHALLENGE),
            ("code_challenge_method", "S256"),
            ("resource", &self.resource),
        ];
        let url = Url::parse_with_params(REDIRECT_URI, changed(&usual, changes)).unwrap();
        url.query().unwrap().into()
    }

    /// Where it sends the owner.
    pub fn consent_path(&self, changes: &Fields) -> String {
        format!("/console/authorize?{}", self.query(changes))
    }

    /// The owner's answer: by default a yes, to `documents.read` and `ask`.
    pub fn decide(&self, browser: &Browser, changes: &Fields, answer: &Fields) -> Call {
        let request = self.query(changes);
        let usual = [
            ("request", &*request),
            ("decision", "allow"),
            ("scope", "documents.read"),
            ("scope", "ask"),
        ];
        browser.submit("/console/authorize", &changed(&usual, answer))
    }

    /// The code for the usual answer.
    pub async fn code(&self, browser: &Browser) -> String {
        parameter(&self.decide(browser, &[], &[]).await.location(), "code").unwrap()
    }

    /// Redeems a code.
    pub fn redeem(&self, code: &str, changes: &Fields) -> Call {
        let grant = [
            ("grant_type", "authorization_code"),
            ("code", code),
            ("code_verifier", VERIFIER),
            ("redirect_uri", REDIRECT_URI),
        ];
        self.exchange(&grant, changes)
    }

    /// Redeems the refresh token among `tokens`.
    pub fn refresh(&self, tokens: &Value, changes: &Fields) -> Call {
        let secret = text(&tokens["refresh_token"]);
        self.exchange(&[("grant_type", "refresh_token"), ("refresh_token", &secret)], changes)
    }

    /// The tokens that the whole flow ends with.
    pub async fn connect(&self, browser: &Browser) -> Value {
        self.redeem(&self.code(browser).await, &[]).await.ok()
    }

    /// A client with the access token among `tokens`.
    pub fn agent(&self, tokens: &Value) -> Client {
        self.client.with(&text(&tokens["access_token"]))
    }

    /// The status that its access token gets at an MCP URL's path.
    pub async fn status_at(&self, tokens: &Value, path: &str) -> u16 {
        let list = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/list"});
        self.agent(tokens).post(path, list).await.status
    }

    fn exchange(&self, grant: &Fields, changes: &Fields) -> Call {
        let usual = [grant, &[("client_id", &self.id), ("resource", &self.resource)]].concat();
        self.client.post_form("/oauth/token", &changed(&usual, changes))
    }
}

impl super::Reply {
    /// Holds it to be this error of OAuth's.
    #[track_caller]
    pub fn oauth_error(&self, error: &str) {
        assert_eq!((self.status, self.json()["error"].as_str()), (400, Some(error)), "{self:?}");
    }
}
