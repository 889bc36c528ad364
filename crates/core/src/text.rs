//! Text as people save and type it.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// The text of a file, in whatever encoding it was saved, without a byte order mark.
pub fn decode(bytes: &[u8]) -> String {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(Some(b"ch"), Utf8Detection::Allow).decode(bytes).0.into_owned()
}

/// One spelling for names that differ only in letter case, `ä` or `ae`, and `ß` or `ss`.
pub fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    spell_out(text.nfc().flat_map(char::to_lowercase), text.len())
}

/// [`fold`], and without accents: `Zoé` is `zoe`.
pub fn plain(text: &str) -> String {
    let folded = fold(text);
    if folded.is_ascii() {
        return folded;
    }
    folded.nfd().filter(|letter| !is_combining_mark(*letter)).collect()
}

/// The digits of a phone number or an ear tag, however it is spaced. A Swiss number starts with 0.
pub fn digits(text: &str) -> String {
    let digits: String = text.replace("(0)", "").chars().filter(char::is_ascii_digit).collect();
    let abroad =
        digits.strip_prefix("0041").or(digits.strip_prefix("41").filter(|_| text.contains('+')));
    abroad.map_or(digits.clone(), |rest| format!("0{rest}"))
}

/// The text with `ae` for `ä` and so on, in its own letter case.
pub fn without_umlauts(text: &str) -> String {
    spell_out(text.nfc(), text.len())
}

/// Whether `words`, a list with white space between them, has `word`.
pub fn is_one_of(words: &str, word: &str) -> bool {
    words.split_ascii_whitespace().any(|listed| listed == word)
}

/// Whether two texts may be the same heading, whatever escaping and shortening have done to them.
pub fn is_same_title(one: &str, other: &str) -> bool {
    const COMPARED_LETTERS: usize = 60;
    let letters = |text: &str| {
        plain(text)
            .chars()
            .filter(|it| it.is_alphanumeric())
            .take(COMPARED_LETTERS)
            .collect::<String>()
    };
    letters(one) == letters(other)
}

/// The start of a text that may be long, with `…` in place of the rest.
pub fn shorten(text: &str, most_chars: usize) -> String {
    match text.char_indices().nth(most_chars) {
        Some((end, _)) => format!("{}…", text[..end].trim_end()),
        None => text.into(),
    }
}

fn spell_out(letters: impl Iterator<Item = char>, bytes: usize) -> String {
    let mut spelt = String::with_capacity(bytes);
    for letter in letters {
        match letter {
            'ä' => spelt.push_str("ae"),
            'ö' => spelt.push_str("oe"),
            'ü' => spelt.push_str("ue"),
            'Ä' => spelt.push_str("Ae"),
            'Ö' => spelt.push_str("Oe"),
            'Ü' => spelt.push_str("Ue"),
            'ß' => spelt.push_str("ss"),
            other => spelt.push(other),
        }
    }
    spelt
}
