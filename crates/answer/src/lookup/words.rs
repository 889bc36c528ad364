//! A question's words with their senses in one table. A compound that the table lacks is taken apart.

use senn_german::compounds::splits;
use senn_german::{Period, calendar};

use super::sense::{Sense, Sought};
use crate::frames::{At, View};
use crate::question::{Cue, Need, Question, Word};

/// A word that a table has so well is not taken apart.
const WHOLE: f32 = 0.8;
const IN_PARTS: f32 = 0.95;
/// The worth of a compound's part that is a small word or a period, and so needs no match.
const SMALL_PART: f32 = 0.95;

/// A question's words, ready for any table.
/// Each has its ways to be taken apart, and whether the farm's files have it as it stands.
pub struct Words(Vec<(Sought, Vec<[Sought; 2]>, bool)>);

pub struct Sensed {
    pub word: Word,
    pub senses: Vec<Sense>,
    /// The columns that a word such as "wie gross" points to.
    pub hinted: Vec<(At, f32)>,
    pub is_part: bool,
    pub opens_compound: bool,
    /// Whether some file has the whole word, so that a mere likeness here is likely a mistake.
    pub is_in_files: bool,
}

impl Words {
    pub fn of(question: &Question, is_in_files: &dyn Fn(&str) -> bool) -> Self {
        let with_parts = |word: &Word| {
            let part = |folded: &str| {
                let period = calendar::month_in_sentence(folded)
                    .filter(|_| folded.len() > 3)
                    .and_then(|_| Period::read(&[folded], question.today));
                let own = Word::new(folded.into(), folded.into());
                let need = if own.need == Need::Full { word.need } else { own.need };
                Sought {
                    is_part: true,
                    ..Sought::new(own.into_part_of(word, need, period.map(|it| it.1)))
                }
            };
            let may_split = word.need > Need::Little && word.period.is_none();
            let parts = splits(&word.folded)
                .filter(|_| may_split)
                .map(|(first, last)| [part(first), part(last)]);
            (
                Sought::new(word.clone()),
                parts
                    .filter(|parts| {
                        parts.iter().all(|it| {
                            it.word.need > Need::Little
                                || it.word.has(&[Cue::Light, Cue::Sum])
                                || (it.word.need == Need::Little
                                    && it.word.hints().next().is_some()
                                    && !it.word.has(&[Cue::Mine]))
                        })
                    })
                    .collect(),
                may_split && is_in_files(&word.term),
            )
        };
        Self(question.words.iter().map(with_parts).collect())
    }

    pub fn sensed(&self, view: &View) -> Vec<Sensed> {
        let mut all = Vec::<Sensed>::new();
        for (whole, splits, is_in_files) in &self.0 {
            let before = all
                .iter()
                .rfind(|it| it.word.need != Need::Nothing && it.word.folded != "nr")
                .map_or(&[][..], |it| &it.senses);
            let sense = |it: &Sought| Sensed {
                word: it.word.clone(),
                senses: it.senses(view, before),
                hinted: it.hinted(view),
                is_part: it.is_part,
                opens_compound: false,
                is_in_files: *is_in_files,
            };
            let whole = sense(whole);
            let parts =
                splits.iter().filter(|_| whole.worth() < WHOLE).filter_map(|[first, last]| {
                    let last = Some(sense(last)).filter(|it| it.worth() > 0.0)?;
                    let parts = [sense(first), last];
                    let is_found =
                        parts.iter().any(|it| it.word.need > Need::Little && !it.senses.is_empty());
                    Some((parts[0].worth() * parts[1].worth() * IN_PARTS, parts))
                        .filter(|_| is_found)
                });
            match parts.max_by(|a, b| a.0.total_cmp(&b.0)) {
                Some((worth, [first, last])) if worth > whole.worth() => {
                    all.extend([Sensed { opens_compound: true, ..first }, last])
                }
                _ => all.push(whole),
            }
        }
        all
    }
}

impl Sensed {
    fn worth(&self) -> f32 {
        let is_small = self.word.need == Need::Little || self.word.period.is_some();
        self.senses.first().map_or(0.0, |it| it.worth).max(if is_small { SMALL_PART } else { 0.0 })
    }
}
