//! Which documents feed the collections.
//!
//! The index's head lists them, since every question needs two things of that list: a sheet that
//! feeds may be read only with its collection's scope, and no animal counts as free while a journal
//! could not be read.

use futures_util::try_join;
use senn_core::agent::Step;
use senn_core::owner::{Change, FedSheet, Feeding, Supply, UnreadJournal};
use senn_core::{DocumentId, FileName, WorkspaceId, limits, withdrawal};
use serde::{Deserialize, Serialize};

use super::record::Refeed;
use super::{DocumentRecord, Gate, Head};
use crate::aws::Stored;
use crate::backoff::{until_fresh, while_leased};
use crate::jobs::Job;
use crate::records::Staged;
use crate::{Alteration, Lease, Queue, Result, Store, StoreError, Task, Ticket, Transaction};

/// Keeps the head small. Leaving further ones out is safe, as one already makes every release uncertain.
const MOST_UNREAD_JOURNALS: usize = 50;

/// What the owner wants of a file's tables.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Intent {
    /// That they feed the collections.
    pub feeds: bool,
    /// Even if that removes or departs more than a fifth of one.
    pub yes: bool,
}

/// What a worker has made of a document's tables.
#[derive(Clone, Debug, Default)]
pub struct Fed {
    /// Its sheets that feed a collection.
    pub sheets: Vec<FedSheet>,
    /// What each table has become.
    pub report: Feeding,
    /// Whether a journal among them has rows that could not be read.
    pub has_unread_treatments: bool,
}

impl Intent {
    pub(super) fn supply(self) -> Supply {
        Supply { feeds: self.feeds, yes: self.yes, ..Supply::default() }
    }

    fn of(supply: &Supply) -> Self {
        Self { feeds: supply.feeds, yes: supply.yes }
    }

    /// Whether a ready document's tables have not yet become what this wants.
    fn is_new_for(self, record: &DocumentRecord) -> bool {
        let Supply { feeds, report, .. } = &record.supply;
        match (&record.refeed, report) {
            (Some(Refeed::Running(_)), _) => self != Self::of(&record.supply),
            (Some(Refeed::Failed(_)), _) => true,
            (None, None) => self.feeds || *feeds,
            (None, Some(report)) => {
                (self.feeds != *feeds && !report.tables.is_empty())
                    || (self.yes && report.needs_confirmation.is_some())
            }
        }
    }
}

impl Head {
    /// Whether `more` sheets may feed, in the place of those of `replaced`.
    pub fn has_room_for(&self, more: &[FedSheet], replaced: Option<DocumentId>) -> bool {
        let others = self.gates.iter().filter(|gate| Some(gate.document) != replaced);
        more.is_empty()
            || others.map(|gate| gate.sheets.len()).sum::<usize>() + more.len()
                <= limits::FEEDING_SHEETS
    }

    pub(super) fn has_journal(&self, document: DocumentId) -> bool {
        self.gates
            .iter()
            .any(|gate| gate.document == document && gate.sheets.iter().any(|it| it.is_journal))
    }

    pub(super) fn set_gate(&mut self, document: DocumentId, sheets: &[FedSheet]) {
        self.gates.retain(|gate| gate.document != document);
        self.gates.extend((!sheets.is_empty()).then(|| Gate { document, sheets: sheets.to_vec() }));
    }

    /// Forgets that a file is unread, and says whether it was known to be a journal.
    pub(super) fn take_unread(&mut self, file_name: &FileName) -> bool {
        let mut taken = self.unread_journals.extract_if(.., |it| it.file_name == *file_name);
        taken.next().is_some_and(|it| it.was_journal)
    }

    /// Notes that a file's newest version could not be read, if it is a journal. Says whether it is.
    pub(super) fn note_failure(&mut self, file_name: &FileName, live: Option<DocumentId>) -> bool {
        let was_journal =
            self.take_unread(file_name) || live.is_some_and(|live| self.has_journal(live));
        let is_journal = was_journal || withdrawal::names_journal(file_name.as_str());
        if is_journal {
            self.note_unread(file_name, was_journal);
        }
        is_journal
    }

    /// Makes `fed` what `record` supplies. `was_journal` is about the file until now.
    pub(super) fn note_feed(
        &mut self,
        record: &mut DocumentRecord,
        fed: &Fed,
        change: Option<&Change>,
        was_journal: bool,
    ) {
        let (id, file_name) = (record.document.id, &record.document.file_name);
        let was_journal = self.take_unread(file_name) || was_journal;
        self.set_gate(id, &fed.sheets);
        if fed.has_unread_treatments
            || (was_journal && record.supply.feeds && !self.has_journal(id))
        {
            self.note_unread(file_name, true);
        }
        let report = Feeding { change_id: change.map(|change| change.id), ..fed.report.clone() };
        (record.supply.sheets, record.supply.report) = (fed.sheets.clone(), Some(report));
    }

    fn note_unread(&mut self, file_name: &FileName, was_journal: bool) {
        if self.unread_journals.len() < MOST_UNREAD_JOURNALS {
            self.unread_journals.push(UnreadJournal { file_name: file_name.clone(), was_journal });
        }
    }
}

impl Store {
    /// Sees to it that a document's tables become what `intent` wants, at no charge. Says whether it
    /// can: one that is on its way under another intent, or has lost its original, needs a new version.
    pub(crate) async fn feed_as(
        &self,
        workspace: WorkspaceId,
        id: DocumentId,
        intent: Intent,
    ) -> Result<bool> {
        until_fresh(|| async {
            let read = self.stored_document(workspace, id).await?;
            let Some(read) = read.filter(|read| !read.has_no_original) else { return Ok(false) };
            if read.document.processing_step != Step::Ready {
                return Ok(read.supply.feeds == intent.feeds && read.supply.yes >= intent.yes);
            }
            if !intent.is_new_for(&read) {
                return Ok(true);
            }
            self.announce(Queue::Training, self.store_feed(&read, intent).await?).await;
            Ok(true)
        })
        .await
    }

    /// Stores a job that feeds a document as it was last fed, unless that was undone.
    pub(crate) async fn plan_feed_again(
        &self,
        workspace: WorkspaceId,
        id: DocumentId,
    ) -> Result<Option<Ticket>> {
        until_fresh(|| async {
            let read = self.stored_document(workspace, id).await?;
            let Some(read) = read.filter(|read| read.supply.report.is_some()) else {
                return Ok(None);
            };
            self.store_feed(&read, Intent::of(&read.supply)).await.map(Some)
        })
        .await
    }

    async fn store_feed(&self, read: &Stored<DocumentRecord>, intent: Intent) -> Result<Ticket> {
        let (ticket, mut record) =
            (Ticket { workspace: read.workspace, job: self.new_id() }, read.value.clone());
        (record.supply.feeds, record.supply.yes) = (intent.feeds, intent.yes);
        record.refeed = Some(Refeed::Running(ticket.job));
        let (mut transaction, task) =
            (self.transaction(), Task::Feed { document: read.document.id });
        transaction.write(Some(read), &record)?;
        read.call_off_feed(&mut transaction)?;
        transaction.create(&Job::new(ticket, task, None, self.now()))?;
        self.commit(&transaction).await.map(|()| ticket)
    }

    /// One transaction alters the records, stores what a document now feeds and ends the job. Without
    /// `fed`, for a version that has been replaced meanwhile, it only ends the job.
    pub async fn finish_feed(
        &self,
        lease: &Lease,
        id: DocumentId,
        fed: Option<&Fed>,
        alteration: Option<&Alteration>,
    ) -> Result<()> {
        let staged = self.stage_any(alteration).await?;
        while_leased(|| async {
            let mut transaction = self.transaction();
            transaction.remove(&lease.0)?;
            match fed {
                Some(fed) => {
                    self.change_feed(
                        &mut transaction,
                        lease.workspace(),
                        id,
                        fed,
                        staged.as_ref(),
                        false,
                    )
                    .await?
                }
                None => self.end_feed(&mut transaction, lease.workspace(), id, None).await?,
            }
            self.commit(&transaction).await
        })
        .await
    }

    /// Lets a searchable document feed under a mapping that the owner has corrected.
    pub(crate) async fn feed_anew(
        &self,
        transaction: &mut Transaction,
        workspace: WorkspaceId,
        id: DocumentId,
        fed: &Fed,
        staged: Option<&Staged<'_>>,
    ) -> Result<()> {
        self.change_feed(transaction, workspace, id, fed, staged, true).await
    }

    async fn change_feed(
        &self,
        transaction: &mut Transaction,
        workspace: WorkspaceId,
        id: DocumentId,
        fed: &Fed,
        staged: Option<&Staged<'_>>,
        is_remap: bool,
    ) -> Result<()> {
        let (read, mut index) =
            try_join!(self.stored_document(workspace, id), self.head_to_change(workspace))?;
        let read = read.filter(|read| read.document.searchable).ok_or(StoreError::Outdated)?;
        if !index.head.has_room_for(&fed.sheets, Some(id)) {
            return Err(StoreError::Outdated);
        }
        let change = match staged {
            Some(staged) => self.switch_to(transaction, staged).await?,
            None => None,
        };
        let mut record = DocumentRecord { refeed: None, ..read.value.clone() };
        if is_remap {
            record.supply.feeds = true;
            read.call_off_feed(transaction)?;
        }
        // If a newer version of the file could not be read, feeding this one leaves it unread.
        let failed = index.head.unread_journals.clone();
        let was_journal = index.head.has_journal(id);
        index.head.note_feed(&mut record, fed, change.as_ref(), was_journal);
        if self.file(workspace, &record.document.file_name).await?.file.versions
            > record.document.version
        {
            index.head.unread_journals = failed;
        }
        transaction.write(Some(&read), &record)?;
        transaction.write(index.read.as_ref(), &index.head)
    }

    pub(crate) async fn fail_feed(
        &self,
        transaction: &mut Transaction,
        workspace: WorkspaceId,
        id: DocumentId,
        reason: &str,
    ) -> Result<()> {
        self.end_feed(transaction, workspace, id, Some(Refeed::Failed(reason.into()))).await
    }

    async fn end_feed(
        &self,
        transaction: &mut Transaction,
        workspace: WorkspaceId,
        id: DocumentId,
        refeed: Option<Refeed>,
    ) -> Result<()> {
        let read = self.leased_document(workspace, id).await?;
        transaction.write(Some(&read), &DocumentRecord { refeed, ..read.value.clone() })
    }

    /// After an undo, uploading the same file again feeds it again.
    pub(crate) async fn forget_feeding(
        &self,
        transaction: &mut Transaction,
        workspace: WorkspaceId,
        id: DocumentId,
    ) -> Result<()> {
        let Some(read) = self.stored_document(workspace, id).await? else { return Ok(()) };
        let mut record = read.value.clone();
        record.supply.report = None;
        transaction.write(Some(&read), &record)
    }

    pub(crate) async fn forget_unread_journal(
        &self,
        workspace: WorkspaceId,
        file_name: &FileName,
    ) -> Result<()> {
        until_fresh(|| async {
            let mut index = self.head_to_change(workspace).await?;
            if index.head.take_unread(file_name) {
                self.write(index.read.as_ref(), index.head).await?;
            }
            Ok(())
        })
        .await
    }

    /// Notes the unread journals of a backup.
    pub async fn restore_unread_journals(
        &self,
        workspace: WorkspaceId,
        journals: &[UnreadJournal],
    ) -> Result<()> {
        until_fresh(|| async {
            let mut index = self.head_to_change(workspace).await?;
            for UnreadJournal { file_name, was_journal } in journals {
                index.head.take_unread(file_name);
                index.head.note_unread(file_name, *was_journal);
            }
            self.write(index.read.as_ref(), index.head).await.map(drop)
        })
        .await
    }
}

impl DocumentRecord {
    pub(super) fn call_off_feed(&self, transaction: &mut Transaction) -> Result<()> {
        let Some(Refeed::Running(job)) = self.refeed else { return Ok(()) };
        transaction.remove_if_any(&Ticket { workspace: self.workspace, job }.key())
    }
}
