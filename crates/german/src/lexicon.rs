//! The word lists under `data/`.

use std::sync::LazyLock;

use rustc_hash::{FxHashMap as HashMap, FxHashSet as HashSet};

use super::{fold, stem};

/// As terms: what `welches Alter` asks for, where a text gives only the figure.
const MEASURES: [&str; 8] =
    ["alt", "temperatur", "zeit", "zeitraum", "datum", "meng", "hoh", "dau"];
/// Folded: how the names of Swiss fields end.
const LANDS: [&str; 12] = [
    "matt", "matte", "acker", "feld", "weid", "weide", "wiese", "moos", "rain", "halde", "zelg",
    "ried",
];

static FUNCTION_WORDS: LazyLock<HashSet<String>> =
    LazyLock::new(|| words_of(include_str!("../data/function-words.txt")).collect());

static FILLERS: LazyLock<HashSet<String>> =
    LazyLock::new(|| words_of(include_str!("../data/fillers.txt")).collect());

static LIGHT_TERMS: LazyLock<HashSet<String>> = LazyLock::new(|| {
    words_of(include_str!("../data/light-words.txt")).map(|word| stem(&word).into_owned()).collect()
});

static REGULAR_FORMS: LazyLock<HashMap<String, String>> = LazyLock::new(|| {
    let mut forms = HashMap::default();
    let entries = entries_of(include_str!("../data/irregular-forms.txt"));
    for entry in entries.flat_map(|line| line.split(';')) {
        let mut words = entry.split_whitespace().map(fold);
        if let Some(regular) = words.next() {
            forms.extend(words.map(|form| (form, regular.clone())));
        }
    }
    forms
});

static VOWEL_CHANGES: LazyLock<HashMap<&str, &str>> = LazyLock::new(|| {
    let lines = entries_of(include_str!("../data/vowel-changes.txt"));
    let groups = lines.flat_map(|line| line.split("; "));
    groups.flat_map(|group| group.split(' ').map(move |stem| (stem, group))).collect()
});

/// The lines of a data file, without comments.
pub fn entries_of(file: &str) -> impl Iterator<Item = &str> {
    file.lines().filter(|line| !line.is_empty() && !line.starts_with('#'))
}

fn words_of(file: &str) -> impl Iterator<Item = String> {
    entries_of(file).flat_map(str::split_whitespace).map(fold)
}

/// Whether a [folded](fold) word is an article, pronoun, auxiliary or the like, which is not searched.
pub fn is_function_word(folded: &str) -> bool {
    FUNCTION_WORDS.contains(folded)
}

/// Whether a question says the same without a folded word.
pub fn is_filler(folded: &str) -> bool {
    FILLERS.contains(folded)
}

/// Whether a folded word denies what follows it.
pub fn is_negation(folded: &str) -> bool {
    matches!(folded, "nicht" | "nichts" | "nie" | "niemals" | "niemand" | "weder" | "ohne")
        || matches!(folded.strip_prefix("kein"), Some("" | "e" | "en" | "em" | "er" | "es"))
}

/// Whether a term frames a question rather than naming its subject.
pub fn is_light(term: &str) -> bool {
    LIGHT_TERMS.contains(term)
        || term.strip_suffix('t').is_some_and(|verb| LIGHT_TERMS.contains(verb))
}

/// `geben` for `gab`.
pub(super) fn regular_form(folded: &str) -> Option<&'static str> {
    REGULAR_FORMS.get(folded).map(String::as_str)
}

/// `zog` and `zug` for `zieh`.
pub fn with_other_vowels(stem: &str) -> impl Iterator<Item = &'static str> {
    let group = VOWEL_CHANGES.get(stem).into_iter().flat_map(|group| group.split(' '));
    group.filter(move |other| *other != stem)
}

/// Whether a term names a quantity, which a text can give without naming it.
pub fn is_measure(term: &str) -> bool {
    MEASURES.contains(&term)
}

/// Whether a folded word is a piece of land with a word before it: `Hofmatte`, `Moosackers`.
pub fn ends_like_a_field(folded: &str) -> bool {
    let word = folded.strip_suffix(['s', 'n']).filter(|_| !folded.ends_with("moos"));
    let words = [folded].into_iter().chain(word);
    let mut starts = words.flat_map(|word| LANDS.iter().filter_map(|land| word.strip_suffix(land)));
    starts.any(|start| start.len() >= "hof".len())
}
