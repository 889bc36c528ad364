//! From what a model wrote to an answer that may leave.

use std::collections::{BTreeSet, HashSet};

use senn_core::Collection;
use senn_core::agent::Source;
use senn_german::{fold, sentences, split_words};
use senn_records::Farm;

use super::evidence::{Evidence, Exhibit};
use crate::check::{self, Unsupported};
use crate::desk::Desk;
use crate::frames::LINKED;
use crate::question::Question;
use crate::release::states_verdict;
use crate::reply::Reply;

/// The answer, if every claim of `written` is supported. `asked` is all that the user has said.
pub fn answer(
    desk: &Desk,
    asked: &str,
    question: &str,
    written: &str,
    evidence: &Evidence,
) -> Result<Reply, Unsupported> {
    let (claims, texts) = (check::claims(written)?, evidence.texts());
    let texts: Vec<_> = texts.iter().map(String::as_str).collect();
    let (animals, names) =
        (names_in(&desk.farm, &[Collection::Animals]), names_in(&desk.farm, &LINKED));
    let words = |text: &str| {
        split_words(text)
            .filter(|it| it.starts_with(char::is_uppercase))
            .map(fold)
            .collect::<Vec<_>>()
    };
    let (mut reply, mut told, mut origins) = (Reply::default(), HashSet::new(), BTreeSet::new());
    for claim in &claims {
        let exhibit = |&number| evidence.get(number).ok_or(Unsupported::Citation(number));
        let exhibits = claim.cites.iter().map(exhibit).collect::<Result<Vec<_>, _>>()?;
        let cited = exhibits.iter().map(|it| it.text.as_str());
        let is_of_animal = cited
            .chain([asked, written])
            .flat_map(split_words)
            .any(|it| animals.contains(&fold(it)));
        let is_verdict =
            |sentence: &str| states_verdict(&Question::new(sentence, desk.today), is_of_animal);
        let verdicts: Vec<_> = exhibits.iter().copied().filter(|it| it.is_verdict).collect();
        if verdicts.is_empty() && sentences(&claim.text).any(is_verdict) {
            return Err(Unsupported::Release);
        }
        // Whatever the model made of it, the release function's own words go out.
        for verdict in &verdicts {
            told.extend(words(&verdict.text));
            say(&mut reply, &verdict.text, &[verdict]);
        }
        if !verdicts.is_empty() {
            continue;
        }
        claim.verify(&texts, asked)?;
        // The general check misses a name that opens a sentence or is also a German word, so the
        // farm's own names are checked here.
        let cited: HashSet<_> = claim
            .cites
            .iter()
            .flat_map(|number| split_words(texts[number - 1]))
            .map(fold)
            .collect();
        if let Some(name) = words(&claim.text)
            .into_iter()
            .find(|it| names.contains(it) && !cited.contains(it) && !exhibits.is_empty())
        {
            return Err(Unsupported::Name(name));
        }
        say(&mut reply, &claim.text, &exhibits);
        origins.extend(exhibits.iter().filter_map(|it| it.origin.clone()));
    }
    // A verdict on other animals does not answer a question on the one that was named.
    let is_list = told.is_empty()
        || reply.text.contains("übrigen")
        || !told.iter().any(|it| animals.contains(it));
    if !is_list && words(question).iter().any(|it| animals.contains(it) && !told.contains(it)) {
        return Err(Unsupported::Release);
    }
    reply.say_each(origins);
    Ok(reply)
}

/// Adds a line, unless it is there already, and numbers its passages as the reply lists them.
fn say(reply: &mut Reply, text: &str, exhibits: &[&Exhibit]) {
    let mut numbers = BTreeSet::new();
    for exhibit in exhibits {
        for source in &exhibit.sources {
            let number = reply.cite(source.clone());
            // Only passages get a number in the text. A count may rest on many records, whose
            // numbers would clutter it.
            numbers.extend(
                (matches!(source, Source::Passage(_)) && !exhibit.is_verdict).then_some(number),
            );
        }
    }
    let citations: String = numbers.iter().map(|number| format!("[{number}]")).collect();
    let line = format!("{text} {citations}");
    reply.say_if(!reply.text.contains(line.trim_end()), line.trim_end());
}

/// The folded words of these records' names, but for those that are ordinary German.
fn names_in(farm: &Farm, collections: &[Collection]) -> HashSet<String> {
    let records =
        collections.iter().filter_map(|it| farm.table(*it)).flat_map(|table| table.records());
    let words = records
        .flat_map(|record| split_words(record.title()).map(move |word| (record.collection, word)));
    let is_name = |(collection, word): &(Collection, &str)| {
        let is_word = *collection != Collection::Animals && !check::is_name(word);
        word.len() > 2
            && word.starts_with(char::is_uppercase)
            && !is_word
            && senn_records::links::classes::ClassWord::of(&fold(word)).is_none()
    };
    words.filter(is_name).map(|(_, word)| fold(word)).collect()
}
