//! What a word may mean in one table: its rows, some of its columns, or some of their values.

use std::rc::Rc;

use senn_core::text::digits;
use senn_core::withdrawal::names_period;
use senn_german::{Meaning, units};

use super::condition::Test;
use crate::frames::{At, Column, Kind, Role, Value, View};
use crate::question::{Cue, Declared, Need, Word, declared, synonyms};

/// A word that is less close than this to a heading or a value does not match it.
const ALIKE: f32 = 0.6;
/// The same for a small word such as "wo", which must match almost exactly.
const SAME: f32 = 0.85;
/// Values this near the best match count too: "Mais" also selects Silomais, while "Gülle" does not
/// select Güllegrube if some cell says Gülle.
const BESIDE_THE_BEST: f32 = 0.26;
const IN_TITLE: f32 = 0.92;
/// A title must match at least so well, or "Lohn" would find the list of a "Lohnunternehmer".
const LEAST_IN_TITLE: f32 = 0.66;
const BY_HINT: f32 = 0.85;
const IN_REMARK: f32 = 0.85;
/// A name that is found in a linking cell is worth less than one found in the linked record.
const IN_LINK: f32 = 0.95;
const EXACT: f32 = 0.89;
const THROUGH_LINK: f32 = 0.92;
const HEADING_THROUGH_LINK: f32 = 0.75;
/// Shorter numbers are in many cells by chance.
const TELLING_DIGITS: usize = 3;
const MOST_SENSES: usize = 6;

#[derive(Clone, Debug, Default)]
pub struct Sense {
    /// From 0 to 1, how well the word says it.
    pub worth: f32,
    pub tests: Vec<Test>,
    /// The columns that it may ask for, each with how well.
    pub headings: Vec<(At, f32)>,
    /// One and several of the records that it is a noun for.
    pub noun: Option<[&'static str; 2]>,
    /// The join that leads to these records.
    pub via: Option<usize>,
    /// Whether it makes a name that of a parent, as "Tochter" does.
    pub is_of_kin: bool,
}

/// A word, with all that may stand for it.
pub struct Sought {
    pub word: Word,
    /// Whether it is only a part of a word.
    pub is_part: bool,
    pub(super) meaning: Meaning,
    pub(super) hints: Vec<Meaning>,
}

impl Sought {
    pub fn new(word: Word) -> Self {
        Self {
            meaning: Meaning::of(&word.term).with_synonyms(synonyms(&word.term)),
            hints: word.hints().map(|it| Meaning::of(&it)).collect(),
            word,
            is_part: false,
        }
    }

    /// Its senses in `view`, the best first. `before` are those of the word before it.
    pub fn senses(&self, view: &View, before: &[Sense]) -> Vec<Sense> {
        let word = &self.word;
        if word.need == Need::Nothing || word.period.is_some() {
            return Vec::new();
        }
        let mut senses = Vec::new();
        for via in [None].into_iter().chain((0..view.joins.len()).map(Some)) {
            let known = senses.len();
            let is_kin =
                via.is_some_and(|via| view.frame.columns[view.joins[via].column].role == Role::Kin);
            if !is_kin && (via.is_none() || word.need != Need::Little) {
                senses.extend(self.as_declared(view, via).chain(self.as_heading(view, via)));
            }
            if word.need != Need::Little {
                senses.extend(
                    self.as_value(view, via, before)
                        .into_iter()
                        .filter(|it| !is_kin || view.column(it.tests[0].at()).role == Role::Name),
                );
            }
            for sense in senses[known..].iter_mut().filter(|_| via.is_some()) {
                sense.worth *= if sense.tests.is_empty() && sense.noun.is_none() {
                    HEADING_THROUGH_LINK
                } else {
                    THROUGH_LINK
                };
            }
        }
        // Where a word names a kind of record, a file name that also has the word is not matched.
        if senses.iter().any(|it| it.worth >= 1.0 && it.tests.iter().any(|it| it.label.is_some())) {
            senses.retain(|it| {
                it.tests
                    .iter()
                    .all(|it| it.label.is_some() || view.column(it.at()).role != Role::Hidden)
            });
        }
        let titled = view
            .frame
            .title_terms
            .iter()
            .map(|term| self.meaning.closeness_to_heading(term, false))
            .fold(0.0, f32::max);
        senses.extend(
            (titled >= self.least().max(LEAST_IN_TITLE))
                .then(|| Sense { worth: titled * IN_TITLE, ..Sense::default() }),
        );
        senses.sort_by(|a, b| b.worth.total_cmp(&a.worth));
        senses.truncate(MOST_SENSES);
        senses
    }

    /// The columns that its hints point to.
    pub fn hinted(&self, view: &View) -> Vec<(At, f32)> {
        let of_via = |via: Option<usize>| {
            let frame = view.frame_of(via);
            let is_declared = |column: &Column, hint: &Meaning| {
                declared(frame.declared_name()).any(|it| {
                    it.choices.is_empty()
                        && it.asks.contains(&column.field)
                        && it.terms.iter().any(|term| term == hint.term())
                })
            };
            let closeness = |column: &Column| {
                let each = self.hints.iter().zip(0_u8..).map(|(hint, rank)| {
                    // "Wie schwer" hints at kg, but a column "Milch kg" holds a yield and not a
                    // weight.
                    let is_of_another =
                        hint.term() == "kg" && column.is_headed("milch lakt abschluss leistung");
                    let headed = column
                        .heading_terms
                        .iter()
                        .filter(|_| !is_of_another)
                        .map(|(term, is_short)| hint.closeness_to_heading(term, *is_short));
                    let closeness = headed
                        .filter(|it| *it > 0.7)
                        .fold(f32::from(is_declared(column, hint)), f32::max);
                    closeness - 0.03 * f32::from(rank)
                });
                each.fold(0.0, f32::max)
            };
            let columns =
                frame.columns.iter().enumerate().filter(|(_, it)| it.role != Role::Hidden);
            columns
                .map(|(column, it)| (At { via, column }, closeness(it)))
                .filter(|it| it.1 >= ALIKE)
                .collect::<Vec<_>>()
        };
        if self.hints.is_empty() { Vec::new() } else { of_via(None) }
    }

    fn least(&self) -> f32 {
        if self.word.need == Need::Little { SAME } else { ALIKE }
    }

    fn as_declared<'a>(
        &'a self,
        view: &'a View,
        via: Option<usize>,
    ) -> impl Iterator<Item = Sense> + 'a {
        let frame = view.frame_of(via);
        declared(frame.declared_name()).filter_map(move |it: &Declared| {
            // A word does not match a declared term that is a longer compound: "Rind" is not
            // "Rindvieh".
            let closeness = |term: &String| {
                if term.len() > self.word.term.len() + 3
                    || (term.contains('_') && *term != self.word.term)
                {
                    0.0
                } else {
                    self.meaning.closeness(term)
                }
            };
            let worth = it.terms.iter().map(closeness).fold(0.0, f32::max);
            let at = |field: &str| Some(At { via, column: frame.field(field)? });
            let test = |(field, names): &(&str, Vec<&str>)| {
                let test = Test::new(
                    view,
                    at(field)?,
                    |entry| matches!(entry.value, Value::Choice(name) if names.contains(&name)),
                );
                Some(Test {
                    if_empty: names.contains(&"-").then_some(true),
                    ..test.labelled(it.label(field))
                })
            };
            // A light verb asks for no column, although "steht" has the stem of the heading
            // "Stand".
            (worth >= self.least().max(0.79)
                && (!self.word.has(&[Cue::Light]) || !it.choices.is_empty() || it.noun.is_some()))
            .then(|| Sense {
                worth: if worth < 1.0 { worth - 0.04 } else { worth },
                tests: it.choices.iter().filter_map(test).collect(),
                headings: it.asks.iter().filter_map(|field| Some((at(field)?, 1.0))).collect(),
                noun: it.noun,
                via,
                is_of_kin: it.is_of_kin,
            })
        })
    }

    fn as_heading(&self, view: &View, via: Option<usize>) -> Option<Sense> {
        let unit = units::unit(&self.word.folded);
        let closeness = |column: &Column| {
            let terms = column.heading_terms.iter();
            let closest = terms
                .clone()
                .map(|(term, is_short)| self.meaning.closeness_to_heading(term, *is_short))
                .fold(0.0, f32::max);
            let telling = terms
                .filter(|(term, _)| {
                    units::unit(term).is_none() && !term.starts_with(char::is_numeric)
                })
                .count();
            let is_in_cells = || {
                column.entries.iter().any(
                    |it| matches!(&it.value, Value::Number(_, own) if units::unit(own) == unit),
                )
            };
            let has_unit = unit.is_some()
                && (is_in_cells()
                    || (telling == 0
                        && column.heading_terms.iter().all(|it| units::unit(&it.0) == unit)
                        && !column.heading_terms.is_empty()));
            // "Milch" asks for the yield, and not for a withdrawal period headed "Absetzfrist
            // Milch".
            let is_of_period =
                column.heading_terms.first().is_some_and(|(first, _)| names_period(first))
                    && !names_period(&self.word.folded);
            match () {
                () if has_unit => 1.0,
                () if closest < self.least() || is_of_period => 0.0,
                () => closest * (0.88 + 0.12 / telling.max(1) as f32),
            }
        };
        let columns = view.frame_of(via).columns.iter().enumerate();
        let mut headings: Vec<_> = columns
            .map(|(column, it)| (At { via, column }, closeness(it)))
            .filter(|it| it.1 > 0.0)
            .collect();
        if via.is_none() && self.word.need != Need::Little {
            headings.extend(
                self.hinted(view).into_iter().map(|(at, closeness)| (at, closeness * BY_HINT)),
            );
        }
        let worth = headings.iter().map(|it| it.1).reduce(f32::max)?;
        Some(Sense { worth, headings, via, ..Sense::default() })
    }

    /// A sense for each column that has it, and one for all those that may share it between them.
    fn as_value(&self, view: &View, via: Option<usize>, before: &[Sense]) -> Vec<Sense> {
        let (mut senses, mut shared) = (Vec::new(), Vec::<Sense>::new());
        for (column, of) in view
            .frame_of(via)
            .columns
            .iter()
            .enumerate()
            .filter(|(_, it)| via.is_none() || it.role != Role::Hidden)
        {
            let at = At { via, column };
            let is_announced = || {
                before
                    .iter()
                    .any(|it| it.tests.is_empty() && it.headings.iter().any(|it| it.0 == at))
            };
            let found = match self.word.folded.starts_with(char::is_numeric) {
                true => self.number_in(
                    of,
                    is_announced(),
                    before
                        .iter()
                        .flat_map(|it| &it.tests)
                        .any(|it| it.among.iter().any(|it| it.0 == at)),
                ),
                false => self.term_in(of),
            };
            // What a linked record says besides its name must be said exactly.
            let Some((marks, closeness)) = found.filter(|it| {
                via.is_none() || of.role == Role::Name || (it.1 >= EXACT && !self.is_part)
            }) else {
                continue;
            };
            let mut among = vec![(at, marks)];
            // A row is about a named animal if it links to her, perhaps by a number, or if it has
            // her name and its link leads nowhere.
            if let Some(join) = via.map(|via| &view.joins[via]).filter(|_| of.role == Role::Name) {
                let own = &view.frame.columns[join.column];
                if let Some((marks, _)) = self.term_in(own).filter(|it| it.1 >= EXACT) {
                    let mut loose = vec![false; marks.len()];
                    (0..view.frame.rows)
                        .filter(|row| join.rows[*row].is_none())
                        .filter_map(|row| own.place(row))
                        .for_each(|place| loose[place] = marks[place]);
                    among.extend(
                        loose.contains(&true).then(|| (At::own(join.column), loose.into())),
                    );
                }
            }
            let worth = closeness
                * match of.role {
                    Role::Name if via.is_some() => 1.0 / THROUGH_LINK,
                    Role::Name if view.join_from(at).is_none() => 1.0,
                    Role::Remark | Role::Hidden => IN_REMARK,
                    _ if via.is_none() && view.join_from(at).is_some() => IN_LINK,
                    _ => 0.98,
                };
            let sense = Sense {
                worth,
                tests: vec![Test { among, if_empty: Some(false), label: None }],
                via,
                ..Sense::default()
            };
            let may_share = of.kind == Kind::Text
                && of.period.is_none()
                && matches!(of.role, Role::Plain | Role::Name)
                && view.join_from(at).is_none();
            if may_share { &mut shared } else { &mut senses }.push(sense);
        }
        shared.sort_by(|a, b| b.worth.total_cmp(&a.worth));
        if let [best, _, ..] = &shared[..] {
            let alike = shared.iter().filter(|it| it.worth > best.worth - BESIDE_THE_BEST);
            let test = Test {
                among: alike.flat_map(|it| it.tests[0].among.clone()).collect(),
                if_empty: Some(false),
                label: None,
            };
            senses.extend((test.among.len() > 1).then(|| Sense {
                worth: best.worth + 0.03,
                tests: vec![test],
                via,
                ..Sense::default()
            }));
        }
        senses.extend(shared);
        senses
    }

    fn term_in(&self, column: &Column) -> Option<(Rc<[bool]>, f32)> {
        let alike = self.meaning.candidates(&column.term_list).into_iter().filter_map(|term| {
            Some((self.meaning.closeness_to_value(term), column.terms.get(term)?))
        });
        let alike: Vec<_> = alike.filter(|(closeness, _)| *closeness >= ALIKE).collect();
        let best = alike.iter().map(|it| it.0).reduce(f32::max)?;
        let (mut marks, mut shortest) = (vec![false; column.entries.len()], usize::MAX);
        for place in alike.iter().filter(|it| it.0 > best - BESIDE_THE_BEST).flat_map(|it| it.1) {
            marks[*place as usize] = true;
            shortest = shortest.min(column.entries[*place as usize].length);
        }
        Some((marks.into(), best * (0.9 + 0.1 / shortest.max(1) as f32)))
    }

    /// The cells that hold the word's number. After the column's heading, as in "Bucht 5", the
    /// number selects by that column even if no row has it.
    fn number_in(
        &self,
        column: &Column,
        is_announced: bool,
        follows_its_name: bool,
    ) -> Option<(Rc<[bool]>, f32)> {
        let asked = digits(&self.word.folded);
        let is_in_code = |text: &str| {
            let code = if asked.len() > TELLING_DIGITS && text.len() > asked.len() {
                digits(text)
            } else {
                String::new()
            };
            // An ear tag is known by the four digits before its last.
            code.len() > 7
                && if asked.len() == 4 {
                    code.ends_with(&asked) && code.len() < 12
                        || code[..code.len() - 1].ends_with(&asked)
                } else {
                    code.contains(&asked)
                }
        };
        let is_it = |entry: &crate::frames::Entry| match entry.value {
            Value::Number(number, _) => {
                (self.word.number == Some(number)
                    && (is_announced || column.role != Role::Quantity))
                    || is_in_code(&entry.text)
            }
            Value::Text => is_in_code(&entry.text),
            _ => false,
        };
        let mut marks: Vec<_> = column.entries.iter().map(is_it).collect();
        let is_code = marks.contains(&true) && asked.len() > TELLING_DIGITS;
        for place in column.terms.get(&self.word.folded).into_iter().flatten().filter(|_| !is_code)
        {
            marks[*place as usize] = true;
        }
        let worth = match () {
            () if is_announced && column.kind != Kind::Date => 1.05,
            () if !marks.contains(&true) => return None,
            () if asked.len() < TELLING_DIGITS
                && !follows_its_name
                && (column.kind == Kind::Number
                    || !matches!(column.role, Role::Name)
                        && column.field != "number"
                        && column.field != "animal") =>
            {
                return None;
            }
            () if is_code => 1.0,
            () => 0.85,
        };
        Some((marks.into(), worth))
    }
}
