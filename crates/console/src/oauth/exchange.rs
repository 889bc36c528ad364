//! The token endpoint: a code or a refresh token for the next secret of an agent token.

use std::ops::RangeInclusive;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use http::StatusCode;
use senn_core::{Digest, Scope, Secret};
use senn_store::{Consent, Issued};
use serde_json::json;
use sha2::{Digest as _, Sha256};

use super::{canonical, refusal};
use crate::reply::{self, PageResult};
use crate::visit::Visit;

/// RFC 7636.
const VERIFIER_CHARS: RangeInclusive<usize> = 43..=128;

pub async fn answer(visit: &Visit<'_>) -> PageResult {
    let (form, store) = (&visit.form, visit.store());
    let Some(client) = form.get("client_id").map(Digest::of).filter(|_| !form.repeats_a_field())
    else {
        return refusal("invalid_request", "Send a form with client_id, and each field once.");
    };
    let secret = |name| Secret::from(form.text(name).to_owned());
    let resource = form.get("resource").map(canonical);
    let issued = match form.text("grant_type") {
        "authorization_code" => {
            let verifier = form.text("code_verifier");
            if !VERIFIER_CHARS.contains(&verifier.len()) {
                return refusal("invalid_grant", "Send a code_verifier of 43 to 128 characters.");
            }
            let challenge = BASE64_URL_SAFE_NO_PAD.encode(Sha256::digest(verifier));
            let redirect_uri = form.get("redirect_uri").map(Digest::of);
            let consent = Consent { client, redirect_uri, challenge };
            store.redeem_code(&secret("code"), &consent, resource.as_deref()).await?
        }
        "refresh_token" => {
            store
                .redeem_refresh_token(&secret("refresh_token"), client, resource.as_deref())
                .await?
        }
        _ => return refusal("unsupported_grant_type", "Use authorization_code or refresh_token."),
    };
    let Some(Issued { details, access, life, refresh }) = issued else {
        let causes = "The grant is unknown, used, expired or revoked, or was made for another \
            client_id, redirect_uri, code_verifier or resource. Authorize again.";
        return refusal("invalid_grant", causes);
    };
    let tokens = json!({
        "access_token": access,
        "token_type": "Bearer",
        "expires_in": life.as_secs(),
        "refresh_token": refresh,
        "scope": details.scopes.iter().map(Scope::to_string).collect::<Vec<_>>().join(" "),
    });
    reply::json(StatusCode::OK, &tokens)
}
