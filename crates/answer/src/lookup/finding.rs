//! Carrying a plan out.

use std::collections::HashMap;

use senn_core::Collection;
use senn_german::calendar::MONTHS;
use senn_records::Decimal;

use super::aim::{Aim, Group, Rank, Reckoning};
use super::condition::select;
use super::plan::Plan;
use super::shape::Shape;
use crate::format::short_name;
use crate::frames::{At, Entry, Role, Value, View};
use crate::question::{Cue, Tense};

#[derive(Clone, Debug, Default)]
pub struct Finding {
    pub rows: Vec<usize>,
    /// What was reckoned from them, if anything.
    pub figures: Vec<Figure>,
    pub is_mean: bool,
    /// By column, the rows that might belong but for an empty cell.
    pub undecided: Vec<(At, usize)>,
    /// Whether there are rows, but nothing in them of what is asked.
    pub is_blank: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Figure {
    /// Empty if it is of all the rows.
    pub group: String,
    /// None if the rows are only counted.
    pub amount: Option<Decimal>,
    pub unit: String,
    pub rows: Vec<usize>,
}

impl Finding {
    pub fn of(view: &View, shape: &Shape, plan: &Plan, aim: &Aim) -> Self {
        let (rows, undecided) = select(view, &plan.conditions);
        let mut finding =
            Self { rows, undecided, is_mean: aim.reckoning == Reckoning::Mean, ..Self::default() };
        finding.keep_filled(view, plan, aim);
        finding.keep_in_turn(view, shape, plan, aim);
        match (aim.rank, aim.reckoning) {
            _ if finding.is_blank => {}
            (Some(rank), _) => finding.rank(view, aim, rank, shape.limit.unwrap_or(1)),
            (None, Reckoning::List) => {}
            (None, Reckoning::Count) => {
                finding.figures =
                    aim.group.map_or(Vec::new(), |_| finding.grouped(view, aim.group, None))
            }
            (None, _) => finding.add_up(view, shape, plan, aim),
        }
        finding
    }

    /// Leaves out the rows that do not say what is asked, unless none does.
    fn keep_filled(&mut self, view: &View, plan: &Plan, aim: &Aim) {
        let measure = aim.measure.filter(|_| {
            aim.rank.is_some() || !matches!(aim.reckoning, Reckoning::List | Reckoning::Count)
        });
        let chief = measure.or(aim.when).or(aim.turn.map(|it| it.1));
        let others = plan
            .asked
            .iter()
            .map(|it| it.0)
            .filter(|at| Some(*at) != plan.subject && aim.reckoning != Reckoning::Count);
        let mut asked: Vec<_> = chief.map_or_else(|| others.collect(), |at| vec![at]);
        asked.extend(plan.subject.filter(|_| asked.is_empty()));
        let is_filled = |row: &usize| asked.iter().any(|at| view.place(*at, *row).is_some());
        let filled: Vec<_> = self.rows.iter().copied().filter(is_filled).collect();
        self.is_blank = filled.is_empty() && !asked.is_empty() && !self.rows.is_empty();
        if !filled.is_empty() {
            let left_out = self.rows.len() - filled.len();
            self.undecided.extend(
                measure
                    .filter(|at| left_out > 0 && !view.column(*at).field.is_empty())
                    .map(|at| (at, left_out)),
            );
            self.rows = filled;
        }
    }

    fn keep_in_turn(&mut self, view: &View, shape: &Shape, plan: &Plan, aim: &Aim) {
        let today = shape.question.today;
        let day = |at: At, row: usize| view.entry(at, row).and_then(Entry::days);
        if let Some(at) = aim.when.filter(|_| shape.tense == Tense::Ahead) {
            let ahead: Vec<_> = self
                .rows
                .iter()
                .copied()
                .filter(|row| day(at, *row).is_some_and(|it| it.last >= today))
                .collect();
            self.rows = if ahead.is_empty() { std::mem::take(&mut self.rows) } else { ahead };
        }
        // In a table of samples, such as milk tests, a total over all cows is that of the last test
        // day.
        let adds_samples = view.frame.has_samples
            && !plan.names_one(view)
            && matches!(aim.reckoning, Reckoning::Amount | Reckoning::Sum | Reckoning::Count)
            && !matches!(aim.group, Some(Group::Month(_)));
        let latest = view.frame.date.filter(|_| adds_samples).map(|at| (Cue::Last, At::own(at)));
        let Some((cue, at)) = aim.turn.or(latest).filter(|_| !self.is_blank) else { return };
        self.rows.retain(|row| {
            day(at, *row).is_some_and(|it| match cue {
                Cue::Next => it.last >= today,
                Cue::Last => it.first <= today || shape.tense == Tense::Ahead,
                _ => true,
            })
        });
        let sign = if cue == Cue::Last { 1 } else { -1 };
        let limit = shape.limit.filter(|_| aim.rank.is_none()).unwrap_or(1);
        keep_highest(&mut self.rows, limit, |row| {
            day(at, *row).map(|it| Decimal::from(sign * (it.first - today).get_days()))
        });
    }

    fn rank(&mut self, view: &View, aim: &Aim, rank: Rank, limit: usize) {
        let signed = |figure: Decimal| if rank.is_highest { figure } else { -figure };
        let adds_up = aim
            .measure
            .is_none_or(|at| view.column(at).role == Role::Quantity && !view.frame.has_samples);
        if rank.is_summed && adds_up {
            let mut figures = self.grouped(view, aim.group, aim.measure);
            figures.retain(|it| !it.group.is_empty());
            if aim.measure.is_none() || figures.iter().any(|it| it.rows.len() > 1) {
                keep_highest(&mut figures, limit, |it| {
                    Some(signed(it.amount.unwrap_or(it.rows.len().into())))
                });
                self.rows = figures.iter().flat_map(|it| it.rows.clone()).collect();
                self.figures = figures;
                return;
            }
        }
        let figure = |row: &usize| {
            let entry = view.entry(aim.measure?, *row)?;
            entry
                .number()
                .or_else(|| Some((entry.days()?.first - jiff::civil::Date::ZERO).get_days().into()))
                .map(signed)
        };
        keep_highest(&mut self.rows, limit, figure);
    }

    fn add_up(&mut self, view: &View, shape: &Shape, plan: &Plan, aim: &Aim) {
        let Some(at) = aim.measure.filter(|_| self.rows.len() > 1) else { return };
        let column = view.column(at);
        let is_of_a_time = shape.tense == Tense::Past
            || shape.question.period().is_some()
            || view.frame.date.is_none()
            || view.frame.collection() != Some(Collection::WorkItems);
        let is_series = view.frame.has_samples && plan.names_one(view);
        let has_rates = self.rows.iter().any(|row| matches!(view.entry(at, *row), Some(Entry { value: Value::Number(_, unit), .. }) if unit.contains('/')));
        let adds_up = match aim.reckoning {
            Reckoning::Mean => true,
            _ if is_series || has_rates || at.via.is_some() => false,
            Reckoning::Sum => {
                column.role == Role::Quantity || !column.heading.contains(['%', '/', 'Ø'])
            }
            _ => column.role == Role::Quantity && is_of_a_time,
        };
        if adds_up {
            let texts = self
                .rows
                .iter()
                .filter(|row| view.entry(at, **row).and_then(Entry::number).is_none())
                .count();
            self.undecided.extend((texts > 0).then_some((at, texts)));
            self.figures = self.grouped(view, aim.group, Some(at));
        }
    }

    /// The figure of each group. Incoming and outgoing invoices are never added together, and nor
    /// are two units.
    fn grouped(&self, view: &View, group: Option<Group>, measure: Option<At>) -> Vec<Figure> {
        let direction = view.field("direction").filter(|at| {
            measure.is_some()
                && self
                    .rows
                    .iter()
                    .any(|row| view.place(*at, *row) != view.place(*at, self.rows[0]))
        });
        let (mut figures, mut places) = (Vec::<Figure>::new(), HashMap::new());
        for &row in &self.rows {
            let (amount, unit) = match measure.map(|at| view.entry(at, row).map(|it| &it.value)) {
                Some(Some(Value::Number(amount, unit))) => (Some(*amount), unit.as_str()),
                Some(_) => continue,
                None => (None, ""),
            };
            let names = [group, direction.map(Group::By)]
                .into_iter()
                .flatten()
                .map(|it| name_of(view, it, row));
            let group = names.collect::<Vec<_>>().join(", ");
            let place = *places
                .entry((group.clone(), senn_german::units::unit(unit).unwrap_or(unit)))
                .or_insert(figures.len());
            figures.extend((place == figures.len()).then(|| Figure {
                group,
                unit: unit.into(),
                ..Figure::default()
            }));
            figures[place].amount =
                amount.map(|it| it.saturating_add(figures[place].amount.unwrap_or_default()));
            figures[place].rows.push(row);
        }
        for figure in figures.iter_mut().filter(|_| self.is_mean) {
            figure.amount = figure.amount.map(|sum| sum / Decimal::from(figure.rows.len()));
        }
        figures
    }
}

/// What a row is called by a column.
pub fn name_of(view: &View, group: Group, row: usize) -> String {
    let day = |at| Some(view.entry(at, row)?.days()?.first);
    let name = match group {
        Group::By(at) => {
            view.linked(at, row).map(short_name).or_else(|| Some(view.entry(at, row)?.text.clone()))
        }
        Group::Month(at) => {
            day(at).map(|day| format!("{} {}", MONTHS[day.month() as usize - 1], day.year()))
        }
        Group::Year(at) => day(at).map(|day| day.year().to_string()),
    };
    name.unwrap_or_default()
}

/// Keeps the `limit` highest, in that order, and all that tie with the last of them.
fn keep_highest<Item>(
    items: &mut Vec<Item>,
    limit: usize,
    figure: impl Fn(&Item) -> Option<Decimal>,
) {
    items.retain(|it| figure(it).is_some());
    items.sort_by_cached_key(|it| std::cmp::Reverse(figure(it)));
    let least = items.get(limit - 1).and_then(&figure);
    items.retain(|it| figure(it) >= least);
}
