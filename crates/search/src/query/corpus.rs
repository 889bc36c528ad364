//! The live passages of all segments under one numbering.
//!
//! Everything that a query learns about the documents comes through here, so that neither the
//! division into segments nor a retired or hidden text can change a result.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;
use std::sync::Arc;

use senn_core::DocumentId;

use super::WordPart;
use crate::sections::hidden_passages;
use crate::segment::Place;
use crate::{Hidden, SearchError, Segment};

pub(crate) struct Corpus {
    parts: Vec<LiveSegment>,
    live_passages: usize,
}

pub(super) struct LiveSegment {
    pub segment: Arc<Segment>,
    pub first_number: usize,
    retired: Vec<Range<u32>>,
}

impl LiveSegment {
    pub fn is_all_live(&self) -> bool {
        self.retired.is_empty()
    }

    pub fn is_live(&self, passage: u32) -> bool {
        let next = self.retired.partition_point(|range| range.end <= passage);
        (self.retired.get(next)).is_none_or(|range| passage < range.start)
    }

    fn has_term(&self, term: &str) -> Result<bool, SearchError> {
        let is_held = self.segment.has_term(term)?;
        if !is_held || self.is_all_live() {
            return Ok(is_held);
        }
        let mut found = false;
        (self.segment).for_each_occurrence(term, |passage, _| found |= self.is_live(passage))?;
        Ok(found)
    }
}

impl Corpus {
    pub fn new(
        segments: Vec<Arc<Segment>>,
        gone: &HashSet<DocumentId>,
        hidden: &Hidden,
    ) -> Result<Self, SearchError> {
        let (mut numbers, mut live_passages) = (0, 0);
        let mut parts = Vec::with_capacity(segments.len());
        for segment in segments {
            let mut retired = Vec::new();
            for document in segment.documents() {
                if gone.contains(&document.id) {
                    retired.push(document.passages.clone());
                } else if let Some(titles) = hidden.get(&document.id) {
                    retired.extend(hidden_passages(&segment, document, titles)?);
                }
            }
            let count = segment.passage_count() as usize;
            live_passages += count - retired.iter().map(Range::len).sum::<usize>();
            parts.push(LiveSegment { segment, first_number: numbers, retired });
            numbers += count;
        }
        Ok(Self { parts, live_passages })
    }

    pub fn live_passages(&self) -> usize {
        self.live_passages
    }

    /// One more than the highest passage number.
    pub fn numbers(&self) -> usize {
        let last = self.parts.last();
        last.map_or(0, |part| part.first_number + part.segment.passage_count() as usize)
    }

    /// The segment of a passage, and its number there.
    pub fn passage(&self, number: usize) -> (&Segment, u32) {
        let part = &self.parts[self.parts.partition_point(|part| part.first_number <= number) - 1];
        (&part.segment, (number - part.first_number) as u32)
    }

    pub fn has_term(&self, term: &str) -> Result<bool, SearchError> {
        for part in &self.parts {
            if part.has_term(term)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The live passages of the `wanted` documents that have a word with any of `parts` in it.
    pub fn containing(
        &self,
        parts: &[WordPart],
        wanted: impl Fn(DocumentId) -> bool,
    ) -> Result<Vec<(&Segment, u32)>, SearchError> {
        let mut found = Vec::new();
        for part in self.parts.iter().filter(|part| part.segment.document_ids().any(&wanted)) {
            let (segment, mut passages) = (&*part.segment, BTreeSet::new());
            let terms = parts.iter().flat_map(|sought| {
                let with_stem = segment.vocabulary().terms_containing(&sought.stem);
                with_stem.into_iter().filter(|term| sought.may_be_in(term))
            });
            for term in terms {
                segment.for_each_occurrence(term, |passage, place| {
                    passages.extend(
                        (matches!(place, Place::Text(_)) && part.is_live(passage))
                            .then_some(passage),
                    );
                })?;
            }
            for passage in passages {
                found.extend(wanted(segment.locate(passage)?.0).then_some((segment, passage)));
            }
        }
        Ok(found)
    }

    /// The live passages of a document, in their order.
    pub fn passages_of(&self, document: DocumentId) -> impl Iterator<Item = (&Segment, u32)> {
        self.parts.iter().flat_map(move |part| {
            let passages =
                part.segment.document(document).into_iter().flat_map(|it| it.passages.clone());
            passages.filter(|it| part.is_live(*it)).map(|it| (&*part.segment, it))
        })
    }

    pub fn segments(&self) -> impl Iterator<Item = &Segment> {
        self.parts.iter().map(|part| &*part.segment)
    }

    pub(super) fn parts(&self) -> &[LiveSegment] {
        &self.parts
    }

    /// The numbers of the retired passages.
    pub fn retired(&self) -> impl Iterator<Item = Range<usize>> {
        self.parts.iter().flat_map(|LiveSegment { first_number, retired, .. }| {
            let numbered = move |passage: u32| first_number + passage as usize;
            retired.iter().map(move |range| numbered(range.start)..numbered(range.end))
        })
    }
}
