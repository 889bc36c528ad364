//! Writes a tool's schema at a given level of detail.

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::outline::{LONG_KEYWORDS_BYTES, Outline, least_bytes};
use super::{Id, Others, Schema, Schemas};
use crate::text::{free_name, shorten};

/// A shape this small reads better repeated than behind a `$ref`.
const SMALL_BYTES: usize = 100;

#[derive(Clone, Copy)]
pub struct Detail {
    /// The most bytes of a description at depths 1, 2 and beyond.
    pub descriptions: [usize; 3],
    /// How many of the outline's shapes are written out.
    pub shown: usize,
    pub has_long_keywords: bool,
}

/// `None` if it would take over `limit` bytes.
pub fn write(schemas: &Schemas, outline: &Outline, detail: Detail, limit: usize) -> Option<String> {
    let names = FxHashMap::default();
    let mut writer = SchemaWriter { schemas, outline, detail, limit, names, json: Vec::new() };
    let shared = writer.name_shared_shapes();
    writer.push("{");
    writer.shape(&outline.shapes.first()?.schema, 0)?;
    if !shared.is_empty() {
        writer.push("\"$defs\":{");
        for (rank, name) in shared {
            let shape = &outline.shapes[rank];
            writer.key(&name);
            writer.push("{");
            writer.notes(&shape.schema, shape.depth);
            writer.shape(&shape.schema, shape.depth)?;
            writer.close("},");
        }
        writer.close("},");
    }
    writer.close("}");
    String::from_utf8(writer.json).ok().filter(|json| json.len() <= limit)
}

/// Puts a comma after every member, and takes the last one back when it closes a bracket.
struct SchemaWriter<'w, 'a> {
    schemas: &'w Schemas<'a>,
    outline: &'w Outline,
    detail: Detail,
    limit: usize,
    /// Of the shapes under `$defs`.
    names: FxHashMap<Id, String>,
    json: Vec<u8>,
}

impl<'w> SchemaWriter<'w, '_> {
    fn schema(&self, id: Id) -> &'w Schema {
        &self.schemas.nodes[id].schema
    }

    fn shape_id(&self, id: Id) -> Id {
        self.schema(id).same_as.unwrap_or(id)
    }

    fn shown_rank(&self, shape_id: Id) -> Option<usize> {
        self.outline.ranks.get(&shape_id).copied().filter(|&rank| rank < self.detail.shown)
    }

    /// Those used twice, which every circle has one of.
    fn name_shared_shapes(&mut self) -> Vec<(usize, String)> {
        let shown = &self.outline.shapes[..self.detail.shown];
        let mut uses = vec![0; shown.len()];
        for (_, child) in shown.iter().flat_map(|shape| shape.schema.children()) {
            if let Some(rank) = self.shown_rank(self.shape_id(child)) {
                uses[rank] += 1;
            }
        }
        let mut shared: Vec<(usize, String)> = Vec::new();
        for (rank, shape) in shown.iter().enumerate() {
            if uses[rank] > 1 && self.room_left(shape.id, SMALL_BYTES).is_none() {
                let wish = self.schemas.nodes[shape.id].name.as_deref().unwrap_or(&shape.label);
                let name = free_name(wish, |name| shared.iter().any(|(_, taken)| taken == name));
                self.names.insert(shape.id, name.clone());
                shared.push((rank, name));
            }
        }
        shared
    }

    /// What remains of `room` after a shape and all below it.
    fn room_left(&self, shape_id: Id, room: usize) -> Option<usize> {
        if self.shown_rank(shape_id).is_none() {
            return Some(room);
        }
        let schema = self.schema(shape_id);
        let room = room.checked_sub(least_bytes(schema).max(schema.keywords.len()))?;
        schema.children().try_fold(room, |room, (_, id)| self.room_left(self.shape_id(id), room))
    }

    fn node(&mut self, id: Id, depth: usize) -> Option<()> {
        let (notes, shape_id) = (self.schema(id), self.shape_id(id));
        let shape = self.schema(shape_id);
        self.push("{");
        if let Some(name) = self.names.get(&shape_id) {
            self.push(&format!("\"$ref\":\"#/$defs/{name}\","));
            if notes.description != shape.description || notes.default != shape.default {
                self.notes(notes, depth);
            }
        } else {
            self.notes(notes, depth);
            match self.shown_rank(shape_id) {
                Some(_) => self.shape(shape, depth)?,
                None => {
                    self.shape(&Schema { types: shape.types.clone(), ..Schema::default() }, 1)?
                }
            }
        }
        self.close("},");
        Some(())
    }

    fn notes(&mut self, schema: &Schema, depth: usize) {
        let room = self.detail.descriptions[depth.clamp(1, 3) - 1];
        if let Some(description) = schema.description.as_ref().filter(|_| room > 0) {
            self.member("description", &shorten(description, room));
        }
        if let Some(default) = &schema.default {
            self.push(&format!("\"default\":{default},"));
        }
        if schema.is_deprecated {
            self.member("deprecated", &true);
        }
    }

    fn shape(&mut self, schema: &Schema, depth: usize) -> Option<()> {
        if self.json.len() > self.limit {
            return None;
        }
        match &schema.types[..] {
            [] => {}
            [only] => self.member("type", only),
            several => self.member("type", &several),
        }
        if self.detail.has_long_keywords || schema.keywords.len() <= LONG_KEYWORDS_BYTES {
            self.push(&schema.keywords);
        }
        self.object(schema, depth)?;
        self.list("prefixItems", &schema.leading_items, depth)?;
        if let Some(items) = schema.items {
            self.key("items");
            self.node(items, depth)?;
        } else if schema.types.contains(&"array") {
            // Some model APIs refuse an array without it.
            self.push("\"items\":{},");
        }
        let Some((first, further)) = schema.choices.split_first() else { return Some(()) };
        self.list("anyOf", first, depth)?;
        if !further.is_empty() {
            self.push("\"allOf\":[");
            for choice in further {
                self.push("{");
                self.list("anyOf", choice, depth)?;
                self.close("},");
            }
            self.close("],");
        }
        Some(())
    }

    fn object(&mut self, schema: &Schema, depth: usize) -> Option<()> {
        // Some model APIs refuse a tool without `properties`.
        if !schema.properties.is_empty() || depth == 0 {
            self.push("\"properties\":{");
            for (name, id) in &schema.properties {
                self.key(name);
                self.node(*id, depth + 1)?;
            }
            self.close("},");
        }
        if !schema.required.is_empty() {
            self.member("required", &schema.required);
        }
        match schema.other_properties {
            Others::Unstated | Others::Allowed => {}
            Others::Refused => self.member("additionalProperties", &false),
            Others::Like(id) => {
                self.key("additionalProperties");
                self.node(id, depth + 1)?;
            }
        }
        Some(())
    }

    fn list(&mut self, key: &str, ids: &[Id], depth: usize) -> Option<()> {
        if !ids.is_empty() {
            self.key(key);
            self.push("[");
            ids.iter().try_for_each(|&id| self.node(id, depth))?;
            self.close("],");
        }
        Some(())
    }

    fn member(&mut self, key: &str, value: &impl Serialize) {
        self.key(key);
        self.value(value);
        self.push(",");
    }

    fn key(&mut self, key: &str) {
        self.value(&key);
        self.push(":");
    }

    fn value(&mut self, value: &impl Serialize) {
        // Strings and lists of them always serialise, and a vector takes all it is given.
        let _ = serde_json::to_writer(&mut self.json, value);
    }

    fn close(&mut self, bracket: &str) {
        self.json.pop_if(|byte| *byte == b',');
        self.push(bracket);
    }

    fn push(&mut self, text: &str) {
        self.json.extend_from_slice(text.as_bytes());
    }
}
