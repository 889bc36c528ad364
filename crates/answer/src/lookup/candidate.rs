//! A reading that holds, and may become the answer.

use super::aim::Reckoning;
use super::grade::Grade;
use super::telling::Telling;
use super::understood::Understood;
use crate::reply::Reply;

/// More rows than these are no answer to a question on one thing.
const FEW_ROWS: usize = 6;

pub struct Candidate<'a> {
    pub score: f32,
    pub grade: Grade,
    pub telling: Telling<'a>,
    pub understood: Understood,
    /// A verb of the question that the table does not have.
    pub passed_over: Option<String>,
}

impl Candidate<'_> {
    pub fn add_to(&self, reply: &mut Reply) {
        self.telling.add_to(reply);
        if let Some(word) = &self.passed_over {
            reply.say(format!("Das Wort «{}» steht dort nicht.", crate::format::short(word)));
        }
    }

    /// Whether it tells nothing that `other` does not.
    pub fn repeats(&self, other: &Self) -> bool {
        let [own, other] = [&self.telling, &other.telling];
        let is_same_table = std::ptr::eq(own.view, other.view);
        let is_part = other.finding.rows.iter().all(|row| own.finding.rows.contains(row))
            && own.plan.noun == other.plan.noun;
        (is_same_table && (is_part || own.finding.rows == other.finding.rows))
            || other.finding.rows.is_empty()
            || other.finding.is_blank
    }

    /// Whether a reader sees all that it rests on, and can tell if a verb was wrongly passed over.
    pub fn is_about_one_thing(&self) -> bool {
        let Telling { plan, aim, finding, .. } = &self.telling;
        let selects_by_value =
            plan.conditions.iter().flat_map(|it| it.tests()).any(|it| it.label.is_none());
        matches!(self.grade, Grade::Unsure | Grade::Likely)
            && selects_by_value
            && aim.reckoning != Reckoning::Count
            && finding.rows.len() <= FEW_ROWS
    }
}
