//! Documents in a backup. Its index is left out: a restore builds that from the originals.

use futures_util::{StreamExt, TryStreamExt};
use senn_core::agent::{Document, Step};
use senn_core::owner::{FileKind, Saved, Supply};
use senn_core::{Credits, Digest, ModelTokens, Product, WorkspaceId};

use super::DocumentRecord;
use super::acceptance::MOST_PENDING_VERSIONS;
use super::file::{File, Version};
use super::record::Text;
use crate::backoff::until_fresh;
use crate::backup::{BackupEntry, FoundFile, Items};
use crate::jobs::Job;
use crate::key::Kind;
use crate::{
    Charge, EntryKind, Flaw, Payer, Queue, Result, Store, StoreError, Task, Ticket, Uploaded,
};

impl Store {
    pub(crate) fn saved_documents(&self, workspace: WorkspaceId, after: Option<String>) -> Items {
        self.partition(Kind::Document.partition(workspace), after, None).map_ok(found).boxed()
    }

    /// Stores a document of a backup under its own id, unless that is there, with those of its
    /// original and its text that were saved. One that was on its way is ingested again. `price` is
    /// charged with it.
    pub async fn restore_document(
        &self,
        workspace: WorkspaceId,
        document: Document,
        sha256: Digest,
        mut supply: Supply,
        [original, text]: [Option<&Uploaded>; 2],
        price: Credits,
    ) -> Result<()> {
        if !supply.sheets.is_empty() {
            let head = self.records_head(workspace).await?;
            // If the backup could not save what it fed, its next upload feeds that again.
            supply
                .report
                .take_if(|_| supply.sheets.iter().any(|it| head.object(it.feeds).is_none()));
        }
        let mut record = DocumentRecord {
            document,
            sha256,
            supply,
            has_no_original: original.is_none(),
            refeed: None,
            workspace,
            // Deleting a document refunds its job, so a backup does not get to name one.
            job: self.new_id(),
            original: original.map_or_else(|| self.new_id(), |original| original.key.id),
            text: text.map(|text| Text { object: text.key.id, bytes: text.size() }),
        };
        if !record.document.processing_step.is_final() {
            record.document.processing_step = Step::Queued;
        }
        let files: Vec<_> = original.into_iter().chain(text).collect();
        for ticket in
            until_fresh(|| self.try_restore_document(record.clone(), &files, price)).await?
        {
            self.announce(Queue::Training, ticket).await;
        }
        Ok(())
    }

    /// Returns the jobs that it has created.
    async fn try_restore_document(
        &self,
        mut record: DocumentRecord,
        files: &[&Uploaded],
        price: Credits,
    ) -> Result<Vec<Ticket>> {
        let (workspace, id, mut tickets) = (record.workspace, record.document.id, Vec::new());
        if self.stored_document(workspace, id).await?.is_some() {
            return Ok(tickets);
        }
        let mut transaction = self.transaction();
        let mut versions = self.file(workspace, &record.document.file_name).await?;
        let (file, is_queued) = (&mut versions.file, !record.document.processing_step.is_final());
        let before = file.live;
        if record.document.searchable || is_queued {
            self.line_up(file, &record).await?;
        }
        if record.document.searchable {
            file.promote(id);
        }
        file.versions = file.versions.max(record.document.version);
        record.document.searchable = file.is_live(id);

        if record.document.searchable && (before.is_some() || !record.supply.sheets.is_empty()) {
            let mut index = self.head_to_change(workspace).await?;
            // A backup can hold two searchable versions, if one replaced the other while it was made.
            if let Some(before) = before {
                self.retire_version(&mut transaction, &mut index.head, before.document).await?;
            }
            if !index.head.has_room_for(&record.supply.sheets, None) {
                return Err(StoreError::Broken("a backup has too many sheets that feed".into()));
            }
            index.head.set_gate(id, &record.supply.sheets);
            tickets.extend(self.write_head(&mut transaction, index)?);
        }
        let payer = Payer { workspace, token: None, capped: false };
        let charge = (price > Credits(0)).then_some(Charge {
            payer,
            product: Product::Document,
            credits: price,
        });
        if let Some(charge) = charge {
            transaction.create(&self.new_entry(
                EntryKind::Charge,
                charge,
                ModelTokens::default(),
            ))?;
        }
        if is_queued {
            let ticket = Ticket { workspace, job: record.job };
            let task = Task::Training { document: id };
            transaction.create(&Job::new(ticket, task, charge, self.now()))?;
            tickets.push(ticket);
        }
        record.create(&mut transaction)?;
        versions.write(&mut transaction)?;
        files.iter().try_for_each(|file| file.keep(&mut transaction))?;
        self.commit(&transaction).await.map(|()| tickets)
    }

    /// Puts a version among those that wait, unless a newer one is live. Versions come in the order
    /// of their ids, which can differ from their own.
    async fn line_up(&self, file: &mut File, record: &DocumentRecord) -> Result<()> {
        let Document { id, version, supplied_by, .. } = record.document;
        if file.pending.len() >= MOST_PENDING_VERSIONS {
            return Err(StoreError::Unavailable("a file has too many versions waiting".into()));
        }
        let mut newer = 0;
        let others: Vec<_> = file.live.iter().chain(&file.pending).rev().copied().collect();
        for other in others {
            match self.document(record.workspace, other.document).await? {
                Some(other) if other.document.version > version => newer += 1,
                _ => break,
            }
        }
        if let Some(position) = file.pending.len().checked_sub(newer) {
            let version = Version { document: id, supplier: supplied_by, sha256: record.sha256 };
            file.pending.insert(position, version);
        }
        Ok(())
    }
}

fn found(mut record: DocumentRecord) -> BackupEntry {
    if record.refeed.is_some() {
        // Its next upload then feeds it.
        record.supply.report = None;
    }
    let Document { id, size, processing_step, .. } = record.document;
    // Another hash is what some documents fail for.
    let sha256 = (processing_step == Step::Ready).then_some(record.sha256);
    let original =
        FoundFile { kind: FileKind::Original, key: record.original(), bytes: size, sha256 };
    let text = record.text_key().zip(record.text_bytes());
    let text =
        text.map(|(key, bytes)| FoundFile { kind: FileKind::Text, key, bytes, sha256: None });
    let has_original = !record.has_no_original;
    let files = has_original.then_some(original).into_iter().chain(text).collect();
    let flaw = || Flaw::Document {
        document: record.document.clone().into(),
        has_original,
        has_text: false,
    };
    let flaws = Vec::from_iter(record.lacks_text().then(flaw));
    let DocumentRecord { document, sha256, supply, has_no_original, .. } = record;
    let saved = Saved::Document { document, sha256, supply, has_no_original };
    BackupEntry { flaws, ..BackupEntry::with_files(id, saved, files) }
}
