//! Making segments: from a document, or from other segments.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use senn_core::DocumentId;
use tantivy::directory::{OwnedBytes, RamDirectory};
use tantivy::fastfield::{AliveBitSet, write_alive_bitset};
use tantivy::indexer::merge_filtered_segments;
use tantivy::{Directory, SegmentReader, TantivyError};
use tantivy_common::BitSet;

use super::{NAME_ATTACHMENT, Segment, Vocabulary, container, only_segment, schema};
use crate::SearchError;
use crate::passages::split_passages;

/// Only sizes tantivy's first table of terms, which grows as needed.
const WRITER_BUDGET_BYTES: usize = 100_000;
const TANTIVY_META: &str = "meta.json";

/// A segment that is ready to be stored.
pub struct NewSegment {
    /// The whole segment, for [`Segment::open`].
    pub bytes: Vec<u8>,
    /// How many of its bytes [`Segment::open_front`] needs.
    pub front: u64,
    /// How many passages it holds.
    pub passages: u64,
}

/// What [`merge`] made.
pub struct Merged {
    /// `None` if every document was retired.
    pub segment: Option<NewSegment>,
    /// The retired documents that the segments held.
    pub dropped: Vec<DocumentId>,
}

/// Indexes Markdown or plain text. `None` if it holds nothing to search.
pub fn index_document(
    id: DocumentId,
    file_name: &str,
    markdown: &str,
) -> Result<Option<NewSegment>, SearchError> {
    index_with(id, file_name, markdown, Vec::new())
}

/// The same, with named attachments, which stay with the document through every merge.
pub fn index_with(
    id: DocumentId,
    file_name: &str,
    markdown: &str,
    attachments: Vec<(&str, Vec<u8>)>,
) -> Result<Option<NewSegment>, SearchError> {
    let passages = split_passages(markdown);
    let passage_count = passages.len();
    if passage_count == 0 {
        return Ok(None);
    }
    let directory = RamDirectory::create();
    let mut writer = tantivy::Index::builder()
        .schema(schema::schema())
        .settings(schema::settings())
        .single_segment_index_writer(directory.clone(), WRITER_BUDGET_BYTES)?;
    for passage in passages {
        writer.add_document(schema::to_tantivy(file_name, &passage))?;
    }
    let attached = attachments
        .into_iter()
        .chain([(NAME_ATTACHMENT, file_name.into())])
        .map(|(name, content)| (container::attachment_file(id, name), OwnedBytes::new(content)));
    pack(&writer.finalize()?, &directory, &[(id, passage_count)], attached.collect()).map(Some)
}

/// Makes one segment of several. Nothing of a retired document is left in it.
pub fn merge(
    segments: &[Arc<Segment>],
    retired: &HashSet<DocumentId>,
) -> Result<Merged, SearchError> {
    let (mut kept, mut dropped) = (Vec::new(), Vec::new());
    let (mut sources, mut filters, mut attached) = (Vec::new(), Vec::new(), Vec::new());
    for segment in segments {
        let mut alive = BitSet::with_max_value(segment.passage_count());
        for document in segment.documents() {
            if retired.contains(&document.id) {
                dropped.push(document.id);
                continue;
            }
            kept.push((document.id, document.passages.len()));
            for (name, content) in &document.attachments {
                attached.push((container::attachment_file(document.id, name), content.clone()));
            }
            document.passages.clone().for_each(|passage| {
                alive.insert(passage);
            });
        }
        if alive.len() > 0 {
            let mut filter = Vec::new();
            write_alive_bitset(&alive, &mut filter)?;
            filters.push(Some(AliveBitSet::open(OwnedBytes::new(filter))));
            sources.push(segment.tantivy.clone());
        }
    }
    if kept.is_empty() {
        let segment = None;
        return Ok(Merged { segment, dropped });
    }
    let directory = RamDirectory::create();
    let index = merge_filtered_segments(&sources, schema::settings(), filters, directory.clone())?;
    let segment = Some(pack(&index, &directory, &kept, attached)?);
    Ok(Merged { segment, dropped })
}

fn pack(
    index: &tantivy::Index,
    directory: &RamDirectory,
    passage_counts: &[(DocumentId, usize)],
    attached: Vec<(String, OwnedBytes)>,
) -> Result<NewSegment, SearchError> {
    let reader = SegmentReader::open(&only_segment(index)?)?;
    let Vocabulary { lines, rows } = Vocabulary::of(&reader)?;
    let mut files = vec![
        (container::DOCUMENTS.to_owned(), container::encode_documents(passage_counts)),
        (container::VOCABULARY.to_owned(), lines),
        (container::VOCABULARY_ROWS.to_owned(), rows),
    ];
    let mut paths = index.directory().list_managed_files();
    paths.insert(Path::new(TANTIVY_META).to_owned());
    let mut text = OwnedBytes::empty();
    for path in paths {
        let name = path.to_string_lossy().into_owned();
        let mut file = directory.open_read(&path).map_err(TantivyError::from)?.read_bytes()?;
        if name.ends_with(container::STORE) {
            let blocks = reader.space_usage()?.store().data_usage();
            (text, file) = file.split(blocks.get_bytes() as usize);
        }
        files.push((name, file));
    }
    files.extend(attached);
    let (bytes, front) = container::pack(files, &text);
    Ok(NewSegment { bytes, front: front as u64, passages: reader.num_docs().into() })
}
