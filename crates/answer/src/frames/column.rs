//! A column, with each of its values once.

use std::hash::Hash;

use rustc_hash::FxHashMap;
use senn_german::{Period, TermList, fold, is_function_word, is_negation, stem, words};
use senn_records::Decimal;

const EMPTY: u32 = u32::MAX;
/// A text with more words is prose, of which only the start is looked at.
const MOST_WORDS: usize = 60;
const SHORT_ENDINGS: [(&str, &str); 2] = [("std", "stunden"), ("gew", "gewicht")];

#[derive(Debug, Default)]
pub struct Column {
    pub heading: String,
    /// Empty unless Senn declares the column.
    pub field: &'static str,
    pub kind: Kind,
    pub role: Role,
    /// The terms of a farm's own heading, each with whether it is an abbreviation, as "ZZ" is.
    pub heading_terms: Vec<(String, bool)>,
    /// The month or year that its heading names.
    pub period: Option<Period>,
    pub entries: Vec<Entry>,
    /// The terms of its texts, each with the entries that have it.
    pub terms: FxHashMap<String, Vec<u32>>,
    pub term_list: TermList,
    /// For each row, its place among the entries.
    pub cells: Vec<u32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    #[default]
    Text,
    Choice,
    Number,
    Date,
    Flag,
}

/// What a column tells of its rows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    #[default]
    Plain,
    /// It says which one a row is, or whom it is about.
    Name,
    /// It names another of the same kind, such as her mother.
    Kin,
    /// It may mention anything.
    Remark,
    /// Its numbers add up, as areas do and prices do not.
    Quantity,
    /// It is only looked in, and neither asked for nor shown.
    Hidden,
}

#[derive(Clone, Debug)]
pub struct Entry {
    /// As an answer shows it.
    pub text: String,
    pub value: Value,
    /// How many terms its text has.
    pub length: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Text,
    Choice(&'static str),
    /// With the unit that its row gives it, if any.
    Number(Decimal, String),
    Days(Period),
    Flag(bool),
}

impl Column {
    /// Its kind is that of most of its values.
    pub fn new(heading: &str, cells: impl Iterator<Item = Option<(String, Value)>>) -> Self {
        let mut column = Self { heading: heading.into(), ..Self::default() };
        let (mut places, mut kinds) = (FxHashMap::default(), KindCounts::default());
        for cell in cells {
            let place = cell.map_or(EMPTY, |(text, value)| {
                kinds[value.kind() as usize] += 1;
                *places.entry(text).or_insert_with_key(|text| column.add(text, value))
            });
            column.cells.push(place);
        }
        Self { kind: commonest(kinds), ..column }
    }

    /// The same of cells that mostly repeat: `read` sees each of them once.
    pub fn of_repeating<Cell: Hash + Eq>(
        heading: &str,
        cells: impl Iterator<Item = Option<Cell>>,
        read: impl Fn(&Cell) -> Option<(String, Value)>,
    ) -> Self {
        let (mut column, mut kinds) = (Self::default(), KindCounts::default());
        let (mut by_text, mut by_cell) = (FxHashMap::default(), FxHashMap::default());
        for cell in cells {
            let known = cell.and_then(|cell| {
                *by_cell.entry(cell).or_insert_with_key(|cell| {
                    let (text, value) = read(cell)?;
                    let kind = value.kind();
                    Some((
                        *by_text.entry(text).or_insert_with_key(|it| column.add(it, value)),
                        kind,
                    ))
                })
            });
            known.inspect(|(_, kind)| kinds[*kind as usize] += 1);
            column.cells.push(known.map_or(EMPTY, |(place, _)| place));
        }
        Self { heading: heading.into(), kind: commonest(kinds), ..column }
    }

    /// Fills `heading_terms`, by which a question's words find the column.
    pub fn asked_by_heading(mut self) -> Self {
        for word in words(&self.heading) {
            let folded = fold(word);
            if !is_function_word(&folded) || matches!(&*folded, "wer" | "wo" | "bis" | "warum") {
                let is_short = word.len() <= 4
                    && (!word.chars().any(char::is_lowercase)
                        || (word.len() > 2 && self.heading.contains(&format!("{word}."))));
                let in_full = SHORT_ENDINGS.iter().find_map(|(short, full)| {
                    let start = folded.strip_suffix(short).filter(|it| it.len() > 3)?;
                    Some(format!("{start}{full}"))
                });
                self.heading_terms.push((stem(&in_full.unwrap_or(folded)).into(), is_short));
            }
        }
        self
    }

    /// Where the value of `row` is among the entries.
    pub fn place(&self, row: usize) -> Option<usize> {
        Some(self.cells[row]).filter(|it| *it != EMPTY).map(|it| it as usize)
    }

    pub fn entry(&self, row: usize) -> Option<&Entry> {
        self.entries.get(self.place(row)?)
    }

    pub fn filled(&self) -> usize {
        self.cells.iter().filter(|it| **it != EMPTY).count()
    }

    /// Whether its texts are figures with their units, such as "55 ml".
    pub fn has_measures(&self) -> bool {
        let is_measure = |it: &Entry| {
            it.value == Value::Text
                && it.text.split_once(' ').is_some_and(|it| it.0.parse::<Decimal>().is_ok())
        };
        !self.entries.is_empty() && self.entries.iter().all(is_measure)
    }

    /// Whether its heading has one of these terms in it.
    pub fn is_headed(&self, parts: &str) -> bool {
        let has = |part: &str| {
            self.heading_terms
                .iter()
                .any(|(term, _)| term == part || (part.len() > 3 && term.contains(part)))
        };
        parts.split(' ').any(has)
    }

    /// From its first day to its last.
    pub fn span(&self) -> Option<Period> {
        let days = self.entries.iter().filter_map(Entry::days);
        days.reduce(|all, it| Period::new(all.first.min(it.first), all.last.max(it.last)))
    }

    pub fn bytes(&self) -> usize {
        4 * self.cells.len() + self.entries.iter().map(|it| 150 + 2 * it.text.len()).sum::<usize>()
    }

    fn add(&mut self, text: &str, value: Value) -> u32 {
        let (place, mut length, mut is_denied) = (self.entries.len() as u32, 0, false);
        for word in words(text).into_iter().take(MOST_WORDS).filter(|_| value == Value::Text) {
            let folded = fold(word);
            // "Nicht trächtig" must not be found as "trächtig".
            if !is_denied && !is_function_word(&folded) {
                length += 1;
                let term = stem(&folded);
                let places = self.terms.entry(term.as_ref().into()).or_default();
                if places.is_empty() {
                    self.term_list.push(&term);
                }
                places.extend((places.last() != Some(&place)).then_some(place));
            }
            is_denied = is_negation(&folded);
        }
        self.entries.push(Entry { text: text.into(), value, length });
        place
    }
}

/// How many cells are of each kind.
type KindCounts = [usize; 5];

fn commonest(counts: KindCounts) -> Kind {
    let rank = |it: &Kind| (counts[*it as usize], *it != Kind::Text && counts[*it as usize] > 0);
    let all = [Kind::Flag, Kind::Date, Kind::Number, Kind::Choice, Kind::Text];
    all.into_iter().max_by_key(rank).unwrap_or_default()
}

impl Entry {
    pub fn number(&self) -> Option<Decimal> {
        let Value::Number(number, _) = self.value else { return None };
        Some(number)
    }

    pub fn days(&self) -> Option<Period> {
        let Value::Days(days) = self.value else { return None };
        Some(days)
    }
}

impl Value {
    fn kind(&self) -> Kind {
        match self {
            Self::Text => Kind::Text,
            Self::Choice(_) => Kind::Choice,
            Self::Number(..) => Kind::Number,
            Self::Days(_) => Kind::Date,
            Self::Flag(_) => Kind::Flag,
        }
    }
}
