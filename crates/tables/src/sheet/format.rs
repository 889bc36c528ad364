//! A workbook's value, as its number format shows it.

use senn_german::calendar::MONTHS;
use std::collections::HashMap;

use calamine::{Data, ExcelDateTime};
use jiff::civil::Date;
use ssfmt::{DateSystem, FormatOptions, Locale, NumberFormat};

use crate::Cell;
use crate::values::number::{Marks, Written};

/// Stands between thousands and is then removed, as a comma there would read as a decimal mark.
const THOUSANDS: char = '\u{1}';
/// A day count past the year 9999. Values from here on are no dates.
const AFTER_9999: f64 = 3_000_000.0;

/// Shows values, and parses each format once.
pub struct Formats {
    options: FormatOptions,
    parsed: HashMap<String, Option<NumberFormat>>,
}

impl Formats {
    pub fn new(counts_from_1904: bool) -> Self {
        let locale = Locale {
            thousands_separator: THOUSANDS,
            month_names_short: MONTHS,
            month_names_full: MONTHS,
            ..Locale::default()
        };
        let date_system =
            if counts_from_1904 { DateSystem::Date1904 } else { DateSystem::Date1900 };
        Self { options: FormatOptions { date_system, locale }, parsed: HashMap::new() }
    }

    /// The cell that has `value` and the format `code`, unless it is blank.
    pub fn cell(&mut self, value: Data, code: &str) -> Option<Cell> {
        let text = match value {
            Data::Empty => return None,
            Data::Int(number) => return Some(self.number(number as f64, code)),
            Data::Float(number) => return Some(self.number(number, code)),
            Data::DateTime(moment) => return Some(self.moment(moment, code)),
            Data::Error(error) => return Some(Cell::Error(error.to_string())),
            Data::Bool(truth) => if truth { "ja" } else { "nein" }.into(),
            Data::DateTimeIso(text)
                if let Ok(day) = text.trim_end_matches("T00:00:00").parse()
                    && text.len() <= 10 =>
            {
                return Some(Cell::Date(day));
            }
            Data::String(text) | Data::DateTimeIso(text) | Data::DurationIso(text) => text,
        };
        (!text.trim().is_empty()).then_some(Cell::Text(text))
    }

    fn number(&mut self, number: f64, code: &str) -> Cell {
        let digits = plain(number);
        let Some(shown) = self.show(number, code).filter(|shown| *shown != digits) else {
            return Cell::Number(digits);
        };
        // Keep the number if the format only rounds it or adds a unit. If it makes a word, a code
        // or a percentage of it, the shown text is the value.
        let read = Written::parse(&shown).and_then(|it| it.value(Marks::default(), true).ok());
        let read = read.and_then(|read| read.to_string().parse::<f64>().ok());
        let is_rounded =
            read.is_some_and(|read| (read - number).abs() <= 0.5) && !shown.contains('%');
        match is_rounded || !shown.contains(char::is_alphanumeric) || shown.starts_with('(') {
            true => Cell::Shown(Box::new(Cell::Number(digits)), shown),
            false => Cell::Text(shown),
        }
    }

    /// A whole day is written the Swiss way, whatever order its format has.
    fn moment(&mut self, moment: ExcelDateTime, code: &str) -> Cell {
        let days = moment.as_f64();
        if !(0.0..AFTER_9999).contains(&days) {
            return Cell::Number(plain(days));
        }
        if moment.is_duration() || days < 1.0 {
            let minutes = (days * 24.0 * 60.0).round() as u64;
            let shown = self.show(days, code).filter(|_| code.contains([':']));
            return Cell::Text(shown.unwrap_or(format!("{}:{:02}", minutes / 60, minutes % 60)));
        }
        let (year, month, day, hour, minute, ..) = moment.to_ymd_hms_milli();
        let Ok(date) = Date::new(year.cast_signed(), month.cast_signed(), day.cast_signed()) else {
            return Cell::Number(plain(days));
        };
        let (cell, letters) = (Cell::Date(date), code.to_lowercase());
        let shown = match (hour, minute) {
            _ if letters.contains("mmm") && !letters.contains('d') => {
                format!("{} {year}", MONTHS[usize::from(month) - 1])
            }
            (0, 0) => return cell,
            _ => format!("{} {hour}:{minute:02}", cell.text()),
        };
        Cell::Shown(Box::new(cell), shown)
    }

    fn show(&mut self, number: f64, code: &str) -> Option<String> {
        if matches!(code, "" | "General" | "@") {
            return None;
        }
        if !self.parsed.contains_key(code) {
            self.parsed.insert(code.into(), NumberFormat::parse(code).ok());
        }
        let shown = self.parsed.get(code)?.as_ref()?.try_format(number, &self.options).ok()?;
        let shown = shown.replace(THOUSANDS, "").split_whitespace().collect::<Vec<_>>().join(" ");
        // Swiss formats have the thousands' apostrophe as a literal, which is then also printed
        // before small numbers.
        Some(shown.trim_start_matches(['\'', '’']).replace(" '", " ")).filter(|it| !it.is_empty())
    }
}

/// Excel shows 15 digits, which hides what binary fractions add: 0.1 + 0.2 is 0.3.
fn plain(number: f64) -> String {
    format!("{number:.14e}").parse().unwrap_or(number).to_string()
}

#[cfg(test)]
mod tests {
    use calamine::Data;

    use super::Formats;

    #[test]
    fn a_number_reads_as_its_cell_shows_it() {
        let cases = [
            (0.041, "0.0%", "4.1%"),
            (4.1, r"0.0\ \%", "4.1 %"),
            (20.0, r"0\ \m\l", "20 ml"),
            (1_500_000.0, r#"0.0,," Mio. kg""#, "1.5 Mio. kg"),
            (1234.5, "#,##0.00", "1234.50"),
            (80.0, r#"_ "CHF"\ * #,##0.00_ ;_ @_ "#, "CHF 80.00"),
            (7.0, "000", "007"),
            (0.0, r#""ja";;"nein""#, "nein"),
            (120_000_047_113.0, r#""CH "000"."0000"."0000"."0"#, "CH 120.0000.4711.3"),
            (2_220_001.0, "000 000 00 00", "000 222 00 01"),
        ];
        for (number, code, expected) in cases {
            let cell = Formats::new(false).cell(Data::Float(number), code).unwrap();
            assert_eq!(cell.text(), expected, "{code}");
        }
    }
}
