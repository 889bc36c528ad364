use jiff::civil::Date;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Source;

/// Which days to look at.
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ReadAgenda {
    /// The first day. Without it, from today, and all that is overdue.
    #[schemars(with = "Option<String>", extend("format" = "date"))]
    pub from: Option<Date>,
    /// The last day; 30 days after the first by default.
    #[schemars(with = "Option<String>", extend("format" = "date"))]
    pub to: Option<Date>,
}

/// What is due.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Agenda {
    /// How many entries there are beyond `items`. Ask again from the last one's day.
    pub omitted: usize,
    /// The entries by day; 500 at most.
    pub items: Vec<AgendaEntry>,
}

/// Something that falls on a day.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct AgendaEntry {
    /// It stays when the day changes.
    pub id: String,
    /// The day.
    #[schemars(with = "String", extend("format" = "date"))]
    pub day: Date,
    /// What it is.
    pub kind: AgendaKind,
    /// German text, or a paper's own sentence.
    pub title: String,
    /// Whom it concerns.
    pub who: Option<String>,
    /// An invoice's amount in francs.
    pub amount_chf: Option<f64>,
    /// True if its day is past and it is known to be open.
    pub overdue: bool,
    /// Where it is from.
    pub source: Source,
}

/// `table` is a date in one of the farm's own columns, and `paper` one in a letter, mail or note.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
#[expect(missing_docs, reason = "a comment would turn the schema's enum into a longer oneOf")]
pub enum AgendaKind {
    Task,
    Payable,
    Receivable,
    Letter,
    Release,
    Calving,
    Table,
    Paper,
}
