//! Saying what was not found.

use senn_german::{fold, split_words};

use super::parts::is_among;
use super::quotes::Harvest;

const MOST_WORDS_NAMED: usize = 6;
// Words are folded, and so have no umlauts.
const ASKING_FOR_INTERVAL: [&str; 5] = ["wie oft", "wie haufig", "intervall", "rhythmus", "turnus"];
/// A word with one of these may give an interval. "Regelmässig" and "nach Bedarf" give none.
const TIMES: [&str; 13] = [
    "stund", "tag", "woch", "monat", "quartal", "jahr", "saison", "morgen", "abend", "fruhling",
    "sommer", "herbst", "winter",
];

/// What the closest quotes leave open of `question`.
pub fn of(question: &str, harvest: &Harvest) -> Vec<String> {
    let mut gaps = Vec::from_iter(
        (!harvest.is_sure)
            .then(|| "Ob diese Stellen die Frage beantworten, ist nicht sicher.".to_owned()),
    );
    if !harvest.unknown_words.is_empty() {
        let words = harvest.unknown_words.iter().take(MOST_WORDS_NAMED);
        let words: Vec<_> = words.map(|word| format!("«{word}»")).collect();
        gaps.push(format!("In keinem Dokument steht: {}.", words.join(", ")));
    }
    let has_interval = harvest.close.iter().any(|quote| may_give_interval(quote.text()));
    if !harvest.close.is_empty() && asks_for_interval(question) && !has_interval {
        gaps.push("Keine der am besten passenden Stellen nennt ein festes Intervall.".into());
    }
    gaps
}

fn asks_for_interval(question: &str) -> bool {
    let words = split_words(question).map(fold).collect::<Vec<_>>().join(" ");
    ASKING_FOR_INTERVAL.iter().any(|phrase| words.contains(phrase))
}

/// In doubt it says yes, since after a no the report states that the sources give no interval.
fn may_give_interval(text: &str) -> bool {
    split_words(text).map(fold).any(|word| {
        TIMES.iter().any(|time| word.contains(time))
            || is_among("jede jeden jedem jeder jedes x", word.trim_start_matches(char::is_numeric))
            || word.ends_with("mal")
    })
}
