//! How well one term stands for another, where no index is at hand.

use crate::compounds::closeness_as_part;
use crate::{Relation, could_be_mistyped, is_a_slip, root, thesaurus, units};

const DERIVED: f32 = 0.9;
const SYNONYM: f32 = 0.85;
const MISTYPED: f32 = 0.8;
const PARAPHRASE: f32 = 0.72;
const ABBREVIATED: f32 = 0.72;
const INITIALS: f32 = 0.62;
const SHORTEST_ABBREVIATION: usize = 3;
/// A shorter word has any initials by chance, and is not written so.
const SHORTEST_WITH_INITIALS: usize = 8;

/// A term, with all that may stand for it.
#[derive(Clone, Debug)]
pub struct Meaning {
    term: String,
    related: Vec<Related>,
    is_listed: bool,
}

#[derive(Clone, Debug)]
struct Related {
    term: &'static str,
    root: &'static str,
    worth: f32,
}

impl Related {
    fn new(term: &'static str, worth: f32) -> Self {
        Self { term, root: root(term), worth }
    }
}

impl Meaning {
    /// That of a term.
    pub fn of(term: &str) -> Self {
        let worth = |(other, relation)| match relation {
            Relation::Synonym => Some(Related::new(other, SYNONYM)),
            Relation::Paraphrase => Some(Related::new(other, PARAPHRASE)),
            Relation::Broader | Relation::Hint => None,
        };
        let related = thesaurus::related(term).into_iter().filter_map(worth).collect();
        Self { term: term.into(), related, is_listed: thesaurus::knows(term) }
    }

    /// The same, with more terms that say the same.
    pub fn with_synonyms(mut self, terms: impl Iterator<Item = &'static str>) -> Self {
        self.related.extend(terms.map(|term| Related::new(term, SYNONYM)));
        self
    }

    /// The term itself.
    pub fn term(&self) -> &str {
        &self.term
    }

    /// How well `other` says the same, from 0 to 1.
    pub fn closeness(&self, other: &str) -> f32 {
        let own = self.term.as_str();
        if own == other {
            return 1.0;
        }
        if own.len().min(other.len()) < 3 || !other.is_ascii() || other.ends_with(char::is_numeric)
        {
            return 0.0;
        }
        let own_root = root(own);
        if other.contains(own_root) {
            let as_part = || {
                closeness_as_part(own, other)
                    .or_else(|| Some(closeness_as_part(own_root, other)? * DERIVED))
            };
            if let Some(closeness) = (root(other) == own_root).then_some(DERIVED).or_else(as_part) {
                return closeness;
            }
        }
        let related = self.related.iter().filter(|it| other.contains(it.root)).map(|it| {
            let is_same = it.root == root(other);
            it.worth
                * if is_same { 1.0 } else { closeness_as_part(it.term, other).unwrap_or_default() }
        });
        let is_slip = !self.is_listed
            && could_be_mistyped(own)
            && own[..1] == other[..1]
            && is_a_slip(own, other);
        related.fold(if is_slip { MISTYPED } else { 0.0 }, f32::max)
    }

    /// The same for a term in a cell. Among the many there, one is a paraphrase by chance.
    pub fn closeness_to_value(&self, other: &str) -> f32 {
        let is_paraphrase = |it: &Related| it.worth == PARAPHRASE && other.contains(it.root);
        Some(self.closeness(other))
            .filter(|it| {
                *it > PARAPHRASE
                    || *it == 0.0
                    || !self.related.iter().any(is_paraphrase)
                    || other.contains(root(&self.term))
            })
            .unwrap_or_default()
    }

    /// The same for a term of a heading, which is often shortened. `is_short` as "SG" and "Geb." show.
    pub fn closeness_to_heading(&self, other: &str, is_short: bool) -> f32 {
        let own = self.term.as_str();
        let abbreviates = other.len() >= SHORTEST_ABBREVIATION
            && own.starts_with(other)
            && (is_short || !thesaurus::knows(other))
            && crate::calendar::month(other).is_none();
        // No part of a compound starts in its last letters.
        let mut letters = own.chars().take(own.len().saturating_sub(2));
        let has_initials = is_short
            && own.len() >= SHORTEST_WITH_INITIALS
            && own.bytes().next() == other.bytes().next()
            && other.chars().all(|initial| letters.any(|letter| letter == initial));
        let shortened = match () {
            () if units::unit(own).is_some_and(|unit| units::unit(other) == Some(unit)) => DERIVED,
            () if abbreviates => ABBREVIATED,
            () if has_initials => INITIALS,
            () => 0.0,
        };
        self.closeness(other).max(shortened)
    }
}
