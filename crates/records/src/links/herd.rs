//! The animals by all that they are called, and what tells which groups each belongs to.

use std::collections::{HashMap, HashSet};
use std::sync::OnceLock;

use jiff::civil::Date;
use senn_core::text::fold;

use super::classes::{Class, ClassWord, Stage};
use super::phrase::{Phrase, pen_in};
use super::tokens::{Sort, tokens};
use crate::{Record, ear_tag};
use senn_german::fold as spelling;
use senn_german::stem;
use senn_german::words;

/// The starts of the headings of a farm's own columns that sort its animals.
const SORTING: [&str; 9] = [
    "kategorie",
    "tierkategorie",
    "abschnitt",
    "gruppe",
    "bucht",
    "box",
    "herde",
    "nutzung",
    "art",
];
/// An animal is found by the end of her tag only from so many digits on. Fewer match by chance.
const FEWEST_LAST_DIGITS: usize = 3;

/// An index of a collection of animals, by their rows.
#[derive(Debug, Default)]
pub struct Herd {
    by_tag: HashMap<String, usize>,
    by_name: HashMap<String, Vec<usize>>,
    /// By the four large digits of the tag, and by the farm's own number.
    by_number: HashMap<String, Vec<usize>>,
    /// Each tag reversed, and sorted, to search by its last digits.
    backwards: Vec<(String, usize)>,
    labels: HashSet<String>,
    pens: HashMap<String, Option<&'static str>>,
    pub traits: Vec<Traits>,
    /// The animals that agents have changed, by row, without those changes except for their place.
    pub as_owners: HashMap<usize, (Record, Traits)>,
    family: OnceLock<Family>,
}

#[derive(Debug, Default)]
pub struct Traits {
    pub tag: String,
    pub class: Class,
    pub is_male: Option<bool>,
    pub born: Option<Date>,
    /// The stems of the words for its place, group or kind.
    pub labels: Vec<String>,
    pub pen: Option<String>,
    pub has_place: bool,
}

#[derive(Debug, Default)]
pub struct Family {
    pub mothers: Vec<Option<usize>>,
    pub children: HashMap<usize, Vec<usize>>,
}

impl Herd {
    pub fn of(animals: &[Record]) -> Self {
        let mut herd = Self::default();
        for (row, animal) in animals.iter().enumerate() {
            let traits = Traits::of(animal);
            if !traits.tag.is_empty() {
                herd.by_tag.insert(traits.tag.clone(), row);
                herd.backwards.push((traits.tag.chars().rev().collect(), row));
            }
            if let Some(name) = animal.text("name") {
                herd.by_name.entry(key_of(name)).or_default().push(row);
            }
            let tag = ear_tag::compact(animal.text("ear_tag").unwrap_or_default());
            let own = animal.text("number").map(key_of);
            let mut numbers = Vec::from_iter(ear_tag::short_number(&tag).map(String::from));
            numbers.extend(own.filter(|own| !numbers.contains(own)));
            numbers.into_iter().for_each(|it| herd.by_number.entry(it).or_default().push(row));
            herd.labels.extend(traits.labels.iter().cloned());
            if let Some(pen) = &traits.pen {
                herd.pens
                    .entry(pen.clone())
                    .or_insert(traits.class.species)
                    .take_if(|it| Some(*it) != traits.class.species);
            }
            herd.traits.push(traits);
            if let Some(mut owners) = animal.without_agents() {
                owners.set("place", animal.get("place").cloned());
                let traits = Traits::of(&owners);
                herd.as_owners.insert(row, (owners, traits));
            }
        }
        herd.backwards.sort();
        herd
    }

    pub(super) fn tagged(&self, key: &str) -> Option<usize> {
        self.by_tag.get(bare_tag(key)).copied()
    }

    pub(super) fn named(&self, key: &str) -> &[usize] {
        self.by_name.get(key).map_or(&[], Vec::as_slice)
    }

    /// The animals that have this number, or else those whose tag ends with it.
    pub(super) fn numbered(&self, digits: &str) -> Vec<usize> {
        if let Some(rows) = self.by_number.get(digits) {
            return rows.clone();
        }
        let ending: String = digits.chars().rev().collect();
        let from = self.backwards.partition_point(|(tag, _)| *tag < ending);
        let tags = self.backwards[from..].iter().take_while(|(tag, _)| tag.starts_with(&ending));
        tags.filter(|_| digits.len() >= FEWEST_LAST_DIGITS).map(|(_, row)| *row).collect()
    }

    /// The animals that have exactly this number.
    pub fn with_number(&self, digits: &str) -> &[usize] {
        self.by_number.get(digits).map_or(&[], Vec::as_slice)
    }

    /// The one species that is listed in `pen`.
    pub fn species_in(&self, pen: &str) -> Option<&'static str> {
        self.pens.get(pen).copied().flatten()
    }

    pub(super) fn has_label(&self, stem: &str) -> bool {
        self.labels.contains(stem)
    }

    pub fn family(&self, animals: &[Record]) -> &Family {
        self.family.get_or_init(|| {
            let mut family = Family::default();
            for (row, animal) in animals.iter().enumerate() {
                let phrase =
                    animal.text("mother").map(|text| Phrase::of_cell(self, text).without_young());
                let mother =
                    phrase.and_then(|it| it.on(self, animals, self.traits[row].born).only());
                let mother = mother.filter(|mother| *mother != row);
                mother.inspect(|mother| family.children.entry(*mother).or_default().push(row));
                family.mothers.push(mother);
            }
            family
        })
    }
}

impl Traits {
    fn of(animal: &Record) -> Self {
        let is_sorting = |heading: &str| SORTING.iter().any(|it| fold(heading).starts_with(it));
        let is_class = |text: &str| text.len() < 20 && ClassWord::of(&spelling(text)).is_some();
        let own =
            animal.extra.iter().filter(|(heading, text)| is_sorting(heading) || is_class(text));
        let texts =
            || animal.text("place").into_iter().chain(own.clone().map(|(_, it)| it.as_str()));
        let said: Vec<_> = own.clone().flat_map(|(_, text)| ClassWord::all_in(text)).collect();
        let said = said.iter().map(|word| word.class);
        let listed = animal.collection.field("species").zip(animal.text("species"));
        let species = listed.and_then(|(field, name)| Some(field.choice(name)?.name));
        let stage = animal.text("category").and_then(Stage::of_category);
        let class = Class {
            species: species.or(said.clone().find_map(|it| it.species)),
            stage: stage.or(said.clone().find_map(|it| it.stage)),
        };
        let in_column =
            || own.clone().find_map(|(heading, text)| pen_in(&format!("{heading} {text}")));
        Self {
            tag: bare_tag(&key_of(animal.text("ear_tag").unwrap_or_default())).into(),
            class,
            is_male: animal.text("sex").map(|sex| sex == "male"),
            born: animal.date("birth_date"),
            labels: texts().flat_map(words).map(|word| stem(&spelling(word)).into()).collect(),
            pen: texts().find_map(pen_in).or_else(in_column),
            has_place: animal.get("place").is_some(),
        }
    }
}

/// The words and digits of a name or a tag, run together.
pub fn key_of(text: &str) -> String {
    tokens(text)
        .into_iter()
        .filter(|token| token.sort != Sort::Comma)
        .map(|token| token.key)
        .collect()
}

/// A tag without its country, which people leave out and programs write as 756 in place of "CH".
pub fn bare_tag(key: &str) -> &str {
    let coded = key.strip_prefix("756").filter(|_| key.len() == "756120123456789".len());
    key.strip_prefix("ch").or(coded).unwrap_or(key)
}
