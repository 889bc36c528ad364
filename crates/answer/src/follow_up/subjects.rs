//! "Und bei Schafen?": the last question, about something else of the same sort.

use std::ops::Range;

use senn_core::Collection;
use senn_core::text::fold;
use senn_records::german::month;
use senn_records::{Farm, Record, ear_tag};
use senn_store::Exchange;

use super::{ARTICLES, FRAME, PREPOSITIONS, Word, words};

/// The most words in a name. An ear tag has five.
const NAME_WORDS: usize = 5;

/// Something that a question names.
pub struct Subject<'a> {
    sort: Sort,
    /// Which of the question's words name it.
    words: Range<usize>,
    /// The records that have that name.
    pub records: Vec<&'a Record>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Sort {
    Named(Collection),
    /// A kind of animal, or of crop.
    Kind(usize),
    Produce,
    Month,
    Year,
}

impl Subject<'_> {
    /// Whether a question can be about it alone.
    pub fn is_thing(&self) -> bool {
        matches!(self.sort, Sort::Named(_) | Sort::Kind(_))
    }
}

/// The last question with the one subject that `words` name, in place of its one of that sort.
pub fn swap(question: &str, words: &[Word], last: &Exchange, farm: &Farm) -> Option<String> {
    let [new] = &find(words, farm)[..] else { return None };
    let (before, after) = (&words[..new.words.start], &words[new.words.end..]);
    let is_filler = |word: &Word| word.is(FRAME) || word.is(PREPOSITIONS) || word.is(ARTICLES);
    // "Was ist Dinkel?" is a question of its own.
    let is_framed = before.iter().any(|word| word.is(FRAME));
    if !before.iter().chain(after).all(is_filler)
        || (is_framed && !before.iter().any(|word| word.is(PREPOSITIONS)))
    {
        return None;
    }
    let old_words = self::words(&last.question);
    let mut rivals = find(&old_words, farm).into_iter().filter(|old| old.sort == new.sort);
    let (Some(old), None) = (rivals.next(), rivals.next()) else { return None };

    // "Beim Milchvieh" becomes "bei Schafen", but "von Bella" only "von Flora".
    let (old_start, new_start) = match (preposition(&old_words, &old), preposition(words, new)) {
        (Some(was), Some(is)) if was.folded[..2] == is.folded[..2] => (was, is),
        _ => with_articles(&old_words[..=old.words.start], &words[..=new.words.start]),
    };
    let mut completed = last.question.clone();
    let replaced = old_start.range.start..old_words[old.words.end - 1].range.end;
    let replacement = new_start.range.start..words[new.words.end - 1].range.end;
    completed.replace_range(replaced, &question[replacement]);
    Some(completed)
}

/// The last word of each, or the article before it if both have one.
fn with_articles<'a>(old: &'a [Word<'a>], new: &'a [Word<'a>]) -> (&'a Word<'a>, &'a Word<'a>) {
    match (old, new) {
        ([.., was, _], [.., is, _]) if was.is(ARTICLES) && is.is(ARTICLES) => (was, is),
        _ => (&old[old.len() - 1], &new[new.len() - 1]),
    }
}

fn preposition<'a>(words: &'a [Word<'a>], subject: &Subject) -> Option<&'a Word<'a>> {
    let mut before = words[..subject.words.start].iter().rev();
    before.find(|word| !word.is(ARTICLES)).filter(|word| word.is(PREPOSITIONS))
}

/// All that `words` name, the longest name first at each place.
pub fn find<'a>(words: &[Word], farm: &'a Farm) -> Vec<Subject<'a>> {
    let (mut subjects, mut start) = (Vec::new(), 0);
    while start < words.len() {
        let mut ends = (start + 1..=words.len().min(start + NAME_WORDS)).rev();
        let found = ends.find_map(|end| {
            let (sort, records) = sort_of(&words[start..end], farm)?;
            Some(Subject { sort, words: start..end, records })
        });
        start = found.as_ref().map_or(start + 1, |subject| subject.words.end);
        subjects.extend(found);
    }
    subjects
}

fn sort_of<'a>(words: &[Word], farm: &'a Farm) -> Option<(Sort, Vec<&'a Record>)> {
    let phrase = fold(&words.iter().map(|word| word.typed).collect::<Vec<_>>().join(" "));
    let is_year = phrase.parse().is_ok_and(|year: u32| (1990..2100).contains(&year));
    if is_year || ["heuer", "dieses jahr", "letztes jahr"].contains(&phrase.as_str()) {
        return Some((Sort::Year, Vec::new()));
    }
    for collection in [Collection::Animals, Collection::Places, Collection::Contacts] {
        let Some(table) = farm.table(collection) else { continue };
        let name = if collection == Collection::Animals {
            ear_tag::compact(&phrase)
        } else {
            phrase.clone()
        };
        let records: Vec<_> = table.named(&name).collect();
        if !records.is_empty() {
            return Some((Sort::Named(collection), records));
        }
    }
    let sort = match words {
        [word] if word.is("milch fleisch") => Sort::Produce,
        [word] if month(&word.folded).is_some() => Sort::Month,
        [word] => Sort::Kind(senn_search::family_of_kind(word.typed)?),
        _ => return None,
    };
    Some((sort, Vec::new()))
}
