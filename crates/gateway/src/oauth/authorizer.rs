//! A fresh token for each call.
//!
//! A refresh token may work only once, and its second use may end the whole grant. So an instance
//! first claims the renewal with a conditional write, and the others wait for what it stores.

use std::time::Duration;

use http::{HeaderMap, HeaderValue, header};
use senn_core::gateway::OAuthFlow;
use senn_store::gateway::{Authorization, Authorized, OAuth, Sealed};
use senn_store::{Backoff, StoreError};
use senn_upstream::Failure;
use tokio::sync::Mutex;
use tokio::time::Instant;

use super::endpoints::{Client, EXCHANGE_TIME, NoTokens, Tokens};
use crate::Gateway;
use crate::secrets::{Cipher, Scrubber};

/// After this, a claim's instance is taken for dead.
const CLAIM_TIME: Duration = Duration::from_secs(20);
/// How long a call waits for another's renewal. It begins none later, as the request's end could
/// cut that off between the exchange and the write.
const PATIENCE: Duration = EXCHANGE_TIME.saturating_add(Duration::from_secs(2));
const UNCONNECTED: &str = "Senn is not signed in to this server's upstream. The owner can do that in \
    the console, on the server's page under Gateway.";

pub struct Authorizer {
    pub(super) of: Authorized,
    pub(super) settings: OAuth,
    secret: Option<String>,
    cipher: Cipher,
    /// False while the settings are only tried, so that a dry run or a failure leaves nothing.
    pub is_installed: bool,
    /// Locked while it is renewed, so that an instance's own calls ask the store once.
    kept: Mutex<Option<Tokens>>,
}

impl Gateway {
    /// Makes an attempt with the header that `authorizer` gives, if any, and after a 401 another
    /// with a new token. `scrubber` learns each token.
    pub(crate) async fn authorized<T, Attempt: Future<Output = Result<T, Failure>>>(
        &self,
        authorizer: Option<&Authorizer>,
        scrubber: &mut Scrubber,
        attempt: impl Fn(HeaderMap) -> Attempt,
    ) -> Result<T, Failure> {
        let Some(authorizer) = authorizer else { return attempt(HeaderMap::new()).await };
        let (last_start, mut refused) = (Instant::now() + PATIENCE, None);
        loop {
            let token = authorizer.token(self, refused.as_deref(), last_start).await?;
            scrubber.add_secret(&token);
            let mut bearer = HeaderValue::try_from(format!("Bearer {token}")).map_err(|_| {
                Failure::new("The authorization server's token is not one line of text.")
            })?;
            bearer.set_sensitive(true);
            match attempt(HeaderMap::from_iter([(header::AUTHORIZATION, bearer)])).await {
                Err(failure) if failure.rejection.is_unauthorized && refused.is_none() => {
                    refused = Some(token)
                }
                outcome => return outcome,
            }
        }
    }
}

impl Authorizer {
    pub fn new(of: Authorized, settings: OAuth, secret: Option<String>, cipher: Cipher) -> Self {
        Self { of, settings, secret, cipher, is_installed: true, kept: Mutex::default() }
    }

    /// The client that the owner has named.
    pub(super) fn own_client(&self) -> Option<Client> {
        let (id, secret) = (self.settings.client_id.clone()?, self.secret.clone());
        Some(Client {
            id,
            secret,
            sends_secret_in_form: self.settings.authority.takes_secret_in_form,
        })
    }

    /// An access token that has time left, and is not the one that was `refused`.
    async fn token(
        &self,
        gateway: &Gateway,
        refused: Option<&str>,
        last_start: Instant,
    ) -> Result<String, Failure> {
        let store = &gateway.store;
        let is_good = |tokens: &Tokens| {
            Some(tokens.access.as_str()) != refused
                && tokens.renew_at.is_none_or(|at| store.now() < at)
        };
        let (mut kept, mut backoff) = (self.kept.lock().await, Backoff::default());
        if let Some(tokens) = kept.as_ref().filter(|tokens| is_good(tokens)) {
            return Ok(tokens.access.clone());
        }
        let tokens = loop {
            if !self.is_installed {
                break self.renew(gateway, None).await.map_err(explained)?;
            }
            let read = store.authorization(self.of).await.map_err(unavailable)?;
            match self.open(&read) {
                Some(stored) if is_good(&stored) => break stored,
                None if self.settings.flow == OAuthFlow::AuthorizationCode => {
                    return Err(Failure::new(UNCONNECTED));
                }
                _ if Instant::now() > last_start => {
                    return Err(Failure::new(
                        "The upstream's token is yet to be renewed. Try again.",
                    ));
                }
                _ if read.is_claimed(store.now()) => backoff.pause().await,
                _ => {
                    if let Some(tokens) = self.renew_if_first(gateway, &read).await? {
                        break tokens;
                    }
                }
            }
        };
        Ok(kept.insert(tokens).access.clone())
    }

    /// None if another instance has claimed the renewal since `read`.
    async fn renew_if_first(
        &self,
        gateway: &Gateway,
        read: &Authorization,
    ) -> Result<Option<Tokens>, Failure> {
        let (store, old) = (&gateway.store, read.tokens().cloned());
        let claim = store.replace_authorization(read, old.clone(), Some(store.now() + CLAIM_TIME));
        let Some(claim) = claim.await.map_err(unavailable)? else { return Ok(None) };
        let renewed = self.renew(gateway, self.open(read)).await;
        let sealed = match &renewed {
            Ok(tokens) => Some(self.seal(tokens)?),
            Err(NoTokens::Revoked) => None,
            Err(NoTokens::Failed(_)) => old,
        };
        if let Err(error) = store.replace_authorization(&claim, sealed, None).await {
            tracing::error!(%error, server = %self.of.server, "an upstream's tokens were not stored");
        }
        renewed.map(Some).map_err(explained)
    }

    async fn renew(&self, gateway: &Gateway, old: Option<Tokens>) -> Result<Tokens, NoTokens> {
        let OAuth { flow, scope, authority, .. } = &self.settings;
        let (refresh, registered) =
            old.map(|old| (old.refresh, old.registered)).unwrap_or_default();
        let client = self.own_client().or(registered.clone()).ok_or(NoTokens::Revoked)?;
        if *flow == OAuthFlow::ClientCredentials {
            let mut grant = vec![("grant_type", "client_credentials")];
            grant.extend(scope.as_deref().map(|scope| ("scope", scope)));
            return gateway.redeem(authority, &client, &grant).await.map_err(|why| match why {
                NoTokens::Revoked => {
                    Failure::new("The authorization server refuses the client: invalid_grant.")
                        .into()
                }
                other => other,
            });
        }
        let refresh = refresh.ok_or(NoTokens::Revoked)?;
        let grant = [("grant_type", "refresh_token"), ("refresh_token", &refresh)];
        let new = gateway.redeem(authority, &client, &grant).await?;
        // Without a new refresh token, the old one goes on working.
        Ok(Tokens { refresh: new.refresh.or(Some(refresh)), registered, ..new })
    }

    /// Stores the tokens of a sign-in, in the place of any.
    pub(super) async fn adopt(&self, gateway: &Gateway, tokens: &Tokens) -> Result<(), Failure> {
        loop {
            let read = gateway.store.authorization(self.of).await.map_err(unavailable)?;
            let written =
                gateway.store.replace_authorization(&read, Some(self.seal(tokens)?), None);
            if written.await.map_err(unavailable)?.is_some() {
                return Ok(());
            }
        }
    }

    /// Tokens under another key than today's count as none.
    fn open(&self, read: &Authorization) -> Option<Tokens> {
        serde_json::from_str(&self.cipher.open(read.tokens()?, "its tokens").ok()?).ok()
    }

    fn seal(&self, tokens: &Tokens) -> Result<Sealed, Failure> {
        let sealed =
            serde_json::to_string(tokens).ok().and_then(|json| self.cipher.seal(&json).ok());
        sealed.ok_or_else(|| Failure::new("The upstream's tokens could not be sealed."))
    }
}

fn explained(why: NoTokens) -> Failure {
    match why {
        NoTokens::Revoked => Failure::new(UNCONNECTED),
        // What `send` says of an effect is about the exchange, and an agent would take it for its call's.
        NoTokens::Failed(failure) => {
            let cause = failure.message.split(" The call ").next().unwrap_or_default();
            Failure::new(format!(
                "Senn has no token for the upstream, and did not call it. {cause}"
            ))
        }
    }
}

fn unavailable(error: StoreError) -> Failure {
    tracing::error!(%error, "an upstream's tokens are out of reach");
    Failure::new("The store is busy or out of reach, so the upstream was not called. Try again.")
}
