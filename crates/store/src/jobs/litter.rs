//! Finds unreferenced objects without ever listing the bucket.
//!
//! An object is noted as litter before it is put, and the transaction that first refers to it
//! removes the note. The transaction that drops the last reference writes a new one.

use std::time::Duration;

use bytes::Bytes;
use senn_core::{ObjectId, Time, WorkspaceId};
use serde::{Deserialize, Serialize};

use crate::aws::{Folder, Item};
use crate::key::{DUE_SHARDS, Due, Key, Kind};
use crate::{ObjectKey, Result, Store, Transaction};

/// Longer than any request or lease, so nobody is still reading or about to refer to the object.
const GRACE: Duration = Duration::from_secs(60 * 60);

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Remains {
    Objects(Vec<(Folder, ObjectId)>),
    Workspace,
    /// The workspace, and then its other notes of litter, some of which are not due for a month.
    WorkspaceAndLitter,
}

#[derive(Serialize, Deserialize)]
struct Litter {
    workspace: WorkspaceId,
    id: ObjectId,
    remains: Remains,
    due_at: Time,
}

impl Item for Litter {
    fn key(&self) -> Key {
        Kind::Litter.key(self.workspace, self.id)
    }

    fn due(&self) -> Option<Due> {
        Some(Due { shard: self.id.shard(DUE_SHARDS), at: self.due_at })
    }
}

/// Objects that the sweeper will erase, unless they are kept in time.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Reservation {
    workspace: WorkspaceId,
    id: ObjectId,
}

impl Reservation {
    pub fn keep(self, transaction: &mut Transaction) -> Result<()> {
        transaction.remove_present(&Kind::Litter.key(self.workspace, self.id))
    }
}

impl Store {
    /// Notes objects as litter, in a transaction that does more.
    pub(crate) fn discard(
        &self,
        transaction: &mut Transaction,
        workspace: WorkspaceId,
        objects: &[ObjectKey],
    ) -> Result<Reservation> {
        let litter = self.litter_of(workspace, objects);
        transaction.create(&litter)?;
        Ok(Reservation { workspace, id: litter.id })
    }

    /// The same for objects that nobody needs time to finish reading: the next sweep erases them.
    pub(crate) fn discard_now(
        &self,
        transaction: &mut Transaction,
        workspace: WorkspaceId,
        objects: &[ObjectKey],
    ) -> Result<()> {
        transaction.create(&Litter { due_at: self.now(), ..self.litter_of(workspace, objects) })
    }

    /// The same for an object that is needed for a while yet.
    pub(crate) fn discard_after(
        &self,
        transaction: &mut Transaction,
        object: ObjectKey,
        needed_for: Duration,
    ) -> Result<()> {
        let litter = self.litter_of(object.workspace, &[object]);
        transaction.create(&Litter { due_at: litter.due_at + needed_for, ..litter })
    }

    /// Notes an object that is about to be put.
    pub(crate) async fn reserve(&self, object: ObjectKey) -> Result<Reservation> {
        self.reserve_all(object.workspace, &[object]).await
    }

    /// The same for several, which are kept together.
    pub(crate) async fn reserve_all(
        &self,
        workspace: WorkspaceId,
        objects: &[ObjectKey],
    ) -> Result<Reservation> {
        // A plain put that landed late would bring the note back after the object was kept.
        let mut transaction = self.transaction();
        let reservation = self.discard(&mut transaction, workspace, objects)?;
        self.commit_once(&transaction).await.map(|()| reservation)
    }

    /// Puts an object that is needed for a while but never kept.
    pub(crate) async fn put_for_a_while(
        &self,
        object: ObjectKey,
        bytes: Bytes,
        needed_for: Duration,
    ) -> Result<()> {
        let litter = self.litter_of(object.workspace, &[object]);
        self.write(None, Litter { due_at: litter.due_at + needed_for, ..litter }).await?;
        self.put_object(object, bytes).await
    }

    /// Erases at the next sweep, and again later for whatever requests under way still wrote.
    pub(crate) fn discard_workspace(
        &self,
        transaction: &mut Transaction,
        workspace: WorkspaceId,
    ) -> Result<()> {
        for (remains, due_at) in
            [(Remains::Workspace, self.now()), (Remains::WorkspaceAndLitter, self.now() + GRACE)]
        {
            transaction.create(&Litter { workspace, id: self.new_id(), remains, due_at })?;
        }
        Ok(())
    }

    pub(super) async fn clear_litter(&self, key: Key) -> Result<()> {
        let Some(litter) = self.get::<Litter>(&key).await? else { return Ok(()) };
        let workspace = litter.workspace;
        match &litter.remains {
            Remains::Objects(objects) => {
                let keys =
                    objects.iter().map(|(folder, id)| folder.key(workspace, *id).to_string());
                self.delete_objects(&keys.collect::<Vec<_>>()).await?;
            }
            Remains::Workspace => self.erase_workspace(workspace).await?,
            Remains::WorkspaceAndLitter => {
                self.erase_workspace(workspace).await?;
                self.erase_partition(Kind::Litter.partition(workspace)).await?;
            }
        }
        self.take::<Litter>(&key, None).await.map(drop)
    }

    async fn erase_workspace(&self, workspace: WorkspaceId) -> Result<()> {
        for kind in Kind::OF_WORKSPACE {
            self.erase_partition(kind.partition(workspace)).await?;
        }
        for folder in Folder::all() {
            self.erase_folder(folder, workspace).await?;
        }
        self.erase_inbox(workspace).await
    }

    fn litter_of(&self, workspace: WorkspaceId, objects: &[ObjectKey]) -> Litter {
        let remains = Remains::Objects(objects.iter().map(|key| (key.folder, key.id)).collect());
        Litter { workspace, id: self.new_id(), remains, due_at: self.now() + GRACE }
    }
}
