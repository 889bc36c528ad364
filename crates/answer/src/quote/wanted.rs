//! The kind of answer that a question asks for, and whether a sentence has one.

use super::wording::{Cue, Word, Wording};

const MONEY_SIGNS: [&str; 5] = ["$", "€", "£", ".–", ".-"];
const BARE_WORDS: usize = 5;
const SHORTEST_TELEPHONE_NUMBER: usize = 7;
// Words are folded, and so have no umlauts.
/// How the nouns end whose amount is a sum of money.
const PAYMENTS: [&str; 9] =
    ["pacht", "miete", "lohn", "preis", "pramie", "gebuhr", "pachtzins", "kosten", "tarif"];
const PAYING: [&str; 7] = ["zahle", "zahlt", "bezahl", "ausbezahl", "verdien", "gekostet", "geld"];
const LENGTHS: [&str; 2] = ["breite", "durchmesser"];
const TELEPHONES: [&str; 4] = ["telefonnummer", "natelnummer", "handynummer", "notfallnummer"];
const ABOUT_MONEY: [&str; 5] = ["franken", "geld", "kostet", "kosten", "verdient"];

/// What a question wants to be told.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Wanted {
    /// A number of things, rather than of days or of francs.
    Count,
    Quantity,
    Price,
    Length,
    Weight,
    Volume,
    Area,
    Percentage,
    Temperature,
    Duration,
    Frequency,
    Time,
    Deadline,
    Telephone,
}

impl Wanted {
    /// `None` if any sentence could be the answer.
    pub fn by(question: &Wording) -> Option<Wanted> {
        let texts: Vec<&str> = question.words.iter().map(|word| &*word.text).collect();
        let wanted =
            (0..texts.len()).find_map(|at| Self::at_start_of(&texts[at..], &question.words[at..]));
        // "Was verlangt …?" and "wie viel zahle ich?" ask for money.
        let is_of_money = texts.iter().any(|word| {
            PAYING.iter().any(|it| word.starts_with(it))
                || ends_like(word, &PAYMENTS[2..])
                || word.ends_with("geld")
                || *word == "zahl"
        });
        let asks_amount =
            wanted == Some(Wanted::Quantity) || (wanted.is_none() && texts.contains(&"was"));
        // Without a question word, the noun tells what is wanted: "Kündigungsfrist Pacht".
        let by_noun = || {
            let mut nouns = texts
                .iter()
                .filter(|_| !question.has(Cue::QuestionWord) && texts.len() <= BARE_WORDS);
            nouns.find_map(|noun| match () {
                () if ends_like(noun, &["frist", "dauer"]) => Some(Wanted::Deadline),
                () if ends_like(noun, &PAYMENTS[1..]) || noun.ends_with("geld") => {
                    Some(Wanted::Price)
                }
                () if ends_like(noun, &["nummer", "menge", "summe"]) => Some(Wanted::Quantity),
                () => None,
            })
        };
        if is_of_money && asks_amount { Some(Wanted::Price) } else { wanted.or_else(by_noun) }
    }

    /// `texts` are those of `words`.
    fn at_start_of(texts: &[&str], words: &[Word]) -> Option<Wanted> {
        let by_unit = |rest: &[&str]| Self::by_unit(&words[words.len() - rest.len()..]);
        Some(match texts {
            ["wie", "oft" | "haufig", ..] => Wanted::Frequency,
            ["wie", "lange" | "alt", ..] => Wanted::Duration,
            ["wie", "teuer", ..] | ["kostet" | "kostete", ..] | ["was", "kosten", ..] => {
                Wanted::Price
            }
            ["wie", "hoch", _, _, noun, ..] if ends_like(noun, &PAYMENTS) => Wanted::Price,
            ["wie", "schwer", ..] | ["wiegt" | "wiegen", ..] => Wanted::Weight,
            ["wie", "breit" | "tief" | "dick", ..] => Wanted::Length,
            ["wie", "warm" | "kalt" | "heiss", ..] => Wanted::Temperature,
            ["wie", "viele" | "vielen", rest @ ..] | ["wieviele" | "wievielen", rest @ ..] => {
                by_unit(rest).unwrap_or(Wanted::Count)
            }
            ["wie", "viel", rest @ ..] | ["wieviel", rest @ ..] => {
                by_unit(rest).unwrap_or(Wanted::Quantity)
            }
            ["wie", "hoch" | "gross" | "lang" | "weit" | "schnell", ..] => Wanted::Quantity,
            [noun, ..] if TELEPHONES.contains(noun) => Wanted::Telephone,
            ["bis", "wann", ..] => Wanted::Deadline,
            ["wann", ..] => Wanted::Time,
            ["ab", which, noun, ..]
                if which.starts_with("welch")
                    && !["alter", "temperatur", "zeitpunkt", "datum"].contains(noun)
                    && !words[2].is_time_unit() =>
            {
                Wanted::Quantity
            }
            [which, noun, ..] if which.starts_with("welch") => match *noun {
                "jahr" | "monat" | "tag" | "datum" | "zeitraum" | "zeit" | "uhrzeit" => {
                    Wanted::Time
                }
                "alter" | "frist" => Wanted::Duration,
                "preis" => Wanted::Price,
                "temperatur" => Wanted::Temperature,
                "prozentsatz" | "menge" | "anzahl" | "abstand" => Wanted::Quantity,
                _ if ends_like(noun, &LENGTHS) => Wanted::Length,
                _ if noun.ends_with("gewicht") => Wanted::Weight,
                _ => return None,
            },
            _ => return None,
        })
    }

    fn by_unit(after_how_many: &[Word]) -> Option<Wanted> {
        let unit = after_how_many.first()?;
        Some(match &*unit.text {
            _ if after_how_many.iter().any(|it| ABOUT_MONEY.contains(&&*it.text)) => Wanted::Price,
            "wiegt" | "wiegen" => Wanted::Weight,
            "prozent" => Wanted::Percentage,
            "grad" => Wanted::Temperature,
            "mal" => Wanted::Frequency,
            _ if unit.is(Cue::Area) => Wanted::Area,
            _ if unit.is(Cue::Weight) => Wanted::Weight,
            _ if unit.is(Cue::Volume) => Wanted::Volume,
            _ if unit.is(Cue::Measure) => Wanted::Quantity,
            _ if unit.is(Cue::Length) => Wanted::Length,
            _ if unit.is_time_unit() => Wanted::Duration,
            _ => return None,
        })
    }

    pub fn is_a_time(self) -> bool {
        matches!(self, Wanted::Time | Wanted::Deadline)
    }

    pub fn is_in(self, text: &Wording) -> bool {
        match self {
            Wanted::Count => text.has_count(),
            Wanted::Quantity => text.has_amount() || text.has_duration(),
            Wanted::Price => text.has(Cue::Money) || text.has_sign(&MONEY_SIGNS),
            Wanted::Length => text.has(Cue::Length),
            Wanted::Weight => text.has(Cue::Weight) || text.has_sign(&["tonnen", "gramm"]),
            Wanted::Volume => text.has(Cue::Volume),
            Wanted::Area => text.has(Cue::Area),
            Wanted::Percentage => text.has(Cue::Share) || text.has_sign(&["%"]),
            Wanted::Temperature => text.has(Cue::Temperature) || text.has_sign(&["°"]),
            Wanted::Duration => text.has(Cue::Duration) || text.has_duration(),
            Wanted::Frequency => text.has_frequency() || text.has_duration(),
            Wanted::Time => {
                text.has(Cue::Moment)
                    || text.has_day()
                    || text.has_year_or_hour()
                    || text.has_numbered_time()
                    || text.has_duration()
                    || text.has_frequency()
            }
            Wanted::Deadline => {
                let limits = |it: &Word| {
                    it.is(Cue::Bound)
                        || it.is(Cue::Until)
                        || it.text.contains("frist")
                        || it.text.contains("termin")
                };
                text.has_duration() || (Wanted::Time.is_in(text) && text.words.iter().any(limits))
            }
            Wanted::Telephone => text.texts.iter().any(|text| {
                text.bytes().filter(u8::is_ascii_digit).count() >= SHORTEST_TELEPHONE_NUMBER
            }),
        }
    }

    /// How a refusal names what is missing.
    pub fn as_missing(self) -> &'static str {
        match self {
            Wanted::Count | Wanted::Quantity => "keine Zahl",
            Wanted::Price => "keinen Preis",
            Wanted::Telephone => "keine Telefonnummer",
            Wanted::Length => "kein Mass",
            Wanted::Area => "keine Fläche",
            Wanted::Percentage => "keinen Anteil",
            Wanted::Weight => "kein Gewicht",
            Wanted::Volume => "keine Menge",
            Wanted::Temperature => "keine Temperatur",
            Wanted::Duration => "keine Dauer",
            Wanted::Frequency => "keine Häufigkeit",
            Wanted::Time => "keinen Zeitpunkt",
            Wanted::Deadline => "keine Frist",
        }
    }
}

fn ends_like(noun: &str, endings: &[&str]) -> bool {
    endings.iter().any(|ending| noun.ends_with(ending))
}
