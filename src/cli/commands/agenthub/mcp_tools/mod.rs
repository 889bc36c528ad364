//! `mcp-tools`: the tools of one server.

mod binding;
mod reading;
mod selection;

use senn_core::Code;
use senn_core::gateway::Category;

pub use self::reading::table;
use super::flags::{FolderFlags, one_of};
use super::resources::Search;
use super::{advice, templates};
use crate::cli::client::Client;
use crate::cli::failure::{Failure, Result, flag_words};
use crate::cli::output::Report;

const CREATE_EXAMPLES: &str = "\
Examples:
  senn agenthub mcp-tools candidates --category automation --name futter
  senn agenthub mcp-tools create-resource --mcp stall --folder-path Shared \\
      --category automation --target-name Futterplan
  senn agenthub mcp-tools template resource --category agent > tool.json
  senn agenthub mcp-tools create-raw --mcp stall --folder-path Shared --file tool.json";

const CHANGE_EXAMPLES: &str = "\
Examples:
  senn agenthub mcp-tools update --mcp stall --folder-path Shared --name futter --rename Ration
  senn agenthub mcp-tools delete --mcp stall --folder-path Shared --name alt --allow-multiple \\
      --yes --dry-run";

const SELECT_EXAMPLES: &str = "\
Examples:
  senn agenthub platform-tools list --service records
  senn agenthub mcp-tools enable --mcp herde --folder-path Shared --name list_animals
  senn agenthub mcp-tools disable --mcp herde --folder-path Shared --body '[\"list_animals\"]'";

#[derive(clap::Args)]
pub struct McpTools {
    #[command(subcommand)]
    verb: Verb,
    /// Does nothing.
    #[arg(long = "continue-on-error", global = true, hide = true)]
    _continue_on_error: bool,
    /// Does nothing.
    #[arg(long = "fail-fast", global = true, hide = true)]
    _fail_fast: bool,
}

#[derive(clap::Subcommand)]
enum Verb {
    /// Find resources to bind, in all folders unless one is given
    Candidates {
        #[command(flatten)]
        search: Search,
        #[command(flatten)]
        folder: FolderFlags,
    },
    /// Bind a resource as a tool of a uipath server
    #[command(after_help = CREATE_EXAMPLES)]
    CreateResource(binding::Create),
    /// The same as create-resource
    #[command(after_help = CREATE_EXAMPLES)]
    CreateRaw(binding::Create),
    /// Print a payload to fill in for `create-resource --file`
    Template {
        /// Both print the same
        #[arg(id = "kind", value_name = "KIND", value_parser = ["resource", "raw"])]
        _kind: String,
        /// The payload's processType
        #[arg(long, default_value = "automation", value_parser = one_of(&Category::ALL))]
        category: Category,
    },
    /// List a server's tools
    List(reading::List),
    /// Show a tool with its schemas
    Get(reading::Get),
    /// Change what is given of a uipath server's tool
    #[command(after_help = CHANGE_EXAMPLES)]
    Update(binding::Update),
    /// Delete tools of a uipath server
    #[command(after_help = CHANGE_EXAMPLES)]
    Delete(binding::Delete),
    /// Add tools to a platform server's selection
    #[command(after_help = SELECT_EXAMPLES)]
    Enable(selection::Select),
    /// Take tools from a platform server's selection
    #[command(after_help = SELECT_EXAMPLES)]
    Disable(selection::Select),
}

/// The server that a verb is about.
#[derive(clap::Args)]
struct OnServer {
    /// The server's slug
    #[arg(long, value_name = "SLUG")]
    mcp: String,
    #[command(flatten)]
    folder: FolderFlags,
}

/// Names tools without their ids.
#[derive(clap::Args)]
struct ByName {
    /// Part of a tool's name, in any letter case. A tool of exactly this name wins
    #[arg(long, value_name = "SUBSTR")]
    name: Option<String>,
    /// Take every tool that --name matches
    #[arg(long)]
    allow_multiple: bool,
}

impl McpTools {
    pub async fn run(self, client: Result<Client>) -> Result<Report> {
        match self.verb {
            Verb::Candidates { search, folder } => {
                search.run(&client?, &folder, "McpToolCandidateList").await
            }
            Verb::CreateResource(verb) | Verb::CreateRaw(verb) => verb.run(&client?).await,
            Verb::Template { category, .. } => Ok(templates::tool(category)),
            Verb::List(verb) => verb.run(&client?).await,
            Verb::Get(verb) => verb.run(&client?).await,
            Verb::Update(verb) => verb.run(&client?).await,
            Verb::Delete(verb) => verb.run(&client?).await,
            Verb::Enable(verb) => verb.run(&client?, true).await,
            Verb::Disable(verb) => verb.run(&client?, false).await,
        }
    }
}

impl OnServer {
    /// The same flags, for another command.
    fn words(&self) -> Vec<String> {
        [flag_words("--mcp", Some(&self.mcp)), self.folder.words()].concat()
    }

    /// Helps with a selection that did not single out a tool.
    fn advise(&self, failure: Failure) -> Failure {
        if failure.is(Code::Ambiguous) {
            return failure.instructing("Pass a candidate's id, or --allow-multiple for them all.");
        }
        // If the server or its folder is what is missing, a better suggestion replaces this one
        // later.
        match failure.is(Code::NotFound) {
            true => failure.suggesting(advice::command("mcp-tools list", &[], &[self.words()])),
            false => failure,
        }
    }
}
