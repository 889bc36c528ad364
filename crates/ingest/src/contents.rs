//! All that is kept of a file: its text, its tables, and the segment that holds both.

use bytes::Bytes;
use senn_core::agent::{About, Supplier};
use senn_core::{Digest, limits, messages};
use senn_records::import::JOURNAL_ATTACHMENT;
use senn_records::mapping::{KNOWN, looks_like_journal};
use senn_search::{ABOUT_ATTACHMENT, NewSegment, SearchError};
use senn_store::{DocumentRecord, JobResult, Readable};

use crate::compute;
use crate::markdown::Reading;

#[derive(Clone)]
pub struct Contents {
    pub readable: Readable,
    /// Packed.
    pub tables: Bytes,
    pub form: Form,
}

/// What kind of file its tables are in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Sheets,
    Prose,
    Mail,
}

impl Contents {
    pub async fn of(record: &DocumentRecord, reading: Reading) -> JobResult<Self> {
        let Reading { markdown, title, date, warnings, is_recognised, is_mail, sheets } = reading;
        // Nothing queries the knowledge base.
        let (file_name, is_shared) =
            (record.document.file_name.clone(), record.document.supplied_by == Supplier::Operator);
        compute(move || {
            let (tables, form) = match sheets {
                _ if is_shared => (Vec::new(), Form::Prose),
                Some(packed) => (packed, Form::Sheets),
                None => {
                    let tables = senn_tables::tables_in(&markdown, file_name.as_str(), KNOWN);
                    (senn_tables::pack(&tables)?, if is_mail { Form::Mail } else { Form::Prose })
                }
            };
            let about = About { title, date, recognised: is_recognised };
            Ok(Self {
                readable: Readable { text: markdown.into(), about, warnings },
                tables: tables.into(),
                form,
            })
        })
        .await
    }

    /// Its segment, or a reason for its sender.
    pub async fn index(&self, record: &DocumentRecord) -> JobResult<Result<NewSegment, String>> {
        let (id, file_name, Self { readable, tables, .. }) =
            (record.document.id, record.document.file_name.clone(), self.clone());
        compute(move || {
            let text = str::from_utf8(&readable.text)
                .map_err(|_| SearchError::Damaged("its text is no text"))?;
            // A placeholder of signs alone is a document too, which is found by its name.
            let only_signs = !text.trim().is_empty() && !text.contains(char::is_alphanumeric);
            let words = if only_signs { file_name.as_str() } else { text };
            let about = serde_json::to_vec(&readable.about).map_err(std::io::Error::from)?;
            let has_journal = senn_tables::unpack(&tables)?
                .iter()
                .any(|table| looks_like_journal(table, file_name.as_str()));
            let mut attachments = vec![(ABOUT_ATTACHMENT, about)];
            attachments
                .extend((!tables.is_empty()).then(|| (senn_tables::ATTACHMENT, tables.into())));
            attachments.extend(has_journal.then(|| (JOURNAL_ATTACHMENT, Vec::new())));
            let segment = senn_search::index_with(id, file_name.as_str(), words, attachments)?;
            Ok(segment.ok_or_else(|| messages::NO_WORDS.into()))
        })
        .await
    }
}

/// Whether `original` has the bytes that were accepted.
pub async fn is_intact(record: &DocumentRecord, original: &Bytes) -> JobResult<bool> {
    let file = original.clone();
    Ok(compute(move || Ok(Digest::of(&file))).await? == record.sha256)
}

/// Why the index takes no more.
pub fn index_full() -> String {
    let most = limits::INDEX_BYTES >> 20;
    messages::index_full(most)
}
