//! A document read whole, and the calls that it describes.

use percent_encoding::percent_decode_str;
use saphyr::{LoadableYamlNode, Scalar, Yaml};
use serde_json::{Map, Value, json};

use crate::Outcome;
use crate::values::Values;

const METHODS: [&str; 9] =
    ["get", "put", "post", "delete", "options", "head", "patch", "trace", "query"];

pub struct SourceDocument(Value);

pub struct Call {
    pub method: String,
    pub path: String,
    pub has_own_server: bool,
    pub parameters: Vec<Given>,
    pub body: Option<Given>,
}

/// A parameter or a body, with a value for it.
pub struct Given {
    pub declaration: Value,
    pub schema: Value,
    pub argument: Option<String>,
    pub value: Value,
}

impl SourceDocument {
    pub fn parse(text: &str) -> Outcome<Self> {
        let text = text.trim_start_matches('\u{feff}');
        Ok(Self(match serde_json::from_str(text) {
            Ok(root) => root,
            Err(_) => from_yaml(Yaml::load_from_str(text)?.first().ok_or("no document")?),
        }))
    }

    pub fn follow<'s>(&'s self, mut value: &'s Value) -> &'s Value {
        for _ in 0..20 {
            let Some(pointer) = value["$ref"].as_str().and_then(|to| to.strip_prefix('#')) else {
                break;
            };
            let target = self.0.pointer(&percent_decode_str(pointer).decode_utf8_lossy());
            value = target.unwrap_or(&Value::Null);
        }
        value
    }

    pub fn operation_count(&self) -> usize {
        let items = members(&self.0["paths"]).filter(|(path, _)| !path.starts_with("x-"));
        let words = items.flat_map(|(_, item)| members(self.follow(item)));
        words.filter(|(word, _)| METHODS.contains(&word.as_str())).count()
    }

    /// The plan is asked only what the arguments are called, and which media type was chosen.
    pub fn call(&self, key: &str, plan: &Value, values: &mut Values) -> Outcome<Call> {
        let (method, path) = key.split_once(' ').ok_or("a key without a path")?;
        let item = self.follow(&self.0["paths"][path]);
        let operation = self.follow(&item[method.to_lowercase()]);
        let mut declared: Vec<&Value> = Vec::new();
        for parameter in items(&item["parameters"]).chain(items(&operation["parameters"])) {
            let new = self.follow(parameter);
            declared.retain(|old| (&old["name"], &old["in"]) != (&new["name"], &new["in"]));
            declared.push(new);
        }
        let mut parameters = Vec::new();
        for planned in items(&plan["parameters"]) {
            let is_it = |it: &&&Value| it["name"] == planned["name"] && it["in"] == planned["in"];
            let undeclared =
                json!({"name": planned["name"], "in": planned["in"], "type": "string"});
            let declaration = declared.iter().find(is_it).map_or(undeclared, |&it| it.clone());
            let media = members(&declaration["content"]).next().map(|(_, media)| media);
            let holder = media.unwrap_or(&declaration);
            let schema = holder.get("schema").unwrap_or(holder).clone();
            let argument = planned.get("argument").unwrap_or(&planned["name"]).as_str();
            let (argument, value) = (argument.map(str::to_owned), values.make(&schema, false));
            parameters.push(Given { declaration, schema, argument, value });
        }
        for query in declared.iter().filter(|it| it["in"] == "query") {
            if !parameters.iter().any(|given| given.declaration["name"] == query["name"]) {
                return Err(format!("{} cannot be set", query["name"]).into());
            }
        }
        Ok(Call {
            method: method.into(),
            path: path.into(),
            has_own_server: plan["server"].is_string(),
            parameters,
            body: self.body(operation, &declared, &plan["body"], values)?,
        })
    }

    fn body(
        &self,
        operation: &Value,
        declared: &[&Value],
        planned: &Value,
        values: &mut Values,
    ) -> Outcome<Option<Given>> {
        let content = &self.follow(&operation["requestBody"])["content"];
        let chosen = planned["content_type"].as_str().and_then(|chosen| content.get(chosen));
        let media = chosen.or(members(content).next().map(|(_, media)| media));
        let media = media.or(declared.iter().copied().find(|it| it["in"] == "body"));
        let fields: Map<_, _> = (declared.iter().filter(|it| it["in"] == "formData"))
            .map(|&it| (it["name"].as_str().unwrap_or_default().to_owned(), it.clone()))
            .collect();
        let required: Vec<_> =
            fields.keys().filter(|name| fields[*name]["required"] == true).collect();
        let form =
            json!({"schema": {"type": "object", "properties": fields, "required": required}});
        let Some(media) = media.or((!fields.is_empty()).then_some(&form)) else { return Ok(None) };
        let format = planned["format"].as_str().ok_or("the body cannot be set")?;
        let schema = media.get("schema").cloned().unwrap_or(json!({"type": "object"}));
        let value = match (format, values.make(&schema, format == "multipart")) {
            ("binary", _) => json!({"base64": "AP8="}),
            ("text", Value::Object(_) | Value::Array(_)) => json!("<text/>"),
            (_, value) => value,
        };
        let declaration = json!({"format": format, "content_type": planned["content_type"]});
        let argument = planned["argument"].as_str().map(str::to_owned);
        Ok(Some(Given { declaration, schema, argument, value }))
    }

    /// Whether the document, to the letter, allows a value. Files are always taken to be right.
    pub fn allows(&self, given: &Given) -> bool {
        let mut schema = json!({"allOf": [given.schema]});
        for key in ["components", "definitions", "parameters", "paths"] {
            schema[key] = self.0.get(key).cloned().unwrap_or(json!({}));
        }
        if let Some(own) = schema["allOf"][0].as_object_mut() {
            own.retain(|key, value| key != "required" || value.is_array());
        }
        let is_current = self.0["openapi"].as_str().is_some_and(|version| version >= "3.1");
        let draft =
            if is_current { jsonschema::Draft::Draft202012 } else { jsonschema::Draft::Draft4 };
        let validator = jsonschema::options().with_draft(draft).should_validate_formats(false);
        let is_file = |value: &Value| value["base64"].is_string() || value[0]["base64"].is_string();
        validator.build(&schema).is_ok_and(|validator| {
            validator.iter_errors(&given.value).all(|error| is_file(error.instance()))
        })
    }
}

pub fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

pub fn members(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

/// A string without its quotes, and anything else as JSON.
pub fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

fn from_yaml(yaml: &Yaml) -> Value {
    match yaml {
        Yaml::Value(Scalar::Boolean(truth)) => json!(truth),
        Yaml::Value(Scalar::Integer(number)) => json!(number),
        Yaml::Value(Scalar::FloatingPoint(number)) => json!(number.0),
        Yaml::Value(Scalar::String(text)) => json!(text),
        Yaml::Sequence(list) => list.iter().map(from_yaml).collect(),
        Yaml::Mapping(map) => {
            map.iter().map(|(key, value)| (plain(&from_yaml(key)), from_yaml(value))).collect()
        }
        _ => Value::Null,
    }
}
