//! What a treatment withholds, and the one list of words for how long.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::text::{is_one_of, plain};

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

/// Whether a file is a treatment journal, to go by its name alone: it names treatments or drugs, and
/// is a record book, a spreadsheet or called "Behandlungen".
pub fn names_journal(file_name: &str) -> bool {
    let name = plain(file_name.rsplit('/').next().unwrap_or_default());
    let has = |parts: &str| parts.split(' ').any(|part| name.contains(part));
    let has_word = |is_it: fn(&str) -> bool| name.split(|it: char| !it.is_alphabetic()).any(is_it);
    let is_book = |word: &str| {
        let word = word.trim_end_matches("lein").trim_end_matches("li");
        ["buch", "buech", "bueech", "heft", "blatt", "karte"].iter().any(|it| word.ends_with(it))
            && !is_one_of("handbuch merkblatt datenblatt infoblatt", word)
    };
    let is_on_drugs = has("behandl arznei medikament tamj traitement trattament")
        || has_word(|word| is_one_of("tam medi", word));
    is_on_drugs
        && (has("journal giornale registr carnet .xls .ods .csv")
            || has_word(is_book)
            || has_word(|word| word == "behandlungen"))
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

#[cfg(test)]
mod tests {
    use super::names_journal;

    #[test]
    fn a_journal_is_known_by_its_name_in_any_format() {
        for name in [
            "Hof/Arzneibüechli.heic",
            "Behandlungsjournal Januar.doc",
            "Medikamentenheft_2.jpg",
            "Medi-Journal.pdf",
            "TAM 2026.xlsx",
            "Behandlungen Kühe.png",
        ] {
            assert!(names_journal(name), "{name}");
        }
        for name in [
            "Handbuch Wasserbehandlung.pdf",
            "Merkblatt Arzneimittel.pdf",
            "Saatgutbehandlung.jpg",
            "Viehbüechli.heic",
            "Behandlungen/Wiesenjournal.xlsx",
        ] {
            assert!(!names_journal(name), "{name}");
        }
    }
}
