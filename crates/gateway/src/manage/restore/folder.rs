//! A restored folder, and the folder that any other entry is in.

use senn_core::gateway::Folder;
use senn_core::{Guid, Problem, limits};
use senn_store::gateway::{Changes, Registry};

use crate::manage::folders;
use crate::manage::lookup::Folders;

pub async fn plan_folder(registry: &Registry, folder: &Folder) -> Result<Changes, Problem> {
    let names = folders::names_in(&folder.path)?;
    let known = Folders::read(registry).await?;
    if known.with_key(folder.key).is_some() {
        return Ok(Changes::default());
    }
    let is_sound = names.join("/") == folder.path && names.last() == Some(&folder.name.as_str());
    if !is_sound || known.at(&folder.path).is_some() || known.0.len() >= limits::FOLDERS {
        return Err(Problem::invalid("A folder is malformed, there twice, or one too many."));
    }
    Changes::putting(folder)
}

pub async fn require_folder(registry: &Registry, key: Guid) -> Result<(), Problem> {
    let folders = Folders::read(registry).await?;
    folders.with_key(key).map(drop).ok_or_else(|| Problem::invalid("A folder is missing."))
}
