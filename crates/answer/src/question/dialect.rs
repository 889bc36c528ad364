//! Puts a question in Swiss German, or typed by ear, into the words that documents and tables use.

use senn_german::numbers::cardinal;
use senn_german::{
    fold, is_function_word, respellings, sound, standard_word, terms, thesaurus, words,
};
use senn_search::{Index, SearchError};

use super::cue::{ASKING, Listed};
use super::records::is_declared;

/// Among shorter words, too many sound alike.
const SHORTEST_SOUND: usize = 3;
const SHORTEST_RESPELT: usize = 6;

/// `text` with known words in the place of those that no list and no file of the `farm` has.
pub fn in_standard_german(text: &str, farm: &Index) -> Result<String, SearchError> {
    let listed = |word: &str| standard_word(&word.to_lowercase());
    let (typed, mut is_dialect) = (words(text), false);
    for (at, word) in typed.iter().enumerate() {
        let is_sure = listed(word).is_some_and(|(_, is_sure)| is_sure);
        // Is it dialect? A capitalised word may be a name, so it counts only at the start. An
        // unknown word with "ch" for "k", such as "chue", counts too.
        is_dialect |= match word.starts_with(char::is_uppercase) {
            true => is_sure && at == 0 && !is_known(word, farm)?,
            false => is_sure || (word.starts_with("ch") && !is_known(word, farm)?),
        };
    }
    let (mut standard, mut rest) = (String::new(), text);
    for (at, word) in typed.iter().enumerate() {
        let Some((before, after)) = rest.split_once(word) else { break };
        let is_wrongly_when = at > 1 && word.eq_ignore_ascii_case("wenn");
        let replacement = match listed(word).filter(|_| is_dialect && !is_wrongly_when) {
            Some((standard, _)) => Some(standard.to_owned()),
            // "grad" means "gerade", unless it follows a figure and so means degrees.
            None if *word == "grad" && at > 0 && !is_figure(typed[at - 1]) => Some("gerade".into()),
            None if is_known(word, farm)? => None,
            None => match respelt(word, farm)? {
                None if is_dialect => by_sound(word, farm),
                respelt => respelt,
            },
        };
        standard.extend([before, replacement.as_deref().unwrap_or(word)]);
        rest = after;
    }
    Ok(standard + rest)
}

fn is_figure(word: &str) -> bool {
    word.starts_with(char::is_numeric) || word.contains("viel") || cardinal(&fold(word)).is_some()
}

fn is_small_word(folded: &str) -> bool {
    Listed::of(folded).is_some()
        || is_function_word(folded)
        || senn_german::calendar::month(folded).is_some()
}

/// Whether a word is in a word list or in the farm's files. Numbers and codes count as known.
fn is_known(word: &str, farm: &Index) -> Result<bool, SearchError> {
    let term = terms(word).pop().filter(|it| it.bytes().all(|byte| byte.is_ascii_lowercase()));
    let Some(term) = term else { return Ok(true) };
    let folded = fold(word);
    Ok(is_small_word(&folded)
        || senn_german::lexicon::is_filler(&folded)
        || thesaurus::knows(&term)
        || is_declared(&term)
        || farm.has_term(&term)?)
}

/// A known word that `word` is another spelling of. A short word may be a name, so it is only ever
/// changed to a question word, and never if it has a capital.
fn respelt(word: &str, farm: &Index) -> Result<Option<String>, SearchError> {
    let is_long = word.chars().count() >= SHORTEST_RESPELT;
    if !is_long && word.starts_with(char::is_uppercase) {
        return Ok(None);
    }
    for other in respellings(word) {
        let is_meant = if is_long {
            is_known(&other, farm)?
        } else {
            Listed::of(&other).is_some_and(|it| it.has(&ASKING))
        };
        if is_meant {
            return Ok(Some(other));
        }
    }
    Ok(None)
}

/// The known word that an unknown one sounds like.
fn by_sound(word: &str, farm: &Index) -> Option<String> {
    let term = terms(word).pop()?;
    let heard = sound(&term);
    let shifted = fold(word).replace("scht", "st");
    // "eltischt" is "älteste".
    let superlative = shifted
        .strip_suffix("ist")
        .map(|stem| format!("{}este", stem.replacen("e", "a", usize::from(stem.starts_with('e')))));
    let listed = [format!("{shifted}e"), shifted].into_iter().chain(superlative);
    if let Some(listed) = listed.clone().find(|it| is_small_word(it)) {
        return Some(listed);
    }
    let starts = match &term[..1] {
        "c" => vec!["k", "c"],
        "a" | "e" | "i" | "o" | "u" => vec!["a", "e", "i", "o", "u"],
        first => vec![first],
    };
    let own = starts.iter().flat_map(|start| farm.terms_starting_with(start));
    let listed = starts
        .iter()
        .flat_map(|start| thesaurus::starting_with(start).map(|term| -> &str { term }));
    let alike = own.chain(listed).filter(|other| {
        heard.len() >= SHORTEST_SOUND
            && other.len().abs_diff(term.len()) < 4
            && sound(other) == heard
    });
    alike.min_by_key(|other| strsim::levenshtein(other, &term)).map(String::from)
}
