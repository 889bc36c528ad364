//! Changes and deletes bound tools, as many at a time as a transaction holds.

use futures_util::TryStreamExt;
use senn_api::Call;
use senn_core::Problem;
use senn_core::gateway::{
    InFolder, Selection, ServerType, Tool, ToolChange, ToolFields, ToolRemoval, Window,
};
use senn_store::gateway::{Binding, Changes, Registry, Tools};

use super::binding::{check_target, describe, one_of, with_id};
use super::lookup::Located;
use super::tools::{self, Picked, pick};
use super::{name, no_input, window};
use crate::offers::Bound;

/// One entry of a change is the server's.
const AT_ONCE: usize = Changes::ENTRIES - 1;

pub async fn update(call: Call, input: ToolChange) -> Result<Window<Tool>, Problem> {
    let fields = one_of(&input.options, false, input.payload.as_ref())?;
    if (ToolFields { target_folder_key: None, ..fields.clone() }) == ToolFields::default() {
        return Err(no_input(
            "--rename, --description, --target-identifier, --input-schema, --output-schema or \
             --metadata, or --file or --body",
        ));
    }
    let Picked { found, missing } =
        select(&call, &input.folder, &input.slug, &input.select).await?;
    missing.map_or(Ok(()), Err)?;

    // A change that one tool refuses should not leave the tools before it changed.
    let is_split = found.len() > AT_ONCE && !input.dry_run;
    let mut updated = Vec::new();
    for dry_run in is_split.then_some(true).into_iter().chain([input.dry_run]) {
        updated.clear();
        for some in found.chunks(AT_ONCE) {
            let plan = |registry| plan_update(registry, &input, fields, some);
            updated.extend(call.store.amend(call.workspace(), dry_run, plan).await?);
        }
    }
    window::fit(updated, found.len())
}

async fn plan_update(
    registry: Registry,
    input: &ToolChange,
    fields: &ToolFields,
    selected: &[Binding],
) -> Result<(Changes, Vec<Tool>), Problem> {
    let located = Located::within(registry, &input.folder, &input.slug).await?;
    let (mut changes, mut updated) = (Changes::default(), Vec::new());
    for mut bound in reread(&located, selected).await? {
        let category = bound.resource.target.category();
        if let Some(id) = &fields.target_identifier {
            bound.resource = with_id(&located, id).await?;
            bound.binding.resource = bound.resource.id;
        }
        let categories = [fields.process_type, Some(bound.resource.target.category())];
        if categories.iter().flatten().any(|other| *other != category) {
            return Err(fixed("processType", category));
        }
        if fields.mcp_name.as_ref().is_some_and(|given| *given != bound.binding.mcp_name) {
            return Err(fixed("mcpName", &bound.binding.mcp_name));
        }
        check_target(&located, &bound.resource, fields, &input.target)?;
        if let Some(given) = &fields.name {
            bound.binding.name = name("--rename", given)?;
        }
        let bound = describe(bound, fields)?;
        changes.put(&bound.binding)?;
        updated.push(tools::of_bound(&bound));
    }
    Ok((changes, updated))
}

pub async fn delete(call: Call, input: ToolRemoval) -> Result<Window<Tool>, Problem> {
    let Picked { found, missing } =
        select(&call, &input.folder, &input.slug, &input.select).await?;
    let mut deleted = Vec::new();
    for some in found.chunks(AT_ONCE) {
        let plan = |registry| plan_deletion(registry, &input, some);
        deleted.extend(call.store.amend(call.workspace(), input.dry_run, plan).await?);
    }
    match missing {
        Some(problem) if !deleted.is_empty() && !input.dry_run => {
            let detail = format!(
                "{} The {} before it were deleted, and none after it.",
                problem.detail,
                deleted.len()
            );
            Err(Problem { detail, ..problem })
        }
        Some(problem) => Err(problem),
        None => window::fit(deleted, found.len()),
    }
}

async fn plan_deletion(
    registry: Registry,
    input: &ToolRemoval,
    selected: &[Binding],
) -> Result<(Changes, Vec<Tool>), Problem> {
    let mut located = Located::within(registry, &input.folder, &input.slug).await?;
    let bound = reread(&located, selected).await?;
    if let Tools::Bound { count } = &mut located.server.tools {
        *count = count.saturating_sub(bound.len());
    }
    let mut changes = Changes::putting(&located.server)?;
    bound.iter().for_each(|bound| changes.remove(&bound.binding));
    Ok((changes, bound.iter().map(tools::of_bound).collect()))
}

async fn select(
    call: &Call,
    folder: &InFolder,
    slug: &str,
    selection: &Selection,
) -> Result<Picked<Binding>, Problem> {
    let located = Located::read(call, folder, slug).await?.of_type(ServerType::Uipath)?;
    let bindings = located.registry.bindings(located.server.id).try_collect().await?;
    pick(bindings, selection, |binding: &Binding| (binding.id, &binding.name))
}

/// The selected tools as they are now.
async fn reread(located: &Located, selected: &[Binding]) -> Result<Vec<Bound>, Problem> {
    let mut bindings = Vec::new();
    for before in selected {
        let now = located.registry.binding(located.server.id, &before.mcp_name).await?;
        bindings.push(
            now.filter(|now| now.id == before.id)
                .ok_or_else(|| tools::missing(&before.id.to_string()))?,
        );
    }
    Bound::read_all(&located.registry, bindings).await
}

fn fixed(key: &str, value: impl std::fmt::Display) -> Problem {
    Problem::invalid(format!(
        "This tool's {key} is {value}, and cannot be updated. Delete the tool and create it anew."
    ))
}
