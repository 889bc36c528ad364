//! Finds the folders and servers that an owner names.

use senn_api::Call;
use senn_core::gateway::{Folder, InFolder, ServerType};
use senn_core::{Code, Guid, Problem, limits, text};
use senn_store::gateway::{Registry, ServerEntry};
use serde_json::Value;

use crate::shorten;

/// The most that an error lists of what a name may mean, or of what uses a thing.
pub const LISTED: usize = 20;

/// All of a workspace's folders.
pub struct Folders(pub Vec<Folder>);

impl Folders {
    pub async fn read(registry: &Registry) -> Result<Self, Problem> {
        Ok(Self(registry.folders().await?))
    }

    /// The folder that a command must name.
    pub fn required(&self, named: &InFolder) -> Result<&Folder, Problem> {
        self.optional(named, "--folder")?.ok_or_else(|| {
            Problem::invalid(
                "A folder is required. Pass --folder-path, such as Shared, or --folder-key.",
            )
        })
    }

    /// The folder that `FLAG-path` or `FLAG-key` names, if either is given.
    pub fn optional(&self, named: &InFolder, flag: &str) -> Result<Option<&Folder>, Problem> {
        let (found, given) = match (&named.folder_path, &named.folder_key) {
            (None, None) => return Ok(None),
            (Some(path), None) => (self.at(path), path),
            (None, Some(key)) => (key.parse().ok().and_then(|key| self.with_key(key)), key),
            (Some(_), Some(_)) => {
                return Err(Problem::invalid(format!("Pass {flag}-path or {flag}-key, not both.")));
            }
        };
        found.map(Some).ok_or_else(|| missing_folder(given))
    }

    pub fn at(&self, path: &str) -> Option<&Folder> {
        let wanted = text::fold(&segments(path).join("/"));
        self.0.iter().find(|folder| text::fold(&folder.path) == wanted)
    }

    pub fn with_key(&self, key: Guid) -> Option<&Folder> {
        self.0.iter().find(|folder| folder.key == key)
    }

    pub fn at_or_with_key(&self, name: &str) -> Option<&Folder> {
        self.at(name).or_else(|| self.with_key(name.parse().ok()?))
    }

    /// The folder that an entry is in. If it was made after these were read, only its key is known.
    pub fn of(&self, key: Guid) -> Folder {
        let unknown = || Folder { key, name: String::new(), path: String::new() };
        self.with_key(key).cloned().unwrap_or_else(unknown)
    }

    /// How messages name a server.
    pub fn name_of(&self, server: &ServerEntry) -> String {
        format!("{}/{}", self.of(server.folder).path, server.slug)
    }
}

pub fn segments(path: &str) -> Vec<&str> {
    path.split('/').map(str::trim).filter(|segment| !segment.is_empty()).collect()
}

pub fn missing_folder(given: &str) -> Problem {
    let given = shorten(given, limits::PATH_CHARS);
    let detail = format!("There is no folder '{given}'. See `senn agenthub folders list`.");
    Problem::new(Code::NotFound, detail)
}

/// A server, with what it was read from.
pub struct Located {
    pub registry: Registry,
    pub folders: Folders,
    pub server: ServerEntry,
}

impl Located {
    /// The server as it is now.
    pub async fn read(call: &Call, folder: &InFolder, slug: &str) -> Result<Self, Problem> {
        Self::within(call.store.registry(call.workspace()).await?, folder, slug).await
    }

    pub async fn within(
        registry: Registry,
        folder: &InFolder,
        slug: &str,
    ) -> Result<Self, Problem> {
        let folders = Folders::read(&registry).await?;
        let folder = folders.required(folder)?;
        let Some(server) = registry.server(folder.key, slug).await? else {
            let (slug, path) = (shorten(slug, limits::NAME_CHARS), &folder.path);
            let detail = format!(
                "MCP server '{slug}' was not found in the folder {path}. See \
                 `senn agenthub mcp list --all-folders`."
            );
            return Err(Problem::new(Code::NotFound, detail));
        };
        Ok(Self { registry, folders, server })
    }

    /// The same, if the server is of the type that a command is for.
    pub fn of_type(self, expected: ServerType) -> Result<Self, Problem> {
        if self.server.server_type() == expected {
            Ok(self)
        } else {
            Err(wrong_type(expected, &self.server))
        }
    }
}

pub fn wrong_type(expected: impl std::fmt::Display, server: &ServerEntry) -> Problem {
    let (slug, actual) = (&server.slug, server.server_type());
    let detail = format!("This command requires a {expected} MCP server; {slug} is {actual}.");
    Problem::new(Code::WrongServerType, detail)
}

pub fn ambiguous(detail: String, candidates: impl Iterator<Item = Value>) -> Problem {
    Problem {
        candidates: candidates.take(LISTED).collect(),
        ..Problem::new(Code::Ambiguous, detail)
    }
}

/// Refuses to delete `what` while it has `users`.
pub fn require_unused(what: &str, users: &[String]) -> Result<(), Problem> {
    let listed = match users.split_at_checked(LISTED) {
        _ if users.is_empty() => return Ok(()),
        Some((first, rest)) if !rest.is_empty() => {
            format!("{} and {} more", first.join(", "), rest.len())
        }
        _ => users.join(", "),
    };
    let detail = format!("{what} is in use by {listed}. Delete or change that first.");
    Err(Problem::new(Code::InUse, detail))
}

/// Whether `name` holds `part`, in any letter case. Every name holds none.
pub fn holds(name: &str, part: Option<&str>) -> bool {
    part.is_none_or(|part| text::fold(name).contains(&text::fold(part)))
}
