//! Which days a sentence of a paper means.

use jiff::ToSpan;
use jiff::civil::Date;
use senn_core::text::{is_one_of, plain};
use senn_german::numbers::cardinal;
use senn_german::units::unit;
use senn_german::{fold, words};
use senn_tables::values::days_in_text::{Day, days_in};

use crate::question::{Cue, Question, Tense};

/// In an undated paper, a day that is no deadline and lies so far ahead is probably a diary's entry
/// from last year.
const DIARY_DAYS: i32 = 90;
/// The words between "bis" and the end of its day, as in "bis am Montag, dem 31. August".
const REACH: usize = 5;
/// Parts of the words for a period that starts when the paper arrives.
const REMEDIES: [&str; 5] = ["einsprache", "beschwerde", "rekurs", "rechtsmittel", "zahlungsfrist"];
const ARRIVALS: [&str; 9] =
    ["erhalt", "empfang", "zustell", "eroeffn", "mitteil", "publik", "datum", "rechnung", "heute"];

/// The days that `sentence` names. `written` is its paper's date if that `is_dated`, and else the
/// day of its upload.
pub fn named(sentence: &str, written: Date, is_dated: bool) -> Vec<Date> {
    let (mut days, mut deadlines) = (Vec::new(), None);
    for day in days_in(sentence) {
        let mut is_deadline =
            || deadlines.get_or_insert_with(|| deadlines_in(sentence, written)).contains(&day);
        days.extend(match day.date() {
            Some(date) => Some(date),
            None if is_deadline() => {
                let years = (written.year()..=written.year() + 1).filter_map(|it| day.in_year(it));
                years.filter(|it| *it >= written).min()
            }
            None => day
                .nearest(written)
                .filter(|it| is_dated || (*it - written).get_days() < DIARY_DAYS),
        });
    }
    days
}

/// The days by which something must be done. None in a clause on the past or a diary's line, and
/// not the end of a stretch such as "vom 1.6. bis 15.9.".
fn deadlines_in(sentence: &str, written: Date) -> Vec<Day> {
    let pieces: Vec<_> = sentence.trim_start_matches("- ").split_whitespace().collect();
    let text = |from: usize, to: usize| pieces[from..to.min(pieces.len())].join(" ");
    let days = |from, to| days_in(&text(from, to));
    let is_diary =
        pieces.first().is_some_and(|it| it.starts_with(char::is_numeric)) && !days(0, 2).is_empty();
    let deadline_at = |at: usize| {
        let word = plain(pieces[at].trim_matches(|it: char| !it.is_alphabetic()));
        if !is_one_of("bis spaetestens per faellig", &word)
            && !["frist", "termin", "schluss"].iter().any(|it| word.ends_with(it))
        {
            return None;
        }
        let ends_clause = |piece: &usize| pieces[*piece].ends_with([',', ';']);
        let start = (0..at).rfind(ends_clause).map_or(0, |last| last + 1);
        let end = (at..pieces.len()).find(ends_clause).map_or(pieces.len(), |last| last + 1);
        let clause = Question::new(&text(start, end), written);
        let is_demand = clause.has(&[Cue::Modal]) || pieces[start..end].contains(&"zu");
        let earlier = days(at.saturating_sub(2), at);
        let is_stretch = word == "bis" && !earlier.is_empty();
        match () {
            () if !is_demand && (is_diary || is_stretch || clause.tense() == Tense::Past) => None,
            () if word == "faellig" && !earlier.is_empty() => earlier.last().copied(),
            () => days(at + 1, at + 1 + REACH).first().copied(),
        }
    };
    (0..pieces.len()).filter_map(deadline_at).collect()
}

/// The earliest end of a period such as "innert 30 Tagen" in a paper of the day `written`. It may
/// end later, as it runs from the paper's arrival. One that runs from another event has none.
pub fn earliest_end(sentence: &str, written: Date) -> Option<Date> {
    let text = plain(sentence);
    let words = words(&text);
    let is_remedy = text.contains("frist") && REMEDIES.iter().any(|it| text.contains(it));
    (1..words.len().saturating_sub(1)).find_map(|at| {
        let count = words[at].parse().ok().or_else(|| cardinal(&fold(words[at])));
        let count = count.or(is_one_of("einer eines einem", words[at]).then_some(1))?;
        let count = i32::try_from(count).ok().filter(|it| *it < 1_000)?;
        let span =
            match unit(words[at + 1].trim_start_matches("kalender").trim_start_matches("arbeits"))?
            {
                "tag" => count.days(),
                "woche" => count.weeks(),
                "monat" => count.months(),
                _ => return None,
            };
        let is_within = words[at.saturating_sub(4)..at]
            .iter()
            .any(|it| is_one_of("innert innerhalb binnen", it));
        let starts_otherwise = match &words[at + 2..] {
            ["nach" | "seit" | "ab" | "vor", event @ ..] => {
                !event.iter().take(3).any(|word| ARRIVALS.iter().any(|it| word.contains(it)))
            }
            _ => false,
        };
        ((is_within || is_remedy) && !starts_otherwise).then(|| written.saturating_add(span))
    })
}
