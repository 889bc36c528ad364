//! The days that a sentence or a name mentions: "28.–30.12.", "am 3. Januar", "Bestand_20261230".

use jiff::ToSpan;
use jiff::civil::Date;
use senn_core::text::fold;
use senn_german::calendar;

use super::date::{self, Written};
use super::text::is_digits;

/// A day, perhaps without its year.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Day {
    month: i8,
    day: i8,
    year: Option<i16>,
}

impl Day {
    /// The date, if the year is given.
    pub fn date(self) -> Option<Date> {
        self.in_year(self.year?)
    }

    /// The date, in `year` unless another is given.
    pub fn in_year(self, year: i16) -> Option<Date> {
        Date::new(self.year.unwrap_or(year), self.month, self.day).ok()
    }

    /// The date that lies closest to `anchor`.
    pub fn nearest(self, anchor: Date) -> Option<Date> {
        let years = anchor.year() - 1..=anchor.year() + 1;
        years
            .filter_map(|year| self.in_year(year))
            .min_by_key(|day| (*day - anchor).get_days().abs())
    }

    /// The first such date that is not long before `earlier`, as in a list that runs forwards.
    pub fn following(self, earlier: Date) -> Option<Date> {
        let least = earlier.saturating_sub(2.months());
        let mut dates = (least.year()..=least.year() + 1).filter_map(|year| self.in_year(year));
        dates.find(|day| *day >= least || self.year.is_some())
    }

    fn of(date: Date) -> Self {
        Self { month: date.month(), day: date.day(), year: Some(date.year()) }
    }

    fn new(day: &str, month: i8, year: Option<i16>) -> Option<Self> {
        let day = Self { month, day: day.parse().ok().filter(|_| day.len() <= 2)?, year };
        const LEAP_YEAR: i16 = 2024;
        day.in_year(LEAP_YEAR).map(|_| day)
    }
}

/// The days in `text`, in their order. A number such as "39.1" or "1.5 ml" is none.
pub fn days_in(text: &str) -> Vec<Day> {
    if !text.contains(|letter: char| letter.is_ascii_digit()) {
        return Vec::new();
    }
    let text = fold(text);
    let tokens = tokens(&text);
    let read = |(at, token): (usize, &&str)| {
        if let Some(day) = numeric(token) {
            return Some(day);
        }
        let month = calendar::month(tokens.get(at + 1)?.trim_end_matches('.'))?;
        let year = tokens.get(at + 2).and_then(|year| year_of(year.trim_end_matches('.')));
        Day::new(token.trim_end_matches('.'), month, year)
    };
    tokens.iter().enumerate().filter_map(read).collect()
}

/// The one day that is all of `text`, such as "28.12." or "3. Jan".
pub fn only_day(text: &str) -> Option<Day> {
    let folded = fold(text);
    let tokens = tokens(&folded);
    let is_whole = match tokens[..] {
        [only] => only.len() == folded.len(),
        [_, month] => calendar::month(month.trim_end_matches('.')).is_some(),
        _ => false,
    };
    is_whole.then(|| days_in(text).pop()).flatten()
}

/// The years that `text` names.
pub fn years_in(text: &str) -> impl Iterator<Item = i16> {
    text.split(|letter: char| !letter.is_ascii_digit()).filter_map(year_of)
}

fn year_of(digits: &str) -> Option<i16> {
    digits.parse().ok().filter(|year| (1990..2100).contains(year))
}

/// Words, and runs of digits with their dots. A dash stays only within an ISO date.
fn tokens(text: &str) -> Vec<&str> {
    let (mut tokens, mut rest) = (Vec::new(), text);
    while let Some(start) = rest.find(char::is_alphanumeric) {
        rest = &rest[start..];
        let is_number = rest.starts_with(|letter: char| letter.is_ascii_digit());
        let belongs = |letter: char| {
            letter == '.'
                || if is_number { letter.is_ascii_digit() } else { letter.is_alphabetic() }
        };
        let iso = rest.get(.."2026-03-31".len()).filter(|start| start.parse::<Date>().is_ok());
        let length = iso.map(str::len).or(rest.find(|letter| !belongs(letter)));
        let length = length.unwrap_or(rest.len()).max(rest.ceil_char_boundary(1));
        tokens.push(&rest[..length]);
        rest = &rest[length..];
    }
    tokens
}

fn numeric(token: &str) -> Option<Day> {
    let bare = token.trim_end_matches('.');
    match bare.split('.').collect::<Vec<_>>()[..] {
        [day, month] if bare != token && month.len() <= 2 => {
            Day::new(day, month.parse().ok()?, None)
        }
        [_, _] => None,
        // Five digits would be a spreadsheet's count of days, which no sentence has.
        [digits] if is_digits(digits) && digits.len() != "20260331".len() => None,
        _ => match date::parse(bare)? {
            Written::Sure(date) => Some(Day::of(date)),
            _ => None,
        },
    }
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::days_in;

    #[test]
    fn days_are_found_in_sentences_and_names_and_figures_are_not() {
        let near = |text| {
            let days = days_in(text).into_iter().filter_map(|day| day.nearest(date(2027, 1, 2)));
            days.map(|day| day.to_string()).collect::<Vec<_>>().join(" ")
        };
        assert_eq!(near("28.12.-3.1., dann am 5. Januar"), "2026-12-28 2027-01-03 2027-01-05");
        assert_eq!(near("Bestand_20261230.csv vom 2025-03-01"), "2026-12-30 2025-03-01");
        assert_eq!(near("Besuch 10.12.26.docx, 11. März 2025"), "2026-12-10 2025-03-11");
        assert_eq!(near("39.1 °C, 1.5 ml, CH 120.1234.5678.9, 31.2., Nr. 46112"), "");
    }
}
