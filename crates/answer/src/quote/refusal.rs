//! Deciding that the documents do not hold the answer, and saying what is missing.

use senn_search::{AskedWord, Found};

use super::ranking::Candidate;
use super::subject;

pub(super) const NO_DOCUMENTS: &str =
    "Es sind noch keine Dokumente vorhanden, in denen ich nachsehen könnte.";
const NO_SUBJECT: &str =
    "Die Frage enthält kein Stichwort, nach dem ich in den Dokumenten suchen könnte.";

/// The least confidence at which a sentence is quoted.
const LOWEST_CONFIDENCE: f32 = -0.6;
/// The least at which a report is worth its price. It has room for the second and third guess.
const LOWEST_FOR_REPORT: f32 = -1.6;
/// The least relevance. Among a few notes, whatever matches at all has no rival.
const LOWEST_RELEVANCE: f32 = 0.25;
const MOST_WORDS_NAMED: usize = 6;

/// Whether a sentence is sure enough for the question to be answered with it.
pub(super) fn is_convincing(found: &Found, candidate: &Candidate, confidence: f32) -> bool {
    let passage = &found.passages[candidate.passage];
    let names_a_subject = subject::subjects(found, &passage.word_coverage)
        .any(|(_, coverage)| coverage > subject::BROADLY_COVERED);
    // A chatty question is no harder to answer than its subjects alone.
    let chatter: f32 = (found.words.iter().zip(&passage.word_coverage))
        .filter(|(word, _)| word.is_light)
        .map(|(word, coverage)| word.share * (1.0 - coverage))
        .sum();
    names_a_subject
        && confidence >= LOWEST_CONFIDENCE
        && candidate.read(found).relevance >= LOWEST_RELEVANCE * (1.0 - chatter)
        && candidate.lacks.is_none()
        && !subject::misses_the_point(found, candidate)
        && comes_close(found, candidate, confidence)
}

/// Whether a sentence, though it may be too unsure for an answer, is on the question's subject.
pub(super) fn comes_close(found: &Found, candidate: &Candidate, confidence: f32) -> bool {
    confidence >= LOWEST_FOR_REPORT && !subject::is_another(found, candidate)
}

/// Says what is missing. `best` is the sentence that came closest.
pub(super) fn explain(found: &Found, best: Option<&Candidate>) -> String {
    let subjects = || found.words.iter().filter(|word| !word.is_light);
    let Some(asked) = name(subjects()) else {
        return NO_SUBJECT.to_owned();
    };
    let reason = if let Some(unknown) = name(subjects().filter(|word| !word.is_found)) {
        format!("Zu {unknown} habe ich nichts gefunden.")
    } else if let Some(wanted) = best.and_then(|best| best.lacks) {
        format!("Zu {asked} habe ich {} gefunden.", wanted.as_missing())
    } else {
        format!("Keine Stelle passt genau genug zu {asked}.")
    };
    format!("Das kann ich aus den Dokumenten nicht beantworten. {reason}")
}

/// `«Kuh», «Weide» und «Winter»`, in Swiss spelling.
fn name<'a>(words: impl Iterator<Item = &'a AskedWord>) -> Option<String> {
    let mut names: Vec<String> = (words.take(MOST_WORDS_NAMED))
        .map(|word| format!("«{}»", word.typed.replace('ß', "ss")))
        .collect();
    let last = names.pop()?;
    if names.is_empty() {
        return Some(last);
    }
    Some(format!("{} und {last}", names.join(", ")))
}
