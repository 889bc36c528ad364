//! What the rows are grouped by: for "pro Monat", or to rank those that have several rows each.

use senn_german::units;

use super::{Aim, FirstBest, Group, Reckoning};
use crate::frames::{At, Kind, Role};
use crate::lookup::plan::{Plan, Reading};
use crate::lookup::rejection::Rejection;
use crate::question::Cue;

impl Aim {
    pub(super) fn find_group(&mut self, reading: Reading, plan: &Plan) -> Result<(), Rejection> {
        let Reading { view, shape, words, senses } = reading;
        if self.rank.is_some_and(|it| it.is_summed) {
            let span = words.iter().rposition(|it| it.word.has(&[Cue::Span]));
            let named = view
                .joins
                .iter()
                .map(|it| At::own(it.column))
                .chain(view.frame.with_role(Role::Name).map(At::own));
            let by_span = span.and_then(|word| by_span(reading, plan, word));
            let asked = plan.asked_of_kind(view, Kind::Text).map(|it| it.0).next();
            let fullest = named.filter(|at| !plan.tested().any(|it| it == *at)).first_best(|at| {
                (
                    view.join_from(*at).is_some() && view.column(*at).role != Role::Kin,
                    view.column(*at).filled(),
                )
            });
            if span.is_some_and(|at| at > 0 && words[at - 1].word.has(&[Cue::Summed]))
                && !self.is_measure_named
                && (by_span.is_none() || plan.tested().next().is_some())
            {
                return Err(Rejection::Unclear);
            }
            self.group = Some(
                plan.subject
                    .map(Group::By)
                    .or(by_span)
                    .or(asked.or(fullest).map(Group::By))
                    .ok_or(Rejection::Unclear)?,
            );
        }
        let Some(word) =
            shape.per.filter(|_| self.reckoning != Reckoning::List || plan.noun.is_some())
        else {
            return Ok(());
        };
        let is_in_heading = self.measure.is_some_and(|at| {
            senses[word].is_some_and(|it| it.headings.iter().any(|it| it.0 == at))
        });
        let by_link = senses[word]
            .and_then(|it| Some(At::own(view.joins[it.via?].column)).filter(|_| it.noun.is_some()));
        let asked = plan.asked.iter().find(|it| it.1 == word).map(|it| it.0);
        // "Im Schnitt pro Kuh" asks for one mean over all cows, and not for a mean for each.
        let is_of_each = self.reckoning == Reckoning::Mean
            && asked
                .or(by_link)
                .is_none_or(|at| view.is_naming(at) || view.column(at).kind == Kind::Number);
        if !is_in_heading && !is_of_each {
            let by_itself = view
                .frame
                .with_role(Role::Name)
                .next()
                .map(At::own)
                .filter(|_| senses[word].is_some_and(|it| it.noun.is_some()));
            self.group =
                by_span(reading, plan, word).or(asked.or(by_link).or(by_itself).map(Group::By));
            self.reckoning = match self.reckoning {
                Reckoning::Amount if self.group.is_some() => Reckoning::Sum,
                Reckoning::List if self.group.is_some() => Reckoning::Count,
                Reckoning::Count if self.group.is_none() => return Err(Rejection::Unclear),
                Reckoning::Amount => Reckoning::List,
                other => other,
            };
        }
        Ok(())
    }
}

fn by_span(reading: Reading, plan: &Plan, word: usize) -> Option<Group> {
    let at = plan.date(reading, word)?;
    match units::unit(reading.words[word].word.folded.rsplit('_').next()?)? {
        "monat" => Some(Group::Month(at)),
        "jahr" => Some(Group::Year(at)),
        _ => None,
    }
}
