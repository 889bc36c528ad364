//! SQL's functions on text. SQLite's own know only ASCII, and some take a time that is quadratic in
//! their arguments, during which it cannot be stopped.

use rusqlite::Connection;
use rusqlite::functions::{Context, FunctionFlags};
use rusqlite::types::{Value, ValueRef};
use senn_core::text::plain;

/// Bytes in a text that a query makes.
pub const LONGEST_TEXT: usize = 100_000;
const LONGEST_PATTERN: usize = 200;
/// Those that are as slow, or that make nothing but bulk.
pub const REFUSED: [&str; 5] = ["glob", "unhex", "zeroblob", "randomblob", "load_extension"];

type Function = fn(&[String]) -> Result<Value, &'static str>;

const FUNCTIONS: [(&str, i32, Function); 9] = [
    ("like", 2, |it| like(&it[0], &it[1], None)),
    ("like", 3, |it| like(&it[0], &it[1], it[2].chars().next())),
    ("lower", 1, |it| Ok(it[0].to_lowercase().into())),
    ("upper", 1, |it| Ok(it[0].to_uppercase().into())),
    ("instr", 2, |it| {
        Ok(it[0].find(&it[1]).map_or(0, |at| it[0][..at].chars().count() as i64 + 1).into())
    }),
    ("replace", 3, |it| match it[0].matches(&it[1]).count() * it[2].len() {
        _ if it[1].is_empty() => Ok(it[0].clone().into()),
        ..=LONGEST_TEXT => Ok(it[0].replace(&it[1], &it[2]).into()),
        _ => Err("string or blob too big"),
    }),
    ("trim", 2, |it| Ok(it[0].trim_matches(&*letters(&it[1])?).to_owned().into())),
    ("ltrim", 2, |it| Ok(it[0].trim_start_matches(&*letters(&it[1])?).to_owned().into())),
    ("rtrim", 2, |it| Ok(it[0].trim_end_matches(&*letters(&it[1])?).to_owned().into())),
];

/// `is_late` is asked before each call.
pub fn add_to(
    connection: &Connection,
    is_late: impl Fn() -> bool + Copy + Send + 'static,
) -> rusqlite::Result<()> {
    for (name, arguments, function) in FUNCTIONS {
        let call = move |context: &Context| {
            let texts: Option<Vec<_>> =
                (0..context.len()).map(|at| text(context.get_raw(at))).collect();
            let outcome = if is_late() {
                Err("interrupted")
            } else {
                texts.map_or(Ok(Value::Null), |texts| function(&texts))
            };
            outcome.map_err(|reason| rusqlite::Error::UserFunctionError(reason.into()))
        };
        connection.create_scalar_function(
            name,
            arguments,
            FunctionFlags::SQLITE_UTF8 | FunctionFlags::SQLITE_DETERMINISTIC,
            call,
        )?;
    }
    Ok(())
}

fn text(value: ValueRef) -> Option<String> {
    match value {
        ValueRef::Null => None,
        ValueRef::Integer(number) => Some(number.to_string()),
        ValueRef::Real(number) => Some(number.to_string()),
        ValueRef::Text(bytes) | ValueRef::Blob(bytes) => {
            Some(String::from_utf8_lossy(bytes).into())
        }
    }
}

fn letters(text: &str) -> Result<Vec<char>, &'static str> {
    (text.len() <= LONGEST_PATTERN).then(|| text.chars().collect()).ok_or("pattern too long")
}

/// Whatever the letter case, the accents and the spelling of umlauts.
fn like(pattern: &str, text: &str, escape: Option<char>) -> Result<Value, &'static str> {
    #[derive(PartialEq)]
    enum Part {
        Many,
        One,
        Letter(char),
    }
    let (mut written, mut parts) = (letters(&plain(pattern))?.into_iter(), Vec::new());
    while let Some(letter) = written.next() {
        parts.push(match letter {
            _ if Some(letter) == escape => Part::Letter(written.next().unwrap_or(letter)),
            '%' => Part::Many,
            '_' => Part::One,
            _ => Part::Letter(letter),
        });
    }
    let text: Vec<char> = plain(text).chars().collect();
    let (mut at, mut part, mut resumption) = (0, 0, None);
    while at < text.len() {
        match (parts.get(part), resumption) {
            (Some(Part::Many), _) => (part, resumption) = (part + 1, Some((at, part + 1))),
            (Some(next), _) if *next == Part::One || *next == Part::Letter(text[at]) => {
                (at, part) = (at + 1, part + 1)
            }
            (_, Some((start, after))) => {
                (at, part, resumption) = (start + 1, after, Some((start + 1, after)))
            }
            (_, None) => return Ok(false.into()),
        }
    }
    Ok(parts[part..].iter().all(|rest| *rest == Part::Many).into())
}
