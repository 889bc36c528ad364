//! One cell to one value. What could mean two things is an error that says how to write it.

pub mod choice;
pub mod code;

use jiff::civil::Date;
use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;
use senn_core::Collection;
use senn_core::collections::{Field, Kind};
use senn_core::messages;
use senn_tables::Cell;
use senn_tables::values::number::{self, Doubt};
use senn_tables::values::text::{self, is_digits, letters, quote};
use senn_tables::values::{boolean, date, is_dash};

use super::columns::Column;
use crate::mapping::{area_unit, is_francs};
use crate::{Value, ear_tag};

/// Text fields that spreadsheets take for numbers.
const CODES: [&str; 5] = ["postal_code", "parcel_number", "reference", "phone", "mobile"];
const UNKNOWNS: [&str; 5] = ["na", "ka", "unbekannt", "keine", "keineangabe"];

/// What a cell says.
#[derive(Default)]
pub struct Reading {
    /// None if it says that the value is unknown.
    pub value: Option<Value>,
    /// A warning, worded as the rest of a sentence that starts with the cell's text.
    pub warning: Option<&'static str>,
    /// Whether its text says more than the value, and so goes to `extra` too.
    pub says_more: bool,
}

impl Reading {
    pub fn of(value: Value) -> Self {
        Self { value: Some(value), ..Self::default() }
    }

    pub fn warning(self, warning: &'static str) -> Self {
        Self { warning: Some(warning), ..self }
    }
}

/// A filled cell, with all that bears on its meaning.
pub struct CellInRow<'a> {
    pub cell: &'a Cell,
    /// The cell as text.
    pub text: &'a str,
    pub column: &'a Column<'a>,
    /// The row's `price_unit`, such as "Balle", so that "20 Ballen" can be read as a quantity.
    pub counted: &'a str,
}

impl CellInRow<'_> {
    pub fn read(&self, field: &Field) -> Result<Reading, String> {
        if matches!(self.cell, Cell::Error(_)) || text::is_spreadsheet_error(self.text) {
            return Err(self.no_value());
        }

        let reading = match field.kind {
            Kind::Text if CODES.contains(&field.name) => return self.code(field),
            Kind::Text => return Ok(Reading::of(Value::Text(self.text.into()))),
            _ if is_dash(self.text) => return Ok(Reading::default()),
            Kind::EarTag | Kind::Link(Collection::Animals) => return self.ear_tag(field),
            Kind::Link(_) | Kind::Document => {
                return Ok(Reading::of(Value::Text(self.text.into())));
            }
            Kind::Choice(_) => self.choice(field),
            Kind::Decimal | Kind::Integer => self.number(field),
            Kind::Date => self.date(),
            Kind::Boolean => (boolean(self.text).map(Value::Boolean).map(Reading::of))
                .ok_or_else(|| self.fault(messages::NOT_YES_OR_NO)),
        };
        let is_unknown = || self.text == "?" || UNKNOWNS.contains(&letters(self.text).as_str());
        match reading {
            Err(_) if is_unknown() => Ok(Reading::default().warning(messages::TAKEN_AS_EMPTY)),
            reading => reading,
        }
    }

    pub fn no_value(&self) -> String {
        self.fault(messages::NO_VALUE)
    }

    /// The one day that the cell is.
    pub fn day(&self) -> Result<Date, String> {
        let column = self.column.source;
        let written = column.written_date(self.cell, self.text);
        let written = written.ok_or_else(|| self.fault(messages::NO_DATE))?;
        let either = messages::DAY_OR_MONTH;
        column.orders.settle(written).ok_or_else(|| self.fault(either))
    }

    fn fault(&self, predicate: &str) -> String {
        messages::fault(quote(self.text), predicate)
    }

    fn code(&self, field: &Field) -> Result<Reading, String> {
        let mut code = code::restore_digits(self.text.into())?;
        match field.name {
            "postal_code" => code = code::without_thousands(code, "'’ ,."),
            // Parcels may have a point in their number.
            "parcel_number" => code = code::without_thousands(code, "'’ "),
            _ => {}
        }
        let lacks_zero = matches!(field.name, "phone" | "mobile")
            && is_digits(&code)
            && !code.starts_with('0')
            && code.len() >= 9;
        let warning = lacks_zero.then_some(messages::LOST_ZERO);
        Ok(Reading { warning, ..Reading::of(Value::Text(code)) })
    }

    fn ear_tag(&self, field: &Field) -> Result<Reading, String> {
        let text = code::restore_digits(self.text.into())?;
        if let Some(tag) = code::restore_cattle_tag(&text) {
            return Ok(Reading::of(Value::Text(tag)).warning(messages::TAKEN_AS_TAG));
        }
        let is_odd =
            field.kind == Kind::EarTag && !ear_tag::is_well_formed(&ear_tag::compact(&text));
        let warning = is_odd.then_some(messages::FOREIGN_TAG);
        Ok(Reading { warning, ..Reading::of(Value::Text(text)) })
    }

    fn choice(&self, field: &Field) -> Result<Reading, String> {
        if let Some(name) = choice::parse(field, self.text) {
            return Ok(Reading {
                says_more: choice::exactly(field, self.text).is_none(),
                ..Reading::of(Value::Choice(name))
            });
        }
        // Under a German heading such as "Position", an unknown word becomes `other`. Under the
        // field's own name it is an error.
        let is_free = self.column.word != letters(field.name);
        let other = field.choice("other").filter(|_| is_free);
        let Some(other) = other else {
            return Err(self.fault(&messages::no_choice(choice::list(field))));
        };
        let reading = Reading { says_more: true, ..Reading::of(Value::Choice(other.name)) };
        Ok(reading.warning(messages::OTHER_CHOICE))
    }

    fn date(&self) -> Result<Reading, String> {
        let is_serial = matches!(
            self.column.source.written_date(self.cell, self.text),
            Some(date::Written::Serial(_))
        );
        let warning = is_serial.then_some(messages::DAY_COUNT);
        Ok(Reading { warning, ..Reading::of(Value::Date(self.day()?)) })
    }

    fn number(&self, field: &Field) -> Result<Reading, String> {
        let no_number = || self.fault(messages::NO_NUMBER);
        let Some(shown) = number::Written::parse(self.text) else {
            return match (field.name, letters(self.text).as_str()) {
                (
                    "price_chf",
                    "aufanfrage" | "nachvereinbarung" | "nachabsprache" | "verhandelbar",
                ) => Ok(Reading { says_more: true, ..Reading::default() }),
                ("price_chf", "gratis") => Ok(Reading::of(Value::Decimal(Decimal::ZERO))),
                _ => Err(no_number()),
            };
        };
        let factor = self.factor(field, &shown.unit)?;
        // Prefer the stored number: the cell's format may have rounded the one that it shows.
        let exact = matches!(self.cell, Cell::Shown(..))
            .then(|| number::Written::parse(&self.cell.value().text()));
        let written = exact.flatten().unwrap_or(shown);
        let is_small =
            matches!(self.cell.value(), Cell::Number(_)) || factor == Decimal::ONE_HUNDRED;
        let number =
            written.value(self.column.source.marks, is_small).map_err(|doubt| match doubt {
                Doubt::NotANumber => no_number(),
                Doubt::Thousands => self.fault(messages::THOUSANDS_OR_FRACTION),
            })?;
        let number = number::bounded(number * factor).ok_or_else(no_number)?;
        if number < Decimal::ZERO && !field.may_be_negative() {
            return Err(self.fault(messages::NEGATIVE));
        }
        if field.kind == Kind::Decimal {
            return Ok(Reading::of(Value::Decimal(number)));
        }
        let is_year = |year: &i64| !field.name.ends_with("_year") || (1900..2200).contains(year);
        let whole = number.to_i64().filter(|_| number.is_integer()).filter(is_year);
        let not_whole = || self.fault(messages::NO_WHOLE_NUMBER);
        Ok(Reading::of(Value::Integer(whole.ok_or_else(not_whole)?)))
    }

    /// The factor that converts a number in `unit` to the field's own unit.
    fn factor(&self, field: &Field, unit: &str) -> Result<Decimal, String> {
        let only_if = |fits: bool, otherwise| {
            fits.then_some(Decimal::ONE).ok_or_else(|| self.fault(otherwise))
        };
        match field.name {
            "area_ares" if unit.is_empty() => {
                self.column.area_unit.ok_or_else(|| self.fault(messages::NO_UNIT))
            }
            "area_ares" => area_unit(unit).ok_or_else(|| self.fault(messages::NO_AREA)),
            name if name.ends_with("_chf") => only_if(is_francs(unit), messages::NO_FRANCS),
            _ => {
                let counted = letters(self.counted);
                let plurals = ["", "n", "en", "e"].map(|ending| format!("{counted}{ending}"));
                let is_counted = !counted.is_empty() && plurals.contains(&letters(unit));
                only_if(unit.is_empty() || is_counted, messages::MORE_THAN_A_NUMBER)
            }
        }
    }
}
