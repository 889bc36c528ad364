//! What a treatment withholds, and the one list of words for how long.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What people call the days for which produce is withheld, folded. Each may be part of a compound.
pub const PERIOD_WORDS: [&str; 8] = [
    "absetzfrist",
    "absetzzeit",
    "wartefrist",
    "wartezeit",
    "sperrfrist",
    "sperrzeit",
    "karenzfrist",
    "karenzzeit",
];
/// The shortest start of such a word that is no word of its own, as "Absetzen" is.
const SHORTEST_ABBREVIATION: usize = 6;

/// Whether a folded word is one of [`PERIOD_WORDS`], abbreviates one, or has one in it.
pub fn names_period(word: &str) -> bool {
    let abbreviates =
        |period: &str| word.len() >= SHORTEST_ABBREVIATION && period.starts_with(word);
    PERIOD_WORDS.iter().any(|period| word.contains(period) || abbreviates(period))
}

/// Whether a file is a treatment journal, to go by its name alone.
pub fn names_journal(file_name: &str) -> bool {
    let name = crate::text::plain(file_name.rsplit('/').next().unwrap_or_default());
    let has = |parts: &[&str]| parts.iter().any(|part| name.contains(part));
    has(&[
        "behandl",
        "arznei",
        "medikament",
        "tam-",
        "tam_",
        "tam ",
        "tamj",
        "traitement",
        "trattament",
    ]) && has(&["journal", "giornale", ".xls", ".ods", ".csv"])
}

/// What a treatment withholds.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
#[expect(missing_docs, reason = "a comment would turn the schema's enum into a longer oneOf")]
pub enum Produce {
    Milk,
    Meat,
    Organs,
    Eggs,
}

impl Produce {
    /// All four.
    pub const ALL: [Self; 4] = [Self::Milk, Self::Meat, Self::Organs, Self::Eggs];

    /// Its German name.
    pub fn label(self) -> &'static str {
        ["Milch", "Fleisch", "Organe", "Eier"][self as usize]
    }

    /// The field of a work item that has its period in days.
    pub fn days_field(self) -> &'static str {
        [
            "milk_withdrawal_days",
            "meat_withdrawal_days",
            "organ_withdrawal_days",
            "egg_withdrawal_days",
        ][self as usize]
    }

    /// The field that has its first free day.
    pub fn date_field(self) -> &'static str {
        ["milk_release_date", "meat_release_date", "organ_release_date", "egg_release_date"]
            [self as usize]
    }

    /// The produce that a folded word names.
    pub fn named(word: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|produce| produce.words().any(|own| own == word))
    }

    /// What it is called, also in dialect, French and Italian.
    pub fn words(self) -> impl Iterator<Item = &'static str> {
        const WORDS: [&str; 4] = [
            "milch melch miuch meuch milich miuuch lait latte milk",
            "fleisch flaisch gewebe muskel viande carne meat",
            "organe organ innereien leber nieren niere abats foie organi fegato frattaglie",
            "eier ei eiern oeuf oeufs œuf œufs uova uovo eggs",
        ];
        WORDS[self as usize].split(' ')
    }
}
