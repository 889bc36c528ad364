use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Credits, Scope, Secret, Time, TokenId};

/// An agent token to create.
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(extend("anyOf" = [
    {"required": ["scopes"], "properties": {"scopes": {"minItems": 1}}},
    {"required": ["servers"], "properties": {"servers": {"minItems": 1}}},
]))]
pub struct NewToken {
    /// Says who or what holds it.
    #[schemars(length(min = 1, max = crate::limits::NAME_CHARS), pattern(crate::patterns::filled()))]
    pub name: String,
    /// What it may do; at least one, unless it is given `servers`.
    #[serde(default)]
    #[schemars(with = "Vec<Scope>")]
    pub scopes: BTreeSet<Scope>,
    /// The gateway's servers that it may call, each as `SLUG` or `FOLDER/SLUG`.
    #[serde(default)]
    #[schemars(length(max = crate::limits::TOKEN_SERVERS))]
    pub servers: Vec<String>,
    /// Requests in each clock minute; 600 by default.
    #[schemars(range(min = 1, max = crate::limits::HIGHEST_RATE))]
    pub rate_limit: Option<u32>,
    /// The most that it may ever spend; no cap by default.
    pub credits: Option<u32>,
    /// Seconds until it expires; never by default.
    #[schemars(range(min = 1, max = crate::limits::LONGEST_LIFE_SECONDS))]
    pub expires_in: Option<u64>,
}

/// An agent token, without its secret.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Token {
    /// Its id.
    pub id: TokenId,
    /// Its name.
    pub name: String,
    /// What it may do.
    pub scopes: BTreeSet<Scope>,
    /// Requests in each clock minute.
    pub rate_limit: u32,
    /// The most that it may ever spend.
    pub credits: Option<Credits>,
    /// For a token from OAuth, the one MCP URL at which it works; for a calendar's, `/calendar`.
    pub resource: Option<String>,
    /// When it was created.
    pub created_at: Time,
    /// When it expires.
    pub expires_at: Option<Time>,
    /// When it was revoked.
    pub revoked_at: Option<Time>,
}

impl Token {
    /// Whether it is neither revoked nor expired.
    pub fn is_live(&self, now: Time) -> bool {
        self.revoked_at.is_none() && self.expires_at.is_none_or(|end| end > now)
    }
}

/// An agent token with its new secret.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct TokenWithSecret {
    /// All but the secret.
    #[serde(flatten)]
    pub details: Token,
    /// Shown this once.
    pub token: Secret,
}
