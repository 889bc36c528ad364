//! A spreadsheet's number with what of its format bears on its meaning: scale, decimals, zeros
//! and a unit.

/// Beside letters, what can be part of a unit. Other signs only group digits.
const UNIT_SIGNS: &str = " %‰°²³/€$";

pub fn shown(number: f64, format: &str) -> String {
    let (pattern, unit) = pattern_and_unit(format);
    let thousands = pattern.trim_end().chars().rev().take_while(|sign| *sign == ',').count();
    let number = number / 1000_f64.powf(thousands as f64);
    let (number, percent) =
        if pattern.contains('%') { (number * 100.0, " %") } else { (number, "") };
    let decimals = pattern.split_once("0.").filter(|_| !pattern.contains(['E', '?']));
    let places = decimals.map(|(_, rest)| rest.chars().take_while(|c| "0#".contains(*c)).count());
    let digits = match places {
        // Excel rounds halves away from zero, and Rust prints them rounded to even.
        Some(places) => format!("{:.places$}", number * (1.0 + 4.0 * f64::EPSILON)),
        None => {
            // Excel keeps fifteen digits, which hides the noise of binary fractions.
            let rounded: f64 = format!("{number:.14e}").parse().unwrap_or(number);
            let width = if pattern.bytes().all(|byte| byte == b'0') { pattern.len() } else { 0 };
            format!("{rounded:0width$}")
        }
    };
    format!("{digits}{percent} {}", unit.trim()).trim_end().to_owned()
}

/// Of a format's first section, the signs that shape the digits, and the text that stands as it is.
fn pattern_and_unit(format: &str) -> (String, String) {
    let (mut pattern, mut unit, mut signs) = (String::new(), String::new(), format.chars());
    while let Some(sign) = signs.next() {
        match sign {
            ';' => break,
            '"' => unit.extend(signs.by_ref().take_while(|sign| *sign != '"')),
            '\\' => {
                unit.extend(signs.next().filter(|c| c.is_alphabetic() || UNIT_SIGNS.contains(*c)))
            }
            '€' | '$' => unit.push(sign),
            // These pad the cell with, or by the width of, the next sign.
            '*' | '_' => _ = signs.next(),
            // A colour, a condition, or a currency such as `[$CHF-807]`.
            '[' => {
                let inside: String = signs.by_ref().take_while(|sign| *sign != ']').collect();
                unit.extend(inside.strip_prefix('$').and_then(|rest| rest.split('-').next()));
            }
            _ => pattern.push(sign),
        }
    }
    (pattern, unit)
}

#[cfg(test)]
mod tests {
    use super::shown;

    #[test]
    fn a_number_keeps_the_scale_and_the_unit_that_its_cell_shows() {
        let cases = [
            (0.041, "0.0%", "4.1 %"),
            (4.1, r"0.0\ \%", "4.1 %"),
            (4.1, r#"0.0" %""#, "4.1 %"),
            (20.0, r"0\ \m\l", "20 ml"),
            (1_500_000.0, r#"0.0,," Mio. kg""#, "1.5 Mio. kg"),
            (1234.5, r"#\'##0.00\ [$EUR];[Red]\-0.00", "1234.50 EUR"),
            (80.0, r#"_ "CHF"\ * #,##0.00_ ;_ @_ "#, "80.00 CHF"),
            (7.0, "000", "007"),
        ];
        for (number, format, expected) in cases {
            assert_eq!(shown(number, format), expected, "{format}");
        }
    }
}
