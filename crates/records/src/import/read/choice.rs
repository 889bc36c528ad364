//! The words that files have for a field's choices.

use senn_core::collections::{Choice, Field};
use senn_tables::values::text::letters;

use senn_german::words;

/// What a column may say besides the declared words, which are those that answers and filters use.
const FURTHER_WORDS: [(&str, &str); 15] = [
    ("open", "pendent ausstehend unbezahlt gemahnt"),
    ("done", "fertig gemacht beglichen"),
    ("cattle", "rind rinder kuh kuehe"),
    ("cow", "milchkuh mutterkuh galtkuh"),
    ("female", "f"),
    ("male", "ochs ochse muni stier"),
    ("present", "aktiv alp soemmerung"),
    ("sold", "verkauf"),
    ("slaughtered", "schlachtung"),
    ("dead", "tod tot verendung gestorben"),
    ("departed", "abgang"),
    ("owned", "eigen eigenland"),
    ("leased", "gepachtet pachtland"),
    ("incoming", "ein eingehend"),
    ("outgoing", "aus ausgehend"),
];

/// Only a noun of so many letters matches at the end of a compound. Shorter ones do so by chance.
const SHORTEST_NOUN: usize = 6;

/// The choice that `text` is, starts with as "Pacht Oettli" does, or is a kind of, as
/// "Assistenztierarzt" is.
pub fn parse(field: &Field, text: &str) -> Option<&'static str> {
    let starts = || match words(text)[..] {
        [first, second, ..]
            if first.len() > 3 && !second.starts_with("nicht") && !text.contains(['/', '?']) =>
        {
            exactly(field, first)
        }
        _ => None,
    };
    let word = letters(text);
    let ends = |choice: &&Choice| {
        let mut nouns =
            choice.words.iter().copied().chain(choice.asked.split_whitespace()).map(letters);
        choice.plural.is_some()
            && nouns.any(|noun| {
                word == noun
                    || (noun.len() >= SHORTEST_NOUN && word.ends_with(&noun) && !text.contains(' '))
            })
    };
    // "bez." is "bezahlt".
    let shortened = || {
        let mut fitting = field
            .choices()
            .iter()
            .filter(|it| it.words.iter().any(|own| letters(own).starts_with(&word)));
        fitting
            .next()
            .filter(|_| text.ends_with('.') && word.len() >= 3 && fitting.next().is_none())
            .map(|it| it.name)
    };
    exactly(field, text)
        .or_else(starts)
        .or_else(shortened)
        .or_else(|| Some(field.choices().iter().find(ends)?.name))
}

/// The name of the choice that `text` is a word for.
pub fn exactly(field: &Field, text: &str) -> Option<&'static str> {
    if let Some(choice) = field.choice(text) {
        return Some(choice.name);
    }
    let word = letters(text);
    let mut choices = field.choices().iter();
    let meant = choices.find(|choice| {
        let further = FURTHER_WORDS.iter().filter(|(name, _)| *name == choice.name);
        let declared = choice.words.iter().copied().chain([choice.name]).chain(choice.plural);
        declared.chain(further.flat_map(|(_, words)| words.split(' '))).any(|w| letters(w) == word)
    });
    meant.map(|choice| choice.name)
}

/// The choices, for a message.
pub fn list(field: &Field) -> String {
    let choices =
        field.choices().iter().map(|choice| format!("{} ({})", choice.name, choice.label()));
    choices.collect::<Vec<_>>().join(", ")
}
