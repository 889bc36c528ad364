use senn_core::agent::{Document, Step};
use senn_core::owner::{DeleteFile, DocumentOperations, Versions};
use senn_core::{Code, DocumentId, FileName, ListQuery};

use super::shelf::Shelf;
use crate::cli::client::Client;
use crate::cli::consent::asking_first;
use crate::cli::failure::{Failure, Result, USAGE};
use crate::cli::output::{Report, text};

#[derive(clap::Args)]
pub struct Documents {
    #[command(subcommand)]
    verb: Verb,
    #[command(flatten)]
    shelf: Shelf,
}

#[derive(clap::Subcommand)]
enum Verb {
    /// List every version of every file, oldest first
    List,
    /// Delete a file with all its versions, and the records that only it supplies; or discard one version
    Delete {
        /// The id of one of its versions, or its name exactly as it is listed
        id_or_file_name: String,
        /// Discard only the version with that id, or delete them all. An old or failed version's id needs it
        #[arg(long, value_parser = ["one", "all"])]
        versions: Option<String>,
        /// Go on even if that removes more than a fifth of a collection
        #[arg(long)]
        yes: bool,
    },
}

impl Documents {
    pub async fn run(self, client: &Client) -> Result<Report> {
        let operations = self.shelf.operations();
        match self.verb {
            Verb::List => list(client, operations).await,
            Verb::Delete { id_or_file_name, versions, yes } => {
                let versions = serde_json::from_value(versions.into())?;
                delete(client, operations, &id_or_file_name, versions, yes).await
            }
        }
    }
}

async fn list(client: &Client, operations: &DocumentOperations) -> Result<Report> {
    let documents = client.list(operations.list, ListQuery::default()).await?;
    let rows = documents.iter().map(|document| {
        let (name, version) = (document.file_name.as_str().into(), document.version.to_string());
        let added = text::minute(document.created_at);
        [name, version, state(document), added, document.id.to_string()]
    });
    let table = text::table(["FILE", "VERSION", "STATE", "ADDED", "ID"], rows);
    Report::list("DocumentList", &documents, table)
}

async fn delete(
    client: &Client,
    operations: &DocumentOperations,
    id_or_file_name: &str,
    versions: Option<Versions>,
    yes: bool,
) -> Result<Report> {
    let (id, versions) = match id_or_file_name.parse() {
        Ok(id) => (id, versions),
        Err(_) if versions == Some(Versions::One) => {
            let advice = "Give its id, as `senn documents list` shows it.";
            return Err(
                Failure::new(USAGE, "A name does not say which version.").instructing(advice)
            );
        }
        Err(_) => {
            let name = FileName::new(id_or_file_name)?;
            (any_version(client, operations, &name).await?, Some(Versions::All))
        }
    };
    let deleted = asking_first(yes, async |yes| {
        client.call(operations.delete, &DeleteFile { id: id.to_string(), versions, yes }).await
    })
    .await?;
    let (name, version) = (deleted.document.file_name.as_str(), deleted.document.version);
    let line = match versions {
        Some(Versions::One) => format!("Discarded version {version} of {name}."),
        _ => format!("Deleted {name} with all its versions."),
    };
    let lines: Vec<_> =
        [line].into_iter().chain(deleted.change.iter().flat_map(super::changes::summary)).collect();
    Report::new("DocumentDeleted", &deleted, lines.join("\n"))
}

/// The server's filter ignores letter case and the spelling of umlauts, which a deletion must not.
async fn any_version(
    client: &Client,
    operations: &DocumentOperations,
    name: &FileName,
) -> Result<DocumentId> {
    let filters = [("file_name".into(), name.as_str().into())].into();
    let alike = client.list(operations.list, ListQuery { filters, ..ListQuery::default() }).await?;
    if let Some(newest) = alike.iter().rfind(|document| document.file_name == *name) {
        return Ok(newest.id);
    }
    let instructions = match alike.first() {
        Some(other) => format!("Did you mean {}?", other.file_name.as_str()),
        None => "Give its name or id as `senn documents list` shows it.".into(),
    };
    let message = format!("There is no document named {}.", name.as_str());
    Err(Failure::new(Code::NotFound, message).instructing(instructions))
}

fn state(document: &Document) -> String {
    match document.processing_step {
        Step::Queued => "queued".into(),
        Step::Extracting => "extracting".into(),
        Step::Indexing => "indexing".into(),
        Step::Ready if document.searchable && !document.warnings.is_empty() => {
            format!("ready, with {}", text::count(document.warnings.len() as u64, "warning"))
        }
        Step::Ready if document.searchable => "ready".into(),
        Step::Ready => "replaced".into(),
        Step::Failed => format!("failed: {}", text::or_dash(document.error.as_ref())),
    }
}
