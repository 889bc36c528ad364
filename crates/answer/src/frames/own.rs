//! A column of the farm's own: what its cells are, and what it tells.

use jiff::civil::Date;
use senn_german::{Period, calendar, fold, words};
use senn_tables::values::days_in_text::{days_in, only_day};
use senn_tables::{Cell, Typed};

use super::column::{Column, Kind, Role, Value};

/// Terms in the heading of figures that must not be summed, such as prices and cell counts.
const LEVELS: &str = "nr numm cod jg plz ph preis ansatz tarif gehalt zellzahl keimzahl zz lakt alt schnitt mittel durchschnitt zahlerstand temperatur not klass pro je";
const REMARKS: &str = "bem bemerk notiz kommentar hinweis anmerk";
const PARENTS: &str = "mutt vat";
const YEARS: std::ops::RangeInclusive<i16> = 1950..=2060;
/// Terms in the heading of a column of years. Other figures may be near 2000 by chance.
const OF_YEARS: &str = "jahr jg jahrg anschaff letzt seit geb";

/// `near` is a day in the year that its table is about. `cells` has each row's cell, and the one
/// with its unit if there is such a column.
pub fn column<'a>(
    own: &senn_tables::Column,
    cells: impl Iterator<Item = (Option<&'a Cell>, Option<&'a Cell>)> + Clone,
    near: Date,
) -> Column {
    let headed = Column::new(&own.name(), std::iter::empty()).asked_by_heading();
    let has_years = headed.is_headed(OF_YEARS);
    let near = period_in(&own.heading, near).map_or(near, |period| period.first);
    let mut last_month = None::<Period>;
    let mut read = |(cell, unit): (Option<&Cell>, Option<&Cell>)| {
        let text = cell?.text();
        Some(match own.read(cell?)? {
            Typed::Number(number) => match i16::try_from(number)
                .ok()
                .filter(|it| has_years && number.is_integer() && YEARS.contains(it))
            {
                Some(year) => (text, Value::Days(Period::of_year(year)?)),
                None => {
                    let unit = unit.map(Cell::text).unwrap_or_default();
                    (format!("{text} {unit}").trim_end().into(), Value::Number(number, unit))
                }
            },
            Typed::Date(day) => (calendar::day(day), Value::Days(Period::new(day, day))),
            Typed::YesNo(flag) => (if flag { "ja" } else { "nein" }.into(), Value::Flag(flag)),
            Typed::Text(_) => {
                match only_day(&text).and_then(|day| day.nearest(own.near.unwrap_or(near))) {
                    Some(day) => (calendar::day(day), Value::Days(Period::new(day, day))),
                    None => {
                        let month = whole_period(&text, near)
                            .map(|month| following(month, &mut last_month));
                        (text, month.map_or(Value::Text, Value::Days))
                    }
                }
            }
        })
    };
    let mut column = Column::new(&own.name(), cells.map(&mut read)).asked_by_heading();
    // A heading with a day, such as "Gewicht 12.12.", makes the column that month's.
    let of_day = || {
        let day = days_in(&own.heading).pop()?.nearest(near)?;
        Some(Period { lacks_year: true, ..Period::month_of(day) })
    };
    if column.kind != Kind::Date {
        column.period = of_day().or_else(|| period_in(&own.heading, near));
    }
    column.role = match column.kind {
        Kind::Number
            if !column.is_headed(LEVELS) && !is_a_rate(&own.heading, own.unit.as_deref()) =>
        {
            Role::Quantity
        }
        Kind::Text if column.is_headed(REMARKS) => Role::Remark,
        Kind::Text if column.is_headed(PARENTS) => Role::Kin,
        _ => Role::Plain,
    };
    column
}

/// The month or year that a heading or a title names, unless it names several.
pub fn period_in(text: &str, near: Date) -> Option<Period> {
    let folded: Vec<_> = words(text).into_iter().map(fold).collect();
    let keys: Vec<_> = folded.iter().map(String::as_str).collect();
    let (mut found, mut at) = (Vec::new(), 0);
    while at < keys.len() {
        let year = || {
            Some((
                1,
                Period::of_year(
                    keys[at].parse::<u8>().ok().map(|it| 2000 + i16::from(it)).filter(|it| {
                        (-2..=1).contains(&(it - near.year())) && at + 1 == keys.len()
                    })?,
                )?,
            ))
        };
        let read = Period::read(&keys[at..], near).or_else(year);
        at += read.map_or(1, |(length, _)| length);
        found.extend(
            read.map(|(_, period)| period).filter(|it| it.day().is_none() && it.is_bounded()),
        );
    }
    found.dedup();
    let only = found.pop().filter(|_| found.is_empty())?;
    let years = if only.lacks_year { -1..=1 } else { 0..=0 };
    years.map(|years| only.shifted(years)).min_by_key(|it| (it.first - near).get_days().abs())
}

fn whole_period(text: &str, near: Date) -> Option<Period> {
    let folded: Vec<_> = words(text).into_iter().take(4).map(fold).collect();
    let keys: Vec<_> = folded.iter().map(String::as_str).collect();
    calendar::month_in_sentence(keys.first()?)?;
    Period::read(&keys, near).filter(|(length, _)| *length == keys.len()).map(|(_, period)| period)
}

/// In a list of months, January after December is of the next year.
fn following(month: Period, last: &mut Option<Period>) -> Period {
    let years = last.filter(|_| month.lacks_year).map_or(0, |last| {
        last.first.year() - month.first.year()
            + i16::from(last.first.month() == 12 && month.first.month() == 1)
    });
    *last.insert(Period { lacks_year: false, ..month.shifted(years) })
}

/// Whether a column holds rates, which must not be summed: "%" or "Fr./kg". An amount for a time,
/// such as "Fr./Jahr", may be.
fn is_a_rate(heading: &str, unit: Option<&str>) -> bool {
    let is_per_unit = |(_, per): (&str, &str)| {
        let per = words(per).first().map(|word| fold(word)).unwrap_or_default();
        senn_german::units::unit(&per).is_some_and(|unit| !matches!(unit, "jahr" | "monat" | "tag"))
    };
    [heading, unit.unwrap_or_default()].iter().any(|text| {
        text.contains(['%', 'Ø', '⌀', '°']) || text.split_once('/').is_some_and(is_per_unit)
    })
}
