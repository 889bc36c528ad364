//! An office file: a ZIP archive of XML parts.

use std::io::{Cursor, Read};

use senn_core::{limits, messages};
use zip::ZipArchive;
use zip::result::ZipError;

use super::DAMAGED;
use super::xml::{Element, parse};

pub struct Archive<'a>(ZipArchive<Cursor<&'a [u8]>>);

impl<'a> Archive<'a> {
    pub fn open(file: &'a [u8]) -> Result<Self, String> {
        let archive = ZipArchive::new(Cursor::new(file)).map_err(|_| DAMAGED)?;
        if archive.decompressed_size().is_some_and(|size| size > limits::UNPACKED_BYTES.into()) {
            return Err(messages::unpacks_too_large(limits::UNPACKED_BYTES >> 20));
        }
        Ok(Self(archive))
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.index_for_name(name).is_some()
    }

    /// The root of a part. An absent part is empty.
    pub fn part(&mut self, name: &str) -> Result<Element, String> {
        let mut bytes = Vec::new();
        match self.0.by_name(name) {
            Ok(part) => part.take(limits::UNPACKED_BYTES).read_to_end(&mut bytes).ok(),
            Err(ZipError::FileNotFound) => return Ok(Element::default()),
            Err(_) => None,
        }
        .and_then(|_| parse(&encoding_rs::UTF_8.decode(&bytes).0))
        .ok_or_else(|| DAMAGED.into())
    }
}
