use std::future::ready;
use std::sync::{Arc, OnceLock};

use futures_util::TryStreamExt;
use senn_api::{Api, Bill, Call, Receipt, Scribe, documents};
use senn_core::agent::{Accepted, Document, PollTraining, Step, Supplier};
use senn_core::owner::{
    self, Action, Change, DeleteFile, DeletedFile, FinishUpload, NewUpload, Reindex, Upload,
    Uploading, Versions,
};
use senn_core::{Code, FileName, Nothing, ObjectId, Problem, WorkspaceId, limits, messages};
use senn_records::import::Feed;
use senn_records::{Farm, Retiring};
use senn_store::{Alteration, Intent, Original, RecordsHead};

use crate::editing::{confirmed, if_current, until_current};

pub fn mount(api: &mut Api) {
    for operations in [&owner::OWN_DOCUMENTS, &owner::KNOWLEDGE_BASE] {
        api.mount(operations.start_upload, start_upload);
        api.mount_charged(operations.finish_upload, finish_upload);
        api.mount(operations.poll, poll);
        api.mount(operations.list, documents::list);
        let scribe = api.scribe();
        api.mount(operations.delete, move |call, input| delete(scribe.clone(), call, input));
        api.mount(operations.start_reindex, start_reindex);
        api.mount(operations.poll_reindex, poll_reindex);
    }
}

async fn start_upload(call: Call, input: NewUpload) -> Result<Upload, Problem> {
    let file_name = FileName::new(&input.file_name)?;
    limits::check_size(input.size, limits::FILE_BYTES)?;
    let feeds = !input.no_records
        && call.workspace() != WorkspaceId::KNOWLEDGE_BASE
        && !call.store.is_demo(call.workspace()).await?;
    Ok(call
        .store
        .start_upload(
            call.workspace(),
            file_name,
            input.size,
            input.sha256,
            Intent { feeds, yes: input.yes },
        )
        .await?)
}

async fn finish_upload(
    call: Call,
    input: FinishUpload,
    bill: Bill<Accepted>,
) -> Result<Receipt, Problem> {
    documents::accept(&call, &bill, || arrived(&call, input.upload_id)).await
}

/// The file of an open upload, if all of it is in the bucket.
pub async fn arrived(call: &Call, upload: ObjectId) -> Result<Original, Problem> {
    let Some(original) = call.store.open_upload(call.workspace(), upload).await? else {
        let detail = messages::UPLOAD_OVER;
        return Err(Problem::new(Code::NotFound, detail));
    };
    if !call.store.has_arrived(&original).await? {
        return Err(Problem::invalid(messages::NOT_ARRIVED));
    }
    Ok(original)
}

async fn poll(call: Call, input: PollTraining) -> Result<Uploading, Problem> {
    let look = || async {
        Ok(documents::find(&call, call.workspace(), &input.document_id).await?.into_uploading())
    };
    call.wait_for(input.wait, look, |upload| upload.training.status.has_ended()).await
}

async fn delete(
    scribe: Arc<Scribe>,
    call: Call,
    input: DeleteFile,
) -> Result<DeletedFile, Problem> {
    let (store, workspace) = (&call.store, call.workspace());
    let holding = OnceLock::<Option<Change>>::new();
    let mut deleted = until_current(|| async {
        let document = documents::find(&call, workspace, &input.id).await?.document;
        let deleted = match versions_to_delete(&call, &document, input.versions).await? {
            Versions::One => store.discard_version(workspace, document.id).await,
            Versions::All if workspace == WorkspaceId::KNOWLEDGE_BASE => {
                store.delete_file(workspace, document.id, None).await
            }
            Versions::All => {
                let (head, name) = (store.records_head(workspace).await?, &document.file_name);
                let farm = scribe.farms().open(&head, |_| true).await?;
                let withdrawal = withdrawal(&call, name, head.clone(), &farm, input.yes)?;
                if holding.get().is_none()
                    && let Some(holds) = doubts_to_hold(&call, name, (head, farm)).await?
                {
                    if let Some(change) = if_current(store.alter(&holds).await)? {
                        holding.get_or_init(|| change);
                    }
                    // The holds have changed the records, so the withdrawal is worked out anew.
                    return Ok(None);
                }
                store.delete_file(workspace, document.id, Some(&withdrawal)).await
            }
        };
        let gone = || Problem::not_found("document");
        if_current(deleted)?.map(|deleted| deleted.ok_or_else(gone)).transpose()
    })
    .await?;
    match (&mut deleted.change, holding.into_inner().flatten()) {
        (Some(change), Some(holding)) => change.held.extend(holding.held),
        (change @ None, holding) => *change = holding,
        (Some(_), None) => {}
    }
    Ok(deleted)
}

/// A note may say that an animal was treated, and deleting it must not free that animal. This is the
/// change that keeps each such doubt as a hold, or none if there is nothing new to keep.
async fn doubts_to_hold(
    call: &Call,
    file_name: &FileName,
    records: (RecordsHead, Farm),
) -> Result<Option<Alteration>, Problem> {
    let Some(live) = call.store.live_version(call.workspace(), file_name).await? else {
        return Ok(None);
    };
    let Some(retiring) = Retiring::read(&call.store, call.workspace(), live, Some(records)).await?
    else {
        return Ok(None);
    };
    retiring.hold(None, Supplier::Owner)
}

/// Whether one version goes, or the whole file. The id of a failed or an old version does not say:
/// its sender may want to keep the version that is searched.
async fn versions_to_delete(
    call: &Call,
    named: &Document,
    wanted: Option<Versions>,
) -> Result<Versions, Problem> {
    let alike = call.store.documents_named(call.workspace(), named.file_name.as_str(), None);
    let is_other = |it: &Document| it.id != named.id && it.file_name == named.file_name;
    let others: Vec<_> = alike.try_filter(|it| ready(is_other(it))).try_collect().await?;
    let has_good_other = others.iter().any(|other| other.processing_step != Step::Failed);
    match wanted {
        None if has_good_other && !named.searchable => {
            Err(Problem::new(Code::Ambiguous, messages::other_version(named.version)))
        }
        Some(Versions::One) if others.is_empty() => Ok(Versions::All),
        Some(Versions::One) if named.searchable => {
            Err(Problem::new(Code::InUse, messages::SEARCHED_VERSION))
        }
        wanted => Ok(wanted.unwrap_or(Versions::All)),
    }
}

/// The records without the rows of a file.
fn withdrawal(
    call: &Call,
    file_name: &FileName,
    head: RecordsHead,
    farm: &Farm,
    yes: bool,
) -> Result<Alteration, Problem> {
    let feed = Feed { yes: true, ..Feed::nothing(file_name.as_str(), Vec::new(), "") };
    let fed = feed.run(farm, call.store.now(), call.store.ids()).map_err(Problem::invalid)?;
    confirmed(fed.edited, head, Action::DeleteFile, file_name.as_str(), yes)
}

async fn start_reindex(call: Call, _: Nothing) -> Result<Reindex, Problem> {
    Ok(call.store.start_reindex(call.workspace()).await?)
}

async fn poll_reindex(call: Call, _: Nothing) -> Result<Reindex, Problem> {
    let never = || Problem::new(Code::NotFound, "No reindex has been started. POST here for one.");
    call.store.reindex(call.workspace()).await?.ok_or_else(never)
}
