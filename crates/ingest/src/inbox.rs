//! The inbox worker: it turns an event into a job or a refusal, once however often and late it comes.

use aws_lambda_events::sqs::{SqsBatchResponse, SqsEvent};
use senn_core::agent::Supplier;
use senn_core::{Credits, Digest, FileName, Prices, Product, WorkspaceId, limits};
use senn_store::{
    InboxContent, InboxObject, InboxResult, Intent, JobError, JobResult, Original, Store,
};

use crate::until_current;

const FOLDER: &str = "This object only marks a folder.";
const NO_WORKSPACE: &str = "This key names no workspace. Put files under inbox/WORKSPACE_ID/, \
                            with an id that `senn workspace list` shows.";
const REPLACED: &str = "This object was replaced or deleted before it was read.";
const UNCHANGED: &str = "The file's newest version has the same bytes.";
const LOCKED: &str = "Senn may not read this object. Put it again, with the bucket's own \
                      encryption and in a storage class that needs no restoring.";

/// Works on one batch of the inbox's queue, and reports the messages that must come again.
pub async fn work_on_inbox(store: &Store, event: SqsEvent, prices: Prices) -> SqsBatchResponse {
    let mut response = SqsBatchResponse::default();
    for message in event.records {
        let (id, body) = (message.message_id, message.body.unwrap_or_default());
        let receiving = receive_message(store, &body, prices.of(Product::Document));
        if let Err(error) = Box::pin(receiving).await {
            tracing::error!(message_id = id, %error, "the event was not dealt with");
            response.add_failure(id.unwrap_or_default());
        }
    }
    response
}

async fn receive_message(store: &Store, body: &str, price: Credits) -> JobResult<()> {
    let foreign = || JobError::Work("the message is no event of this bucket".into());
    for object in store.inbox_objects(body).ok_or_else(foreign)? {
        let refusal = match object.address() {
            _ if object.key.ends_with('/') => InboxResult::skipped(&object, FOLDER),
            Some((workspace, name)) if store.is_open(workspace).await? => {
                until_current(|| receive(store, workspace, name, &object, price)).await?;
                continue;
            }
            _ => InboxResult::failed(&object, NO_WORKSPACE),
        };
        // Nothing is stored for these. If sending fails, the event comes again and ends the same way.
        store.send_result(&refusal).await?;
    }
    Ok(())
}

async fn receive(
    store: &Store,
    workspace: WorkspaceId,
    name: &str,
    object: &InboxObject,
    price: Credits,
) -> JobResult<()> {
    let Some(arrival) = store.arrival(workspace, object).await? else { return Ok(()) };
    let copy = match arrival.is_late {
        true => Err(InboxResult::skipped(object, REPLACED)),
        false => Box::pin(copy_if_new(store, workspace, name, object)).await?,
    };
    Ok(match copy {
        Ok(original) => store.accept_arrival(arrival, object, &original, price).await,
        Err(result) => store.decline_arrival(arrival, result).await,
    }?)
}

/// The object as an original, or else the result that says why it becomes none.
async fn copy_if_new(
    store: &Store,
    workspace: WorkspaceId,
    name: &str,
    object: &InboxObject,
) -> JobResult<Result<Original, InboxResult>> {
    let fits = limits::check_size(object.size, limits::FILE_BYTES);
    let name = match fits.and_then(|()| FileName::new(name)) {
        Ok(name) => name,
        Err(problem) => return Ok(Err(InboxResult::failed(object, &problem.detail))),
    };
    let bytes = match store.read_inbox_object(object).await? {
        InboxContent::Read(bytes) => bytes,
        InboxContent::Gone => return Ok(Err(InboxResult::skipped(object, REPLACED))),
        InboxContent::Locked => return Ok(Err(InboxResult::failed(object, LOCKED))),
    };
    // Not `compute`, whose error type would link the search engine into this small function.
    let hashing = tokio::task::spawn_blocking(move || (Digest::of(&bytes), bytes));
    let (sha256, bytes) = hashing.await.map_err(|error| JobError::Work(error.to_string()))?;
    let intent = Intent { feeds: true, yes: false };
    if let Some(document) = store.unchanged_version(workspace, &name, sha256, intent).await? {
        return Ok(Err(InboxResult::skipped(object, UNCHANGED).about(document)));
    }
    Ok(Ok(store.put_original_from(Supplier::Inbox, workspace, name, bytes, sha256).await?))
}
