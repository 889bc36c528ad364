//! Why a table does not answer a question.

use senn_german::Period;

use crate::format::quoted_list;

#[derive(Clone, Debug, PartialEq)]
pub enum Rejection {
    /// These words are in no heading and no cell.
    Unknown(Vec<String>),
    /// It has no column of this sort. The text is German in the accusative, such as "keinen Ort".
    Lacks(&'static str),
    Undated(Period),
    /// Its rows lie within the second period.
    Beyond(Period, Period),
    /// It knows only how things are now.
    OnlyNow,
    /// No row fits, but the words may mean something else.
    NoRow,
    /// The question could be read in several ways, or asks two things.
    Unclear,
}

impl Rejection {
    /// `table` follows "in".
    pub fn told(&self, table: &str) -> String {
        match self {
            Self::Unknown(words) => {
                format!("Zu {} steht nichts in {table}.", quoted_list(words.iter()))
            }
            Self::Lacks(what) => format!("In {table} finde ich dazu {what}."),
            Self::Undated(period) => format!("In {table} steht nicht, was für {period} gilt."),
            Self::Beyond(period, span) => {
                format!("Für {period} steht nichts in {table}, nur für {span}.")
            }
            Self::NoRow => format!("In {table} passt dazu kein Eintrag."),
            Self::OnlyNow => format!("In {table} steht nur, wie es jetzt ist."),
            Self::Unclear => format!(
                "So kann ich das aus {table} nicht sicher beantworten. Fragen Sie bitte einfacher, und nach einer Sache auf einmal."
            ),
        }
    }
}
