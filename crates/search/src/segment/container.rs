//! The bytes of a segment.
//!
//! Its *front* is the magic, the format version, a CRC-32 of the rest of the front, and named files,
//! each as its name and its content with a length before both. The last is a list of the pages of
//! text, which follow. Numbers are little-endian.

use std::sync::Arc;

use senn_core::DocumentId;
use tantivy::directory::OwnedBytes;

use super::DocumentPassages;
use super::text::list_pages;
use crate::SearchError;

const MAGIC: &[u8; 8] = b"SENNSEG\n";
/// Raise it when the layout, the schema or the making of terms changes.
const FORMAT_VERSION: u32 = 2;
/// Format 1 lacks attachments and the terms of long numbers, and has its text in its front.
const OLDEST_FORMAT: u32 = 1;
const HEADER_BYTES: usize = 16;
const CUT_SHORT: SearchError = SearchError::Damaged("it is cut short");

/// A line for each document: its id and the number of its passages.
pub(super) const DOCUMENTS: &str = "documents";
pub(super) const VOCABULARY: &str = "vocabulary";
pub(super) const VOCABULARY_ROWS: &str = "vocabulary rows";
pub(super) const PAGES: &str = "pages";
/// How the name of tantivy's file with the text ends.
pub(super) const STORE: &str = ".store";

/// Starts the name of an attachment, which goes on with its document's id and its own name.
const ATTACHED: &str = "attached ";

pub(super) fn attachment_file(document: DocumentId, name: &str) -> String {
    format!("{ATTACHED}{document} {name}")
}

/// The segment, and the length of its front.
pub(super) fn pack(mut files: Vec<(String, OwnedBytes)>, text: &[u8]) -> (Vec<u8>, usize) {
    files.push((PAGES.into(), list_pages(text)));
    let size: usize = (files.iter().map(|(name, content)| name.len() + content.len() + 16)).sum();
    let mut bytes = Vec::with_capacity(HEADER_BYTES + size + text.len());
    bytes.extend(MAGIC);
    bytes.extend(FORMAT_VERSION.to_le_bytes());
    bytes.resize(HEADER_BYTES, 0);
    for (name, content) in &files {
        for part in [name.as_bytes(), content] {
            bytes.extend((part.len() as u64).to_le_bytes());
            bytes.extend(part);
        }
    }
    let checksum = crc32fast::hash(&bytes[HEADER_BYTES..]);
    bytes[HEADER_BYTES - 4..HEADER_BYTES].copy_from_slice(&checksum.to_le_bytes());
    let front = bytes.len();
    bytes.extend(text);
    (bytes, front)
}

/// The names and contents of a segment's files, as views of its bytes.
#[derive(Clone, Debug)]
pub(super) struct Files(Arc<[(OwnedBytes, OwnedBytes)]>);

impl Files {
    /// The files of the front that `bytes` start with, and its length.
    pub fn unpack(whole: &OwnedBytes) -> Result<(Files, usize), SearchError> {
        let mut bytes = whole.clone();
        if !bytes.starts_with(MAGIC) {
            return Err(SearchError::NotASegment);
        }
        if bytes.len() < HEADER_BYTES {
            return Err(CUT_SHORT);
        }
        bytes.advance(MAGIC.len());
        let found = bytes.read_u32();
        if !(OLDEST_FORMAT..=FORMAT_VERSION).contains(&found) {
            let supported = FORMAT_VERSION;
            return Err(SearchError::UnsupportedFormat { found, supported });
        }
        let (checksum, mut files) = (bytes.read_u32(), Vec::<(OwnedBytes, _)>::new());
        while !bytes.is_empty() && files.last().is_none_or(|(name, _)| *name != *PAGES.as_bytes()) {
            files.push((take_part(&mut bytes)?, take_part(&mut bytes)?));
        }
        let front = whole.len() - bytes.len();
        // tantivy trusts its files, and would panic on damaged ones.
        if checksum != crc32fast::hash(&whole[HEADER_BYTES..front]) {
            return Err(SearchError::Damaged("its checksum does not match"));
        }
        Ok((Files(files.into()), front))
    }

    /// The attachments, each with its document and its name.
    pub fn attachments(&self) -> impl Iterator<Item = (DocumentId, &str, &OwnedBytes)> {
        self.0.iter().filter_map(|(name, content)| {
            let (id, name) = str::from_utf8(name).ok()?.strip_prefix(ATTACHED)?.split_once(' ')?;
            Some((id.parse().ok()?, name, content))
        })
    }

    pub fn get(&self, name: &str) -> Result<OwnedBytes, SearchError> {
        self.find(|stored| stored == name.as_bytes())
    }

    pub fn find(&self, has_name: impl Fn(&[u8]) -> bool) -> Result<OwnedBytes, SearchError> {
        let file = self.0.iter().find(|(stored, _)| has_name(stored));
        let (_, content) = file.ok_or(SearchError::Damaged("a file is missing"))?;
        Ok(content.clone())
    }
}

fn take_part(bytes: &mut OwnedBytes) -> Result<OwnedBytes, SearchError> {
    if bytes.len() < size_of::<u64>() {
        return Err(CUT_SHORT);
    }
    let length = usize::try_from(bytes.read_u64()).map_err(|_| CUT_SHORT)?;
    if bytes.len() < length {
        return Err(CUT_SHORT);
    }
    let part = bytes.slice(0..length);
    bytes.advance(length);
    Ok(part)
}

pub(super) fn encode_documents(passage_counts: &[(DocumentId, usize)]) -> OwnedBytes {
    let lines = passage_counts.iter().map(|(id, count)| format!("{id} {count}\n"));
    OwnedBytes::new(lines.collect::<String>().into_bytes())
}

pub(super) fn decode_documents(file: &[u8]) -> Result<Vec<DocumentPassages>, SearchError> {
    let mut end = 0_u32;
    let mut decode = |line: &str| {
        let (id, count) = line.split_once(' ')?;
        let start = end;
        end = start.checked_add(count.parse().ok()?)?;
        Some(DocumentPassages {
            id: id.parse().ok()?,
            passages: start..end,
            attachments: Vec::new(),
        })
    };
    let documents =
        str::from_utf8(file).ok().and_then(|file| file.lines().map(&mut decode).collect());
    documents.ok_or(SearchError::Damaged("its list of documents is unreadable"))
}
