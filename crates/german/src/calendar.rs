//! The names of months and days.

use jiff::civil::Date;

use crate::{fold, is_one_of};

/// From January on.
pub const MONTHS: [&str; 12] = [
    "Januar",
    "Februar",
    "März",
    "April",
    "Mai",
    "Juni",
    "Juli",
    "August",
    "September",
    "Oktober",
    "November",
    "Dezember",
];
/// Folded: their names in Austria, French, Italian and English.
const OTHER_NAMES: [&str; 12] = [
    "janner janvier gennaio january",
    "fevrier febbraio february",
    "mrz mars marzo march",
    "avril aprile",
    "maggio may",
    "juin giugno june",
    "juillet luglio july",
    "aout agosto",
    "septembre settembre",
    "octobre ottobre october",
    "novembre",
    "decembre dicembre december",
];
/// Folded, from Monday on, also in dialect, French and Italian.
const WEEKDAYS: [&str; 7] = [
    "montag mantig mentig lundi lunedi",
    "dienstag zischtig zistig ziischtig mardi martedi",
    "mittwoch mittwuch mercredi mercoledi",
    "donnerstag dunschtig donschtig donnschtig dunnschtig jeudi giovedi",
    "freitag fritig friitig vendredi venerdi",
    "samstag samschtig samstig samedi sabato",
    "sonntag sunntig suntig dimanche domenica",
];

/// The month that a word names, or abbreviates with three letters or more.
pub fn month(word: &str) -> Option<i8> {
    const GERMAN: [&str; 12] = [
        "januar",
        "februar",
        "marz",
        "april",
        "mai",
        "juni",
        "juli",
        "august",
        "september",
        "oktober",
        "november",
        "dezember",
    ];
    let word = Some(word).filter(|it| (3..=10).contains(&it.len())).map(fold)?;
    let starts = |at: &usize| {
        word.len() >= 3
            && OTHER_NAMES[*at].split(' ').chain([GERMAN[*at]]).any(|it| it.starts_with(&word))
    };
    let mut named = (0..MONTHS.len()).filter(starts);
    named.next().filter(|_| named.next().is_none()).map(|at| at as i8 + 1)
}

/// The month that a word of a German sentence is: "Marc" and "Janv" are none.
pub fn month_in_sentence(word: &str) -> Option<i8> {
    let (month, word) = (month(word)?, fold(word));
    let name = fold(MONTHS[month as usize - 1]);
    (name == word || (name.starts_with(&word) && word.len() <= 4) || word == "mrz").then_some(month)
}

/// The days from Monday to the one that a folded word names.
pub fn weekday(folded: &str) -> Option<i8> {
    (0..).zip(WEEKDAYS).find(|(_, names)| is_one_of(names, folded)).map(|it| it.0)
}

/// A day, like 31.03.2026.
pub fn day(date: Date) -> String {
    date.strftime("%d.%m.%Y").to_string()
}
