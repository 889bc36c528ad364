//! A registry in a backup: all of one revision, and without anything that is sealed.

use std::future::ready;

use futures_util::stream::BoxStream;
use futures_util::{StreamExt, TryStreamExt, stream};
use senn_core::gateway::SHARED;
use senn_core::owner::{FileKind, Saved};
use senn_core::{Guid, WorkspaceId, limits};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::registry::Slot;
use super::{
    AssetEntry, Binding, Hidden, Imported, OAuth, Registry, ResourceEntry, ServerEntry, Spec,
    Target, ToolSource, Tools,
};
use crate::backup::{BackupEntry, Entries, Span, StoredFile};
use crate::key::Kind;
use crate::{Flaw, ObjectKey, Result, Store, StoreError};

/// What the sort keys of assets and of folders start with.
const ASSETS: &str = "asset/";
const FOLDERS: &str = "folder/";

/// An entry of a backup. They come in this order, so each follows what it refers to.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "each is the entry of that name")]
pub enum SavedEntry {
    Folder(senn_core::gateway::Folder),
    Resource(ResourceEntry),
    Server(ServerEntry),
    Tool(Binding),
    Asset(AssetEntry),
}

impl SavedEntry {
    /// What a backup calls the folder `Shared`, whose key differs in each workspace.
    pub fn shared_key() -> Guid {
        Guid::derived(SHARED)
    }

    /// Puts it in the folder `to`, if it is in `from`.
    pub fn move_folder(&mut self, from: Guid, to: Guid) {
        if let Self::Server(ServerEntry { tools: Tools::Bundle(bundle), .. }) = self {
            let moved = bundle.members.iter_mut().filter(|member| member.folder == from);
            moved.for_each(|member| member.folder = to);
        }
        let (Self::Asset(AssetEntry { folder, .. })
        | Self::Resource(ResourceEntry { folder, .. })
        | Self::Server(ServerEntry { folder, .. })) = self
        else {
            return;
        };
        if *folder == from {
            *folder = to;
        }
    }

    /// Drops all that is sealed, and leaves what the owner is shown.
    pub fn drop_secrets(&mut self) {
        let settings = match self {
            Self::Asset(asset) => return asset.value.0.clear(),
            Self::Resource(ResourceEntry { target: Target::Endpoint { url, headers }, .. }) => {
                headers.values_mut().chain([url]).collect()
            }
            Self::Server(server) => server.imported_mut().map(settings_of).unwrap_or_default(),
            Self::Folder(_) | Self::Resource(_) | Self::Tool(_) => return,
        };
        for setting in settings {
            setting.sealed.0.clear();
        }
    }

    fn of(slot: &Slot) -> Result<Self> {
        match slot.place.split('/').next() {
            Some("asset") => slot.entry().map(Self::Asset),
            Some("folder") => slot.entry().map(Self::Folder),
            Some("resource") => slot.entry().map(Self::Resource),
            Some("server") => slot.entry().map(Self::Server),
            Some("tool") => slot.entry().map(Self::Tool),
            _ => Err(StoreError::Broken("a backup does not know a kind of entry".into())),
        }
    }
}

fn settings_of(imported: &mut Imported) -> Vec<&mut Hidden> {
    fn secret(oauth: &mut Option<Box<OAuth>>) -> Option<&mut Hidden> {
        oauth.as_mut()?.client_secret.as_mut()
    }
    match &mut imported.source {
        ToolSource::Remote { uri, headers, oauth } => {
            headers.values_mut().chain([uri]).chain(secret(oauth)).collect()
        }
        ToolSource::Swagger { spec, base_url, headers, oauth } => {
            let spec_url = if let Spec::Url(url) = spec { Some(url) } else { None };
            headers.values_mut().chain([base_url]).chain(spec_url).chain(secret(oauth)).collect()
        }
        ToolSource::Command { env, .. } => env.values_mut().collect(),
        ToolSource::Coded { .. } => Vec::new(),
    }
}

impl Store {
    /// One page's entries. A position names the registry's revision, and is stale after any change.
    pub(crate) fn saved_gateway(&self, span: Span) -> Entries {
        let page = stream::once(self.clone().saved_entries(span));
        page.map_ok(|entries| stream::iter(entries).map(Ok)).try_flatten().boxed()
    }

    async fn saved_entries(self, span: Span) -> Result<Vec<(String, BackupEntry)>> {
        let Span { workspace, after, most_items } = span;
        let registry = self.registry(workspace).await?;
        let Some(revision) = registry.revision() else { return Ok(Vec::new()) };
        let place = match &after {
            Some(after) => after.strip_prefix(&format!("{revision}.")),
            None => Some(FOLDERS),
        };
        let place = place.ok_or(StoreError::Stale(Kind::Gateway))?;
        let slots: Vec<Slot> =
            self.slots_after(workspace, place, most_items).take(most_items).try_collect().await?;
        if self.registry(workspace).await?.revision() != Some(revision) {
            return Err(StoreError::Stale(Kind::Gateway));
        }
        slots
            .iter()
            .map(|slot| Ok((format!("{revision}.{}", slot.place), entry_of(&registry, slot)?)))
            .collect()
    }

    /// Assets sort before the folders that they are in, so they are read last.
    fn slots_after(
        &self,
        workspace: WorkspaceId,
        place: &str,
        expected: usize,
    ) -> BoxStream<'static, Result<Slot>> {
        let after = |place: &str| {
            let partition = Kind::Gateway.partition(workspace);
            self.partition::<Slot>(partition, Some(place.into()), Some(expected as i32))
        };
        let assets_after =
            |place| after(place).try_take_while(|slot| ready(Ok(slot.place.starts_with(ASSETS))));
        match place.starts_with(ASSETS) {
            true => assets_after(place).boxed(),
            false => after(place.max(FOLDERS)).chain(assets_after(ASSETS)).boxed(),
        }
    }
}

fn entry_of(registry: &Registry, slot: &Slot) -> Result<BackupEntry> {
    let mut entry = SavedEntry::of(slot)?;
    entry.drop_secrets();
    entry.move_folder(registry.shared_folder().key, SavedEntry::shared_key());

    let mut files = Vec::new();
    if let SavedEntry::Server(server) = &entry
        && let Some(imported) = server.imported()
    {
        let file = |id, bytes| {
            let key = ObjectKey::of_tools(registry.workspace, id);
            StoredFile::new(FileKind::Tools, key, bytes)
        };
        files.extend(imported.generation.map(|it| file(it.object, it.bytes)));
        if let ToolSource::Swagger { spec: Spec::File(id), .. } = imported.source {
            // Its size is not stored, but it came in one request, and so is no larger.
            files.push(file(id, limits::REQUEST_BYTES as u64));
        }
    }
    let entry =
        serde_json::to_value(entry).map_err(|error| StoreError::Broken(error.to_string()))?;
    Ok(BackupEntry::new(Saved::Gateway { entry }, files))
}

/// Takes the tools off a saved server if their file is not `whole`. Returns its flaw, and whether
/// it can be restored at all, which it cannot without an OpenAPI document that was given as a file.
pub(crate) fn without_lost_files(
    entry: &mut Value,
    whole: &[bool],
) -> Result<(Option<Flaw>, bool)> {
    let broken = |error: serde_json::Error| StoreError::Broken(error.to_string());
    let SavedEntry::Server(mut server) = SavedEntry::deserialize(&*entry).map_err(broken)? else {
        return Ok((None, true));
    };
    let Some(imported) = server.imported_mut() else { return Ok((None, true)) };
    let has_document = whole.iter().skip(imported.generation.is_some().into()).all(|it| *it);
    imported.generation.take_if(|_| whole.first() == Some(&false));
    let flaw = Flaw::Tools { server: server.id, slug: server.slug.clone(), has_document };
    *entry = serde_json::to_value(SavedEntry::Server(server)).map_err(broken)?;
    Ok((Some(flaw), has_document))
}
