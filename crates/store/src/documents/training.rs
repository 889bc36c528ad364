//! The writes of the training worker. Each holds only while its lease does.

use bytes::Bytes;
use futures_util::try_join;
use senn_core::agent::{About, Step};
use senn_core::{Credits, DocumentId, ModelTokens, Product, WorkspaceId, limits};

use super::record::Text;
use super::{DocumentRecord, Fed, Head, SegmentRef};
use crate::aws::{Folder, Stored};
use crate::backoff::while_leased;
use crate::jobs::Reservation;
use crate::key::Kind;
use crate::{
    Alteration, Charge, Lease, Payer, Result, Store, StoreError, Ticket, Transaction, records,
};

/// Reached only while a merge is stuck. It keeps the head under DynamoDB's 400 KB.
const MOST_HEAD_ENTRIES: usize = 1500;

/// What came of publishing a document.
#[derive(Debug)]
pub enum Publication {
    /// It is ready, and the index may now want this merge.
    Ready(Option<Ticket>),
    /// The index has no room for it, and nothing was changed.
    IndexFull,
}

/// What was read of a file.
#[derive(Clone, Debug, Default)]
pub struct Readable {
    /// Its Markdown.
    pub text: Bytes,
    /// What it says of itself.
    pub about: About,
    /// What was not read.
    pub warnings: Vec<String>,
}

/// A document's text and segment, stored and not yet referred to.
struct Staged<'a> {
    readable: &'a Readable,
    fed: Option<&'a Fed>,
    alteration: Option<records::Staged<'a>>,
    text: Text,
    segment: SegmentRef,
    text_reservation: Reservation,
    segment_reservation: Reservation,
}

impl Store {
    /// Shows a leased document as being at `step`, and returns it.
    pub async fn advance(
        &self,
        lease: &Lease,
        id: DocumentId,
        step: Step,
    ) -> Result<DocumentRecord> {
        let read = self.leased_document(lease.workspace(), id).await?;
        let record = read.changed(self.now(), |document| document.processing_step = step);
        let mut transaction = self.transaction();
        transaction.require_unchanged(&lease.0)?;
        transaction.write(Some(&read), &record)?;
        self.commit(&transaction).await.map(|()| record)
    }

    /// Adds what a model has spent on a job's pictures to the ledger, at no charge.
    pub async fn note_recognition(&self, lease: &Lease, tokens: ModelTokens) -> Result<()> {
        if tokens == ModelTokens::default() {
            return Ok(());
        }
        let payer = Payer { workspace: lease.workspace(), token: None, capped: false };
        let free = Charge { payer, product: Product::Document, credits: Credits(0) };
        let mut transaction = self.transaction();
        transaction.require_unchanged(&lease.0)?;
        self.note_model_use(&mut transaction, lease.0.charge.unwrap_or(free), tokens)?;
        self.commit(&transaction).await
    }

    /// Stores a document's text and segment. Then one transaction adds the segment, marks the
    /// document ready, retires the version before it, alters the records and ends the job.
    pub async fn publish(
        &self,
        lease: &Lease,
        id: DocumentId,
        readable: &Readable,
        segment: Bytes,
        fed: Option<&Fed>,
        alteration: Option<&Alteration>,
    ) -> Result<Publication> {
        let text = readable.text.clone();
        let workspace = lease.workspace();
        let text_key = Folder::Texts.key(workspace, self.new_id());
        let segment_key = Folder::Segments.key(workspace, self.new_id());
        let (text_reservation, segment_reservation, alteration) = try_join!(
            self.reserve(text_key),
            self.reserve(segment_key),
            self.stage_any(alteration)
        )?;
        let bytes = segment.len() as u64;
        let staged = Staged {
            readable,
            fed,
            alteration,
            text: Text { object: text_key.id, bytes: text.len() as u64 },
            segment: SegmentRef {
                object: segment_key.id,
                front: None,
                bytes,
                documents: 1,
                first: id,
                last: id,
            },
            text_reservation,
            segment_reservation,
        };
        let (read, (), ()) = try_join!(
            self.leased_document(workspace, id),
            self.put_object(text_key, text),
            self.put_object(segment_key, segment),
        )?;
        while_leased(|| self.try_publish(lease, &read, &staged)).await
    }

    async fn try_publish(
        &self,
        lease: &Lease,
        read: &Stored<DocumentRecord>,
        staged: &Staged<'_>,
    ) -> Result<Publication> {
        let (workspace, id, now) = (lease.workspace(), read.document.id, self.now());
        let (mut versions, mut index) = try_join!(
            self.file(workspace, &read.document.file_name),
            self.head_to_change(workspace)
        )?;
        let before = versions.file.live;
        versions.file.promote(id);
        let searchable = versions.file.is_live(id);
        let mut ready = read.changed(now, |document| {
            (document.processing_step, document.searchable) = (Step::Ready, searchable);
            (document.about, document.warnings) =
                (staged.readable.about.clone(), staged.readable.warnings.clone());
        });
        ready.text = Some(staged.text);

        let mut transaction = self.transaction();
        transaction.remove(&lease.0)?;

        staged.text_reservation.keep(&mut transaction)?;
        if !searchable {
            // A newer version is ready already, so this one is kept to be read, and never indexed.
            ready.supply.sheets = staged.fed.map(|fed| fed.sheets.clone()).unwrap_or_default();
            transaction.write(Some(read), &ready)?;
            return self.commit(&transaction).await.map(|()| Publication::Ready(None));
        }
        let was_journal = before.is_some_and(|before| index.head.has_journal(before.document));

        if let Some(before) = before {
            self.retire_version(&mut transaction, &mut index.head, before.document).await?;
        }
        let head = &mut index.head;
        if let Some(fed) = staged.fed {
            let change = match &staged.alteration {
                _ if !head.has_room_for(&fed.sheets, None) => return Err(StoreError::Outdated),
                Some(alteration) => self.switch_to(&mut transaction, alteration).await?,
                None => None,
            };
            head.note_feed(&mut ready, fed, change.as_ref(), was_journal);
        }
        transaction.write(Some(read), &ready)?;
        head.segments.push(staged.segment);
        if head.segments.iter().map(|segment| segment.bytes).sum::<u64>() > limits::INDEX_BYTES {
            return Ok(Publication::IndexFull);
        }
        if head.segments.len() + head.retired.len() > MOST_HEAD_ENTRIES && head.merge_job.is_some()
        {
            return Err(StoreError::Unavailable("the index is waiting for a merge".into()));
        }
        staged.segment_reservation.keep(&mut transaction)?;
        versions.write(&mut transaction)?;
        let merge = self.write_head(&mut transaction, index)?;
        self.commit(&transaction).await.map(|()| Publication::Ready(merge))
    }

    /// Stops a version that a newer one replaces from being found.
    pub(super) async fn retire_version(
        &self,
        transaction: &mut Transaction,
        head: &mut Head,
        id: DocumentId,
    ) -> Result<()> {
        let older = self.stored_document(head.workspace(), id).await?;
        let older = older.ok_or(StoreError::Stale(Kind::File))?;
        let retired = older.changed(self.now(), |document| document.searchable = false);
        transaction.write(Some(&older), &retired)?;
        if let Some(dropped) = head.retire(id, false) {
            self.discard(transaction, head.workspace(), &[dropped])?;
        }
        Ok(())
    }

    /// Marks a document as failed, which leaves the version before it in place.
    pub(crate) async fn fail_training(
        &self,
        transaction: &mut Transaction,
        workspace: WorkspaceId,
        id: DocumentId,
        reason: &str,
    ) -> Result<()> {
        let read = self.leased_document(workspace, id).await?;
        let failed = read.changed(self.now(), |document| {
            (document.processing_step, document.error) = (Step::Failed, Some(reason.into()));
        });
        transaction.write(Some(&read), &failed)?;
        let mut versions = self.file(workspace, &read.document.file_name).await?;
        let is_awaited = versions.file.pending.iter().any(|version| version.document == id);
        versions.file.forget(id);
        if is_awaited && read.supply.feeds {
            let (mut index, live) = (self.head_to_change(workspace).await?, versions.file.live);
            if index.head.note_failure(&read.document.file_name, live.map(|live| live.document)) {
                transaction.write(index.read.as_ref(), &index.head)?;
            }
        }
        versions.write(transaction)
    }

    /// Gives a ready document a better reading, unless it has been deleted.
    pub async fn revise(&self, lease: &Lease, id: DocumentId, readable: &Readable) -> Result<()> {
        let (workspace, bytes) = (lease.workspace(), readable.text.len() as u64);
        let key = Folder::Texts.key(workspace, self.new_id());
        let reservation = self.reserve(key).await?;
        self.put_object(key, readable.text.clone()).await?;
        while_leased(|| async {
            let Some(read) = self.stored_document(workspace, id).await? else { return Ok(()) };
            // The file is the same, so it keeps its time.
            let mut revised = read.changed(read.document.updated_at, |document| {
                (document.about, document.warnings) =
                    (readable.about.clone(), readable.warnings.clone());
            });
            revised.text = Some(Text { object: key.id, bytes });
            let mut transaction = self.transaction();
            transaction.require_unchanged(&lease.0)?;
            transaction.write(Some(&read), &revised)?;
            reservation.keep(&mut transaction)?;
            self.discard(&mut transaction, workspace, read.text_key().as_slice())?;
            self.commit(&transaction).await
        })
        .await
    }

    /// A document is deleted together with its job, so if it is missing, the lease is lost.
    pub(super) async fn leased_document(
        &self,
        workspace: WorkspaceId,
        id: DocumentId,
    ) -> Result<Stored<DocumentRecord>> {
        self.stored_document(workspace, id).await?.ok_or(StoreError::Stale(Kind::Job))
    }
}
