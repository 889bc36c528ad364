//! Long numbers, such as ear tags and phone numbers, which everyone spaces in their own way.

use std::ops::{Range, RangeInclusive};

use senn_core::text::digits;

use senn_german::for_each_term;

/// Fewer digits are a date or an amount.
const DIGITS: RangeInclusive<usize> = 10..=15;
const COUNTRY_LETTERS: usize = 2;

/// Where `text` has such a number, with its country's letters, and its bare digits.
pub(crate) fn codes(text: &str) -> impl Iterator<Item = (Range<usize>, String)> {
    let (bytes, mut end) = (text.as_bytes(), 0);
    std::iter::from_fn(move || {
        loop {
            let start = end + bytes[end..].iter().position(u8::is_ascii_digit)?;
            let mut count = 0;
            end = start;
            while let [b'0'..=b'9', ..] | [b' ' | b'.' | b'-' | b'/', b'0'..=b'9', ..] =
                &bytes[end..]
            {
                count += usize::from(bytes[end].is_ascii_digit());
                end += 1;
            }
            if DIGITS.contains(&count) {
                let before = text[..start].strip_suffix(' ').unwrap_or(&text[..start]);
                let lead = before.trim_end_matches(|it: char| it.is_ascii_alphabetic());
                let is_country = before.len() - lead.len() == COUNTRY_LETTERS
                    && (before.len() == start || before.ends_with("CH"));
                let start = if is_country {
                    lead.len()
                } else {
                    start - usize::from(text[..start].ends_with('+'))
                };
                return Some((start..end, digits(&text[start..end])));
            }
        }
    })
}

/// Visits the terms of a passage's text, and then each long number once more, bare.
pub(crate) fn for_each_term_and_code(text: &str, mut visit: impl FnMut(&str)) {
    for_each_term(text, &mut visit);
    codes(text)
        .filter(|(range, digits)| text[range.clone()] != *digits)
        .for_each(|(_, digits)| visit(&digits));
}
