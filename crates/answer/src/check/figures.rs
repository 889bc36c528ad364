//! The numbers and dates of a text, however they are spelt.

use senn_core::text::fold;
use senn_records::german::month;
use unicode_normalization::UnicodeNormalization;

use super::{Unsupported, is_one_of, number_words};

/// Each unit's spellings, separated by commas. The first is its name.
const UNITS: &str = "mal,x fach minute,minuten,min stunde,stunden,std,h tag,tage,tagen,tages \
    woche,wochen monat,monate,monaten,monats jahr,jahre,jahren,jahres %,prozent grad,° \
    mm,millimeter cm,zentimeter m,meter,metern km,kilometer m2,quadratmeter,quadratmetern \
    m3,kubikmeter a,are,aren ha,hektar,hektare,hektaren ml,milliliter dl,deziliter l,liter,litern \
    mg,milligramm g,gramm kg,kilo,kilogramm dt,dezitonnen t,tonne,tonnen \
    franken,fr,chf rappen,rp euro,eur";
/// A number after one of these names a place in a text, and is no quantity.
const REFERENCES: &str = "art artikel abs absatz ziff ziffer anhang";
const ARTICLES: &str = "ein eine einen einem einer eines";

#[derive(Debug, PartialEq)]
enum Figure {
    Number { digits: String, unit: Option<&'static str> },
    Date { day: Option<u32>, month: u32, year: Option<u32> },
}

/// Fails on the first figure of `claim` that `source` lacks.
pub fn verify(claim: &str, source: &str) -> Result<(), Unsupported> {
    let known = read(source);
    let is_known = |figure: &Figure| known.iter().any(|(_, known)| known.supports(figure));
    match read(claim).into_iter().find(|(_, figure)| !is_known(figure)) {
        Some((spelling, _)) => Err(Unsupported::Figure(spelling)),
        None => Ok(()),
    }
}

/// Whether `text` names a day or a month.
pub fn has_date(text: &str) -> bool {
    read(text).iter().any(|(_, figure)| matches!(figure, Figure::Date { .. }))
}

/// Whether a word is checked as part of a figure, in whatever spelling.
pub fn is_part_of_figure(word: &str) -> bool {
    let word = fold(word);
    word.starts_with(|first: char| first.is_ascii_digit())
        || month(&word).is_some()
        || number_words::read(&word).is_some()
}

/// The spellings of the unit that a word names.
pub fn unit_spellings(word: &str) -> Option<impl Iterator<Item = &'static str> + use<>> {
    let mut units = UNITS.split_whitespace().map(|unit| unit.split(','));
    units.find(|spellings| spellings.clone().any(|spelling| spelling == word))
}

impl Figure {
    /// A claim may say less than its source, but nothing else. A table's numbers have no unit.
    fn supports(&self, claimed: &Self) -> bool {
        match (self, claimed) {
            (Self::Number { digits, unit }, Self::Number { digits: said, unit: said_unit }) => {
                digits == said && (unit == said_unit || unit.is_none() || said_unit.is_none())
            }
            (Self::Date { year, .. }, Self::Number { digits, unit: None }) => {
                year.is_some_and(|year| year.to_string() == *digits)
            }
            (Self::Date { day, month, year }, Self::Date { day: on, month: of, year: during }) => {
                month == of && (on.is_none() || on == day) && (during.is_none() || during == year)
            }
            _ => false,
        }
    }
}

fn read(text: &str) -> Vec<(String, Figure)> {
    let text = fold(&text.nfkc().collect::<String>());
    let tokens = tokens(&text);
    let (mut figures, mut at) = (Vec::new(), 0);
    while at < tokens.len() {
        let before = at.checked_sub(1).map(|before| tokens[before]);
        let found = date(&tokens[at..]).or_else(|| number(before, &tokens[at..]));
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
    let day = first.parse().ok().or_else(|| number_words::read(first)?.0.parse().ok());
    let day = day.filter(|day| (1..=31).contains(day));
    let month_at = usize::from(day.is_some());
    let month = month(tokens.get(month_at)?)?.unsigned_abs().into();
    let year = tokens.get(month_at + 1).and_then(|year| year.parse().ok());
    let year = year.filter(|year| (1000..3000).contains(year));
    Some((month_at + 1 + usize::from(year.is_some()), Figure::Date { day, month, year }))
}

fn number(before: Option<&str>, tokens: &[&str]) -> Option<(usize, Figure)> {
    let first = *tokens.first()?;
    let unit = tokens.get(1).and_then(|word| unit_spellings(word)?.next());
    let (digits, built_in) = if first.starts_with(char::is_numeric) {
        (plain(first), None)
    } else if is_one_of(ARTICLES, first) {
        unit.map(|_| ("1".into(), None))?
    } else {
        number_words::read(first)?
    };
    let reference = before.filter(|word| is_one_of(REFERENCES, word)).map(|_| "reference");
    Some((1, Figure::Number { digits, unit: reference.or(built_in).or(unit) }))
}

/// One spelling for `1'250.50` and `1 250,5`. `1.000` keeps its zeros: it may be a thousand.
fn plain(number: &str) -> String {
    let number = number.replace(['\'', '’', ' '], "").replace(',', ".").replace('⁄', "/");
    match number.split('.').collect::<Vec<_>>()[..] {
        [whole, decimals] if decimals.len() != 3 => {
            format!("{whole}.{}", decimals.trim_end_matches('0')).trim_end_matches('.').into()
        }
        // An ear tag.
        [_, _, _, _, ..] => number.replace('.', ""),
        _ => number,
    }
}
