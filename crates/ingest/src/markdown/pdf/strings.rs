//! The texts of a PDF that no font draws, such as its title and its fields' values.

use encoding_rs::Encoding;

/// Where PDFDocEncoding differs from Latin-1, from 0x80 on.
const HIGH_CODES: &str = "•†‡…—–ƒ⁄‹›−‰„“”‘’‚™ﬁﬂŁŒŠŸŽıłœšž\u{fffd}€";

pub fn decode(bytes: &[u8]) -> String {
    let character = |code: &u8| {
        let high = code.checked_sub(0x80).and_then(|at| HIGH_CODES.chars().nth(at.into()));
        high.unwrap_or(char::from(*code))
    };
    match Encoding::for_bom(bytes) {
        Some((encoding, _)) => encoding.decode(bytes).0.into_owned(),
        None => bytes.iter().map(character).collect(),
    }
}
