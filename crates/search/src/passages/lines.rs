//! Undoing what editors and converters do to lines.

use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

use super::pages::PAGE_START;
use senn_german::{fold, is_function_word, list_marker};

/// No one wraps text narrower than this many bytes.
const NARROWEST_WRAP: usize = 30;
const LONGEST_ABBREVIATION: usize = 2;
const LONGEST_PLAIN_HEADING: usize = 50;
const LINKS_IN_HEADINGS: [&str; 8] = ["und", "der", "des", "für", "von", "im", "bei", "beim"];

/// The text in NFC with `\n` line ends, without invisible characters and front matter.
pub(super) fn normalise(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        match character {
            '\r' if characters.peek() == Some(&'\n') => {}
            '\r' | '\n' | '\u{b}' | '\u{85}' | '\u{2028}' | '\u{2029}' => plain.push('\n'),
            '\u{feff}' | '\u{ad}' | '\u{200b}' => {}
            '\t' | PAGE_START => plain.push(character),
            _ if character.is_control() => plain.push(' '),
            _ => plain.push(character),
        }
    }
    if is_nfc_quick(plain.chars()) != IsNormalized::Yes {
        plain = plain.nfc().collect();
    }
    match without_front_matter(&plain) {
        Some(body) => body,
        None => plain,
    }
}

/// Front matter is dropped but for its title. Prose between two rules is not front matter.
fn without_front_matter(text: &str) -> Option<String> {
    let (matter, body) = text.strip_prefix("---\n")?.split_once("\n---")?;
    let is_setting = |line: &str| {
        line.split_once(':').is_some_and(|(key, _)| {
            key.starts_with(|first: char| first.is_ascii_lowercase()) && !key.contains(' ')
        })
    };
    let continues_setting = |line: &str| line.is_empty() || line.starts_with([' ', '-', '#']);
    if !is_setting(matter.lines().next()?)
        || !matter.lines().all(|line| is_setting(line) || continues_setting(line))
    {
        return None;
    }
    let title = matter.lines().find_map(|line| line.strip_prefix("title:"));
    Some(match title {
        Some(title) if !body.trim_start().starts_with("# ") => {
            format!("# {}\n{body}", title.trim().trim_matches(['"', '\'']))
        }
        _ => body.to_owned(),
    })
}

/// Joins hard-wrapped lines, so that a line break is left only where it means something.
pub(super) fn unwrap(paragraph: &str) -> String {
    // Jottings have no full stops, and their lines are alike in length by chance.
    let is_prose = paragraph.split_whitespace().any(|word| {
        word.trim_end_matches(['"', '»', ')']).strip_suffix(['.', '!', '?']).is_some_and(|word| {
            word.len() > LONGEST_ABBREVIATION && word.ends_with(char::is_alphabetic)
        })
    });
    let width = paragraph.lines().filter(|_| is_prose).map(str::len).max().unwrap_or(0);
    let mut text = String::with_capacity(paragraph.len());
    let mut previous = "";
    for line in paragraph.lines().map(str::trim).filter(|line| !line.is_empty()) {
        if previous.is_empty() {
            text.push_str(line);
        } else if is_wrapped(previous, line, width) {
            join(&mut text, line);
        } else {
            text.push('\n');
            text.push_str(line);
        }
        previous = line;
    }
    text
}

fn is_wrapped(previous: &str, line: &str, width: usize) -> bool {
    if list_marker(line).is_some() {
        // "bis zum" above "30. April" starts no list.
        return line.starts_with(char::is_numeric)
            && list_marker(previous).is_none()
            && ends_mid_sentence(previous);
    }
    if ends_mid_sentence(previous) && !starts_sentence(line) {
        return true;
    }
    if starts_with_day(previous) && starts_with_day(line) {
        return false;
    }
    if previous.ends_with(['.', '!', '?']) {
        return list_marker(previous).is_none();
    }
    let has_label = line.split(' ').take(3).any(|word| word.ends_with(':'));
    let first_word = line.find(' ').unwrap_or(line.len());
    let was_full = width >= NARROWEST_WRAP && (previous.len() + first_word) * 5 >= width * 4;
    previous.ends_with(':') || (was_full && (line.starts_with(char::is_lowercase) || !has_label))
}

/// As the lines of a diary do: `28.12.`, `3.1.27`.
fn starts_with_day(line: &str) -> bool {
    let word = line.split([' ', ':']).next().unwrap_or_default();
    word.matches('.').count() == 2 && word.bytes().all(|it| it == b'.' || it.is_ascii_digit())
}

/// Only the start of a sentence capitalises an article or a pronoun.
fn starts_sentence(line: &str) -> bool {
    let word = line.split(' ').next().unwrap_or_default();
    word.starts_with(char::is_uppercase) && is_function_word(&fold(word))
}

/// Whether a paragraph is a few nouns without punctuation: how plain text writes a heading.
pub(super) fn looks_like_heading(paragraph: &str) -> bool {
    let is_noun_or_link =
        |word: &str| word.starts_with(char::is_uppercase) || LINKS_IN_HEADINGS.contains(&word);
    paragraph.len() <= LONGEST_PLAIN_HEADING
        && paragraph.starts_with(char::is_uppercase)
        && paragraph.chars().all(|character| character.is_alphabetic() || " -".contains(character))
        && paragraph.split(' ').all(is_noun_or_link)
}

fn last_word(line: &str) -> &str {
    // Bounded, or joining hyphenated lines would read the same letters again and again.
    let end = &line[line.floor_char_boundary(line.len().saturating_sub(40))..];
    end.rsplit([' ', '\n']).next().unwrap_or_default()
}

fn ends_mid_sentence(line: &str) -> bool {
    let word = last_word(line);
    word.ends_with(',')
        || (word.len() > 1 && word.ends_with('-'))
        || (word.chars().all(char::is_alphabetic) && is_function_word(&fold(word)))
}

/// Whether a blank line cut a sentence in two, as page breaks in converted files do.
pub(super) fn is_broken_sentence(previous: &str, next: &str) -> bool {
    let word = last_word(previous);
    if list_marker(next).is_some() || starts_sentence(next) || word.ends_with(['.', '!', '?', ';'])
    {
        return false;
    }
    let runs_on = next.starts_with(char::is_lowercase)
        || (next.starts_with(char::is_numeric) && word.chars().all(char::is_lowercase));
    ends_mid_sentence(previous) || (runs_on && previous.len() >= 2 * NARROWEST_WRAP)
}

/// Appends the rest of a sentence, mending a word that was hyphenated at the break.
pub(super) fn join(text: &mut String, rest: &str) {
    let is_hyphenated =
        text.strip_suffix('-').is_some_and(|start| start.ends_with(char::is_alphabetic));
    let next_word = rest.split(' ').next().unwrap_or_default();
    if !is_hyphenated || matches!(next_word, "und" | "oder" | "bzw." | "sowie" | "bis") {
        text.push(' ');
    } else if rest.starts_with(char::is_lowercase) {
        text.pop();
    }
    text.push_str(rest);
}
