//! Holds what a model wrote against the sources that it cites.
//!
//! [`claims`] cuts a text at its citations, and [`Claim::verify`] looks for each claim's numbers,
//! dates, names and negations in its sources. That proves no meaning, and errs towards refusing.

mod figures;
mod number_words;
mod statement;
#[cfg(test)]
mod tests;
mod wording;

use senn_core::text::{fold, is_one_of};
use senn_core::withdrawal::{Produce, names_period};
use senn_search::split_words;
use unicode_normalization::UnicodeNormalization;

pub use self::figures::has_date;
pub use self::statement::is_negation;

/// Words, and parts of words, with which people speak of a release.
const RELEASE_WORDS: &str = "frei tank liefern melken verkehr";
const RELEASE_PARTS: &str = "freig sperr abliefer abgeliefert schlachten \
    schlachtbar schlachtreif metzge";

/// A stretch of a model's text, and the sources that it says it rests on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Claim {
    /// The text, on one line, in Swiss spelling and without its citations.
    pub text: String,
    /// The numbers that it cites, of which there is at least one.
    pub cites: Vec<usize>,
}

/// Why a text may not leave. Its message is for the model; it quotes the text, so it is not logged.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unsupported {
    /// Some of it cites nothing.
    #[error("Every sentence must end with the number of its source, like [1].")]
    Uncited,
    /// It cites a source that it was not given.
    #[error("No tool has returned a source [{0}].")]
    Citation(usize),
    /// It has a number or a date that its sources lack, or have with another unit.
    #[error("The number or date «{0}» is not in the sources that its sentence cites.")]
    Figure(String),
    /// It has a name, a noun or many other words that its sources lack.
    #[error("The sources that a sentence cites lack its words «{0}». Use the sources' own words.")]
    Words(String),
    /// It denies what its source affirms, or the reverse.
    #[error("A sentence and its source differ in a negation. Keep to the source's wording.")]
    Negation,
    /// It drops its source's limit, or turns it round.
    #[error("A sentence changes a limit or a condition. Keep to the source's wording.")]
    Limit,
    /// It says when milk or meat is released, which only the release function may.
    #[error("Only the tool release can say when milk or meat is released. Cite its result.")]
    Release,
}

impl Unsupported {
    /// Its kind, for the log.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Uncited => "uncited",
            Self::Citation(_) => "citation",
            Self::Figure(_) => "figure",
            Self::Words(_) => "words",
            Self::Negation => "negation",
            Self::Limit => "limit",
            Self::Release => "release",
        }
    }
}

/// The claims of `text`, each of which ends with citations like `[1]` or `[1, 2]`.
pub fn claims(text: &str) -> Result<Vec<Claim>, Unsupported> {
    let text: String = text.replace('ß', "ss").replace('ẞ', "SS").replace("**", "").nfc().collect();
    let mut claims: Vec<Claim> = Vec::new();
    let mut rest = text.as_str();
    while !rest.is_empty() {
        let (stretch, cites, after) = up_to_citation(rest);
        rest = after;
        // The full stop after a citation belongs to the sentence before it.
        let words = stretch.trim_start().trim_start_matches(['.', ',', ';', ':', '!']);
        if let Some(last) = claims.last_mut() {
            last.text.extend(stretch.trim_start().strip_suffix(words));
            if words.trim().is_empty() {
                last.cites.extend(cites);
                continue;
            }
        }
        if cites.is_empty() {
            return Err(Unsupported::Uncited);
        }
        claims.push(Claim { text: words.split_whitespace().collect::<Vec<_>>().join(" "), cites });
    }
    if claims.is_empty() { Err(Unsupported::Uncited) } else { Ok(claims) }
}

/// The text before the first citation, that citation's numbers, and the text after it.
fn up_to_citation(text: &str) -> (&str, Vec<usize>, &str) {
    let citation = text.match_indices('[').find_map(|(at, _)| {
        let (inside, after) = text[at + 1..].split_once(']')?;
        let numbers = inside.split(',').map(|number| number.trim().parse().ok());
        Some((&text[..at], numbers.collect::<Option<_>>()?, after))
    });
    citation.unwrap_or((text, Vec::new(), ""))
}

impl Claim {
    /// Checks the claim against `sources`, of which `[1]` is the first. It may also take words from
    /// `question`, but no noun, number or date.
    pub fn verify(&self, sources: &[&str], question: &str) -> Result<(), Unsupported> {
        let cited = self.cites.iter().map(|&number| {
            let source = number.checked_sub(1).and_then(|at| sources.get(at));
            source.copied().ok_or(Unsupported::Citation(number))
        });
        let cited = cited.collect::<Result<Vec<_>, _>>()?.join("\n");
        figures::verify(&self.text, &cited)?;
        wording::verify(&self.text, &cited, question)?;
        statement::verify(&self.text, &cited)
    }
}

/// Whether `text` may be about when milk or meat is released.
pub fn speaks_of_release(text: &str) -> bool {
    split_words(text).map(fold).any(|word| {
        names_period(&word)
            || matches!(Produce::named(&word), Some(Produce::Milk | Produce::Meat))
            || is_one_of(RELEASE_WORDS, &word)
            || RELEASE_PARTS.split(' ').any(|it| word.contains(it))
    })
}
