//! Where a question's period applies: to a column of dates, to a heading, or to the whole table.

use senn_core::Collection;
use senn_german::Period;

use super::condition::{Condition, Test};
use super::plan::{Plan, Reading};
use super::rejection::Rejection;
use crate::frames::{At, Kind, Origin};
use crate::question::{Cue, Tense};

impl Plan {
    /// The column that says when: of those that are asked for, the nearest to `word`.
    pub fn date(&self, Reading { view, shape, .. }: Reading, word: usize) -> Option<At> {
        let asked = self
            .asked_of_kind(view, Kind::Date)
            .min_by_key(|(_, of)| of.abs_diff(word))
            .map(|it| it.0);
        // With several columns of dates, a figure's is the one just left of it: "ausgestallt" dates
        // "verkauft".
        let figure = self.asked_of_kind(view, Kind::Number).find(|it| {
            it.0.via.is_none() && view.frame.collection().is_none() && view.frame.date.is_some()
        });
        let beside = figure
            .and_then(|(at, _)| at.column.checked_sub(1))
            .filter(|at| view.frame.columns[*at].kind == Kind::Date)
            .map(At::own);
        // A letter's own date is never in the future, so a question on a day to come means its
        // deadline.
        let is_ahead = shape.tense != Tense::Past
            && shape.question.period().is_some_and(|it| it.last > shape.question.today)
            && shape.has(&[Cue::Modal]);
        let deadline = view.field("deadline").filter(|_| is_ahead);
        asked.or(beside).or(deadline).or(view
            .frame
            .date
            .map(At::own)
            .filter(|at| !view.column(*at).entries.is_empty()))
    }

    pub fn apply_period(&mut self, reading: Reading) -> Result<(), Rejection> {
        let Reading { view, shape, .. } = reading;
        let (words, today) = (&shape.question.words, shape.question.today);
        let mut periods = words.iter().enumerate().filter_map(|(at, it)| Some((at, it.period?)));
        let Some((word, asked)) = periods.next() else { return Ok(()) };
        if periods.next().is_some() {
            return Err(Rejection::Unclear);
        }
        let is_agenda = matches!(view.frame.origin, Origin::Agenda(..));
        let is_of_tasks = view.frame.collection() == Some(Collection::WorkItems)
            && self
                .conditions
                .iter()
                .flat_map(Condition::tests)
                .any(|it| it.label.as_deref().is_some_and(|it| it.starts_with("offen")));
        let is_ahead = shape.tense == Tense::Ahead
            || ((is_agenda || is_of_tasks) && shape.tense != Tense::Past);
        let meant = asked.readings(is_ahead, today);
        let is_meant = |own: &Period| is_among(*own, &meant);

        let headed: Vec<_> = self
            .asked
            .iter()
            .map(|it| it.0)
            .chain(self.tested())
            .filter_map(|at| view.column(at).period)
            .collect();
        match headed.iter().find(|own| !is_meant(own)) {
            Some(own) if !meant.iter().any(|it| own.contains(*it)) => {
                return Err(Rejection::Beyond(meant[0], *own));
            }
            None if !headed.is_empty() => return Ok(()),
            _ => {}
        }
        let year_fits =
            view.frame.period.is_none_or(|own| meant.iter().any(|it| own.overlaps(*it)));
        let columns = (0..view.frame.columns.len())
            .map(At::own)
            .filter(|at| view.column(*at).period.as_ref().is_some_and(is_meant));
        if let Some(first) = columns.clone().next().filter(|at| {
            year_fits
                && !(self.is_open
                    && self.asked.is_empty()
                    && view.frame.collection().is_some_and(|it| it != Collection::Places))
                && (view.column(*at).period.is_some_and(|it| it.lacks_year)
                    || self.asked.iter().all(|it| view.is_naming(it.0)))
        }) {
            let is_whole =
                view.column(first).period.is_some_and(|it| it.lacks_year) && asked.year().is_some();
            self.asked.extend(columns.filter(|_| !is_whole).map(|at| (at, word)));
            return Ok(());
        }

        let Some(at) =
            self.date(reading, word).filter(|at| self.is_dated_finely(reading, *at, meant[0]))
        else {
            return self.apply_to_whole(reading, &meant, word);
        };
        let Some(mut span) = view.column(at).span() else {
            return Err(Rejection::Undated(meant[0]));
        };
        match view.frame.origin {
            Origin::Collection(_) => span.last = span.last.max(today),
            Origin::Agenda(..) => span = meant[0],
            Origin::File { .. } => {}
        }
        let period =
            *meant.iter().find(|it| it.overlaps(span)).ok_or(Rejection::Beyond(meant[0], span))?;
        let is_within = |days: Period| period.contains(days) || days.contains(period);
        let test = Test::new(view, at, |entry| entry.days().is_some_and(is_within));
        self.conditions.push(Condition {
            words: vec![word],
            ..Condition::of(test.labelled(format!("{}: {period}", view.column(at).heading)))
        });
        Ok(())
    }

    /// Whether no row covers more than `period`. A row for a whole month cannot answer for one day.
    fn is_dated_finely(&self, Reading { view, .. }: Reading, at: At, period: Period) -> bool {
        let is_coarser = |days: Period| days.contains(period) && !period.contains(days);
        !view.column(at).entries.iter().filter_map(|it| it.days()).any(is_coarser)
    }

    fn apply_to_whole(
        &mut self,
        Reading { view, shape, .. }: Reading,
        meant: &[Period],
        word: usize,
    ) -> Result<(), Rejection> {
        match (view.frame.period, meant[0].day()) {
            (Some(own), _) if is_among(own, meant) => Ok(()),
            (Some(own), _) if !own.overlaps(meant[0]) => Err(Rejection::Beyond(meant[0], own)),
            (_, Some(day))
                if view.frame.collection() == Some(Collection::Animals)
                    && self.asked.is_empty()
                    && !shape.has(&[Cue::Where]) =>
            {
                let were_there = (0..view.frame.rows)
                    .map(|row| view.record(row).is_some_and(|it| it.was_present_on(day)));
                self.conditions.push(Condition {
                    words: vec![word],
                    ..Condition::by_row(were_there, format!("anwesend am {}", meant[0]))
                });
                Ok(())
            }
            _ => Err(Rejection::Undated(meant[0])),
        }
    }
}

/// Whether a heading's or a table's `own` period is one of those that the question may mean. One
/// without a year, such as a column "März", need only lie within it.
fn is_among(own: Period, meant: &[Period]) -> bool {
    meant.iter().any(|it| it.contains(own) && (own.lacks_year || own.contains(*it)))
}
