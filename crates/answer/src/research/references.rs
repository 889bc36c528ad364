//! Following "nach Artikel 15" and "Art. 12 Abs. 4 GSchG" to the text that is meant.
//!
//! In doubt a reference is not followed: the same number in another act says something else.

use std::fmt::{self, Display};
use std::ops::Range;

use senn_german::fold;
use senn_search::{Hit, Index, SearchError};

use super::parts::is_among;
use super::quotes::Quote;

/// Passages that are looked through for the one with the right heading. A number is a weak clue.
const PASSAGES_TRIED: usize = 300;
// Words are folded, and so have no umlauts.
const ARTICLE: &str = "art artikel artikeln artikels";
const CLAUSE: &str = "abs absatz";
/// What may stand between an article's number and the name of its act.
const BETWEEN: &str = "art artikel abs absatz absatze absatzen bst buchstabe buchstaben lit ziff \
    ziffer ziffern tabelle satz erster zweiter ff und oder bis sowie beziehungsweise";
const KINDS_OF_ACT: [&str; 8] = [
    "gesetz",
    "ordnung",
    "verfassung",
    "abkommen",
    "recht",
    "richtlinie",
    "beschluss",
    "reglement",
];
/// These name no act by themselves.
const GENERIC: &str = "gesetz gesetzes bundesgesetz bundesgesetzes verordnung recht rechts";

/// A place that a text points to.
#[derive(Clone, Debug, PartialEq)]
pub struct Reference {
    /// `Art.` or `Anhang`.
    pub kind: &'static str,
    /// `15` or `16a`.
    pub number: String,
    /// The paragraph.
    pub clause: Option<u32>,
    /// The words up to the act's abbreviation or name, unless it is the one that points.
    pub act: Option<String>,
}

impl Display for Reference {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let clause = self.clause.map(|clause| format!(" Abs. {clause}")).unwrap_or_default();
        let act = self.act.as_ref().map(|act| format!(" {act}")).unwrap_or_default();
        write!(f, "{} {}{clause}{act}", self.kind, self.number)
    }
}

/// The references in a text, in order.
pub fn references(text: &str) -> Vec<Reference> {
    let mut found: Vec<Reference> = Vec::new();
    for line in text.lines() {
        let words: Vec<&str> = line.split_whitespace().collect();
        for reference in (0..words.len()).filter_map(|at| at_start_of(&words[at..])) {
            if !found.contains(&reference) {
                found.push(reference);
            }
        }
    }
    found
}

fn at_start_of(words: &[&str]) -> Option<Reference> {
    let kind = match bare(words.first()?) {
        "Anhang" => "Anhang",
        word if is_among(ARTICLE, word) => "Art.",
        _ => return None,
    };
    let mut number = bare(words.get(1)?).split(['–', '-']).next()?.to_owned();
    if !number.starts_with(|first: char| first.is_ascii_digit()) {
        return None;
    }
    // A PDF's text often has "16 a" for "16a".
    let letter = words.get(2).map(|word| bare(word)).filter(|word| is_letter(word));
    number.extend(letter);
    let clause = match &words[2 + usize::from(letter.is_some())..] {
        [word, clause, ..] if is_among(CLAUSE, bare(word)) => bare(clause).parse().ok(),
        _ => None,
    };
    Some(Reference { kind, number, clause, act: act_after(&words[1..]) })
}

/// `words` start with the article's number.
fn act_after(words: &[&str]) -> Option<String> {
    let is_between = |word: &str| {
        let word = bare(word);
        word.starts_with(|first: char| first.is_ascii_digit())
            || word.split(['–', '-']).all(is_letter)
            || is_among(BETWEEN, word)
    };
    let end = words.iter().position(|word| !is_between(word))?;
    let before = words[end.checked_sub(1)?];
    let ends_sentence = before.ends_with('.') && !is_among(BETWEEN, bare(before));
    if ends_sentence || before.contains([')', ';']) {
        return None;
    }
    let is_abbreviation = |word: &&str| word.chars().filter(|it| it.is_uppercase()).count() >= 2;
    let is_name = |word: &&str| {
        is_abbreviation(word) || KINDS_OF_ACT.iter().any(|kind| fold(word).contains(kind))
    };
    let rest: Vec<&str> = words[end..].iter().take(4).map(|word| bare(word)).collect();
    let name = match rest[0] {
        "der" | "des" => rest.iter().position(is_name)?,
        word if word.starts_with(char::is_uppercase) && is_name(&word) => 0,
        _ => return None,
    };
    Some(rest[..=name].join(" "))
}

/// The text that `reference` points to. `from` is where it stands, unless that is the question.
pub fn follow(
    index: &Index,
    reference: &Reference,
    from: Option<&Hit>,
) -> Result<Option<Quote>, SearchError> {
    let act = reference.act.as_deref().and_then(|words| words.rsplit(' ').next());
    let title = match (act, from) {
        (Some(act), _) if !is_among(GENERIC, act) => act,
        (None, Some(from)) => &from.file_name,
        _ => return Ok(None),
    };
    let is_meant = |hit: &Hit| match act {
        Some(act) => title_of(hit).any(|word| names(act, word)),
        None => from.is_some_and(|from| from.document_id == hit.document_id),
    };
    let has_heading = |hit: &Hit| {
        let words: Vec<_> = hit.heading.iter().flat_map(|it| it.split_whitespace()).collect();
        at_start_of(&words)
            .is_some_and(|own| (own.kind, &own.number) == (reference.kind, &reference.number))
    };
    let query = format!("{} {} {title}", reference.kind, reference.number);
    let mut hits = index.search(&query, PASSAGES_TRIED)?;
    hits.retain(|hit| is_meant(hit) && has_heading(hit));
    // A long article has several passages, and starts in the one with its first paragraph.
    hits.sort_by_key(|hit| clause_in(&hit.text, 1).is_none());
    Ok(hits.into_iter().find_map(|hit| {
        let span =
            reference.clause.map_or(Some(0..hit.text.len()), |it| clause_in(&hit.text, it))?;
        Some(Quote { hit, span })
    }))
}

/// Where the paragraph with this number is.
fn clause_in(text: &str, clause: u32) -> Option<Range<usize>> {
    let (mark, mut start) = (format!("{clause} "), 0);
    for paragraph in text.split("\n\n") {
        if paragraph.starts_with(&mark) {
            return Some(start..start + paragraph.len());
        }
        start += paragraph.len() + "\n\n".len();
    }
    None
}

/// The words of the file's name and of its first heading.
fn title_of(hit: &Hit) -> impl Iterator<Item = &str> {
    hit.outline.lines().take(2).flat_map(str::split_whitespace).map(bare)
}

/// `Tierschutzgesetzes` names the `Tierschutzgesetz`.
fn names(act: &str, word: &str) -> bool {
    fold(act).strip_prefix(&fold(word)).is_some_and(|ending| ["", "s", "es"].contains(&ending))
}

fn bare(word: &str) -> &str {
    word.trim_matches(|letter: char| !letter.is_alphanumeric())
}

fn is_letter(word: &str) -> bool {
    matches!(word.as_bytes(), [b'a'..=b'z'])
}
