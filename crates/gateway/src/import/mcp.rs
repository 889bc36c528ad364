//! The tools, prompts and resources of a remote server, a command or a coded server.

use std::collections::BTreeMap;
use std::time::Duration;

use senn_core::gateway::ListKind;
use senn_core::{Guid, Problem, limits};
use senn_store::gateway::{Registry, ToolSource};
use senn_upstream::Catalogue;
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Map, Value};

use super::generation::{Discovery, FoundTool, skipped};
use super::unreached;
use crate::offers::Offer;
use crate::secrets::Revealer;
use crate::{Gateway, schema, shorten};

const OAUTH_ADVICE: &str = " If it takes a key, give that with --header. If it takes OAuth, add \
    --oauth authorization-code to sign in, or --oauth client-credentials.";

impl Gateway {
    /// Lists what `source` offers, which is that of a server in a folder. With it comes whether
    /// the server has its OAuth settings already.
    pub(crate) async fn read_mcp_server(
        &self,
        registry: &Registry,
        (folder, server): (Guid, Guid),
        (source, is_installed): (ToolSource, bool),
        time: Duration,
    ) -> Result<Discovery, Problem> {
        let mut revealer = Revealer::new(self, registry, folder).await?;
        let upstream = &revealer.mcp_server(server, &source).await?;
        let mut authorizer = revealer.authorizer(server, &source).await?;
        authorizer.iter_mut().for_each(|authorizer| authorizer.is_installed = is_installed);
        let describe = |bearer| async move {
            self.upstreams.describe(&upstream.with_headers(bearer), time).await
        };
        let described =
            self.authorized(authorizer.as_ref(), &mut revealer.scrubber, describe).await;
        let Catalogue { tools: listed, others, instructions } =
            described.map_err(|mut failure| {
                if failure.rejection.is_unauthorized && authorizer.is_none() {
                    failure.message += OAUTH_ADVICE;
                }
                unreached(&failure, &revealer.scrubber)
            })?;

        let instructions = revealer.scrubber.json(Value::from(instructions).to_string(), false);
        let instructions: String = serde_json::from_str(&instructions).unwrap_or_default();
        let mut found = Discovery {
            source,
            document: None,
            tools: Vec::new(),
            others: BTreeMap::new(),
            instructions: shorten(instructions.trim(), limits::DESCRIPTION_CHARS),
            skipped: Vec::new(),
        };
        for (kind, entries) in others {
            let entries = entries.unwrap_or_else(|why| {
                found.skipped.push(skipped(kind.method(), &revealer.scrubber.error(&why)));
                Vec::new()
            });
            let scrubbed =
                entries.iter().map(|entry| revealer.scrubber.json(entry.get().into(), false));
            found.others.insert(kind, scrubbed.filter_map(|entry| other(kind, entry)).collect());
        }
        for (position, definition) in listed.into_iter().enumerate() {
            match tool(&revealer.scrubber.json(definition.get().into(), false)) {
                Some(tool) => found.tools.push(tool),
                None => found
                    .skipped
                    .push(skipped(&format!("tool {}", position + 1), "It has no name.")),
            }
        }
        Ok(found)
    }
}

/// A prompt, a resource or a template. Clients refuse a whole list for one that lacks a name.
fn other(kind: ListKind, definition: String) -> Option<Offer> {
    let fields: Value = serde_json::from_str(&definition).ok()?;
    let name = fields["name"].as_str().and(fields[kind.key()].as_str())?.to_owned();
    let definition = RawValue::from_string(definition).ok()?;
    Some(Offer { key: String::new(), name, tags: Vec::new(), definition, plan: None, access: None })
}

/// Keeps all that the upstream says of a tool, but what would make a client refuse the whole list.
fn tool(definition: &str) -> Option<FoundTool> {
    let mut fields: Map<String, Value> = serde_json::from_str(definition).ok()?;
    let name = fields.remove("name")?.as_str()?.to_owned();
    let mut input = schema::of_arguments(fields.remove("inputSchema"));
    let plan = take_header_marks(&mut input).and_then(|marks| to_raw_value(&marks).ok());
    fields.insert("inputSchema".into(), input);
    fields.retain(|field, value| match field.as_str() {
        "outputSchema" => schema::is_of_object(value),
        // The gateway runs no tasks.
        "execution" => false,
        _ => !value.is_null(),
    });
    let definition = Value::Object(fields);
    // MCP has no tags. This is where FastMCP puts them.
    let tags = definition["_meta"]["fastmcp"]["tags"].as_array().into_iter().flatten();
    let tags = tags.filter_map(Value::as_str).map(Into::into).collect();
    let definition = definition.to_string();
    Some(FoundTool { key: name.clone(), wanted_name: name, tags, definition, plan })
}

/// Moves the marks of arguments that travel as headers too into a schema of their own. They are for
/// the call upstream: a server that listed them would have to check its clients' headers.
fn take_header_marks(schema: &mut Value) -> Option<Value> {
    const MARK: &str = "x-mcp-header";
    let keywords = schema.as_object_mut()?;
    let mut marks = Map::from_iter(keywords.remove_entry(MARK));
    let properties = keywords.get_mut("properties").and_then(Value::as_object_mut);
    let inner: Map<_, _> = (properties.into_iter().flatten())
        .filter_map(|(name, property)| Some((name.clone(), take_header_marks(property)?)))
        .collect();
    if !inner.is_empty() {
        marks.insert("properties".into(), inner.into());
    }
    (!marks.is_empty()).then(|| marks.into())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    #[test]
    fn header_marks_are_kept_for_the_upstream_and_not_listed() {
        let marked = json!({"properties": {"at": {"properties": {"zone": {"x-mcp-header": "Z"}}}}});
        let tool = super::tool(&json!({"name": "weather", "inputSchema": marked}).to_string());
        let (definition, plan) = tool.map(|it| (it.definition, it.plan)).unwrap_or_default();
        assert!(definition.contains("zone") && !definition.contains("x-mcp-header"));
        assert_eq!(plan.map(|plan| plan.to_string()), Some(marked.to_string()));
    }
}
