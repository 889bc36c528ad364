//! Ear tags and other codes that a spreadsheet has taken for numbers.

use rust_decimal::Decimal;
use senn_core::messages;

use senn_tables::values::text::{ABBREVIATED_DIGITS, is_digits, quote};

/// The digits of a code that was saved like `9992.0` or `9.992E+03`, or an error if some are lost.
pub fn restore_digits(text: String) -> Result<String, String> {
    if let Some((whole, zeros)) = text.split_once(['.', ','])
        && is_digits(whole)
        && matches!(zeros, "0" | "00")
    {
        return Ok(whole.into());
    }
    let Some((mantissa, power)) = text.split_once(['E', 'e']) else { return Ok(text) };
    let Some((first, decimals)) =
        mantissa.split_once(['.', ',']).or(Some((mantissa, "")).filter(|_| power.starts_with('+')))
    else {
        return Ok(text);
    };
    let number = Decimal::from_scientific(&format!("{first}.{decimals}0e{power}")).ok();
    let Some(digits) = number.filter(|_| first.len() == 1).map(|n| n.normalize().to_string())
    else {
        return Ok(text);
    };
    if digits.len() >= ABBREVIATED_DIGITS && digits.len() > decimals.len() + 1 {
        return Err(messages::lost_digits(quote(&text)));
    }
    Ok(if is_digits(&digits) { digits } else { text })
}

/// Four digits that were saved like `1'515`, with one of `marks`.
pub fn without_thousands(text: String, marks: &str) -> String {
    match text.split_once(|letter| marks.contains(letter)) {
        Some((first, rest))
            if (first.len(), rest.len()) == (1, 3) && is_digits(first) && is_digits(rest) =>
        {
            [first, rest].concat()
        }
        _ => text,
    }
}

/// A cattle tag that lacks its `CH`, or has the country's number in its place, in its usual form.
pub fn restore_cattle_tag(text: &str) -> Option<String> {
    let digits = text.replace([' ', '.', '\'', '’'], "");
    let digits = digits.strip_prefix("756").unwrap_or(&digits);
    (is_digits(digits) && digits.len() == 12 && digits.starts_with("120"))
        .then(|| format!("CH 120.{}.{}.{}", &digits[3..7], &digits[7..11], &digits[11..]))
}
