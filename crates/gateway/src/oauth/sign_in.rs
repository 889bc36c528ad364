//! The authorization code flow with PKCE, which the owner goes through from the console.

use std::time::Duration;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use ring::digest::{SHA256, digest};
use ring::rand::{SystemRandom, generate};
use senn_core::console::{CLIENT_METADATA, UPSTREAM_CALLBACK};
use senn_core::gateway::OAuthFlow;
use senn_core::{Code, Digest, Guid, Problem, WorkspaceId};
use senn_store::gateway::{Member, OAuth};
use senn_upstream::Failure;
use serde::{Deserialize, Serialize};

use super::discovery::OFFLINE;
use super::endpoints::{Client, NoTokens, Tokens, error_code};
use super::{Authorizer, secure_url};
use crate::secrets::Revealer;
use crate::{Gateway, refused};

const SIGN_IN_TIME: Duration = Duration::from_secs(15 * 60);

/// What the authorization server has sent the owner back with.
pub struct Callback<'a> {
    /// `state`.
    pub state: &'a str,
    /// `code`, or else `error`.
    pub code: Result<&'a str, &'a str>,
    /// `iss`.
    pub issuer: Option<&'a str>,
}

#[derive(Serialize, Deserialize)]
struct SignIn {
    server: Member,
    settings: Guid,
    verifier: String,
    redirect_uri: String,
    registered: Option<Client>,
}

impl Gateway {
    /// The URL at which the owner signs in to a server's upstream, and is then sent back to `origin`.
    pub async fn start_sign_in(
        &self,
        workspace: WorkspaceId,
        (folder, slug): (Guid, &str),
        origin: &str,
    ) -> Result<String, Problem> {
        let server = Member { folder, slug: slug.into() };
        let authorizer = self.authorizer_of(workspace, &server).await?;
        let OAuth { id, scope, authority, .. } = &authorizer.settings;
        let mut url =
            secure_url(authority.authorize_url.as_deref().unwrap_or_default()).map_err(refused)?;
        let redirect_uri = format!("{origin}{UPSTREAM_CALLBACK}");
        let (client, is_own) = match authorizer.own_client() {
            Some(client) => (client, true),
            None => (
                self.new_client(&authorizer.settings, origin, &redirect_uri)
                    .await
                    .map_err(refused)?,
                false,
            ),
        };

        let (state, verifier) = (random_text()?, random_text()?);
        let challenge = BASE64_URL_SAFE_NO_PAD.encode(digest(&SHA256, verifier.as_bytes()));
        let is_offline =
            scope.as_ref().is_some_and(|scope| scope.split(' ').any(|it| it == OFFLINE));
        url.query_pairs_mut()
            .extend_pairs([("response_type", "code"), ("client_id", &client.id), ("state", &state)])
            .extend_pairs([("code_challenge", &*challenge), ("code_challenge_method", "S256")])
            .append_pair("redirect_uri", &redirect_uri)
            .extend_pairs(scope.iter().map(|scope| ("scope", scope)))
            .extend_pairs(authority.resource.iter().map(|resource| ("resource", resource)))
            // OpenID Connect ignores that scope otherwise.
            .extend_pairs(is_offline.then_some(("prompt", "consent")));

        let registered = Some(client).filter(|_| !is_own);
        let sign_in = SignIn { server, settings: *id, verifier, redirect_uri, registered };
        let sealed = self
            .cipher(workspace)
            .await?
            .seal(&serde_json::to_string(&sign_in).map_err(Problem::internal)?)?;
        let until = self.store.now() + SIGN_IN_TIME;
        self.store.keep_sign_in(workspace, Digest::of(state), sealed, until).await?;
        Ok(url.into())
    }

    /// Redeems the code and stores the tokens. Returns the server's folder and slug.
    pub async fn finish_sign_in(
        &self,
        workspace: WorkspaceId,
        callback: Callback<'_>,
    ) -> Result<(Guid, String), Problem> {
        let start_again = |why: &str| {
            Problem::new(Code::UpstreamFailed, format!("{why} Start again from the server's page."))
        };
        let sealed = self.store.take_sign_in(workspace, Digest::of(callback.state)).await?;
        let sealed = sealed
            .ok_or_else(|| start_again("This sign-in is over, or is another workspace's."))?;
        let sign_in = self.cipher(workspace).await?.open(&sealed, "this sign-in")?;
        let sign_in: SignIn = serde_json::from_str(&sign_in).map_err(Problem::internal)?;
        let authorizer = self.authorizer_of(workspace, &sign_in.server).await?;
        let OAuth { id, authority, .. } = &authorizer.settings;
        if *id != sign_in.settings {
            return Err(start_again("The server's OAuth settings have changed meanwhile."));
        }
        // Otherwise one authorization server could be handed the code of another (RFC 9207).
        if (callback.issuer.is_some() || authority.names_issuer)
            && callback.issuer != authority.issuer.as_deref()
        {
            return Err(start_again(
                "The reply is not from the server's own authorization server.",
            ));
        }
        let code = callback.code.map_err(|error| {
            start_again(&format!("The authorization server did not agree: {}.", error_code(error)))
        })?;

        let client = authorizer.own_client().or(sign_in.registered.clone());
        let client = client.ok_or_else(|| Problem::internal("a sign-in has no client"))?;
        let grant = [
            ("grant_type", "authorization_code"),
            ("code", code),
            ("code_verifier", &sign_in.verifier),
            ("redirect_uri", &sign_in.redirect_uri),
        ];
        let tokens = self.redeem(authority, &client, &grant).await.map_err(|why| match why {
            NoTokens::Revoked => start_again("The authorization server refused its own code."),
            NoTokens::Failed(failure) => start_again(&failure.message),
        })?;
        authorizer
            .adopt(self, &Tokens { registered: sign_in.registered, ..tokens })
            .await
            .map_err(refused)?;
        Ok((sign_in.server.folder, sign_in.server.slug))
    }

    async fn authorizer_of(
        &self,
        workspace: WorkspaceId,
        named: &Member,
    ) -> Result<Authorizer, Problem> {
        let registry = self.store.registry(workspace).await?;
        let server = registry.server(named.folder, &named.slug).await?;
        let server = server.ok_or_else(|| Problem::not_found("server"))?;
        let mut revealer = Revealer::new(self, &registry, server.folder).await?;
        let authorizer = match server.imported() {
            Some(imported) => revealer.authorizer(server.id, &imported.source).await?,
            None => None,
        };
        authorizer.filter(|it| it.settings.flow == OAuthFlow::AuthorizationCode).ok_or_else(|| {
            Problem::new(
                Code::WrongServerType,
                "This server was not set up with --oauth authorization-code.",
            )
        })
    }

    /// Registering comes first, since it also works where Senn's own URL is not public.
    async fn new_client(
        &self,
        settings: &OAuth,
        origin: &str,
        redirect_uri: &str,
    ) -> Result<Client, Failure> {
        match &settings.authority.register_url {
            Some(url) => self.register(url, redirect_uri, settings.scope.as_deref()).await,
            None if settings.authority.takes_documents && origin.starts_with("https:") => {
                Ok(Client {
                    id: format!("{origin}{CLIENT_METADATA}"),
                    secret: None,
                    sends_secret_in_form: false,
                })
            }
            None => Err(Failure::new(format!(
                "The authorization server registers no clients. Register one there with the redirect \
                 URI {redirect_uri}, and give it to `mcp update` as --oauth-client-id."
            ))),
        }
    }
}

fn random_text() -> Result<String, Problem> {
    let bytes: [u8; 32] = generate(&SystemRandom::new()).map_err(Problem::internal)?.expose();
    Ok(BASE64_URL_SAFE_NO_PAD.encode(bytes))
}
