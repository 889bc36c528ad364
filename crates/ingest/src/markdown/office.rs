//! Tells which kind of office file a ZIP archive is, and hands it to that kind's reader.

use senn_core::messages;

use super::archive::Archive;
use super::blocks::Block;
use super::format::unsupported;
use super::xml::Element;
use super::{ENCRYPTED, docx, odt, sheets};

pub fn read(name: &str, file: &[u8]) -> Result<Vec<Block>, String> {
    let mut archive = Archive::open(file)?;
    let relationships = archive.part("_rels/.rels")?;
    let is_main = |link: &&Element| link.attribute("Type").ends_with("/officeDocument");
    let main = relationships.children.iter().find(is_main).map(|link| link.attribute("Target"));
    match main.unwrap_or_default().trim_start_matches('/') {
        main if main.starts_with("word/") => docx::read(&mut archive, main),
        "xl/workbook.xml" => sheets::read_workbook(name, file),
        main if main.starts_with("ppt/") => Err(unsupported(messages::POWERPOINT)),
        _ if archive.has("META-INF/manifest.xml") => read_open_document(&mut archive, name, file),
        _ => Err(unsupported(messages::ZIP_ARCHIVE)),
    }
}

fn read_open_document(
    archive: &mut Archive,
    name: &str,
    file: &[u8],
) -> Result<Vec<Block>, String> {
    let manifest = archive.part("META-INF/manifest.xml")?;
    if manifest.children.iter().any(|entry| entry.find("encryption-data").is_some()) {
        return Err(ENCRYPTED.into());
    }
    let whole = manifest.children.iter().find(|entry| entry.attribute("full-path") == "/");
    match whole.map_or("", |entry| entry.attribute("media-type")) {
        kind if kind.contains(".text") => odt::read(archive),
        kind if kind.contains(".spreadsheet") => sheets::read_workbook(name, file),
        _ => Err(unsupported(messages::OPEN_PRESENTATION)),
    }
}
