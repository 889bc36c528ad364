//! Every format becomes Markdown, so that all share one splitter. Plain text passes as it is.
//!
//! A form feed starts each page of a PDF. No file's own text keeps one, so none can forge a page.

mod about;
mod archive;
mod blocks;
mod docx;
mod draft;
mod format;
mod hocr;
mod html;
mod mail;
mod odt;
mod office;
mod pdf;
mod picture;
mod recognition;
mod sheets;
mod symbols;
mod table;
mod tesseract;
mod typography;
mod vision;
mod xml;

use senn_core::messages::{DAMAGED, ENCRYPTED};

use bytes::Bytes;
use jiff::civil::Date;
use senn_store::{JobError, JobResult};
use tokio::time::Instant;

use crate::child::{Parse, Parser};
use crate::compute;
use blocks::Block;
pub use draft::Draft;
pub use format::{Format, recognise};
use picture::Allowance;
pub use recognition::Recogniser;
pub use tesseract::{INSTALL_TESSERACT, tesseract_languages};
pub(crate) use vision::Vision;

/// What was read of a file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reading {
    /// Its text.
    pub markdown: String,
    /// The title that it states.
    pub title: Option<String>,
    /// The day on which it says that it was written.
    pub date: Option<Date>,
    /// A sentence for each part that was not read.
    pub warnings: Vec<String>,
    /// Whether some of the text was recognised in a picture, and so may be misread.
    pub is_recognised: bool,
    /// Whether it is a mail. Its attachments are part of its text.
    pub is_mail: bool,
    /// The packed tables of a workbook or a CSV file. Those of other files are in their Markdown.
    pub sheets: Option<Vec<u8>>,
}

/// What a file says, or a reason for its sender. Pictures are read by `tesseract`.
pub async fn from_file(
    parser: &Parser,
    name: &str,
    file: Bytes,
) -> JobResult<Result<Reading, String>> {
    from_file_with(parser, &tesseract::Tesseract::new(parser), name, file).await
}

/// The same, with pictures read by `recogniser`. All of it is done by the parser's deadline.
pub async fn from_file_with(
    parser: &Parser,
    recogniser: &dyn Recogniser,
    name: &str,
    file: Bytes,
) -> JobResult<Result<Reading, String>> {
    let deadline = Instant::now() + parser.deadline;
    let draft = match recognise(name, &file) {
        Ok(Some(format)) => match parser.run(Parse::Markdown(format, name.into()), &file).await? {
            Ok(json) => compute(move || Ok(serde_json::from_str(&json)))
                .await?
                .map_err(|_| JobError::Work("the parser's result is malformed".into()))?,
            Err(reason) => return Ok(Err(reason)),
        },
        Ok(None) => compute(move || Ok(Draft::of_text(plain_text(&file)))).await?,
        Err(reason) => return Ok(Err(reason)),
    };
    recognition::complete(draft, recogniser, deadline).await
}

/// The part of [`from_file`] that runs in the child process.
pub fn convert(format: Format, name: &str, file: Vec<u8>) -> Result<Draft, String> {
    let blocks = read(format, name, file, &mut Allowance::default())?;
    Draft::new(blocks, format == Format::Mail).map_err(|_| DAMAGED.into())
}

fn read(
    format: Format,
    name: &str,
    file: Vec<u8>,
    allowance: &mut Allowance,
) -> Result<Vec<Block>, String> {
    match format {
        Format::Pdf => pdf::read(file, allowance),
        Format::Html => html::read(&file),
        Format::Zip => office::read(name, &file),
        Format::Xls => sheets::read_workbook(name, &file),
        Format::Csv => Ok(sheets::read_csv(name, &file)),
        Format::Image => picture::read(file, allowance),
        Format::Mail => mail::read(&file, allowance),
    }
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
