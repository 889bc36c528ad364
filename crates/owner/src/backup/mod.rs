//! Backups and restores. A backup is the owner's own input, and is checked like any other.

mod checks;
mod items;
mod records;

use futures_util::TryStreamExt;
use senn_api::{Api, Call};
use senn_core::agent::JobStatus;
use senn_core::owner::{
    self, BACKUP_FORMAT, BackupPage, BackupQuery, FinishRestore, FinishedRestore, FollowUp,
    ImportFile, NewRestore, Restore, RestoreFile, RestoreItems, WaiveRestore,
};
use senn_core::{Code, Credits, Digest, FileName, Problem, Product, limits};
use senn_store::{IsSound, Restoring};

use self::checks::unusable;
use self::items::Terms;
use crate::stored_pages::{is_sound, page_at};

pub fn mount(api: &mut Api) {
    api.mount(&owner::READ_BACKUP, read);
    let price = api.prices().of(Product::Document);
    api.mount(&owner::START_RESTORE, move |call, input| start(call, input, price));
    api.mount(&owner::WAIVE_RESTORE, waive);
    api.mount(&owner::UPLOAD_RESTORE_FILE, upload);
    api.mount(&owner::RESTORE_ITEMS, restore);
    api.mount(&owner::FINISH_RESTORE, finish);
}

async fn read(call: Call, query: BackupQuery) -> Result<BackupPage, Problem> {
    let (cursor, is_sound) =
        (query.cursor.as_deref(), query.salvage.then_some(is_sound as IsSound));
    page_at(cursor, call.store.backup_page(call.workspace(), cursor, is_sound)).await
}

/// Anyone can make up a backup, so its documents cost what they would as uploads.
async fn start(call: Call, input: NewRestore, price: Credits) -> Result<Restore, Problem> {
    if !(1..=BACKUP_FORMAT).contains(&input.format) {
        let format = input.format;
        return Err(Problem::invalid(format!(
            "This backup has the format {format}, and this Senn reads {BACKUP_FORMAT} at most. \
             Upgrade the deployment."
        )));
    }
    let last = call.store.restoring(call.workspace()).await?;
    last.as_ref().map_or(Ok(()), |last| require_open(&call, last))?;
    let unfinished = last.filter(|last| last.state().status != JobStatus::Succeeded);
    if let Some(same) = unfinished.as_ref().filter(|last| last.backup() == input.backup) {
        return Ok(same.state().clone());
    }
    if let Some(held) = content(&call).await? {
        let advice = match unfinished {
            Some(_) => "Repeat the restore that broke off in it, or use a new one",
            None => "Restore into a new one",
        };
        return Err(Problem::invalid(format!(
            "The workspace is not empty: it holds {held}. {advice}: `senn workspace create NAME`."
        )));
    }
    Ok(call.store.start_restore(call.workspace(), input, price).await?)
}

async fn waive(call: Call, input: WaiveRestore) -> Result<Restore, Problem> {
    let workspace = crate::workspaces::find(&call, &input.id).await?;
    let is_meant = |it: &Restoring| it.backup() == input.backup && it.state().items == input.items;
    let restoring = call.store.restoring(workspace.id).await?.filter(is_meant);
    Ok(call.store.waive_restore(&restoring.ok_or_else(not_started)?).await?)
}

/// What the workspace holds that a restore could get in the way of.
async fn content(call: &Call) -> Result<Option<&'static str>, Problem> {
    if call.store.documents(call.workspace(), None, Some(1)).try_next().await?.is_some() {
        return Ok(Some("documents"));
    }
    if senn_gateway::has_settings(call).await? {
        return Ok(Some("settings of the gateway"));
    }
    Ok(records::has_any(call).await?.then_some("records"))
}

async fn upload(call: Call, file: RestoreFile) -> Result<ImportFile, Problem> {
    let most = file.kind.most_bytes();
    if !(1..=most).contains(&file.size) {
        return Err(unusable(&format!("a file is empty or over {} MB", most >> 20)));
    }
    under_way(&call, None).await?;
    let label = FileName::new("backup")?;
    let (upload_id, url, headers) =
        call.store.expect_restored_file(call.workspace(), label, file).await?;
    Ok(ImportFile { upload_id, url, headers })
}

async fn restore(call: Call, input: RestoreItems) -> Result<Restore, Problem> {
    let count = input.items.len() as u64;
    Problem::unless_within("The number of items", count, 0..=limits::RESTORE_ITEMS as u64)?;
    let restoring = under_way(&call, Some(input.backup)).await?;
    let Restore { items, restored, .. } = *restoring.state();
    let end = input.from.checked_add(count as u32).filter(|end| *end <= items);
    let Some(end) = end.filter(|_| input.from <= restored) else {
        return Err(out_of_turn(restoring.state()));
    };
    if end <= restored {
        return Ok(restoring.state().clone());
    }
    let new = input.items.into_iter().skip((restored - input.from) as usize);
    let terms = Terms { price: restoring.state().document_price, is_agreed: input.yes };
    items::restore(&call, new.collect(), terms).await?;
    Ok(call.store.advance_restore(&restoring, end).await?)
}

async fn finish(call: Call, input: FinishRestore) -> Result<FinishedRestore, Problem> {
    // This adds no item, so it stays allowed after the 24 hours: it also lists what is left to do.
    let restoring = last_restore(&call, Some(input.backup)).await?;
    if restoring.state().restored < restoring.state().items {
        return Err(out_of_turn(restoring.state()));
    }
    let restore = call.store.finish_restore(&restoring).await?;
    let follow_up = match restore.status.has_ended() {
        true => senn_gateway::follow_up(&call).await?,
        false => FollowUp::default(),
    };
    Ok(FinishedRestore { restore, follow_up })
}

async fn under_way(call: &Call, backup: Option<Digest>) -> Result<Restoring, Problem> {
    let restoring = last_restore(call, backup).await?;
    require_open(call, &restoring).map(|()| restoring)
}

/// Restored documents may be free, so restoring is for moving in, and no way to add more later.
fn require_open(call: &Call, restoring: &Restoring) -> Result<(), Problem> {
    let detail = "A workspace takes restores only for 24 hours from its first. Restore into a new \
                  one: `senn workspace create NAME`.";
    restoring.is_open(call.store.now()).then_some(()).ok_or_else(|| Problem::invalid(detail))
}

/// The workspace's restore, which must be of `backup` if that is given.
async fn last_restore(call: &Call, backup: Option<Digest>) -> Result<Restoring, Problem> {
    let restoring = call.store.restoring(call.workspace()).await?;
    restoring.filter(|it| backup.is_none_or(|backup| backup == it.backup())).ok_or_else(not_started)
}

fn not_started() -> Problem {
    Problem::new(Code::NotFound, "No restore of this backup was started. Start one.")
}

fn out_of_turn(Restore { items, restored, .. }: &Restore) -> Problem {
    Problem::invalid(format!("The restore has {restored} of {items} items. Send the next ones."))
}
