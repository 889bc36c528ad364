//! What tantivy holds for a passage.

use tantivy::schema::{Field, IndexRecordOption, STORED, Schema, TextFieldIndexing, TextOptions};
use tantivy::{IndexSettings, TantivyDocument};

use crate::codes::for_each_term_and_code;
use crate::passages::Passage;
use senn_german::terms;

// In the order in which `schema` adds them.
pub(super) const TEXT_TERMS: Field = Field::from_field_id(0);
pub(super) const HEADING_TERMS: Field = Field::from_field_id(1);
pub(super) const FILE_NAME: Field = Field::from_field_id(2);
pub(super) const HEADING: Field = Field::from_field_id(3);
pub(super) const OUTLINE: Field = Field::from_field_id(4);
pub(super) const TEXT: Field = Field::from_field_id(5);
pub(super) const PAGE: Field = Field::from_field_id(6);

/// One field serves all headings: a term counts once in the outline, and more in the heading.
pub(super) const OUTLINE_COUNT: u32 = 1;

pub(super) fn schema() -> Schema {
    let indexing = TextFieldIndexing::default()
        .set_tokenizer("whitespace")
        .set_index_option(IndexRecordOption::WithFreqs);
    let indexed = TextOptions::default().set_indexing_options(indexing);
    let mut schema = Schema::builder();
    for name in ["text_terms", "heading_terms"] {
        schema.add_text_field(name, indexed.clone());
    }
    for name in ["file_name", "heading", "outline", "text"] {
        schema.add_text_field(name, STORED);
    }
    schema.add_u64_field("page", STORED);
    schema.build()
}

pub(super) fn settings() -> IndexSettings {
    IndexSettings {
        docstore_compress_dedicated_thread: false,
        // A search loads passages from all over, and unpacks a whole block for each.
        docstore_blocksize: 4096,
        ..IndexSettings::default()
    }
}

pub(super) fn to_tantivy(file_name: &str, passage: &Passage) -> TantivyDocument {
    let mut outline = vec![without_extension(file_name)];
    outline.extend(passage.headings.iter().map(|heading| &**heading));
    let heading = passage.headings.last().and_then(|_| outline.pop());
    let outline = outline.join("\n");
    let mut heading_terms: Vec<String> = terms(&outline);
    heading_terms.sort_unstable();
    heading_terms.dedup();
    for term in terms(heading.unwrap_or_default()) {
        heading_terms.extend([term.clone(), term]);
    }

    let mut text_terms = String::with_capacity(passage.text.len());
    for_each_term_and_code(&passage.text, |term| text_terms.extend([term, " "]));

    let mut document = TantivyDocument::new();
    document.add_text(TEXT_TERMS, text_terms);
    document.add_text(HEADING_TERMS, heading_terms.join(" "));
    document.add_text(FILE_NAME, file_name);
    if let Some(heading) = heading {
        document.add_text(HEADING, heading);
    }
    document.add_text(OUTLINE, outline);
    document.add_text(TEXT, &passage.text);
    if let Some(page) = passage.page {
        document.add_u64(PAGE, page.into());
    }
    document
}

fn without_extension(file_name: &str) -> &str {
    match file_name.rsplit_once('.') {
        Some((name, extension))
            if extension.len() <= "markdown".len()
                && extension.chars().all(char::is_alphabetic) =>
        {
            name
        }
        _ => file_name,
    }
}
