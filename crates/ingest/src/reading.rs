//! Reading a document's original within a job.

use bytes::Bytes;
use senn_core::agent::{About, Document};
use senn_store::{DocumentRecord, JobResult, Lease, Store};

use crate::Parser;
use crate::contents::Contents;
use crate::markdown::{self, Format, Reading, Vision};

/// Until this attempt, a file that only the model can read waits for it. The sender is then told.
const LAST_ATTEMPT: u32 = 4;

/// A document's contents, or a reason for its sender. What a model spends goes into the ledger.
pub async fn contents(
    store: &Store,
    parser: &Parser,
    lease: &Lease,
    record: &DocumentRecord,
    original: Bytes,
) -> JobResult<Result<Contents, String>> {
    let name = record.document.file_name.as_str();
    let reading = match (recognised_before(store, record, &original).await?, &parser.model) {
        (Some(reading), _) => Ok(reading),
        (None, None) => markdown::from_file(parser, name, original).await?,
        (None, Some(model)) => {
            let vision = Vision::new(model, store, parser, lease.attempts() < LAST_ATTEMPT);
            let outcome = markdown::from_file_with(parser, &vision, name, original).await;
            store.note_recognition(lease, vision.spent()).await?;
            outcome?
        }
    };
    match reading {
        Ok(reading) => Contents::of(record, reading).await.map(Ok),
        Err(reason) => Ok(Err(reason)),
    }
}

/// Recognising it again would cost, could give other figures, and could take what this machine lacks.
async fn recognised_before(
    store: &Store,
    record: &DocumentRecord,
    original: &[u8],
) -> JobResult<Option<Reading>> {
    let Document { file_name, about, .. } = &record.document;
    let Some(key) = record.text_key().filter(|_| about.recognised) else { return Ok(None) };
    let is_mail = markdown::recognise(file_name.as_str(), original) == Ok(Some(Format::Mail));
    let text = store.read_object_if_any(key).await?;
    Ok(text.map(|text| Reading { is_mail, ..as_before(record, &text) }))
}

/// The reading that gave a document its `text`, as far as that tells.
pub fn as_before(record: &DocumentRecord, text: &[u8]) -> Reading {
    let Document { about: About { title, date, recognised }, warnings, .. } = &record.document;
    Reading {
        markdown: String::from_utf8_lossy(text).into(),
        title: title.clone(),
        date: *date,
        warnings: warnings.clone(),
        is_recognised: *recognised,
        is_mail: false,
        // Tables that are found in the text would not know their sheet, and so need no scope.
        sheets: record.supply.sheets.iter().any(|it| it.sheet.is_some()).then(Vec::new),
    }
}
