//! `senn upload`: sends all the files, then waits for each, and reports on every one.

mod files;
mod report;
mod sender;

use std::path::PathBuf;

use futures_util::{StreamExt, TryStreamExt, stream};
use senn_core::owner::GET_WORKSPACE;
use senn_core::{Code, Nothing};

use self::files::File;
use self::report::{Outcome, Status, report};
use self::sender::Sender;
use super::shelf::Shelf;
use crate::cli::client::Client;
use crate::cli::consent::agrees;
use crate::cli::failure::{Failure, Result, UNREACHABLE};
use crate::cli::output::{Report, progress_bar, warn};

const FILES_AT_ONCE: usize = 8;
const IN_THE_DEMO: &str = "This is the demo workspace, so answers also quote its invented farm, and no list feeds the records. \
    For a real one, run `senn workspace create NAME`, then upload with `--workspace NAME`.";

#[derive(clap::Args)]
pub struct Upload {
    /// Files and folders. A file in a folder is named by its path, from the folder's name on.
    /// Hidden files are left out, and files that have not changed cost nothing
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Let their lists feed no collection. They can still be searched and queried
    #[arg(long)]
    no_records: bool,
    /// Let a new version remove or depart more than a fifth of a collection
    #[arg(long)]
    yes: bool,
    #[command(flatten)]
    shelf: Shelf,
}

impl Upload {
    pub async fn run(self, client: &Client) -> Result<Report> {
        // A missing key is said once, and not for every file.
        let keys = &client.credentials;
        if self.shelf.knowledge_base { keys.operator_key() } else { keys.owner_key() }?;
        let (files, unsent) = files::gather(&self.paths)?;
        if !self.shelf.knowledge_base && goes_to_the_demo(client).await {
            warn(IN_THE_DEMO);
        }
        let sender = Sender::new(client, self.shelf.operations(), self.no_records);
        let sent = each("Uploading", files.clone(), |file| send(&sender, file, self.yes)).await?;
        let mut outcomes = each("Indexing", sent, |outcome| wait(&sender, outcome)).await?;
        for outcome in &mut outcomes {
            let drastic = outcome
                .feeding
                .needs_confirmation
                .as_ref()
                .map(|drastic| format!("{}: {drastic}", outcome.file_name));
            if drastic.is_some_and(|drastic| agrees(&drastic))
                && let Some(file) = files.iter().find(|file| file.name == outcome.file_name)
            {
                *outcome = wait(
                    &sender,
                    Outcome { status: outcome.status, ..send(&sender, file.clone(), true).await? },
                )
                .await?;
            }
        }
        outcomes.extend(unsent);
        outcomes.sort_by(|a, b| a.file_name.cmp(&b.file_name));
        report(&outcomes)
    }
}

/// Only `senn serve` has a demo, and it is where a command goes that names no workspace.
async fn goes_to_the_demo(client: &Client) -> bool {
    client.credentials.is_local()
        && !client.credentials.names_workspace()
        && client.call(&GET_WORKSPACE, &Nothing {}).await.is_ok_and(|workspace| workspace.demo)
}

/// Does `work` on several items at once, under a progress bar.
async fn each<Item, Work: Future<Output = Result<Outcome>>>(
    label: &'static str,
    items: Vec<Item>,
    work: impl Fn(Item) -> Work,
) -> Result<Vec<Outcome>> {
    let progress = progress_bar(label, items.len());
    let outcomes = stream::iter(items).map(work).buffer_unordered(FILES_AT_ONCE);
    outcomes.inspect(|_| progress.inc(1)).try_collect().await
}

async fn send(sender: &Sender<'_>, file: File, yes: bool) -> Result<Outcome> {
    let outcome = Outcome::new(file.name.clone(), Status::Uploaded, None);
    match sender.send(&file, yes).await {
        Ok((status, id)) => Ok(Outcome { status, document_id: Some(id), ..outcome }),
        Err(failure) => Ok(Outcome::unsent(file.name, Status::Failed, cause_in_file(failure)?)),
    }
}

async fn wait(sender: &Sender<'_>, outcome: Outcome) -> Result<Outcome> {
    let Some(id) = outcome.document_id else { return Ok(outcome) };
    Ok(match sender.wait_until_ready(id).await {
        Ok(upload) => {
            Outcome { warnings: upload.training.warnings, feeding: upload.feeding, ..outcome }
        }
        Err(failure) => {
            Outcome { status: Status::Failed, error: Some(cause_in_file(failure)?), ..outcome }
        }
    })
}

/// The cause of one file's failure. What would fail every file ends the command.
fn cause_in_file(failure: Failure) -> Result<String> {
    if failure.code == UNREACHABLE {
        return Err(failure.instructing(
            "Check that the server runs (a local one starts with `senn serve`), then repeat the \
             command. Files that have arrived are not charged again.",
        ));
    }
    if failure.is(Code::InvalidToken) || failure.is(Code::WrongCredential) {
        return Err(failure);
    }
    Ok(failure.message)
}
