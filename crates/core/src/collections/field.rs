use super::Collection;
use crate::limits;
use crate::text::fold;

/// One column of a collection.
#[derive(Debug, PartialEq, Eq)]
pub struct Field {
    /// Its name in the API and in an export.
    pub name: &'static str,
    /// What it holds.
    pub kind: Kind,
    /// Whether every record has it.
    pub required: bool,
    /// What it means, in English.
    pub description: &'static str,
    /// The German headings that an import reads it from. Answers call it by the first.
    pub headings: &'static [&'static str],
    /// Prefixes that make a variety of a value, which a filter for that value covers.
    pub varieties: &'static [&'static str],
    /// Whether its numbers add up across records, as areas do and prices do not.
    pub is_additive: bool,
    /// The words that people ask for it with, separated by spaces; `_` joins a phrase.
    pub asked: &'static str,
}

/// The type of a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Any text.
    Text,
    /// Text whose spaces and dots mean nothing.
    EarTag,
    /// One of a few words.
    Choice(&'static [Choice]),
    /// An exact number.
    Decimal,
    /// A whole number.
    Integer,
    /// A day, without a time zone.
    Date,
    /// True or false.
    Boolean,
    /// Text that names a record of this collection.
    Link(Collection),
    /// Text that names a document by its file.
    Document,
}

/// One value of a [`Kind::Choice`].
#[derive(Debug, PartialEq, Eq)]
pub struct Choice {
    /// Its name in the API and in an export.
    pub name: &'static str,
    /// The German words that an import or a filter takes for it. Answers call it by the first.
    pub words: &'static [&'static str],
    /// Several such records in German, if it is a noun for them.
    pub plural: Option<&'static str>,
    /// Further words that people ask for it with, separated by spaces; `_` joins a phrase.
    pub asked: &'static str,
}

impl Field {
    pub(super) const fn new(name: &'static str, kind: Kind, description: &'static str) -> Self {
        Self {
            name,
            kind,
            required: false,
            description,
            headings: &[],
            varieties: &[],
            is_additive: false,
            asked: "",
        }
    }

    pub(super) const fn required(self) -> Self {
        Self { required: true, ..self }
    }

    pub(super) const fn headed(self, headings: &'static [&'static str]) -> Self {
        Self { headings, ..self }
    }

    pub(super) const fn varieties(self, varieties: &'static [&'static str]) -> Self {
        Self { varieties, ..self }
    }

    pub(super) const fn additive(self) -> Self {
        Self { is_additive: true, ..self }
    }

    pub(super) const fn asked(self, asked: &'static str) -> Self {
        Self { asked, ..self }
    }

    /// What answers call it.
    pub fn label(&self) -> &'static str {
        self.headings.first().unwrap_or(&self.name)
    }

    /// The least and the greatest number that a write may give it.
    pub fn written_bounds(&self) -> (i64, i64) {
        match self.kind {
            Kind::Integer => (0, limits::WRITTEN_INTEGER),
            _ if self.may_be_negative() => (-limits::NUMBER, limits::NUMBER),
            _ => (0, limits::NUMBER),
        }
    }

    /// Whether its numbers may be below zero, as a credit note's is.
    pub fn may_be_negative(&self) -> bool {
        self.name == "amount_chf"
    }

    /// Its values, if it is a [`Kind::Choice`].
    pub fn choices(&self) -> &'static [Choice] {
        match self.kind {
            Kind::Choice(choices) => choices,
            _ => &[],
        }
    }

    /// The value that `word` is the name of, or a German word for, however it is spelt.
    pub fn choice(&self, word: &str) -> Option<&'static Choice> {
        let named = self.choices().iter().find(|choice| choice.name == word);
        named.or_else(|| {
            let word = fold(word.trim());
            self.choices().iter().find(|choice| {
                choice.name == word || choice.words.iter().any(|known| fold(known) == word)
            })
        })
    }
}

impl Choice {
    pub(super) const fn new(name: &'static str, words: &'static [&'static str]) -> Self {
        Self { name, words, plural: None, asked: "" }
    }

    pub(super) const fn plural(self, plural: &'static str) -> Self {
        Self { plural: Some(plural), ..self }
    }

    pub(super) const fn asked(self, asked: &'static str) -> Self {
        Self { asked, ..self }
    }

    /// What answers call it.
    pub fn label(&self) -> &'static str {
        self.words.first().unwrap_or(&self.name)
    }
}
