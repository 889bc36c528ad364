//! Takes a server's OAuth settings.

use senn_core::gateway::{OAuthFields, OAuthFlow, ServerType};
use senn_core::{Code, Problem, Stamp, limits};
use senn_store::gateway::{Authority, Hidden, OAuth, ToolSource};

use super::sources::Subject;
use crate::oauth::secure_url;
use crate::secrets::{Hiddens, Revealer};
use crate::{Gateway, refused};

impl Subject<'_> {
    /// The settings that are `given`, or else the old ones, for the upstream at `url`.
    pub(super) async fn oauth(
        &self,
        gateway: &Gateway,
        (url, headers): (Option<&Hidden>, &Hiddens),
        given: Option<&OAuthFields>,
    ) -> Result<Option<Box<OAuth>>, Problem> {
        let oauth = match given {
            Some(given) if given.flow == OAuthFlow::None => return Ok(None),
            Some(given) => self.new_oauth(gateway, (url, headers), given).await?,
            None => {
                let Some(old) = self.source().and_then(ToolSource::oauth) else { return Ok(None) };
                if let Some(
                    ToolSource::Remote { uri: was, .. } | ToolSource::Swagger { base_url: was, .. },
                ) = self.source()
                    && url.is_none_or(|url| url.shown != was.shown)
                {
                    let detail = "Tokens do not follow a server to another URL. Give --oauth again, or --oauth none.";
                    return Err(Problem::invalid(detail));
                }
                old.clone()
            }
        };
        if headers.keys().any(|name| name.eq_ignore_ascii_case("authorization")) {
            return Err(Problem::invalid(
                "With --oauth, Senn sets the header Authorization. Remove yours.",
            ));
        }
        Ok(Some(Box::new(oauth)))
    }

    async fn new_oauth(
        &self,
        gateway: &Gateway,
        (url, headers): (Option<&Hidden>, &Hiddens),
        given: &OAuthFields,
    ) -> Result<OAuth, Problem> {
        self.check(given)?;
        let text = |flag, text: &Option<String>| {
            let read =
                |text| Problem::unless_filled(flag, text, limits::QUESTION_CHARS).map(String::from);
            text.as_deref().map(read).transpose()
        };
        let (client_id, scope) =
            (text("--oauth-client-id", &given.client_id)?, text("--oauth-scope", &given.scope)?);
        let cipher = gateway.cipher(self.registry.workspace()).await?;
        let secret = given.client_secret.as_ref();
        let client_secret =
            secret.map(|it| cipher.hide("--oauth-client-secret", it.expose())).transpose()?;

        let (authority, scope) = match (&given.token_url, url) {
            (Some(token_url), _) => {
                let token_url = secure_url(token_url).map_err(|it| Problem::invalid(it.message))?;
                gateway.upstreams.check_url(&token_url).map_err(refused)?;
                (Authority { token_url: token_url.into(), ..Authority::default() }, scope)
            }
            (None, Some(url)) => {
                let mut revealer = Revealer::new(gateway, self.registry, self.folder).await?;
                let upstream = (&revealer.url(url).await?, revealer.headers(headers).await?);
                gateway.discover(upstream, given.flow, scope.as_deref()).await.map_err(
                    |failure| {
                        let cause = revealer.scrubber.error(&failure.message);
                        Problem::new(
                            Code::UpstreamFailed,
                            format!("OAuth could not be set up. {cause}"),
                        )
                    },
                )?
            }
            (None, None) => return Err(self.needs("--uri")),
        };
        let id: Stamp = gateway.store.new_id();
        Ok(OAuth { id: id.guid(), flow: given.flow, client_id, client_secret, scope, authority })
    }

    fn check(&self, given: &OAuthFields) -> Result<(), Problem> {
        let is_interactive = given.flow == OAuthFlow::AuthorizationCode;
        let (has_id, has_secret) = (given.client_id.is_some(), given.client_secret.is_some());
        let fault = if self.server_type == ServerType::Swagger
            && (is_interactive || given.token_url.is_none())
        {
            "A swagger server takes --oauth client-credentials, with --oauth-token-url."
        } else if !(is_interactive || has_id && has_secret) {
            "Client credentials are --oauth-client-id and --oauth-client-secret. Give both."
        } else if is_interactive && given.token_url.is_some() {
            "The authorization code flow discovers its endpoints. Leave --oauth-token-url out."
        } else if has_secret && !has_id {
            "--oauth-client-secret needs --oauth-client-id."
        } else {
            return Ok(());
        };
        Err(Problem::invalid(fault))
    }
}
