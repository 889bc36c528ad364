use std::time::Duration;

use senn_core::Nothing;
use senn_core::agent::JobStatus;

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
        let operations = self.shelf.operations();
        let mut reindex = client.call(operations.start_reindex, &Nothing {}).await?;
        let progress = progress_bar("Indexing", reindex.documents);
        while reindex.status == JobStatus::Running {
            tokio::time::sleep(POLL_EVERY).await;
            reindex = client.call(operations.poll_reindex, &Nothing {}).await?;
            progress.set_position(reindex.rebuilt as u64);
        }
        if let Some(error) = &reindex.error {
            let failure = Failure::new("reindex_failed", text::one_line(error));
            return Err(
                failure.instructing("The old index stays in place until a reindex succeeds.")
            );
        }
        let line =
            format!("Rebuilt the index from {}.", text::count(reindex.rebuilt as u64, "document"));
        Report::new("Reindex", &reindex, line)
    }
}
