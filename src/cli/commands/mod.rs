//! The commands that speak to a server. Each is a file here, a variant and an arm.

mod agenda;
mod agenthub;
mod ask;
mod backup;
mod calendar;
mod changes;
mod completions;
mod console;
mod doctor;
mod documents;
mod import;
mod operator;
mod records;
mod reindex;
mod releases;
mod repair;
mod research;
mod search;
mod shelf;
mod token;
mod upload;
mod usage;
mod workspace;

pub use self::agenthub::Agenthub;
pub use self::completions::Completions;
use super::client::Client;
use super::failure::Result;
use super::output::Report;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Ask a question in German, and get an answer with its sources
    Ask(ask::Ask),
    /// Have a report written on a German question, with exact quotes
    Research(research::Research),
    /// Find the passages that best match some German words, free of charge
    Search(search::Search),
    /// Say whose milk or meat is blocked, uncertain or free, free of charge
    Releases(releases::Releases),
    /// List what is due or overdue, free of charge
    Agenda(agenda::Agenda),
    /// Add files and whole folders, feed the records from their lists, and wait until they can be found
    Upload(upload::Upload),
    /// List and delete a workspace's documents
    Documents(documents::Documents),
    /// Bring a spreadsheet's rows into a collection, all of them or none
    Import(import::Import),
    /// Print a collection as CSV
    Export(records::Export),
    /// Add, change and delete single records
    #[command(subcommand)]
    Records(records::Records),
    /// List who has changed which records in the last 30 days, with old and new values
    Changes(changes::Changes),
    /// Show a change to the records, and take it back
    Undo(changes::Undo),
    /// End a block on milk or meat that a change to the records has left standing
    Confirm(releases::Confirm),
    /// Rebuild the search index from the original files, free of charge
    Reindex(reindex::Reindex),
    /// Rebuild what `senn doctor` finds damaged, and name what is lost
    Repair(repair::Repair),
    /// Print a secret URL that serves what is due as a calendar
    Calendar(calendar::Calendar),
    /// Print a link that signs one browser in to the owner's console
    Console,
    /// Save a whole workspace in one file, without its secrets
    Backup(backup::Backup),
    /// Bring a backup into an empty workspace, free of charge with the operator key
    Restore(backup::Restore),
    /// Check a running deployment and its stored files, with whichever keys there are
    Doctor,
    /// Manage the tokens that agents call with
    #[command(subcommand)]
    Token(token::Tokens),
    /// Show the credits that a workspace has spent
    Usage(usage::Usage),
    /// Manage workspaces, one for each farm, and their owner keys
    #[command(subcommand)]
    Workspace(workspace::Workspaces),
    /// Manage the operator key
    #[command(subcommand)]
    Operator(operator::Operator),
}

impl Command {
    pub async fn run(self, client: &Client) -> Result<Report> {
        match self {
            Self::Ask(command) => command.run(client).await,
            Self::Research(command) => command.run(client).await,
            Self::Search(command) => command.run(client).await,
            Self::Releases(command) => command.run(client).await,
            Self::Agenda(command) => command.run(client).await,
            Self::Changes(command) => command.run(client).await,
            Self::Undo(command) => command.run(client).await,
            Self::Confirm(command) => command.run(client).await,
            Self::Upload(command) => command.run(client).await,
            Self::Documents(command) => command.run(client).await,
            Self::Import(command) => command.run(client).await,
            Self::Export(command) => command.run(client).await,
            Self::Records(command) => command.run(client).await,
            Self::Reindex(command) => command.run(client).await,
            Self::Repair(command) => command.run(client).await,
            Self::Calendar(command) => command.run(client).await,
            Self::Console => console::run(client).await,
            Self::Backup(command) => command.run(client).await,
            Self::Restore(command) => command.run(client).await,
            Self::Doctor => doctor::run(client).await,
            Self::Token(command) => command.run(client).await,
            Self::Usage(command) => command.run(client).await,
            Self::Workspace(command) => command.run(client).await,
            Self::Operator(command) => command.run(client).await,
        }
    }
}
