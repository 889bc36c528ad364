//! Words as questions spell them, and days and animals as answers write them.

use jiff::civil::Date;
use senn_core::text::plain;

use crate::Record;

/// The names of each month, in their common [`spelling`].
const MONTHS: [&str; 12] = [
    "januar jan janner",
    "februar feb febr",
    "marz mar mrz",
    "april apr",
    "mai",
    "juni jun",
    "juli jul",
    "august aug",
    "september sept sep",
    "oktober okt",
    "november nov",
    "dezember dez",
];

/// The number of the month that `word` names.
pub fn month(word: &str) -> Option<i8> {
    let word = spelling(word);
    (1..).zip(MONTHS).find(|(_, names)| names.split(' ').any(|it| it == word)).map(|it| it.0)
}

/// A day, like 31.03.2026.
pub fn day(date: Date) -> String {
    date.strftime("%d.%m.%Y").to_string()
}

/// An animal's name and ear tag, since names repeat.
pub fn animal_name(animal: &Record) -> String {
    match (animal.text("name"), animal.text("ear_tag")) {
        (Some(name), Some(tag)) => format!("{name} ({tag})"),
        _ => animal.title().into(),
    }
}

/// One spelling for `Kühe`, `kuehe` and `kuhe`.
pub fn spelling(word: &str) -> String {
    let mut spelt = String::with_capacity(word.len());
    for letter in plain(word).chars() {
        if letter != 'e' || !spelt.ends_with(['a', 'o', 'u']) {
            spelt.push(if letter == '²' { '2' } else { letter });
        }
    }
    spelt
}

/// A word in its common [`spelling`] without the ending of a plural.
pub fn stem(word: &str) -> &str {
    const SHORTEST: usize = 4;
    let stems =
        ["ern", "en", "er", "e", "n", "s"].into_iter().filter_map(|it| word.strip_suffix(it));
    stems.into_iter().find(|stem| stem.len() >= SHORTEST).unwrap_or(word)
}

/// The words of `text`. A date or a number is one word, and its unit another.
pub fn words(text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    let mut rest = text.trim_start_matches(|letter: char| !letter.is_alphanumeric());
    while !rest.is_empty() {
        let (word, after) = rest.split_at(word_length(rest));
        words.push(word);
        rest = after.trim_start_matches(|letter: char| !letter.is_alphanumeric());
    }
    words
}

fn word_length(text: &str) -> usize {
    const COMBINING_DIAERESIS: char = '\u{308}';
    let is_number = |text: &str| text.starts_with(|letter: char| letter.is_ascii_digit());
    let mut has_dot = false;
    let ends_word = |&(at, letter): &(usize, char)| match letter {
        '0'..='9' => text[..at].eq_ignore_ascii_case("ch"),
        _ if !is_number(text) => !letter.is_alphanumeric() && letter != COMBINING_DIAERESIS,
        // A dash joins the parts of an ISO date, but parts two Swiss ones.
        '-' if has_dot => true,
        '.' | ',' | '\'' | '’' | '-' => {
            has_dot |= letter == '.';
            !is_number(&text[at + letter.len_utf8()..])
        }
        _ => true,
    };
    text.char_indices().find(ends_word).map_or(text.len(), |(at, _)| at)
}
