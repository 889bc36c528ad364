//! Numbers as people write them: `1'250.50`, `80.–`, `Fr. 12,5`, `1.2 ha`.

use rust_decimal::Decimal;
use senn_core::limits;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use super::text::is_digits;

/// A number with what stands around it.
pub struct Written {
    is_negative: bool,
    /// Digits, points and commas.
    figures: String,
    exponent: i32,
    /// What stands before and after, in lower case.
    pub unit: String,
}

/// Which decimal marks the numbers of a column leave no doubt of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Marks {
    point: bool,
    comma: bool,
}

/// Why there is no number.
#[derive(Debug, PartialEq)]
pub enum Doubt {
    /// Its digits and marks make none.
    NotANumber,
    /// Like 1.250, which is a thousand times more in Germany than in Switzerland.
    Thousands,
}

impl Marks {
    pub(crate) fn learn(&mut self, written: &Written) {
        match written.sure_decimal_mark() {
            Some('.') => self.point = true,
            Some(_) => self.comma = true,
            None => {}
        }
    }
}

impl Written {
    /// The first number in `text`.
    pub fn parse(text: &str) -> Option<Self> {
        text.find(char::is_numeric)?;
        let text = text.nfkc().collect::<String>().to_lowercase().replace(['–', '—', '−'], "-");
        let first_digit = text.find(|letter: char| letter.is_ascii_digit())?;
        let (mut before, rest) = text.split_at(first_digit);
        let is_figure = |letter: char| letter.is_ascii_digit() || ".,'’` ".contains(letter);
        let (figures, after) = rest.split_at(rest.find(|c| !is_figure(c)).unwrap_or(rest.len()));
        let mut figures = without_spacing(figures.trim_end())?;
        // The point in "Fr.5" ends an abbreviation, while that in ".5" starts the decimals.
        if let Some(rest) = before.strip_suffix(['.', ','])
            && !rest.ends_with(char::is_alphabetic)
        {
            figures = format!("0{}{figures}", &before[rest.len()..]);
            before = rest.strip_suffix("--").unwrap_or(rest);
            // "-.50" is fifty centimes to some, and minus a half to others.
            if before.ends_with('-') {
                return None;
            }
        }
        let mut after = after;
        if figures.ends_with(['.', ',']) {
            figures.push('0');
            after = after.trim_start_matches('-');
        }
        let exponent = after.strip_prefix('e').and_then(|power| power.parse::<i8>().ok());
        let after = if exponent.is_some() { "" } else { after };
        let is_negative = before.matches('-').count() == 1;
        let before = before.replacen(['-', '+'], "", 1);
        let unit = format!("{} {}", before.trim(), after.trim()).trim().into();
        Some(Self { is_negative, figures, exponent: exponent.unwrap_or(0).into(), unit })
    }

    /// `is_small` says that thousands are out of the question, as with hectares.
    pub fn value(&self, column: Marks, is_small: bool) -> Result<Decimal, Doubt> {
        let mark = match (self.sure_decimal_mark(), self.figures.contains(['.', ','])) {
            (Some(mark), _) => mark,
            (None, false) => '.',
            (None, true) if column.point != column.comma && !is_small => {
                if column.point {
                    '.'
                } else {
                    ','
                }
            }
            (None, true) if is_small => {
                if self.figures.contains('.') {
                    '.'
                } else {
                    ','
                }
            }
            (None, true) => return Err(Doubt::Thousands),
        };
        self.with_decimal_mark(mark).ok_or(Doubt::NotANumber)
    }

    fn sure_decimal_mark(&self) -> Option<char> {
        let position = self.figures.rfind(['.', ','])?;
        let (whole, mark) =
            (&self.figures[..position], char::from(self.figures.as_bytes()[position]));
        if whole.contains(mark) {
            return Some(if mark == '.' { ',' } else { '.' });
        }
        let may_be_thousands = self.figures.len() - position == 4
            && self.exponent == 0
            && is_digits(whole)
            && whole.len() <= 3
            && !whole.starts_with('0');
        (!may_be_thousands).then_some(mark)
    }

    fn with_decimal_mark(&self, mark: char) -> Option<Decimal> {
        let (whole, fraction) = self.figures.split_once(mark).unwrap_or((&self.figures, "0"));
        let groups: Vec<_> = whole.split(['.', ',']).collect();
        if !is_digits(fraction) || !are_thousands(&groups) {
            return None;
        }
        let sign = if self.is_negative { "-" } else { "" };
        let fraction = &fraction[..fraction.len().min(20)];
        let plain = format!("{sign}{}.{fraction}", groups.concat());
        match self.exponent {
            0 => bounded(plain.parse().ok()?),
            power => bounded(Decimal::from_scientific(&format!("{plain}e{power}")).ok()?),
        }
    }
}

/// The number, rounded and in its shortest form, unless it is absurdly large.
pub fn bounded(number: Decimal) -> Option<Decimal> {
    let rounded = number.round_dp(limits::DECIMALS).normalize();
    (rounded.abs() <= limits::NUMBER.into()).then_some(rounded)
}

/// A number that no reader can take for another.
pub fn unambiguous(number: Decimal) -> String {
    let number = number.normalize();
    if number.scale() == 3 { format!("{number}0") } else { number.to_string() }
}

/// Drops apostrophes and spaces between thousands. Anywhere else they part two numbers.
fn without_spacing(figures: &str) -> Option<String> {
    let (whole, rest) = figures.split_at(figures.find(['.', ',']).unwrap_or(figures.len()));
    let groups: Vec<_> = whole.split(['\'', '’', '`', ' ']).collect();
    are_thousands(&groups).then(|| groups.concat() + rest)
}

fn are_thousands(groups: &[&str]) -> bool {
    let Some((first, rest)) = groups.split_first() else { return false };
    is_digits(first)
        && (rest.is_empty() || first.len() <= 3)
        && rest.iter().all(|group| group.len() == 3 && is_digits(group))
}
