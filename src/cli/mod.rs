//! The command line. It parses flags, speaks HTTP and prints; rules and messages are the server's.

mod client;
mod commands;
mod consent;
mod failure;
mod keys;
pub mod output;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

use self::client::Client;
use self::failure::{Failure, Result, flag_words};
use self::keys::Credentials;
use self::output::{Output, Report};
use crate::data_dir::DataDir;
use crate::serve;

const AFTER_HELP: &str = "\
Without a command, senn serves.

Commands reach the local server with the keys in DATA_DIR/senn.env. For another deployment, set
SENN_URL and whichever of SENN_OPERATOR_KEY, SENN_OWNER_KEY and SENN_TOKEN the command needs.

Examples:
  senn workspace create Sonnenhof
  senn --workspace Sonnenhof upload Merkblätter/
  senn --workspace Sonnenhof ask \"Wie oft Klauenpflege beim Milchvieh?\"";

/// Lets AI agents work with a Swiss farm's workspace
#[derive(Parser)]
#[command(name = "senn", version, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    /// Act on this workspace, which `senn workspace create` made here
    #[arg(long, global = true, value_name = "NAME", help_heading = output::HEADING)]
    workspace: Option<String>,
    /// Where the local server's data and the saved keys are [default: ~/.senn]
    #[arg(long, global = true, env = "SENN_DATA_DIR", help_heading = output::HEADING)]
    data_dir: Option<PathBuf>,
    #[command(flatten)]
    output: Output,
}

#[derive(Parser)]
enum Command {
    /// Run all of Senn on this machine
    Serve(serve::Options),
    #[command(flatten)]
    Remote(commands::Command),
    /// Host MCP servers for agents: of your own functions and APIs, of other servers, or of Senn
    #[command(subcommand)]
    Agenthub(commands::Agenthub),
    /// Print the script with which a shell completes senn's commands
    Completions(commands::Completions),
}

/// Does what the process's arguments say, and prints the outcome.
pub async fn run() -> ExitCode {
    let Cli { command, workspace, data_dir, output } = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(error) => return output::print_usage(error),
    };
    let command = command.unwrap_or_else(|| Command::parse_from(["senn", "serve"]));
    let common_flags = [
        flag_words("--workspace", workspace.as_ref()),
        flag_words("--data-dir", data_dir.as_ref().map(|path| path.display())),
        output.flags(),
    ];
    let outcome = execute(command, data_dir, workspace).await;
    output.print(outcome.map_err(|failure| failure.carrying(common_flags.concat())))
}

async fn execute(
    command: Command,
    data_dir: Option<PathBuf>,
    workspace: Option<String>,
) -> Result<Report> {
    let connect = |data_dir| -> Result<Client> {
        Client::new(Credentials::find(DataDir::new(data_dir)?, workspace)?)
    };
    match command {
        Command::Serve(options) => {
            serve::run(&DataDir::new(data_dir)?, options).await?;
            Err(Failure::new("stopped", "The server has stopped."))
        }
        Command::Remote(command) => command.run(&connect(data_dir)?).await,
        Command::Agenthub(command) => command.run(connect(data_dir)).await,
        Command::Completions(command) => command.run(),
    }
}
