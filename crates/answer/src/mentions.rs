//! Whether passages can stand in for the records: which words they know, and what kind of text they are.

use senn_records::german::{spelling, words};
use senn_search::Hit;

const ENDINGS: [&str; 8] = ["en", "er", "es", "em", "e", "n", "s", "t"];
const SHORTEST_STEM: usize = 3;
/// A shorter stem is inside many words by chance, as "best" is in "Bestimmung".
const SHORTEST_INNER_STEM: usize = 5;
const LAWS: [&str; 2] = ["gesetz", "verordnung"];
const PROVISIONS: [&str; 3] = ["Art.", "§", "Anhang"];
/// The file name and the first heading.
const TITLE_LINES: usize = 2;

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

/// Whether a passage is a provision of an act or an ordinance. A contract has articles too.
pub fn is_law(passage: &Hit) -> bool {
    let headings = || passage.outline.lines().chain(passage.heading.as_deref());
    let is_provision = |heading: &str| PROVISIONS.iter().any(|start| heading.starts_with(start));
    let mut title = headings().take(TITLE_LINES).flat_map(words).map(spelling);
    headings().any(is_provision) && title.any(|word| LAWS.iter().any(|law| word.contains(law)))
}

fn stem(word: &str) -> &str {
    let mut stems = ENDINGS.iter().filter_map(|ending| word.strip_suffix(ending));
    stems.find(|stem| stem.len() >= SHORTEST_STEM).unwrap_or(word)
}
