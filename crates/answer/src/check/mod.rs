//! Holds what a model wrote against the sources that it cites.
//!
//! [`claims`] cuts a text at its citations, and [`CitedClaim::verify`] looks for each claim's numbers,
//! dates, names and negations in its sources. It leaves all other words alone, and so proves no meaning.

mod figures;
mod names;
mod statement;
#[cfg(test)]
mod tests;
mod unsupported;

use senn_german::{fold, is_negation, split_words};
use unicode_normalization::UnicodeNormalization;

pub use self::figures::verify as verify_figures;
pub(crate) use self::names::is_name;
pub use self::unsupported::Unsupported;

/// A stretch of a model's text, and the sources that it says it rests on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CitedClaim {
    /// The text, on one line, in Swiss spelling and without its citations.
    pub text: String,
    /// The numbers that it cites, or none if it only says what is missing.
    pub cites: Vec<usize>,
}

/// The claims of `text`, each of which ends with citations like `[1]` or `[1, 2]`.
pub fn claims(text: &str) -> Result<Vec<CitedClaim>, Unsupported> {
    let text: String = text.replace('ß', "ss").replace('ẞ', "SS").replace("**", "").nfc().collect();
    let mut claims: Vec<CitedClaim> = Vec::new();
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
        let says_what_is_missing = !claims.is_empty()
            && split_words(words).map(fold).any(|it| is_negation(&it) || it.starts_with("fehl"));
        if cites.is_empty() && !says_what_is_missing {
            return Err(Unsupported::Uncited);
        }
        claims.push(CitedClaim {
            text: words.split_whitespace().collect::<Vec<_>>().join(" "),
            cites,
        });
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

impl CitedClaim {
    /// Checks the claim against `sources`, of which `[1]` is the first. From `question` it may take
    /// the days that are asked about, but no other figure and no name.
    pub fn verify(&self, sources: &[&str], question: &str) -> Result<(), Unsupported> {
        if self.cites.is_empty() {
            figures::verify(&self.text, question)?;
            statement::verify(&self.text, &sources.join("\n"), question)?;
            return names::verify(
                &self.text,
                &format!("{question}\n{}", sources.join("\n")),
                "",
                false,
            );
        }
        let cited = self.cites.iter().map(|&number| {
            let source = number.checked_sub(1).and_then(|at| sources.get(at));
            source.copied().ok_or(Unsupported::Citation(number))
        });
        let mut cited = cited.collect::<Result<Vec<_>, _>>()?;
        // A drug's period or dose must come from a source that names the drug.
        let drugs = names::beside_a_dose(&self.text);
        if cited.iter().any(|source| drugs.iter().any(|name| source.contains(name))) {
            cited.retain(|source| drugs.iter().any(|name| source.contains(name)));
        }
        let cited = cited.join("\n");
        let days = figures::days_of(question);
        figures::verify(&self.text, &format!("{cited}\n{days}"))?;
        names::verify(&self.text, &cited, question, true)?;
        statement::verify(&self.text, &cited, &days)
    }
}
