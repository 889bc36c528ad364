//! The numbers and dates of a text, however they are spelt.

use jiff::civil::Date;
use senn_core::text::is_one_of;
use senn_german::calendar::{self, month_in_sentence as month};
use senn_german::{fold, numbers, units};
use senn_records::Decimal;
use unicode_normalization::UnicodeNormalization;

use super::unsupported::Unsupported;

/// A number after one of these names a place in a text, and is no quantity.
const REFERENCES: &str = "art artikel abs absatz ziff ziffer anhang";
const ARTICLES: &str = "ein eine einen einem einer eines";

#[derive(Debug, PartialEq)]
enum Figure {
    Number { digits: String, unit: Option<&'static str> },
    Date { day: Option<u32>, month: u32, year: Option<u32> },
    Weekday(i8),
}

/// Fails on the first figure of `claim` that `source` lacks.
pub fn verify(claim: &str, source: &str) -> Result<(), Unsupported> {
    let (known, claimed) = (read(source), read(claim));
    // A table may count in thousands, as in "Zellzahl (1000/ml)".
    let has_thousands = source.contains("1000");
    let in_thousands = |digits: &str| {
        Some(Figure::Number {
            digits: digits.strip_suffix("000").filter(|_| has_thousands)?.into(),
            unit: None,
        })
    };
    let is_known = |figure: &Figure| match figure {
        Figure::Number { digits, .. }
            if in_thousands(digits)
                .is_some_and(|it| known.iter().any(|(_, known)| *known == it)) =>
        {
            true
        }
        Figure::Weekday(_) => known
            .iter()
            .chain(claimed.iter().filter(|it| it.1 != *figure))
            .any(|(_, it)| it.supports(figure)),
        _ => known.iter().any(|(_, known)| known.supports(figure)),
    };
    claimed
        .iter()
        .find(|(_, figure)| !is_known(figure))
        .map_or(Ok(()), |(spelling, _)| Err(Unsupported::Figure(spelling.clone())))
}

/// The days, months and years that `text` names.
pub fn days_of(text: &str) -> String {
    let is_day = |figure: &Figure| match figure {
        Figure::Number { digits, unit } => {
            unit.is_none() && digits.len() == 4 && digits.starts_with("20")
        }
        _ => true,
    };
    read(text).into_iter().filter(|it| is_day(&it.1)).map(|it| it.0).collect::<Vec<_>>().join("; ")
}

impl Figure {
    /// A claim may say less than its source, but nothing else. A table's numbers have no unit.
    fn supports(&self, claimed: &Self) -> bool {
        match (self, claimed) {
            (Self::Number { digits, unit }, Self::Number { digits: said, unit: said_unit }) => {
                let is_same_unit = unit == said_unit || unit.is_none() || said_unit.is_none();
                let is_in_hectares = (*unit, *said_unit) == (Some("a"), Some("ha"))
                    && said.parse::<Decimal>().is_ok_and(|it| {
                        rounds_to(digits, &(it * Decimal::ONE_HUNDRED).normalize().to_string())
                    });
                (is_same_unit && rounds_to(digits, said)) || is_in_hectares
            }
            (Self::Number { .. }, Self::Date { .. }) => {
                self.as_day().is_some_and(|day| day.supports(claimed))
            }
            (Self::Weekday(known), Self::Weekday(said)) => known == said,
            (Self::Date { day: Some(day), month, year: Some(year) }, Self::Weekday(said)) => {
                Date::new(*year as i16, *month as i8, *day as i8)
                    .is_ok_and(|it| it.weekday().to_monday_zero_offset() == *said)
            }
            (Self::Date { .. }, Self::Number { unit: None, .. })
                if claimed.as_day().is_some_and(|day| self.supports(&day)) =>
            {
                true
            }
            (Self::Date { day: Some(day), month, year: None }, Self::Number { digits, .. }) => {
                [format!("{day}.{month}"), plain(&format!("{day}.{month:02}"))].contains(digits)
            }
            (Self::Date { year, .. }, Self::Number { digits, unit: None }) => {
                year.is_some_and(|year| year.to_string() == *digits)
            }
            (Self::Date { day, month, year }, Self::Date { day: on, month: of, year: during }) => {
                // A note seldom gives the year, which its reader knows.
                month == of
                    && (on.is_none() || on == day)
                    && (during.is_none() || during == year || year.is_none())
            }
            _ => false,
        }
    }
}

impl Figure {
    /// "5.1" may be a day.
    fn as_day(&self) -> Option<Self> {
        let Self::Number { digits, unit: None } = self else { return None };
        let (day, month) = digits.split_once('.')?;
        Some(Self::Date { day: Some(day.parse().ok()?), month: month.parse().ok()?, year: None })
    }
}

/// Whether `said` is `known`, or that with fewer decimals. A small figure keeps two digits.
fn rounds_to(known: &str, said: &str) -> bool {
    let (Ok(exact), Ok(rounded)) = (known.parse::<Decimal>(), said.parse::<Decimal>()) else {
        return known == said;
    };
    let has_fewer =
        rounded.scale() < exact.scale() && exact.scale() != 3 && rounded.mantissa() >= 10;
    known == said
        || (exact.scale() == 3 && known.replace('.', "") == said)
        || ((has_fewer || (exact.scale() == 3 && rounded.scale() > 0 && rounded.scale() < 3))
            && (exact - rounded).abs() * Decimal::TWO <= Decimal::new(1, rounded.scale()))
}

fn read(text: &str) -> Vec<(String, Figure)> {
    let text = text.nfkc().collect::<String>();
    let folded: Vec<_> = tokens(&text)
        .into_iter()
        .map(|it| if it.starts_with(char::is_alphabetic) { fold(it) } else { it.into() })
        .collect();
    let tokens: Vec<_> = folded.iter().map(String::as_str).collect();
    let (mut figures, mut at) = (Vec::new(), 0);
    while at < tokens.len() {
        let before = at.checked_sub(1).map(|before| tokens[before]);
        let weekday = || Some((1, Figure::Weekday(calendar::weekday(tokens[at])?)));
        let found = date(&tokens[at..]).or_else(weekday).or_else(|| number(before, &tokens[at..]));
        let length = found.as_ref().map_or(1, |(length, _)| *length);
        figures.extend(found.map(|(_, figure)| (tokens[at..at + length].join(" "), figure)));
        at += length;
    }
    figures
}

/// Words, runs of digits with the marks between them, and the marks that set figures apart.
fn tokens(text: &str) -> Vec<&str> {
    let (mut tokens, mut rest) = (Vec::new(), text);
    let starts = |letter: char| letter.is_alphanumeric() || "%°|,;:\n".contains(letter);
    while let Some(start) = rest.find(starts) {
        rest = &rest[start..];
        let length = match rest.chars().next() {
            Some(first) if first.is_ascii_digit() => digits_length(rest),
            Some(first) if !first.is_alphanumeric() => first.len_utf8(),
            _ => rest.find(|letter: char| !letter.is_alphanumeric()).unwrap_or(rest.len()),
        };
        tokens.push(&rest[..length]);
        rest = &rest[length..];
    }
    tokens
}

fn digits_length(text: &str) -> usize {
    let digits_at = |at: usize| text[at..].bytes().take_while(u8::is_ascii_digit).count();
    let (first, mut end) = (digits_at(0), digits_at(0));
    while let Some(mark) = text[end..].chars().next() {
        let next = digits_at(end + mark.len_utf8());
        let joins = match mark {
            '.' | ',' | '\'' | '’' | '/' | '⁄' | ':' => next > 0,
            '-' => first == 4 && next == 2,
            // Thousands, as in 10 000, and the groups of a telephone number.
            ' ' if text[..end].contains(['.', ',', '-']) => false,
            ' ' => (first <= 3 && next == 3) || (next == 2 && text[..end].contains(' ')),
            _ => false,
        };
        if !joins {
            break;
        }
        end += mark.len_utf8() + next;
    }
    // The last dot of "5.1." is kept, as it tells a day from a number.
    end += usize::from(
        text[..end].matches('.').count() == 1 && end <= 5 && text[end..].starts_with('.'),
    );
    end
}

/// The date that `tokens` start with, and how many of them it takes.
fn date(tokens: &[&str]) -> Option<(usize, Figure)> {
    let first = *tokens.first()?;
    let parts: Option<Vec<u32>> = first.split(['.', '/', '-']).map(|it| it.parse().ok()).collect();
    if let Some(&[left, month @ 1..=12, right]) = parts.as_deref() {
        let (day, year) = if left > 31 { (right, left) } else { (left, right) };
        let year = if year < 100 { 2000 + year } else { year };
        return Some((1, Figure::Date { day: Some(day), month, year: Some(year) }));
    }
    if let Some((day, month)) = first.strip_suffix('.').and_then(|it| it.split_once('.'))
        && let (Ok(day @ 1..=31), Ok(month @ 1..=12)) = (day.parse(), month.parse())
    {
        return Some((1, Figure::Date { day: Some(day), month, year: None }));
    }
    if let Some(&[year @ 1990..2100, month @ 1..=12]) = parts.as_deref() {
        return Some((1, Figure::Date { day: None, month, year: Some(year) }));
    }
    let day = first.parse().ok().or_else(|| numbers::read(first)?.0.parse().ok());
    let day = day.filter(|day| (1..=31).contains(day));
    let month_at = usize::from(day.is_some());
    let month = month(tokens.get(month_at)?)?.unsigned_abs().into();
    let year = tokens.get(month_at + 1).and_then(|year| year.parse().ok());
    let year = year.filter(|year| (1000..3000).contains(year));
    Some((month_at + 1 + usize::from(year.is_some()), Figure::Date { day, month, year }))
}

fn number(before: Option<&str>, tokens: &[&str]) -> Option<(usize, Figure)> {
    let first = *tokens.first()?;
    let unit = tokens.get(1).and_then(|word| units::unit(word).filter(|it| *it != "stuck"));
    let (digits, built_in) = if first.starts_with(char::is_numeric) {
        (plain(first), None)
    } else if is_one_of(ARTICLES, first) {
        unit.filter(|it| *it != "mal").map(|_| ("1".into(), None))?
    } else {
        // "Erste", as in "die erste Besamung", is not taken for the figure 1.
        numbers::read(first).filter(|_| !first.starts_with("erst"))?
    };
    let reference = before.filter(|word| is_one_of(REFERENCES, word)).map(|_| "reference");
    Some((1, Figure::Number { digits, unit: reference.or(built_in).or(unit) }))
}

/// One spelling for `1'250.50` and `1 250,5`. `1.000` keeps its zeros: it may be a thousand.
fn plain(number: &str) -> String {
    let number = number
        .trim_end_matches('.')
        .replace(['\'', '’', ' '], "")
        .replace(',', ".")
        .replace('⁄', "/");
    match number.split('.').collect::<Vec<_>>()[..] {
        [whole, decimals] if decimals.len() != 3 => {
            format!("{whole}.{}", decimals.trim_end_matches('0')).trim_end_matches('.').into()
        }
        // An ear tag.
        [_, _, _, _, ..] => number.replace('.', ""),
        _ => number,
    }
}
