//! Values for a document's schemas. They mostly fit; the caller finds out when one does not.

use serde_json::{Map, Value, json};

use crate::source::{SourceDocument, items, members};

const TEXTS: [&str; 4] = ["Kühe & Kälber", "a/b?c#d", "100%+1=x", "plain"];
/// Below it, only what is required is made.
const OPTIONAL_DEPTH: usize = 6;
const MAX_DEPTH: usize = 14;

pub struct Values<'s> {
    source: &'s SourceDocument,
    random: fastrand::Rng,
    has_files: bool,
}

impl<'s> Values<'s> {
    pub fn new(source: &'s SourceDocument, seed: u64) -> Self {
        Self { source, random: fastrand::Rng::with_seed(seed), has_files: false }
    }

    pub fn make(&mut self, schema: &Value, has_files: bool) -> Value {
        self.has_files = has_files;
        self.value(schema, 0)
    }

    /// One flat schema: all of `allOf`, and one of the alternatives.
    fn flatten(&mut self, schema: &Value, flat: &mut Value, depth: usize) {
        let schema = self.source.follow(schema);
        let choices = ["oneOf", "anyOf"].map(|key| {
            let real = items(&schema[key]).filter(|choice| choice["type"] != "null");
            self.random.choice(real.collect::<Vec<_>>())
        });
        let included = items(&schema["allOf"]).chain(choices.into_iter().flatten());
        for member in included.filter(|_| depth < OPTIONAL_DEPTH) {
            self.flatten(member, flat, depth + 1);
        }
        for (key, value) in members(schema) {
            match (key.as_str(), &mut flat[key]) {
                ("required", Value::Array(names)) => names.extend(items(value).cloned()),
                ("properties", Value::Object(known)) => {
                    for (name, new) in members(value) {
                        let both = known.get(name).map(|old| json!({"allOf": [old, new]}));
                        known.insert(name.clone(), both.unwrap_or_else(|| new.clone()));
                    }
                }
                ("required", _) if !value.is_array() => {}
                (_, slot) => *slot = value.clone(),
            }
        }
    }

    fn flat(&mut self, schema: &Value) -> Value {
        let mut flat = json!({});
        self.flatten(schema, &mut flat, 0);
        flat
    }

    fn value(&mut self, schema: &Value, depth: usize) -> Value {
        let schema = self.flat(schema);
        let listed = items(&schema["enum"]).chain(schema.get("const"));
        let listed = listed.filter(|value| !value.is_null() && *value != "");
        if let Some(value) = self.random.choice(listed.collect::<Vec<_>>()) {
            return value.clone();
        }
        let is_binary = schema["format"] == "binary" || schema["type"] == "file";
        let is_file = is_binary || schema.get("contentMediaType").is_some();
        if self.has_files && depth <= 2 && is_file && schema["items"].is_null() {
            return json!({"base64": "AP8=", "filename": "a.bin"});
        }
        let first_type = items(&schema["type"]).find(|name| *name != "null");
        let count = |key: &str, usual| schema[key].as_u64().unwrap_or(usual).min(5000) as usize;
        match first_type.unwrap_or(&schema["type"]).as_str() {
            Some("null") => Value::Null,
            _ if depth > MAX_DEPTH => json!({}),
            Some("boolean") => self.random.bool().into(),
            Some("integer" | "number") => number(&schema),
            Some("array") => {
                let usual = if depth < 2 { 2 } else { usize::from(depth < OPTIONAL_DEPTH) };
                let length = count("maxItems", 2).min(usual).max(count("minItems", 0).min(5));
                let length = if schema["uniqueItems"] == true { length.min(1) } else { length };
                (0..length).map(|_| self.value(&schema["items"], depth + 1)).collect()
            }
            Some("object") => self.object(&schema, depth),
            None if schema["properties"].is_object() => self.object(&schema, depth),
            _ => {
                let matching =
                    schema["pattern"].as_str().and_then(jsonschema_regex::pattern_example);
                let text = TEXTS[self.random.usize(..TEXTS.len())].chars();
                let length = count("maxLength", 13).min(13).max(count("minLength", 1));
                let matching = matching.filter(|text| !["", ".", ".."].contains(&text.as_str()));
                matching.unwrap_or_else(|| text.cycle().take(length).collect()).into()
            }
        }
    }

    fn object(&mut self, schema: &Value, depth: usize) -> Value {
        let mut object = Map::new();
        for (name, property) in members(&schema["properties"]) {
            let is_wanted = depth == 0
                || items(&schema["required"]).any(|required| required == name)
                || (depth < OPTIONAL_DEPTH && self.random.usize(..=depth) == 0);
            if is_wanted && property["readOnly"] != true && self.flat(property)["readOnly"] != true
            {
                object.insert(name.clone(), self.value(property, depth + 1));
            }
        }
        if schema["properties"].is_null() && schema["additionalProperties"] != false {
            let others = schema.get("additionalProperties").unwrap_or(&Value::Null);
            object.insert("extra".into(), self.value(others, depth + 1));
        }
        object.into()
    }
}

fn number(schema: &Value) -> Value {
    let bound = |keys: [&str; 2]| keys.iter().find_map(|key| schema[key].as_f64());
    let lowest =
        bound(["minimum", "exclusiveMinimum"]).map_or(7.0, |lowest| lowest.max(-9.0) + 1.0);
    let highest = bound(["maximum", "exclusiveMaximum"]).unwrap_or(f64::MAX);
    json!(lowest.min(highest).floor() as i64)
}
