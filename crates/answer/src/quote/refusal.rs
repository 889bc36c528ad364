//! Deciding that the documents do not hold the answer, and saying what is missing.

use senn_search::{AskedWord, Found};

use super::candidate::Candidate;
use super::subject;

pub(super) const NO_DOCUMENTS: &str =
    "Es sind noch keine Dokumente vorhanden, in denen ich nachsehen könnte.";
const NO_SUBJECT: &str =
    "Die Frage enthält kein Stichwort, nach dem ich in den Dokumenten suchen könnte.";

const MOST_WORDS_NAMED: usize = 6;

/// Whether the best sentence may be quoted at all, however well its words fit.
pub(super) fn may_answer(found: &Found, candidates: &[Candidate]) -> bool {
    let Some(candidate) = candidates.first() else { return false };
    let mut subjects =
        subject::subjects(found, &found.passages[candidate.passage].document_coverage);
    subjects.any(|(_, coverage)| coverage > subject::BROADLY_COVERED)
        && !subject::is_another(found, candidate)
        && !subject::lacks_the_essential(found, candidate)
        && !subject::is_one_of_a_series(found, candidates)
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
