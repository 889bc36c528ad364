//! What a word does in a question, as `data/words.txt` lists it.

use std::collections::HashMap;
use std::sync::LazyLock;

use senn_german::{fold, words};
use strum::EnumString;

use crate::data::entries;

static LISTED: LazyLock<HashMap<String, Listed>> = LazyLock::new(|| {
    let mut listed = HashMap::<_, Listed>::new();
    for (meaning, phrases) in entries(include_str!("../../data/words.txt")) {
        let (cues, hints) = meaning.split_once('~').unwrap_or((meaning, ""));
        let cues = cues.split_whitespace().filter_map(|name| name.parse::<Cue>().ok());
        let bits = cues.fold(0, |bits, cue| bits | cue.bit());
        for phrase in phrases {
            let known = listed.entry(key_of(phrase)).or_default();
            known.cues |= bits;
            known.hints = if hints.is_empty() { known.hints } else { hints };
        }
    }
    listed
});

/// A job that a word can have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString)]
pub enum Cue {
    Count,
    Amount,
    Age,
    Sum,
    Mean,
    Which,
    What,
    Who,
    Where,
    When,
    Why,
    How,
    HowOften,
    HowLong,
    Exists,
    Per,
    Not,
    /// "Ausser": it excludes what follows, and does not negate the question.
    Except,
    Or,
    /// A month or a year to group by.
    Span,
    /// After it, a name may be that of a parent.
    Offspring,
    Above,
    Below,
    Between,
    /// A stock is below the limit that its own row sets.
    Short,
    Most,
    Least,
    /// The ranking is by the sum of each one's rows, and not by single rows.
    Summed,
    Last,
    First,
    Next,
    AnyStatus,
    Mine,
    I,
    Now,
    Still,
    /// "Wieder", "ok": it asks whether a block is over.
    Again,
    Past,
    Have,
    Future,
    Modal,
    /// It asks for the law.
    Norm,
    /// It asks for what holds as a rule, which no table says.
    Habit,
    /// The year or the month before that of the last question.
    Before,
    Indefinite,
    Pronoun,
    Light,
    Order,
    Edit,
    Milk,
    Meat,
    /// What may be done with produce once it is free, such as delivering or slaughtering.
    Deed,
    Free,
    Blocked,
    Lapse,
    /// What is measured of milk or meat.
    Figure,
    Foreign,
    /// A table must account for it, although it is listed.
    Needed,
}

/// The words that open a question.
pub const ASKING: [Cue; 12] = [
    Cue::Count,
    Cue::Amount,
    Cue::Age,
    Cue::Which,
    Cue::What,
    Cue::Who,
    Cue::Where,
    Cue::When,
    Cue::Why,
    Cue::How,
    Cue::HowOften,
    Cue::HowLong,
];

/// All that the list says of a word or a phrase.
#[derive(Clone, Copy, Debug, Default)]
pub struct Listed {
    cues: u64,
    pub hints: &'static str,
}

impl Cue {
    fn bit(self) -> u64 {
        1 << self as u8
    }
}

impl Listed {
    /// `key` is folded words with `_` between them.
    pub fn of(key: &str) -> Option<Self> {
        LISTED.get(key).copied()
    }

    pub fn has(self, cues: &[Cue]) -> bool {
        cues.iter().any(|cue| self.cues & cue.bit() != 0)
    }

    pub fn is_empty(self) -> bool {
        self.cues == 0
    }
}

/// Folds a word, except the forms of "zählen" (to count), which would become "zahlen" (to pay).
pub fn key_of_word(word: &str) -> String {
    let lower = word.to_lowercase();
    if matches!(&*lower, "zähle" | "zählen" | "zählt") { lower } else { fold(word) }
}

pub fn key_of(phrase: &str) -> String {
    words(phrase).into_iter().map(key_of_word).collect::<Vec<_>>().join("_")
}

#[test]
fn the_list_names_only_cues() {
    for (meaning, _) in entries(include_str!("../../data/words.txt")) {
        for name in meaning.split('~').next().unwrap().split_whitespace() {
            assert!(name.parse::<Cue>().is_ok(), "{name}");
        }
    }
}
