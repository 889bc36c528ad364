use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::values::text::clean;

/// What a cell holds. The index stores it, hence the short names.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Cell {
    /// Text, which may be empty.
    #[serde(rename = "t")]
    Text(String),
    /// A number that the format marks as one, with a decimal point and no other signs.
    #[serde(rename = "n")]
    Number(String),
    /// A date that the format marks as one.
    #[serde(rename = "d")]
    Date(Date),
    /// What a spreadsheet shows in place of a value that it could not work out.
    #[serde(rename = "e")]
    Error(String),
    /// A number or a date, and how its format shows it.
    #[serde(rename = "s")]
    Shown(Box<Cell>, String),
}

impl Cell {
    /// The text of a formula whose result was not saved.
    pub const UNCALCULATED: &str = "[Formel ohne Ergebnis]";

    /// The cell without its format.
    pub fn value(&self) -> &Self {
        match self {
            Self::Shown(value, _) => value,
            plain => plain,
        }
    }

    /// The cell as people see it, clean of what only its way here has added.
    pub fn text(&self) -> String {
        match self {
            Self::Text(text) => clean(text),
            Self::Number(text) | Self::Error(text) | Self::Shown(_, text) => text.clone(),
            Self::Date(date) => date.strftime("%d.%m.%Y").to_string(),
        }
    }
}

/// A row that is not blank.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Row {
    /// Its number, as a spreadsheet shows it.
    pub number: u32,
    /// Its cells by column, from left to right. Empty ones may be left out.
    pub cells: Vec<(usize, Cell)>,
    /// Why it could not be read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fault: Option<String>,
    /// The comments on its cells.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub comments: Vec<String>,
    /// How many cells it has, in a format that spells out the empty ones.
    #[serde(skip)]
    pub width: Option<usize>,
    /// The first and last column of each cell that is merged across.
    #[serde(skip)]
    pub spans: Vec<(usize, usize)>,
    /// Whether all its cells are bold.
    #[serde(skip)]
    pub is_bold: bool,
    /// Whether someone has hidden it, other than by a filter.
    #[serde(skip)]
    pub is_hidden: bool,
    /// Whether all its cells are struck out.
    #[serde(skip)]
    pub is_struck: bool,
}

impl Row {
    /// Its cell in `column`.
    pub fn cell(&self, column: usize) -> Option<&Cell> {
        let at = self.cells.binary_search_by_key(&column, |(place, _)| *place).ok()?;
        Some(&self.cells[at].1)
    }

    /// Its cells on one line.
    pub fn text(&self) -> String {
        let texts: Vec<_> = self.cells.iter().map(|(_, cell)| cell.text()).collect();
        match &texts[..] {
            [label, value] => format!("{}: {value}", label.trim_end_matches(':')),
            _ => texts.join("; ").replace(":; ", ": "),
        }
    }
}
