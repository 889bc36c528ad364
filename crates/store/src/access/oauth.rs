//! The secrets with which an app gets its agent token's next secret: a code, then refresh tokens.
//!
//! They are labelled with their workspace and token, whose item holds their hashes. So they have no
//! items of their own, and whatever ends the token ends them.

use std::time::Duration;

use senn_core::owner::Token;
use senn_core::{Digest, Secret, SecretKind, TokenId, WorkspaceId, limits};

use super::app::{App, Consent, Refresh};
use super::tokens::TokenRecord;
use crate::aws::Stored;
use crate::backoff::until_fresh;
use crate::{Result, Store, StoreError};

/// More than an app has calls under way when its access token expires.
const MOST_REPEATS: usize = 100;

/// What an app gets for a code or a refresh token.
pub struct Issued {
    /// Its token.
    pub details: Token,
    /// That token's new secret.
    pub access: Secret,
    /// How much longer that works.
    pub life: Duration,
    /// Gets it the next.
    pub refresh: Secret,
}

impl Issued {
    /// The secrets are derived from what was `redeemed`, so that a repeated request gets the same
    /// ones although only their hashes are stored.
    fn derive(record: &TokenRecord, redeemed: &Secret, family: &str, salt: Digest) -> Self {
        let refresh = redeemed.derive(SecretKind::RefreshToken, salt).labelled(record.workspace);
        Self {
            details: record.token.clone(),
            access: redeemed.derive(SecretKind::AgentToken, salt),
            life: limits::ACCESS_LIFE,
            refresh: refresh.labelled(record.token.id).labelled(family),
        }
    }
}

/// The code is derived from the owner's session, so that a repeated consent gets the same code
/// although only its hash is stored.
fn code_of(workspace: WorkspaceId, token: TokenId, session: &Secret) -> Secret {
    let code = session.derive(SecretKind::AuthorizationCode, Digest::of(token.to_string()));
    code.labelled(workspace).labelled(token)
}

impl Store {
    /// Binds a token that has just been created to `resource`, and gives the code for its secret.
    /// `session` is that of the owner who has agreed.
    pub async fn issue_code(
        &self,
        workspace: WorkspaceId,
        token: TokenId,
        resource: String,
        consent: Consent,
        session: &Secret,
    ) -> Result<Secret> {
        let gone = || StoreError::Broken("a new token is gone".into());
        let read = self.token_record(workspace, token).await?.ok_or_else(gone)?;
        let (code, mut record) = (code_of(workspace, token, session), read.value.clone());
        record.token.resource = Some(resource);
        record.app = Some(App { consent, code: code.digest(), refresh: None });
        self.write(Some(&read), record).await.map(|_| code)
    }

    /// The same code again, as long as it can be redeemed.
    pub async fn unredeemed_code(
        &self,
        workspace: WorkspaceId,
        token: TokenId,
        session: &Secret,
    ) -> Result<Option<Secret>> {
        let code = code_of(workspace, token, session);
        let is_open = |(_, app): (_, App)| app.code == code.digest() && app.refresh.is_none();
        Ok(self.app_of(&code, None).await?.is_some_and(is_open).then_some(code))
    }

    /// Redeems a code, if all else is as agreed. A second use revokes its token.
    pub async fn redeem_code(
        &self,
        code: &Secret,
        consent: &Consent,
        resource: Option<&str>,
    ) -> Result<Option<Issued>> {
        until_fresh(|| async {
            let Some((read, app)) = self.app_of(code, resource).await? else { return Ok(None) };
            let redirect_uri = consent.redirect_uri.or(app.consent.redirect_uri);
            let repeated = Consent { redirect_uri, ..consent.clone() };
            if app.code != code.digest() || app.consent != repeated {
                return Ok(None);
            }
            if app.refresh.is_some() {
                return self.revoke_token(read.workspace, read.token.id).await.map(|_| None);
            }
            let family = Secret::generate(SecretKind::RefreshToken).digest().to_string();
            self.issue(&read, app, code, &family).await.map(Some)
        })
        .await
    }

    /// Redeems a refresh token of `client`. For a minute, a second use gets the first's access
    /// token, and a refresh token of its own. An app keeps only one of those, so if two are used, one
    /// was a thief's. That, like any later second use, revokes the token.
    pub async fn redeem_refresh_token(
        &self,
        secret: &Secret,
        client: Digest,
        resource: Option<&str>,
    ) -> Result<Option<Issued>> {
        let family: String = secret.label(2).unwrap_or_default();
        until_fresh(|| async {
            let Some((read, app)) = self.app_of(secret, resource).await? else { return Ok(None) };
            let known = app.refresh.clone().filter(|known| known.family == Digest::of(&family));
            let Some(mut known) = known.filter(|_| app.consent.client == client) else {
                return Ok(None);
            };
            if known.current == secret.digest() || known.siblings.contains(&secret.digest()) {
                return self.issue(&read, app, secret, &family).await.map(Some);
            }
            let again = Issued::derive(&read, secret, &family, known.salt);
            let age = self.now().since(known.issued_at);
            let is_repeat = again.refresh.digest() == known.current && age < limits::REFRESH_REPEAT_TIME;
            if !is_repeat || known.siblings.len() >= MOST_REPEATS {
                tracing::warn!(token = %read.token.id, "a used refresh token has revoked its token");
                return self.revoke_token(read.workspace, read.token.id).await.map(|_| None);
            }
            let refresh = Issued::derive(&read, secret, &family, new_salt()).refresh;
            known.siblings.push(refresh.digest());
            let mut record = read.value.clone();
            record.app = Some(App { refresh: Some(known), ..app });
            self.write(Some(&read), record).await?;
            tracing::info!(token = %read.token.id, "a refresh was repeated");
            Ok(Some(Issued { life: again.life - age, refresh, ..again }))
        })
        .await
    }

    /// The token that `secret` names, if it is an app's, has not ended, and is for `resource`.
    async fn app_of(
        &self,
        secret: &Secret,
        resource: Option<&str>,
    ) -> Result<Option<(Stored<TokenRecord>, App)>> {
        let Some((workspace, id)) = secret.label(0).zip(secret.label(1)) else { return Ok(None) };
        let read = self.token_record(workspace, id).await?.filter(|read| {
            read.token.is_live(self.now())
                && resource.is_none_or(|wanted| read.token.resource.as_deref() == Some(wanted))
        });
        Ok(read.and_then(|read| read.app.clone().map(|app| (read, app))))
    }

    async fn issue(
        &self,
        read: &Stored<TokenRecord>,
        app: App,
        redeemed: &Secret,
        family: &str,
    ) -> Result<Issued> {
        let (mut record, issued_at) = (read.value.clone(), self.now());
        record.token.expires_at = Some(issued_at + limits::REFRESH_LIFE);
        let (salt, siblings) = (new_salt(), Vec::new());
        let issued = Issued::derive(&record, redeemed, family, salt);
        let (family, current) = (Digest::of(family), issued.refresh.digest());
        record.app = Some(App {
            refresh: Some(Refresh { family, current, siblings, salt, issued_at }),
            ..app
        });
        self.switch_secret(read, record, &issued.access, Some(issued_at + issued.life)).await?;
        Ok(issued)
    }
}

fn new_salt() -> Digest {
    Secret::generate(SecretKind::RefreshToken).digest()
}
