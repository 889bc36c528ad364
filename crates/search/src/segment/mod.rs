//! A segment: the passages of some documents and a tantivy index of them, as one object.

mod container;
mod directory;
mod schema;
mod text;
mod vocabulary;
mod write;

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use senn_core::DocumentId;
use tantivy::directory::OwnedBytes;
use tantivy::fieldnorm::FieldNormReader;
use tantivy::schema::{IndexRecordOption, Value};
use tantivy::store::StoreReader;
use tantivy::{InvertedIndexReader, SegmentReader, TantivyDocument};

use crate::{Hit, SearchError};
use container::Files;
use directory::PackedDirectory;
use text::Text;
pub(crate) use vocabulary::Vocabulary;
pub use write::{Merged, NewSegment, index_document, index_with, merge};

/// The name of the attachment that has a document's [`About`](senn_core::agent::About), as JSON.
pub const ABOUT_ATTACHMENT: &str = "about";

/// Has the file's name, so that tables can be listed without any text.
const NAME_ATTACHMENT: &str = "name";

static OPENED: AtomicU64 = AtomicU64::new(0);

/// An opened segment. It is immutable, so it can be cached for as long as there is room.
pub struct Segment {
    serial: u64,
    tantivy: tantivy::Segment,
    text: Arc<Text>,
    words: Arc<InvertedIndexReader>,
    headings: Arc<InvertedIndexReader>,
    lengths: FieldNormReader,
    store: StoreReader,
    documents: Vec<DocumentPassages>,
    /// Where each of them is in that list.
    places: HashMap<DocumentId, usize>,
    vocabulary: Vocabulary,
}

/// A document's passages are numbered consecutively within a segment.
pub(crate) struct DocumentPassages {
    pub id: DocumentId,
    pub passages: Range<u32>,
    pub attachments: Vec<(String, OwnedBytes)>,
}

/// Where a passage has a term.
#[derive(Clone, Copy)]
pub(crate) enum Place {
    /// In its text, so many times.
    Text(u32),
    Heading,
    /// In a heading further up, or in the file name.
    Outline,
}

impl Segment {
    /// Checks and opens the bytes of a [`NewSegment`]. Copies nothing unless `bytes` is shared.
    pub fn open(bytes: bytes::Bytes) -> Result<Segment, SearchError> {
        let bytes = OwnedBytes::new(Vec::from(bytes));
        let (segment, front) = Self::unpack(&bytes)?;
        let text = segment.lacking(false).pop().unwrap_or(front as u64..front as u64);
        segment.text.supply(text, &bytes.slice(front..bytes.len()))?;
        Ok(segment)
    }

    /// The same of its front alone. It can then rank passages, but reading one fails until what is
    /// [lacking](Self::lacking) has been [supplied](Self::supply).
    pub fn open_front(bytes: bytes::Bytes) -> Result<Segment, SearchError> {
        Ok(Self::unpack(&OwnedBytes::new(Vec::from(bytes)))?.0)
    }

    /// The ranges of its bytes that it lacks: all, or those that reads have failed on.
    pub fn lacking(&self, only_wanted: bool) -> Vec<Range<u64>> {
        self.text.lacking(only_wanted)
    }

    /// Checks and takes the bytes of one of those ranges.
    pub fn supply(&self, range: Range<u64>, bytes: bytes::Bytes) -> Result<(), SearchError> {
        self.text.supply(range, &OwnedBytes::new(Vec::from(bytes)))
    }

    /// A number that grows whenever it takes text that it lacked.
    pub fn supplied(&self) -> usize {
        self.text.supplied()
    }

    fn unpack(bytes: &OwnedBytes) -> Result<(Segment, usize), SearchError> {
        let (files, front) = Files::unpack(bytes)?;
        let mut documents = container::decode_documents(&files.get(container::DOCUMENTS)?)?;
        let places: HashMap<_, _> = documents.iter().map(|it| it.id).zip(0_usize..).collect();
        for (id, name, content) in files.attachments() {
            let place = places.get(&id).ok_or(SearchError::Damaged("a stray attachment"))?;
            documents[*place].attachments.push((name.into(), content.clone()));
        }
        let vocabulary = Vocabulary {
            lines: files.get(container::VOCABULARY)?,
            rows: files.get(container::VOCABULARY_ROWS)?,
        };
        let store = files.find(|name| name.ends_with(container::STORE.as_bytes()))?;
        let text = Arc::new(Text::new(front, files.get(container::PAGES).ok().as_deref(), store)?);
        let directory = PackedDirectory { files, text: text.clone() };
        let tantivy = only_segment(&tantivy::Index::open(directory)?)?;
        let reader = SegmentReader::open(&tantivy)?;
        let segment = Segment {
            serial: OPENED.fetch_add(1, Ordering::Relaxed),
            text,
            words: reader.inverted_index(schema::TEXT_TERMS)?,
            headings: reader.inverted_index(schema::HEADING_TERMS)?,
            lengths: reader.get_fieldnorms_reader(schema::TEXT_TERMS)?,
            store: reader.get_store_reader(0)?,
            tantivy,
            documents,
            places,
            vocabulary,
        };
        Ok((segment, front))
    }

    /// Whether it has passages of `document`.
    pub fn holds(&self, document: DocumentId) -> bool {
        self.places.contains_key(&document)
    }

    /// What was attached to `document` under `name`.
    pub fn attachment(&self, document: DocumentId, name: &str) -> Option<&[u8]> {
        let attachments = &self.documents[*self.places.get(&document)?].attachments;
        attachments.iter().find(|(own, _)| own == name).map(|(_, content)| &content[..])
    }

    /// The name of the file that `document` is a version of.
    pub fn file_name(&self, document: DocumentId) -> Result<String, SearchError> {
        if let Some(name) = self.attachment(document, NAME_ATTACHMENT) {
            return Ok(String::from_utf8_lossy(name).into_owned());
        }
        // Format 1 has it only with each passage.
        let held = self.document(document).ok_or(SearchError::Damaged("a document is missing"))?;
        Ok(self.load(held.passages.start)?.file_name)
    }

    /// Its documents, retired or not.
    pub fn document_ids(&self) -> impl Iterator<Item = DocumentId> {
        self.documents.iter().map(|document| document.id)
    }

    /// Tells it from every other segment that this process has opened.
    pub(crate) fn serial(&self) -> u64 {
        self.serial
    }

    pub(crate) fn documents(&self) -> &[DocumentPassages] {
        &self.documents
    }

    pub(crate) fn document(&self, id: DocumentId) -> Option<&DocumentPassages> {
        self.places.get(&id).map(|at| &self.documents[*at])
    }

    pub(crate) fn passage_count(&self) -> u32 {
        self.documents.last().map_or(0, |last| last.passages.end)
    }

    pub(crate) fn vocabulary(&self) -> &Vocabulary {
        &self.vocabulary
    }

    /// About how many terms the passage's text has.
    pub(crate) fn length(&self, passage: u32) -> u32 {
        self.lengths.fieldnorm(passage)
    }

    pub(crate) fn has_term(&self, term: &str) -> Result<bool, SearchError> {
        Ok(self.words.terms().term_ord(term)?.is_some()
            || self.headings.terms().term_ord(term)?.is_some())
    }

    pub(crate) fn for_each_occurrence(
        &self,
        term: &str,
        mut visit: impl FnMut(u32, Place),
    ) -> Result<(), SearchError> {
        for_each_posting(&self.words, term, |passage, count| {
            visit(passage, Place::Text(count));
        })?;
        for_each_posting(&self.headings, term, |passage, count| match count {
            schema::OUTLINE_COUNT => visit(passage, Place::Outline),
            _ => visit(passage, Place::Heading),
        })
    }

    /// The passage's document, and its position there.
    pub(crate) fn locate(&self, passage: u32) -> Result<(DocumentId, u32), SearchError> {
        let at = (self.documents).partition_point(|document| document.passages.end <= passage);
        let document = (self.documents.get(at)).ok_or(SearchError::Damaged("a stray passage"))?;
        Ok((document.id, passage - document.passages.start))
    }

    pub(crate) fn load(&self, passage: u32) -> Result<Hit, SearchError> {
        let stored: TantivyDocument = self.store.get(passage)?;
        let field = |field| Some(stored.get_first(field)?.as_str()?.to_owned());
        Ok(Hit {
            document_id: self.locate(passage)?.0,
            file_name: field(schema::FILE_NAME).unwrap_or_default(),
            heading: field(schema::HEADING),
            outline: field(schema::OUTLINE).unwrap_or_default(),
            page: stored.get_first(schema::PAGE).and_then(|page| page.as_u64()?.try_into().ok()),
            text: field(schema::TEXT).unwrap_or_default(),
            score: 0.0,
        })
    }
}

fn only_segment(index: &tantivy::Index) -> Result<tantivy::Segment, SearchError> {
    (index.searchable_segments()?.pop()).ok_or(SearchError::Damaged("no passages"))
}

fn for_each_posting(
    field: &InvertedIndexReader,
    term: &str,
    mut visit: impl FnMut(u32, u32),
) -> Result<(), SearchError> {
    let Some(info) = field.terms().get(term)? else {
        return Ok(());
    };
    let mut block = field.read_block_postings_from_terminfo(&info, IndexRecordOption::WithFreqs)?;
    while !block.docs().is_empty() {
        for (passage, count) in block.docs().iter().zip(block.freqs()) {
            visit(*passage, *count);
        }
        block.advance();
    }
    Ok(())
}
