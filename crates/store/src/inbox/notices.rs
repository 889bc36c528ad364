//! The outbox of the results queue.
//!
//! The transaction that deals with an event writes a notice, which stays in the due index until its
//! message is sent. An accepted object's notice is held back while its document is on its way, and
//! reads the outcome from that document. So the code that ends a job, deletes a document or erases a
//! workspace needs no knowledge of notices.

use senn_core::agent::{Step, Supplier};
use senn_core::{DocumentId, ObjectId, Time, WorkspaceId, messages};
use serde::{Deserialize, Serialize};

use super::event::{InboxObject, Sequencer};
use crate::aws::Item;
use crate::jobs::DELIVERY_TIME;
use crate::key::{DUE_SHARDS, Due, Key, Kind};
use crate::{DocumentRecord, Queue, Result, Store, StoreError};

/// How an object has ended.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    Ready,
    Failed,
    Skipped,
}

/// The body of a message on the results queue.
#[derive(Clone, Serialize, Deserialize)]
pub struct InboxResult {
    key: String,
    sequencer: Sequencer,
    document_id: Option<DocumentId>,
    /// None while its document is on its way.
    processing_step: Option<Ending>,
    error: Option<String>,
}

impl InboxResult {
    pub(super) fn awaiting(object: &InboxObject, document: DocumentId) -> Self {
        Self::open(object).about(document)
    }

    /// The object cannot become a document.
    pub fn failed(object: &InboxObject, reason: &str) -> Self {
        Self::open(object).ended(Ending::Failed, Some(reason.into()))
    }

    /// The object need not become one.
    pub fn skipped(object: &InboxObject, reason: &str) -> Self {
        Self::open(object).ended(Ending::Skipped, Some(reason.into()))
    }

    /// The same, naming the document that it concerns.
    pub fn about(self, document: DocumentId) -> Self {
        Self { document_id: Some(document), ..self }
    }

    fn open(object: &InboxObject) -> Self {
        let (key, sequencer) = (object.key.clone(), object.sequencer.clone());
        Self { key, sequencer, document_id: None, processing_step: None, error: None }
    }

    fn ended(self, ending: Ending, error: Option<String>) -> Self {
        Self { processing_step: Some(ending), error, ..self }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Notice {
    workspace: WorkspaceId,
    /// For an accepted object, the id of its document's original.
    id: ObjectId,
    result: InboxResult,
    due_at: Time,
}

impl Item for Notice {
    fn key(&self) -> Key {
        Kind::Notice.key(self.workspace, self.id)
    }

    fn due(&self) -> Option<Due> {
        Some(Due { shard: self.id.shard(DUE_SHARDS), at: self.due_at })
    }
}

impl Store {
    /// Sends the result of an ingest that has ended, if its file came by the inbox.
    pub async fn report_ingest(&self, record: &DocumentRecord) {
        if record.document.supplied_by == Supplier::Inbox {
            let original = record.original();
            self.try_to_send_notice(Kind::Notice.key(original.workspace, original.id)).await;
        }
    }

    pub(super) fn notice(
        &self,
        workspace: WorkspaceId,
        id: ObjectId,
        result: InboxResult,
    ) -> Notice {
        Notice { workspace, id, result, due_at: self.now() + DELIVERY_TIME }
    }

    pub(super) async fn try_to_send_notice(&self, key: Key) {
        if let Err(error) = Box::pin(self.send_notice(key)).await {
            tracing::warn!(%error, "a result is left to the sweeper");
        }
    }

    /// Sends a notice's message and removes it, unless its document is still on its way.
    pub(crate) async fn send_notice(&self, key: Key) -> Result<()> {
        let Some(notice) = self.get::<Notice>(&key).await? else { return Ok(()) };
        let Notice { workspace, mut result, .. } = notice.value;
        if let (None, Some(id)) = (result.processing_step, result.document_id) {
            let document = self.document(workspace, id).await?.map(|record| record.document);
            result = match document.map(|document| (document.processing_step, document.error)) {
                Some((Step::Ready, _)) => result.ended(Ending::Ready, None),
                Some((Step::Failed, error)) => result.ended(Ending::Failed, error),
                Some(_) => return Ok(()),
                None => result.ended(Ending::Failed, Some(messages::DELETED_BEFORE_RESULT.into())),
            };
        }
        self.send_result(&result).await?;
        self.take::<Notice>(&key, None).await.map(drop)
    }

    /// Puts `result` on the results queue.
    pub async fn send_result(&self, result: &InboxResult) -> Result<()> {
        let body = serde_json::to_string(result).map_err(|e| StoreError::Broken(e.to_string()))?;
        // Of the characters that SQS refuses, JSON leaves these two unescaped.
        let body = body.replace('\u{fffe}', "\\ufffe").replace('\u{ffff}', "\\uffff");
        let request = self.clients.sqs().send_message().message_body(body);
        request.queue_url(self.clients.resources.queue(Queue::Results)).send().await?;
        Ok(())
    }
}
