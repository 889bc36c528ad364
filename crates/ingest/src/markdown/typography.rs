//! Putting into plain text what a format shows by type and position.

use senn_core::text::is_one_of;

const LONGEST_UNMARKED_HEADING: usize = 120;
const RAISED_DIGITS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
const LOWERED_DIGITS: [char; 10] = ['₀', '₁', '₂', '₃', '₄', '₅', '₆', '₇', '₈', '₉'];
const FRACTIONS: [(&str, char); 6] =
    [("1/2", '½'), ("1/3", '⅓'), ("2/3", '⅔'), ("1/4", '¼'), ("3/4", '¾'), ("1/8", '⅛')];
const ROMAN: [(usize, &str); 9] = [
    (100, "c"),
    (90, "xc"),
    (50, "l"),
    (40, "xl"),
    (10, "x"),
    (9, "ix"),
    (5, "v"),
    (4, "iv"),
    (1, "i"),
];

/// Appends a superscript so that it never reads as part of the word or number before it.
pub fn push_raised(text: &mut String, raised: &str) {
    let digits = raised.trim();
    let unsigned = digits.trim_start_matches(['-', '−']);
    if !unsigned.starts_with(|c: char| c.is_ascii_digit()) {
        return text.push_str(raised);
    }
    let word = &text[text.trim_end_matches(char::is_alphabetic).len()..];
    let is_ten = text.strip_suffix("10").is_some_and(|rest| !rest.ends_with(char::is_numeric));
    let is_power = matches!(word, "m" | "mm" | "cm" | "dm" | "km") && matches!(digits, "2" | "3");
    if text.trim().is_empty() {
        // The number of a paragraph or footnote.
        text.extend([digits, " "]);
    } else if is_power || unsigned != digits || is_ten {
        text.extend(raised.chars().map(raise));
    } else {
        text.extend([" [", digits, "]", &raised[raised.trim_end().len()..]]);
    }
}

fn raise(character: char) -> char {
    match character {
        '-' | '−' => '⁻',
        '+' => '⁺',
        _ => character.to_digit(10).map_or(character, |digit| RAISED_DIGITS[digit as usize]),
    }
}

/// Appends a subscript. After a superscript and a slash, it ends a fraction.
pub fn push_lowered(text: &mut String, lowered: &str) {
    let is_number = lowered.starts_with(|c: char| c.is_ascii_digit());
    match text.strip_suffix(['/', '⁄', '∕']).filter(|_| is_number).and_then(last_raised) {
        Some((start, numerator)) => {
            text.truncate(start);
            push_fraction(text, &numerator, lowered.trim_end());
            text.push_str(&lowered[lowered.trim_end().len()..]);
        }
        None if is_number && text.ends_with(char::is_numeric) => text.push_str(&index(lowered)),
        None => text.push_str(lowered),
    }
}

/// Where the number starts that [`push_raised`] appended last, and its digits.
fn last_raised(text: &str) -> Option<(usize, String)> {
    let is_digit = |character: char| character.is_ascii_digit();
    let (start, digits) = if let Some(marked) = text.strip_suffix(']') {
        let before = marked.trim_end_matches(is_digit);
        (before.strip_suffix(" [")?.len(), marked[before.len()..].to_owned())
    } else if text.ends_with(' ') {
        (0, text.trim().to_owned())
    } else {
        let start = text.trim_end_matches(RAISED_DIGITS).len();
        let plain = |raised| ('0'..='9').find(|digit| raise(*digit) == raised);
        (start, text[start..].chars().filter_map(plain).collect())
    };
    (!digits.is_empty() && digits.chars().all(is_digit)).then_some((start, digits))
}

/// Appends a fraction, apart from a whole number before it.
pub fn push_fraction(text: &mut String, numerator: &str, denominator: &str) {
    if text.ends_with(char::is_alphanumeric) {
        text.push(' ');
    }
    let fraction = format!("{}/{}", bracketed(numerator), bracketed(denominator));
    match FRACTIONS.iter().find(|(written, _)| *written == fraction) {
        Some((_, sign)) => text.push(*sign),
        None => text.extend([&fraction, " "]),
    }
}

/// A term of an equation, in brackets unless it is one word or number.
pub fn bracketed(term: &str) -> String {
    let term = term.trim();
    let is_one = term.chars().all(|c| c.is_alphanumeric() || matches!(c, '.' | ',' | '\''));
    if is_one { term.into() } else { format!("({term})") }
}

/// An exponent, as it follows its base.
pub fn power(exponent: &str) -> String {
    match exponent.trim().chars().all(|character| raise(character) != character) {
        true => exponent.trim().chars().map(raise).collect(),
        false => format!("^({})", exponent.trim()),
    }
}

/// A subscript, as it follows its base.
pub fn index(index: &str) -> String {
    let lower = |digit: char| Some(LOWERED_DIGITS[digit.to_digit(10)? as usize]);
    index
        .trim()
        .chars()
        .map(lower)
        .collect::<Option<_>>()
        .unwrap_or_else(|| format!("_({})", index.trim()))
}

/// Whether a line that only its type sets apart is a heading, and not a warning or a value.
pub fn reads_as_heading(text: &str) -> bool {
    let text = text.trim();
    let states_value =
        text.split_once(": ").is_some_and(|(_, rest)| rest.contains(char::is_numeric));
    text.chars().count() <= LONGEST_UNMARKED_HEADING
        && text.contains(char::is_alphabetic)
        && !text.starts_with(char::is_lowercase)
        && !text.ends_with(['.', '!', ',', ';', ':'])
        && !states_value
}

/// An item's number in the style of `a`, `A`, `i`, `I` or `1`.
pub fn numeral(number: usize, style: &str) -> String {
    let mut text = String::new();
    match style {
        "A" | "I" => return numeral(number, &style.to_lowercase()).to_uppercase(),
        "a" if (1..400).contains(&number) => {
            let letter = ('a'..='z').cycle().nth(number - 1).unwrap_or('a');
            text.extend(std::iter::repeat_n(letter, number.div_ceil(26)));
        }
        "i" if (1..400).contains(&number) => {
            let mut rest = number;
            for (value, letters) in ROMAN {
                text.push_str(&letters.repeat(rest / value));
                rest %= value;
            }
        }
        _ => return number.to_string(),
    }
    text
}

/// The text without `Seite 3 von 12` and its like.
pub fn without_page_number(text: &str) -> String {
    let words: Vec<&str> = text.split_whitespace().collect();
    let is_count =
        |word: &str| word.len() < 8 && word.split('/').all(|it| it.parse::<u16>().is_ok());
    let names_page = |pair: &[&str]| {
        is_one_of("seite page pagina", &pair[0].to_lowercase()) && is_count(pair[1])
    };
    let Some(start) = words.windows(2).position(names_page) else { return words.join(" ") };
    let end = match words[start + 2..] {
        [link, total, ..] if is_one_of("von of de sur di /", link) && is_count(total) => start + 4,
        _ => start + 2,
    };
    [&words[..start], &words[end..]]
        .concat()
        .join(" ")
        .trim_matches([' ', '-', '–', '|', '·'])
        .into()
}
