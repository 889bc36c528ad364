//! From an MCP server's URL to its authorization server, by RFC 9728 and RFC 8414.

use std::time::Duration;

use bytes::Bytes;
use http::{HeaderMap, Request, header};
use senn_core::gateway::OAuthFlow;
use senn_store::gateway::Authority;
use senn_upstream::Failure;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use url::Url;

use super::secure_url;
use crate::Gateway;

const STEP_TIME: Duration = Duration::from_secs(4);
const PROBE: &str = r#"{"jsonrpc":"2.0","id":0,"method":"ping"}"#;
/// Without it, OpenID providers give no refresh token.
pub const OFFLINE: &str = "offline_access";

#[derive(Deserialize)]
struct ResourceMetadata {
    resource: String,
    authorization_servers: Vec<String>,
    scopes_supported: Option<Vec<String>>,
}

#[derive(Deserialize)]
struct ServerMetadata {
    issuer: String,
    token_endpoint: String,
    authorization_endpoint: Option<String>,
    registration_endpoint: Option<String>,
    scopes_supported: Option<Vec<String>>,
    code_challenge_methods_supported: Option<Vec<String>>,
    token_endpoint_auth_methods_supported: Option<Vec<String>>,
    client_id_metadata_document_supported: Option<bool>,
    authorization_response_iss_parameter_supported: Option<bool>,
}

impl Gateway {
    /// The authorization server of the MCP server at `url`, and the scope to ask it for.
    pub(crate) async fn discover(
        &self,
        (url, headers): (&Url, HeaderMap),
        flow: OAuthFlow,
        given_scope: Option<&str>,
    ) -> Result<(Authority, Option<String>), Failure> {
        let challenge = self.challenge(url, headers).await?;
        let named = parameter(&challenge, "resource_metadata").and_then(|it| Url::parse(&it).ok());
        let usual = [url.path(), ""].map(|path| well_known(url, "oauth-protected-resource", path));
        let resource = self.first::<ResourceMetadata>(named.into_iter().chain(usual)).await?;
        if resource.as_ref().is_some_and(|it| !covers(&it.resource, url)) {
            return Err(Failure::new("The upstream's OAuth metadata describes another server."));
        }

        // Before 2025-06-18, an MCP server was its own authorization server.
        let issuer = resource.as_ref().and_then(|it| it.authorization_servers.first().cloned());
        let server =
            self.server_metadata(&issuer.unwrap_or(url.origin().ascii_serialization())).await?;
        let has =
            |list: &Option<Vec<String>>, word: &str| list.iter().flatten().any(|it| it == word);
        let is_interactive = flow == OAuthFlow::AuthorizationCode;
        let has_pkce = has(&server.code_challenge_methods_supported, "S256");
        if is_interactive && !(has_pkce && server.authorization_endpoint.is_some()) {
            return Err(Failure::new(
                "The authorization server offers no sign-in with PKCE (S256).",
            ));
        }

        let listed = resource.as_ref().and_then(|it| Some(it.scopes_supported.as_ref()?.join(" ")));
        let scope = given_scope.map(Into::into).or(parameter(&challenge, "scope")).or(listed);
        let mut scope = scope.filter(|scope| !scope.is_empty());
        // `offline_access` is added only to other scopes: asked for alone, it would replace the
        // server's default.
        if let Some(scope) = scope.as_mut().filter(|it| !it.split(' ').any(|it| it == OFFLINE))
            && is_interactive
            && has(&server.scopes_supported, OFFLINE)
        {
            scope.extend([" ", OFFLINE]);
        }
        let methods = &server.token_endpoint_auth_methods_supported;
        let authority = Authority {
            takes_secret_in_form: has(methods, "client_secret_post")
                && !has(methods, "client_secret_basic"),
            issuer: Some(server.issuer),
            resource: resource.map(|it| it.resource),
            token_url: secure_url(&server.token_endpoint)?.into(),
            authorize_url: server.authorization_endpoint,
            register_url: server.registration_endpoint,
            takes_documents: server.client_id_metadata_document_supported == Some(true),
            names_issuer: server.authorization_response_iss_parameter_supported == Some(true),
        };
        Ok((authority, scope))
    }

    /// What the server says to a request without a token, in `WWW-Authenticate`.
    async fn challenge(&self, url: &Url, headers: HeaderMap) -> Result<String, Failure> {
        let mut request = Request::post(url.as_str())
            .header(header::CONTENT_TYPE, "application/json")
            .header(header::ACCEPT, "application/json, text/event-stream");
        request.headers_mut().into_iter().for_each(|own| own.extend(headers.clone()));
        let response = self.ask_authority(request.body(PROBE.into()), STEP_TIME).await?;
        // API Gateway renames the header.
        let names = ["www-authenticate", "x-amzn-remapped-www-authenticate"].into_iter();
        let values = names.flat_map(|name| response.headers().get_all(name));
        Ok(values.filter_map(|value| value.to_str().ok()).collect::<Vec<_>>().join(", "))
    }

    async fn server_metadata(&self, issuer: &str) -> Result<ServerMetadata, Failure> {
        let url = secure_url(issuer)?;
        let path = url.path().trim_end_matches('/');
        let mut behind = url.clone();
        behind.set_path(&format!("{path}/.well-known/openid-configuration"));
        let before = ["oauth-authorization-server", "openid-configuration"];
        let places = before.map(|name| well_known(&url, name, path)).into_iter().chain([behind]);
        let host = url.host_str().unwrap_or_default();
        match self.first::<ServerMetadata>(places).await? {
            Some(found) if found.issuer.trim_end_matches('/') == issuer.trim_end_matches('/') => {
                Ok(found)
            }
            Some(_) => {
                Err(Failure::new(format!("The OAuth metadata at {host} names another issuer.")))
            }
            None => Err(Failure::new(format!(
                "There is no OAuth metadata at {host}. For client credentials, give --oauth-token-url."
            ))),
        }
    }

    /// The first of these places that has such a document.
    async fn first<Document: DeserializeOwned>(
        &self,
        places: impl Iterator<Item = Url>,
    ) -> Result<Option<Document>, Failure> {
        let mut places: Vec<_> = places.collect();
        places.dedup();
        for url in places {
            let request = Request::get(url.as_str()).header(header::ACCEPT, "application/json");
            let response = self.ask_authority(request.body(Bytes::new()), STEP_TIME).await?;
            if response.status().is_success()
                && let Ok(document) = serde_json::from_slice(response.body())
            {
                return Ok(Some(document));
            }
        }
        Ok(None)
    }
}

fn well_known(base: &Url, name: &str, path: &str) -> Url {
    let mut url = base.clone();
    url.set_path(&format!("/.well-known/{name}{}", path.trim_end_matches('/')));
    url.set_query(None);
    url
}

/// A server that named another as its resource would be handed the tokens for that one.
fn covers(resource: &str, url: &Url) -> bool {
    let folder = |url: &Url| format!("{}/", url.path().trim_end_matches('/'));
    Url::parse(resource)
        .is_ok_and(|it| it.origin() == url.origin() && folder(url).starts_with(&folder(&it)))
}

/// A parameter of a challenge, quoted or not.
fn parameter(challenge: &str, name: &str) -> Option<String> {
    let start = format!("{name}=");
    let (at, _) =
        challenge.match_indices(&start).find(|(at, _)| challenge[..*at].ends_with([' ', ',']))?;
    let rest = &challenge[at + start.len()..];
    let value = match rest.strip_prefix('"') {
        Some(quoted) => quoted.split('"').next(),
        None => rest.split([',', ' ']).next(),
    };
    value.map(Into::into)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_parameter_is_read_by_its_whole_name_quoted_or_not() {
        let challenge = r#"Bearer max_scope="all", scope="a b",resource_metadata=https://h/m, x=1"#;
        let found = ["scope", "resource_metadata", "realm"].map(|name| parameter(challenge, name));
        assert_eq!(found, [Some("a b".into()), Some("https://h/m".into()), None]);
    }

    #[test]
    fn a_resource_covers_only_urls_below_it() -> Result<(), url::ParseError> {
        let url = Url::parse("https://h/team/mcp?key=1")?;
        let resources =
            ["https://h", "https://h/team/mcp/", "https://h/te", "https://other/team/mcp"];
        assert_eq!(resources.map(|resource| covers(resource, &url)), [true, true, false, false]);
        Ok(())
    }
}
