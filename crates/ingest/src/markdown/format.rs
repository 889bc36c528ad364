//! Telling a file's format: by its content, and by its name only where that cannot tell.

use memchr::memmem;
use senn_core::messages;
use senn_core::text::is_one_of;
use serde::{Deserialize, Serialize};

use super::{DAMAGED, ENCRYPTED};

/// How much of a file's start tells its format.
const START_BYTES: usize = 4096;
/// Of old Office files, and of new ones that have a password.
const COMPOUND_FILE: &[u8] = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1";
const IMAGES: [&[u8]; 4] = [b"\x89PNG", b"\xff\xd8\xff", b"II*\0", b"MM\0*"];
/// These stand within a file's first bytes.
const HEIC: [&[u8]; 3] = [b"ftyphei", b"ftyphev", b"ftypmif1"];
const OTHER_IMAGES: [&[u8]; 4] = [b"GIF87a", b"GIF89a", b"ftypavif", b"WEBPVP8"];

/// A format that needs a parser.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Format {
    /// PDF.
    Pdf,
    /// HTML.
    Html,
    /// Only the parser looks inside, for DOCX, XLSX, ODT or ODS.
    Zip,
    /// A workbook of Excel before 2007.
    Xls,
    /// Text that is named as a list of separated values.
    Csv,
    /// JPEG, PNG or TIFF.
    Image,
    /// A mail with its attachments.
    Mail,
}

/// `None` is Markdown or plain text.
pub fn recognise(name: &str, file: &[u8]) -> Result<Option<Format>, String> {
    let extension = name.rsplit_once('.').map(|(_, end)| end.to_lowercase()).unwrap_or_default();
    let start = &file[..file.len().min(START_BYTES)];
    // Readers allow other bytes before a PDF's header, but a note may mention one too.
    if memmem::find(start, b"%PDF-").is_some_and(|at| at == 0 || extension == "pdf") {
        return Ok(Some(Format::Pdf));
    }
    if start.starts_with(b"PK\x03\x04") {
        return Ok(Some(Format::Zip));
    }
    if start.starts_with(COMPOUND_FILE) {
        return compound_format(file).map(Some);
    }
    if IMAGES.iter().any(|magic| start.starts_with(magic)) {
        return Ok(Some(Format::Image));
    }
    let has_brand = |brand: &&[u8]| memmem::find(&start[..start.len().min(16)], brand).is_some();
    if HEIC.iter().any(has_brand) {
        return Err(messages::HEIC.into());
    }
    if OTHER_IMAGES.iter().any(has_brand) {
        return Err(messages::OTHER_IMAGE.into());
    }
    if start.starts_with(b"{\\rtf") {
        return Err(unsupported(messages::RTF_DOCUMENT));
    }
    let text = senn_core::text::decode(start);
    let is_binary = file.contains(&0) && !reads_as_text(&text);
    match extension.as_str() {
        "pdf" | "docx" | "xlsx" | "xls" | "odt" | "ods" | "jpg" | "jpeg" | "png" if is_binary => {
            Err(DAMAGED.into())
        }
        _ if is_binary => Err(unsupported(messages::NOT_TEXT)),
        "html" | "htm" | "xhtml" => Ok(Some(Format::Html)),
        "csv" | "tsv" if !starts_as_html(&text) => Ok(Some(Format::Csv)),
        _ if starts_as_mail(&text, extension == "eml") => Ok(Some(Format::Mail)),
        _ => Ok(starts_as_html(&text).then_some(Format::Html)),
    }
}

/// A text may have a stray zero byte, or a run of them where a disk or a program padded it.
fn reads_as_text(text: &str) -> bool {
    let is_odd = |c: &char| c.is_control() && !c.is_whitespace() && !"\0\x1a\x1b".contains(*c);
    let pieces = text.split('\0').filter(|piece| !piece.is_empty());
    let (count, length) = (pieces.clone().count(), pieces.map(str::len).sum::<usize>());
    length > 0 && count <= 2 + length / 10 && text.chars().filter(is_odd).count() * 50 <= length
}

/// A note may start with `From:` too, but has none of the fields that only programs write.
fn starts_as_mail(text: &str, is_named_so: bool) -> bool {
    let head =
        text.lines().skip_while(|line| line.starts_with("From ")).take_while(|it| !it.is_empty());
    let name =
        |line: &str| Some(line.split_once(':')?.0.to_lowercase()).filter(|it| !it.contains(' '));
    let names: Vec<String> =
        head.filter(|line| !line.starts_with([' ', '\t'])).map_while(name).collect();
    let has = |listed: &str| names.iter().any(|name| is_one_of(listed, name));
    (is_named_so && !names.is_empty())
        || (names.len() > 2 && has("mime-version message-id received return-path"))
}

/// Why a file of another format is refused.
pub fn unsupported(what: &str) -> String {
    messages::unsupported(what)
}

fn compound_format(file: &[u8]) -> Result<Format, String> {
    let has_stream = |name: &str| {
        let name: Vec<u8> = name.encode_utf16().flat_map(u16::to_le_bytes).collect();
        memmem::find(file, &name).is_some()
    };
    if has_stream("EncryptedPackage") {
        Err(ENCRYPTED.into())
    } else if has_stream("__substg1.0_") {
        Err(messages::OUTLOOK.into())
    } else if has_stream("WordDocument") {
        Err(unsupported(messages::OLD_WORD))
    } else if !has_stream("PowerPoint Document") && (has_stream("Workbook") || has_stream("Book\0"))
    {
        Ok(Format::Xls)
    } else {
        Err(unsupported(messages::OLD_OFFICE))
    }
}

fn starts_as_html(text: &str) -> bool {
    let lowercase = text.to_ascii_lowercase();
    let mut rest = lowercase.trim_start();
    while rest.starts_with("<!--") || rest.starts_with("<?xml") {
        let end = if rest.starts_with("<!--") { "-->" } else { "?>" };
        rest = rest.split_once(end).map_or("", |(_, after)| after.trim_start());
    }
    ["<!doctype html", "<html", "<head>", "<body"].iter().any(|tag| rest.starts_with(tag))
}
