//! How well one term stands for another, where no index is at hand.

use memchr::{memchr, memmem, memrchr};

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

/// Terms, kept so that those which are like a meaning are found without looking at each.
#[derive(Clone, Debug, Default)]
pub struct TermList {
    /// Each after a line break.
    lines: String,
}

impl TermList {
    /// Adds a term. A number or a code is left out, as it is like nothing but itself.
    pub fn push(&mut self, term: &str) {
        if may_be_alike(term) {
            self.lines.extend(["\n", term]);
        }
    }

    /// The terms that hold `letters`. A line break before them stands for the start.
    fn containing<'a>(&'a self, letters: &str) -> impl Iterator<Item = &'a str> {
        let lines = self.lines.as_bytes();
        memmem::find_iter(lines, letters).map(|at| {
            let start = memrchr(b'\n', &lines[..=at]).map_or(0, |before| before + 1);
            let length = memchr(b'\n', &lines[start..]).unwrap_or(lines.len() - start);
            &self.lines[start..start + length]
        })
    }
}

fn may_be_alike(term: &str) -> bool {
    term.len() >= 3 && term.is_ascii() && !term.ends_with(char::is_numeric)
}

/// A term, with all that may stand for it.
#[derive(Clone, Debug)]
pub struct Meaning {
    term: String,
    root: String,
    related: Vec<Related>,
    may_be_mistyped: bool,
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
        let may_be_mistyped = could_be_mistyped(term) && !thesaurus::knows(term);
        Self { term: term.into(), root: root(term).into(), related, may_be_mistyped }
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

    /// Its own term, and each of `terms` whose [closeness](Self::closeness) may be above 0, once.
    pub fn candidates<'a>(&'a self, terms: &'a TermList) -> Vec<&'a str> {
        let mut found = vec![self.term()];
        if self.term.len() >= 3 && !terms.lines.is_empty() {
            let roots = self.related.iter().map(|it| it.root).chain([&*self.root]);
            found.extend(roots.flat_map(|root| terms.containing(root)));
            if self.may_be_mistyped {
                let start = ["\n", &self.term[..1]].concat();
                found.extend(terms.containing(&start).filter(|it| is_a_slip(&self.term, it)));
            }
        }
        found.sort_unstable();
        found.dedup();
        found
    }

    /// How well `other` says the same, from 0 to 1.
    pub fn closeness(&self, other: &str) -> f32 {
        let own = self.term.as_str();
        if own == other {
            return 1.0;
        }
        if own.len() < 3 || !may_be_alike(other) {
            return 0.0;
        }
        let own_root = self.root.as_str();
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
        let is_slip = self.may_be_mistyped && own[..1] == other[..1] && is_a_slip(own, other);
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
                    || other.contains(&self.root)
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

#[test]
fn no_term_that_is_close_to_a_meaning_is_missing_from_its_candidates() {
    let all: Vec<_> = ["k", "m", "t"].into_iter().flat_map(thesaurus::starting_with).collect();
    let mut list = TermList::default();
    all.iter().for_each(|term| list.push(term));
    for asked in all.iter().step_by(97).copied().chain(["traktro", "milchkue", "ab", "4150"]) {
        let meaning = Meaning::of(asked);
        let candidates = meaning.candidates(&list);
        let mut close = all.iter().filter(|term| meaning.closeness(term) > 0.0);
        assert_eq!(close.find(|term| !candidates.contains(term)), None, "{asked}");
    }
}
