//! Text as it is stored, and as an export protects it from a spreadsheet.

use unicode_normalization::UnicodeNormalization;

const FORMULA_SIGNS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
/// Excel shows a number of this many digits as 1.2E+11, and saves it so.
pub const ABBREVIATED_DIGITS: usize = 12;

const SPREADSHEET_ERRORS: [&str; 14] = [
    "#N/A",
    "#NV",
    "#VALUE!",
    "#WERT!",
    "#REF!",
    "#BEZUG!",
    "#DIV/0!",
    "#NAME?",
    "#NUM!",
    "#ZAHL!",
    "#NULL!",
    "#SPILL!",
    "#ÜBERLAUF!",
    "#ERROR!",
];

/// Trimmed and composed, with plain spaces and line ends, and without an export's apostrophe.
pub fn clean(text: &str) -> String {
    let is_plain = |letter: u8| letter.is_ascii_graphic() || letter == b' ';
    if text.bytes().all(is_plain) {
        return unprotect(text.trim()).into();
    }
    let plain = |letter: char| match letter {
        '\n' | '\t' => Some(letter),
        '\r' | '\u{b}' => Some('\n'),
        '\u{feff}' | '\u{200b}' | '\u{ad}' => None,
        _ if letter.is_whitespace() => Some(' '),
        _ => Some(letter).filter(|letter| !letter.is_control()),
    };
    let text: String = text.replace("\r\n", "\n").chars().filter_map(plain).nfc().collect();
    unprotect(text.trim()).into()
}

/// Puts an apostrophe before text that a spreadsheet would run, or would turn into a number and
/// lose digits of.
pub fn protect(text: &str) -> String {
    if is_at_risk(text) { format!("'{text}") } else { text.into() }
}

fn unprotect(text: &str) -> &str {
    // Other programs keep a number's leading zero with a formula.
    let formula = text.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"'));
    let marked = || text.strip_prefix('\'').filter(|rest| is_at_risk(rest));
    formula.filter(|digits| is_digits(digits)).or_else(marked).unwrap_or(text)
}

/// Text that has its own apostrophes before such a sign gets one more, so that it keeps them.
fn is_at_risk(text: &str) -> bool {
    let bare = text.trim_start_matches('\'');
    let loses_digits =
        bare.len() >= ABBREVIATED_DIGITS || (bare.len() > 1 && bare.starts_with('0'));
    bare.starts_with(FORMULA_SIGNS) || (loses_digits && is_digits(bare))
}

/// Whether it has digits, and nothing else.
pub fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether a spreadsheet wrote this in place of a value. A narrow column is saved as `#####`.
pub fn is_spreadsheet_error(text: &str) -> bool {
    text.starts_with('#')
        && (SPREADSHEET_ERRORS.contains(&text)
            || (text.len() > 3 && text.chars().all(|c| c == '#')))
}

/// The letters and digits of a heading or a keyword, in one spelling.
pub fn letters(text: &str) -> String {
    if text.is_ascii() {
        return text.chars().filter(char::is_ascii_alphanumeric).collect::<String>().to_lowercase();
    }
    let narrow: String = text.nfkc().collect();
    senn_core::text::fold(&narrow).chars().filter(|letter| letter.is_alphanumeric()).collect()
}

/// The start of a user's text, for a message.
pub fn quote(text: &str) -> String {
    format!("\"{}\"", shorten(text))
}

/// The start of a user's text, on one line.
pub fn shorten(text: &str) -> String {
    const MOST_CHARS: usize = 60;
    senn_core::text::shorten(text, MOST_CHARS).replace(['\n', '\t'], " ")
}
