use futures_util::TryStreamExt;
use senn_api::Call;
use senn_core::gateway::{Folder, FolderPath, Range, Window};
use senn_core::{Code, Problem, Stamp, limits, text};
use senn_store::gateway::{Changes, Registry};

use super::lookup::{Folders, missing_folder, require_unused, segments};
use super::window;

pub async fn create(call: Call, input: FolderPath) -> Result<Folder, Problem> {
    let plan = |registry| plan_creation(registry, &call, &input.path);
    call.store.amend(call.workspace(), input.dry_run, plan).await
}

async fn plan_creation(
    registry: Registry,
    call: &Call,
    path: &str,
) -> Result<(Changes, Folder), Problem> {
    let names = names_in(path)?;
    let mut folders = Folders::read(&registry).await?;
    if let Some(folder) = folders.at(path) {
        return Err(Problem::new(Code::NameTaken, format!("The folder {} exists.", folder.path)));
    }

    let (mut changes, mut above) = (Changes::default(), None::<Folder>);
    for name in names {
        let path = above.map_or(name.into(), |above| format!("{}/{name}", above.path));
        above = folders.at(&path).cloned();
        if above.is_none() {
            let id: Stamp = call.store.new_id();
            let folder = above.insert(Folder { key: id.guid(), name: name.into(), path });
            changes.put(&*folder)?;
            folders.0.push(folder.clone());
        }
    }
    if folders.0.len() > limits::FOLDERS {
        let detail = format!("A workspace has {} folders at most. Delete some.", limits::FOLDERS);
        return Err(Problem::invalid(detail));
    }
    Ok((changes, above.ok_or_else(|| missing_folder(path))?))
}

/// The names in a path that a folder may have.
pub fn names_in(path: &str) -> Result<Vec<&str>, Problem> {
    let names = segments(Problem::unless_filled("The path", path, limits::PATH_CHARS)?);
    let is_odd = |name: &&str| {
        matches!(*name, "." | "..") || name.contains(|c: char| c.is_control() || c == '\\')
    };
    if names.is_empty() || names.len() > Changes::ENTRIES || names.iter().any(is_odd) {
        let most = Changes::ENTRIES;
        let detail = format!("A path is 1 to {most} names with / between them, like Stall/Melken.");
        return Err(Problem::invalid(detail));
    }
    Ok(names)
}

pub async fn list(call: Call, range: Range) -> Result<Window<Folder>, Problem> {
    let mut folders = call.store.registry(call.workspace()).await?.folders().await?;
    folders.sort_by_cached_key(|folder| {
        segments(&folder.path).into_iter().map(text::fold).collect::<Vec<_>>()
    });
    window::of(range, folders)
}

pub async fn delete(call: Call, input: FolderPath) -> Result<Folder, Problem> {
    let plan = |registry| plan_deletion(registry, &input.path);
    call.store.amend(call.workspace(), input.dry_run, plan).await
}

async fn plan_deletion(registry: Registry, path: &str) -> Result<(Changes, Folder), Problem> {
    let folders = Folders::read(&registry).await?;
    let folder = folders.at_or_with_key(path);
    let folder = folder.ok_or_else(|| missing_folder(path))?;

    let below = format!("{}/", folder.path);
    let below = folders.0.iter().filter(|other| other.path.starts_with(&below));
    let mut users: Vec<_> = below.map(|other| format!("the folder {}", other.path)).collect();
    let mut note = |kind: &str, name: &str, key| {
        users.extend((key == folder.key).then(|| format!("the {kind} {name}")));
        std::future::ready(Ok(()))
    };
    registry.servers().try_for_each(|it| note("server", &it.slug, it.folder)).await?;
    registry.resources().try_for_each(|it| note("resource", &it.name, it.folder)).await?;
    registry.assets().try_for_each(|it| note("asset", &it.name, it.folder)).await?;
    require_unused(&format!("The folder {}", folder.path), &users)?;
    if *folder == registry.shared_folder() {
        return Err(Problem::new(Code::InUse, "Every workspace keeps the folder Shared."));
    }
    Ok((Changes::removing(folder), folder.clone()))
}
