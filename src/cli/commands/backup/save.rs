use std::path::{self, Path, PathBuf};

use anyhow::Context;
use futures_util::{StreamExt, TryStreamExt, stream};
use senn_core::owner::{self, BackupItem, BackupQuery, Damage, Workspace};
use senn_core::{Clock, Code, Digest, Nothing, Time};
use serde::Serialize;

use super::FILES_AT_ONCE;
use super::archive::{ArchiveWriter, Entry, Manifest};
use super::contents::Contents;
use crate::cli::client::{Bucket, Client};
use crate::cli::commands::repair::names;
use crate::cli::failure::{Failure, Result};
use crate::cli::output::{Report, progress_bar, text};

/// How often a page is read while its files vanish, or their URLs expire.
const PAGE_TRIES: usize = 5;

#[derive(clap::Args)]
pub struct Backup {
    /// Where to write it. An earlier backup of this workspace there is replaced once the new one is whole
    file: PathBuf,
}

#[derive(Serialize)]
struct Written<'a> {
    file: String,
    bytes: u64,
    workspace: &'a Workspace,
    #[serde(flatten)]
    contents: &'a Contents,
    damage: &'a [Damage],
}

/// An item with the hash and the bytes of each of its files.
type Fetched = (BackupItem, Vec<(Digest, bytes::Bytes)>);

impl Backup {
    pub async fn run(self, client: &Client) -> Result<Report> {
        tokio::select! {
            outcome = self.save_unchanged(client) => outcome,
            // The unfinished file is removed when it is dropped, which the signal alone would skip.
            Ok(()) = tokio::signal::ctrl_c() => Err(anyhow::anyhow!("Stopped. Nothing was saved.").into()),
        }
    }

    async fn save_unchanged(&self, client: &Client) -> Result<Report> {
        // A change to the gateway means starting again. Its pages come first, so little is read twice.
        for _ in 1..PAGE_TRIES {
            match self.save(client).await {
                Err(failure) if failure.is(Code::InUse) => {}
                outcome => return outcome,
            }
        }
        self.save(client).await
    }

    async fn save(&self, client: &Client) -> Result<Report> {
        let workspace = client.call(&owner::GET_WORKSPACE, &Nothing {}).await?;
        let started_at = Clock::system().now();
        let mut manifest =
            Manifest { format: 0, workspace, started_at, pages: 0, items: 0, damage: Vec::new() };
        let cannot_write = || format!("Cannot write {}", self.file.display());
        let path = path::absolute(&self.file).with_context(cannot_write)?;
        let mut archive =
            ArchiveWriter::create(&path, &manifest.workspace).with_context(cannot_write)?;

        let (bucket, mut contents) = (Bucket::default(), Contents::default());
        let (mut cursor, progress) = (None, progress_bar("Saving", 0));
        loop {
            let page = fetch_page(client, &bucket, &cursor).await?;
            (manifest.format, cursor) = (page.format, page.next_cursor);
            manifest.damage.extend(page.damage);
            page.items.iter().for_each(|(item, _)| contents.count(&item.item));
            write_page(&mut archive, &mut manifest, page.items).with_context(cannot_write)?;
            progress.set_length(manifest.items.into());
            progress.set_position(manifest.items.into());
            if cursor.is_none() {
                break;
            }
        }
        // The earlier backup may have what this one lacks.
        let keeps_earlier =
            !manifest.damage.is_empty() && path.metadata().is_ok_and(|it| it.len() > 0);
        let file = if keeps_earlier { beside(&self.file, started_at) } else { self.file.clone() };
        let bytes = path::absolute(&file)
            .map_err(Into::into)
            .and_then(|path| archive.finish(&manifest, &path));
        let report = report(&file, bytes.with_context(cannot_write)?, &manifest, &contents)?;
        if manifest.damage.is_empty() {
            return Ok(report);
        }
        let senn = client.credentials.program();
        let lacking = format!("The backup lacks what cannot be read: {}.", names(&manifest.damage));
        let advice = format!("It can be restored as it is. `{senn} repair` may bring more back.");
        Err(Failure::new("backup_incomplete", lacking).instructing(advice).after(report))
    }
}

struct Page {
    format: u32,
    items: Vec<Fetched>,
    damage: Vec<Damage>,
    next_cursor: Option<String>,
}

fn beside(file: &Path, time: Time) -> PathBuf {
    file.with_extension(format!("incomplete-{}.zip", time.millis() / 1000))
}

/// If a file cannot be fetched, the page is read again without what is deleted or damaged.
async fn fetch_page(client: &Client, bucket: &Bucket, cursor: &Option<String>) -> Result<Page> {
    let mut tries = 0;
    loop {
        let query = BackupQuery { cursor: cursor.clone(), salvage: tries > 0 };
        let page = client.call(&owner::READ_BACKUP, &query).await?;
        let (format, damage, next_cursor) = (page.format, page.damage, page.next_cursor);
        let fetches = stream::iter(page.items).map(|item| fetch_files(bucket, item));
        tries += 1;
        match fetches.buffered(FILES_AT_ONCE).try_collect().await {
            Ok(items) => return Ok(Page { format, items, damage, next_cursor }),
            Err(failure) if tries == PAGE_TRIES => return Err(failure),
            Err(_) => {}
        }
    }
}

async fn fetch_files(bucket: &Bucket, item: BackupItem) -> Result<Fetched> {
    let failure = |why: String| {
        let (file, server) = (&item.item["document"]["file_name"], &item.item["entry"]["server"]);
        let name = file.as_str().or(server["slug"].as_str()).unwrap_or("the records");
        Failure::new("backup_failed", format!("Cannot save {}. {why}", text::one_line(name)))
            .instructing("Nothing was written. Check the connection to the bucket, and try again.")
    };
    // All at once, as a URL must only be valid when its download begins.
    let downloads = item.files.iter().map(async |file| {
        let bytes = bucket.get(&file.url).await.map_err(|error| failure(error.to_string()))?;
        let sha256 = Digest::of(&bytes);
        if file.sha256.is_some_and(|wanted| wanted != sha256) {
            return Err(failure("Its original in the bucket is damaged.".into()));
        }
        Ok((sha256, bytes))
    });
    let files = futures_util::future::try_join_all(downloads).await?;
    Ok((item, files))
}

fn write_page(
    archive: &mut ArchiveWriter,
    manifest: &mut Manifest,
    items: Vec<Fetched>,
) -> anyhow::Result<()> {
    let mut entries = Vec::new();
    for (BackupItem { item, files }, fetched) in items {
        let files = files.iter().zip(fetched);
        let files =
            files.map(|(file, (sha256, bytes))| archive.add_file(file.kind, sha256, &bytes));
        entries.push(Entry { item, files: files.collect::<anyhow::Result<_>>()? });
    }
    if !entries.is_empty() {
        archive.add_page(manifest.pages, &entries)?;
        manifest.pages += 1;
        manifest.items += entries.len() as u32;
    }
    Ok(())
}

fn report(file: &Path, bytes: u64, manifest: &Manifest, contents: &Contents) -> Result<Report> {
    let Manifest { workspace, damage, .. } = manifest;
    let (file, name) = (file.display().to_string(), text::one_line(&workspace.name));
    let line = format!("Saved {name} in {file}: {}.{}", contents.in_words(), manifest.lacking());
    Report::new("Backup", &Written { file, bytes, workspace, contents, damage }, line)
}
