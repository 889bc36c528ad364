//! Comparisons with a number: "über 2 ha", "mehr als 500 Franken", "älter als acht Jahre".

use jiff::civil::Date;
use senn_core::Collection;
use senn_core::collections::Kind;
use senn_records::{Decimal, Filter};

use super::condition::Condition;
use super::cue::Cue;
use super::period::{Period, span};
use super::sense::Sense;

const NUMBERS: [&str; 12] = [
    "ein", "zwei", "drei", "vier", "funf", "sechs", "sieben", "acht", "neun", "zehn", "elf",
    "zwolf",
];

/// The comparison at the start of `words`, and how many of them it takes. `before` are the senses
/// of the word before it, which may say what is compared.
pub fn read(words: &[&str], before: &[Sense], today: Date) -> Option<(usize, Vec<Sense>)> {
    if let ["zwischen", low, "und", high, unit, ..] = words {
        return between(low, high, unit, today).map(|senses| (5, senses));
    }
    let (mut length, is_more, is_strict) = match words {
        ["mehr" | "grosser" | "hoher" | "teurer" | "alter", "als", ..] => (2, true, true),
        ["weniger" | "kleiner" | "tiefer" | "billiger" | "gunstiger" | "junger", "als", ..] => {
            (2, false, true)
        }
        ["uber", ..] => (1, true, true),
        ["unter", ..] => (1, false, true),
        ["ab" | "mindestens", ..] => (1, true, false),
        ["bis" | "hochstens" | "maximal", ..] => (1, false, false),
        _ => return None,
    };
    let is_money = |word: &str| matches!(word, "chf" | "fr" | "franken" | "stutz");
    length += usize::from(is_money(words.get(length)?));
    let typed = *words.get(length)?;
    let unit = words.get(length + 1).copied().unwrap_or_default();

    if let Some(age) = whole_number(typed).and_then(|count| span(unit, count)) {
        let born = today.checked_sub(age).ok()?;
        let period = match (is_more, is_strict) {
            (true, true) => Period::new(Date::MIN, born.yesterday().ok()?),
            (true, false) => Period::new(Date::MIN, born),
            (false, true) => Period::new(born.tomorrow().ok()?, Date::MAX),
            (false, false) => Period::new(born, Date::MAX),
        };
        let condition = period.on(Collection::Animals.field("birth_date")?);
        let is_age = matches!(words[0], "alter" | "junger");
        let cues = if is_age { Vec::new() } else { vec![Cue::Duration] };
        let sense = Sense { cues, ..Sense::requiring(Collection::Animals, condition) };
        return Some((length + 2, vec![sense]));
    }

    let digits = typed.replace(['\'', '’'], "").replace(',', ".");
    let number =
        Decimal::from_str_exact(&digits).ok().or_else(|| Some(whole_number(typed)?.into()))?;
    let compare = |collection, field, bound: Decimal, (before, after): (&str, &str)| {
        // What is strictly more is not at most.
        let is_lower = is_more != is_strict;
        let filter = Filter::range(field, is_lower.then_some(bound), (!is_lower).then_some(bound));
        let (filter, word) = match (is_strict, is_more) {
            (true, true) => (filter.negated(), "über"),
            (true, false) => (filter.negated(), "unter"),
            (false, true) => (filter, "mindestens"),
            (false, false) => (filter, "höchstens"),
        };
        let label = format!("{before}{word} {}{after}", bound.normalize());
        Sense::requiring(collection, Condition::new(field, filter, label))
    };
    let ares = match unit {
        "ha" | "hektar" | "hektare" | "hektaren" => number.checked_mul(Decimal::ONE_HUNDRED),
        "a" | "are" | "aren" => Some(number),
        _ => None,
    };
    if let Some(ares) = ares {
        return Some((
            length + 2,
            vec![compare(Collection::Places, "area_ares", ares, ("", " a"))],
        ));
    }
    // An area needs its unit: "Fläche über 2" could be ares or hectares.
    let named = before.iter().find_map(|sense| match sense.fields[..] {
        [field] if field.kind == Kind::Decimal && field.name != "area_ares" => {
            Some((sense.collection?, field))
        }
        _ => None,
    });
    if let Some((collection, field)) = named.filter(|(_, it)| !it.name.ends_with("_chf")) {
        let label = format!("{} ", field.label());
        return Some((length + 1, vec![compare(collection, field.name, number, (&label, ""))]));
    }
    let senses = vec![
        compare(Collection::Letters, "amount_chf", number, ("", " Franken")),
        compare(Collection::Listings, "price_chf", number, ("", " Franken")),
    ];
    Some((length + 1 + usize::from(is_money(unit)), senses))
}

/// Both bounds as one condition, so that a negation takes both.
fn between(low: &str, high: &str, unit: &str, today: Date) -> Option<Vec<Sense>> {
    let bound = |word, number| read(&[word, number, unit], &[], today).filter(|it| it.0 == 3);
    let bounds = bound("mindestens", low)?.1.into_iter().zip(bound("hochstens", high)?.1);
    let join = |(mut sense, other): (Sense, Sense)| {
        let (low, high) = (sense.conditions.pop()?, other.conditions.into_iter().next()?);
        let filter = Filter::All(vec![low.filter, high.filter]);
        let label = format!("{} und {}", low.label, high.label);
        Some(Sense { conditions: vec![Condition::new(low.field, filter, label)], ..sense })
    };
    bounds.map(join).collect()
}

/// A small number, in digits or as a word.
pub fn whole_number(word: &str) -> Option<i64> {
    let word = if matches!(word, "eine" | "einem" | "einer" | "einen") { "ein" } else { word };
    let spelt = NUMBERS.iter().position(|&number| number == word).map(|index| index as i64 + 1);
    spelt.or_else(|| word.parse::<u16>().ok().map(i64::from))
}
