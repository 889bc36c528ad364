use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::Context;
use indicatif::ProgressBar;
use senn_core::owner::{self, Counts, NewImport, NewImportFile, PollImport, Touched};
use senn_core::{Code, Collection, Digest, FileName, limits};
use serde::Serialize;

use crate::cli::client::{Bucket, Client};
use crate::cli::consent::agrees;
use crate::cli::failure::{Failure, Result};
use crate::cli::output::{Report, spinner, text};

/// How many lines of a list people are shown. Errors and the JSON are never cut.
const SHOWN: usize = 10;

#[derive(clap::Args)]
pub struct Import {
    /// contacts, places, animals, work-items, listings or letters
    collection: Collection,
    /// A CSV, XLSX, XLS, ODS or JSON Lines file
    file: PathBuf,
    /// Show what would happen, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// The file has all animals of its species: mark those that it lacks as departed
    #[arg(long)]
    complete: bool,
    /// Let an empty cell erase the stored value
    #[arg(long)]
    clear_empty: bool,
    /// The sheet to read, if several in the workbook could be meant
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// Give a column its field, or `extra`. It is kept for files with these headings, and corrects an upload of this one
    #[arg(long, value_name = "HEADING=FIELD", value_parser = pair)]
    map: Vec<(String, String)>,
    /// Go on even if that removes or departs more than a fifth of a collection
    #[arg(long)]
    yes: bool,
}

#[derive(Serialize)]
struct Outcome<'a> {
    collection: Collection,
    dry_run: bool,
    #[serde(flatten)]
    counts: Counts,
    report: &'a owner::Report,
}

impl Import {
    pub async fn run(mut self, client: &Client) -> Result<Report> {
        let failed = |message| Failure::new("import_failed", message);
        let (ended, report) = loop {
            let (bucket, spinner) = (Bucket::default(), spinner(String::new()));
            let ended = self.send(client, &bucket, &spinner).await?;
            drop(spinner);
            let Some(url) = &ended.report_url else {
                return Err(failed(ended.error.unwrap_or_default()));
            };
            let report = bucket
                .get(url)
                .await
                .context("The import has ended, but its report did not arrive")?;
            let report: owner::Report = serde_json::from_slice(&report)?;
            if self.dry_run || self.yes || !report.needs_confirmation.as_deref().is_some_and(agrees)
            {
                break (ended, report);
            }
            self.yes = true;
        };
        let (collection, dry_run, counts) =
            (self.collection, self.dry_run, ended.counts.unwrap_or_default());
        let outcome = Outcome { collection, dry_run, counts, report: &report };
        let mut lines = describe_file(&report);
        let Some(error) = ended.error else {
            lines.extend(self.describe_changes(counts, &report));
            return Report::new("RecordsImported", &outcome, lines.join("\n"));
        };
        let summary = error.lines().take(1).map(String::from);
        let errors = report.errors.iter().map(|error| text::one_line(&error.to_string()));
        let message = summary.chain(errors).collect::<Vec<_>>().join("\n");
        let failure = if report.needs_confirmation.is_some() {
            Failure::new(Code::NeedsConfirmation, message)
        } else {
            failed(message)
        };
        if report.columns.is_empty() {
            return Err(failure);
        }
        Err(failure.after(Report::new("ImportRefused", &outcome, lines.join("\n"))?))
    }

    async fn send(
        &self,
        client: &Client,
        bucket: &Bucket,
        spinner: &ProgressBar,
    ) -> Result<owner::Import> {
        spinner.set_message("Uploading");
        let bytes =
            read(&self.file).with_context(|| format!("Cannot read {}", self.file.display()))?;
        let file = NewImportFile { size: bytes.len() as u64, sha256: Digest::of(&bytes) };
        let upload = client.call(&owner::UPLOAD_IMPORT, &file).await?;
        bucket.put(&upload.url, &upload.headers, bytes.into()).await?;

        spinner.set_message("Checking the rows");
        let Self { collection, dry_run, complete, clear_empty, yes, .. } = *self;
        let (upload_id, sheet) = (upload.upload_id, self.sheet.clone());
        let file_name = self
            .file
            .file_name()
            .and_then(|name| FileName::new(name.to_str()?).ok())
            .map(|name| name.as_str().into());
        let map = self.map.iter().cloned().collect();
        let request = NewImport {
            basis: None,
            upload_id,
            collection,
            dry_run,
            complete,
            clear_empty,
            sheet,
            file_name,
            map,
            yes,
        };
        // The server knows a repeat by its upload. The key tells the client that one is safe.
        let key = upload_id.to_string();
        let mut import = client.call_with_key(&owner::START_IMPORT, &request, Some(&key)).await?;
        let poll = PollImport { id: import.id.to_string(), wait: Some(limits::WAIT_SECONDS) };
        while !import.status.has_ended() {
            import = client.call(&owner::GET_IMPORT, &poll).await?;
        }
        Ok(import)
    }

    fn describe_changes(&self, counts: Counts, report: &owner::Report) -> Vec<String> {
        let touched = |Touched { title, fields, .. }: &Touched| match fields.is_empty() {
            true => title.clone(),
            false => format!("{title}: {}", fields.join(", ")),
        };
        let missing = match self.complete {
            true => "Missing from the file, and so departed",
            false => "Missing from the file (--complete marks them as departed)",
        };
        let mut lines = section("Created", report.created.iter().map(touched));
        lines.extend(section("Updated", report.updated.iter().map(touched)));
        lines.extend(section(missing, report.missing.iter().map(touched)));
        lines.extend(section("Not linked", report.unlinked.iter().map(ToString::to_string)));
        let Counts { created, updated, unchanged, missing, unlinked } = counts;
        lines.push(format!(
            "{}: {created} created, {updated} updated, {unchanged} unchanged, {missing} missing, \
             {unlinked} not linked.",
            self.collection
        ));
        lines.extend(text::held(&report.held));
        lines.extend(
            report.needs_confirmation.iter().map(|drastic| format!("{drastic} That takes --yes.")),
        );
        lines.extend(self.dry_run.then(|| "This was a dry run, so nothing was changed.".into()));
        lines
    }
}

/// A heading may have an equals sign in it, and a field has none.
fn pair(text: &str) -> std::result::Result<(String, String), &'static str> {
    let (heading, field) = text.rsplit_once('=').ok_or("write it like 'Was war=title'")?;
    Ok((heading.trim().into(), field.trim().into()))
}

/// One byte past the limit is enough for the server to refuse it.
fn read(path: &Path) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(limits::IMPORT_BYTES + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn describe_file(report: &owner::Report) -> Vec<String> {
    let sheet = report.sheet.iter().map(|name| text::one_line(&format!("Sheet {name}")));
    let columns =
        report.columns.iter().map(|column| [column.heading.clone(), column.field.clone()]);
    let mut lines: Vec<_> =
        sheet.chain([text::table(["COLUMN", "FIELD"], columns), String::new()]).collect();
    if !report.warnings.is_empty() {
        lines.push("Warnings:".into());
        lines.extend(report.warnings.iter().map(|warning| text::one_line(&format!("  {warning}"))));
    }
    lines
}

fn section(title: &str, items: impl ExactSizeIterator<Item = String>) -> Vec<String> {
    let count = items.len();
    let title = (count > 0).then(|| format!("{title}:"));
    let shown = items.take(SHOWN).map(|item| text::one_line(&format!("  {item}")));
    let rest =
        (count > SHOWN).then(|| format!("  and {} more, which --output json lists", count - SHOWN));
    title.into_iter().chain(shown).chain(rest).collect()
}
