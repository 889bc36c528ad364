//! What can go wrong with a segment. No document and no query is ever an error.

/// A segment could not be written or read. Trying again helps only if it lacked text.
#[derive(Debug, thiserror::Error)]
pub enum SearchError {
    /// The bytes do not start as a segment does.
    #[error("the object is not an index segment")]
    NotASegment,
    /// The segment was written by a version of Senn with another format.
    #[error("the index segment has format {found}, and this build reads format {supported}")]
    UnsupportedFormat {
        /// The segment's format version.
        found: u32,
        /// The version that this build writes and reads.
        supported: u32,
    },
    /// The segment is cut short or was altered.
    #[error("the index segment is damaged: {0}")]
    Damaged(&'static str),
    /// The index library failed.
    #[error("the index failed: {0}")]
    Tantivy(#[from] tantivy::TantivyError),
}

impl From<std::io::Error> for SearchError {
    fn from(error: std::io::Error) -> Self {
        Self::Tantivy(error.into())
    }
}

/// All the values, or the first error. It goes on past that, so that one fetch can bring all the
/// text that reads have failed on.
pub fn try_all<Value>(
    reads: impl Iterator<Item = Result<Value, SearchError>>,
) -> Result<Vec<Value>, SearchError> {
    Vec::from_iter(reads).into_iter().collect()
}
