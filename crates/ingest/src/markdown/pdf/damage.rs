//! Damage that the library would pass over, reading the rest as if it were all.

use std::io::{self, ErrorKind};

use flate2::bufread::{DeflateDecoder, ZlibDecoder};
use hayro::hayro_syntax::Filter;
use hayro::hayro_syntax::object::{Object, Stream};
use hayro::hayro_syntax::page::Page;
use memchr::memmem;

pub fn is_cut_off(file: &[u8]) -> bool {
    memmem::rfind(file, b"%%EOF") <= memmem::rfind(file, b" obj")
}

/// Whether a part of a page's drawing is missing, cannot be unpacked or fails its checksum.
pub fn is_corrupt(page: &Page) -> bool {
    match page.raw().get::<Object>("Contents") {
        Some(Object::Stream(drawing)) => is_broken(&drawing),
        Some(Object::Array(parts)) => {
            parts.filter_iter::<Stream>().filter(|part| !is_broken(part)).count()
                < parts.raw_iter().count()
        }
        _ => page.raw().get_ref("Contents").is_some(),
    }
}

fn is_broken(drawing: &Stream) -> bool {
    let data = drawing.raw_data();
    if drawing.filters().first() != Some(&Filter::FlateDecode) {
        return drawing.decoded_data().is_err();
    }
    // Some programs leave the checksum out.
    let lacks_only_checksum = |error: io::Error| {
        let Some(packed) = data.get(2..) else { return true };
        error.kind() == ErrorKind::UnexpectedEof
            && io::copy(&mut DeflateDecoder::new(packed), &mut io::sink()).is_ok()
    };
    let unpacked = io::copy(&mut ZlibDecoder::new(&data[..]), &mut io::sink());
    unpacked.is_err_and(|error| !lacks_only_checksum(error))
}
