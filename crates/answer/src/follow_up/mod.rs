//! Makes a follow-up into a question that stands alone, where there is just one way to.
//!
//! The reply then says how it was understood, so no other question is ever answered silently.

mod pronouns;
mod subjects;

use std::ops::Range;

use senn_core::agent::{Answer, Source};
use senn_core::limits;
use senn_core::text::{fold, is_one_of};
use senn_records::Farm;
use senn_search::split_words;
use senn_store::{Exchange, History};

const EXCHANGES_KEPT: usize = 3;
const ANSWER_CHARS_KEPT: usize = 1_000;
const RECORDS_KEPT: usize = 10;
const LEANING_WORDS: usize = 4;

const LEADS: &str = "und aber";
const QUESTION_WORDS: &str = "wer wen wem wessen was wann wo wie warum weshalb wieso wieviel \
    wieviele welche welcher welches welchem welchen womit wohin woher";
/// The words of "und wie sieht es … aus?" and its like.
const FRAME: &str = "und aber was wie ist sind es sieht steht gilt aus denn jetzt";
const PREPOSITIONS: &str = "bei beim mit fuer im in von vom auf";
const ARTICLES: &str = "der die das dem den";
const VERBS: &str = "ist sind war waren hat haben habe hatte hatten wird werden wurde wurden gibt \
    darf duerfen muss muessen kann koennen steht stehen heisst";
/// Words that point back at something which no name can replace.
const POINTERS: &str = "davon darunter dafuer damit dabei dazu daran darauf danach davor damals \
    dann dies diese dieser dieses diesem diesen jene jener dessen deren denen ihnen";
const PERIODS: &str = "jahr jahres monat monats woche saison fruehling sommer herbst winter";

/// How a question that names an earlier answer is to be read.
#[derive(Debug, PartialEq, Eq)]
pub enum Reading {
    /// It needs nothing of what came before.
    AsAsked,
    /// It means this.
    Completed(String),
    /// It needs what came before, and could mean several things: perhaps one of these names.
    Unclear(Vec<String>),
}

/// A word of a question, and where it stands.
struct Word<'a> {
    typed: &'a str,
    folded: String,
    range: Range<usize>,
}

impl Word<'_> {
    fn is(&self, words: &str) -> bool {
        is_one_of(words, &self.folded)
    }

    fn is_noun(&self) -> bool {
        self.range.start > 0 && self.typed.starts_with(char::is_uppercase)
    }
}

fn words(text: &str) -> Vec<Word<'_>> {
    let mut end = 0;
    let located = split_words(text).map(|typed| {
        let start = end + text[end..].find(typed).unwrap_or_default();
        end = start + typed.len();
        Word { typed, folded: fold(typed), range: start..end }
    });
    located.collect()
}

/// Reads `question` in the light of `history`.
pub fn read(question: &str, history: &History, farm: &Farm) -> Reading {
    let Some(last) = history.exchanges.last() else { return Reading::AsAsked };
    let all = words(question);
    let lead = all.iter().take_while(|word| word.is(LEADS)).count();
    let rest = all.get(lead).map_or("", |first| &question[first.range.start..]);
    let words = words(rest);

    let reading = if points_back(&words) {
        Reading::Unclear(Vec::new())
    } else if let Some(reading) = pronouns::replace(rest, &words, last, &history.records, farm) {
        reading
    } else if let Some(completed) = subjects::swap(rest, &words, last, farm) {
        Reading::Completed(completed)
    } else if lead == 0 && is_whole(&words) {
        return Reading::AsAsked;
    } else if is_whole_with_subject(&words, farm) {
        return Reading::Completed(capitalised(rest));
    } else {
        Reading::Unclear(Vec::new())
    };
    match reading {
        Reading::Completed(text)
            if !last.stands_alone || text.chars().count() > limits::QUESTION_CHARS =>
        {
            Reading::Unclear(Vec::new())
        }
        Reading::Completed(text) => Reading::Completed(capitalised(&text)),
        reading => reading,
    }
}

/// Whether a question that could stand alone is short enough to lean on the last.
pub fn may_lean(question: &str) -> bool {
    words(question).len() <= LEANING_WORDS
}

fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// "Dieses Jahr" points at nothing that was said.
fn points_back(words: &[Word]) -> bool {
    let pointers = words.iter().enumerate().filter(|(_, word)| word.is(POINTERS));
    pointers.into_iter().any(|(at, _)| !words.get(at + 1).is_some_and(|next| next.is(PERIODS)))
        || words.last().is_some_and(|word| word.is("das"))
}

/// Whether the words ask something by themselves, unlike "wann?" or "im Winter?".
fn is_whole(words: &[Word]) -> bool {
    let opens_as_fragment = |first: &Word| first.is(PREPOSITIONS) || first.is(ARTICLES);
    let is_empty = |word: &Word| word.is(FRAME) || word.is(QUESTION_WORDS);
    let opening = words.iter().find(|word| !word.is(FRAME));
    let is_fragment = opening.is_some_and(opens_as_fragment) && !words.iter().any(is_own_verb);
    let content =
        words.iter().filter(|it| !is_empty(it) && !senn_search::terms(it.typed).is_empty());
    match content.count() {
        0 => false,
        1 => words.len() > 2 && words.iter().any(Word::is_noun) && !is_fragment,
        _ => true,
    }
}

/// A verb that is no part of "was ist mit …?".
fn is_own_verb(word: &Word) -> bool {
    word.is(VERBS) && !word.is(FRAME)
}

/// After "und", a question stands alone only if it has a verb and names what it is about.
fn is_whole_with_subject(words: &[Word], farm: &Farm) -> bool {
    let is_frame_only =
        words.iter().any(|word| word.is("mit es")) && !words.iter().any(is_own_verb);
    words.first().is_some_and(|first| first.is(QUESTION_WORDS))
        && words.iter().any(|word| word.is(VERBS))
        && !is_frame_only
        && subjects::find(words, farm).iter().any(subjects::Subject::is_thing)
}

/// The refusal of a follow-up that is unclear.
pub fn refusal(names: &[String]) -> String {
    let doubt = match names {
        [_, _, ..] => format!("Ich weiss nicht, wer gemeint ist: {}?", names.join(" oder ")),
        _ => "Ich weiss nicht sicher, worauf sich diese Frage bezieht.".into(),
    };
    format!("{doubt} Stell die Frage bitte vollständig.")
}

/// `history` with one more exchange, and without the oldest if that makes too many.
pub fn extend(mut history: History, question: &str, stands_alone: bool, reply: &Answer) -> History {
    let answer = reply.answer.chars().take(ANSWER_CHARS_KEPT).collect();
    history.exchanges.push(Exchange { question: question.into(), stands_alone, answer });
    history.exchanges.drain(..history.exchanges.len().saturating_sub(EXCHANGES_KEPT));
    let records = reply.sources.iter().filter_map(|source| match source {
        Source::Record(record) => Some(record.id),
        Source::Passage(_) => None,
    });
    History { records: records.take(RECORDS_KEPT).collect(), ..history }
}
