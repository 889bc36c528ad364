//! Swiss ear tags, however they are spaced.

use senn_core::text::plain;

/// The tag in lower case, without spaces and dots.
pub fn compact(tag: &str) -> String {
    let mut compact = plain(tag);
    compact.retain(|letter| letter != '.' && !letter.is_whitespace());
    compact
}

/// Whether a [`compact`] tag has the form for cattle, `CH 120.1234.5678.9`.
pub fn is_cattle(compact: &str) -> bool {
    digits(compact).is_some_and(|digits| digits.len() == 12 && digits.starts_with("120"))
}

/// Whether a [`compact`] tag has the form for cattle, or for sheep and goats.
pub fn is_well_formed(compact: &str) -> bool {
    is_cattle(compact) || digits(compact).is_some_and(|digits| digits.len() == 8)
}

/// Whether `text` is a whole Swiss tag. That of cattle may lack its `CH`.
pub fn is_whole(text: &str) -> bool {
    let compact = compact(text);
    is_well_formed(&compact) || is_cattle(&format!("ch{}", compact.trim_start_matches("756")))
}

/// The four digits that are printed large on a [`compact`] cattle tag.
pub fn short_number(compact: &str) -> Option<&str> {
    compact.get(9..13).filter(|_| is_cattle(compact))
}

fn digits(compact: &str) -> Option<&str> {
    compact.strip_prefix("ch").filter(|digits| digits.bytes().all(|byte| byte.is_ascii_digit()))
}
