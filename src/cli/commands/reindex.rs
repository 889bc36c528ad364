use std::time::Duration;

use senn_core::Nothing;
use senn_core::agent::JobStatus;
use senn_core::owner::{self, DocumentOperations};

use super::shelf::Shelf;
use crate::cli::client::Client;
use crate::cli::failure::{Failure, Result};
use crate::cli::output::{Report, progress_bar, text};

const POLL_EVERY: Duration = Duration::from_millis(300);

#[derive(clap::Args)]
pub struct Reindex {
    #[command(flatten)]
    shelf: Shelf,
}

impl Reindex {
    pub async fn run(self, client: &Client) -> Result<Report> {
        let done = reindex(client, self.shelf.operations()).await?;
        let line =
            format!("Rebuilt the index from {}.", text::count(done.rebuilt as u64, "document"));
        Report::new("Reindex", &done, line)
    }
}

/// Starts a reindex or joins the running one, and follows it until it has succeeded.
pub async fn reindex(client: &Client, operations: &DocumentOperations) -> Result<owner::Reindex> {
    let mut reindex = client.call(operations.start_reindex, &Nothing {}).await?;
    let progress = progress_bar("Indexing", reindex.documents);
    while reindex.status == JobStatus::Running {
        tokio::time::sleep(POLL_EVERY).await;
        reindex = client.call(operations.poll_reindex, &Nothing {}).await?;
        progress.set_position(reindex.rebuilt as u64);
    }
    if let Some(error) = &reindex.error {
        let failure = Failure::new("reindex_failed", text::one_line(error));
        return Err(failure.instructing("The old index stays in place until a reindex succeeds."));
    }
    Ok(reindex)
}
