//! Tools' names, which models' APIs allow only as `[A-Za-z0-9_-]{1,64}`.

use senn_core::{Digest, text};

pub const MOST_CHARS: usize = 64;
const HASH_CHARS: usize = 8;

pub fn is_valid(name: &str) -> bool {
    (1..=MOST_CHARS).contains(&name.len()) && name.chars().all(is_allowed)
}

/// The valid name that is closest to `wanted`.
pub fn derive(wanted: &str) -> String {
    if is_valid(wanted) {
        return wanted.into();
    }
    let spelt = text::without_umlauts(wanted);
    let words: Vec<_> = spelt.split(|c| !is_allowed(c)).filter(|word| !word.is_empty()).collect();
    match words.join("_") {
        name if name.is_empty() => marked("tool", wanted),
        name if name.len() > MOST_CHARS => marked(&name, wanted),
        name => name,
    }
}

/// A name of allowed characters, cut to fit and set apart from others by what it stands for.
pub fn marked(name: &str, identity: &str) -> String {
    let start = &name[..name.len().min(MOST_CHARS - HASH_CHARS - 1)];
    format!("{start}_{}", &Digest::of(identity).to_string()[..HASH_CHARS])
}

fn is_allowed(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '_' | '-')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_stay_as_close_as_the_rule_allows() {
        let derived = ["issues/list-for-repo", "kühe.list", "Ölstand prüfen!", "a__b"].map(derive);
        assert_eq!(derived, ["issues_list-for-repo", "kuehe_list", "Oelstand_pruefen", "a__b"]);
    }

    #[test]
    fn long_or_foreign_names_are_valid_and_distinct() {
        let long = "x".repeat(89);
        for pair in [[format!("{long}a"), format!("{long}b")], ["牛".into(), "乳".into()]] {
            let [first, second] = pair.map(|name| derive(&name));
            assert!(is_valid(&first) && is_valid(&second) && first != second, "{first} {second}");
        }
    }
}
