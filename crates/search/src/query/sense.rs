//! One meaning that a query asks for, with every term and passage that expresses it.

use std::sync::Arc;

use super::Corpus;
use super::occurrences::{Mention, Occurrences, Reach};
use super::spelling::listed_corrections;
use crate::SearchError;
use senn_german::{Relation, TermId, thesaurus};

// What another word is worth in place of the one asked for.
const SYNONYM: f32 = 0.85;
const CORRECTED: f32 = 0.85;
const PARAPHRASE: f32 = 0.75;
const BROADER: f32 = 0.7;
const HINT: f32 = 0.55;
/// The least that is left of that if the other word is much more common.
const MUCH_MORE_COMMON: f32 = 0.6;
/// How rare a word is that the documents only hint at, beside the rarest hint.
const ONLY_HINTED_AT: f32 = 0.75;

/// Rarity is judged as if there were so many more passages: five notes say little about it.
const IMAGINED_PASSAGES: f32 = 100.0;

pub(super) struct Sense {
    /// The inverse document frequency.
    pub rarity: f32,
    wordings: Vec<Wording>,
}

/// One way to say it.
#[derive(Clone)]
struct Wording {
    /// By the number of their segment's first passage.
    occurrences: Vec<(usize, Arc<Occurrences>)>,
    rarity: f32,
    /// How well it expresses the sense, from 0 to 1.
    worth: f32,
}

impl Wording {
    fn find(corpus: &Corpus, term: &str, reach: Reach, worth: f32) -> Result<Self, SearchError> {
        let (mut occurrences, mut frequency) = (Vec::new(), 0);
        for part in corpus.parts() {
            if reach == Reach::Itself && !part.segment.has_term(term)? {
                continue;
            }
            let found = Occurrences::of(&part.segment, term, reach)?;
            let live = if part.is_all_live() {
                found.frequency
            } else {
                let live = found.mentions.iter().filter(|mention| part.is_live(mention.passage));
                live.map(Mention::frequency).sum()
            };
            if live > 0 {
                frequency += live;
                occurrences.push((part.first_number, found));
            }
        }
        let total = corpus.live_passages() as f32 + IMAGINED_PASSAGES;
        let rarity = (1.0 + total / (frequency as f32 / 100.0 + 1.0)).ln();
        Ok(Self { occurrences, rarity, worth })
    }

    fn is_found(&self) -> bool {
        !self.occurrences.is_empty()
    }
}

impl Sense {
    /// `joined` are the compounds that the word forms with its neighbours in the query.
    pub fn find(
        corpus: &Corpus,
        term: &str,
        reach: Reach,
        joined: &[String],
    ) -> Result<Sense, SearchError> {
        let own = Wording::find(corpus, term, reach, 1.0)?;
        let mut others = Vec::new();
        for (other, relation) in thesaurus::related(term) {
            let (reach, worth) = match relation {
                Relation::Synonym => (reach, SYNONYM),
                Relation::Paraphrase => (Reach::Forms, PARAPHRASE),
                Relation::Broader => (Reach::Forms, BROADER),
                Relation::Hint => (Reach::Forms, HINT),
            };
            others.push(Wording::find(corpus, other, reach, worth)?);
        }
        others.retain(Wording::is_found);
        if !own.is_found() && !thesaurus::knows(term) {
            others.extend(Self::corrected(corpus, term)?);
        }

        let rarity = rarity_of(&own, &others);
        // A more common word says less.
        for other in &mut others {
            other.worth *= (other.rarity / rarity).sqrt().clamp(MUCH_MORE_COMMON, 1.0);
        }
        others.push(own);
        for compound in joined {
            others.push(Wording::find(corpus, compound, Reach::Itself, 1.0)?);
        }
        Ok(Sense { rarity, wordings: others })
    }

    /// The ways to say what an unknown term may be a typo of.
    fn corrected(corpus: &Corpus, term: &str) -> Result<Vec<Wording>, SearchError> {
        let mut wordings = vec![Wording::find(corpus, term, Reach::Corrections, 1.0)?];
        for listed in listed_corrections(term) {
            wordings.extend(Sense::find(corpus, listed, Reach::Kin, &[])?.wordings);
        }
        wordings.retain(Wording::is_found);
        Ok(wordings.into_iter().map(|it| Wording { worth: it.worth * CORRECTED, ..it }).collect())
    }

    /// Lets a broader sense stand for this one.
    pub fn admit_broader(&mut self, broader: &Sense) {
        let widened = |it: &Wording| Wording { worth: it.worth * BROADER, ..it.clone() };
        self.wordings.extend(broader.wordings.iter().map(widened));
    }

    /// Whether any document has it, and not just a hint at it.
    pub fn is_found(&self) -> bool {
        self.wordings.iter().any(|wording| wording.is_found() && wording.worth > HINT)
    }

    /// Visits terms with their closeness, some more than once.
    pub fn for_each_term(&self, mut visit: impl FnMut(TermId, f32)) {
        for Wording { occurrences, worth, .. } in &self.wordings {
            for (term, closeness) in occurrences.iter().flat_map(|(_, found)| &found.terms) {
                visit(*term, closeness * worth);
            }
        }
    }

    /// Visits passages with their closeness and strength, retired ones too, some more than once.
    pub fn for_each_mention(&self, mut visit: impl FnMut(usize, f32, f32)) {
        for Wording { occurrences, worth, .. } in &self.wordings {
            for (first_number, found) in occurrences {
                for Mention { passage, closeness, strength } in &found.mentions {
                    visit(first_number + *passage as usize, closeness * worth, strength * worth);
                }
            }
        }
    }
}

/// A word is as rare as what it means, however rare this name for it is.
fn rarity_of(own: &Wording, others: &[Wording]) -> f32 {
    let least_worth = if own.is_found() { SYNONYM } else { PARAPHRASE };
    let alike = others.iter().filter(|other| other.worth >= least_worth).map(|it| it.rarity);
    if let Some(highest) = alike.clone().reduce(f32::max) {
        return f32::midpoint(own.rarity.min(highest), alike.fold(own.rarity, f32::min));
    }
    let rarest_hint = others.iter().map(|other| other.rarity).reduce(f32::max);
    rarest_hint.filter(|_| !own.is_found()).map_or(own.rarity, |rarity| rarity * ONLY_HINTED_AT)
}
