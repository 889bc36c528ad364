//! What a parser hands to its parent: Markdown, and the pictures whose text belongs in it.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::blocks::{self, Block};
use super::picture::Picture;

/// A file that is read but for its pictures.
#[derive(Default, Serialize, Deserialize)]
pub struct Draft {
    /// The text without that of the pictures.
    pub markdown: String,
    /// Each with the byte of the Markdown before which its text goes.
    pub(super) pictures: Vec<(usize, Picture)>,
    /// The title in the file's properties.
    pub(super) title: Option<String>,
    pub(super) date: Option<Date>,
    pub(super) warnings: Vec<String>,
    pub(super) is_mail: bool,
    /// The packed tables of a workbook or a CSV file.
    pub(super) sheets: Option<Packed>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Packed(#[serde(with = "super::picture::base64_text")] pub Vec<u8>);

impl Draft {
    pub(super) fn of_text(markdown: String) -> Draft {
        Draft { markdown, ..Draft::default() }
    }

    pub(super) fn new(blocks: Vec<Block>, is_mail: bool) -> std::io::Result<Draft> {
        let (mut draft, mut text) = (Draft { is_mail, ..Draft::default() }, Vec::new());
        for block in blocks {
            match block {
                Block::Title(title) => draft.title = Some(title),
                Block::Date(date) => draft.date = Some(date),
                Block::Workbook(tables) => draft.sheets = Some(Packed(senn_tables::pack(&tables)?)),
                Block::Verbatim(text) => draft.markdown += &text,
                Block::Unread(warning) => draft.warnings.push(warning),
                Block::Picture(picture) => {
                    draft.markdown += &blocks::to_markdown(&std::mem::take(&mut text));
                    draft.pictures.push((draft.markdown.len(), picture));
                }
                _ => text.push(block),
            }
        }
        draft.markdown += &blocks::to_markdown(&text);
        Ok(draft)
    }
}
