//! Lists, selects and shows the tools of any server.

use std::collections::HashMap;
use std::sync::Arc;

use futures_util::TryStreamExt;
use senn_api::Call;
use senn_core::gateway::{ByService, OneTool, Selection, Tool, ToolQuery, Window};
use senn_core::{Code, Guid, Problem, limits};
use senn_store::gateway::{Binding, Tools};
use serde_json::json;

use super::lookup::{Located, ambiguous, holds};
use super::window;
use crate::offers::{Bound, Offer, Offers, Patterns};
use crate::serve::OpenServer;
use crate::{Gateway, schema, shorten};

/// A tool, as far as it must be read to be chosen.
enum Listed {
    Bound(Box<Binding>),
    Offered { id: Guid, offers: Arc<Offers>, position: usize },
}

impl Listed {
    fn identity(&self) -> (Guid, &str) {
        match self {
            Self::Bound(binding) => (binding.id, &binding.name),
            Self::Offered { id, offers, position } => (*id, &offers.all()[*position].name),
        }
    }
}

pub async fn list(
    gateway: Arc<Gateway>,
    call: Call,
    query: ToolQuery,
) -> Result<Window<Tool>, Problem> {
    let located = Located::read(&call, &query.folder, &query.slug).await?;
    let mut listed = read(&gateway, &located).await?;
    listed.retain(|tool| holds(tool.identity().1, query.name.as_deref()));
    let total = listed.len();
    window::fit(show(&located, window::cut(query.range, listed)?).await?, total)
}

pub async fn get(gateway: Arc<Gateway>, call: Call, input: OneTool) -> Result<Tool, Problem> {
    let name = input.name.filter(|_| input.id.is_none());
    let selection = Selection { ids: input.id.into_iter().collect(), name, allow_multiple: false };
    let located = Located::read(&call, &input.folder, &input.slug).await?;
    let Picked { found, missing } =
        pick(read(&gateway, &located).await?, &selection, Listed::identity)?;
    missing.map_or(Ok(()), Err)?;
    show(&located, found).await?.pop().ok_or_else(|| Problem::not_found("tool"))
}

pub async fn of_service(_: Call, input: ByService) -> Result<Window<Tool>, Problem> {
    let offers = Offers::of_service(input.service, None);
    let tools = offers.all().iter().map(|offer| of_offer(platform_id(offer), offer));
    window::fit(tools.collect::<Result<_, _>>()?, offers.all().len())
}

async fn read(
    gateway: &Arc<Gateway>,
    Located { registry, server, .. }: &Located,
) -> Result<Vec<Listed>, Problem> {
    let offers = match &server.tools {
        Tools::Bound { .. } => {
            let bindings = registry.bindings(server.id).map_ok(|it| Listed::Bound(Box::new(it)));
            return Ok(bindings.try_collect().await?);
        }
        Tools::Platform { service, selection } => {
            Arc::new(Offers::of_service(*service, selection.as_ref()))
        }
        Tools::Imported(imported) => {
            gateway.generation(registry, server.id, Some(imported)).await?
        }
        Tools::Bundle(_) => {
            OpenServer::new(gateway.clone(), registry.clone(), server.clone()).offers().await?
        }
    };
    let patterns = Patterns::of(server);
    let kept = offers.all().iter().enumerate().filter(|(_, offer)| patterns.keep(offer));
    let listed = kept.map(|(position, offer)| {
        let id = match server.tools {
            Tools::Platform { .. } => platform_id(offer),
            _ => Guid::derived(format_args!("{}/{}", server.id, offer.name)),
        };
        Listed::Offered { id, offers: offers.clone(), position }
    });
    Ok(listed.collect())
}

async fn show(located: &Located, listed: Vec<Listed>) -> Result<Vec<Tool>, Problem> {
    let (mut tools, mut bindings) = (Vec::new(), Vec::new());
    for tool in listed {
        match tool {
            Listed::Bound(binding) => bindings.push(*binding),
            Listed::Offered { id, offers, position } => {
                tools.push(of_offer(id, &offers.all()[position])?)
            }
        }
    }
    tools.extend(Bound::read_all(&located.registry, bindings).await?.iter().map(of_bound));
    Ok(tools)
}

/// What a selection names. By ids, it ends at the first that is `missing`.
pub struct Picked<Item> {
    pub found: Vec<Item>,
    pub missing: Option<Problem>,
}

pub fn pick<Item>(
    mut all: Vec<Item>,
    selection: &Selection,
    identity: fn(&Item) -> (Guid, &str),
) -> Result<Picked<Item>, Problem> {
    let name = match (&selection.ids[..], &selection.name) {
        ([], Some(name)) => Problem::unless_filled("--name", name, limits::NAME_CHARS)?,
        ([], None) => return Err(Problem::invalid("Pass a tool's id or --name.")),
        (_, Some(_)) => return Err(Problem::invalid("Pass a tool's id or --name, not both.")),
        (ids, None) => {
            let mut by_id: HashMap<_, _> =
                all.into_iter().map(|it| (identity(&it).0, Some(it))).collect();
            let mut found = Vec::new();
            for id in ids {
                let Some(item) = id.parse().ok().and_then(|id: Guid| by_id.get_mut(&id)) else {
                    return Ok(Picked { found, missing: Some(missing(id)) });
                };
                found.extend(item.take());
            }
            return Ok(Picked { found, missing: None });
        }
    };
    all.retain(|item| holds(identity(item).1, Some(name)));
    if !selection.allow_multiple && all.iter().any(|item| identity(item).1 == name) {
        all.retain(|item| identity(item).1 == name);
    }
    match all.len() {
        0 => Err(Problem::new(Code::NotFound, format!("No tool matched name '{name}'."))),
        count if count == 1 || selection.allow_multiple => Ok(Picked { found: all, missing: None }),
        count => {
            let candidates =
                all.iter().map(identity).map(|(id, name)| json!({"id": id, "name": name}));
            Err(ambiguous(format!("Found {count} matching tools."), candidates))
        }
    }
}

pub fn missing(id: &str) -> Problem {
    let id = shorten(id, limits::NAME_CHARS);
    Problem::new(Code::NotFound, format!("The server has no tool with the id '{id}'."))
}

pub fn of_bound(bound: &Bound) -> Tool {
    let Bound { binding, resource } = bound;
    Tool {
        id: binding.id,
        name: binding.name.clone(),
        mcp_name: binding.mcp_name.clone(),
        description: bound.description().into(),
        tool_type: Some(0),
        process_type: Some(resource.target.category()),
        target_identifier: Some(resource.id),
        target_folder_key: Some(resource.folder),
        input_schema: bound.input_schema().unwrap_or_else(|| schema::of_arguments(None)),
        output_schema: bound.output_schema().cloned(),
        metadata: binding.metadata.clone(),
        tags: Vec::new(),
    }
}

fn of_offer(id: Guid, offer: &Offer) -> Result<Tool, Problem> {
    let mut definition = offer.described()?;
    Ok(Tool {
        id,
        name: offer.name.clone(),
        mcp_name: offer.name.clone(),
        description: definition["description"].as_str().unwrap_or_default().into(),
        tool_type: None,
        process_type: None,
        target_identifier: None,
        target_folder_key: None,
        input_schema: definition["inputSchema"].take(),
        output_schema: definition.get_mut("outputSchema").map(serde_json::Value::take),
        metadata: None,
        tags: offer.tags.clone(),
    })
}

/// The same on every server and in every deployment.
fn platform_id(offer: &Offer) -> Guid {
    Guid::derived(format_args!("platform/{}", offer.name))
}
