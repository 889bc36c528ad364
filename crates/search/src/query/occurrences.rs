//! Where one segment has a term, or the terms that are like it.

use std::cell::RefCell;
use std::sync::{Arc, LazyLock};

use super::kin::{forms, kin};
use super::spelling::corrections;
use crate::memo::Memo;
use crate::segment::Place;
use crate::{SearchError, Segment};
use senn_german::TermId;

/// What a word in the outline is worth, beside one in the text or the heading.
const IN_OUTLINE: f32 = 0.8;
/// A word in the heading counts as if the text had it so many times.
const TIMES_IN_HEADING: f32 = 2.0;
/// BM25's `k1` and `b`, and the length that it takes for usual.
const SATURATION: f32 = 0.7;
const LENGTH_PENALTY: f32 = 0.4;
const USUAL_TERMS: f32 = 50.0;

static KNOWN: LazyLock<Memo<(TermId, Reach), Occurrences>> = LazyLock::new(Memo::default);

thread_local! {
    /// For each passage, the best closeness and the sum of all. Most terms are in few passages, so
    /// this is kept between tallies, all zero.
    static TALLIES: RefCell<Vec<(f32, f32)>> = const { RefCell::new(Vec::new()) };
}

/// Which terms count as the one that is looked for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Reach {
    Itself,
    /// Also those derived like it.
    Forms,
    /// Also the compounds with it.
    Kin,
    /// Those that it could be a typo of.
    Corrections,
}

#[derive(Default)]
pub(super) struct Occurrences {
    /// The terms that the segment has, and their closeness, from 0 to 1.
    pub terms: Vec<(TermId, f32)>,
    pub mentions: Vec<Mention>,
    /// The sum of the mentions' frequencies.
    pub frequency: u64,
}

pub(super) struct Mention {
    pub passage: u32,
    /// Of the closest term that the passage has.
    pub closeness: f32,
    /// The closeness, raised by repetition and lowered by the passage's length.
    pub strength: f32,
}

impl Mention {
    /// How much it adds to the number of passages with the word. In whole hundredths, since a
    /// sum of floats would depend on the order of the segments.
    pub fn frequency(&self) -> u64 {
        (self.closeness * self.closeness * 100.0) as u64
    }
}

impl Occurrences {
    pub fn of(segment: &Segment, term: &str, reach: Reach) -> Result<Arc<Self>, SearchError> {
        KNOWN.get(segment, (TermId::of(term), reach), || {
            let found = match reach {
                Reach::Itself => Self::tally(segment, &[(term, 1.0)]),
                Reach::Forms => Self::tally(segment, &forms(segment.vocabulary(), term)),
                Reach::Kin => Self::tally(segment, &kin(segment.vocabulary(), term)),
                Reach::Corrections => {
                    Self::tally(segment, &corrections(segment.vocabulary(), term))
                }
            }?;
            let bytes = size_of_val(&*found.terms) + size_of_val(&*found.mentions);
            Ok((found, bytes))
        })
    }

    fn tally(segment: &Segment, terms: &[(impl AsRef<str>, f32)]) -> Result<Self, SearchError> {
        let mut found = Self::default();
        let mut tallies = TALLIES.take();
        tallies.resize(tallies.len().max(segment.passage_count() as usize), (0.0, 0.0));
        let mut touched = Vec::new();
        for (term, closeness) in terms {
            let (term, closeness) = (term.as_ref(), *closeness);
            let mut is_held = false;
            segment.for_each_occurrence(term, |passage, place| {
                let (closeness, count) = match place {
                    Place::Text(count) => (closeness, count as f32),
                    Place::Heading => (closeness, TIMES_IN_HEADING),
                    Place::Outline => (closeness * IN_OUTLINE, 1.0),
                };
                let (best, sum) = &mut tallies[passage as usize];
                if *best == 0.0 {
                    touched.push(passage);
                }
                *best = best.max(closeness);
                *sum += closeness * count;
                is_held = true;
            })?;
            found.terms.extend(is_held.then(|| (TermId::of(term), closeness)));
        }

        let mention = |passage: u32| {
            let (closeness, sum) = std::mem::take(&mut tallies[passage as usize]);
            let length = segment.length(passage) as f32 / USUAL_TERMS;
            let damping = SATURATION * (1.0 - LENGTH_PENALTY + LENGTH_PENALTY * length);
            let strength = sum * (SATURATION + 1.0) / (sum / closeness + damping);
            Mention { passage, closeness, strength }
        };
        found.mentions = touched.into_iter().map(mention).collect();
        TALLIES.set(tallies);
        found.frequency = found.mentions.iter().map(Mention::frequency).sum();
        Ok(found)
    }
}
