//! Documents in a backup. Its index is left out: a restore builds that from the originals.

use senn_core::agent::{Document, Step};
use senn_core::owner::{FileKind, Saved, Supply};
use senn_core::{Credits, Digest, ModelTokens, Product, WorkspaceId};

use super::DocumentRecord;
use super::acceptance::MOST_PENDING_VERSIONS;
use super::file::{File, Version};
use super::record::Text;
use crate::backoff::until_fresh;
use crate::backup::{BackupEntry, Saveable, StoredFile};
use crate::jobs::Job;
use crate::key::Kind;
use crate::{
    Charge, EntryKind, Flaw, Payer, Queue, Result, Store, StoreError, Task, Ticket, Uploaded,
};

impl Saveable for DocumentRecord {
    const KIND: Kind = Kind::Document;

    async fn save(mut self, _: Store) -> Result<Option<BackupEntry>> {
        if self.refeed.is_some() {
            // No job is restored. Without a report, uploading the file again feeds it again.
            self.supply.report = None;
        }
        let Document { size, processing_step, .. } = self.document;
        // Only a ready document's original is known to have its hash: a mismatch fails an ingest.
        let sha256 = (processing_step == Step::Ready).then_some(self.sha256);
        let has_original = !self.has_no_original;
        let original =
            StoredFile { sha256, ..StoredFile::new(FileKind::Original, self.original(), size) };
        let text = self.text_key().zip(self.text_bytes());
        let text = text.map(|(key, bytes)| StoredFile::new(FileKind::Text, key, bytes));
        let flaw = self.lacks_text().then(|| Flaw::Document {
            document: self.document.clone().into(),
            has_original,
            has_text: false,
        });
        let Self { document, sha256, supply, has_no_original, .. } = self;
        let saved = Saved::Document { document, sha256, supply, has_no_original };
        let entry =
            BackupEntry::new(saved, has_original.then_some(original).into_iter().chain(text));
        Ok(Some(BackupEntry { flaws: Vec::from_iter(flaw), ..entry }))
    }
}

impl Store {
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
            // A collection that it fed may be missing from a damaged backup. Without a report,
            // uploading the file again feeds it again.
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
            // Deleting a document cancels and refunds its job. A backup that could choose this id could
            // have some other job cancelled.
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

    /// Puts a version among those that wait, unless a newer one is live. A backup lists versions by
    /// id, and clocks can make that differ from the order of their numbers.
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
