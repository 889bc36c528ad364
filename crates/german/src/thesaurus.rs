//! Words that can stand for one another, from `data/thesaurus.txt` and `data/paraphrases.txt`.

use memchr::memchr;

use super::relation::{ROOT_MARK, Relation};
use super::root;

/// A line for each listed term, sorted: the term, and those that can stand for it, each after a
/// space and the number of its relation.
static TABLE: &str = include_str!(concat!(env!("OUT_DIR"), "/thesaurus"));
/// Where each of its lines starts, in four bytes.
static STARTS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/thesaurus-starts"));

/// The terms that a text may use where a question has `term`, each once.
pub fn related(term: &str) -> Vec<(&'static str, Relation)> {
    let (root, by_root) = (root(term), format!("{ROOT_MARK}{}", root(term)));
    let keys = [term, &by_root].into_iter().chain((root != term).then_some(root));
    let entries = keys.filter_map(after).flat_map(|rest| first_line(rest).split(' '));
    let read = |entry: &'static str| {
        let (number, other) = entry.split_at_checked(1)?;
        Some((other, *Relation::ALL.get(number.parse::<usize>().ok()?)?))
    };
    let mut related: Vec<_> = entries.filter_map(read).filter(|(it, _)| *it != term).collect();
    related.sort_unstable();
    related.dedup_by_key(|(other, _)| *other);
    related
}

/// Whether `term` is listed, and so is a word even if no document uses it.
pub fn knows(term: &str) -> bool {
    after(term).is_some()
}

/// The listed terms that start with `letters`.
pub fn starting_with(letters: &str) -> impl Iterator<Item = &'static str> {
    let lines = from(letters).lines().take_while(move |line| line.starts_with(letters));
    lines.filter_map(|line| line.split(' ').next())
}

/// The table from the end of `key`, if a line starts with it.
fn after(key: &str) -> Option<&'static str> {
    from(key).strip_prefix(key).filter(|rest| rest.starts_with([' ', '\n']))
}

fn first_line(text: &str) -> &str {
    &text[..memchr(b'\n', text.as_bytes()).unwrap_or(text.len())]
}

/// The table from the first line that does not come before `key`.
fn from(key: &str) -> &'static str {
    let rest = |start: &[u8; 4]| &TABLE[u32::from_le_bytes(*start) as usize..];
    let (starts, _) = STARTS.as_chunks();
    let before = starts.partition_point(|start| rest(start).bytes().lt(key.bytes()));
    starts.get(before).map_or("", rest)
}
