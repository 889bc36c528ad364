//! The parts of documents that one reader may not find.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::LazyLock;

use senn_core::DocumentId;
use senn_core::text::is_same_title;

use crate::memo::Memo;
use crate::segment::DocumentPassages;
use crate::{SearchError, Segment, try_all};

/// For some documents, the top headings whose sections are hidden. `None` hides all of it.
pub type Hidden = HashMap<DocumentId, Vec<Option<String>>>;

/// The top heading of each run of a document's passages.
type Sections = Vec<(String, Range<u32>)>;

static KNOWN: LazyLock<Memo<DocumentId, Sections>> = LazyLock::new(Memo::default);

/// The passages of `document` under `titles`, in order. If one is not found, that is all of them.
pub(crate) fn hidden_passages(
    segment: &Segment,
    document: &DocumentPassages,
    titles: &[Option<String>],
) -> Result<Vec<Range<u32>>, SearchError> {
    let everything = vec![document.passages.clone()];
    let Some(titles) = titles.iter().map(Option::as_deref).collect::<Option<Vec<_>>>() else {
        return Ok(everything);
    };
    let sections = KNOWN.get(segment, document.id, || {
        let sections = sections(segment, document)?;
        let bytes = sections.iter().map(|section| section.0.len() + size_of_val(section)).sum();
        Ok((sections, bytes))
    })?;
    if !titles.iter().all(|title| sections.iter().any(|(own, _)| is_same_title(own, title))) {
        return Ok(everything);
    }
    let hidden =
        sections.iter().filter(|(own, _)| titles.iter().any(|title| is_same_title(own, title)));
    Ok(hidden.map(|(_, passages)| passages.clone()).collect())
}

fn sections(segment: &Segment, document: &DocumentPassages) -> Result<Sections, SearchError> {
    let mut sections = Sections::new();
    let hits = try_all(document.passages.clone().map(|passage| segment.load(passage)))?;
    for (passage, hit) in document.passages.clone().zip(hits) {
        match sections.last_mut() {
            Some((title, passages)) if title == hit.top_heading() => passages.end = passage + 1,
            _ => sections.push((hit.top_heading().into(), passage..passage + 1)),
        }
    }
    Ok(sections)
}
