//! "Über 1000 Franken" or "älter als 5 Jahre" as a condition on a column, in that column's unit.

use jiff::ToSpan;
use senn_german::units;
use senn_records::Decimal;

use super::Aim;
use crate::format::number;
use crate::frames::{At, Entry, Kind, Value};
use crate::lookup::condition::{Condition, Test};
use crate::lookup::plan::{Plan, Reading};
use crate::lookup::shape::Bound;

impl Aim {
    pub(super) fn bounded(
        &self,
        Reading { view, shape, .. }: Reading,
        plan: &Plan,
        bound: &Bound,
    ) -> Option<Condition> {
        let at = self.measure.filter(|_| self.is_measure_named || bound.unit.is_some());
        let has_unit = |at: &At| {
            view.column(*at)
                .heading_terms
                .iter()
                .any(|(term, _)| bound.unit.is_some() && units::unit(term) == bound.unit)
        };
        let nearest = plan
            .asked_of_kind(view, Kind::Number)
            .min_by_key(|it| it.1.abs_diff(bound.word))
            .map(|it| it.0);
        let at = nearest
            .or_else(|| view.frame.of_kind(Kind::Number).map(At::own).find(has_unit))
            .or(at)?;
        let (column, today) = (view.column(at), shape.question.today);
        // Under a heading such as "Zellzahl (1000/ml)", both "über 200" and "über 200000" mean the
        // same cells.
        let is_in_thousands = column.heading.contains("1000")
            && bound.least.or(bound.most) >= Some(Decimal::from(10_000));
        let scale = if is_in_thousands { Decimal::ONE_THOUSAND } else { Decimal::ONE };
        let in_figures = |entry: &Entry| match (&entry.value, bound.unit) {
            (Value::Days(born), None | Some("jahr")) => Some(
                Decimal::from(
                    born.first
                        .until((jiff::Unit::Month, today.checked_add(1.day()).ok()?))
                        .ok()?
                        .get_months(),
                ) / Decimal::from(12)
                    + Decimal::new(1, 3),
            ),
            (Value::Days(born), Some("monat")) => Some(
                Decimal::from(born.first.until((jiff::Unit::Month, today)).ok()?.get_months())
                    + Decimal::new(1, 3),
            ),
            (Value::Days(born), Some(unit @ ("tag" | "woche"))) => Some(
                Decimal::from((today - born.first).get_days())
                    / Decimal::from(if unit == "tag" { 1 } else { 7 }),
            ),
            (Value::Number(ares, _), Some("ha")) if column.field.ends_with("_ares") => {
                Some(ares / Decimal::ONE_HUNDRED)
            }
            (Value::Number(figure, own), unit) => {
                let is_declared = [("_ares", "a"), ("_chf", "franken")]
                    .iter()
                    .any(|it| column.field.ends_with(it.0) && unit == Some(it.1));
                let is_unsaid = column.field.is_empty()
                    && own.is_empty()
                    && column.heading_terms.iter().all(|it| units::unit(&it.0).is_none());
                (unit.is_none()
                    || is_declared
                    || is_unsaid
                    || has_unit(&at)
                    || units::unit(own) == unit)
                    .then(|| figure.saturating_mul(scale))
            }
            _ => None,
        };
        column.entries.iter().find_map(in_figures)?;
        let is_range = bound.least.is_some() && bound.most.is_some();
        let holds = |figure: Decimal| {
            bound.least.is_none_or(|it| figure > it || (is_range && figure == it))
                && bound.most.is_none_or(|it| figure < it || (is_range && figure == it))
        };
        let said = [
            (if is_range { "von" } else { "über" }, bound.least),
            (if is_range { "bis" } else { "unter" }, bound.most),
        ];
        let said: Vec<_> = said
            .into_iter()
            .filter_map(|(word, figure)| Some(format!("{word} {}", number(figure?))))
            .collect();
        let unit = bound
            .unit
            .and(shape.question.words.get(bound.word + if is_range { 4 } else { 2 }))
            .map_or(String::new(), |it| format!(" {}", it.typed));
        let heading = if column.kind == Kind::Date { "Alter" } else { &column.heading };
        let test = Test::new(view, at, |entry| in_figures(entry).is_some_and(holds));
        Some(Condition::of(Test {
            if_empty: None,
            ..test.labelled(format!("{heading} {}{unit}", said.join(" ")))
        }))
    }
}
