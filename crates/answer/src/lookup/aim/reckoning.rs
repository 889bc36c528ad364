//! Whether the rows are listed, counted, added or averaged.

use senn_core::Collection;
use senn_records::links::classes::ClassWord;

use super::{Aim, Reckoning};
use crate::frames::Kind;
use crate::lookup::condition::{Condition, Test};
use crate::lookup::plan::{Plan, Reading};
use crate::lookup::rejection::Rejection;
use crate::question::{Cue, Need, Tense};

impl Aim {
    pub(super) fn find_reckoning(
        &mut self,
        reading: Reading,
        plan: &Plan,
    ) -> Result<(), Rejection> {
        let Reading { view, shape, senses, .. } = reading;
        let counted = shape.subject.and_then(|at| senses[at]);
        let names_class =
            shape.subject.is_some_and(|at| ClassWord::of(&reading.words[at].word.folded).is_some());
        let is_class = names_class && view.frame.collection() == Some(Collection::Animals);
        let is_noun =
            counted.is_some_and(|it| (it.noun.is_some() || is_class) && it.headings.is_empty());
        let is_figure_asked = plan.asked_of_kind(view, Kind::Number).any(|it| {
            Some(it.0) == self.measure && (!is_noun || reading.words[it.1].word.need > Need::Little)
        });
        let has_stock = self.is_measure_named
            && view.frame.collection().is_none()
            && self.measure.is_some_and(|at| view.column(at).kind == Kind::Number);
        let has_no_figure = matches!(
            view.frame.collection(),
            Some(Collection::Animals | Collection::Contacts | Collection::WorkItems)
        ) && is_noun
            && !self.is_measure_named;
        let is_of_one_thing = counted
            .is_some_and(|it| it.tests.iter().any(|it| it.label.is_none()))
            && view.frame.date.is_none()
            && view.frame.collection().is_none()
            && view.frame.of_kind(Kind::Number).next().is_some()
            && plan.names_one(view);
        // Counting rows that only mention a thing does not count the thing: five harvests are not
        // five bales, and three invoices that name cows are not three cows.
        let is_only_mentioned = counted.is_some_and(|it| {
            let mut tested = it.tests.iter().map(|test| view.column(test.at()).field);
            it.noun.is_none()
                && it.via.is_none()
                && !it.tests.is_empty()
                && match view.frame.collection() {
                    Some(Collection::WorkItems) => tested.all(|field| matches!(field, "" | "unit")),
                    Some(Collection::Letters) => names_class,
                    None => names_class && it.tests.iter().all(|it| it.only_passes_phrases(view)),
                    _ => false,
                }
        });
        self.reckoning = match () {
            () if shape.has(&[Cue::Mean]) => Reckoning::Mean,
            () if shape.has(&[Cue::HowOften])
                && (shape.tense != Tense::Past || view.frame.date.is_none()) =>
            {
                return Err(Rejection::Lacks("keine Regel"));
            }
            () if shape.has(&[Cue::HowOften]) => Reckoning::Count,
            () if shape.has(&[Cue::Count]) || shape.checks_count => match () {
                () if is_figure_asked || has_stock => Reckoning::Amount,
                () if is_of_one_thing => Reckoning::List,
                () if is_only_mentioned => return Err(Rejection::Lacks("keine Zahl")),
                () => Reckoning::Count,
            },
            () if shape.has(&[Cue::Amount, Cue::Sum])
                && (has_no_figure || (plan.noun.is_some() && self.measure.is_none()))
                && !reading
                    .words
                    .iter()
                    .any(|it| it.word.has(&[Cue::Amount]) && it.word.hints().next().is_some())
                && plan.asked.is_empty() =>
            {
                Reckoning::Count
            }
            () if shape.has(&[Cue::Amount, Cue::Sum]) || is_figure_asked => Reckoning::Amount,
            () => Reckoning::List,
        };
        if self.reckoning == Reckoning::Amount && shape.has(&[Cue::Sum]) {
            self.reckoning = Reckoning::Sum;
        }
        Ok(())
    }

    /// An amount, a sum or a mean needs a column of numbers. For an amount, figures in other cells may do.
    pub(super) fn require_figure(
        &mut self,
        reading: Reading,
        plan: &Plan,
    ) -> Result<(), Rejection> {
        let view = reading.view;
        let needs_figure =
            matches!(self.reckoning, Reckoning::Amount | Reckoning::Sum | Reckoning::Mean);
        let has_other_figure = view.frame.collection().is_none()
            && view.frame.columns.iter().any(|it| it.kind == Kind::Number || it.has_measures())
            && !reading
                .words
                .iter()
                .any(|it| it.word.hints().next().is_some() && it.word.has(&[Cue::Amount]));
        match self.measure.filter(|at| view.column(*at).kind == Kind::Number) {
            None if needs_figure
                && self.reckoning != Reckoning::Mean
                && (has_other_figure
                    || plan.asked.iter().any(|it| {
                        !view.is_naming(it.0)
                            && view
                                .column(it.0)
                                .entries
                                .iter()
                                .any(|it| it.text.contains(char::is_numeric))
                            && view.column(it.0).kind == Kind::Text
                    })) =>
            {
                self.measure = None
            }
            None if needs_figure => return Err(Rejection::Lacks("keine Zahl")),
            _ => {}
        }
        Ok(())
    }

    /// A count that names a column, as in "Kühe mit Namen", counts the rows that have a value in it.
    pub(super) fn count_only_filled(&self, reading: Reading, plan: &mut Plan) {
        let Reading { view, shape, .. } = reading;
        if self.reckoning == Reckoning::Count {
            let had = plan.asked.iter().filter(|(at, word)| {
                Some(*at) != plan.subject
                    && Some(*word) != shape.per
                    && reading.words[*word].word.need > Need::Little
                    && reading.senses[*word].is_some_and(|it| it.tests.is_empty())
                    && !plan.tested().any(|it| it == *at)
            });
            let any: Vec<_> = had
                .map(|(at, _)| {
                    vec![
                        Test::new(view, *at, |_| true)
                            .labelled(format!("mit {}", view.column(*at).heading)),
                    ]
                })
                .collect();
            plan.conditions
                .extend((!any.is_empty()).then(|| Condition { any, ..Condition::default() }));
        }
    }
}
