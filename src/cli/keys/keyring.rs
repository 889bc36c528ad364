//! The keys that are kept in the data directory: `senn.env`, and the workspaces that the CLI made.
//!
//! A key is saved after the server has issued it, and is shown only once. So a failure to save is
//! a warning, and the command goes on to print the key.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use reqwest::Url;
use senn_core::owner::WorkspaceWithKey;
use senn_core::{Secret, TokenId, WorkspaceId};
use serde::{Deserialize, Serialize};

use crate::cli::output::warn;
use crate::data_dir::{DataDir, Variables};

/// Stands for the URL of the directory's own server, whose port may change between starts.
const LOCAL: &str = "local";

type ByServer = BTreeMap<String, Vec<SavedWorkspace>>;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct SavedWorkspace {
    pub id: WorkspaceId,
    pub name: String,
    pub owner_key: Secret,
    pub token: Option<SavedToken>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct SavedToken {
    pub id: TokenId,
    pub secret: Secret,
}

impl SavedWorkspace {
    pub fn is_called(&self, name_or_id: &str) -> bool {
        self.name.to_lowercase() == name_or_id.trim().to_lowercase()
            || name_or_id.parse().is_ok_and(|id: WorkspaceId| id == self.id)
    }
}

/// The saved keys of one server.
pub struct Keyring {
    data_dir: DataDir,
    server: String,
}

impl Keyring {
    /// The keys of the server at `remote`, or else of the directory's own.
    pub fn new(data_dir: DataDir, remote: Option<&Url>) -> Self {
        Self { data_dir, server: remote.map_or(LOCAL, Url::as_str).into() }
    }

    pub fn workspaces(&self) -> Result<Vec<SavedWorkspace>> {
        Ok(self.read()?.remove(&self.server).unwrap_or_default())
    }

    /// Saves a workspace's key, and says whether that worked. An earlier workspace of that name
    /// must have been deleted, so it is forgotten.
    pub fn save(&self, WorkspaceWithKey { workspace, owner_key }: &WorkspaceWithKey) -> bool {
        self.change_workspaces(|all| {
            let token = all.iter().find(|saved| saved.id == workspace.id);
            let token = token.and_then(|saved| saved.token.clone());
            all.retain(|saved| !saved.is_called(&workspace.name));
            let (id, name, owner_key) = (workspace.id, workspace.name.clone(), owner_key.clone());
            all.push(SavedWorkspace { id, name, owner_key, token });
        })
    }

    /// Changes one workspace, if it is saved.
    pub fn change_workspace(&self, id: WorkspaceId, change: impl Fn(&mut SavedWorkspace)) {
        self.change_workspaces(|all| {
            all.iter_mut().filter(|saved| saved.id == id).for_each(&change);
        });
    }

    /// Changes the saved workspaces, and says whether that worked.
    pub fn change_workspaces(&self, change: impl Fn(&mut Vec<SavedWorkspace>)) -> bool {
        let change_this_server = |servers: &mut ByServer| {
            change(servers.entry(self.server.clone()).or_default());
            servers.retain(|_, workspaces| !workspaces.is_empty());
        };
        let write = |servers: &ByServer| {
            self.data_dir.write_private(&self.path(), &serde_json::to_string_pretty(servers)?)
        };
        self.change(|| self.read(), change_this_server, write)
    }

    /// Changes `senn.env`, if it is this server's.
    pub fn change_env_file(&self, change: impl Fn(&mut Variables)) {
        if self.server == LOCAL {
            let write = |variables: &Variables| self.data_dir.write_variables(variables);
            self.change(|| self.data_dir.read_variables(), change, write);
        }
    }

    fn change<Content: Clone + PartialEq>(
        &self,
        read: impl Fn() -> Result<Content>,
        change: impl Fn(&mut Content),
        write: impl Fn(&Content) -> Result<()>,
    ) -> bool {
        let changed = || -> Result<Option<Content>> {
            let before = read()?;
            let mut after = before.clone();
            change(&mut after);
            Ok((after != before).then_some(after))
        };
        let save = || -> Result<()> {
            // Taking the lock would create the directory, so it is not taken if nothing is to
            // change.
            if changed()?.is_none() {
                return Ok(());
            }
            let _lock = self.data_dir.lock()?;
            changed()?.map_or(Ok(()), |after| write(&after))
        };
        let report = |error: &_| warn(&format!("warning: The keys were not saved. {error:#}"));
        save().inspect_err(report).is_ok()
    }

    fn read(&self) -> Result<ByServer> {
        let path = self.path();
        let bytes = match std::fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(ByServer::new()),
            read => read.with_context(|| format!("Cannot read {}", path.display()))?,
        };
        // The parser's message could quote a secret.
        serde_json::from_slice(&bytes).map_err(|error| {
            anyhow!("{} is damaged at line {}. Mend or remove it.", path.display(), error.line())
        })
    }

    fn path(&self) -> PathBuf {
        self.data_dir.path().join("workspaces.json")
    }
}
