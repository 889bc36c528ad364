//! The words, numbers and separators of a text that names animals.

use senn_tables::values::days_in_text::days_in;

use senn_german::fold;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    Word,
    Number,
    /// Stands between two animals.
    Comma,
    /// Stands between two numbers, for all from one to the other.
    Dash,
}

#[derive(Clone, Debug)]
pub struct Token<'a> {
    pub sort: Sort,
    pub typed: &'a str,
    /// A word in its common spelling, or a number's digits.
    pub key: String,
}

/// Splits `text`, and skips its dates. Inside brackets, a comma or "und" does not separate animals.
pub fn tokens(text: &str) -> Vec<Token<'_>> {
    let (mut tokens, mut rest, mut depth) = (Vec::new(), text, 0);
    while let Some(first) = rest.chars().next() {
        let until = |belongs: fn(char) -> bool| rest.find(|it| !belongs(it)).unwrap_or(rest.len());
        let (sort, length) = match first {
            '0'..='9' => (Some(Sort::Number), until(|it| it.is_ascii_digit() || it == '.')),
            _ if first.is_alphabetic() => (
                Some(Sort::Word),
                until(|it| it.is_alphabetic() || ('\u{300}'..='\u{36f}').contains(&it)),
            ),
            ',' | ';' | '+' | '&' | '/' | '\n' if depth == 0 => (Some(Sort::Comma), 1),
            '-' | '–' => (Some(Sort::Dash), first.len_utf8()),
            _ => (None, first.len_utf8()),
        };
        depth = usize::saturating_sub(depth + usize::from(first == '('), usize::from(first == ')'));
        let typed;
        (typed, rest) = rest.split_at(length);
        let key = match sort {
            Some(Sort::Word) => fold(typed),
            Some(Sort::Number) if typed.contains('.') && !days_in(typed).is_empty() => continue,
            Some(Sort::Number) => typed.replace('.', ""),
            _ => String::new(),
        };
        let is_and = matches!(key.as_str(), "und" | "oder" | "u" | "et") && depth == 0;
        tokens.extend(sort.map(|sort| Token {
            sort: if is_and { Sort::Comma } else { sort },
            typed,
            key,
        }));
    }
    tokens
}
