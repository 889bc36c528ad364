//! A server's tools as clients are told of them, in one shape for every type of server.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use bytes::Bytes;
use futures_util::{StreamExt, TryStreamExt, stream};
use senn_core::gateway::{ListKind, Service};
use senn_core::{Access, Guid, Problem, Row, agent};
use senn_store::ObjectKey;
use senn_store::gateway::{Binding, Imported, Registry, ResourceEntry, ServerEntry, Target};
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Value, json};
use wildmatch::WildMatch;

use crate::{Gateway, platform, schema};

/// Raise it, and migrate in [`Offers::decode`], when the stored shape changes.
const FORMAT: u32 = 1;
const READS_AT_ONCE: usize = 32;

/// One tool, prompt, resource or template.
#[derive(Serialize, Deserialize)]
pub struct Offer {
    /// Its name for clients, or its URI.
    pub name: String,
    /// What it is upstream: a tool's name, or an operation's method and path.
    pub key: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
    /// Its entry in its list.
    pub definition: Box<RawValue>,
    /// How an operation's arguments become a request, or which of a tool's are headers too.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub plan: Option<Box<RawValue>>,
    /// What a token needs, to see it and to call it.
    #[serde(skip)]
    pub access: Option<Access>,
}

impl Offer {
    /// A tool of Senn's own making.
    pub fn own(definition: &Value, access: Option<Access>) -> Self {
        let name = definition["name"].as_str().unwrap_or_default().to_owned();
        let definition = to_raw_value(definition).unwrap_or_default();
        Self { key: name.clone(), name, tags: Vec::new(), definition, plan: None, access }
    }

    pub fn described(&self) -> Result<Value, Problem> {
        serde_json::from_str(self.definition.get()).map_err(Problem::internal)
    }
}

/// The operations of a service that are in `selection`, or all.
pub fn selected_rows(
    service: Service,
    selection: Option<&BTreeSet<String>>,
) -> impl Iterator<Item = &'static Row> {
    platform::rows(service).filter(move |row| selection.is_none_or(|it| it.contains(row.name)))
}

/// All of a server's tools, prompts and resources, by name. A refresh stores them as one object.
#[derive(Serialize, Deserialize)]
pub struct Offers {
    format: u32,
    tools: Vec<Offer>,
    /// The other lists that it has, even if they are empty.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    others: BTreeMap<ListKind, Vec<Offer>>,
    /// What its upstream tells a model.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub instructions: String,
}

impl Offers {
    pub fn new(mut tools: Vec<Offer>) -> Self {
        tools.sort_unstable_by(|a, b| a.name.cmp(&b.name));
        Self { format: FORMAT, tools, others: BTreeMap::new(), instructions: String::new() }
    }

    /// The same tools, with these other lists and instructions.
    pub fn with(self, mut others: BTreeMap<ListKind, Vec<Offer>>, instructions: String) -> Self {
        for list in others.values_mut() {
            list.sort_by(|a, b| a.name.cmp(&b.name));
            list.dedup_by(|a, b| a.name == b.name);
        }
        Self { others, instructions, ..self }
    }

    /// The tools of a service that are in `selection`, or all.
    pub fn of_service(service: Service, selection: Option<&BTreeSet<String>>) -> Self {
        let rows = selected_rows(service, selection);
        let offer = |row: &Row| Offer::own(&senn_api::mcp::definition(row), Some(row.access));
        Self::new(rows.map(offer).collect())
            .with(BTreeMap::new(), senn_api::mcp::INSTRUCTIONS.into())
    }

    pub fn all(&self) -> &[Offer] {
        &self.tools
    }

    /// One of its lists, if it has that.
    pub fn list(&self, kind: ListKind) -> Option<&[Offer]> {
        match kind {
            ListKind::Tools => Some(&self.tools),
            _ => self.others.get(&kind).map(Vec::as_slice),
        }
    }

    pub fn named(&self, name: &str) -> Option<&Offer> {
        let found = self.tools.binary_search_by(|offer| offer.name.as_str().cmp(name));
        found.ok().and_then(|position| self.tools.get(position))
    }

    pub fn decode(bytes: Bytes) -> Result<Self, Problem> {
        match serde_json::from_slice::<Self>(&bytes) {
            Ok(offers) if offers.format == FORMAT => Ok(offers),
            _ => Err(Problem::internal("a generation of tools is damaged, or from a newer Senn")),
        }
    }
}

impl Gateway {
    /// What a server's last successful refresh has read.
    pub(crate) async fn generation(
        &self,
        registry: &Registry,
        server: Guid,
        imported: Option<&Imported>,
    ) -> Result<Arc<Offers>, Problem> {
        let generation = imported.and_then(|imported| imported.generation);
        let objects = generation.iter().map(|generation| {
            (ObjectKey::of_tools(registry.workspace(), generation.object), generation.bytes)
        });
        let opened = self.generations.get(server, objects.collect(), Offers::decode).await?.pop();
        Ok(opened.unwrap_or_else(|| Arc::new(Offers::new(Vec::new()))))
    }
}

/// A server's `include` and `exclude`.
pub struct Patterns {
    include: Vec<WildMatch>,
    exclude: Vec<WildMatch>,
}

impl Patterns {
    pub fn of(server: &ServerEntry) -> Self {
        let compile = |patterns: &[String]| {
            patterns.iter().map(|pattern| WildMatch::new_case_insensitive(pattern)).collect()
        };
        let (include, exclude) = server.patterns();
        Self { include: compile(include), exclude: compile(exclude) }
    }

    pub fn keep(&self, offer: &Offer) -> bool {
        self.keep_named(&offer.name, &offer.tags)
    }

    pub fn keep_named(&self, name: &str, tags: &[String]) -> bool {
        let matches = |pattern: &WildMatch| {
            pattern.matches(name) || tags.iter().any(|tag| pattern.matches(tag))
        };
        (self.include.is_empty() || self.include.iter().any(matches))
            && !self.exclude.iter().any(matches)
    }
}

/// A bound tool with its resource.
pub struct Bound {
    pub binding: Binding,
    pub resource: ResourceEntry,
}

impl Bound {
    /// None if the tool has been deleted since it was read, and then its resource.
    pub async fn read(registry: Registry, binding: Binding) -> Result<Option<Self>, Problem> {
        Ok(registry.resource(binding.resource).await?.map(|resource| Self { binding, resource }))
    }

    pub async fn read_all(
        registry: &Registry,
        bindings: Vec<Binding>,
    ) -> Result<Vec<Self>, Problem> {
        let reads: Vec<_> =
            bindings.into_iter().map(|binding| Self::read(registry.clone(), binding)).collect();
        let read: Vec<_> = stream::iter(reads).buffered(READS_AT_ONCE).try_collect().await?;
        Ok(read.into_iter().flatten().collect())
    }

    pub fn description(&self) -> &str {
        self.binding.description.as_ref().unwrap_or(&self.resource.description)
    }

    pub fn input_schema(&self) -> Option<Value> {
        let given = self.binding.input_schema.as_ref().or(self.resource.input_schema.as_ref());
        given.cloned().or_else(|| self.is_agent().then(question_schema))
    }

    pub fn output_schema(&self) -> Option<&Value> {
        self.binding.output_schema.as_ref().or(self.resource.output_schema.as_ref())
    }

    /// The schema that clients are promised. A handle, or an agent's answer, would break it.
    pub fn promised_output(&self) -> Option<&Value> {
        let can_keep =
            matches!(self.resource.target, Target::Function { .. } | Target::Endpoint { .. });
        self.output_schema().filter(|schema| can_keep && schema::is_of_object(schema))
    }

    pub fn offer(&self) -> Offer {
        let mut definition = json!({
            "name": self.binding.mcp_name,
            "title": self.binding.name,
            "description": self.description(),
            "inputSchema": schema::of_arguments(self.input_schema()),
        });
        if let Some(output) = self.promised_output() {
            definition["outputSchema"] = output.clone();
        }
        Offer::own(&definition, self.is_agent().then_some(senn_core::agent::ASK.row.access))
    }

    fn is_agent(&self) -> bool {
        matches!(self.resource.target, Target::Agent { .. })
    }
}

/// The arguments of `ask`, but for follow-ups.
fn question_schema() -> Value {
    let mut schema = senn_api::mcp::definition(&agent::ASK.row)["inputSchema"].take();
    schema["description"] = "A question.".into();
    if let Some(properties) = schema["properties"].as_object_mut() {
        properties.remove("previous_message_id");
    }
    schema
}
