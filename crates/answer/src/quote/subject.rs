//! Telling that a sentence says what was asked, but of something else: of another drug, field or
//! cow. It shares most words with the question, and would mislead the most.

use senn_german::{family_of_kind, fold};
use senn_search::{AskedWord, Found, ReadPassage};

use super::candidate::Candidate;
use super::wording::{Cue, Wording};

/// A text lacks a word if it covers less of it than this.
const SCARCELY_COVERED: f32 = 0.2;
/// A word with this share is what the question is about, and the sentence must be too.
const ESSENTIAL_SHARE: f32 = 0.4;
/// The same in a question of two words, such as "Wann Weizen ernten?".
const ESSENTIAL_SHARE_OF_TWO: f32 = 0.15;
/// A text lacks a noun if it covers less of it than this. Half of a compound is too little.
const NAMED: f32 = 0.5;
/// A broader word, `Tiere` for `Alpakas`, covers at most this much.
pub(super) const BROADLY_COVERED: f32 = 0.7;
/// A noun with this share may be what tells one section from the next.
const TELLING_SHARE: f32 = 0.3;
/// A noun with this share may be what tells one document from the next.
const NAMING_SHARE: f32 = 0.25;
/// Coverages that differ by less than this are alike.
const ALIKE: f32 = 0.1;
/// Folded beginnings of what differs from drug to drug, and does harm if it is taken from another.
const PER_DRUG: [&str; 3] = ["aufwandmenge", "dosis", "dosier"];

/// Whether a sentence is not about a word that the question turns on. A noun may stand anywhere
/// in its passage, since a text does not repeat its subject.
pub(super) fn misses_the_point(found: &Found, candidate: &Candidate) -> bool {
    let subjects = found.words.iter().filter(|word| !word.is_light).count();
    let essential_share = if subjects <= 2 { ESSENTIAL_SHARE_OF_TWO } else { ESSENTIAL_SHARE };
    let in_sentence = missing_words(found, &candidate.read(found).word_coverage);
    (in_sentence.filter(|word| !word.could_be_noun))
        .chain(missing_words(found, &found.passages[candidate.passage].word_coverage))
        .any(|word| word.share >= essential_share)
}

/// The subjects of the question that a text with this coverage lacks.
pub(super) fn missing_words<'a>(
    found: &'a Found,
    coverage: &'a [f32],
) -> impl Iterator<Item = &'a AskedWord> {
    let missing = subjects(found, coverage).filter(|(_, coverage)| *coverage < SCARCELY_COVERED);
    missing.map(|(word, _)| word)
}

/// The words of the question that do more than frame it, each with its coverage.
pub(super) fn subjects<'a>(
    found: &'a Found,
    coverage: &'a [f32],
) -> impl Iterator<Item = (&'a AskedWord, f32)> + Clone {
    found.words.iter().zip(coverage.iter().copied()).filter(|(word, _)| !word.is_light)
}

/// Whether a sentence is about another thing than a noun of the question, such as another field,
/// drug or row, and does not merely word it differently.
pub(super) fn is_another(found: &Found, candidate: &Candidate) -> bool {
    let (passage, at) = (&found.passages[candidate.passage], candidate.sentence);
    let mut nouns =
        found.words.iter().enumerate().filter(|(_, word)| word.could_be_noun && !word.is_light);
    let differs_by_drug = found.words.iter().any(|word| is_per_drug(&fold(&word.typed)))
        || Wording::of([passage.text_of(at)]).has_dose();
    nouns.any(|(index, word)| {
        let in_passage = passage.word_coverage[index];
        if passage.sentences[at].word_coverage[index] >= NAMED {
            // For a period or a dose, a broader word will do only for the animal: one for cattle
            // holds for cows, but one for "Medikament" need not hold for a wormer.
            return differs_by_drug
                && in_passage <= BROADLY_COVERED
                && !is_per_drug(&fold(&word.typed))
                && family_of_kind(&word.typed).is_none()
                && gives_period_or_dose(passage.text_of(at));
        }
        (word.is_field_name && passage.document_coverage[index] < NAMED)
            || differs_by_drug
            || is_in_another_row(passage, at, index)
            || (in_passage < NAMED && has_a_section_of_its_own(found, word))
    })
}

/// Whether another document is named after a noun that a sentence's own lacks.
pub(super) fn is_misnamed(found: &Found, candidate: &Candidate) -> bool {
    naming_another_document(found, &found.passages[candidate.passage]) >= NAMING_SHARE
}

/// Whether a sentence lacks the verb that the question turns on, or its document lacks one of only
/// two subjects. Such a sentence is never quoted, however well the rest fits.
pub(super) fn lacks_the_essential(found: &Found, candidate: &Candidate) -> bool {
    let is_of_two = found.words.iter().filter(|word| !word.is_light).count() <= 2;
    let verbs = missing_words(found, &candidate.read(found).word_coverage)
        .filter(|word| !word.could_be_noun);
    let nouns = missing_words(found, &found.passages[candidate.passage].document_coverage)
        .filter(|_| is_of_two);
    verbs
        .chain(nouns)
        .any(|word| word.share >= if is_of_two { ESSENTIAL_SHARE_OF_TWO } else { ESSENTIAL_SHARE })
}

/// Whether `other` comes from a passage without a noun that `best` is about.
pub(super) fn drops_a_noun(found: &Found, other: &Candidate, best: &Candidate) -> bool {
    lacked_nouns(found, other).any(|word| best.read(found).word_coverage[word] >= NAMED)
}

/// Whether the best sentence's document lacks a noun of the question, and another passage fits as
/// well. Sections on the oil of the tractor and of the loader say nothing of the mower's.
pub(super) fn is_one_of_a_series(found: &Found, candidates: &[Candidate]) -> bool {
    let Some((best, others)) = candidates.split_first() else {
        return false;
    };
    let text = |candidate: &Candidate| &found.passages[candidate.passage].hit.text;
    let has_as_much = |other: &Candidate| {
        let mut both = other.read(found).word_coverage.iter().zip(&best.read(found).word_coverage);
        both.all(|(other, best)| *other >= best - ALIKE)
    };
    lacked_nouns(found, best)
        .any(|word| found.passages[best.passage].document_coverage[word] < NAMED)
        && others.iter().any(|other| text(other) != text(best) && has_as_much(other))
}

/// The nouns of the question that a passage's document lacks, each with its index.
pub(super) fn lacked_by_document<'a>(
    found: &'a Found,
    passage: &'a ReadPassage,
) -> impl Iterator<Item = (usize, &'a AskedWord)> {
    found.words.iter().enumerate().filter(|(at, word)| {
        word.could_be_noun && !word.is_light && passage.document_coverage[*at] < BROADLY_COVERED
    })
}

/// The share of the question in nouns that this document lacks, and that another has in its name or
/// outline. One machine's manual does not answer for another machine.
pub(super) fn naming_another_document(found: &Found, passage: &ReadPassage) -> f32 {
    let is_a_name = |at: usize| found.passages.iter().any(|it| it.outline_coverage[at] >= 1.0);
    lacked_by_document(found, passage)
        .filter(|(at, _)| is_a_name(*at))
        .map(|(_, word)| word.share)
        .sum()
}

/// The indexes of the telling nouns that a sentence's whole passage lacks.
fn lacked_nouns(found: &Found, candidate: &Candidate) -> impl Iterator<Item = usize> {
    let coverage = &found.passages[candidate.passage].word_coverage;
    (0..found.words.len()).filter(|at| {
        let word = &found.words[*at];
        word.could_be_noun && !word.is_light && word.share >= TELLING_SHARE && coverage[*at] < NAMED
    })
}

fn gives_period_or_dose(sentence: &str) -> bool {
    let wording = Wording::of([sentence]);
    wording.has_duration() || wording.has(Cue::Measure)
}

/// Whether a folded word is for what differs from drug to drug.
pub fn is_per_drug(folded: &str) -> bool {
    senn_core::withdrawal::names_period(folded)
        || PER_DRUG.iter().any(|start| folded.starts_with(start))
}

pub(super) fn is_row(sentence: &str) -> bool {
    sentence.starts_with("- ") && sentence.contains(": ")
}

fn is_in_another_row(passage: &ReadPassage, at: usize, word: usize) -> bool {
    let is_row = |at| is_row(passage.text_of(at));
    is_row(at)
        && (passage.sentences.iter().enumerate())
            .any(|(other, read)| is_row(other) && read.word_coverage[word] >= 1.0)
}

fn has_a_section_of_its_own(found: &Found, word: &AskedWord) -> bool {
    let mut headings = found.passages.iter().filter_map(|passage| passage.hit.heading.as_deref());
    headings.any(|heading| fold(heading) == fold(&word.typed))
}
