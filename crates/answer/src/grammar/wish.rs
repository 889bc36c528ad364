//! Tells a wish, or news to be entered, from a question.

use super::cue::Cue;
use super::sense::Sense;
use super::terms::{Term, has, senses, unknown_count};

/// Whether the question wants something changed or sent.
pub fn is_wish(terms: &[Term], is_marked_as_question: bool) -> bool {
    let is_polite = |term: &&Term| term.has(&[Cue::Filler]);
    let Some(first) = terms.iter().find(|term| !is_polite(term)) else { return false };
    let is_about_records = senses(terms).any(|sense| {
        sense.is_name()
            || (sense.is_noun && sense.allows("kind", "invoice"))
            || (sense.is_noun && sense.conditions.is_empty() && sense.cues.is_empty())
    });
    let asks = has(
        terms,
        &[
            Cue::Who,
            Cue::Where,
            Cue::When,
            Cue::What,
            Cue::Which,
            Cue::How,
            Cue::Count,
            Cue::Amount,
            Cue::HowOften,
            Cue::HowLong,
        ],
    );
    if first.has(&[Cue::Order]) {
        // "Trage ich das ein?" is a question, "Verkauf von Kälbern" a heading.
        let is_question =
            terms.get(1).is_some_and(|next| next.has(&[Cue::I, Cue::Norm, Cue::From]));
        let wants_to_know = asks && terms.get(1).is_some_and(|next| next.has(&[Cue::Me]));
        // "Erstell mir einen …" wants something made, whatever it is.
        let wants_a_thing =
            terms.windows(2).any(|pair| pair[0].has(&[Cue::Me]) && pair[1].has(&[Cue::Indefinite]));
        return !is_question
            && !wants_to_know
            && (wants_a_thing || senses(terms).any(|sense| sense.is_name() || sense.is_noun));
    }
    if asks || has(terms, &[Cue::Modal, Cue::Norm]) {
        return false;
    }
    // "Bella ist verkauft" tells news, to be entered.
    let verb = terms.iter().position(|term| term.has(&[Cue::Be, Cue::Have]));
    let is_statement = !is_marked_as_question
        && (is_about_records || (unknown_count(terms) == 0 && terms.iter().any(Term::is_noun)))
        && !has(terms, &[Cue::List])
        && verb.is_some_and(|verb| {
            verb > 0
                && verb + 1 < terms.len()
                && (first.has(&[Cue::I, Cue::Article]) || first.senses.iter().any(Sense::is_name))
        });
    is_statement || (is_about_records && has(terms, &[Cue::Edit]))
}
