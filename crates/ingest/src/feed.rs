//! Works out what a document's tables make of the records.

use futures_util::try_join;
use senn_core::agent::Supplier;
use senn_core::owner::{Action, Correction, Supply};
use senn_core::{Collection, DocumentId, limits, messages};
use senn_records::import::{self, Feed};
use senn_records::storage::read_farm;
use senn_store::{Alteration, DocumentRecord, Fed, JobResult, Lease, Store};
use senn_tables::FileTable;

use crate::contents::{Contents, Form};
use crate::{Parser, compute, reading, until_current};

/// A document whose tables are to feed the collections.
pub struct Feeder<'a> {
    store: &'a Store,
    lease: &'a Lease,
    record: &'a DocumentRecord,
    contents: &'a Contents,
    /// The owner's corrections before and after, if it is fed for the sake of a new one.
    pub correction: Option<[Vec<Correction>; 2]>,
}

/// Feeds a document that is ready already.
pub async fn feed_again(
    store: &Store,
    parser: &Parser,
    lease: &Lease,
    id: DocumentId,
) -> JobResult<()> {
    let Some(record) = store.document(lease.workspace(), id).await? else { return Ok(()) };
    let contents = match read_again(store, parser, lease, &record).await? {
        Ok(contents) => contents,
        Err(reason) => return Ok(store.fail(lease, &reason).await?),
    };
    until_current(|| async {
        let now = store.document(lease.workspace(), id).await?;
        let (fed, alteration) = match now.filter(|now| now.document.searchable) {
            Some(now) => Feeder::new(store, lease, &now, &contents).work_out().await?.unzip(),
            None => (None, None),
        };
        Ok(store.finish_feed(lease, id, fed.as_ref(), alteration.flatten().as_ref()).await?)
    })
    .await
}

/// The contents of a ready document, or a reason for its sender.
pub async fn read_again(
    store: &Store,
    parser: &Parser,
    lease: &Lease,
    record: &DocumentRecord,
) -> JobResult<Result<Contents, String>> {
    let original = store.read_object_if_any(record.original()).await?;
    let Some(original) = original.filter(|_| !record.has_no_original) else {
        return Ok(Err(messages::ORIGINAL_LOST.into()));
    };
    reading::contents(store, parser, lease, record, original).await
}

impl<'a> Feeder<'a> {
    pub fn new(
        store: &'a Store,
        lease: &'a Lease,
        record: &'a DocumentRecord,
        contents: &'a Contents,
    ) -> Self {
        Self { store, lease, record, contents, correction: None }
    }

    /// What each table becomes, and the records afterwards. It is none for an agent's document and
    /// for the knowledge base, which have nothing to do with them.
    pub async fn work_out(&self) -> JobResult<Option<(Fed, Option<Alteration>)>> {
        let (store, workspace, document) =
            (self.store, self.lease.workspace(), &self.record.document);
        if !matches!(document.supplied_by, Supplier::Owner | Supplier::Inbox) {
            return Ok(None);
        }
        let is_first = document.version == 1 && !document.searchable;
        if is_first && self.contents.tables.is_empty() {
            return Ok(Some((Fed::default(), None)));
        }
        let (heads, live) =
            try_join!(store.heads(workspace), store.live_version(workspace, &document.file_name))?;
        let (live_id, earlier) =
            live.map(|live| (Some(live.document.id), live.supply)).unwrap_or_default();
        let corrections =
            self.correction.as_ref().map_or(&heads.records.corrections, |[_, after]| after);
        let feed = self.propose(corrections.clone(), &earlier).await?;
        let (sheets, has_unread_treatments) = (feed.sheets(), feed.has_unread_treatments());
        if !heads.index.has_room_for(&sheets, live_id) {
            let reason = messages::too_many_sheets(limits::FEEDING_SHEETS);
            return Ok(Some((Fed { sheets: Vec::new(), ..refused(&feed, &reason) }, None)));
        }

        let touched: Vec<_> =
            sheets.iter().chain(&earlier.sheets).map(|sheet| sheet.feeds).collect();
        let is_wanted = |other| {
            (feed.withdraws && !is_first) || touched.iter().any(|it| import::needs(*it, other))
        };
        if !Collection::ALL.into_iter().any(is_wanted) {
            return Ok(Some((Fed { report: feed.describe(), ..Fed::default() }, None)));
        }
        let farm = read_farm(store, &heads.records, is_wanted).await?;
        let (now, ids, correction, document) =
            (store.now(), store.ids().clone(), self.correction.clone(), document.clone());
        let run = move || {
            let correct = |edit: &mut senn_records::Edit| {
                correction.iter().cloned().for_each(|[before, after]| edit.correct(before, after))
            };
            let import::Fed { edited, report } = match feed.run_after(&farm, now, &ids, correct) {
                Ok(fed) => fed,
                Err(reason) => return Ok((refused(&feed, &reason), None)),
            };
            let (made_by, action) = if correction.is_some() {
                (Supplier::Owner, Action::Import)
            } else {
                (document.supplied_by, Action::Upload)
            };
            let mut alteration = edited.into_alteration(
                heads.records,
                made_by,
                action,
                document.file_name.as_str(),
            )?;
            alteration
                .change
                .iter_mut()
                .for_each(|(change, _)| change.document_id = Some(document.id));
            Ok((Fed { sheets, report, has_unread_treatments }, Some(alteration)))
        };
        compute(move || Ok(run())).await?.map(Some)
    }

    async fn propose(&self, corrections: Vec<Correction>, earlier: &Supply) -> JobResult<Feed> {
        let (Contents { readable, tables, form }, file_name) =
            (self.contents.clone(), self.record.document.file_name.clone());
        let (feeds, yes, is_remapped) =
            (self.record.supply.feeds, self.record.supply.yes, self.correction.is_some());
        let earlier = earlier.report.clone().unwrap_or_default().tables;
        compute(move || {
            let (tables, file_name) = (senn_tables::unpack(&tables)?, file_name.as_str());
            if !feeds {
                return Ok(Feed { yes, ..Feed::nothing(file_name, tables, messages::NOT_WANTED) });
            }
            let is_mostly_tables = 2 * tables.iter().map(text_bytes).sum::<usize>()
                >= readable.text.iter().filter(|it| it.is_ascii_alphanumeric()).count();
            let mut feed =
                Feed { yes, is_remapped, ..Feed::new(file_name, tables, &corrections, &earlier) };
            for mapping in &mut feed.mappings {
                // The whole of such a file would need the collection's scope.
                let is_aside = form == Form::Prose
                    && !is_mostly_tables
                    && mapping.as_ref().is_ok_and(|it| !it.is_journal());
                let objections = [
                    (form == Form::Mail, messages::IN_A_MAIL),
                    (readable.about.recognised, messages::RECOGNISED),
                    (is_aside, messages::AMONG_TEXT),
                ];
                if let Some((_, reason)) =
                    objections.into_iter().find(|(holds, _)| *holds && !matches!(mapping, Err("")))
                {
                    *mapping = Err(reason);
                }
            }
            Ok(feed)
        })
        .await
    }
}

fn text_bytes(table: &FileTable) -> usize {
    let cells = table.rows.iter().flat_map(|row| &row.cells);
    cells.map(|(_, cell)| cell.text().bytes().filter(u8::is_ascii_alphanumeric).count()).sum()
}

/// The document is ready all the same, and says why the records stay as they are.
fn refused(feed: &Feed, reason: &str) -> Fed {
    let (sheets, mut report) = (feed.sheets(), feed.describe());
    for table in report.tables.iter_mut().filter(|table| table.feeds.is_some()) {
        (table.feeds, table.reason) = (None, reason.into());
    }
    Fed { has_unread_treatments: sheets.iter().any(|sheet| sheet.is_journal), sheets, report }
}
