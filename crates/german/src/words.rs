//! Finding words, and giving each one spelling.

use unicode_normalization::char::{decompose_compatible, is_combining_mark};

/// The words and numbers of a text, as written. `3,5`, `1.5` and `12'000` are one number each.
pub fn split_words(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = &rest[rest.find(char::is_alphanumeric)?..];
        let (word, after) = rest.split_at(word_length(rest));
        rest = after;
        Some(word)
    })
}

fn word_length(text: &str) -> usize {
    let mut after_digit = false;
    for (at, character) in text.char_indices() {
        let continues = character.is_alphanumeric()
            || (!character.is_ascii() && (is_combining_mark(character) || character == '\u{ad}'))
            || (after_digit
                && matches!(character, '.' | ',' | '\'' | '’')
                && starts_with_decimals(&text[at + character.len_utf8()..]));
        if !continues {
            return at;
        }
        after_digit = character.is_ascii_digit();
    }
    text.len()
}

/// Four digits and more are a year or a group of an ear tag, which people search for alone.
fn starts_with_decimals(text: &str) -> bool {
    (1..=3).contains(&text.bytes().take(4).take_while(u8::is_ascii_digit).count())
}

/// A word in lower case and without accents, so that `Größe`, `Grösse` and `GROESSE` are equal.
pub fn fold(word: &str) -> String {
    let mut folded = String::with_capacity(word.len());
    fold_into(&mut folded, word);
    folded
}

/// Like [`fold`], replacing the content of a buffer.
pub(super) fn fold_into(folded: &mut String, word: &str) {
    folded.clear();
    for character in word.chars() {
        match character {
            '\'' | '’' | '\u{ad}' => {}
            ',' => folded.push('.'),
            'ß' | 'ẞ' => folded.push_str("ss"),
            'ä' => folded.push('a'),
            'ö' => folded.push('o'),
            'ü' => folded.push('u'),
            _ if character.is_ascii() => push_letter(folded, character.to_ascii_lowercase()),
            _ => decompose_compatible(character, |part| {
                if part.is_alphanumeric() && !is_combining_mark(part) {
                    part.to_lowercase().for_each(|letter| push_letter(folded, letter));
                }
            }),
        }
    }
}

fn push_letter(folded: &mut String, letter: char) {
    let spells_an_umlaut = letter == 'e'
        && match folded.as_bytes() {
            [.., b'a' | b'e' | b'q', b'u'] => false, // Bauer, Steuer, Quelle
            [.., b'a' | b'o' | b'u'] => true,
            _ => false,
        };
    if !spells_an_umlaut {
        folded.push(letter);
    }
}

/// Like [`split_words`], for reading and not for the index: a date is one word, and a unit another.
pub fn words(text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    let mut rest = text.trim_start_matches(|letter: char| !letter.is_alphanumeric());
    while !rest.is_empty() {
        let (word, after) = rest.split_at(reading_length(rest));
        words.push(word);
        rest = after.trim_start_matches(|letter: char| !letter.is_alphanumeric());
    }
    words
}

fn reading_length(text: &str) -> usize {
    const COMBINING_DIAERESIS: char = '\u{308}';
    let is_number = |text: &str| text.starts_with(|letter: char| letter.is_ascii_digit());
    let mut has_dot = false;
    let ends_word = |&(at, letter): &(usize, char)| match letter {
        '0'..='9' => text[..at].eq_ignore_ascii_case("ch"),
        _ if !is_number(text) => !letter.is_alphanumeric() && letter != COMBINING_DIAERESIS,
        // A dash joins the parts of an ISO date, but parts two Swiss ones.
        '-' if has_dot => true,
        '.' | ',' | '\'' | '’' | '-' => {
            has_dot |= letter == '.';
            !is_number(&text[at + letter.len_utf8()..])
        }
        _ => true,
    };
    text.char_indices().find(ends_word).map_or(text.len(), |(at, _)| at)
}
