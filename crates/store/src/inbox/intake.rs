//! Turns an event into a job or a refusal, once however often and late it comes.

use aws_lambda_events::sqs::{SqsBatchResponse, SqsEvent};
use senn_core::agent::Supplier;
use senn_core::{Credits, Digest, FileName, ModelTokens, Prices, Product, WorkspaceId, limits};

use super::arrivals::Turn;
use super::event::InboxObject;
use super::notices::InboxResult;
use super::objects::Content;
use crate::aws::Item;
use crate::backoff::until_fresh;
use crate::key::Kind;
use crate::{
    Charge, Intent, Original, Payer, Queue, Result, Settlement, Store, StoreError, Transaction,
};

const FOLDER: &str = "This object only marks a folder.";
const NO_WORKSPACE: &str = "This key names no workspace. Put files under inbox/WORKSPACE_ID/, \
                            with an id that `senn workspace list` shows.";
const REPLACED: &str = "This object was replaced or deleted before it was read.";
const UNCHANGED: &str = "The file's newest version has the same bytes.";
const LOCKED: &str = "Senn may not read this object. Put it again, with the bucket's own \
                      encryption and in a storage class that needs no restoring.";

impl Store {
    /// Works on one batch of the inbox's queue, and reports the messages that must come again.
    pub async fn work_on_inbox(&self, event: SqsEvent, prices: Prices) -> SqsBatchResponse {
        let mut response = SqsBatchResponse::default();
        for message in event.records {
            let (id, body) = (message.message_id, message.body.unwrap_or_default());
            let receiving = self.receive_message(&body, prices.of(Product::Document));
            if let Err(error) = Box::pin(receiving).await {
                tracing::error!(message_id = id, %error, "the event was not dealt with");
                response.add_failure(id.unwrap_or_default());
            }
        }
        response
    }

    async fn receive_message(&self, body: &str, price: Credits) -> Result<()> {
        let foreign = || StoreError::Broken("the message is no event of this bucket".into());
        for object in InboxObject::all_in(body, self.bucket()).ok_or_else(foreign)? {
            self.receive(&object, price).await?;
        }
        Ok(())
    }

    async fn receive(&self, object: &InboxObject, price: Credits) -> Result<()> {
        // These two would end alike if they came again, so the queue's message is outbox enough.
        if object.key.ends_with('/') {
            return self.send_result(&InboxResult::skipped(object, FOLDER)).await;
        }
        match object.address() {
            Some((workspace, name)) if self.open_workspace(workspace).await?.is_some() => {
                until_fresh(|| self.try_receive(workspace, name, object, price)).await
            }
            _ => self.send_result(&InboxResult::failed(object, NO_WORKSPACE)).await,
        }
    }

    async fn try_receive(
        &self,
        workspace: WorkspaceId,
        name: &str,
        object: &InboxObject,
        price: Credits,
    ) -> Result<()> {
        let mut transaction = self.transaction();
        let copy = match self.note_arrival(&mut transaction, workspace, object).await? {
            Turn::Duplicate => return Ok(()),
            Turn::Late => Err(InboxResult::skipped(object, REPLACED)),
            Turn::Newest => Box::pin(self.copy_if_new(workspace, name, object)).await?,
        };
        let notice = match copy {
            Ok(original) => return self.accept(transaction, &original, object, price).await,
            Err(result) => self.notice(workspace, self.new_id(), result),
        };
        transaction.create(&notice)?;
        self.commit(&transaction).await?;
        self.try_to_send_notice(notice.key()).await;
        Ok(())
    }

    /// The object as an original, or else how it ends.
    async fn copy_if_new(
        &self,
        workspace: WorkspaceId,
        name: &str,
        object: &InboxObject,
    ) -> Result<Result<Original, InboxResult>> {
        let fits = limits::check_size(object.size, limits::FILE_BYTES);
        let name = match fits.and_then(|()| FileName::new(name)) {
            Ok(name) => name,
            Err(problem) => return Ok(Err(InboxResult::failed(object, &problem.detail))),
        };
        let bytes = match self.read_inbox_object(object).await? {
            Content::Read(bytes) => bytes,
            Content::Gone => return Ok(Err(InboxResult::skipped(object, REPLACED))),
            Content::Locked => return Ok(Err(InboxResult::failed(object, LOCKED))),
        };
        let hashing = tokio::task::spawn_blocking(move || (Digest::of(&bytes), bytes));
        let (sha256, bytes) = hashing.await.map_err(|e| StoreError::Broken(e.to_string()))?;
        let intent = Intent { feeds: true, yes: false };
        if let Some(document) = self.unchanged_version(workspace, &name, sha256, intent).await? {
            return Ok(Err(InboxResult::skipped(object, UNCHANGED).about(document)));
        }
        self.put_original_from(Supplier::Inbox, workspace, name, bytes, sha256).await.map(Ok)
    }

    async fn accept(
        &self,
        mut transaction: Transaction,
        original: &Original,
        object: &InboxObject,
        credits: Credits,
    ) -> Result<()> {
        let payer = Payer { workspace: original.workspace, token: None, capped: false };
        let charge = Charge { payer, product: Product::Document, credits };
        let plan = self.plan_acceptance(original, charge).await?;
        let plan = plan.ok_or(StoreError::Broken("the inbox was taken for an agent".into()))?;
        let result = InboxResult::awaiting(object, plan.reply.document_id);
        transaction.create(&self.notice(payer.workspace, original.object, result))?;
        transaction.append(plan.effects);
        if self.settle(charge, ModelTokens::default(), None, "", transaction).await?
            != Settlement::Paid
        {
            return Err(StoreError::Stale(Kind::Arrival));
        }
        self.announce(Queue::Training, plan.ticket).await;
        Ok(())
    }
}
