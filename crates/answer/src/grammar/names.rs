//! The words that only this farm has: its names, breeds, crops and titles.

use std::cell::LazyCell;

use senn_core::Collection;
use senn_core::collections::{Kind, Mention};
use senn_records::german::spelling;
use senn_records::{Entry, Farm, Filter, Vocabulary, ear_tag};

use super::condition::Condition;
use super::lexicon::ENDINGS;
use super::sense::Sense;

/// A word this short stands for a longer text only together with others.
const SHORTEST_PART: usize = 3;
/// The values that a label spells out.
const VALUES_NAMED: usize = 6;
/// What a separable verb may start with.
pub const PARTICLES: [&str; 9] = ["ab", "an", "auf", "aus", "ein", "nach", "weg", "zu", "rein"];

/// The longest run at the start of `words` that the farm knows, and its senses.
pub fn read(farm: &Farm, words: &[String]) -> Option<(usize, Vec<Sense>)> {
    if let Some(tagged) = read_ear_tag(farm, words) {
        return Some(tagged);
    }
    let mut matches = Vec::new();
    let (first, forms) = (words.first()?, LazyCell::new(|| other_forms(&words[0])));
    let tables = Collection::ALL.into_iter().filter_map(|collection| farm.table(collection));
    for table in tables.filter(|table| table.vocabulary().words().next().is_some()) {
        for entry in entries(table.vocabulary(), first, &forms) {
            matches.push((run_length(entry, words), table.collection(), entry));
        }
    }
    let length = matches.iter().map(|&(length, ..)| length).max().unwrap_or_default();
    matches.retain(|&(run, _, entry)| {
        run == length && (run > 1 || entry.words.len() == 1 || words[0].len() >= SHORTEST_PART)
    });
    matches
        .sort_by_key(|&(_, collection, entry)| (collection, collection.position(entry.field.name)));
    let fields = matches.chunk_by(|a, b| a.1 == b.1 && a.2.field.name == b.2.field.name);
    let mut senses: Vec<_> = fields
        .map(|same| sense(same[0].1, same.iter().map(|&(.., entry)| entry).collect(), length))
        .collect();
    if length <= 1 {
        senses.extend(animals_called(farm, words.first()?).filter(|_| is_number(&words[0])));
    }
    (!senses.is_empty()).then_some((length.max(1), senses))
}

fn entries<'a>(vocabulary: &'a Vocabulary, word: &str, forms: &[String]) -> Vec<&'a Entry> {
    let mut entries: Vec<_> = vocabulary.with_word(word).collect();
    if is_number(word) {
        return entries;
    }
    // A name is declined only by its genitive.
    let genitive = word.strip_suffix('s').filter(|_| entries.is_empty());
    entries.extend(genitive.into_iter().flat_map(|name| vocabulary.with_word(name)));
    for form in forms {
        let declined = vocabulary.with_word(form);
        entries.extend(
            declined.filter(|entry| entry.field.mention != Mention::Name && is_plain(entry)),
        );
    }
    entries
}

fn is_plain(entry: &Entry) -> bool {
    !matches!(entry.field.kind, Kind::Link(_))
}

/// The word with another ending, and the infinitive if it is a participle.
fn other_forms(word: &str) -> Vec<String> {
    let stems = ENDINGS
        .iter()
        .filter(|&&ending| ending != "s")
        .filter_map(|ending| word.strip_suffix(ending));
    let mut forms: Vec<_> =
        stems.filter(|stem| stem.len() > SHORTEST_PART).map(String::from).collect();
    if word.len() > SHORTEST_PART {
        forms.extend(["n", "en", "e"].map(|ending| format!("{word}{ending}")));
    }
    for particle in PARTICLES.into_iter().chain([""]) {
        let Some(rest) = word.strip_prefix(particle) else { continue };
        let Some(verb) = rest.strip_prefix("ge").or(rest.ends_with("iert").then_some(rest)) else {
            continue;
        };
        for stem in ["t", "et", "en"].iter().filter_map(|ending| verb.strip_suffix(ending)) {
            let infinitives = ["en", "n"].map(|ending| format!("{particle}{stem}{ending}"));
            forms.extend(infinitives.map(|form| spelling(&form)));
        }
    }
    forms
}

/// How many of `words`, from the first on, are different words of `entry`.
fn run_length(entry: &Entry, words: &[String]) -> usize {
    let belongs = |&(at, word): &(usize, &String)| {
        let is_word = |known: &String| known == word || word.strip_suffix('s') == Some(known);
        entry.words.iter().any(is_word) && !words[..at].contains(word)
    };
    1 + words.iter().enumerate().take(entry.words.len()).skip(1).take_while(belongs).count()
}

fn sense(collection: Collection, mut entries: Vec<&Entry>, length: usize) -> Sense {
    let field = entries[0].field;
    let is_whole = |entry: &&Entry| entry.words.len() == length;
    let is_partial = !entries.iter().any(is_whole);
    if !is_partial && field.mention != Mention::Topic && field.varieties.is_empty() {
        entries.retain(is_whole);
    }
    entries.sort_by_key(|entry| &entry.text);
    entries.dedup_by_key(|entry| &entry.text);
    let sense = Sense { is_own_word: true, is_partial, ..Sense::of(collection) };
    if field.mention == Mention::Name {
        return Sense {
            named: entries.iter().flat_map(|entry| entry.records.clone()).collect(),
            ..sense
        };
    }
    let texts: Vec<_> = entries.iter().map(|entry| entry.text.as_str()).collect();
    let more = if texts.len() > VALUES_NAMED { " und ähnliche" } else { "" };
    let named = texts[..texts.len().min(VALUES_NAMED)].join(" oder ");
    let label = format!("{}: {named}{more}", field.label());
    let conditions = vec![Condition::new(field.name, Filter::is(field.name, texts), label)];
    Sense { conditions, is_topic: field.mention == Mention::Topic, ..sense }
}

/// An ear tag, with or without `CH`, in however many pieces it was typed.
fn read_ear_tag(farm: &Farm, words: &[String]) -> Option<(usize, Vec<Sense>)> {
    let country = usize::from(words.first()? == "ch");
    let mut tag = String::from("ch");
    for (at, digits) in words.iter().enumerate().skip(country).take(4) {
        tag.push_str(&ear_tag::compact(Some(digits).filter(|digits| is_number(digits))?));
        if let Some(sense) = animals_called(farm, &tag) {
            return Some((at + 1, vec![sense]));
        }
    }
    None
}

fn animals_called(farm: &Farm, text: &str) -> Option<Sense> {
    let named = farm.table(Collection::Animals)?.named(text).map(|animal| animal.id).collect();
    Some(Sense { named, is_own_word: true, ..Sense::of(Collection::Animals) })
        .filter(Sense::is_name)
}

pub fn is_number(word: &str) -> bool {
    word.starts_with(|letter: char| letter.is_ascii_digit())
}
