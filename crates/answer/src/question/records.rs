//! What words mean in the collections and the agenda, from declarations and `data/records.txt`.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use senn_core::Collection;
use senn_german::terms;

use super::cue::key_of;
use crate::data::entries;

static DECLARED: LazyLock<HashMap<&str, Vec<Declared>>> = LazyLock::new(|| {
    let mut all: HashMap<_, _> =
        Collection::ALL.into_iter().map(|it| (it.name(), Vec::new())).collect();
    for (meaning, words) in entries(include_str!("../../data/records.txt")) {
        let (table, meaning) = meaning.split_once(' ').unwrap_or((meaning, ""));
        all.entry(table).or_default().push(Declared::read(table.parse().ok(), meaning, &words));
    }
    for collection in Collection::ALL {
        all.entry(collection.name()).or_default().extend(of(collection));
    }
    all
});
static TERMS: LazyLock<HashSet<&str>> = LazyLock::new(|| {
    DECLARED.values().flatten().flat_map(|it| &it.terms).map(String::as_str).collect()
});

/// What some words mean in one table.
#[derive(Debug, Default)]
pub struct Declared {
    pub terms: Vec<String>,
    /// For some fields, the choices that they must have. `-` is an empty field.
    pub choices: Vec<(&'static str, Vec<&'static str>)>,
    pub asks: Vec<&'static str>,
    /// One and several of the records, if the words are nouns for them.
    pub noun: Option<[&'static str; 2]>,
    /// Whether they make a name that of a parent.
    pub is_of_kin: bool,
    collection: Option<Collection>,
}

pub fn declared(table: &str) -> impl Iterator<Item = &'static Declared> + use<> {
    DECLARED.get(table).into_iter().flatten()
}

/// The terms that name the same choice as `term`, as "Pflanzenschutz" does for "gespritzt".
pub fn synonyms(term: &str) -> impl Iterator<Item = &'static str> {
    let all = Collection::ALL.into_iter().flat_map(|it| declared(it.name()));
    let same = all.filter(move |it| {
        it.asks.is_empty() && it.choices.len() == 1 && it.terms.iter().any(|own| own == term)
    });
    same.filter_map(|it| it.terms.first()).map(String::as_str)
}

/// Whether a term or a phrase means anything in any table.
pub fn is_declared(term: &str) -> bool {
    TERMS.contains(term)
}

impl Declared {
    /// How an answer puts its choices of `field`.
    pub fn label(&self, field: &str) -> String {
        let names = self
            .choices
            .iter()
            .filter(|it| it.0 == field)
            .flat_map(|it| &it.1)
            .filter(|it| **it != "-");
        let label = |name: &&'static str| {
            self.collection
                .and_then(|it| it.field(field)?.choice(name))
                .map_or(*name, |it| it.label())
        };
        let is_implied = field == "species" && self.choices.len() > 1;
        names.filter(|_| !is_implied).map(label).collect::<Vec<_>>().join(" oder ")
    }

    fn new<'a>(collection: Option<Collection>, words: impl IntoIterator<Item = &'a str>) -> Self {
        let term = |word: &str| match key_of(word) {
            phrase if phrase.contains('_') => Some(phrase).filter(|_| word.contains('_')),
            word => terms(&word).pop(),
        };
        Self { collection, terms: words.into_iter().filter_map(term).collect(), ..Self::default() }
    }

    fn read(collection: Option<Collection>, meaning: &'static str, words: &[&str]) -> Self {
        let mut declared = Self::new(collection, words.iter().copied());
        for part in meaning.split_whitespace() {
            declared.asks.extend(part.strip_prefix('?'));
            declared.is_of_kin |= part == "kin";
            declared.noun = part.split_once('/').map(<[_; 2]>::from).or(declared.noun);
            declared.choices.extend(
                part.split_once('=').map(|(field, names)| (field, names.split(',').collect())),
            );
        }
        declared.with_species()
    }

    /// Only cattle have a category, so a goat without one is surely no cow.
    fn with_species(mut self) -> Self {
        if self.collection == Some(Collection::Animals)
            && self.choices.iter().any(|it| it.0 == "category")
        {
            self.choices.push(("species", vec!["cattle", "-"]));
        }
        self
    }
}

fn of(collection: Collection) -> Vec<Declared> {
    let declaration = collection.declaration();
    let noun = [declaration.singular, declaration.plural];
    let new = |words: &mut dyn Iterator<Item = &str>| Declared::new(Some(collection), words);
    let mut all = vec![Declared {
        noun: Some(noun),
        ..new(&mut noun.into_iter().chain(declaration.asked.split_whitespace()))
    }];
    for field in collection.fields().iter().filter(|it| !it.name.ends_with("_release_date")) {
        let mut words =
            field.headings.iter().copied().take(2).chain(field.asked.split_whitespace());
        all.push(Declared { asks: vec![field.name], ..new(&mut words) });
        for choice in field.choices().iter().filter(|it| it.name != "other") {
            let words = choice
                .words
                .iter()
                .copied()
                .chain(choice.plural)
                .chain(choice.asked.split_whitespace());
            let noun =
                choice.plural.map(|plural| [singular(collection, choice.label(), plural), plural]);
            all.push(
                Declared {
                    choices: vec![(field.name, vec![choice.name])],
                    noun,
                    ..new(&mut words.filter(|word| word.len() > 1))
                }
                .with_species(),
            );
        }
    }
    all
}

/// The singular noun for a choice. A listing's label, such as "Biete", is a verb, so its noun comes
/// from the plural.
fn singular(collection: Collection, label: &'static str, plural: &'static str) -> &'static str {
    match collection {
        Collection::Listings => plural.trim_end_matches('e'),
        _ if plural.starts_with("Stück") => plural,
        _ => label,
    }
}

#[test]
fn the_list_names_only_fields_and_choices() {
    for collection in Collection::ALL {
        for Declared { choices, asks, .. } in declared(collection.name()) {
            assert!(asks.iter().all(|name| collection.field(name).is_some()), "{asks:?}");
            for (field, names) in choices {
                let field = collection.field(field).unwrap();
                assert!(
                    names.iter().all(|name| *name == "-" || field.choice(name).is_some()),
                    "{names:?}"
                );
            }
        }
    }
    assert_eq!(DECLARED.len(), Collection::ALL.len() + ["agenda"].len());
}
