//! The words that files have for a field's choices.

use std::sync::LazyLock;

use senn_core::Collection;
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

/// Each list of choices with their words. Every cell of a sample is held against each list.
static SPELT: LazyLock<Vec<(&[Choice], Vec<Spelt>)>> = LazyLock::new(|| {
    let fields = Collection::ALL.into_iter().flat_map(Collection::fields);
    let lists = fields.map(Field::choices).filter(|choices| !choices.is_empty());
    lists.map(|choices| (choices, choices.iter().map(Spelt::of).collect())).collect()
});

/// A choice's words, each as its [`letters`].
struct Spelt {
    name: &'static str,
    declared: Vec<String>,
    /// All that a cell may have for it.
    all: Vec<String>,
    /// Those that a compound may end in, if it is a noun.
    nouns: Vec<String>,
}

impl Spelt {
    fn of(choice: &Choice) -> Self {
        let declared = || choice.words.iter().copied();
        let further = FURTHER_WORDS.iter().filter(|(name, _)| *name == choice.name);
        let further = further.flat_map(|(_, words)| words.split(' '));
        let all = declared().chain([choice.name]).chain(choice.plural).chain(further);
        let nouns = declared().chain(choice.asked.split_whitespace());
        Self {
            name: choice.name,
            declared: declared().map(letters).collect(),
            all: all.map(letters).collect(),
            nouns: nouns.filter(|_| choice.plural.is_some()).map(letters).collect(),
        }
    }

    fn choices_of(field: &Field) -> &'static [Self] {
        SPELT.iter().find(|(choices, _)| *choices == field.choices()).map_or(&[], |it| &it.1)
    }
}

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
    let (word, choices) = (letters(text), Spelt::choices_of(field));
    let ends_in = |noun: &String| {
        word == *noun
            || (noun.len() >= SHORTEST_NOUN && word.ends_with(noun) && !text.contains(' '))
    };
    // "bez." is "bezahlt".
    let shortened = || {
        let mut fitting =
            choices.iter().filter(|it| it.declared.iter().any(|own| own.starts_with(&word)));
        let is_short = text.ends_with('.') && word.len() >= 3;
        fitting.next().filter(|_| is_short && fitting.next().is_none()).map(|it| it.name)
    };
    exactly(field, text)
        .or_else(starts)
        .or_else(shortened)
        .or_else(|| Some(choices.iter().find(|it| it.nouns.iter().any(ends_in))?.name))
}

/// The name of the choice that `text` is a word for.
pub fn exactly(field: &Field, text: &str) -> Option<&'static str> {
    let word = letters(text);
    let meant = Spelt::choices_of(field).iter().find(|choice| choice.all.contains(&word))?;
    // Of two choices with one word, that which declares it comes first.
    Some(field.choice(text).map_or(meant.name, |choice| choice.name))
}

/// The choices, for a message.
pub fn list(field: &Field) -> String {
    let choices =
        field.choices().iter().map(|choice| format!("{} ({})", choice.name, choice.label()));
    choices.collect::<Vec<_>>().join(", ")
}
