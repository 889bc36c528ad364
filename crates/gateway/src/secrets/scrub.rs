//! Upstreams echo what they were sent, in errors above all, and an agent must not learn it.

use senn_core::gateway::MASK;
use serde_json::Value;

/// Anything shorter turns up in results by chance.
const LEAST_BYTES: usize = 6;
/// A setting is a credential, and not a language or a version, if a word of its name ends so.
const CREDENTIAL_WORDS: &str = "auth authorization key token secret password passwd pwd cookie \
    signature credential credentials session";
/// Or if its value has this many letters and digits in a row, with a digit among them.
const RANDOM_CHARS: usize = 16;

#[derive(Clone, Default)]
pub struct Scrubber {
    /// Longest first, so that none leaves a part of another.
    needles: Vec<Needle>,
    has_credential: bool,
}

#[derive(Clone)]
struct Needle {
    text: String,
    /// Its longest run of letters and digits, which no JSON encoder escapes.
    core: String,
    /// Whether it is masked in successes too.
    is_credential: bool,
}

impl Scrubber {
    pub fn add_secret(&mut self, value: &str) {
        self.add(value, true);
    }

    /// A header, a variable or a part of a query.
    pub fn add_setting(&mut self, name: &str, value: &str) {
        let name = name.to_lowercase();
        let is_telling = |word: &str| CREDENTIAL_WORDS.split(' ').any(|end| word.ends_with(end));
        let is_random = |run: &str| run.len() >= RANDOM_CHARS && run.contains(char::is_numeric);
        let is_credential = runs(&name).any(is_telling) || runs(value).any(is_random);
        self.add(value, is_credential);
        // An upstream may quote just what follows `Bearer`, or one cookie's value.
        if name == "cookie" {
            for (cookie, value) in value.split(';').filter_map(|pair| pair.split_once('=')) {
                self.add(value, cookie.trim().ends_with("id"));
                self.add_setting(cookie, value);
            }
        } else if let Some((_, last)) = value.trim().rsplit_once(' ') {
            self.add(last, is_credential);
        }
    }

    /// Whether it has been given any credential.
    pub fn has_credential(&self) -> bool {
        self.has_credential
    }

    /// An error's text, without any setting.
    pub fn error(&self, text: &str) -> String {
        mask(text, &self.needles.iter().collect::<Vec<_>>())
    }

    /// A JSON text without credentials. If it holds none, it is not touched.
    pub fn json(&self, json: String, is_error: bool) -> String {
        let may_occur =
            |needle: &&Needle| (is_error || needle.is_credential) && json.contains(&needle.core);
        let needles: Vec<_> = self.needles.iter().filter(may_occur).collect();
        if needles.is_empty() {
            return json;
        }
        match serde_json::from_str(&json) {
            Ok(value) => mask_all(value, &needles).to_string(),
            Err(_) => mask(&json, &needles),
        }
    }

    fn add(&mut self, value: &str, is_credential: bool) {
        self.has_credential |= is_credential;
        let value = value.trim();
        if value.len() < LEAST_BYTES {
            return;
        }
        let core = runs(value).max_by_key(|run| run.len()).unwrap_or_default();
        // A text may itself be JSON, in which the value is escaped.
        let quoted = Value::from(value).to_string();
        let escaped = &quoted[1..quoted.len() - 1];
        let mut spellings = vec![value.to_owned(), escaped.to_owned(), escaped.replace('/', "\\/")];
        spellings.dedup();
        let needle = |text| Needle { text, core: core.into(), is_credential };
        self.needles.extend(spellings.into_iter().map(needle));
        self.needles.sort_by_key(|needle| std::cmp::Reverse(needle.text.len()));
    }
}

fn runs(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric())
}

fn mask(text: &str, needles: &[&Needle]) -> String {
    needles.iter().fold(text.into(), |text, needle| text.replace(&needle.text, MASK))
}

fn mask_all(value: Value, needles: &[&Needle]) -> Value {
    match value {
        Value::String(text) => mask(&text, needles).into(),
        Value::Array(items) => items.into_iter().map(|item| mask_all(item, needles)).collect(),
        Value::Object(fields) => fields
            .into_iter()
            .map(|(key, value)| (mask(&key, needles), mask_all(value, needles)))
            .collect(),
        Value::Number(number) if needles.iter().any(|needle| number.to_string() == needle.text) => {
            MASK.into()
        }
        other => other,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::Scrubber;

    #[test]
    fn a_credential_is_masked_everywhere_and_other_settings_in_errors() {
        let mut scrubber = Scrubber::default();
        scrubber.add_setting("Authorization", "Bearer ab/cd\"ef");
        scrubber.add_setting("Accept", "application/json");
        let echo =
            json!({"a": ["ab/cd\"ef"], "b": r#"{"x":"ab\/cd\"ef"}"#, "c": "application/json"});
        let masked = json!({"a": ["****"], "b": r#"{"x":"****"}"#, "c": "application/json"});
        assert_eq!(scrubber.json(echo.to_string(), false), masked.to_string());
        assert_eq!(scrubber.error("no application/json: Bearer ab/cd\"ef"), "no ****: ****");
    }

    #[test]
    fn a_credential_is_told_by_a_word_of_its_name_or_by_its_value() {
        let is_masked = |(name, value): (&str, &str)| {
            let mut scrubber = Scrubber::default();
            scrubber.add_setting(name, value);
            scrubber.json(json!(value).to_string(), false) == r#""****""#
        };
        let credentials =
            [("apiKey", "Sesam-auf"), ("TOKEN_2", "Sesam-auf"), ("X-Id", "a1b2c3d4e5f6g7h8")];
        let others =
            [("author", "Gotthelf"), ("keyword", "Futter"), ("Accept", "application/vnd.v3+json")];
        assert_eq!((credentials.map(is_masked), others.map(is_masked)), ([true; 3], [false; 3]));
    }

    #[test]
    fn a_secret_is_masked_as_a_key_as_a_number_and_without_what_came_with_it() {
        let mut scrubber = Scrubber::default();
        scrubber.add_secret("20270102");
        scrubber.add_setting("Cookie", "sid=Guetzli; lang=deutsch");
        scrubber.add_setting("X-Auth-Token", "Bearer Sesam-auf");
        let echo = json!({"20270102": [20270102, "Guetzli", "deutsch", "Sesam-auf"]});
        let masked = json!({"****": ["****", "****", "deutsch", "****"]});
        assert_eq!(scrubber.json(echo.to_string(), false), masked.to_string());
    }
}
