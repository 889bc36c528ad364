//! Files to Markdown. Only a PDF may bring a form feed, which starts a page.

use std::io::{Cursor, Write};

use senn_ingest::markdown::{Format, convert, plain_text, recognise};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use crate::parts;

const RELATIONSHIPS: &str = r#"<Relationships><Relationship Type="/officeDocument" Target="word/document.xml"/></Relationships>"#;

fn converts(format: Format, file: Vec<u8>) -> bool {
    convert(format, "a", file).inspect(|draft| assert!(!draft.markdown.contains('\u{c}'))).is_ok()
}

/// The XML of the document, its styles, its numbering and its footnotes.
pub fn docx(input: &[u8]) -> bool {
    let names = ["document", "styles", "numbering", "footnotes"].map(|n| format!("word/{n}.xml"));
    let parts = names.into_iter().zip(parts::<4>(input));
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, xml) in parts.chain([("_rels/.rels".into(), RELATIONSHIPS.into())]) {
        let unpacked = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
        archive.start_file(name, unpacked).unwrap();
        archive.write_all(xml.as_bytes()).unwrap();
    }
    converts(Format::Zip, archive.finish().unwrap().into_inner())
}

pub fn html(input: &[u8]) -> bool {
    converts(Format::Html, input.into())
}

pub fn text(input: &[u8]) -> bool {
    assert!(!plain_text(input).contains('\u{c}'));
    if recognise("a.eml", input) == Ok(Some(Format::Mail)) {
        converts(Format::Mail, input.into());
    }
    recognise("a.pdf", input).is_ok() | recognise("a.md", input).is_ok()
}
