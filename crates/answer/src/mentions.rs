//! Whether passages know the words that the records do not.

use senn_records::german::{spelling, words};
use senn_search::Hit;

const ENDINGS: [&str; 8] = ["en", "er", "es", "em", "e", "n", "s", "t"];
const SHORTEST_STEM: usize = 3;
/// A shorter stem is inside many words by chance, as "best" is in "Bestimmung".
const SHORTEST_INNER_STEM: usize = 5;

/// Whether each of `asked` occurs in some passage, but for its ending.
pub fn mention_all(passages: &[Hit], asked: &[String]) -> bool {
    let texts = passages.iter().flat_map(|hit| [hit.heading.as_deref(), Some(&hit.text)]).flatten();
    let written: Vec<_> = texts.flat_map(words).map(spelling).collect();
    asked.iter().flat_map(|run| run.split_whitespace()).map(spelling).all(|word| {
        let asked = stem(&word);
        written.iter().any(|it| {
            stem(it).ends_with(asked)
                || it.ends_with(asked)
                || (asked.len() >= SHORTEST_INNER_STEM && it.contains(asked))
        })
    })
}

fn stem(word: &str) -> &str {
    let mut stems = ENDINGS.iter().filter_map(|ending| word.strip_suffix(ending));
    stems.find(|stem| stem.len() >= SHORTEST_STEM).unwrap_or(word)
}
