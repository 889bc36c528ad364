//! What an agent token's item holds of the app that got it through OAuth.

use senn_core::{Digest, Time};
use serde::{Deserialize, Serialize};

/// What an owner has agreed to, as the app must repeat it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Consent {
    /// The hash of the client's id.
    pub client: Digest,
    /// The hash of where the code was sent. OAuth 2.1 lets an app leave this out.
    pub redirect_uri: Option<Digest>,
    /// The PKCE challenge.
    pub challenge: String,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct App {
    pub consent: Consent,
    pub code: Digest,
    /// None until the code is redeemed.
    pub refresh: Option<Refresh>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Refresh {
    /// A secret label that all of the app's refresh tokens share. An outdated refresh token that has
    /// it was really issued, and its reuse ends the token. One without it is a guess, and ends nothing.
    pub family: Digest,
    pub current: Digest,
    /// The refresh tokens that were given to repeats of the last refresh. Using one ends all others.
    #[serde(default)]
    pub siblings: Vec<Digest>,
    /// What the current secrets were derived with, and when.
    pub salt: Digest,
    pub issued_at: Time,
}
