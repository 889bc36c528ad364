//! Lists the platform's services, and enables and disables a platform server's tools.

use std::collections::BTreeSet;

use senn_api::Call;
use senn_core::gateway::{PlatformService, Server, ServerType, Service, ToolNames, Window};
use senn_core::{Code, Nothing, Problem};
use senn_store::gateway::{Changes, Tools};

use super::lookup::{Located, wrong_type};
use super::selection::{Selection, not_in_service, read_names, require_defined};
use super::{no_input, settings, window};
use crate::platform;

pub async fn services(_: Call, _: Nothing) -> Result<Window<PlatformService>, Problem> {
    let describe = |name| PlatformService {
        name,
        description: platform::describe(name).into(),
        tool_count: platform::rows(name).count() as u64,
    };
    window::fit(Service::ALL.map(describe).into(), Service::ALL.len())
}

pub async fn enable(call: Call, input: ToolNames) -> Result<Server, Problem> {
    change(&call, &input, |service, selection, given| {
        let Some(selected) = selection else {
            let slug = &input.slug;
            return require_defined(service, given, |names| {
                format!("Tools not found on {slug}: {names}.")
            });
        };
        require_defined(service, given, |names| {
            format!("Tools not found in service swagger: {names}")
        })?;
        selected.extend(given.iter().cloned());
        Ok(())
    })
    .await
}

pub async fn disable(call: Call, input: ToolNames) -> Result<Server, Problem> {
    change(&call, &input, |service, selection, given| {
        let Some(selected) = selection else {
            let slug = &input.slug;
            let detail = format!("{slug} exposes All tools, so a single tool cannot be disabled.");
            return Err(Problem::new(Code::AllTools, detail));
        };
        require_defined(service, given, |names| not_in_service(service, names))?;
        selected.retain(|name| !given.contains(name));
        Ok(())
    })
    .await
}

async fn change(
    call: &Call,
    input: &ToolNames,
    edit: impl Fn(Service, &mut Selection, &BTreeSet<String>) -> Result<(), Problem> + Sync,
) -> Result<Server, Problem> {
    let (given, edit) = (&read_names(&input.names)?, &edit);
    if given.is_empty() {
        return Err(no_input("--name, or a JSON array of names with --file or --body"));
    }
    let plan = |registry| async move {
        let Located { folders, mut server, .. } =
            Located::within(registry, &input.folder, &input.slug).await?;
        let Tools::Platform { service, selection } = &mut server.tools else {
            return Err(wrong_type(ServerType::Platform, &server));
        };
        let (before, mut changes) = (selection.clone(), Changes::default());
        edit(*service, selection, given)?;
        if *selection != before {
            server.updated_at = call.store.now();
            changes.put(&server)?;
        }
        Ok((changes, settings::shown(server, &folders)))
    };
    call.store.amend(call.workspace(), input.dry_run, plan).await
}
