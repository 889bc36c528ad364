//! Checks each item of a backup against the limits of the operation that first made it, and stores it.

use futures_util::future::OptionFuture;
use futures_util::{StreamExt, TryStreamExt, stream};
use senn_api::Call;
use senn_core::agent::{Document, Step};
use senn_core::owner::{FileKind, RestoreItem, Saved, SavedReport, Supply, Token};
use senn_core::{Code, Credits, Digest, ObjectId, Problem, limits};
use serde_json::Value;

use super::checks::{is_brief, is_item_sized, read_uploads, unusable, uploaded};
use super::records;

const ENTRIES_AT_ONCE: usize = 16;
/// A server's files are its tools and its OpenAPI document.
const SERVER_FILES: usize = 2;
/// Leaves a file's counter room for all the versions to come.
const HIGHEST_VERSION: u32 = u32::MAX / 2;

/// What a restored document costs.
#[derive(Clone, Copy)]
pub struct Terms {
    pub price: Credits,
    pub is_agreed: bool,
}

impl Terms {
    fn price_of(self, document: &Document) -> Result<Credits, Problem> {
        if document.processing_step == Step::Failed {
            return Ok(Credits(0));
        }
        if self.price > Credits(0) && !self.is_agreed {
            let detail = "This restore's documents cost its document_price each. Repeat it with yes, \
                          or have the operator waive that.";
            return Err(Problem::new(Code::NeedsConfirmation, detail));
        }
        Ok(self.price)
    }
}

/// Restores items in their order. Whatever an earlier try has restored stays as it is.
pub async fn restore(call: &Call, items: Vec<RestoreItem>, terms: Terms) -> Result<(), Problem> {
    let (store, workspace) = (&call.store, call.workspace());
    let mut entries = Vec::new();
    for RestoreItem { item, uploads } in items {
        // The decoder's own message could quote megabytes.
        let saved = serde_json::from_value(item).map_err(|_| unusable("an item is malformed"))?;
        match saved {
            Saved::Gateway { entry } => restore_gateway(call, entry, &uploads).await?,
            Saved::Records { collections, corrections, unread_journals } => {
                records::restore_unread_journals(call, &unread_journals).await?;
                records::restore(call, collections, corrections, uploads).await?;
            }
            Saved::Change { change } => records::restore_change(call, &change, &uploads).await?,
            Saved::Document { document, sha256, supply, has_no_original } => {
                restore_document(call, document, sha256, supply, has_no_original, &uploads, terms)
                    .await?;
            }
            Saved::Report(report) => store.restore_report(workspace, check_report(report)?).await?,
            Saved::LedgerEntry(entry) => entries.push(entry),
            Saved::Token { token, credits_left } => {
                check_token(&token, credits_left)?;
                store.restore_token(workspace, token, credits_left).await?;
            }
        }
    }
    let writes = stream::iter(entries).map(|entry| store.restore_entry(workspace, entry));
    Ok(writes.buffer_unordered(ENTRIES_AT_ONCE).try_collect().await?)
}

async fn restore_gateway(call: &Call, entry: Value, uploads: &[ObjectId]) -> Result<(), Problem> {
    let files =
        read_uploads(call, FileKind::Tools, &uploads[..uploads.len().min(SERVER_FILES)]).await?;
    senn_gateway::restore_entry(call, entry, files).await.map_err(|problem| {
        let why = format!("its gateway breaks a rule ({})", problem.detail);
        if problem.code.status().is_client_error() { unusable(&why) } else { problem }
    })
}

async fn restore_document(
    call: &Call,
    document: Document,
    sha256: Digest,
    supply: Supply,
    has_no_original: bool,
    uploads: &[ObjectId],
    terms: Terms,
) -> Result<(), Problem> {
    // A document that an earlier try has restored has no open uploads any more, and would fail below.
    if call.store.document(call.workspace(), document.id).await?.is_some() {
        return Ok(());
    }
    let (id, name) = (document.id, &document.file_name);
    let broken = || unusable(&format!("the document {id} contradicts itself or its files"));
    let is_ready = document.processing_step == Step::Ready;
    let (original, text) = match (has_no_original, uploads) {
        (false, &[original]) => (Some(original), None),
        (false, &[original, text]) if is_ready => (Some(original), Some(text)),
        (true, &[text]) if is_ready => (None, Some(text)),
        (true, []) if document.processing_step == Step::Failed => (None, None),
        _ => return Err(broken()),
    };
    let file =
        |kind, upload: Option<_>| OptionFuture::from(upload.map(|id| uploaded(call, kind, id)));
    let text = file(FileKind::Text, text).await.transpose()?;
    let original = file(FileKind::Original, original).await.transpose()?;
    let is_sound = name.is_sound()
        && (1..=HIGHEST_VERSION).contains(&document.version)
        && (is_ready || !document.searchable)
        && original.as_ref().is_none_or(|original| document.size == original.size())
        && is_brief(&document.error)
        && is_item_sized(&(&document.about, &document.warnings, &supply))
        && supply.sheets.len() <= limits::FEEDING_SHEETS
        && supply.sheets.iter().all(|it| {
            it.sheet.as_ref().is_none_or(|name| name.chars().count() <= limits::NAME_CHARS)
        });
    if !is_sound {
        return Err(broken());
    }
    let (price, files) = (terms.price_of(&document)?, [original.as_ref(), text.as_ref()]);
    Ok(call
        .store
        .restore_document(call.workspace(), document, sha256, supply, files, price)
        .await?)
}

fn check_report(report: SavedReport) -> Result<SavedReport, Problem> {
    let bytes = serde_json::to_vec(&report).map_err(Problem::internal)?.len();
    let is_sound = report.question.chars().count() <= limits::QUESTION_CHARS
        && report.citations.len() <= limits::CITATIONS
        && report.report.is_some() != report.error.is_some()
        && is_brief(&report.error)
        && bytes <= limits::PAGE_BYTES;
    let broken = unusable(&format!("the report {} is past a limit", report.job_id));
    is_sound.then_some(report).ok_or(broken)
}

fn check_token(token: &Token, credits_left: Option<Credits>) -> Result<(), Problem> {
    let has_room = match (credits_left, token.credits) {
        (Some(left), Some(cap)) => (0..=cap.0).contains(&left.0) && cap.0 <= u32::MAX.into(),
        (left, cap) => left == cap,
    };
    let is_sound = has_room
        && is_brief(&token.resource)
        && (1..=limits::NAME_CHARS).contains(&token.name.chars().count())
        && (1..=limits::HIGHEST_RATE).contains(&token.rate_limit.into());
    let broken = || unusable(&format!("the token {} is past a limit", token.id));
    is_sound.then_some(()).ok_or_else(broken)
}
