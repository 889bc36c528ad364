//! The flags of `mcp create` and `mcp update`.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Context;
use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::GzEncoder;
use senn_core::gateway::{OAuthFields, OAuthFlow, ServerFields, Service};
use senn_core::{Code, limits};

use super::refresh::Wait;
use crate::cli::commands::agenthub::flags::{Change, Headers, either, named, one_of, repeated};
use crate::cli::commands::agenthub::payload::{self, Payload};
use crate::cli::failure::{Failure, Result};

/// Leaves the request room for the other settings.
const PACKED_BYTES: usize = limits::REQUEST_BYTES - limits::SETTINGS_BYTES;

#[derive(clap::Args)]
pub struct Settings {
    /// Its name for people [default: the slug]
    #[arg(long)]
    name: Option<String>,
    /// Its name in commands and in its URL: 3 to 50 of a-z, 0-9 and - [default: from the name]
    #[arg(long)]
    slug: Option<String>,
    /// What it is for; clients get this as its instructions
    #[arg(long, value_name = "TEXT")]
    description: Option<String>,
    /// platform: the service
    #[arg(long, value_parser = one_of(&Service::ALL))]
    service: Option<Service>,
    /// platform: a tool to offer, from `platform-tools list`; repeat for more
    #[arg(long = "tool", value_name = "NAME")]
    tools: Vec<String>,
    /// platform: offer all the service's tools, future ones too
    #[arg(long)]
    use_all_tools: bool,
    /// platform: offer a selection, which starts with the tools that it has now
    #[arg(long, conflicts_with = "use_all_tools")]
    no_use_all_tools: bool,
    /// remote: the MCP server's URL
    #[arg(long, value_name = "URL")]
    uri: Option<String>,
    /// swagger: where the OpenAPI document is
    #[arg(long, value_name = "URL")]
    spec_url: Option<String>,
    /// swagger: the document as a file, in JSON or YAML; it may go with --file or --body
    #[arg(long, value_name = "PATH")]
    spec_file: Option<PathBuf>,
    /// swagger: where the API is [default: the document's first server]
    #[arg(long, value_name = "URL")]
    base_url: Option<String>,
    #[command(flatten)]
    headers: Headers,
    /// remote and swagger: get a token by OAuth. With authorization-code you then sign in, in the console
    #[arg(long, value_name = "FLOW", value_parser = one_of(&OAuthFlow::ALL))]
    oauth: Option<OAuthFlow>,
    /// With --oauth: Senn's id at the authorization server [default for authorization-code: it registers]
    #[arg(long, value_name = "ID", requires = "oauth")]
    oauth_client_id: Option<String>,
    /// With --oauth: its secret, best given as %ASSETS/NAME%
    #[arg(long, value_name = "SECRET", requires = "oauth")]
    oauth_client_secret: Option<String>,
    /// With --oauth: the scopes, parted by spaces [default: those that the upstream names]
    #[arg(long, value_name = "SCOPES", requires = "oauth")]
    oauth_scope: Option<String>,
    /// With --oauth client-credentials: the token endpoint [default for remote: it is discovered]
    #[arg(long, value_name = "URL", requires = "oauth")]
    oauth_token_url: Option<String>,
    /// bundle: a server that it holds; repeat for more
    #[arg(long = "member", value_name = "[FOLDER/]SLUG", num_args = 1..)]
    members: Vec<String>,
    /// command: the program, which the operator must have allowed
    #[arg(long, value_name = "PROGRAM")]
    command: Option<String>,
    /// command: an argument, which is no place for a secret; repeat for more
    #[arg(long = "arg", value_name = "ARG", allow_hyphen_values = true)]
    args: Vec<String>,
    /// command: a variable; repeat for more. %ASSETS/NAME% in a value stands for that asset
    #[arg(long, value_name = "NAME=VALUE")]
    env: Vec<String>,
    /// command: stop setting this variable; repeat for more
    #[arg(long, value_name = "NAME")]
    remove_env: Vec<String>,
    /// coded: the Lambda function's name or ARN
    #[arg(long)]
    function: Option<String>,
    /// Offer only tools whose name or tag matches, with * and ?; repeat for more, or clear with ''
    #[arg(long, value_name = "PATTERN")]
    include: Vec<String>,
    /// Offer no tool whose name or tag matches; repeat for more, or clear with ''
    #[arg(long, value_name = "PATTERN")]
    exclude: Vec<String>,
    /// List just two tools to clients: one that finds tools, and one that calls them
    #[arg(long)]
    tool_search: bool,
    /// List every tool to clients
    #[arg(long, conflicts_with = "tool_search")]
    no_tool_search: bool,
    /// How long a call may take [default and most: 22]
    #[arg(long, value_name = "SECONDS")]
    timeout: Option<u64>,
    #[command(flatten)]
    payload: Payload,
    #[command(flatten)]
    pub wait: Wait,
    #[command(flatten)]
    pub change: Change,
}

impl Settings {
    pub fn fields(&self) -> Result<ServerFields> {
        let options = ServerFields {
            server_type: None,
            name: self.name.clone(),
            slug: self.slug.clone(),
            description: self.description.clone(),
            service: self.service,
            tools: repeated(&self.tools),
            use_all_tools: either(self.use_all_tools, self.no_use_all_tools),
            uri: self.uri.clone().map(Into::into),
            headers: self.headers.read()?,
            spec_url: self.spec_url.clone().map(Into::into),
            spec_gzip: None,
            base_url: self.base_url.clone().map(Into::into),
            command: self.command.clone(),
            args: repeated(&self.args),
            env: named("--env", &self.env, &self.remove_env, |given| given.split_once('='))?,
            function: self.function.clone(),
            oauth: self.oauth.map(|flow| OAuthFields {
                flow,
                client_id: self.oauth_client_id.clone(),
                client_secret: self.oauth_client_secret.clone().map(Into::into),
                scope: self.oauth_scope.clone(),
                token_url: self.oauth_token_url.clone(),
            }),
            members: repeated(&self.members),
            include: repeated(&self.include),
            exclude: repeated(&self.exclude),
            tool_search: either(self.tool_search, self.no_tool_search),
            timeout_seconds: self.timeout,
        };
        let mut fields = self.payload.fields(&options, false)?.unwrap_or(options);
        if let Some(path) = &self.spec_file {
            fields.spec_gzip = Some(pack(path)?);
        }
        Ok(fields)
    }
}

/// The document travels in the request, so that a dry run can check it and store nothing.
fn pack(path: &Path) -> Result<String> {
    let document = payload::read("--spec-file", path, limits::SPEC_BYTES)?;
    let mut gzip = GzEncoder::new(Vec::new(), Compression::fast());
    let packed = gzip.write_all(&document).and_then(|()| gzip.finish());
    let packed = BASE64_STANDARD.encode(packed.context("Cannot compress --spec-file")?);
    if packed.len() > PACKED_BYTES {
        let most = limits::REQUEST_BYTES >> 20;
        let message = format!("Even compressed, --spec-file does not fit a request of {most} MB.");
        return Err(Failure::new(Code::TooLarge, message)
            .instructing("Put the document on a web server, and pass --spec-url."));
    }
    Ok(packed)
}
