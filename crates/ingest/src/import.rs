//! Takes an import to its end: the collection changes whole, or not at all.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use futures_util::TryStreamExt;
use senn_core::agent::{Document, Supplier};
use senn_core::collections::Kind;
use senn_core::owner::{Action, Counts, Finding, Report};
use senn_core::{Digest, ObjectId, messages};
use senn_records::Difference;
use senn_records::import::{self, ImportFile, Importer, Plan};
use senn_records::mapping::layout;
use senn_records::storage::read_farm;
use senn_store::{
    ImportOutcome, ImportRecord, JobError, JobResult, Lease, RecordsHead, Store, StoreError,
};

use crate::child::Parse;
use crate::feed::{Feeder, read_again};
use crate::{Parser, compute, until_current};

/// Imports that end this soon after their start are simultaneous, and may end in any order.
const PROMPT: Duration = Duration::from_secs(60);
/// Records whose old and new values a report has.
const PREVIEWED: usize = 50;

pub async fn import(store: &Store, parser: &Parser, lease: &Lease, id: ObjectId) -> JobResult<()> {
    let record = store.begin_import(lease, id).await?;
    let file = store.read_object(record.file()).await?;
    let sheets = match read_sheets(parser, &record, file).await? {
        Ok(sheets) => Arc::new(sheets),
        Err(reason) => return Ok(store.fail(lease, &reason).await?),
    };

    until_current(|| async {
        let head = store.records_head(lease.workspace()).await?;
        if is_overtaken(store, &record, &head) {
            let reason = messages::OVERTAKEN;
            return Ok(store.fail(lease, reason).await?);
        }
        if record.request.basis.is_some_and(|basis| basis != head.last_change()) {
            return Ok(store.fail(lease, messages::STALE_PREVIEW).await?);
        }
        let importer = importer(store, &record, &head).await?;
        let outcome = match remap(store, parser, lease, &record, &importer, &sheets).await? {
            Some(outcome) => outcome,
            None => work_out(importer, head, sheets.clone()).await?,
        };
        Ok(store.finish_import(lease, id, outcome).await?)
    })
    .await
}

async fn read_sheets(
    parser: &Parser,
    record: &ImportRecord,
    file: Bytes,
) -> JobResult<Result<ImportFile, String>> {
    let (digest, file) = compute(move || Ok((Digest::of(&file), file))).await?;
    if digest != record.sha256 {
        return Ok(Err(messages::CHANGED_IN_IMPORT.into()));
    }
    let (file_name, sheet) =
        (record.request.file_name.clone().unwrap_or_default(), record.request.sheet.clone());
    let json = match parser.run(Parse::Sheets { file_name, sheet }, &file).await? {
        Ok(json) => json,
        Err(reason) => return Ok(Err(reason)),
    };
    let sheets = compute(move || Ok(serde_json::from_str(&json))).await?;
    sheets.map(Ok).map_err(|_| JobError::Work("the parser's sheets are unreadable".into()))
}

/// After a crash, last month's list must not undo this month's.
fn is_overtaken(store: &Store, record: &ImportRecord, head: &RecordsHead) -> bool {
    let later = head.import_started_at(record.request.collection) > Some(record.created_at);
    later && !record.request.dry_run && store.now().since(record.created_at) >= PROMPT
}

async fn importer(store: &Store, record: &ImportRecord, head: &RecordsHead) -> JobResult<Importer> {
    let (request, collection) = (record.request.clone(), record.request.collection);
    let farm = read_farm(store, head, |other| import::needs(collection, other)).await?;
    let mut documents = HashSet::new();
    if collection.fields().iter().any(|field| field.kind == Kind::Document) {
        let all = store.documents(head.workspace(), None, None);
        let is_current = |d: &Document| d.searchable || !d.processing_step.is_final();
        let current = all.try_filter(|document| std::future::ready(is_current(document)));
        documents =
            current.map_ok(|document| document.file_name.as_str().to_owned()).try_collect().await?;
    }

    Ok(Importer {
        request,
        farm,
        corrections: head.corrections.clone(),
        documents,
        now: store.now(),
        ids: store.ids().clone(),
    })
}

async fn work_out(
    importer: Importer,
    head: RecordsHead,
    file: Arc<ImportFile>,
) -> JobResult<ImportOutcome> {
    let work = move || {
        let (Plan { mut report, result }, request) = (importer.plan(&file), &importer.request);
        report.basis = Some(head.last_change());
        if let Ok((edited, _)) = &result {
            report.values = edited.difference.records(PREVIEWED);
        }
        let mut outcome =
            outcome(result.as_ref().map(|(_, counts)| *counts).map_err(Clone::clone), &report)?;
        if let Some((edited, _)) = result.ok().filter(|_| !request.dry_run) {
            let subject =
                request.file_name.as_deref().unwrap_or(request.collection.declaration().name);
            outcome.alteration =
                Some(edited.into_alteration(head, Supplier::Owner, Action::Import, subject)?);
        }
        Ok(outcome)
    };
    compute(move || Ok(work())).await?
}

/// A map for a file that has been uploaded corrects what that supplies, so that no row comes twice.
async fn remap(
    store: &Store,
    parser: &Parser,
    lease: &Lease,
    record: &ImportRecord,
    importer: &Importer,
    file: &ImportFile,
) -> JobResult<Option<ImportOutcome>> {
    let request = &record.request;
    let Some((corrections, table)) =
        (!request.map.is_empty()).then(|| importer.corrected(file).ok()).flatten()
    else {
        return Ok(None);
    };
    let Some(mut document) = store.document_with(lease.workspace(), record.sha256).await? else {
        return Ok(None);
    };
    let Ok(contents) = read_again(store, parser, lease, &document).await? else { return Ok(None) };
    (document.supply.feeds, document.supply.yes) = (true, request.yes);
    let mut feeder = Feeder::new(store, lease, &document, &contents);
    feeder.correction = Some([importer.corrections.clone(), corrections]);
    let Some((fed, Some(alteration))) = feeder.work_out().await? else { return Ok(None) };
    if alteration.read.corrections != importer.corrections {
        return Err(StoreError::Outdated.into());
    }

    let (layout, feeding) = (layout(table), fed.report.clone());
    let Some(table) = feeding
        .tables
        .into_iter()
        .find(|it| it.layout == layout && it.sheet == table.sheet && it.feeds.is_some())
    else {
        return Ok(None);
    };
    let warnings = table
        .warnings
        .into_iter()
        .map(|message| Finding { row: None, column: None, message })
        .collect();
    let (needs_confirmation, held) = (feeding.needs_confirmation, feeding.held);
    let difference = alteration.change.as_ref().and_then(|(_, bytes)| Difference::decode(bytes));
    let report = Report {
        basis: Some(alteration.read.last_change()),
        values: difference.map(|it| it.records(PREVIEWED)).unwrap_or_default(),
        sheet: table.sheet,
        columns: table.columns,
        needs_confirmation,
        held,
        warnings,
        ..Report::default()
    };
    Ok(Some(match &report.needs_confirmation {
        _ if request.dry_run => outcome(Ok(table.counts), &report)?,
        Some(drastic) => outcome(Err(import::unconfirmed(drastic)), &report)?,
        None => ImportOutcome {
            alteration: Some(alteration),
            remapped: Some((document.document.id, fed)),
            ..outcome(Ok(table.counts), &report)?
        },
    }))
}

/// One that changes nothing.
fn outcome(result: Result<Counts, String>, report: &Report) -> JobResult<ImportOutcome> {
    let report = serde_json::to_vec(report).map_err(|e| JobError::Work(e.to_string()))?;
    Ok(ImportOutcome { result, report: report.into(), alteration: None, remapped: None })
}
