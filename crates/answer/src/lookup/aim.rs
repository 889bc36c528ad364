//! What a question wants of the rows: a column, their number, a sum, or the first of them.

use jiff::ToSpan;
use senn_core::Collection;
use senn_german::units;
use senn_records::Decimal;
use senn_records::links::classes::ClassWord;

use super::condition::{Condition, Test};
use super::plan::{Plan, Reading};
use super::rejection::Rejection;
use super::shape::Bound;
use crate::format::number;
use crate::frames::{At, Entry, Kind, Role, Value};
use crate::question::{Cue, Need, Tense};

/// Terms in the heading of the figure that a table is kept for, the likeliest first.
const MAIN_FIGURES: [&str; 3] =
    ["total gesamt summ saison beid", "betrag erlo umsatz einnahm chf fr frank", "meng"];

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
        aim.find_group(reading, plan)?;
        if shape.has(&[Cue::HowLong]) && plan.asked_of_kind(view, Kind::Number).next().is_none() {
            return Err(Rejection::Lacks("keine Dauer"));
        }
        Ok(aim)
    }

    fn find_measure(&mut self, reading: Reading, plan: &Plan) {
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
        // "Wie schwer sind die Eier?" does not ask for their number.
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

    fn bounded(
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
        // Cells are counted in thousands, and asked about either way.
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

    fn find_days(&mut self, reading: Reading, plan: &Plan) -> Result<(), Rejection> {
        let Reading { view, words, .. } = reading;
        let position = |cues: &[Cue]| words.iter().rposition(|it| it.word.has(cues));
        if let Some(word) = position(&[Cue::When]) {
            let asked = plan.asked_of_kind(view, Kind::Date).next().map(|it| it.0);
            let hinted = words[word]
                .hinted
                .iter()
                .map(|it| it.0)
                .find(|at| view.column(*at).kind == Kind::Date);
            // The day of an invoice is not that on which it was paid.
            let is_of_other_event = view.frame.collection() == Some(Collection::Letters)
                && plan.tested().any(|at| Some(at) == view.field("status"));
            let only = view
                .frame
                .of_kind(Kind::Date)
                .map(At::own)
                .next()
                .filter(|_| view.frame.collection().is_none());
            let usual = plan.date(reading, word).or(only).filter(|_| {
                !is_of_other_event
                    && (words[word].word.hints().next().is_none()
                        || view.frame.collection() != Some(Collection::Letters))
            });
            self.when = Some(asked.or(hinted).or(usual).ok_or(Rejection::Lacks("kein Datum"))?);
        }
        for cue in [Cue::Last, Cue::First, Cue::Next] {
            let is_in_heading = |word: &usize| {
                plan.asked.iter().any(|(at, _)| view.column(*at).is_headed(&words[*word].word.term))
            };
            if let Some(word) = position(&[cue]).filter(|it| !is_in_heading(it)) {
                self.turn = Some((
                    cue,
                    self.when.or(plan.date(reading, word)).ok_or(Rejection::Lacks("kein Datum"))?,
                ));
            }
        }
        Ok(())
    }

    fn find_reckoning(&mut self, reading: Reading, plan: &mut Plan) -> Result<(), Rejection> {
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
        // Five harvests of bales are not five bales, nor are invoices that name cows so many cows.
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
        if shape.has(&[Cue::Most, Cue::Least]) {
            let is_summed = shape.has(&[Cue::Summed]);
            // The "grösste Verpächter" is not the lessor of the largest field.
            let ranks_others = plan.asked.iter().any(|(at, word)| {
                *word > 0
                    && reading.words[word - 1].word.has(&[Cue::Most, Cue::Least])
                    && view.join_from(*at).is_some()
                    && view.column(*at).role != Role::Kin
            });
            if !is_summed
                && (ranks_others
                    || (plan.subject.is_some_and(|at| view.join_from(at).is_some())
                        && self.measure.is_some_and(|at| at.via.is_none())
                        && view.frame.collection().is_some()))
            {
                return Err(Rejection::Unclear);
            }
            // "Die meisten Behandlungen" are counted.
            let counts_rows = is_summed
                && !self.is_measure_named
                && (view.frame.collection() == Some(Collection::WorkItems)
                    || self.measure.is_none()
                    || reading.chosen().any(|(at, it)| {
                        it.noun.is_some()
                            && at > 0
                            && reading.words[at - 1].word.has(&[Cue::Summed])
                    }));
            let names_rows = reading.chosen().any(|(at, it)| {
                at > 0
                    && reading.words[at - 1].word.has(&[Cue::Summed])
                    && (it.noun.is_some() || !it.tests.is_empty() || it.headings.is_empty())
                    && it.via.is_none()
            });
            if counts_rows
                && !names_rows
                && !reading
                    .chosen()
                    .any(|(at, it)| reading.words[at].word.may_be_verb() && !it.tests.is_empty())
            {
                return Err(Rejection::Lacks("keine Zahl"));
            }
            self.measure = self.measure.filter(|_| !counts_rows);
            if self.measure.is_none() && !is_summed {
                return Err(Rejection::Lacks("keine Zahl"));
            }
            self.rank = Some(Rank { is_highest: shape.has(&[Cue::Most]), is_summed });
            self.reckoning = Reckoning::List;
        }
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
        Ok(())
    }

    fn find_group(&mut self, reading: Reading, plan: &Plan) -> Result<(), Rejection> {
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
        // "Im Schnitt pro Kuh" is one figure.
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

/// Asks for the column that "wo" or "warum" points to. `what` it is, if it cannot be done without.
fn add_hinted(
    reading: Reading,
    plan: &mut Plan,
    cue: Cue,
    what: &'static str,
) -> Result<(), Rejection> {
    let Reading { view, words, .. } = reading;
    let Some(word) = words.iter().rposition(|it| it.word.has(&[cue])) else { return Ok(()) };
    let is_place = |join: &&crate::frames::Join| {
        cue == Cue::Where && join.target.frame.collection() == Some(Collection::Places)
    };
    let linked = view.joins.iter().filter(is_place).map(|join| (At::own(join.column), 1.0));
    let named = view.frame.with_role(Role::Name).filter(|_| {
        cue == Cue::Where
            && view.frame.collection() == Some(Collection::Places)
            && !plan.names_one(view)
    });
    let fitting =
        words[word].hinted.iter().copied().chain(linked).chain(named.map(|at| (At::own(at), 1.1)));
    let best = fitting
        .filter(|it| (view.column(it.0).kind == Kind::Date) == (cue == Cue::Age))
        .first_best(|it| (it.1 * 100.0) as i32);
    let is_said = plan.asked.iter().any(|(at, _)| {
        cue != Cue::Age && view.column(*at).kind == Kind::Text && !view.is_naming(*at)
    });
    let parent = plan
        .asked
        .iter()
        .find(|it| view.column(it.0).role == Role::Kin && cue != Cue::What)
        .map(|it| view.join_from(it.0).filter(|_| view.table.is_some()));
    match (best, parent) {
        _ if is_said && parent.is_none() => {}
        (Some(_), Some(None)) => return Err(Rejection::Unclear),
        (Some((at, _)), via) => plan.asked.push((At { via: via.flatten(), ..at }, word)),
        (None, _) if what.is_empty() => {}
        (None, _) => return Err(Rejection::Lacks(what)),
    }
    Ok(())
}

trait FirstBest: Iterator + Sized {
    /// Like `max_by_key`, but of equals it gives the first.
    fn first_best<Key: Ord>(self, key: impl Fn(&Self::Item) -> Key) -> Option<Self::Item> {
        self.min_by_key(|it| std::cmp::Reverse(key(it)))
    }
}

impl<Each: Iterator> FirstBest for Each {}
