//! Swiss German: its small words by a list, and all others by their sound.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::lexicon::entries_of;

static WORDS: LazyLock<FxHashMap<&str, (&str, bool)>> = LazyLock::new(|| {
    let lines =
        entries_of(include_str!("../data/dialect.txt")).filter_map(|it| it.split_once(" : "));
    let entries = lines.flat_map(|(standard, words)| {
        words
            .split(' ')
            .map(move |word| (word.trim_start_matches('!'), (standard, !word.starts_with('!'))))
    });
    entries.collect()
});

/// The standard words for a dialect word in lower case, and whether it can be nothing but dialect.
pub fn standard_word(word: &str) -> Option<(&'static str, bool)> {
    WORDS.get(word).copied()
}

/// What a term keeps in any dialect: its consonants, but for the shifts that all dialects share.
pub fn sound(term: &str) -> String {
    let term = term.replace("scht", "st").replace("schp", "sp").replace("sch", "S");
    let term = term.strip_suffix("ig").map_or(term.clone(), |rest| format!("{rest}ung"));
    let mut sound: Vec<char> = term.replace("ch", "k").replace("ck", "k").chars().collect();
    sound.retain(|letter| !"aeiouyh".contains(*letter));
    sound.dedup();
    // Dialects drop the n of an ending, also within a compound.
    let last = sound.len().saturating_sub(1);
    sound
        .into_iter()
        .enumerate()
        .filter(|&(at, it)| it != 'n' || at == 0 || at + 1 == last)
        .map(|it| it.1)
        .collect()
}
