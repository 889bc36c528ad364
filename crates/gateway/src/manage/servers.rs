//! Creates, changes and deletes servers. One whose tools cannot be read is left as it was.

use std::collections::BTreeSet;
use std::sync::Arc;

use futures_util::TryStreamExt;
use senn_api::Call;
use senn_core::gateway::{
    NewServer, PollServer, RefreshStatus, Server, ServerAction, ServerChange, ServerFields,
    ServerQuery, ServerType, Window,
};
use senn_core::{Code, Guid, Problem, Stamp, limits};
use senn_store::gateway::{Bundle, Changes, Imported, Registry, ServerEntry, Tools};
use serde_json::json;

use super::lookup::{Folders, Located};
use super::refresh::{renew, switch};
use super::sources::{self, Subject};
use super::{members, no_input, selection, settings, window};
use crate::{Gateway, import};

pub async fn create(
    gateway: Arc<Gateway>,
    call: Call,
    input: NewServer,
) -> Result<Server, Problem> {
    let NewServer { server_type, ref fields, dry_run, .. } = input;
    settings::check_fields(server_type, fields)?;
    let registry = call.store.registry(call.workspace()).await?;
    let folder = Folders::read(&registry).await?.required(&input.folder)?.key;
    let (id, slug): (Stamp, _) = (call.store.new_id(), settings::first_slug(fields)?);
    require_free(&registry, folder, &slug).await?;

    let mut renewal = None;
    let tools = match server_type {
        ServerType::Uipath => Tools::Bound { count: 0 },
        ServerType::Platform => selection::first(fields)?,
        ServerType::Bundle if fields.members.is_none() => {
            return Err(Problem::invalid("A bundle server needs --member."));
        }
        ServerType::Bundle => Tools::Bundle(Bundle::default()),
        _ => {
            let subject =
                Subject { registry: &registry, folder, id: id.guid(), server_type, before: None };
            let source =
                renewal.insert(subject.renew(&gateway, fields, dry_run).await?).source.clone();
            let (include, exclude, generation, refresh) = Default::default();
            Tools::Imported(Box::new(Imported { source, include, exclude, generation, refresh }))
        }
    };
    let mut server = ServerEntry {
        id: id.guid(),
        folder,
        name: slug.clone(),
        slug,
        description: String::new(),
        tools,
        tool_search: false,
        timeout_seconds: limits::TOOL_CALL_SECONDS,
        grants: BTreeSet::new(),
        created_at: id.made_at(),
        updated_at: id.made_at(),
    };
    settings::apply(&mut server, fields)?;

    let (input, server, renewal) = (&input, &server, renewal.as_ref());
    let plan = |registry| async move {
        let folders = Folders::read(&registry).await?;
        let (mut server, mut changes) = (server.clone(), Changes::default());
        server.folder = folders.required(&input.folder)?.key;
        require_free(&registry, server.folder, &server.slug).await?;
        members::set(&registry, &folders, &mut server, input.fields.members.as_deref()).await?;
        let source = server.imported().map(|imported| imported.source.clone());
        switch(&registry, &mut server, source.as_ref(), renewal, &mut changes).await?;
        Ok((changes, settings::shown(server, &folders)))
    };
    call.store.amend(call.workspace(), dry_run, plan).await
}

pub async fn update(
    gateway: Arc<Gateway>,
    call: Call,
    input: ServerChange,
) -> Result<Server, Problem> {
    let (call, input, fields) = (&call, &input, &input.fields);
    let before = Located::read(call, &input.folder, &input.slug).await?;
    settings::check_fields(before.server.server_type(), fields)?;
    if !sources::are_given(fields) && json!(fields) == json!(ServerFields::default()) {
        return Err(no_input("what is to change, such as --description"));
    }
    let mut renewal = None;
    if sources::are_given(fields) {
        settings::apply(&mut before.server.clone(), fields)?;
        renewal = Some(renew(&gateway, &before, fields, input.dry_run).await?);
    }

    let (source, renewal) = (before.server.imported().map(|it| &it.source), renewal.as_ref());
    let plan = |registry| async move {
        let Located { registry, folders, mut server } =
            Located::within(registry, &input.folder, &input.slug).await?;
        let (mut changes, was) = (Changes::removing(&server), server.as_member());
        settings::apply(&mut server, fields)?;
        if server.slug != input.slug {
            require_free(&registry, server.folder, &server.slug).await?;
            members::require_unbundled(&registry, &folders, &was).await?;
        }
        members::set(&registry, &folders, &mut server, fields.members.as_deref()).await?;
        server.updated_at = call.store.now();
        switch(&registry, &mut server, source, renewal, &mut changes).await?;
        Ok((changes, settings::shown(server, &folders)))
    };
    call.store.amend(call.workspace(), input.dry_run, plan).await
}

pub async fn list(call: Call, query: ServerQuery) -> Result<Window<Server>, Problem> {
    let registry = call.store.registry(call.workspace()).await?;
    let folders = Folders::read(&registry).await?;
    let only = folders.optional(&query.folder, "--folder")?;
    let servers = registry.servers().map_ok(|server| settings::shown(server, &folders));
    let mut servers: Vec<_> = servers.try_collect().await?;
    servers.retain(|server| only.is_none_or(|only| server.folder == *only));
    servers.sort_by(|a, b| (&a.folder.path, &a.slug).cmp(&(&b.folder.path, &b.slug)));
    window::of(query.range, servers)
}

pub async fn get(call: Call, input: PollServer) -> Result<Server, Problem> {
    let look = || async {
        let Located { server, folders, .. } =
            Located::read(&call, &input.folder, &input.slug).await?;
        Ok(settings::shown(server, &folders))
    };
    let is_settled = |server: &Server| {
        server.refresh.as_ref().is_none_or(|refresh| refresh.status != RefreshStatus::Started)
    };
    call.wait_for(input.wait, look, is_settled).await
}

pub async fn delete(
    gateway: Arc<Gateway>,
    call: Call,
    input: ServerAction,
) -> Result<Server, Problem> {
    let input = &input;
    let plan = |registry| async move {
        let Located { registry, folders, server } =
            Located::within(registry, &input.folder, &input.slug).await?;
        members::require_unbundled(&registry, &folders, &server.as_member()).await?;
        let mut changes = Changes::removing(&server);
        if let Some(oauth) = server.imported().and_then(|imported| imported.source.oauth()) {
            changes.forget_tokens(server.id, oauth.id);
        }
        server.imported().into_iter().flat_map(import::objects).for_each(|id| changes.discard(id));
        Ok((changes, (registry, settings::shown(server, &folders))))
    };
    let (registry, server) = call.store.amend(call.workspace(), input.dry_run, plan).await?;
    if !input.dry_run {
        gateway.upstreams.stop(&server.id.to_string()).await;
        if let Err(error) = registry.erase_bindings(server.id).await {
            tracing::warn!(%error, server = %server.id, "a deleted server's tools are left");
        }
    }
    Ok(server)
}

async fn require_free(registry: &Registry, folder: Guid, slug: &str) -> Result<(), Problem> {
    if registry.server(folder, slug).await?.is_none() {
        return Ok(());
    }
    let detail = format!("The folder already has a server {slug}. Choose another --slug.");
    Err(Problem::new(Code::NameTaken, detail))
}
