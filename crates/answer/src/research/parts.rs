//! Splitting a question into those that it holds.

use senn_core::text::is_one_of;
use senn_german::{fold, is_function_word, split_words};
use serde::{Deserialize, Serialize};

/// With more parts, the limit on citations would leave some without a source.
const MOST_PARTS: usize = 5;
// Words are folded, and so have no umlauts.
const QUESTION_WORDS: &str = "wer wem wen wessen was wann wo wohin woher wie wieviel wieviele \
    warum weshalb wieso wozu wofur womit welche welcher welches welchen welchem";
const PREPOSITIONS: &str = "ab an auf bei bis fur in innert mit nach seit unter von zu";
/// A part with one of these leans on the part before.
const BACK_REFERENCES: &str =
    "sie ihn ihm ihnen dabei dafur dazu davon damit danach dort diese dies";

/// Folded words that order a report, and how near the start they do so.
const ORDERS: [&str; 8] = [
    "erstelle",
    "schreibe",
    "fasse",
    "recherchiere",
    "bericht",
    "uberblick",
    "ubersicht",
    "zusammenfassung",
];
const WORDS_OF_ORDER: usize = 4;

const BEFORE_THE_TOPIC: &str = "mir uns bitte ein eine einen kurzen uber zu zum zur thema";

/// A question that is searched by itself.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct QuestionPart {
    /// As the report shows it.
    pub question: String,
    /// With the subject that it leaves to the part before.
    pub query: String,
    /// Whether the user asked it. What a model added is left out unless it finds an answer.
    pub is_asked: bool,
}

/// A part for each question mark, and for each "und" before a question word. What is told around
/// a question stays with it.
pub fn split(question: &str) -> Vec<QuestionPart> {
    let words: Vec<&str> = question.split_whitespace().collect();
    let mut texts: Vec<Vec<&str>> = vec![Vec::new()];
    for (at, word) in words.iter().enumerate() {
        let has_room = texts.len() < MOST_PARTS;
        let Some(text) = texts.last_mut() else { break };
        let rest = &words[at + 1..];
        let joins = ["und", "sowie"].contains(word) && !text.is_empty() && opens_question(rest);
        // "Wann und wie …" stays one part, as "Wann" alone has no noun to search for.
        if has_room && joins && nouns(&text.join(" ")).next().is_some() {
            texts.push(Vec::new());
            continue;
        }
        text.push(word);
        if has_room && word.ends_with('?') && rest.iter().any(|later| later.ends_with('?')) {
            texts.push(Vec::new());
        }
    }

    let mut parts: Vec<QuestionPart> = Vec::new();
    for text in texts {
        let mut question = text.join(" ").trim_end_matches(',').to_owned();
        let mut query = question.clone();
        if let Some(before) = parts.last().filter(|_| leans_back(&question)) {
            query.extend(nouns(&before.query).flat_map(|noun| [" ", noun]));
        }
        if let Some(first) = question.chars().next() {
            question.replace_range(..first.len_utf8(), &first.to_uppercase().to_string());
        }
        parts.push(QuestionPart { question, query, is_asked: true });
    }
    parts
}

/// Adds a model's questions, as far as there is room.
pub fn extend(parts: &mut Vec<QuestionPart>, questions: Vec<String>) {
    for question in questions {
        if parts.len() < MOST_PARTS && parts.iter().all(|part| part.question != question) {
            parts.push(QuestionPart { query: question.clone(), question, is_asked: false });
        }
    }
}

fn opens_question(words: &[&str]) -> bool {
    match words {
        [first, second, ..] if is_among(PREPOSITIONS, first) => is_among(QUESTION_WORDS, second),
        [first, ..] => is_among(QUESTION_WORDS, first),
        [] => false,
    }
}

fn leans_back(question: &str) -> bool {
    nouns(question).next().is_none()
        || split_words(question).any(|word| is_among(BACK_REFERENCES, word))
}

fn nouns(question: &str) -> impl Iterator<Item = &str> {
    (split_words(question).skip(1))
        .filter(|word| word.starts_with(char::is_uppercase) && !is_function_word(&fold(word)))
}

/// Whether a list of folded words has `word`.
pub fn is_among(list: &str, word: &str) -> bool {
    is_one_of(list, &fold(word))
}

/// `die Pacht` of `Erstelle einen Bericht über die Pacht`: no document is about the report.
pub fn without_orders(question: &str) -> String {
    let is_order = |word: &str| {
        ORDERS.contains(&&*fold(word.trim_matches(|letter: char| !letter.is_alphabetic())))
    };
    let words = question.split_whitespace().enumerate();
    let kept = words.filter(|(at, word)| *at >= WORDS_OF_ORDER || !is_order(word));
    let kept: Vec<_> = kept.map(|(_, word)| word).collect();
    let is_ordered = kept.len() < question.split_whitespace().count();
    let topic = kept.into_iter().skip_while(|word| is_ordered && is_among(BEFORE_THE_TOPIC, word));
    topic.collect::<Vec<_>>().join(" ")
}
