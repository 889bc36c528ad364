use senn_core::DocumentId;

/// A passage that a search found.
#[derive(Clone, Debug, PartialEq)]
pub struct Hit {
    /// The document that holds it.
    pub document_id: DocumentId,
    /// That document's name.
    pub file_name: String,
    /// The heading directly above it.
    pub heading: Option<String>,
    /// The file name without its extension, and the headings further up, each on a line.
    pub outline: String,
    /// The page of a PDF on which it starts, counted from 1.
    pub page: Option<u32>,
    /// Plain text of at most 1,500 characters.
    pub text: String,
    /// Higher is better. Comparable only within one search.
    pub score: f32,
}

impl Hit {
    /// The outermost heading above it, which in a workbook is its sheet's name.
    pub fn top_heading(&self) -> &str {
        self.outline.lines().nth(1).or(self.heading.as_deref()).unwrap_or_default()
    }
}
