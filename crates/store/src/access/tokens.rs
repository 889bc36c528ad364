//! Agent tokens. A credential that is in use is deleted on its own, never in a transaction, which
//! the token's requests could keep cancelling.

use std::time::Duration;

use futures_util::stream::BoxStream;
use futures_util::{StreamExt, TryStreamExt};
use senn_core::owner::{Token, TokenWithSecret};
use senn_core::{Credits, Digest, Secret, SecretKind, Time, TokenId, WorkspaceId};
use serde::{Deserialize, Serialize};

use super::app::App;
use super::credentials::{Credential, Principal};
use crate::aws::{Item, Stored};
use crate::backoff::until_fresh;
use crate::billing::Balance;
use crate::key::{Key, Kind};
use crate::{Payer, Result, Store};

/// When two requests give a token a new secret at once, only one can take over the old secret's count
/// of requests. The other waits this long, so that the one with the count wins.
const RIVALS_LEAD: Duration = Duration::from_millis(250);

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct TokenRecord {
    pub workspace: WorkspaceId,
    pub token: Token,
    secret: Digest,
    pub(super) app: Option<App>,
}

impl Item for TokenRecord {
    fn key(&self) -> Key {
        Kind::Token.key(self.workspace, self.token.id)
    }
}

impl Store {
    /// Stores `token` with a new secret, unless the workspace is being deleted.
    pub async fn create_token(
        &self,
        workspace: WorkspaceId,
        token: Token,
    ) -> Result<Option<TokenWithSecret>> {
        let credits_left = token.credits;
        self.add_token(workspace, token, credits_left).await
    }

    pub(super) async fn add_token(
        &self,
        workspace: WorkspaceId,
        token: Token,
        credits_left: Option<Credits>,
    ) -> Result<Option<TokenWithSecret>> {
        let secret = Secret::generate(SecretKind::AgentToken);
        let record = TokenRecord { workspace, token, secret: secret.digest(), app: None };
        let created = until_fresh(|| async {
            let Some(open) = self.open_workspace(workspace).await? else { return Ok(false) };
            let mut transaction = self.transaction();
            transaction.require_unchanged(&open)?;
            transaction.create(&record)?;
            if record.token.revoked_at.is_none() {
                transaction.create(&self.agent_credential(&secret, &record))?;
            }
            if let Some(credits_left) = credits_left {
                transaction.create(&Balance { workspace, token: record.token.id, credits_left })?;
            }
            self.commit(&transaction).await.map(|()| true)
        });
        Ok(created.await?.then_some(TokenWithSecret { details: record.token, token: secret }))
    }

    /// A workspace's tokens, oldest first.
    pub fn tokens(
        &self,
        workspace: WorkspaceId,
        after: Option<&str>,
        expected: Option<i32>,
    ) -> BoxStream<'static, Result<Token>> {
        let records =
            self.partition(Kind::Token.partition(workspace), after.map(Into::into), expected);
        records.map_ok(|record: TokenRecord| record.token).boxed()
    }

    /// One token, even if it is revoked.
    pub async fn token(&self, workspace: WorkspaceId, id: TokenId) -> Result<Option<Token>> {
        Ok(self.token_record(workspace, id).await?.map(|record| record.value.token))
    }

    /// Ends a token. It stays listed, since the ledger names it.
    pub async fn revoke_token(&self, workspace: WorkspaceId, id: TokenId) -> Result<Option<Token>> {
        until_fresh(|| async {
            let Some(read) = self.token_record(workspace, id).await? else { return Ok(None) };
            self.take::<Credential>(&Key::credential(read.secret), None).await?;
            let mut revoked = read.value.clone();
            revoked.token.revoked_at.get_or_insert(self.now());
            Ok(Some(self.write(Some(&read), revoked).await?.value.token))
        })
        .await
    }

    /// Raises a token's cap to `cap`, and its balance with it. A cap that is as high, or none, stays.
    pub async fn raise_cap(
        &self,
        workspace: WorkspaceId,
        id: TokenId,
        cap: Credits,
    ) -> Result<Option<Token>> {
        until_fresh(|| async {
            let Some(read) = self.token_record(workspace, id).await? else { return Ok(None) };
            let mut raised = read.value.clone();
            if let Some(old) = read.token.credits.filter(|old| *old < cap) {
                raised.token.credits = Some(cap);
                let mut transaction = self.transaction();
                transaction.write(Some(&read), &raised)?;
                let payer = Payer { workspace, token: Some(id), capped: true };
                payer.debit(&mut transaction, Credits(old.0 - cap.0))?;
                self.commit(&transaction).await?;
            }
            Ok(Some(raised.token))
        })
        .await
    }

    /// Gives a token that is not revoked a new secret, which inherits this minute's count.
    pub async fn rotate_token(
        &self,
        workspace: WorkspaceId,
        id: TokenId,
    ) -> Result<Option<TokenWithSecret>> {
        until_fresh(|| async {
            let read = self.token_record(workspace, id).await?;
            let Some(read) = read.filter(|record| record.token.revoked_at.is_none()) else {
                return Ok(None);
            };
            // An app's refresh token may have leaked with the secret, so it ends too.
            let rotated = TokenRecord { app: None, ..read.value.clone() };
            let (details, end) = (rotated.token.clone(), rotated.token.expires_at);
            let token = Secret::generate(SecretKind::AgentToken);
            self.switch_secret(&read, rotated, &token, end).await?;
            Ok(Some(TokenWithSecret { details, token }))
        })
        .await
    }

    /// Writes `record` in the place of `read`, with a new `secret` that works until `expires_at`.
    pub(super) async fn switch_secret(
        &self,
        read: &Stored<TokenRecord>,
        record: TokenRecord,
        secret: &Secret,
        expires_at: Option<Time>,
    ) -> Result<()> {
        let mut credential = Credential { expires_at, ..self.agent_credential(secret, &record) };
        // If the old credential is gone, its count is unknown, so this minute counts as used up.
        (credential.rate_minute, credential.rate_left) =
            match self.take::<Credential>(&Key::credential(read.secret), None).await? {
                Some(before) => (before.rate_minute, before.rate_left),
                None => {
                    tokio::time::sleep(RIVALS_LEAD).await;
                    (credential.rate_minute, 0)
                }
            };
        let mut transaction = self.transaction();
        transaction.write(Some(read), &TokenRecord { secret: secret.digest(), ..record })?;
        transaction.create(&credential)?;
        self.commit(&transaction).await
    }

    pub(super) async fn token_record(
        &self,
        workspace: WorkspaceId,
        id: TokenId,
    ) -> Result<Option<Stored<TokenRecord>>> {
        self.get(&Kind::Token.key(workspace, id)).await
    }

    fn agent_credential(&self, secret: &Secret, record: &TokenRecord) -> Credential {
        let token = &record.token;
        let principal = Principal::Agent {
            workspace: record.workspace,
            token: token.id,
            scopes: token.scopes.clone(),
            capped: token.credits.is_some(),
            resource: token.resource.clone(),
        };
        let credential = Credential::new(secret, principal, self.now(), token.rate_limit);
        Credential { expires_at: token.expires_at, ..credential }
    }
}
