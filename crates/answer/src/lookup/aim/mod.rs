//! What a question wants of the rows: a column, their number, a sum, or the first of them.

mod bound;
mod days;
mod group;
mod hinted;
mod measure;
mod rank;
mod reckoning;

use senn_core::Collection;

use self::hinted::add_hinted;
use super::plan::{Plan, Reading};
use super::rejection::Rejection;
use crate::frames::{At, Kind};
use crate::question::Cue;

#[derive(Clone, Debug, Default)]
pub struct Aim {
    pub reckoning: Reckoning,
    /// The figures that are added or ranked.
    pub measure: Option<At>,
    /// Whether the question itself points to these.
    pub is_measure_named: bool,
    pub group: Option<Group>,
    /// Only the last, the first or the next by a column of dates.
    pub turn: Option<(Cue, At)>,
    pub rank: Option<Rank>,
    /// The column that says when, if that is asked.
    pub when: Option<At>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Reckoning {
    #[default]
    List,
    Count,
    /// A sum if the figures add up, and else each of them.
    Amount,
    Sum,
    Mean,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Group {
    By(At),
    Month(At),
    Year(At),
}

#[derive(Clone, Copy, Debug)]
pub struct Rank {
    pub is_highest: bool,
    /// Whether all of someone's rows count together.
    pub is_summed: bool,
}

impl Aim {
    /// Adds to `plan` the columns and the bounds that the question's small words point to.
    pub fn of(reading: Reading, plan: &mut Plan) -> Result<Self, Rejection> {
        let Reading { view, shape, .. } = reading;
        let mut aim = Self::default();
        for (cue, what) in [
            (Cue::Age, "kein Geburtsdatum"),
            (Cue::Where, "keinen Ort"),
            (Cue::Why, "keinen Grund"),
            (Cue::What, ""),
        ] {
            add_hinted(reading, plan, cue, what)?;
        }
        let is_of_an_event = view.frame.collection() == Some(Collection::Animals)
            && reading.chosen().any(|it| reading.words[it.0].word.is_participle())
            && !shape.has(&[Cue::Age]);
        if (is_of_an_event
            && shape.has(&[Cue::Where])
            && plan.asked_of_kind(view, Kind::Date).next().is_some())
            || (shape.has(&[Cue::Age]) && shape.has(&[Cue::Future]) && !plan.names_one(view))
        {
            return Err(Rejection::OnlyNow);
        }
        if reading
            .words
            .iter()
            .any(|it| it.word.has(&[Cue::Who]) && it.word.hints().next().is_some())
        {
            add_hinted(reading, plan, Cue::Who, if is_of_an_event { "keinen Namen" } else { "" })?;
        }
        aim.find_measure(reading, plan);
        for bound in &shape.bounds {
            plan.conditions.push(aim.bounded(reading, plan, bound).ok_or(Rejection::Unclear)?);
        }
        aim.find_days(reading, plan)?;
        aim.find_reckoning(reading, plan)?;
        aim.find_rank(reading, plan)?;
        aim.require_figure(reading, plan)?;
        aim.count_only_filled(reading, plan);
        aim.find_group(reading, plan)?;
        if shape.has(&[Cue::HowLong]) && plan.asked_of_kind(view, Kind::Number).next().is_none() {
            return Err(Rejection::Lacks("keine Dauer"));
        }
        Ok(aim)
    }
}

trait FirstBest: Iterator + Sized {
    /// Like `max_by_key`, but of equals it gives the first.
    fn first_best<Key: Ord>(self, key: impl Fn(&Self::Item) -> Key) -> Option<Self::Item> {
        self.min_by_key(|it| std::cmp::Reverse(key(it)))
    }
}

impl<Each: Iterator> FirstBest for Each {}
