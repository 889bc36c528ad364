use std::collections::BTreeMap;

use anyhow::Context;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use senn_core::Collection;
use senn_core::agent::Written;
use senn_core::owner::{self, ByRecord, NewExport, NewRecord, RecordUpdate};
use serde_json::json;

use crate::cli::client::{Bucket, Client};
use crate::cli::failure::{Failure, Result, USAGE};
use crate::cli::output::{Report, text};

#[derive(clap::Args)]
pub struct Export {
    /// contacts, places, animals, work-items, listings or letters
    collection: Collection,
    /// For work-items: print the treatment journal as an XLSX workbook, for an inspector
    #[arg(long)]
    journal: bool,
}

#[derive(clap::Subcommand)]
pub enum Records {
    /// Add one record
    Add {
        /// contacts, places, animals, work-items, listings or letters
        collection: Collection,
        /// Its values, such as title=Mastitis done_date=31.03.2027 extra.Bemerkung=links
        #[arg(required = true, value_name = "FIELD=VALUE", value_parser = assignment)]
        values: Vec<(String, String)>,
    },
    /// Change some values of one record
    Update {
        /// contacts, places, animals, work-items, listings or letters
        collection: Collection,
        /// Its id, as an export or a list shows it
        id: String,
        /// The values that change. FIELD= clears one
        #[arg(required = true, value_name = "FIELD=VALUE", value_parser = assignment)]
        values: Vec<(String, String)>,
    },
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
        let Self { collection, journal } = self;
        let export =
            client.call(&owner::EXPORT_RECORDS, &NewExport { collection, journal }).await?;
        let bytes = Bucket::default().get(&export.url).await?;
        if journal {
            let data =
                json!({"records": export.records, "xlsx_base64": BASE64_STANDARD.encode(&bytes)});
            let advice = "A terminal cannot show a workbook. Add `> Behandlungsjournal.xlsx`.";
            return Ok(
                Report::new("JournalExported", &data, advice.into())?.with_file(bytes.into())
            );
        }
        let csv = String::from_utf8(bytes.into()).context("The export is not UTF-8")?;
        let data = json!({"collection": collection, "records": export.records, "csv": csv});
        Ok(Report::new("RecordsExported", &data, csv)?.into_file())
    }
}

impl Records {
    pub async fn run(self, client: &Client) -> Result<Report> {
        match self {
            Self::Add { collection, values } => {
                let input = NewRecord { collection, values: each_once(values)? };
                report("RecordAdded", collection, &client.call(&owner::ADD_RECORD, &input).await?)
            }
            Self::Update { collection, id, values } => {
                let input = RecordUpdate { collection, id, values: each_once(values)? };
                report(
                    "RecordUpdated",
                    collection,
                    &client.call(&owner::UPDATE_RECORD, &input).await?,
                )
            }
            Self::Delete { collection, id, .. } => delete(client, collection, id).await,
        }
    }
}

fn assignment(argument: &str) -> std::result::Result<(String, String), &'static str> {
    let (field, value) = argument.split_once('=').ok_or("write it as FIELD=VALUE")?;
    Ok((field.into(), value.into()))
}

fn each_once(assignments: Vec<(String, String)>) -> Result<BTreeMap<String, String>> {
    let mut values = BTreeMap::new();
    for (field, value) in assignments {
        if values.insert(field.clone(), value).is_some() {
            return Err(Failure::new(USAGE, format!("{field} is given twice.")));
        }
    }
    Ok(values)
}

fn report(code: &'static str, collection: Collection, written: &Written) -> Result<Report> {
    let Written { outcome, record } = written;
    let text = |field: &&str| record.get(*field)?.as_str();
    let title = collection.declaration().title.iter().find_map(text).unwrap_or_default();
    let verb = match outcome.change_id {
        _ if outcome.created => "Added",
        Some(_) => "Updated",
        None => "Nothing has changed in",
    };
    let mut lines = vec![format!("{verb} {title} ({}).", text(&"id").unwrap_or_default())];
    let verdicts = outcome.releases.iter().flat_map(|release| &release.verdicts);
    lines.extend(verdicts.map(|verdict| verdict.text.clone()).chain(outcome.warnings.clone()));
    if !outcome.missing.is_empty() {
        lines.push(format!("The journal still lacks: {}.", outcome.missing.join(", ")));
    }
    let lines = lines.iter().map(|line| text::one_line(line)).chain(text::held(&outcome.held));
    Report::new(code, written, lines.collect::<Vec<_>>().join("\n"))
}

async fn delete(client: &Client, collection: Collection, id: String) -> Result<Report> {
    let deleted = client.call(&owner::DELETE_RECORD, &ByRecord { collection, id }).await?;
    let line = text::one_line(&format!("Deleted {} from {collection}.", deleted.title));
    let lines: Vec<_> = [line].into_iter().chain(text::held(&deleted.change.held)).collect();
    Report::new("RecordDeleted", &deleted, lines.join("\n"))
}
