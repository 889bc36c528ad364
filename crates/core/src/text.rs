//! Text as people save and type it.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use unicode_normalization::UnicodeNormalization;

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

/// The text with `ae` for `ä` and so on, in its own letter case.
pub fn without_umlauts(text: &str) -> String {
    spell_out(text.nfc(), text.len())
}

/// Whether `words`, a list with white space between them, has `word`.
pub fn is_one_of(words: &str, word: &str) -> bool {
    words.split_whitespace().any(|listed| listed == word)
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
