//! Dates, numbers and text as people and spreadsheets write them.

pub mod date;
pub mod days_in_text;
pub mod number;
pub mod text;

use self::text::letters;

/// Yes or no.
pub fn boolean(text: &str) -> Option<bool> {
    if matches!(text, "✓" | "✔" | "☒" | "☑") {
        return Some(true);
    }
    match letters(text).as_str() {
        "ja" | "j" | "x" | "yes" | "y" | "true" | "wahr" | "1" => Some(true),
        "nein" | "n" | "no" | "false" | "falsch" | "0" => Some(false),
        _ => None,
    }
}

/// Whether a cell only says that it has nothing to say.
pub fn is_dash(text: &str) -> bool {
    text.chars().all(|letter| "-–—".contains(letter))
}
