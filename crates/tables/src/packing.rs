//! A file's tables as bytes. A change to their shape takes a new format of the index.

use std::io::{self, BufReader, BufWriter};

use flate2::Compression;
use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;

use crate::FileTable;

/// The name under which the index keeps them with their document.
pub const ATTACHMENT: &str = "tables";

/// Packs tables. No tables are no bytes.
pub fn pack(tables: &[FileTable]) -> io::Result<Vec<u8>> {
    if tables.is_empty() {
        return Ok(Vec::new());
    }
    let mut writer = BufWriter::new(DeflateEncoder::new(Vec::new(), Compression::fast()));
    serde_json::to_writer(&mut writer, tables)?;
    writer.into_inner()?.finish()
}

/// The tables that were packed.
pub fn unpack(bytes: &[u8]) -> io::Result<Vec<FileTable>> {
    if bytes.is_empty() {
        return Ok(Vec::new());
    }
    Ok(serde_json::from_reader(BufReader::new(DeflateDecoder::new(bytes)))?)
}
