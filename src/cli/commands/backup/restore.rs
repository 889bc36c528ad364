use std::cell::RefCell;
use std::fs::File;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, ensure};
use futures_util::{StreamExt, TryStreamExt, stream};
use senn_core::owner::{
    self, FinishRestore, FinishedRestore, FollowUp, Holder, MissingSecret, NewRestore, RestoreItem,
    RestoreItems, WaiveRestore,
};
use senn_core::{Code, Credits, Nothing, Operation, WorkspaceId, limits};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::FILES_AT_ONCE;
use super::archive::{ArchiveReader, Entry};
use super::contents::{ActiveToken, Contents};
use crate::cli::client::{Bucket, Client};
use crate::cli::consent::agrees;
use crate::cli::failure::{Failure, Result};
use crate::cli::output::{Report, progress_bar, text};

const POLL_EVERY: Duration = Duration::from_millis(300);
const LATER: &str =
    "It lacks every treatment since then. Record those before you rely on a release.";
const REPEAT: &str = "Repeat the command within 24 hours of the workspace's first restore, and it goes on from here.";
const RESTORED_BEFORE: &str = "This backup was restored here before, and is whole.";

#[derive(clap::Args)]
pub struct Restore {
    /// A file from `senn backup`
    file: PathBuf,
    /// Without the operator key, pay for its documents as for uploads
    #[arg(long)]
    yes: bool,
}

#[derive(Serialize)]
struct Restored<'a> {
    #[serde(flatten)]
    contents: &'a Contents,
    tokens_to_rotate: &'a [ActiveToken],
    calendars_to_renew: &'a [String],
    #[serde(flatten)]
    follow_up: &'a FollowUp,
}

struct Restorer<'a> {
    client: &'a Client,
    bucket: Bucket,
    archive: RefCell<ArchiveReader>,
}

impl Restore {
    pub async fn run(self, client: &Client) -> Result<Report> {
        let name = self.file.display();
        let file = File::open(&self.file).with_context(|| format!("Cannot read {name}"))?;
        let (archive, contents) = check(file).map_err(|why| {
            Failure::new("damaged_backup", format!("{name} is damaged, or no backup: {why:#}."))
                .instructing("Nothing was changed. Use another copy of the file.")
        })?;
        let (backup, manifest) = (archive.checksum, &archive.manifest);
        let new = NewRestore { backup, format: manifest.format, items: manifest.items };
        let (from, when) = (text::one_line(&manifest.workspace.name), manifest.started_at);
        let lacking = manifest.lacking();

        let workspace = client.call(&owner::GET_WORKSPACE, &Nothing {}).await?;
        let restorer = Restorer { client, bucket: Bucket::default(), archive: archive.into() };
        let senn = client.credentials.program();
        let report = |follow_up: &FollowUp, headline: String| {
            let tokens_to_rotate = &contents.active_tokens[..];
            let steps = next_steps(&senn, &contents, follow_up, workspace.id);
            let restored = Restored {
                contents: &contents,
                tokens_to_rotate,
                calendars_to_renew: &contents.calendars,
                follow_up,
            };
            Report::new("Restore", &restored, headline + &steps)
        };
        let started = match restorer.call(&owner::START_RESTORE, &new).await {
            Ok(started) => started,
            Err(refusal) => {
                let Some(follow_up) = restorer.left_to_do(&refusal).await else {
                    return Err(refusal);
                };
                return Err(refusal.after(report(&follow_up, RESTORED_BEFORE.into())?));
            }
        };
        let pays = restorer.agree_on_price(&started, &contents, workspace.id, self.yes).await?;
        restorer.send_items(started, pays).await.map_err(|failure| failure.instructing(REPEAT))?;
        let (follow_up, error) = restorer.build_index(FinishRestore { backup }).await?;

        let (when, counts) = (text::minute(when), contents.in_words());
        let report = report(
            &follow_up,
            format!("Restored {from} as of {when}: {counts}.{lacking}\n{LATER}"),
        )?;
        let Some(error) = error else { return Ok(report) };
        let advice =
            format!("All is restored, but no document is found until `{senn} reindex` succeeds.");
        Err(Failure::new("reindex_failed", text::one_line(&error))
            .instructing(advice)
            .after(report))
    }
}

/// Reads all of an archive before anything is sent.
fn check(file: File) -> anyhow::Result<(ArchiveReader, Contents)> {
    let (mut archive, mut contents, mut items) =
        (ArchiveReader::open(file)?, Contents::default(), 0);
    for number in 0..archive.manifest.pages {
        for entry in archive.page(number)? {
            entry.files.iter().try_for_each(|file| archive.file(*file).map(drop))?;
            contents.count(&entry.item);
            items += 1;
        }
    }
    ensure!(items == archive.manifest.items, "its manifest does not fit its items");
    Ok((archive, contents))
}

impl Restorer<'_> {
    /// Each call of a restore can be repeated, which the client does for those that have a key.
    async fn call<Input: Serialize, Output: DeserializeOwned>(
        &self,
        operation: &Operation<Input, Output>,
        input: &Input,
    ) -> Result<Output> {
        self.client.call_with_key(operation, input, Some("restore")).await
    }

    /// What the gateway still lacks, if the start was refused because this restore has all its
    /// items. An index that was left unbuilt is built first.
    async fn left_to_do(&self, refusal: &Failure) -> Option<FollowUp> {
        if !refusal.is(Code::InvalidRequest) {
            return None;
        }
        let finish = FinishRestore { backup: self.archive.borrow().checksum };
        let (follow_up, error) = self.build_index(finish).await.ok()?;
        error.is_none().then_some(follow_up)
    }

    /// Has the documents' price waived if the operator key is at hand. Says whether it is to be paid.
    async fn agree_on_price(
        &self,
        started: &owner::Restore,
        contents: &Contents,
        workspace: WorkspaceId,
        yes: bool,
    ) -> Result<bool> {
        let Credits(credits) = started.document_price;
        let credits = credits.unsigned_abs() * contents.priced_documents;
        if credits == 0 {
            return Ok(false);
        }
        if self.client.credentials.operator_key().is_ok() {
            let (id, backup) = (workspace.to_string(), self.archive.borrow().checksum);
            let waiver = WaiveRestore { id, backup, items: started.items };
            return self.call(&owner::WAIVE_RESTORE, &waiver).await.map(|_| false);
        }
        let cost = format!("Restoring its documents costs {}.", text::count(credits, "credit"));
        if yes || agrees(&cost) {
            return Ok(true);
        }
        let advice = "Repeat it with --yes to pay that. With SENN_OPERATOR_KEY set, it is free.";
        Err(Failure::new(Code::NeedsConfirmation, cost).instructing(advice))
    }

    async fn send_items(&self, started: owner::Restore, yes: bool) -> Result<()> {
        let (backup, pages) =
            (self.archive.borrow().checksum, self.archive.borrow().manifest.pages);
        let (progress, mut from) = (progress_bar("Restoring", started.items as usize), 0);
        for number in 0..pages {
            let page = self.archive.borrow_mut().page(number)?;
            let done = page.len().min(started.restored.saturating_sub(from) as usize);
            from += done as u32;
            for entries in page[done..].chunks(limits::RESTORE_ITEMS) {
                let uploads = stream::iter(entries).map(|entry| self.upload(entry));
                let items = uploads.buffered(FILES_AT_ONCE).try_collect().await?;
                self.call(&owner::RESTORE_ITEMS, &RestoreItems { backup, from, items, yes })
                    .await?;
                from += entries.len() as u32;
                progress.set_position(from.into());
            }
        }
        Ok(())
    }

    async fn upload(&self, entry: &Entry) -> Result<RestoreItem> {
        let mut uploads = Vec::new();
        for file in &entry.files {
            let upload = self.call(&owner::UPLOAD_RESTORE_FILE, file).await?;
            let bytes = self.archive.borrow_mut().file(*file)?;
            let put = self.bucket.put(&upload.url, &upload.headers, bytes.into()).await;
            put.context("Cannot upload a file of the backup")?;
            uploads.push(upload.upload_id);
        }
        Ok(RestoreItem { item: entry.item.clone(), uploads })
    }

    /// Returns what is left to do, and why the index could not be built.
    async fn build_index(&self, finish: FinishRestore) -> Result<(FollowUp, Option<String>)> {
        let progress = progress_bar("Indexing", 0);
        loop {
            let finished = self.call(&owner::FINISH_RESTORE, &finish).await;
            let FinishedRestore { restore, follow_up } =
                finished.map_err(|failure| failure.instructing(REPEAT))?;
            let index = match restore.index {
                Some(index) if !restore.status.has_ended() => index,
                ended => return Ok((follow_up, ended.and_then(|index| index.error))),
            };
            progress.set_length(index.documents.max(index.rebuilt) as u64);
            progress.set_position(index.rebuilt as u64);
            tokio::time::sleep(POLL_EVERY).await;
        }
    }
}

fn next_steps(
    senn: &str,
    contents: &Contents,
    follow_up: &FollowUp,
    workspace: WorkspaceId,
) -> String {
    let tokens = contents
        .active_tokens
        .iter()
        .map(|it| format!("{senn} token rotate {}  # {}", it.id, it.name));
    let secrets = follow_up.secrets_to_set.iter().map(|secret| {
        let command = match secret.holder {
            Holder::Asset => "assets set",
            Holder::Resource => "resources update",
            Holder::Server => "mcp update",
        };
        let MissingSecret { name, folder, settings, .. } = secret;
        format!("{command}: {name} in {folder}: {}", settings.join(", "))
    });
    let tag = format!("The operator must tag these senn:workspace={workspace}:");
    let set = format!("Set these secrets again, with `{senn} agenthub`:");
    let subscribe = format!(
        "No calendar's link is restored. Make new ones with `{senn} calendar`, and subscribe again:"
    );
    let steps: [(&str, Vec<String>); 4] = [
        (
            "A backup holds no secrets. Give each token that is still needed a new one, once:",
            tokens.collect(),
        ),
        (&subscribe, contents.calendars.clone()),
        (&set, secrets.collect()),
        (&tag, follow_up.functions_to_tag.iter().cloned().collect()),
    ];
    let mut all = String::new();
    for (heading, lines) in steps.iter().filter(|(_, lines)| !lines.is_empty()) {
        all += &format!("\n\n{heading}");
        all.extend(lines.iter().map(|line| format!("\n  {}", text::one_line(line))));
    }
    all
}
