//! Passages, quotes, segments and what a model writes.

use std::collections::HashSet;
use std::sync::Arc;

use senn_answer::check::claims;
use senn_search::{Index, SearchError, Segment, index_document};

use crate::{parts, some_id};

const PASSAGE_CHARS: usize = 1_500;
/// A segment's magic and format version.
const SEGMENT_START: &[u8] = b"SENNSEG\n\x01\0\0\0";

/// A question, and a document in Markdown.
pub fn quote(input: &[u8]) -> bool {
    let [question, markdown] = parts(input);
    let Some(new) = index_document(some_id(), "a.md", &markdown).unwrap() else { return false };
    let segment = Arc::new(Segment::open(new.bytes.into()).unwrap());
    let index = Index::new(vec![segment], &HashSet::new()).unwrap();
    // Every passage is found by its file's name.
    for hit in index.search(&format!("{question} a.md"), 50).unwrap() {
        assert!(hit.text.chars().count() <= PASSAGE_CHARS);
    }
    !senn_answer::quote(&index, &question).unwrap().refused
}

/// A segment's list of documents, and what follows that. The checksum is made to match, or nothing
/// would get past it. Without tantivy's own files, none can open.
pub fn segment(input: &[u8]) -> bool {
    let (documents, rest) =
        input.split_at(input.iter().position(|b| *b == 0).unwrap_or(input.len()));
    let mut files = Vec::new();
    for part in
        [b"documents", documents, b"vocabulary", b"", b"vocabulary rows", b"", b".store", b""]
    {
        files.extend((part.len() as u64).to_le_bytes());
        files.extend(part);
    }
    files.extend(rest.get(1..).unwrap_or_default());
    let bytes = [SEGMENT_START, &crc32fast::hash(&files).to_le_bytes(), &files].concat();
    assert!(Segment::open(input.to_vec().into()).is_err());
    !matches!(Segment::open(bytes.into()), Err(SearchError::Damaged(_)))
}

/// A model's text, its two sources, and the question.
pub fn check(input: &[u8]) -> bool {
    let [text, first, second, question] = parts(input);

    let Ok(claims) = claims(&text) else { return false };
    claims.iter().all(|claim| claim.verify(&[&first, &second], &question).is_ok())
}
