//! Values and records in Swiss spelling.

use senn_core::Collection;
use senn_core::collections::Field;
use senn_records::german::animal_name;
use senn_records::{Date, Decimal, Record};

const LONGEST_TEXT: usize = 400;
const MOST_WORDS_NAMED: usize = 6;

/// `text` on one line, cut if it is long.
pub fn short(text: &str) -> String {
    let mut short: String =
        text.chars().take(LONGEST_TEXT).map(|it| if it.is_control() { ' ' } else { it }).collect();
    if text.chars().nth(LONGEST_TEXT).is_some() {
        short.push('…');
    }
    short
}

/// A number with an apostrophe between its thousands.
pub fn number(number: impl ToString) -> String {
    let mut text = number.to_string();
    let first = usize::from(text.starts_with('-'));
    let mut at = text.find('.').unwrap_or(text.len());
    while at > first + 3 {
        at -= 3;
        text.insert(at, '\'');
    }
    text
}

/// A number of `field`, with its unit.
pub fn measure(field: &Field, amount: Decimal) -> String {
    let mut amount = amount.normalize();
    if field.name.ends_with("_chf") {
        amount.rescale(amount.scale().max(2));
        return format!("CHF {}", number(amount));
    }
    if field.name.ends_with("_ares") {
        return format!(
            "{} a ({} ha)",
            number(amount),
            number((amount / Decimal::ONE_HUNDRED).normalize())
        );
    }
    number(amount)
}

/// What to call a field before its value, which has the unit.
pub fn label(field: &Field) -> &'static str {
    field.label().trim_end_matches(" (a)")
}

/// What a record is called. An animal that has left says so.
pub fn name(record: &Record) -> String {
    if record.collection != Collection::Animals {
        return short(record.title());
    }
    let name = short(&animal_name(record));
    let status =
        record.text("status").and_then(|status| record.collection.field("status")?.choice(status));
    match status.filter(|_| !record.is_present()) {
        Some(status) => format!("{name}, {}", status.label()),
        None => name,
    }
}

/// An animal's name without her ear tag, unless she has none.
pub fn short_name(record: &Record) -> String {
    short(record.title())
}

/// " (8 Jahre alt)"
pub fn age(born: Date, today: Date) -> String {
    let Some(age) = born.until((jiff::Unit::Year, today)).ok().filter(|_| born <= today) else {
        return String::new();
    };
    let (count, one, many) = match (age.get_years(), age.get_months()) {
        (0, 0) => (age.get_days(), "Tag", "Tage"),
        (0, months) => (months, "Monat", "Monate"),
        (years, _) => (years.into(), "Jahr", "Jahre"),
    };
    format!(" ({count} {} alt)", if count == 1 { one } else { many })
}

/// "«Kuh», «Weide» und «Winter»", of the first few.
pub fn quoted_list(words: impl Iterator<Item = impl AsRef<str>>) -> String {
    let mut words: Vec<_> = words
        .take(MOST_WORDS_NAMED)
        .map(|it| format!("«{}»", short(it.as_ref()).replace('ß', "ss")))
        .collect();
    let last = words.pop().unwrap_or_default();
    if words.is_empty() { last } else { format!("{} und {last}", words.join(", ")) }
}
