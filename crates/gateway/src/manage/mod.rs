//! The owner's operations. Each works out its changes from the registry, so that a dry run, and a
//! second try after a rival's change, run the very same checks.

mod assets;
mod authorization;
mod binding;
mod calls;
mod folders;
mod grants;
mod lookup;
mod members;
mod platform_tools;
mod rebinding;
mod refresh;
mod resources;
mod restore;
mod selection;
mod servers;
mod settings;
mod sources;
mod targets;
mod tools;
mod window;

use std::sync::Arc;

use senn_api::{Api, Call};
use senn_core::{Operation, Problem, gateway as op, limits};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub use self::grants::grant_servers;
pub use self::restore::{follow_up, has_settings, restore_entry};
use crate::Gateway;

/// Mounts the reads of servers and of their calls, which need no key and reach no upstream.
pub fn mount_overview(api: &mut Api) {
    api.mount(&op::LIST_SERVERS, servers::list);
    api.mount(&op::GET_SERVER, servers::get);
    api.mount(&op::LIST_CALLS, calls::list);
}

pub fn mount(api: &mut Api, gateway: &Arc<Gateway>) {
    mount_overview(api);
    api.mount(&op::CREATE_FOLDER, folders::create);
    api.mount(&op::LIST_FOLDERS, folders::list);
    api.mount(&op::DELETE_FOLDER, folders::delete);
    with(api, gateway, &op::SET_ASSET, assets::set);
    api.mount(&op::LIST_ASSETS, assets::list);
    api.mount(&op::DELETE_ASSET, assets::delete);
    with(api, gateway, &op::CREATE_RESOURCE, resources::create);
    api.mount(&op::LIST_RESOURCES, resources::list);
    api.mount(&op::GET_RESOURCE, resources::get);
    with(api, gateway, &op::UPDATE_RESOURCE, resources::update);
    api.mount(&op::DELETE_RESOURCE, resources::delete);
    with(api, gateway, &op::CREATE_SERVER, servers::create);
    with(api, gateway, &op::UPDATE_SERVER, servers::update);
    with(api, gateway, &op::DELETE_SERVER, servers::delete);
    with(api, gateway, &op::REFRESH_TOOLS, refresh::refresh);
    api.mount(&op::GRANT_SERVER, grants::grant);
    api.mount(&op::REVOKE_GRANT, grants::revoke);
    api.mount(&op::BIND_TOOL, binding::bind);
    with(api, gateway, &op::LIST_TOOLS, tools::list);
    with(api, gateway, &op::GET_TOOL, tools::get);
    api.mount(&op::UPDATE_TOOLS, rebinding::update);
    api.mount(&op::DELETE_TOOLS, rebinding::delete);
    api.mount(&op::ENABLE_TOOLS, platform_tools::enable);
    api.mount(&op::DISABLE_TOOLS, platform_tools::disable);
    api.mount(&op::LIST_SERVICES, platform_tools::services);
    api.mount(&op::LIST_SERVICE_TOOLS, tools::of_service);
}

/// Mounts a handler that needs more than the store.
fn with<Input, Output, Work>(
    api: &mut Api,
    gateway: &Arc<Gateway>,
    operation: &'static Operation<Input, Output>,
    handler: fn(Arc<Gateway>, Call, Input) -> Work,
) where
    Input: DeserializeOwned,
    Output: Serialize + Send,
    Work: Future<Output = Result<Output, Problem>> + Send + 'static,
{
    let gateway = gateway.clone();
    api.mount(operation, move |call, input| handler(gateway.clone(), call, input));
}

/// A name for people, trimmed.
fn name(flag: &str, given: &str) -> Result<String, Problem> {
    Problem::unless_filled(flag, given, limits::NAME_CHARS).map(Into::into)
}

/// A text for a model, trimmed. It may be empty.
fn description(flag: &str, given: &str) -> Result<String, Problem> {
    match given.trim() {
        "" => Ok(String::new()),
        given => Problem::unless_filled(flag, given, limits::DESCRIPTION_CHARS).map(Into::into),
    }
}

fn no_input(what: &str) -> Problem {
    Problem::invalid(format!("No input provided. Pass {what}."))
}

/// Refuses the first flag that is given and does not go with `what`.
fn refuse_others(what: &str, flags: &[(&str, bool, bool)]) -> Result<(), Problem> {
    match flags.iter().find(|(_, is_given, applies)| *is_given && !applies) {
        Some((flag, ..)) => Err(Problem::invalid(format!("{what} takes no {flag}. Leave it out."))),
        None => Ok(()),
    }
}
