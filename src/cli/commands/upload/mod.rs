//! `senn upload`: sends all the files, then waits for each, and reports on every one.

mod files;
mod sender;

use std::path::PathBuf;

use futures_util::{StreamExt, TryStreamExt, stream};
use senn_core::owner::GET_WORKSPACE;
use senn_core::{Code, DocumentId, Nothing};
use serde::Serialize;

use self::files::File;
use self::sender::Sender;
use super::shelf::Shelf;
use crate::cli::client::Client;
use crate::cli::failure::{Failure, Result, UNREACHABLE};
use crate::cli::output::{Report, progress_bar, text, warn};

const FILES_AT_ONCE: usize = 8;
const IN_THE_DEMO: &str = "This is the demo workspace, so answers also quote its invented farm. \
    For a real one, run `senn workspace create NAME`, then upload with `--workspace NAME`.";

#[derive(clap::Args)]
pub struct Upload {
    /// Files and folders. A file in a folder is named by its path, from the folder's name on.
    /// Hidden files are left out, and files that have not changed cost nothing
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    shelf: Shelf,
}

/// What has become of one file.
#[derive(Serialize)]
struct Outcome {
    file_name: String,
    status: Status,
    document_id: Option<DocumentId>,
    /// Why it failed or was skipped.
    error: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Status {
    Uploaded,
    Unchanged,
    Skipped,
    Failed,
}

impl Outcome {
    fn unsent(file_name: String, status: Status, cause: impl ToString) -> Self {
        Self { file_name, status, document_id: None, error: Some(cause.to_string()) }
    }

    fn line(&self) -> String {
        let cause = self.error.as_ref().map(|cause| format!(": {cause}")).unwrap_or_default();
        text::one_line(&format!("{}{cause}", self.file_name))
    }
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
        let sender = Sender::new(client, self.shelf.operations());
        let sent = each("Uploading", files, |file| send(&sender, file)).await?;
        let mut outcomes = each("Indexing", sent, |outcome| wait(&sender, outcome)).await?;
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

async fn send(sender: &Sender<'_>, file: File) -> Result<Outcome> {
    match sender.send(&file).await {
        Ok((status, id)) => {
            Ok(Outcome { file_name: file.name, status, document_id: Some(id), error: None })
        }
        Err(failure) => Ok(Outcome::unsent(file.name, Status::Failed, cause_in_file(failure)?)),
    }
}

async fn wait(sender: &Sender<'_>, outcome: Outcome) -> Result<Outcome> {
    let Some(id) = outcome.document_id else { return Ok(outcome) };
    let Err(failure) = sender.wait_until_ready(id).await else { return Ok(outcome) };
    Ok(Outcome { status: Status::Failed, error: Some(cause_in_file(failure)?), ..outcome })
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

fn report(outcomes: &[Outcome]) -> Result<Report> {
    let with = |status| outcomes.iter().filter(move |outcome| outcome.status == status);
    let (mut lines, mut summary, mut counts) = (Vec::new(), Vec::new(), Vec::new());
    for (status, label) in [
        (Status::Uploaded, "Uploaded"),
        (Status::Unchanged, "Unchanged"),
        (Status::Skipped, "Skipped"),
        (Status::Failed, "Failed"),
    ] {
        let count = with(status).count();
        counts.push((label, count));
        if count > 0 {
            let note = if status == Status::Unchanged { " (free)" } else { "" };
            summary.push(format!("{count} {}{note}", label.to_lowercase()));
        }
        // The error names those that failed.
        if status != Status::Failed {
            lines.extend(with(status).map(|outcome| format!("{label:9}  {}", outcome.line())));
        }
    }
    lines.push(format!("{}.", summary.join(", ")));
    let mut report = Report::list("Upload", outcomes, lines.join("\n"))?;
    for (label, count) in counts {
        report.data[label] = count.into();
    }

    let failed: Vec<_> = with(Status::Failed).map(Outcome::line).collect();
    if failed.is_empty() {
        return Ok(report);
    }
    let message = format!("These files were not added:\n  {}", failed.join("\n  "));
    Err(Failure::new("upload_failed", message)
        .instructing("Mend them and repeat the command. Unchanged files are not charged again.")
        .after(report))
}
