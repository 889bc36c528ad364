use anyhow::Context;
use senn_core::Collection;
use senn_core::owner::{self, ByRecord, NewExport};
use serde_json::json;

use crate::cli::client::{Bucket, Client};
use crate::cli::failure::Result;
use crate::cli::output::{Report, text};

#[derive(clap::Args)]
pub struct Export {
    /// contacts, places, animals, work-items, listings or letters
    collection: Collection,
}

#[derive(clap::Subcommand)]
pub enum Records {
    /// Delete one record
    Delete {
        /// contacts, places, animals, work-items, listings or letters
        collection: Collection,
        /// Its id, as an export or a list shows it
        id: String,
        /// Changes nothing: one record needs no confirming
        #[arg(long, hide = true)]
        yes: bool,
    },
}

impl Export {
    pub async fn run(self, client: &Client) -> Result<Report> {
        let Self { collection } = self;
        let export = client.call(&owner::EXPORT_RECORDS, &NewExport { collection }).await?;
        let bytes = Bucket::default().get(&export.url).await?;
        let csv = String::from_utf8(bytes.into()).context("The export is not UTF-8")?;
        let data = json!({"collection": collection, "records": export.records, "csv": csv});
        Ok(Report::new("RecordsExported", &data, csv)?.into_file())
    }
}

impl Records {
    pub async fn run(self, client: &Client) -> Result<Report> {
        let Self::Delete { collection, id, .. } = self;
        let deleted = client.call(&owner::DELETE_RECORD, &ByRecord { collection, id }).await?;
        let line = text::one_line(&format!("Deleted {} from {collection}.", deleted.title));
        let lines: Vec<_> = [line].into_iter().chain(text::held(&deleted.change.held)).collect();
        Report::new("RecordDeleted", &deleted, lines.join("\n"))
    }
}
