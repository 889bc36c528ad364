//! Puts a question in Swiss German into the words that documents and tables use.

use senn_german::{fold, is_function_word, sound, standard_word, terms, thesaurus, words};
use senn_search::{Index, SearchError};

use super::cue::Listed;

/// Among shorter words, too many sound alike.
const SHORTEST_SOUND: usize = 3;

/// `text` as it is, unless it has a word that only dialect has. `farm` has the farm's own words.
pub fn in_standard_german(text: &str, farm: &Index) -> Result<String, SearchError> {
    let listed = |word: &str| standard_word(&word.to_lowercase());
    let typed = words(text);
    if !typed.iter().any(|word| {
        listed(word).is_some_and(|(_, is_sure)| is_sure) && !word.starts_with(char::is_uppercase)
    }) {
        return Ok(text.into());
    }
    let (mut standard, mut rest) = (String::new(), text);
    for (at, word) in typed.iter().enumerate() {
        let Some((before, after)) = rest.split_once(word) else { break };
        let is_wrongly_when = at > 1 && word.eq_ignore_ascii_case("wenn");
        let known =
            listed(word).filter(|_| !is_wrongly_when).map(|(standard, _)| standard.to_owned());
        let replacement = if known.is_some() { known } else { by_sound(word, farm)? };
        standard.extend([before, replacement.as_deref().unwrap_or(word)]);
        rest = after;
    }
    Ok(standard + rest)
}

/// The known word that an unknown one sounds like.
fn by_sound(word: &str, farm: &Index) -> Result<Option<String>, SearchError> {
    let folded = fold(word);
    let Some(term) =
        terms(word).pop().filter(|it| it.bytes().all(|byte| byte.is_ascii_lowercase()))
    else {
        return Ok(None);
    };
    let heard = sound(&term);
    let is_known = |word: &str| {
        Listed::of(word).is_some()
            || is_function_word(word)
            || senn_german::calendar::month(word).is_some()
    };
    if is_known(&folded) || thesaurus::knows(&term) || farm.has_term(&term)? {
        return Ok(None);
    }
    let shifted = folded.replace("scht", "st");
    // "eltischt" is "älteste".
    let superlative = shifted
        .strip_suffix("ist")
        .map(|stem| format!("{}este", stem.replacen("e", "a", usize::from(stem.starts_with('e')))));
    let listed = [format!("{shifted}e"), shifted].into_iter().chain(superlative);
    if let Some(listed) = listed.clone().find(|it| is_known(it)) {
        return Ok(Some(listed));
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
    Ok(alike.min_by_key(|other| strsim::levenshtein(other, &term)).map(String::from))
}
