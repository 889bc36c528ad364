//! Reads one level of a schema, in any of the three dialects.

use std::rc::Rc;

use indexmap::IndexMap;
use serde_json::Value;
use serde_json::value::RawValue;

use super::keywords::{self, last};
use super::{Id, Others, Schema, Schemas};
use crate::Error;
use crate::document::{MAX_HOPS, Object, Version, text_of};

const MAX_DEFAULT_BYTES: usize = 200;
const MAX_PARTS: usize = 1000;
/// Those of the keywords that we keep which hold other schemas, or the names of properties.
const STRUCTURE: [&str; 8] = [
    "allOf",
    "anyOf",
    "oneOf",
    "properties",
    "required",
    "additionalProperties",
    "items",
    "prefixItems",
];

/// A schema and all that it includes through `allOf` and `$ref`. Later parts override earlier.
#[derive(Default)]
struct Parts<'a> {
    objects: Vec<Object<'a>>,
    seen: Vec<&'a str>,
    /// The one that a `$recursiveRef` within means.
    anchor: Option<&'a RawValue>,
}

impl<'a> Schemas<'a> {
    pub(super) fn convert(&mut self, id: Id) -> Result<Schema, Error> {
        let (sources, anchor) = (self.nodes[id].sources.clone(), self.nodes[id].anchor);
        if let [source] = sources[..] {
            if source.get() == "false" {
                return Ok(Schema { is_read_only: true, ..Schema::default() });
            }
            let object = Object::of(source);
            if let Some(target) = self.sole_target(&object, anchor)? {
                return Ok(self.notes_on(target, &[object]));
            }
        }
        let mut parts = Parts::default();
        for source in sources {
            self.gather(source, &mut parts, 0)?;
        }
        let anchor = parts.anchor.map(|raw| self.find(Some(raw))).or(anchor);
        Ok(self.merge(&parts.objects, anchor))
    }

    /// The node that `object` stands for, if it adds nothing to it but notes.
    fn sole_target(
        &mut self,
        object: &Object<'a>,
        anchor: Option<Id>,
    ) -> Result<Option<Id>, Error> {
        if object.get("$recursiveRef").is_some() {
            return Ok(anchor);
        }
        let mut constraints = object.members().map(|(key, _)| key).filter(|key| {
            (STRUCTURE.contains(key) && object.flag(key).is_none()) || keywords::constrains(key)
        });
        let (first, second) = (constraints.next(), constraints.next());
        if let Some(reference) = object.text("$ref") {
            // Before 3.1, what stands beside a reference does not count.
            let stands_alone = first.is_none() || self.document.version != Version::OpenApi31;
            return stands_alone.then(|| self.referred(reference)).transpose();
        }
        let (Some(key @ ("allOf" | "anyOf" | "oneOf")), None) = (first, second) else {
            return Ok(None);
        };
        let [member] = object.list(key)[..] else { return Ok(None) };
        Ok(Some(self.node(vec![member], anchor)))
    }

    fn referred(&mut self, reference: String) -> Result<Id, Error> {
        if let Some(&id) = self.by_reference.get(&reference) {
            return Ok(id);
        }
        let id = self.find(Some(self.document.target(&reference)?));
        self.nodes[id].name = reference.rsplit(['/', '.']).next().map(str::to_owned);
        self.by_reference.insert(reference, id);
        Ok(id)
    }

    fn notes_on(&mut self, target: Id, parts: &[Object]) -> Schema {
        if is_nullable(parts) {
            return Schema { choices: vec![vec![target, self.null()]], ..notes(parts) };
        }
        Schema { same_as: Some(target), ..notes(parts) }
    }

    fn null(&mut self) -> Id {
        self.add(Schema::of_type("null"))
    }

    fn gather(&self, raw: &'a RawValue, parts: &mut Parts<'a>, depth: usize) -> Result<(), Error> {
        if parts.seen.contains(&raw.get()) {
            return Ok(());
        }
        if depth > 4 * MAX_HOPS || parts.seen.len() > MAX_PARTS {
            return Err(Error("A schema includes too many others through `allOf`.".into()));
        }
        parts.seen.push(raw.get());
        let object = Object::of(raw);
        let target = object.text("$ref").map(|reference| self.document.target(&reference));
        for member in target.transpose()?.into_iter().chain(object.list("allOf")) {
            self.gather(member, parts, depth + 1)?;
        }
        if object.is("$recursiveAnchor") {
            parts.anchor = Some(raw);
        }
        parts.objects.push(object);
        Ok(())
    }

    fn merge(&mut self, parts: &[Object<'a>], anchor: Option<Id>) -> Schema {
        let mut schema = notes(parts);
        let is_nullable = is_nullable(parts);
        keywords::read(parts, is_nullable, &mut self.patterns, &mut schema);

        let mut properties: IndexMap<String, Vec<&RawValue>> = IndexMap::new();
        let mut items = Vec::new();
        for part in parts {
            for (name, raw) in part.object("properties").members() {
                properties.entry(name.to_owned()).or_default().push(raw);
            }
            schema.required.extend(part.list("required").into_iter().filter_map(text_of));
            items.extend(part.get("items").filter(|raw| raw.get().starts_with('{')));
            if let Some(leading) = ["prefixItems", "items"].iter().find_map(|key| {
                Some(self.each(part.list(key), anchor)).filter(|ids| !ids.is_empty())
            }) {
                schema.leading_items = leading;
            }
            // Real documents' `oneOf` alternatives overlap, and would refuse what fits two.
            for key in ["anyOf", "oneOf"] {
                let mut choice = self.each(part.list(key), anchor);
                if !choice.is_empty() {
                    choice.extend(is_nullable.then(|| self.null()));
                    schema.choices.push(choice);
                }
            }
        }
        for (name, sources) in properties {
            schema.properties.push((name, self.node(sources, anchor)));
        }
        schema.items = (!items.is_empty()).then(|| self.node(items, anchor));
        schema.other_properties = match last(parts, "additionalProperties") {
            _ if last(parts, "patternProperties").is_some() => Others::Allowed,
            None => Others::Unstated,
            Some(raw) => match raw.get() {
                // `additionalProperties: false` beside alternatives would also refuse the
                // properties that only they declare.
                "false" if !schema.choices.is_empty() => Others::Unstated,
                "false" => Others::Refused,
                "true" | "{}" => Others::Allowed,
                _ => Others::Like(self.node(vec![raw], anchor)),
            },
        };
        schema
    }

    fn each(&mut self, sources: Vec<&'a RawValue>, anchor: Option<Id>) -> Vec<Id> {
        sources.into_iter().map(|raw| self.node(vec![raw], anchor)).collect()
    }
}

fn is_nullable(parts: &[Object]) -> bool {
    parts.iter().any(|part| part.is("nullable") || part.is("x-nullable"))
}

/// What a schema says of a value without constraining it.
fn notes(parts: &[Object]) -> Schema {
    let text = |key| parts.iter().rev().find_map(|part| part.text(key));
    let flag = |key| parts.iter().rev().find_map(|part| part.flag(key)) == Some(true);
    // A title of one word, or a scalar's, mostly repeats a name.
    let title = || last(parts, "properties").and(text("title")).filter(|title| title.contains(' '));
    let default = last(parts, "default").filter(|raw| raw.get().len() <= MAX_DEFAULT_BYTES);
    let default = default.and_then(|raw| serde_json::from_str::<Value>(raw.get()).ok());
    Schema {
        description: text("description").or_else(title).map(Rc::from),
        default: default.map(|value| value.to_string()),
        is_deprecated: flag("deprecated"),
        is_read_only: flag("readOnly"),
        calls_itself_required: flag("required"),
        ..Schema::default()
    }
}
