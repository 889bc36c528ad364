//! Takes a backup's entries into a registry, under the rules that made them. Nothing upstream is
//! asked: hosts, commands and functions are judged on each call.

mod folder;
mod follow_up;
mod server;

use bytes::Bytes;
use futures_util::TryStreamExt;
use senn_api::Call;
use senn_core::{Problem, limits};
use senn_store::gateway::{
    AssetEntry, Binding, Changes, Registry, ResourceEntry, SavedEntry, Target, Tools,
};
use serde_json::Value;

use self::folder::{plan_folder, require_folder};
pub use self::follow_up::follow_up;
use super::{assets, description, name};
use crate::secrets::{Named, restored};
use crate::serve::RUN_TOOL;
use crate::{names, schema};

/// Whether the owner has set anything up.
pub async fn has_settings(call: &Call) -> Result<bool, Problem> {
    let registry = call.store.registry(call.workspace()).await?;
    Ok(registry.folders().await?.len() > 1
        || registry.assets().try_next().await?.is_some()
        || registry.resources().try_next().await?.is_some()
        || registry.servers().try_next().await?.is_some())
}

/// Restores one entry with its `files`, unless it is there.
pub async fn restore_entry(call: &Call, entry: Value, files: Vec<Bytes>) -> Result<(), Problem> {
    let mut entry: SavedEntry =
        serde_json::from_value(entry).map_err(|_| Problem::invalid("An entry is malformed."))?;
    let shared = call.store.registry(call.workspace()).await?.shared_folder().key;
    entry.move_folder(SavedEntry::shared_key(), shared);
    entry.drop_secrets();
    let objects = match &mut entry {
        SavedEntry::Server(server) => server::prepare(call, server, files).await?,
        _ => Vec::new(),
    };
    let (entry, objects) = (&entry, &objects);
    let plan = |registry| async move {
        let changes = match entry {
            SavedEntry::Asset(asset) => plan_asset(&registry, asset).await,
            SavedEntry::Folder(folder) => plan_folder(&registry, folder).await,
            SavedEntry::Resource(resource) => plan_resource(&registry, resource).await,
            SavedEntry::Server(server) => server::plan(&registry, server, objects).await,
            SavedEntry::Tool(binding) => plan_tool(&registry, binding).await,
        };
        Ok((changes?, ()))
    };
    call.store.amend(call.workspace(), false, plan).await
}

async fn plan_asset(registry: &Registry, asset: &AssetEntry) -> Result<Changes, Problem> {
    assets::check_name(&asset.name)?;
    require_folder(registry, asset.folder).await?;
    match registry.asset(asset.folder, &asset.name).await? {
        Some(_) => Ok(Changes::default()),
        None => Changes::putting(asset),
    }
}

async fn plan_resource(registry: &Registry, resource: &ResourceEntry) -> Result<Changes, Problem> {
    if registry.resource(resource.id).await?.is_some() {
        return Ok(Changes::default());
    }
    require_folder(registry, resource.folder).await?;
    let schemas = [&resource.input_schema, &resource.output_schema];
    check_described(&resource.name, &resource.description, schemas)?;
    match &resource.target {
        Target::Endpoint { url, headers } => {
            restored::check_url(url)?;
            restored::check_all(Named::Headers, headers)?;
        }
        Target::Agent { instructions, .. } => drop(description("An agent's text", instructions)?),
        Target::Function { .. } | Target::StateMachine { .. } => {}
    }
    Changes::putting(resource)
}

async fn plan_tool(registry: &Registry, binding: &Binding) -> Result<Changes, Problem> {
    let binding = Binding { server: server::new_id(registry, binding.server), ..binding.clone() };
    // A deleted server can have left tools, which nothing reads.
    let Some(mut server) = registry.server_by_id(binding.server).await? else {
        return Ok(Changes::default());
    };
    if registry.binding(server.id, &binding.mcp_name).await?.is_some() {
        return Ok(Changes::default());
    }
    let said = binding.description.as_deref().unwrap_or_default();
    check_described(&binding.name, said, [&binding.input_schema, &binding.output_schema])?;
    if let Some(metadata) = &binding.metadata {
        schema::read_json("A tool's metadata", &metadata.to_string().into())?;
    }
    let is_sound = names::is_valid(&binding.mcp_name)
        && binding.mcp_name != RUN_TOOL
        && registry.resource(binding.resource).await?.is_some_and(|resource| {
            !matches!(resource.target, Target::Agent { conversational: true, .. })
        });
    match &mut server.tools {
        Tools::Bound { count } if is_sound && *count < limits::TOOLS => *count += 1,
        _ => return Err(Problem::invalid("A tool does not fit its server or its resource.")),
    }
    let mut changes = Changes::putting(&binding)?;
    changes.put(&server).map(|()| changes)
}

fn check_described(
    called: &str,
    said: &str,
    [input, output]: [&Option<Value>; 2],
) -> Result<(), Problem> {
    name("A name", called)?;
    description("A description", said)?;
    // The checks below also take a schema as a JSON string, which would then be stored as a string.
    if input.iter().chain(output).any(|schema| !schema.is_object()) {
        return Err(Problem::invalid("A schema is not an object."));
    }
    schema::read_input(input.as_ref())?;
    schema::read_output(output.as_ref()).map(drop)
}
