//! Dates as people and spreadsheets write them.

use jiff::civil::{Date, date};
use jiff::{Timestamp, ToSpan};
use senn_core::Time;
use senn_core::text::fold;
use senn_german::calendar;
use serde::{Deserialize, Serialize};

use super::text::is_digits;

const YEARS: std::ops::RangeInclusive<i16> = 1900..=2199;
/// 1954 to 2091, so that no year and no number of days is taken for a date.
const SERIALS: std::ops::Range<f64> = 20_000.0..70_000.0;
const SERIAL_ZERO: Date = date(1899, 12, 30);
const SERIAL_ZERO_OF_1904: Date = date(1904, 1, 1);

const WEEKDAYS: &str = "montag dienstag mittwoch donnerstag freitag samstag sonntag \
                        monday tuesday wednesday thursday friday saturday sunday";

/// What a text may mean.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Written {
    /// It can mean only this.
    Sure(Date),
    /// A spreadsheet's count of days.
    Serial(Date),
    /// Like 03/04/2026. At least one of the two is a date.
    Slashed {
        /// If the day comes first.
        day_first: Option<Date>,
        /// If the month does.
        month_first: Option<Date>,
    },
}

/// Which orders the file's dates with slashes leave no doubt of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Orders {
    day_first: bool,
    month_first: bool,
}

impl Orders {
    /// What both have learnt.
    pub(crate) fn with(self, other: Self) -> Self {
        let day_first = self.day_first || other.day_first;
        Self { day_first, month_first: self.month_first || other.month_first }
    }

    pub(crate) fn learn(&mut self, written: Written) {
        if let Written::Slashed { day_first, month_first } = written {
            self.day_first |= month_first.is_none();
            self.month_first |= day_first.is_none();
        }
    }

    /// The date, unless it could be either of two.
    pub fn settle(self, written: Written) -> Option<Date> {
        match written {
            Written::Sure(date) | Written::Serial(date) => Some(date),
            Written::Slashed { day_first: only, month_first: None }
            | Written::Slashed { day_first: None, month_first: only } => only,
            Written::Slashed { day_first, month_first } if day_first == month_first => day_first,
            Written::Slashed { .. } if self.day_first == self.month_first => None,
            Written::Slashed { day_first, .. } if self.day_first => day_first,
            Written::Slashed { month_first, .. } => month_first,
        }
    }
}

/// Whether a farm could mean it.
pub fn is_plausible(date: &Date) -> bool {
    YEARS.contains(&date.year())
}

/// What `text` may mean, if it is one whole date.
pub fn parse(text: &str) -> Option<Written> {
    parse_counting_from(text, false)
}

pub(crate) fn parse_counting_from(text: &str, is_from_1904: bool) -> Option<Written> {
    if text.len() == "2026-03-31".len()
        && let Ok(date) = text.parse()
    {
        return Some(date).filter(is_plausible).map(Written::Sure);
    }
    if let Ok(days) = text.replace('\'', "").parse::<f64>()
        && SERIALS.contains(&days)
    {
        let zero = if is_from_1904 { SERIAL_ZERO_OF_1904 } else { SERIAL_ZERO };
        return zero.checked_add((days as i64).days()).ok().map(Written::Serial);
    }
    if text.len() == 8 && is_digits(text) {
        return civil(&text[..4], text[4..6].parse().ok(), &text[6..]).map(Written::Sure);
    }
    if text.contains(':')
        && let Ok(moment) = text.parse::<Timestamp>()
    {
        return Some(Time::from(moment).date_in_zurich()).filter(is_plausible).map(Written::Sure);
    }

    let folded = fold(text);
    let text = without_time(&folded);
    let mut parts: Vec<_> =
        text.split(['.', '/', '-', ',', ' ']).filter(|p| !p.is_empty()).collect();
    if parts.len() == 4
        && parts[0].len() >= 2
        && WEEKDAYS.split(' ').any(|day| day.starts_with(parts[0]))
    {
        parts.remove(0);
    }
    let [first, second, third] = parts[..] else { return None };
    let number = |part: &str| part.parse().ok().filter(|_| part.len() <= 2);
    let sure = match (calendar::month(first), calendar::month(second)) {
        (Some(month), _) => civil(third, Some(month), second),
        (_, month) if first.len() == 4 => civil(first, month.or(number(second)), third),
        (_, Some(month)) => civil(third, Some(month), first),
        // 26-03-31 could also have its year first.
        _ if text.contains('-') && third.len() != 4 => None,
        _ if text.contains(['/', '-']) => {
            let day_first = civil(third, number(second), first);
            let month_first = civil(third, number(first), second);
            return day_first.or(month_first).map(|_| Written::Slashed { day_first, month_first });
        }
        _ => civil(third, number(second), first),
    };
    sure.map(Written::Sure)
}

/// Cuts off a time of day, unless another date follows it.
fn without_time(text: &str) -> &str {
    let Some((before, after)) = text.split_once(':') else { return text };
    let after = ["uhr", "am", "pm"].iter().fold(after, |rest, word| rest.trim_end_matches(word));
    let is_time = after.trim().chars().all(|c| c.is_ascii_digit() || c == ':' || c == '.');
    let day = before.trim_end_matches(|c: char| c.is_ascii_digit()).strip_suffix([' ', 't']);
    day.filter(|_| is_time).unwrap_or(text)
}

fn civil(year: &str, month: Option<i8>, day: &str) -> Option<Date> {
    let year = match (year.len(), year.parse::<i16>().ok().filter(|_| is_digits(year))?) {
        (4, year) => year,
        (2, year @ ..70) => 2000 + year,
        (2, year) => 1900 + year,
        _ => return None,
    };
    let day = day.parse().ok().filter(|_| is_digits(day) && day.len() <= 2)?;
    Date::new(year, month?, day).ok().filter(is_plausible)
}
