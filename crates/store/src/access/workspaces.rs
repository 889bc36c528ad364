use futures_util::stream::BoxStream;
use futures_util::{StreamExt, TryStreamExt};
use senn_core::owner::{Workspace, WorkspaceWithKey};
use senn_core::{Digest, Secret, SecretKind, WorkspaceId};
use serde::{Deserialize, Serialize};

use super::credentials::{Credential, Principal};
use crate::aws::{Item, Stored};
use crate::backoff::until_fresh;
use crate::key::{Key, Kind, ONLY};
use crate::{Result, Store, StoreError};

#[derive(Serialize, Deserialize)]
pub(crate) struct WorkspaceRecord {
    pub(super) workspace: Workspace,
    /// None once its deletion has begun.
    pub(super) owner_key: Option<Digest>,
}

impl Item for WorkspaceRecord {
    fn key(&self) -> Key {
        Kind::Workspace.key(self.workspace.id, ONLY)
    }
}

#[derive(Serialize, Deserialize)]
struct DirectoryEntry {
    workspace: Workspace,
}

impl Item for DirectoryEntry {
    fn key(&self) -> Key {
        Key::directory(&self.workspace.name)
    }
}

impl Store {
    /// Creates a workspace with its owner key, unless the name is taken.
    pub async fn create_workspace(
        &self,
        name: &str,
        demo: bool,
    ) -> Result<Option<WorkspaceWithKey>> {
        let workspace =
            Workspace { id: self.new_id(), name: name.into(), demo, created_at: self.now() };
        let owner_key = Secret::generate(SecretKind::OwnerKey);
        let mut transaction = self.transaction();
        transaction.create(&DirectoryEntry { workspace: workspace.clone() })?;
        let record = WorkspaceRecord { workspace, owner_key: Some(owner_key.digest()) };
        transaction.create(&record)?;
        transaction.create(&self.owner_credential(&owner_key, record.workspace.id))?;
        match self.commit(&transaction).await {
            Err(StoreError::Stale(Kind::Directory)) => Ok(None),
            outcome => {
                outcome.map(|()| Some(WorkspaceWithKey { workspace: record.workspace, owner_key }))
            }
        }
    }

    /// The workspaces whose name comes after `after`, whatever its case.
    pub fn workspaces(
        &self,
        after: Option<&str>,
        expected: Option<i32>,
    ) -> BoxStream<'static, Result<Workspace>> {
        let after = after.map(|name| Key::directory(name).sort);
        let entries = self.partition(Kind::Directory.partition(ONLY), after, expected);
        entries.map_ok(|entry: DirectoryEntry| entry.workspace).boxed()
    }

    /// The listed workspace with this id or this name.
    pub async fn find_workspace(&self, id_or_name: &str) -> Result<Option<Workspace>> {
        let entry = match id_or_name.parse() {
            // A deleted workspace keeps its record until the sweeper comes.
            Ok(id) => match self.workspace_record(id).await? {
                Some(record) => self.entry_of(&record.workspace).await?,
                None => None,
            },
            Err(_) => self.get(&Key::directory(id_or_name)).await?,
        };
        Ok(entry.map(|entry| entry.value.workspace))
    }

    /// Whether a workspace's farm is the invented one.
    pub async fn is_demo(&self, id: WorkspaceId) -> Result<bool> {
        Ok(self.workspace_record(id).await?.is_some_and(|record| record.workspace.demo))
    }

    /// Replaces a workspace's owner key with a new one.
    pub async fn rotate_owner_key(&self, id: WorkspaceId) -> Result<Option<WorkspaceWithKey>> {
        let owner_key = Secret::generate(SecretKind::OwnerKey);
        let workspace = self.switch_owner_key(id, Some(&owner_key)).await?;
        Ok(workspace.map(|workspace| WorkspaceWithKey { workspace, owner_key }))
    }

    /// Revokes all of a workspace's credentials, and leaves its data to the sweeper. It stays listed
    /// until then, so a deletion that broke off can be repeated. Says whether it was still listed.
    pub async fn delete_workspace(&self, workspace: &Workspace) -> Result<bool> {
        self.switch_owner_key(workspace.id, None).await?;
        let mut tokens = self.tokens(workspace.id, None, None);
        while let Some(token) = tokens.try_next().await? {
            if token.revoked_at.is_none() {
                self.revoke_token(workspace.id, token.id).await?;
            }
        }
        until_fresh(|| async {
            let Some(entry) = self.entry_of(workspace).await? else { return Ok(false) };
            let mut transaction = self.transaction();
            transaction.remove(&entry)?;
            self.discard_workspace(&mut transaction, workspace.id)?;
            self.commit(&transaction).await.map(|()| true)
        })
        .await
    }

    /// Finishes the deletions that broke off.
    pub async fn resume_deletions(&self) -> Result<()> {
        let mut workspaces = self.workspaces(None, None);
        while let Some(workspace) = workspaces.try_next().await? {
            if self.open_workspace(workspace.id).await?.is_none() {
                self.delete_workspace(&workspace).await?;
            }
        }
        Ok(())
    }

    /// Whether a workspace exists, and its deletion has not begun.
    pub async fn is_open(&self, id: WorkspaceId) -> Result<bool> {
        Ok(self.open_workspace(id).await?.is_some())
    }

    /// A workspace whose deletion has not begun.
    pub(crate) async fn open_workspace(
        &self,
        id: WorkspaceId,
    ) -> Result<Option<Stored<WorkspaceRecord>>> {
        Ok(self.workspace_record(id).await?.filter(|record| record.owner_key.is_some()))
    }

    /// None once it is deleted, even if another has taken its name.
    async fn entry_of(&self, workspace: &Workspace) -> Result<Option<Stored<DirectoryEntry>>> {
        let entry = self.get::<DirectoryEntry>(&Key::directory(&workspace.name)).await?;
        Ok(entry.filter(|entry| entry.workspace.id == workspace.id))
    }

    async fn workspace_record(&self, id: WorkspaceId) -> Result<Option<Stored<WorkspaceRecord>>> {
        self.get(&Kind::Workspace.key(id, ONLY)).await
    }

    async fn switch_owner_key(
        &self,
        id: WorkspaceId,
        key: Option<&Secret>,
    ) -> Result<Option<Workspace>> {
        until_fresh(|| async {
            let Some(read) = self.open_workspace(id).await? else { return Ok(None) };
            let (workspace, owner_key) = (read.workspace.clone(), key.map(Secret::digest));
            let mut transaction = self.transaction();
            transaction.write(Some(&read), &WorkspaceRecord { workspace, owner_key })?;
            if let Some(before) = read.owner_key {
                transaction.remove_if_any(&Key::credential(before))?;
            }
            if let Some(key) = key {
                transaction.create(&self.owner_credential(key, id))?;
            }
            self.commit(&transaction).await?;
            Ok(Some(read.value.workspace))
        })
        .await
    }

    fn owner_credential(&self, key: &Secret, workspace: WorkspaceId) -> Credential {
        Credential::for_key(key, Principal::Owner { workspace }, self.now())
    }
}
