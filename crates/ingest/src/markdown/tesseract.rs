//! Recognising text with the program `tesseract`, if it is installed.

use std::io::Cursor;
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use image::ImageFormat;
use image::metadata::Orientation;
use senn_core::messages;
use senn_store::JobResult;
use tokio::process::Command;
use tokio::sync::OnceCell;

use super::hocr::Sheet;
use super::{DAMAGED, Recogniser, blocks};
use crate::child::{Parse, Parser};
use crate::compute;

/// The command that installs `tesseract` on Debian and Ubuntu.
pub const INSTALL_TESSERACT: &str =
    "sudo apt-get install tesseract-ocr tesseract-ocr-deu tesseract-ocr-fra tesseract-ocr-ita";
const LANGUAGES: [&str; 3] = ["deu", "fra", "ita"];
const LISTING_TIME: Duration = Duration::from_secs(10);
/// Tesseract's ways to find lines: in the page's own blocks, or straight across it.
const IN_BLOCKS: &str = "3";
const ACROSS: &str = "6";
const TURNS: [Orientation; 3] =
    [Orientation::Rotate90, Orientation::Rotate270, Orientation::Rotate180];

/// Which of `deu`, `fra` and `ita` the program has. `None` if it is not installed.
pub async fn tesseract_languages(program: &Path) -> Option<Vec<&'static str>> {
    let mut command = Command::new(program);
    let listing = command.arg("--list-langs").stdin(Stdio::null()).kill_on_drop(true).output();
    let listing = tokio::time::timeout(LISTING_TIME, listing).await.ok()?.ok()?;
    let listing = String::from_utf8_lossy(&listing.stdout);
    Some(LANGUAGES.into_iter().filter(|code| listing.lines().any(|line| line == *code)).collect())
}

pub struct Tesseract<'a> {
    parser: &'a Parser,
    /// Asked for at a file's first picture, so that installing it needs no restart.
    languages: OnceCell<String>,
}

impl Recogniser for Tesseract<'_> {
    fn read<'a>(&'a self, jpeg: &'a [u8]) -> BoxFuture<'a, JobResult<Result<String, String>>> {
        self.recognise(jpeg).boxed()
    }
}

impl<'a> Tesseract<'a> {
    pub fn new(parser: &'a Parser) -> Self {
        Tesseract { parser, languages: OnceCell::new() }
    }

    /// Its languages, as it takes them. There are none if it is not installed.
    pub async fn languages(&self) -> &str {
        let list = async || {
            tesseract_languages(&self.parser.tesseract).await.unwrap_or_default().join("+")
        };
        self.languages.get_or_init(list).await
    }

    async fn recognise(&self, jpeg: &[u8]) -> JobResult<Result<String, String>> {
        let mut best = match self.scan(jpeg, IN_BLOCKS).await? {
            Ok(sheet) => (sheet, jpeg.to_vec()),
            Err(reason) => return Ok(Err(reason)),
        };
        // A sheet may have gone through the scanner sideways or upside down.
        for turn in TURNS {
            if best.0.is_legible() {
                break;
            }
            let upright = jpeg.to_vec();
            let Some(image) = compute(move || Ok(turned(&upright, turn))).await? else { break };
            if let Ok(sheet) = self.scan(&image, IN_BLOCKS).await?
                && sheet.sure_letters() > best.0.sure_letters()
            {
                best = (sheet, image);
            }
        }
        // In its block mode, tesseract often skips a narrow column of figures, so the page is also
        // read straight across.
        let (mut sheet, image) = best;
        match self.scan(&image, ACROSS).await? {
            Ok(second) => sheet.improve_with(second),
            Err(reason) => return Ok(Err(reason)),
        }
        compute(move || Ok(Ok(blocks::to_markdown(&sheet.into_blocks())))).await
    }

    async fn scan(&self, image: &[u8], layout: &str) -> JobResult<Result<Sheet, String>> {
        let languages = self.languages().await;
        if languages.is_empty() {
            return Ok(Err(messages::no_tesseract(INSTALL_TESSERACT)));
        }
        let arguments =
            ["-", "-", "-l", languages, "--psm", layout, "-c", "tessedit_create_hocr=1"];
        let program = self.parser.tesseract.clone();
        let order = Parse::Program { program, arguments: arguments.map(Into::into).into() };
        let output = self.parser.run(order, image).await?;
        compute(move || Ok(output.and_then(|hocr| Sheet::parse(&hocr).ok_or(DAMAGED.into())))).await
    }
}

fn turned(jpeg: &[u8], turn: Orientation) -> Option<Vec<u8>> {
    let mut image = image::load_from_memory(jpeg).ok()?;
    image.apply_orientation(turn);
    let mut file = Cursor::new(Vec::new());
    image.write_to(&mut file, ImageFormat::Png).ok()?;
    Some(file.into_inner())
}
