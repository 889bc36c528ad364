use bytes::Bytes;
use senn_api::Call;
use senn_core::gateway::{OAuthFlow, Refresh, RefreshStatus, ServerFields};
use senn_core::{Guid, Problem, limits};
use senn_store::gateway::{
    Changes, Generation, Imported, NewObject, Registry, ServerEntry, Spec, ToolSource, Tools,
};
use serde_json::Value;

use super::folder::require_folder;
use crate::manage::{members, settings};
use crate::offers::{Offer, Offers};
use crate::secrets::{Named, restored};
use crate::{names, schema};

const UNFINISHED: &str = "This refresh had not ended when the backup was made. Run it again.";

/// A server's id also names its process and its sessions, across all workspaces. So a backup does
/// not get to choose it.
pub fn new_id(registry: &Registry, old: Guid) -> Guid {
    Guid::derived(format_args!("{}/{old}", registry.workspace()))
}

/// Checks a server, and stores its `files` as the objects that it then refers to.
pub async fn prepare(
    call: &Call,
    server: &mut ServerEntry,
    files: Vec<Bytes>,
) -> Result<Vec<NewObject>, Problem> {
    let (include, exclude) = server.patterns();
    let fields = ServerFields {
        slug: Some(server.slug.clone()),
        name: Some(server.name.clone()),
        description: Some(server.description.clone()),
        timeout_seconds: Some(server.timeout_seconds),
        include: Some(include.into()),
        exclude: Some(exclude.into()),
        ..ServerFields::default()
    };
    settings::apply(server, &fields)?;
    Problem::unless_within("Grants", server.grants.len() as u64, 0..=limits::GRANTS as u64)?;
    match &mut server.tools {
        // Each of its tools counts itself when it is restored.
        Tools::Bound { count } => *count = 0,
        Tools::Platform { .. } => {}
        // Its members may come later in the backup.
        Tools::Bundle(bundle) => {
            bundle.members.iter().try_for_each(|it| settings::check_slug(&it.slug).map(drop))?;
        }
        Tools::Imported(imported) => return prepare_imported(call, imported, files).await,
    }
    Ok(Vec::new())
}

async fn prepare_imported(
    call: &Call,
    imported: &mut Imported,
    files: Vec<Bytes>,
) -> Result<Vec<NewObject>, Problem> {
    check_source(&imported.source)?;
    if let Some(refresh) =
        imported.refresh.as_mut().filter(|it| it.status == RefreshStatus::Started)
    {
        let failed = Refresh::new(RefreshStatus::Failed, None, refresh.at);
        *refresh = Refresh { error: Some(UNFINISHED.into()), ..failed };
    }
    if imported.source.oauth().is_some_and(|oauth| oauth.flow == OAuthFlow::AuthorizationCode) {
        imported.refresh = Some(Refresh::new(RefreshStatus::Unconnected, None, call.store.now()));
    }
    let (store, mut files, mut objects) = (&call.store, files.into_iter(), Vec::new());
    let mut next = || files.next().ok_or_else(|| Problem::invalid("A server lacks a file."));
    if let Some(generation) = &mut imported.generation {
        let (object, bytes) = (store.new_id(), next()?);
        check_tools(&Offers::decode(bytes.clone()).map_err(|_| damaged_tools())?)?;
        *generation = Generation { object, bytes: bytes.len() as u64 };
        objects.push(store.put_tools(call.workspace(), object, bytes).await?);
    }
    if let ToolSource::Swagger { spec: Spec::File(id), .. } = &mut imported.source {
        *id = store.new_id();
        objects.push(store.put_tools(call.workspace(), *id, next()?).await?);
    }
    Ok(objects)
}

pub async fn plan(
    registry: &Registry,
    server: &ServerEntry,
    objects: &[NewObject],
) -> Result<Changes, Problem> {
    let server = ServerEntry { id: new_id(registry, server.id), ..server.clone() };
    if registry.server_by_id(server.id).await?.is_some() {
        return Ok(Changes::default());
    }
    require_folder(registry, server.folder).await?;
    if registry.server(server.folder, &server.slug).await?.is_some() {
        return Err(Problem::invalid(format!("The folder already has a server {}.", server.slug)));
    }
    if !server.members().is_empty() {
        members::check(registry, &server).await?;
    }
    let mut changes = Changes::putting(&server)?;
    objects.iter().for_each(|object| changes.keep(object));
    Ok(changes)
}

fn check_source(source: &ToolSource) -> Result<(), Problem> {
    if let ToolSource::Swagger { spec: Spec::Url(url), .. } = source {
        restored::check_url(url)?;
    }
    if let Some(secret) = source.oauth().and_then(|oauth| oauth.client_secret.as_ref()) {
        restored::check_secret("A client secret", secret)?;
    }
    match source {
        ToolSource::Remote { uri: url, headers, .. }
        | ToolSource::Swagger { base_url: url, headers, .. } => {
            restored::check_url(url).and_then(|()| restored::check_all(Named::Headers, headers))
        }
        ToolSource::Command { env, .. } => restored::check_all(Named::Variables, env),
        ToolSource::Coded { .. } => Ok(()),
    }
}

/// What a refresh makes sure of. All else in a tool is an upstream's word anyway.
fn check_tools(offers: &Offers) -> Result<(), Problem> {
    let is_sound = |offer: &Offer| {
        let fits = |it: Value| it["name"] == offer.name && schema::is_of_object(&it["inputSchema"]);
        names::is_valid(&offer.name)
            && offer.definition.get().len() <= 2 * limits::PAGE_BYTES
            && offer.described().is_ok_and(fits)
    };
    let tools = offers.all();
    let is_sound = tools.len() <= limits::TOOLS
        && tools.is_sorted_by(|a, b| a.name < b.name)
        && tools.iter().all(is_sound);
    is_sound.then_some(()).ok_or_else(damaged_tools)
}

fn damaged_tools() -> Problem {
    Problem::invalid("A server's tools are damaged, or from a newer Senn.")
}
