//! Turns hidden settings back into what an upstream is sent, with their assets filled in.

use std::collections::BTreeMap;

use http::{HeaderMap, HeaderName, HeaderValue};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use senn_core::{Code, Guid, Problem};
use senn_store::gateway::{Authorized, Hidden, Registry, ToolSource};
use senn_upstream::McpServer;
use url::Url;

use super::hide::reference;
use super::{Cipher, Hiddens, Scrubber, restored};
use crate::Gateway;
use crate::oauth::Authorizer;

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// Reveals the settings of one server or resource, and remembers them to be scrubbed.
pub struct Revealer<'a> {
    cipher: Cipher,
    registry: &'a Registry,
    folder: Guid,
    pub scrubber: Scrubber,
}

impl<'a> Revealer<'a> {
    /// For settings whose assets are in `folder`.
    pub async fn new(
        gateway: &Gateway,
        registry: &'a Registry,
        folder: Guid,
    ) -> Result<Self, Problem> {
        let cipher = gateway.cipher(registry.workspace()).await?;
        Ok(Self { cipher, registry, folder, scrubber: Scrubber::default() })
    }

    pub async fn url(&mut self, hidden: &Hidden) -> Result<Url, Problem> {
        let escape = |value: &str| utf8_percent_encode(value, RESERVED).to_string();
        let text = self.reveal("its URL", hidden, escape).await?;
        let url = Url::parse(&text).map_err(Problem::internal)?;
        for (name, value) in url.query_pairs() {
            self.scrubber.add_setting(&name, &value);
            self.scrubber.add_setting(&name, &escape(&value));
        }
        Ok(url)
    }

    pub async fn headers(&mut self, headers: &Hiddens) -> Result<HeaderMap, Problem> {
        let mut revealed = HeaderMap::new();
        for (name, value) in self.named("the header", headers).await? {
            let mut value = HeaderValue::try_from(value).map_err(|_| {
                let detail = format!("The asset in the header {name} holds a line break.");
                Problem::new(Code::UpstreamFailed, detail)
            })?;
            value.set_sensitive(true);
            revealed.insert(HeaderName::try_from(name).map_err(Problem::internal)?, value);
        }
        Ok(revealed)
    }

    /// The MCP server that `source` names, unless that is an API.
    pub async fn mcp_server(
        &mut self,
        server: Guid,
        source: &ToolSource,
    ) -> Result<McpServer, Problem> {
        let id = server.to_string();
        Ok(match source {
            ToolSource::Remote { uri, headers, .. } => McpServer::Remote {
                id,
                url: self.url(uri).await?,
                headers: self.headers(headers).await?,
            },
            ToolSource::Command { command, args, env } => {
                let env = self.named("the variable", env).await?;
                McpServer::Command { id, program: command.clone(), args: args.clone(), env }
            }
            ToolSource::Coded { function } => McpServer::Coded {
                id,
                workspace: self.registry.workspace(),
                function: function.clone(),
            },
            ToolSource::Swagger { .. } => return Err(Problem::internal("an API is no MCP server")),
        })
    }

    /// What gets the tokens of `server`, if `source` needs any.
    pub async fn authorizer(
        &mut self,
        server: Guid,
        source: &ToolSource,
    ) -> Result<Option<Authorizer>, Problem> {
        let Some(settings) = source.oauth().cloned() else { return Ok(None) };
        let mut secret = None;
        if let Some(hidden) = &settings.client_secret {
            let text =
                secret.insert(self.reveal("its client secret", hidden, str::to_owned).await?);
            self.scrubber.add_secret(text);
        }
        let of = Authorized { workspace: self.registry.workspace(), server, settings: settings.id };
        Ok(Some(Authorizer::new(of, settings, secret, self.cipher.clone())))
    }

    async fn named(
        &mut self,
        kind: &str,
        hiddens: &Hiddens,
    ) -> Result<BTreeMap<String, String>, Problem> {
        let mut revealed = BTreeMap::new();
        for (name, hidden) in hiddens {
            let value = self.reveal(&format!("{kind} {name}"), hidden, str::to_owned).await?;
            self.scrubber.add_setting(name, &value);
            revealed.insert(name.clone(), value);
        }
        Ok(revealed)
    }

    async fn reveal(
        &mut self,
        what: &str,
        hidden: &Hidden,
        escape: fn(&str) -> String,
    ) -> Result<String, Problem> {
        let mut values = Vec::new();
        for name in &hidden.assets {
            let Some(asset) = self.registry.asset(self.folder, name).await? else {
                return Err(missing_asset(name));
            };
            let value = self.cipher.open(&asset.value, &format!("the asset {name}"))?;
            self.scrubber.add_secret(&value);
            self.scrubber.add_secret(&escape(&value));
            values.push((reference(name), escape(&value)));
        }
        match restored::plain(hidden) {
            Some(text) => Ok(fill(text, &values)),
            None => Ok(fill(&self.cipher.open(&hidden.sealed, what)?, &values)),
        }
    }
}

/// In one pass, so that an asset's value is never taken for a placeholder.
fn fill(mut template: &str, values: &[(String, String)]) -> String {
    let mut filled = String::new();
    let find = |text: &str| {
        let found = values.iter().filter_map(|pair| Some((text.find(&pair.0)?, pair)));
        found.min_by_key(|(at, _)| *at)
    };
    while let Some((at, (placeholder, value))) = find(template) {
        filled.extend([&template[..at], value]);
        template = &template[at + placeholder.len()..];
    }
    filled + template
}

pub fn missing_asset(name: &str) -> Problem {
    let detail = format!(
        "The folder has no asset {name}. Set it first, with `senn agenthub assets set {name}`."
    );
    Problem::new(Code::NotFound, detail)
}
