//! Every format becomes Markdown, so that all share one splitter. Plain text passes as it is.
//!
//! A form feed starts each page of a PDF. No file's own text keeps one, so none can forge a page.

mod blocks;
mod docx;
mod format;
mod html;
mod number_format;
mod office;
mod pdf;
mod table;
mod wording;
mod xlsx;

use bytes::Bytes;
use senn_store::Result;

use crate::child::{Parse, Parser};
use crate::compute;
pub use format::{Format, recognise};

pub(crate) const DAMAGED: &str =
    "This file is damaged or incomplete. Save or download it again, and send the new copy.";
const ENCRYPTED: &str = "This file is encrypted. Save a copy without a password, and send that.";

/// The text of a file, or a reason for its sender.
pub async fn from_file(parser: &Parser, name: &str, file: Bytes) -> Result<Result<String, String>> {
    match recognise(name, &file) {
        Ok(Some(format)) => parser.run(Parse::Markdown(format), &file).await,
        Ok(None) => compute(move || Ok(Ok(plain_text(&file)))).await,
        Err(reason) => Ok(Err(reason)),
    }
}

/// The part of [`from_file`] that runs in the child process.
pub fn convert(format: Format, file: Vec<u8>) -> Result<String, String> {
    let blocks = match format {
        Format::Pdf => pdf::read(file)?,
        Format::Html => html::read(&file)?,
        Format::Zip => office::read(&file)?,
    };
    Ok(blocks::to_markdown(&blocks))
}

/// The text of a file that needs no parser.
pub fn plain_text(file: &[u8]) -> String {
    // Page breaks and end-of-file marks would reach terminals, and take six bytes each in JSON.
    let is_unwanted = |c: char| c.is_control() && !matches!(c, '\n' | '\r' | '\t');
    senn_core::text::decode(file).replace(is_unwanted, " ")
}

#[cfg(test)]
mod tests {
    use super::plain_text;

    #[test]
    fn every_usual_encoding_gives_the_same_text() {
        let text = "Grüsse an die Kühe – 80.–";
        let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let windows = b"Gr\xfcsse an die K\xfche \x96 80.\x96".to_vec();
        for bytes in [text.into(), format!("\u{feff}{text}").into(), utf16, windows] {
            assert_eq!(plain_text(&bytes), text);
        }
    }
}
