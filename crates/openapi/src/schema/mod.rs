//! The document's schemas as a graph. A node is converted when a tool first needs it, and once.
//!
//! Conversion may accept more than the document does, which the API then judges, but never less.

mod convert;
mod files;
mod fitting;
mod keywords;
mod outline;
mod write;

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use serde_json::value::RawValue;

use crate::Error;
use crate::document::{Document, MAX_HOPS, circle};
pub use fitting::input_schema;

/// Alternatives of alternatives, beyond which a schema is taken to be among its own.
const MAX_ALTERNATIVES: usize = 1000;
const MAX_LINKS: usize = 1_000_000;

/// A node of [`Schemas`].
pub type Id = usize;

/// One level of a schema: a *shape*, or notes on another node's shape.
#[derive(Clone, Default)]
pub struct Schema {
    pub same_as: Option<Id>,
    pub description: Option<Rc<str>>,
    /// As JSON.
    pub default: Option<String>,
    pub is_deprecated: bool,
    pub is_read_only: bool,
    /// `required: true`, written in the property instead of beside it.
    pub calls_itself_required: bool,
    pub is_file: bool,
    pub types: Vec<&'static str>,
    /// Those that hold no schemas, as JSON members with a comma after each.
    pub keywords: String,
    pub properties: Vec<(String, Id)>,
    pub required: Vec<String>,
    pub other_properties: Others,
    pub leading_items: Vec<Id>,
    pub items: Option<Id>,
    /// A value fits at least one schema of each list.
    pub choices: Vec<Vec<Id>>,
}

/// What an object says of properties that it does not name.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Others {
    #[default]
    Unstated,
    Refused,
    Allowed,
    Like(Id),
}

impl Schema {
    pub fn of_type(name: &'static str) -> Self {
        Self { types: vec![name], ..Self::default() }
    }

    pub fn may_be(&self, type_name: &str) -> bool {
        self.types.is_empty() || self.types.contains(&type_name)
    }

    /// The nodes right below, each with its name if it is a property.
    fn children(&self) -> impl Iterator<Item = (Option<&str>, Id)> {
        let others = if let Others::Like(id) = self.other_properties { Some(id) } else { None };
        let listed = self.leading_items.iter().chain(self.choices.iter().flatten()).copied();
        let unnamed = listed.chain(self.items).chain(others).map(|id| (None, id));
        self.properties.iter().map(|(name, id)| (Some(name.as_str()), *id)).chain(unnamed)
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Stage {
    #[default]
    Unread,
    Converted,
    /// What depends on its neighbours is worked in too.
    Settled,
}

#[derive(Default)]
struct Node<'a> {
    /// Several where the members of an `allOf` each describe one property.
    sources: Vec<&'a RawValue>,
    /// Where a `$recursiveRef` in it leads.
    anchor: Option<Id>,
    /// That of the component.
    name: Option<String>,
    stage: Stage,
    schema: Rc<Schema>,
}

pub struct Schemas<'a> {
    document: &'a Document<'a>,
    nodes: Vec<Node<'a>>,
    /// Equal text is one node, so what a document repeats without `$ref` is shared too.
    by_text: HashMap<(Vec<&'a str>, Option<Id>), Id>,
    by_reference: HashMap<String, Id>,
    patterns: keywords::Patterns,
    /// Nodes, and the links between them.
    links: usize,
}

impl<'a> Schemas<'a> {
    pub fn new(document: &'a Document<'a>) -> Self {
        Self {
            document,
            nodes: Vec::new(),
            by_text: HashMap::new(),
            by_reference: HashMap::new(),
            patterns: keywords::Patterns::default(),
            links: 0,
        }
    }

    /// Whether the graph has outgrown any real API's.
    pub fn is_exhausted(&self) -> bool {
        self.links > MAX_LINKS
    }

    /// The node of a schema in the document. No schema allows anything.
    pub fn find(&mut self, raw: Option<&'a RawValue>) -> Id {
        self.node(raw.into_iter().collect(), None)
    }

    /// A node for a schema of our own making.
    pub fn add(&mut self, schema: Schema) -> Id {
        self.links += 1 + schema.children().count();
        self.nodes.push(Node { stage: Stage::Converted, schema: schema.into(), ..Node::default() });
        self.nodes.len() - 1
    }

    /// The same for an object all of whose properties are meant as they are, read-only or not.
    pub fn add_root(&mut self, schema: Schema) -> Id {
        let id = self.add(schema);
        self.nodes[id].stage = Stage::Settled;
        id
    }

    /// `id` under another description, if there is one.
    pub fn described(&mut self, id: Id, description: Option<String>) -> Id {
        let description = description.map(Rc::from);
        self.add(Schema { same_as: Some(id), description, ..Schema::default() })
    }

    /// The shape that `id` has or refers to.
    pub fn shape(&mut self, id: Id) -> Result<(Id, Rc<Schema>), Error> {
        let id = self.settled(id)?.same_as.unwrap_or(id);
        Ok((id, self.settled(id)?))
    }

    fn node(&mut self, sources: Vec<&'a RawValue>, anchor: Option<Id>) -> Id {
        let texts = sources.iter().map(|raw| raw.get()).collect();
        *self.by_text.entry((texts, anchor)).or_insert_with(|| {
            self.nodes.push(Node { sources, anchor, ..Node::default() });
            self.nodes.len() - 1
        })
    }

    fn converted(&mut self, id: Id) -> Result<Rc<Schema>, Error> {
        if self.nodes[id].stage == Stage::Unread {
            if self.is_exhausted() {
                return Err(Error("The document has too many schemas.".into()));
            }
            let schema = self.convert(id)?;
            self.links += 1 + schema.children().count();
            self.nodes[id].schema = schema.into();
            self.nodes[id].stage = Stage::Converted;
        }
        Ok(self.nodes[id].schema.clone())
    }

    /// `id`, pointing straight at its shape and with the notes that it inherits on the way.
    fn shortened(&mut self, id: Id) -> Result<Rc<Schema>, Error> {
        let mut schema = self.converted(id)?;
        let mut next = schema.same_as;
        for _ in 0..MAX_HOPS {
            let Some(target_id) = next else { return Ok(schema) };
            let target = self.converted(target_id)?;
            let notes = Rc::make_mut(&mut schema);
            notes.same_as = Some(target_id);
            notes.description = notes.description.take().or_else(|| target.description.clone());
            notes.default = notes.default.take().or_else(|| target.default.clone());
            notes.is_read_only |= target.is_read_only;
            next = target.same_as;
        }
        Err(circle())
    }

    fn settled(&mut self, id: Id) -> Result<Rc<Schema>, Error> {
        if self.nodes[id].stage != Stage::Settled {
            let mut schema = Rc::unwrap_or_clone(self.shortened(id)?);
            self.keep_writable_properties(&mut schema)?;
            if self.is_among_own_choices(id)? {
                schema.choices.clear();
            }
            self.nodes[id].schema = schema.into();
            self.nodes[id].stage = Stage::Settled;
        }
        Ok(self.nodes[id].schema.clone())
    }

    fn keep_writable_properties(&mut self, schema: &mut Schema) -> Result<(), Error> {
        let mut passed_over = HashSet::new();
        for (name, id) in std::mem::take(&mut schema.properties) {
            let property = self.shortened(id)?;
            if property.is_read_only {
                passed_over.insert(name);
                continue;
            }
            schema.required.extend(property.calls_itself_required.then(|| name.clone()));
            schema.properties.push((name, id));
        }
        // Inserting drops repeats as well.
        schema.required.retain(|name| passed_over.insert(name.clone()));
        Ok(())
    }

    /// A cat that inherits "cat or dog" from its parent would send a validator round in circles.
    fn is_among_own_choices(&mut self, id: Id) -> Result<bool, Error> {
        let mut waiting = self.converted(id)?.choices.concat();
        let mut seen = HashSet::new();
        while let Some(next) = waiting.pop() {
            if next == id || seen.len() > MAX_ALTERNATIVES {
                return Ok(true);
            }
            if seen.insert(next) {
                let schema = self.converted(next)?;
                waiting.extend(schema.choices.iter().flatten().chain(&schema.same_as));
            }
        }
        Ok(false)
    }
}
