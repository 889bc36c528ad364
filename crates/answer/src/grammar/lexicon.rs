//! The words that mean the same on every farm: those of the declarations and of `phrases.txt`.

use std::collections::BTreeMap;
use std::ops::Bound;
use std::sync::LazyLock;

use senn_core::Collection;
use senn_core::collections::{Choice, Field, Kind};
use senn_core::withdrawal::{PERIOD_WORDS, Produce};
use senn_records::german::spelling;
use serde::Deserialize;
use serde::de::value::{Error, StrDeserializer};

use super::condition::Condition;
use super::cue::Cue;
use super::sense::Sense;

/// Words in the longest phrase.
pub const LONGEST_PHRASE: usize = 6;
/// What declension adds to a word.
pub const ENDINGS: [&str; 9] = ["e", "n", "s", "en", "er", "es", "em", "in", "innen"];

const PHRASES: &str = include_str!("../../data/phrases.txt");

type Lexicon = BTreeMap<String, Vec<Sense>>;

static LEXICON: LazyLock<Lexicon> = LazyLock::new(|| {
    let mut lexicon = Lexicon::new();
    for (meaning, words) in lines(&PHRASES.replace("\n    ", " ")) {
        let Some(sense) = parse(meaning) else { continue };
        for word in words.split_whitespace() {
            lexicon.entry(spelling(word)).or_default().push(sense.clone());
        }
    }
    let plurals = PERIOD_WORDS.map(|word| format!("{word}en"));
    let periods = PERIOD_WORDS
        .into_iter()
        .chain(plurals.iter().map(String::as_str))
        .map(|word| (word, Cue::Blocked));
    let produce = Produce::ALL.into_iter().zip([Cue::Milk, Cue::Meat, Cue::Organs, Cue::Eggs]);
    for (word, cue) in
        periods.chain(produce.flat_map(|(it, cue)| it.words().map(move |word| (word, cue))))
    {
        lexicon
            .entry(spelling(word))
            .or_default()
            .push(Sense { cues: vec![cue], ..Sense::default() });
    }
    for collection in Collection::ALL {
        for (word, sense) in declared(collection) {
            let senses = lexicon.entry(spelling(&word).replace(' ', "_")).or_default();
            if senses.iter().all(|known| known.collection != sense.collection) {
                senses.push(sense);
            }
        }
    }
    lexicon
});

/// The senses of a word, or of a phrase joined by `_`, in any case and number.
pub fn senses(phrase: &str) -> Vec<Sense> {
    let mut senses = LEXICON.get(phrase).cloned().unwrap_or_default();
    // A small word, such as "einen", is never the declined form of a noun.
    if senses.iter().any(|sense| sense.collection.is_none() && !sense.cues.contains(&Cue::Edit)) {
        return senses;
    }
    let stems = ENDINGS.iter().filter_map(|ending| {
        LEXICON.get(phrase.strip_suffix(ending).filter(|stem| stem.len() > 2)?)
    });
    for sense in stems.flatten().filter(|sense| sense.collection.is_some()) {
        if senses.iter().all(|known| known.collection != sense.collection) {
            senses.push(sense.clone());
        }
    }
    senses
}

/// The words and phrases that start with `start`.
pub fn words_from(start: &str) -> impl Iterator<Item = &'static str> {
    let later = LEXICON.range::<str, _>((Bound::Included(start), Bound::Unbounded));
    later.map(|(word, _)| word.as_str()).take_while(move |word| word.starts_with(start))
}

/// Builds the grammar's lexicon, which the first question would otherwise wait for.
pub fn prepare() {
    LazyLock::force(&LEXICON);
}

fn declared(collection: Collection) -> Vec<(String, Sense)> {
    let declaration = collection.declaration();
    let nouns =
        declaration.asked.split_whitespace().chain([declaration.singular, declaration.plural]);
    let mut words: Vec<_> =
        nouns.map(|noun| (noun.into(), Sense { is_noun: true, ..Sense::of(collection) })).collect();
    for field in declaration.fields {
        let sense = Sense { fields: vec![field], ..Sense::of(collection) };
        words.extend(field.asked.split_whitespace().map(|word| (word.into(), sense.clone())));
        if field.kind == Kind::Decimal {
            words.extend(extremes(field, &sense));
        }
        for choice in field.choices().iter().filter(|choice| choice.name != "other") {
            words.extend(choice_words(collection, field, choice));
        }
    }
    words
}

/// "Höchster Preis" and its like, for each noun that asks for a number.
fn extremes(field: &Field, asked: &Sense) -> Vec<(String, Sense)> {
    let mut phrases = Vec::new();
    for noun in field.asked.split_whitespace().filter(|it| it.starts_with(char::is_uppercase)) {
        for (stem, cue) in [("höchst", Cue::Most), ("tiefst", Cue::Least)] {
            let sense = Sense { cues: vec![cue], ..asked.clone() };
            let phrase = |ending| (format!("{stem}{ending}_{noun}"), sense.clone());
            phrases.extend(["e", "en", "er", "es"].map(phrase));
        }
    }
    phrases
}

fn choice_words(collection: Collection, field: &Field, choice: &Choice) -> Vec<(String, Sense)> {
    let Some(condition) = Condition::one_of(collection, field.name, &[choice.name]) else {
        return Vec::new();
    };
    let words =
        choice.words.iter().copied().chain(choice.plural).chain(choice.asked.split_whitespace());
    let sense = |word: &str| Sense {
        is_noun: choice.plural.is_some() && word.starts_with(char::is_uppercase),
        ..Sense::requiring(collection, condition.clone())
    };
    words.filter(|word| word.len() > 1).map(|word| (word.into(), sense(word))).collect()
}

fn lines(phrases: &str) -> impl Iterator<Item = (&str, &str)> {
    phrases.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(" : "))
}

fn parse(meaning: &str) -> Option<Sense> {
    let mut sense = Sense::default();
    for part in meaning.split_whitespace() {
        if let Ok(collection) = part.parse() {
            sense.collection = Some(collection);
        } else if let Some(name) = part.strip_prefix('?') {
            sense.fields.push(sense.collection?.field(name)?);
        } else if let Some((name, choices)) = part.split_once('=') {
            let choices: Vec<_> = choices.split(',').collect();
            sense.conditions.push(Condition::one_of(sense.collection?, name, &choices)?);
        } else if let Some((name, text)) = part.split_once('~') {
            sense.conditions.push(Condition::contains(sense.collection?.field(name)?, text));
        } else if part == "noun" {
            sense.is_noun = true;
        } else if part != "|" {
            sense.cues.push(Cue::deserialize(StrDeserializer::<Error>::new(part)).ok()?);
        }
    }
    if meaning.contains('|') {
        sense.conditions = vec![Condition::ambiguous(sense.conditions)?];
    }
    Some(sense)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_of_phrases_is_understood() {
        for (meaning, _) in lines(PHRASES) {
            assert!(parse(meaning).is_some(), "{meaning}");
        }
        assert!(words_from("").all(|phrase| phrase.split('_').count() <= LONGEST_PHRASE));
    }
}
