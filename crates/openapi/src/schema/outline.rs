//! The shapes of a tool's schema, ranked by how likely a call needs them.

use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Id, Schema, Schemas};
use crate::Error;

pub const MAX_SCHEMA_BYTES: usize = 24_000;
/// Each level is two of JSON, which parsers follow to 128.
const MAX_NESTING: usize = 40;
/// Keywords any longer are an enumeration that gives way before the structure does.
pub const LONG_KEYWORDS_BYTES: usize = 2000;

/// The shapes that might be shown, those that a call most likely needs first.
#[derive(Default)]
pub struct Outline {
    pub shapes: Vec<Shape>,
    pub ranks: FxHashMap<Id, usize>,
}

pub struct Shape {
    pub id: Id,
    pub schema: Rc<Schema>,
    /// In properties, from the tool's arguments.
    pub depth: usize,
    /// That of the nearest property above.
    pub label: Rc<str>,
    nesting: usize,
}

impl Outline {
    /// Stops where even the barest writing would be too large, however much lies beyond.
    pub fn new(schemas: &mut Schemas, root: Id) -> Result<Self, Error> {
        let mut outline = Self::default();
        let (id, schema) = schemas.shape(root)?;
        let first = Shape { id, schema, depth: 0, label: "value".into(), nesting: 0 };
        // By distance, and then in the order in which they were found.
        let mut waiting = BTreeMap::from([((0, 0), first)]);
        let (mut found, mut bytes) = (0, 0);
        while let Some(((distance, _), shape)) = waiting.pop_first() {
            if outline.ranks.contains_key(&shape.id) || shape.nesting > MAX_NESTING {
                continue;
            }
            let own_bytes = least_bytes(&shape.schema);
            if shape.id != root && own_bytes > MAX_SCHEMA_BYTES / 2 {
                continue;
            }
            for (name, child) in shape.schema.children() {
                let (id, schema) = schemas.shape(child)?;
                let is_leaf = schema.children().next().is_none();
                let step = name.filter(|_| !is_leaf).map_or(0, |name| shape.step_to(name));
                let depth = shape.depth + usize::from(name.is_some());
                let label = name.map_or_else(|| shape.label.clone(), Rc::from);
                found += 1;
                let child = Shape { id, schema, depth, label, nesting: shape.nesting + 1 };
                waiting.insert((distance + step, found), child);
            }
            outline.ranks.insert(shape.id, outline.shapes.len());
            outline.shapes.push(shape);
            bytes += own_bytes;
            if bytes > MAX_SCHEMA_BYTES {
                break;
            }
        }
        Ok(outline)
    }
}

impl Shape {
    /// A required property is nearer than an optional one, and one of few nearer than one of many.
    fn step_to(&self, property: &str) -> u32 {
        if self.depth == 0 {
            return 0;
        }
        let is_required = self.schema.required.iter().any(|name| name == property);
        if is_required { 1 } else { 1 + self.schema.properties.len().ilog2() }
    }
}

/// About what one level takes without descriptions.
pub fn least_bytes(schema: &Schema) -> usize {
    // Beyond that many it is too large whatever they are.
    let children = schema
        .children()
        .take(MAX_SCHEMA_BYTES / 16)
        .map(|(name, _)| name.map_or(0, str::len) + 16);
    let keywords = Some(schema.keywords.len()).filter(|&bytes| bytes <= LONG_KEYWORDS_BYTES);
    children.sum::<usize>() + keywords.unwrap_or(0)
}
