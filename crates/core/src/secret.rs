use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Digest;

/// The three credentials, what stands in for them, and the key of the gateway's secrets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SecretKind {
    /// Creates and deletes workspaces.
    OperatorKey,
    /// Manages one workspace.
    OwnerKey,
    /// Calls the agent API.
    AgentToken,
    /// Seals what owners give the gateway.
    GatewayKey,
    /// Starts one session of the console.
    ConsoleLink,
    /// Keeps an owner signed in.
    Session,
    /// Gets an app its first agent token.
    AuthorizationCode,
    /// Gets it the next.
    RefreshToken,
}

/// A key or token. It has no `Display`, and its `Debug` hides it, so it cannot slip into a log.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct Secret(String);

impl Secret {
    /// A new secret of 256 random bits, behind a prefix that people and scanners recognise.
    pub fn generate(kind: SecretKind) -> Self {
        Self::of_kind(kind, hex::encode(random_bytes::<32>()))
    }

    /// A secret that only whoever has both this one and `salt` can work out.
    pub fn derive(&self, kind: SecretKind, salt: Digest) -> Self {
        Self::of_kind(kind, Self::of_kind(kind, format_args!("{salt}{}", self.0)).digest())
    }

    fn of_kind(kind: SecretKind, rest: impl fmt::Display) -> Self {
        let prefix = match kind {
            SecretKind::OperatorKey => "senn_operator_",
            SecretKind::OwnerKey => "senn_owner_",
            SecretKind::AgentToken => "senn_agent_",
            SecretKind::GatewayKey => "senn_gateway_",
            SecretKind::ConsoleLink => "senn_link_",
            SecretKind::Session => "senn_session_",
            SecretKind::AuthorizationCode => "senn_code_",
            SecretKind::RefreshToken => "senn_refresh_",
        };
        Self(format!("{prefix}{rest}"))
    }

    /// The same secret with a dot and `label` after it, such as the id of the item that knows it.
    pub fn labelled(self, label: impl fmt::Display) -> Self {
        Self(format!("{}.{label}", self.0))
    }

    /// The label at this place, counted from 0.
    pub fn label<Label: FromStr>(&self, place: usize) -> Option<Label> {
        self.0.split('.').nth(place + 1)?.parse().ok()
    }

    /// The secret itself.
    pub fn expose(&self) -> &str {
        &self.0
    }

    /// All that is ever stored of it. Random secrets need no slow hash.
    pub fn digest(&self) -> Digest {
        Digest::of(&self.0)
    }
}

impl From<String> for Secret {
    fn from(text: String) -> Self {
        Self(text)
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("****")
    }
}

pub(crate) fn random_bytes<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).expect("the operating system supplies randomness");
    bytes
}
