//! Takes the settings that say where a server's tools come from, and reads the tools from there.

use base64::prelude::{BASE64_STANDARD, Engine};
use senn_core::gateway::{OAuthFlow, ServerFields, ServerType};
use senn_core::{Guid, Problem, limits};
use senn_store::gateway::{Hidden, Imported, Registry, Spec, ToolSource};

use crate::import::{ApiSettings, READING_TIME, Renewal};
use crate::secrets::{Cipher, Hiddens, Named};
use crate::{Gateway, refused};

/// A server that is about to get new tools.
pub struct Subject<'a> {
    pub registry: &'a Registry,
    pub folder: Guid,
    pub id: Guid,
    pub server_type: ServerType,
    /// None for a new one.
    pub before: Option<&'a Imported>,
}

/// Whether `fields` change where the tools come from.
pub fn are_given(fields: &ServerFields) -> bool {
    let ServerFields { uri, spec_url, base_url, spec_gzip, command, function, .. } = fields;
    [uri, spec_url, base_url].iter().any(|url| url.is_some())
        || [spec_gzip, command, function].iter().any(|text| text.is_some())
        || fields.headers.is_some()
        || fields.oauth.is_some()
        || fields.env.is_some()
        || fields.args.is_some()
}

impl Subject<'_> {
    /// Reads the tools of the source that `fields` make of the old one, or leaves that to a worker.
    pub async fn renew(
        &self,
        gateway: &Gateway,
        fields: &ServerFields,
        dry_run: bool,
    ) -> Result<Renewal, Problem> {
        let Self { registry, folder, id, .. } = *self;
        let cipher = gateway.cipher(registry.workspace()).await?;
        let found = match self.server_type {
            ServerType::Swagger => {
                gateway
                    .read_api(registry, (folder, id), self.api(gateway, &cipher, fields).await?)
                    .await?
            }
            ServerType::Remote => {
                let source = self.remote(gateway, &cipher, fields).await?;
                let is_installed = source.oauth() == self.source().and_then(ToolSource::oauth);
                if !is_installed
                    && source.oauth().is_some_and(|it| it.flow == OAuthFlow::AuthorizationCode)
                {
                    return Ok(gateway.await_sign_in(source));
                }
                gateway
                    .read_mcp_server(registry, (folder, id), (source, is_installed), READING_TIME)
                    .await?
            }
            ServerType::Command => {
                return Ok(gateway.start_renewal(self.command(gateway, &cipher, fields)?));
            }
            ServerType::Coded => {
                return Ok(gateway.start_renewal(self.coded(gateway, fields).await?));
            }
            ServerType::Uipath | ServerType::Platform | ServerType::Bundle => {
                return Err(Problem::internal("this type of server has no source"));
            }
        };
        gateway.finish_renewal(registry, (id, self.before), found, dry_run).await
    }

    pub(super) fn source(&self) -> Option<&ToolSource> {
        self.before.map(|before| &before.source)
    }

    pub(super) fn needs(&self, flag: &str) -> Problem {
        Problem::invalid(format!("A {} server needs {flag}.", self.server_type))
    }

    /// Where calls go, and the headers that they carry.
    fn destination(
        &self,
        gateway: &Gateway,
        cipher: &Cipher,
        fields: &ServerFields,
    ) -> Result<(Option<Hidden>, Hiddens), Problem> {
        let (old, kept) = match self.source() {
            Some(
                ToolSource::Remote { uri: url, headers, .. }
                | ToolSource::Swagger { base_url: url, headers, .. },
            ) => (Some(url), headers.clone()),
            _ => (None, Hiddens::new()),
        };
        let (url, has_moved) = match self.server_type {
            ServerType::Remote => gateway.url(cipher, "--uri", old, fields.uri.as_ref())?,
            _ => gateway.url(cipher, "--base-url", old, fields.base_url.as_ref())?,
        };
        Ok((url, cipher.hide_named(Named::Headers, kept, fields.headers.as_ref(), has_moved)?))
    }

    async fn remote(
        &self,
        gateway: &Gateway,
        cipher: &Cipher,
        fields: &ServerFields,
    ) -> Result<ToolSource, Problem> {
        let (uri, headers) = self.destination(gateway, cipher, fields)?;
        let uri = uri.ok_or_else(|| self.needs("--uri"))?;
        let oauth = self.oauth(gateway, (Some(&uri), &headers), fields.oauth.as_ref()).await?;
        Ok(ToolSource::Remote { uri, headers, oauth })
    }

    async fn api(
        &self,
        gateway: &Gateway,
        cipher: &Cipher,
        fields: &ServerFields,
    ) -> Result<ApiSettings, Problem> {
        let (base_url, headers) = self.destination(gateway, cipher, fields)?;
        let (spec_url, _) = gateway.url(cipher, "--spec-url", None, fields.spec_url.as_ref())?;
        let (spec, new_file) = match (spec_url, &fields.spec_gzip, self.source()) {
            (Some(url), None, _) => (Spec::Url(url), None),
            (None, Some(file), _) => {
                let file = BASE64_STANDARD.decode(file);
                let file = file.map_err(|_| Problem::invalid("specGzip is not in base64."))?;
                (Spec::File(gateway.store.new_id()), Some(file.into()))
            }
            (None, None, Some(ToolSource::Swagger { spec, .. })) => (spec.clone(), None),
            _ => return Err(self.needs("either --spec-url or --spec-file")),
        };
        let oauth =
            self.oauth(gateway, (base_url.as_ref(), &headers), fields.oauth.as_ref()).await?;
        Ok(ApiSettings { spec, new_file, base_url, headers, oauth })
    }

    fn command(
        &self,
        gateway: &Gateway,
        cipher: &Cipher,
        fields: &ServerFields,
    ) -> Result<ToolSource, Problem> {
        let (old, args, kept) = match self.source().cloned() {
            Some(ToolSource::Command { command, args, env }) => (Some(command), args, env),
            _ => Default::default(),
        };
        let command = fields.command.clone().or(old).ok_or_else(|| self.needs("--command"))?;
        let command = Problem::unless_filled("--command", &command, limits::FILE_NAME_CHARS)?;
        let env = cipher.hide_named(Named::Variables, kept, fields.env.as_ref(), false)?;
        let variables: Vec<_> = env.keys().cloned().collect();
        gateway.upstreams.check_command(command, &variables).map_err(refused)?;
        Ok(ToolSource::Command {
            command: command.into(),
            args: fields.args.clone().unwrap_or(args),
            env,
        })
    }

    async fn coded(&self, gateway: &Gateway, fields: &ServerFields) -> Result<ToolSource, Problem> {
        let function = match (&fields.function, self.source()) {
            (Some(function), _) | (None, Some(ToolSource::Coded { function })) => function.trim(),
            _ => return Err(self.needs("--function")),
        };
        let checked = gateway.upstreams.check_function(self.registry.workspace(), function).await;
        Ok(ToolSource::Coded { function: checked.map_err(refused)? })
    }
}
