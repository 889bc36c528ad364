//! The text of a segment's passages. It is half of the segment, and a search reads little of it, so
//! it can be left in the store and fetched in pages, each with a checksum of its own.

use std::io;
use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use tantivy::HasLen;
use tantivy::directory::{FileHandle, OwnedBytes};

use crate::SearchError;

const PAGE_BYTES: usize = 32 << 10;
/// So many pages between two that are wanted cost less than a request of their own.
const PAGES_BRIDGED: usize = 4;
const DAMAGED: SearchError = SearchError::Damaged("its text does not match its checksums");

/// tantivy's store: the pages with its blocks, and then `rest`, which says where each block is.
#[derive(Debug)]
pub(super) struct Text {
    /// Where in the segment the first page starts.
    start: usize,
    length: usize,
    pages: Vec<Page>,
    rest: OwnedBytes,
}

#[derive(Debug, Default)]
struct Page {
    checksum: u32,
    bytes: OnceLock<OwnedBytes>,
    is_wanted: AtomicBool,
}

/// The length of `blocks`, and the checksum of each of their pages.
pub(super) fn list_pages(blocks: &[u8]) -> OwnedBytes {
    let mut list = (blocks.len() as u64).to_le_bytes().to_vec();
    list.extend(blocks.chunks(PAGE_BYTES).flat_map(|page| crc32fast::hash(page).to_le_bytes()));
    OwnedBytes::new(list)
}

impl Text {
    /// With none of its pages. In format 1 there is no `list` of them, and `rest` is the whole.
    pub fn new(start: usize, list: Option<&[u8]>, rest: OwnedBytes) -> Result<Self, SearchError> {
        let (length, checksums) = list.unwrap_or(&[0; 8]).split_first_chunk().ok_or(DAMAGED)?;
        let length = usize::try_from(u64::from_le_bytes(*length)).map_err(|_| DAMAGED)?;
        let page = |sum: &[u8; 4]| Page { checksum: u32::from_le_bytes(*sum), ..Page::default() };
        let pages: Vec<_> = checksums.as_chunks().0.iter().map(page).collect();
        if pages.len() != length.div_ceil(PAGE_BYTES) {
            return Err(DAMAGED);
        }
        Ok(Self { start, length, pages, rest })
    }

    /// Where in the segment the pages are that it lacks: all, or those that a read has failed on.
    pub fn lacking(&self, only_wanted: bool) -> Vec<Range<u64>> {
        let mut runs = Vec::<Range<usize>>::new();
        for (number, page) in self.pages.iter().enumerate() {
            if page.bytes.get().is_some()
                || (only_wanted && !page.is_wanted.load(Ordering::Relaxed))
            {
                continue;
            }
            match runs.last_mut() {
                Some(run) if number <= run.end + PAGES_BRIDGED => run.end = number + 1,
                _ => runs.push(number..number + 1),
            }
        }
        let place = |page: usize| (self.start + self.length.min(page * PAGE_BYTES)) as u64;
        runs.into_iter().map(|run| place(run.start)..place(run.end)).collect()
    }

    /// Takes the bytes of a range that was lacking.
    pub fn supply(&self, range: Range<u64>, bytes: &OwnedBytes) -> Result<(), SearchError> {
        if bytes.len() as u64 != range.end - range.start {
            return Err(DAMAGED);
        }
        let first = (range.start as usize - self.start) / PAGE_BYTES;
        for (page, start) in self.pages[first..].iter().zip((0..bytes.len()).step_by(PAGE_BYTES)) {
            let bytes = bytes.slice(start..bytes.len().min(start + PAGE_BYTES));
            if crc32fast::hash(&bytes) != page.checksum {
                return Err(DAMAGED);
            }
            page.bytes.get_or_init(|| bytes);
        }
        Ok(())
    }

    /// How many pages it has been given.
    pub fn supplied(&self) -> usize {
        self.pages.iter().filter(|page| page.bytes.get().is_some()).count()
    }

    fn read_blocks(&self, range: Range<usize>) -> io::Result<OwnedBytes> {
        let numbers = range.start / PAGE_BYTES..range.end.div_ceil(PAGE_BYTES);
        let pages = &self.pages[numbers.clone()];
        pages.iter().for_each(|page| page.is_wanted.store(true, Ordering::Relaxed));
        let parts = pages.iter().zip(numbers).map(|(page, number)| {
            let (bytes, start) = (page.bytes.get()?, number * PAGE_BYTES);
            Some(bytes.slice(range.start.saturating_sub(start)..bytes.len().min(range.end - start)))
        });
        match parts.collect::<Option<Vec<_>>>().as_deref() {
            None => Err(io::Error::other("this text has not been fetched")),
            Some([only]) => Ok(only.clone()),
            Some(parts) => {
                Ok(OwnedBytes::new(Vec::from_iter(parts.iter().map(|it| &**it)).concat()))
            }
        }
    }
}

impl HasLen for Text {
    fn len(&self) -> usize {
        self.length + self.rest.len()
    }
}

impl FileHandle for Text {
    /// No read of tantivy's spans both the blocks and the rest.
    fn read_bytes(&self, range: Range<usize>) -> io::Result<OwnedBytes> {
        match range.start.checked_sub(self.length) {
            Some(start) => Ok(self.rest.slice(start..range.end - self.length)),
            None => self.read_blocks(range),
        }
    }
}
