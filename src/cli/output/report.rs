use serde::Serialize;
use serde_json::{Value, json};

use super::text;
use crate::cli::failure::Result;

/// Fields whose value is the user's own JSON, in which no key is re-cased.
const USERS_OWN: &[&str] =
    &["extra", "headers", "env", "input_schema", "output_schema", "metadata", "old", "new", "map"];

/// What a command did, for programs and for people.
#[derive(Debug)]
pub struct Report {
    /// Names the kind of result.
    pub code: &'static str,
    pub data: Value,
    pub text: String,
    /// What all but a terminal get in the place of the text.
    pub file: Option<Vec<u8>>,
}

#[derive(Serialize)]
struct List<'a, Item> {
    items: &'a [Item],
    total: usize,
    count: usize,
}

impl Report {
    pub fn new(code: &'static str, data: &impl Serialize, text: String) -> Result<Self> {
        // By way of text, since `to_value` would widen a score of 0.1 to 0.10000000149.
        let data = serde_json::from_str(&serde_json::to_string(data)?)?;
        Ok(Self { code, data: recase(data), text, file: None })
    }

    /// What an ambiguous name may mean.
    pub fn candidates(candidates: Vec<Value>) -> Self {
        let rows = candidates.iter().map(|it| {
            let name = it["name"].as_str().unwrap_or_default();
            let folder = it["folder"]["path"].as_str().map(|path| format!(" (in {path})"));
            [format!("{name}{}", folder.unwrap_or_default()), text::or_dash(it["id"].as_str())]
        });
        let text = text::table(["CANDIDATE", "ID"], rows);
        let data = json!({"candidates": recase(candidates.into())});
        Self { code: "Candidates", data, text, file: None }
    }

    pub fn into_file(self) -> Self {
        let file = format!("{}\n", self.text.strip_suffix('\n').unwrap_or(&self.text));
        self.with_file(file.into())
    }

    pub fn with_file(self, file: Vec<u8>) -> Self {
        Self { file: Some(file), ..self }
    }

    /// A report of all the items that there are.
    pub fn list(code: &'static str, items: &[impl Serialize], text: String) -> Result<Self> {
        Self::new(code, &List { items, total: items.len(), count: items.len() }, text)
    }
}

fn recase(value: Value) -> Value {
    match value {
        Value::Array(items) => items.into_iter().map(recase).collect(),
        Value::Object(fields) => (fields.into_iter())
            .map(|(key, value)| {
                let is_users = USERS_OWN.contains(&key.as_str());
                (pascal_case(&key), if is_users { value } else { recase(value) })
            })
            .collect(),
        other => other,
    }
}

fn pascal_case(key: &str) -> String {
    let capitalised = key.split('_').flat_map(|word| {
        let mut letters = word.chars();
        letters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(letters)
    });
    capitalised.collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    #[test]
    fn keys_are_recased_at_every_depth_but_for_the_users_own() {
        let data = json!({"items": [{"file_name": "a_b", "extra": {"ohr_marke": {"nr": 1}}}]});
        let recased = json!({"Items": [{"FileName": "a_b", "Extra": {"ohr_marke": {"nr": 1}}}]});
        assert_eq!(super::recase(data), recased);
    }
}
