//! What must hold of a row. A test of an empty cell may be undecided, and so is its opposite.

use std::rc::Rc;

use crate::frames::{At, Entry, View};

/// A row passes if its value in any of some columns is among those marked.
#[derive(Clone, Debug)]
pub struct Test {
    pub among: Vec<(At, Rc<[bool]>)>,
    pub if_empty: Option<bool>,
    /// How an answer puts it. Without that, by the column and the values.
    pub label: Option<String>,
}

/// Any of some alternatives, each of which is tests that all hold.
#[derive(Clone, Debug, Default)]
pub struct Condition {
    pub any: Vec<Vec<Test>>,
    pub is_negated: bool,
    /// In place of tests, the verdict on each row, and how an answer puts it.
    pub by_row: Option<(Rc<[bool]>, String)>,
    /// The words that it was read from.
    pub words: Vec<usize>,
}

impl Test {
    pub fn new(view: &View, at: At, passes: impl Fn(&Entry) -> bool) -> Self {
        Self {
            among: vec![(at, view.column(at).entries.iter().map(passes).collect())],
            if_empty: Some(false),
            label: None,
        }
    }

    pub fn labelled(self, label: impl Into<String>) -> Self {
        Self { label: Some(label.into()), ..self }
    }

    /// Its first column.
    pub fn at(&self) -> At {
        self.among[0].0
    }

    /// Whether no value passes both, which are of one column.
    pub fn excludes(&self, other: &Self) -> bool {
        let ([(at, own)], [(other_at, other)]) = (&self.among[..], &other.among[..]) else {
            return false;
        };
        at == other_at && !own.iter().zip(other.iter()).any(|(own, other)| *own && *other)
    }

    /// Whether each value that passes is a phrase, such as "Klauen schneiden, 33 Kühe".
    pub fn only_passes_phrases(&self, view: &View) -> bool {
        self.among.iter().all(|(at, marks)| {
            let mut passed = view.column(*at).entries.iter().zip(marks.iter()).filter(|it| *it.1);
            passed.all(|(entry, _)| entry.text.split(' ').nth(2).is_some())
        })
    }

    fn holds(&self, view: &View, row: usize) -> Option<bool> {
        any(self.among.iter().map(|(at, marks)| match view.place(*at, row) {
            Some(place) => Some(marks[place]),
            // A row with an empty link surely fails a test of the linked record.
            None if at.via.is_some() && view.place(view.origin(*at), row).is_none() => Some(false),
            None => self.if_empty,
        }))
    }
}

impl Condition {
    pub fn of(test: Test) -> Self {
        Self { any: vec![vec![test]], ..Self::default() }
    }

    pub fn by_row(verdicts: impl Iterator<Item = bool>, label: impl Into<String>) -> Self {
        Self { by_row: Some((verdicts.collect(), label.into())), ..Self::default() }
    }

    pub fn tests(&self) -> impl Iterator<Item = &Test> + Clone {
        self.any.iter().flatten()
    }

    pub fn columns(&self) -> impl Iterator<Item = At> + Clone {
        self.tests().flat_map(|test| test.among.iter().map(|it| it.0))
    }

    pub fn holds(&self, view: &View, row: usize) -> Option<bool> {
        let by_tests = || {
            any(self.any.iter().map(|tests| all(tests.iter().map(|test| test.holds(view, row)))))
        };
        self.by_row
            .as_ref()
            .map_or_else(by_tests, |(verdicts, _)| Some(verdicts[row]))
            .map(|holds| holds != self.is_negated)
    }
}

/// The rows that pass, and by column how many might but for an empty cell.
pub fn select(view: &View, conditions: &[Condition]) -> (Vec<usize>, Vec<(At, usize)>) {
    let (mut rows, mut undecided) = (Vec::new(), Vec::<(At, usize)>::new());
    for row in 0..view.frame.rows {
        match all(conditions.iter().map(|it| it.holds(view, row))) {
            Some(true) => rows.push(row),
            Some(false) => {}
            None => {
                let open = conditions.iter().filter(|it| it.holds(view, row).is_none());
                let Some(at) =
                    open.flat_map(Condition::columns).find(|at| view.place(*at, row).is_none())
                else {
                    continue;
                };
                let at = view.origin(at);
                match undecided.iter_mut().find(|(known, _)| *known == at) {
                    Some((_, count)) => *count += 1,
                    None => undecided.push((at, 1)),
                }
            }
        }
    }
    (rows, undecided)
}

fn all(verdicts: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    any(verdicts.map(|it| it.map(|holds| !holds))).map(|fails| !fails)
}

fn any(verdicts: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    let mut outcome = Some(false);
    for verdict in verdicts {
        match verdict {
            Some(true) => return verdict,
            None => outcome = None,
            Some(false) => {}
        }
    }
    outcome
}
