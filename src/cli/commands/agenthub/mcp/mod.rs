//! `mcp`: servers, their refreshes, grants and logs.

mod logs;
mod refresh;
mod settings;
mod shown;

use senn_core::gateway::{
    self as op, Grant, NewServer, PollServer, Server, ServerAction, ServerChange, ServerQuery,
    ServerType,
};

use self::refresh::Wait;
use self::settings::Settings;
pub use self::shown::{selection, with_whole_url};
use super::flags::{CREATE, Change, DELETE, FolderFlags, UPDATE, Within, one_of};
use super::listing::Paging;
use super::{advice, templates};
use crate::cli::client::Client;
use crate::cli::failure::Result;
use crate::cli::output::Report;

const CREATE_HELP: &str = "\
Types:
  uipath    Resources of the catalog, bound one by one with `mcp-tools create-resource`
  platform  Senn's own tools: --service, and --tool or --use-all-tools
  remote    An MCP server over HTTP: --uri, --header, --oauth
  swagger   An API with an OpenAPI document: --spec-url or --spec-file, --base-url, --header
  command   An MCP server on standard input and output: --command, --arg, --env
  coded     A Lambda function that serves MCP: --function
  bundle    The tools of other servers, named MEMBER_TOOL: --member

Examples:
  senn agenthub mcp create platform --slug herde --folder-path Shared \\
      --service records --tool list_animals
  senn agenthub mcp create swagger --slug wetter --folder-path Shared \\
      --spec-file openapi.yaml --header 'X-Key=%ASSETS/WEATHER_KEY%' --include 'get*'
  senn agenthub mcp create command --slug zeit --folder-path Shared \\
      --command uvx --arg mcp-server-time --wait
  senn agenthub mcp create bundle --slug hof --folder-path Shared \\
      --member herde --member wetter --member zeit";

const UPDATE_HELP: &str = "\
A repeated flag replaces its whole list, but --header and --env change only the names they give.

Examples:
  senn agenthub mcp update herde --folder-path Shared --no-use-all-tools
  senn agenthub mcp update wetter --folder-path Shared --include '' --remove-header X-Key";

#[derive(clap::Subcommand)]
pub enum Mcp {
    /// Create a server, and read its tools
    #[command(after_help = CREATE_HELP)]
    Create {
        /// Where its tools come from
        #[arg(value_name = "TYPE", value_parser = one_of(&ServerType::ALL))]
        server_type: ServerType,
        #[command(flatten)]
        folder: FolderFlags,
        #[command(flatten)]
        settings: Settings,
    },
    /// List the servers of a folder, or of all folders
    List {
        #[command(flatten)]
        within: Within,
        #[command(flatten)]
        paging: Paging,
    },
    /// Show a server with its URL, its grants and its last refresh
    Get(Named),
    /// Change what is given of a server
    #[command(after_help = UPDATE_HELP)]
    Update {
        #[command(flatten)]
        server: Named,
        #[command(flatten)]
        settings: Settings,
    },
    /// Delete a server with its tools and grants
    Delete {
        #[command(flatten)]
        server: Named,
        /// Confirm it; needed even with --dry-run
        #[arg(long, short)]
        yes: bool,
        #[command(flatten)]
        change: Change,
    },
    /// Read a server's tools anew. If that fails, it keeps those that it has
    RefreshTools(refresh::RefreshTools),
    /// Print a payload to fill in for `mcp create TYPE --file`
    Template {
        /// The server's type
        #[arg(value_name = "TYPE", value_parser = one_of(&ServerType::ALL))]
        server_type: ServerType,
    },
    /// Let a token call a server
    Grant(Granting),
    /// End a token's grant, from the next call on
    Revoke(Granting),
    /// List a server's calls of the last 30 days, newest first
    Logs(logs::Logs),
}

#[derive(clap::Args)]
pub struct Named {
    /// The server's slug
    #[arg(id = "server", value_name = "SLUG")]
    slug: String,
    #[command(flatten)]
    folder: FolderFlags,
}

#[derive(clap::Args)]
pub struct Granting {
    #[command(flatten)]
    server: Named,
    /// The token's id, from `senn token list`
    #[arg(long, value_name = "ID")]
    token: String,
    #[command(flatten)]
    change: Change,
}

impl Mcp {
    pub async fn run(self, client: Result<Client>) -> Result<Report> {
        match self {
            Self::Create { server_type, folder, settings } => {
                create(&client?, server_type, &folder, &settings).await
            }
            Self::List { within, paging } => list(&client?, &within.folder, paging).await,
            Self::Get(server) => {
                let server = server.read(&client?, None).await?;
                Report::new("McpServer", &server, shown::details(&server))
            }
            Self::Update { server, settings } => update(&client?, server, &settings).await,
            Self::Delete { server, yes: false, change } => {
                let flags = [server.folder.words(), advice::switch("--dry-run", change.dry_run)];
                let again = advice::command("mcp delete", &[server.slug], &flags);
                Err(advice::unconfirmed("a server with its tools and grants", again))
            }
            Self::Delete { server, yes: true, change } => delete(&client?, &server, change).await,
            Self::RefreshTools(command) => command.run(&client?).await,
            Self::Template { server_type } => Ok(templates::server(server_type)),
            Self::Grant(granting) => granting.run(&client?, true).await,
            Self::Revoke(granting) => granting.run(&client?, false).await,
            Self::Logs(command) => command.run(&client?).await,
        }
    }
}

impl Named {
    async fn read(&self, client: &Client, wait: Option<u64>) -> Result<Server> {
        let input = PollServer { folder: self.folder.named(), slug: self.slug.clone(), wait };
        Ok(with_whole_url(client, client.call(&op::GET_SERVER, &input).await?))
    }

    fn action(&self, Change { dry_run }: Change) -> ServerAction {
        ServerAction { folder: self.folder.named(), slug: self.slug.clone(), dry_run }
    }
}

impl Granting {
    async fn run(self, client: &Client, is_granted: bool) -> Result<Report> {
        let Self { server: Named { slug, folder }, token, change } = self;
        let (operation, code, verb) = match is_granted {
            true => (&op::GRANT_SERVER, "McpServerGranted", ("Granted", "grant")),
            false => (&op::REVOKE_GRANT, "McpGrantRevoked", ("Revoked", "revoke")),
        };
        let input = Grant { folder: folder.named(), slug, token, dry_run: change.dry_run };
        let server = with_whole_url(client, client.call(operation, &input).await?);
        let what = format!("{} for the token {}.", shown::name_of(&server), input.token);
        change.report(code, &server, verb, what)
    }
}

async fn create(
    client: &Client,
    server_type: ServerType,
    folder: &FolderFlags,
    settings: &Settings,
) -> Result<Report> {
    let (fields, change) = (settings.fields()?, settings.change);
    let input = NewServer { folder: folder.named(), server_type, fields, dry_run: change.dry_run };
    let created = with_whole_url(client, client.call(&op::CREATE_SERVER, &input).await?);
    let (server, failure) = settings.wait.settle(client, folder, created, change).await?;
    let mut lines = vec![format!("{} at {}", shown::name_of(&server), server.mcp_url)];
    lines.push(shown::tools(&server));
    if !change.dry_run {
        lines.extend(shown::offered(client, folder, &server).await);
        lines.extend(shown::how_to_connect(&server));
        lines.push(shown::how_to_grant(client, &server));
    }
    Wait::conclude(change.report("McpServerCreated", &server, CREATE, lines.join("\n"))?, failure)
}

async fn update(client: &Client, named: Named, settings: &Settings) -> Result<Report> {
    let (Named { slug, folder }, fields, change) = (named, settings.fields()?, settings.change);
    let input = ServerChange { folder: folder.named(), slug, fields, dry_run: change.dry_run };
    let updated = with_whole_url(client, client.call(&op::UPDATE_SERVER, &input).await?);
    let (server, failure) = settings.wait.settle(client, &folder, updated, change).await?;
    let what = format!("{}.\n\n{}", shown::name_of(&server), shown::details(&server));
    Wait::conclude(change.report("McpServerUpdated", &server, UPDATE, what)?, failure)
}

async fn list(client: &Client, folder: &FolderFlags, paging: Paging) -> Result<Report> {
    let query = |range| ServerQuery { folder: folder.named(), range };
    let mut servers = paging.fetch(client, &op::LIST_SERVERS, query).await?;
    servers.items = servers.items.into_iter().map(|it| with_whole_url(client, it)).collect();
    servers.report("McpServerList", shown::table)
}

async fn delete(client: &Client, named: &Named, change: Change) -> Result<Report> {
    let deleted = client.call(&op::DELETE_SERVER, &named.action(change)).await?;
    let server = with_whole_url(client, deleted);
    let what = format!("{} with its tools and grants.", shown::name_of(&server));
    change.report("McpServerDeleted", &server, DELETE, what)
}
