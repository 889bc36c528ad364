//! What goes without saying: "meine Kühe" are those that are here, and "geerntet" is not planned.

use senn_core::Collection;

use super::condition::{Condition, Test, select};
use super::plan::{Plan, Reading};
use super::rejection::Rejection;
use crate::frames::{At, Kind, Origin, Role, Value, View};
use crate::question::{ASKING, Cue, Tense};

/// Fields that keep no history.
const OF_TODAY: [&str; 2] = ["place", "mother"];

/// Terms in the heading of a stock, and of the least that should be there.
const STOCKS: &str = "bestand vorrat lager meng anzahl ist vorhand";
const LIMITS: &str = "mind min minim nachbestell meld soll";

impl Plan {
    pub fn add_implied(&mut self, reading: Reading) -> Result<(), Rejection> {
        let Reading { view, shape, .. } = reading;
        let is_used = |field: &str| {
            self.tested()
                .chain(self.asked.iter().map(|it| it.0))
                .any(|at| Some(view.origin(at)) == view.field(field))
        };
        let says_status =
            is_used("status") || is_used("departure_date") || shape.has(&[Cue::AnyStatus]);
        let has_period = shape.question.period().is_some();
        match view.frame.collection() {
            Some(Collection::Animals)
                if (shape.has(&[Cue::Past]) || has_period)
                    && (is_used(OF_TODAY[0])
                        || shape.has(&[Cue::Where])
                        || (shape.has(&[Cue::Age])
                            && !shape.has(&[Cue::Most, Cue::Least, Cue::Above, Cue::Below]))) =>
            {
                return Err(Rejection::OnlyNow);
            }
            Some(Collection::Letters)
                if has_period
                    && shape.has(&[Cue::Past])
                    && self.asked.is_empty()
                    && says_status =>
            {
                return Err(Rejection::OnlyNow);
            }
            // "Was müssen wir zahlen?" is about the invoices that came in, and not those that were
            // sent.
            Some(Collection::Letters) if !is_used("direction") && is_paid_by_us(reading) => {
                let came_in = |row| {
                    view.record(row).is_some_and(|it| it.text("direction") != Some("outgoing"))
                };
                self.conditions
                    .push(Condition::by_row((0..view.frame.rows).map(came_in), "Eingang"));
            }
            Some(Collection::Animals)
                if !says_status
                    && !(has_period && (self.asked.is_empty() || shape.tense == Tense::Past)) =>
            {
                self.add_presence(view, None)
            }
            // A cancelled task is not done either, but "nicht erledigt" does not ask for it.
            Some(Collection::WorkItems)
                if self.conditions.iter().any(|it| {
                    it.is_negated && it.columns().any(|at| Some(at) == view.field("status"))
                }) =>
            {
                let stands =
                    |row| view.record(row).is_none_or(|it| it.text("status") != Some("cancelled"));
                self.conditions.push(Condition::by_row((0..view.frame.rows).map(stands), ""));
            }
            Some(Collection::WorkItems) if !says_status && !is_used("due_date") => {
                self.conditions.extend(progress(view, shape.tense))
            }
            None if matches!(view.frame.origin, Origin::File { .. })
                && view.frame.date.is_none() =>
            {
                let is_of_herd = |via: &usize| {
                    view.joins[*via].target.frame.collection() == Some(Collection::Animals)
                        && view.column(At::own(view.joins[*via].column)).role == Role::Name
                };
                if let Some(via) = (0..view.joins.len())
                    .find(is_of_herd)
                    .filter(|_| shape.tense != Tense::Past && !has_period)
                {
                    self.add_presence(view, Some(via));
                }
            }
            _ => {}
        }
        Ok(())
    }

    pub fn add_shortage(&mut self, Reading { view, shape, .. }: Reading) -> Result<(), Rejection> {
        let Some(word) = shape.question.words.iter().position(|it| it.has(&[Cue::Short])) else {
            return Ok(());
        };
        let figures = view.frame.of_kind(Kind::Number).map(At::own);
        let limit = figures.clone().find(|at| view.column(*at).is_headed(LIMITS));
        let stock =
            figures.filter(|at| Some(*at) != limit).find(|at| view.column(*at).is_headed(STOCKS));
        let (stock, limit) = stock.zip(limit).ok_or(Rejection::Lacks("keinen Mindestbestand"))?;
        let figure = |at, row| view.entry(at, row)?.number();
        let is_short =
            |row| figure(stock, row).zip(figure(limit, row)).is_some_and(|it| it.0 < it.1);
        let label = format!(
            "«{}» kleiner als «{}»",
            view.column(stock).heading,
            view.column(limit).heading
        );
        self.conditions.push(Condition {
            words: vec![word],
            ..Condition::by_row((0..view.frame.rows).map(is_short), label)
        });
        self.asked.retain(|it| view.column(it.0).kind != Kind::Number);
        Ok(())
    }

    /// If no row fits a yes-or-no question, asks for the column in place of testing it. So "Ist
    /// Bella trächtig?" is answered with what her cell says, such as "leer".
    pub fn ask_what_is_instead(&mut self, Reading { view, shape, .. }: Reading) {
        let is_of_a_state = |it: &mut Condition| {
            let is_own = |at: At| {
                let column = view.column(at);
                column.field.is_empty()
                    && column.role == Role::Plain
                    && column.kind == Kind::Text
                    && !view.is_naming(at)
            };
            !it.is_negated && !it.words.is_empty() && it.columns().all(is_own)
        };
        let is_yes_or_no = shape.question.words[0].has(&[Cue::Have]) && !shape.has(&ASKING);
        if is_yes_or_no && self.names_one(view) && select(view, &self.conditions).0.is_empty() {
            for state in self.conditions.extract_if(.., is_of_a_state) {
                self.asked.extend(state.columns().map(|at| (at, state.words[0])));
            }
        }
    }

    /// Keeps to the animals that are on the farm. One that is asked for by name is found even if
    /// she has left.
    pub fn add_presence(&mut self, view: &View, via: Option<usize>) {
        let Some(column) = view.frame_of(via).field("status") else { return };
        let test = Test::new(view, At { via, column }, |it| it.value == Value::Choice("present"));
        let is_named = self.names_one(view);
        let label = if is_named || (via.is_some() && !test.among[0].1.contains(&false)) {
            ""
        } else {
            "anwesend"
        };
        self.conditions.push(Condition::of(Test { if_empty: Some(true), ..test.labelled(label) }));
        if (is_named || via.is_some()) && select(view, &self.conditions).0.is_empty() {
            self.conditions.pop();
        }
    }
}

fn is_paid_by_us(Reading { shape, .. }: Reading) -> bool {
    let words = &shape.question.words;
    words.iter().any(|it| matches!(&*it.folded, "ich" | "wir"))
        && words.iter().any(|it| it.may_be_verb() && it.folded.contains("zahl"))
}

fn progress(view: &View, tense: Tense) -> Option<Condition> {
    let status = |row| view.record(row).and_then(|it| it.text("status"));
    // A treatment counts from its first dose, even if it was broken off.
    let has_happened = |row| {
        status(row).is_none_or(|it| it == "done")
            || view.record(row).is_some_and(|it| it.get("done_date").is_some())
    };
    match tense {
        Tense::Past => Some(Condition::by_row((0..view.frame.rows).map(has_happened), "")),
        Tense::Ahead => Some(Condition::by_row(
            (0..view.frame.rows).map(|row| matches!(status(row), Some("open" | "in_progress"))),
            "offen",
        )),
        Tense::Open => None,
    }
}
