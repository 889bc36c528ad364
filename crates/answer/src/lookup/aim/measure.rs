//! The column whose figures are added, ranked or compared.

use super::{Aim, FirstBest};
use crate::frames::{At, Kind, Role};
use crate::lookup::plan::{Plan, Reading};
use crate::question::{Cue, Need};

/// Terms in the heading of the figure that a table is kept for, the likeliest first.
const MAIN_FIGURES: [&str; 3] =
    ["total gesamt summ saison beid", "betrag erlo umsatz einnahm chf fr frank", "meng"];

impl Aim {
    pub(super) fn find_measure(&mut self, reading: Reading, plan: &Plan) {
        let Reading { view, shape, words, .. } = reading;
        if shape.has(&[Cue::Age]) {
            self.measure = plan.asked_of_kind(view, Kind::Date).last().map(|it| it.0);
            self.is_measure_named = true;
            return;
        }
        let is_figure = |at: &At| view.column(*at).kind == Kind::Number;
        let is_rate = |word: usize| {
            shape.has(&[Cue::Count])
                && Some(word) == shape.subject
                && plan
                    .asked
                    .iter()
                    .all(|it| it.1 != word || view.column(it.0).heading.contains('/'))
        };
        let asked = plan.asked_of_kind(view, Kind::Number).filter(|it| {
            Some(it.1) != shape.per && !is_rate(it.1) && !view.column(it.0).is_headed("nr numm")
        });
        let asked = asked
            .first_best(|(at, word)| {
                (words[*word].word.need > Need::Little, view.column(*at).role == Role::Quantity)
            })
            .map(|it| it.0);
        let hinted = words.iter().flat_map(|it| &it.hinted).filter(|it| is_figure(&it.0));
        let hinted = hinted
            .max_by(|a, b| (a.1 + reading.suits(a.0)).total_cmp(&(b.1 + reading.suits(b.0))))
            .map(|it| it.0);
        let points_to_some = words.iter().any(|it| {
            it.word.has(&[Cue::Amount, Cue::Most, Cue::Least]) && it.word.hints().next().is_some()
        });
        // "Wie schwer sind die Eier?" must not be answered from a column "Eier" that counts them.
        let wants_other = words.iter().any(|it| {
            it.word.has(&[Cue::Amount])
                && it.word.need == Need::Little
                && it.word.hints().next().is_some()
        });
        let is_hinted = |at: At| words.iter().flat_map(|it| &it.hinted).any(|it| it.0 == at);
        if wants_other && asked.is_some_and(|at| !is_hinted(at) && view.column(at).field.is_empty())
        {
            return;
        }
        self.is_measure_named = asked.or(hinted).is_some();
        self.measure = asked.or(hinted).or_else(|| {
            let quantities = view
                .frame
                .with_role(Role::Quantity)
                .map(At::own)
                .filter(|at| is_figure(at) && reading.suits(*at) > -1.0 && !points_to_some);
            let main = MAIN_FIGURES
                .iter()
                .find_map(|terms| quantities.clone().find(|at| view.column(*at).is_headed(terms)));
            let declared = quantities.clone().find(|at| !view.column(*at).field.is_empty());
            declared.or(main).or(quantities.clone().next().filter(|_| quantities.count() == 1))
        });
    }
}
