//! Readings that account for every word, and still are not what the question means.

use senn_core::Collection;
use senn_records::links::classes::ClassWord;

use super::aim::Reckoning;
use super::plan::{Plan, Reading};
use super::sense::Sense;
use super::telling::Telling;
use super::trial::Trial;
use crate::frames::{Kind, Origin, Role};
use crate::question::{ASKING, Cue, Need, Tense};

/// More rows than these answer only a question that asks for a list.
const LONG_LIST: usize = 12;

/// "Welche Kühe sind abgegangen?" is a question to the herd, and not to a list that names cows.
pub fn is_for_a_linked_table(reading: Reading, plan: &Plan) -> bool {
    let Reading { view, shape, words, .. } = reading;
    let mut own =
        reading.chosen().filter(|(at, _)| words[*at].word.need > Need::Little).map(|it| it.1);
    let is_work = view.frame.collection() == Some(Collection::WorkItems);
    let is_linked = |sense: &Sense| {
        let mut columns = sense
            .tests
            .iter()
            .map(|it| it.at())
            .chain(sense.headings.iter().map(|it| it.0))
            .peekable();
        sense.via.is_some()
            || (columns.peek().is_some()
                && columns.all(|at| {
                    (view.join_from(at).is_some() && view.column(at).role != Role::Kin)
                        || (is_work && view.column(at).field == "species")
                }))
    };
    let is_of_linked = (plan.subject.is_some()
        || !plan.names_one(view)
        || (is_work && shape.has(&[Cue::Count, Cue::Amount]))
        || plan.asked.iter().any(|it| it.0.via.is_some()))
        && !shape.has(&[Cue::Not, Cue::Short])
        && own.all(is_linked);
    // Work items name animals too, but a question that has only "Ziegen" is for the herd.
    let is_only_of_animals =
        is_work && shape.question.subjects().all(|it| ClassWord::of(&it.folded).is_some());
    is_of_linked || is_only_of_animals
}

/// Whether the parts of one compound ask for two columns: "Geburtsgewicht" does not mean the date of
/// birth and the weight.
pub fn splits_a_compound(reading: Reading) -> bool {
    let headings = |at: usize| {
        reading.senses[at]
            .filter(|it| it.tests.is_empty() && !it.headings.is_empty())
            .map(|it| &it.headings)
    };
    let is_two_things = |at: usize| {
        headings(at).zip(headings(at + 1)).is_some_and(|(first, last)| {
            first.iter().all(|it| last.iter().all(|other| other.0 != it.0))
        })
    };
    (0..reading.words.len()).any(|at| reading.words[at].opens_compound && is_two_things(at))
}

/// Whether what was found is the answer to another question.
pub fn answers_another_question(trial: Trial) -> bool {
    let Trial { reading: Reading { shape, words, .. }, is_named, .. } = trial;
    let Telling { view, plan, aim, finding, .. } = trial.telling;
    let is_amount = aim.reckoning == Reckoning::Amount;
    // All tables of a paper share its title, so a match on that alone does not say which has the
    // amount.
    let has_only_title = trial.is_in_paper()
        && is_amount
        && plan.asked.is_empty()
        && plan.tested().all(|at| view.column(at).kind == Kind::Date);
    let is_figure_for_a_name = is_amount
        && shape.has(&[Cue::Who])
        && !shape.has(&[Cue::Amount, Cue::Count, Cue::Sum])
        && !finding.figures.is_empty()
        && !trial.is_selective();
    // "Wie viel Heu haben wir noch?" asks for the stock, which purchases and harvests do not tell.
    let asks_for_stock = shape.has(&[Cue::Amount, Cue::Count])
        && words.iter().any(|it| it.word.folded == "noch")
        && (trial.is_of_work() || view.frame.collection() == Some(Collection::Letters))
        && plan.tested().all(|at| view.column(at).field != "status")
        && shape.tense != Tense::Ahead;
    // Work items tell what was or will be done to a cow, and not how she is now.
    let asks_for_state = trial.is_of_work()
        && shape.has(&[Cue::Now])
        && shape.has(&[Cue::Which, Cue::Who])
        && plan.noun.is_none()
        && plan.tested().all(|at| view.column(at).field != "status");
    let ignores_column = trial.is_unselected()
        && aim.group.is_none()
        && !finding.figures.is_empty()
        && plan.asked_of_kind(view, Kind::Text).next().is_some();
    let is_long = finding.rows.len() > LONG_LIST
        && finding.figures.is_empty()
        && aim.reckoning != Reckoning::Count;
    let asks_for_list = shape.has(&[Cue::Which, Cue::Who, Cue::Exists])
        || plan.noun.is_some() && plan.asked.is_empty()
        || !shape.has(&ASKING) && plan.asked.is_empty()
        || matches!(view.frame.origin, Origin::Agenda(..));
    // "Was kostet eine?" asks for a figure without saying of what.
    let names_nothing = aim.reckoning == Reckoning::Amount
        && finding.rows.len() > 1
        && words.iter().all(|it| {
            it.word.need < Need::Some
                || (it.word.has(&[Cue::Amount]) && !it.word.is_inherited)
                || it.word.has(&[Cue::Figure])
        });
    // "Was bekommen die Kälber?" does not ask which calves there are.
    let lists_animals = shape.has(&[Cue::What])
        && !shape.has(&[Cue::Which, Cue::I, Cue::Mine])
        && view.frame.collection() == Some(Collection::Animals)
        && plan.asked.is_empty()
        && plan.noun.is_some()
        && !is_named
        && aim.rank.is_none();
    lists_animals
        || names_nothing
        || ignores_column
        || has_only_title
        || is_figure_for_a_name
        || asks_for_stock
        || asks_for_state
        || (is_long && !asks_for_list)
}
