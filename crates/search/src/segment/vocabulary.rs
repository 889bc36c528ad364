//! A segment's words as plain text, a term to a line and sorted, and where in it to look for some letters.
//!
//! tantivy's dictionary finds terms by their start, but a compound has its parts anywhere. So the
//! text is cut into blocks, and for each run of three letters a row of bits marks those with it.

use memchr::{memchr, memmem, memrchr};
use tantivy::SegmentReader;
use tantivy::directory::OwnedBytes;

use super::schema;
use crate::SearchError;

/// A term is in the block that has the line break before it.
const BLOCK_BYTES: usize = 128;
/// Runs of letters share so many rows. The rows then take half the room of the text.
const ROWS: usize = 512;

pub(crate) struct Vocabulary {
    pub(super) lines: OwnedBytes,
    pub(super) rows: OwnedBytes,
}

impl Vocabulary {
    pub(super) fn of(reader: &SegmentReader) -> Result<Self, SearchError> {
        let lines = list_terms(reader)?;
        let width = lines.len().div_ceil(BLOCK_BYTES * 8);
        let (mut rows, mut block) = (vec![0_u8; ROWS * width], 0);
        for (at, letters) in lines.array_windows().enumerate() {
            if letters[0] == b'\n' {
                block = at / BLOCK_BYTES;
            }
            rows[row_of(letters) * width + block / 8] |= 1 << (block % 8);
        }
        Ok(Self { lines: OwnedBytes::new(lines), rows: OwnedBytes::new(rows) })
    }

    /// The terms that hold `letters`, sorted. A line break before them stands for the start.
    pub fn terms_containing(&self, letters: &str) -> Vec<&str> {
        let lines: &[u8] = &self.lines;
        let term_at = |at| {
            let start = memrchr(b'\n', lines.get(..=at)?)? + 1;
            let length = memchr(b'\n', &lines[start..])?;
            str::from_utf8(&lines[start..start + length]).ok()
        };
        let (mut terms, mut finder) = (Vec::new(), None);
        for block in self.blocks_that_may_hold(letters) {
            let (start, end) = (block * BLOCK_BYTES, lines.len().min((block + 1) * BLOCK_BYTES));
            let end = memchr(b'\n', &lines[end..]).map_or(end, |rest| end + rest);
            let start = memchr(b'\n', lines.get(start..).unwrap_or_default())
                .map_or(end, |rest| start + rest);
            let finder = finder.get_or_insert_with(|| memmem::Finder::new(letters));
            let found = finder.find_iter(lines.get(start..end).unwrap_or_default());
            terms.extend(found.filter_map(|at| term_at(start + at)));
        }
        terms.dedup_by_key(|term| term.as_ptr());
        terms
    }

    fn blocks_that_may_hold(&self, letters: &str) -> impl Iterator<Item = usize> {
        let width = self.rows.len() / ROWS;
        let mut marks = vec![u8::MAX; width];
        for letters in letters.as_bytes().array_windows() {
            let row = &self.rows[row_of(letters) * width..];
            marks.iter_mut().zip(row).for_each(|(marks, row)| *marks &= row);
        }
        let marked = marks.into_iter().enumerate().filter(|(_, marks)| *marks != 0);
        marked.flat_map(|(at, marks)| {
            (0..8).filter(move |bit| marks & (1 << bit) != 0).map(move |bit| at * 8 + bit)
        })
    }
}

/// Stored segments depend on it, so it is no library's hash, which may change.
fn row_of(&[first, second, third]: &[u8; 3]) -> usize {
    let mixed = u32::from_le_bytes([first, second, third, 0]).wrapping_mul(0x9E37_79B1);
    (mixed >> (u32::BITS - ROWS.ilog2())) as usize
}

/// Numbers are left out: they are no part of compounds.
fn list_terms(reader: &SegmentReader) -> Result<Vec<u8>, SearchError> {
    let mut terms = Vec::new();
    for field in [schema::TEXT_TERMS, schema::HEADING_TERMS] {
        let field = reader.inverted_index(field)?;
        let mut stream = field.terms().stream()?;
        while stream.advance() {
            if stream.key().first().is_some_and(|first| !first.is_ascii_digit()) {
                terms.push([stream.key(), b"\n"].concat());
            }
        }
    }
    terms.sort();
    terms.dedup();
    Ok([b"\n".to_vec(), terms.concat()].concat())
}
