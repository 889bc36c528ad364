//! The objects that servers refer to, and the job that writes a generation of tools.

use bytes::Bytes;
use senn_core::gateway::{Refresh, RefreshStatus};
use senn_core::{Guid, JobId, ObjectId, Problem, WorkspaceId};

use super::{Changes, NewObject, Registry, ServerEntry};
use crate::aws::Folder;
use crate::{Lease, ObjectKey, Result, Store, StoreError, Transaction};

impl ObjectKey {
    /// Where a generation of tools or an OpenAPI document is.
    pub fn of_tools(workspace: WorkspaceId, id: ObjectId) -> Self {
        Folder::Tools.key(workspace, id)
    }
}

impl Registry {
    /// The server that `job` is to refresh, unless it is gone or a later refresh has taken over.
    pub async fn server_awaiting(&self, server: Guid, job: JobId) -> Result<Option<ServerEntry>> {
        let awaits = |server: &ServerEntry| {
            let refresh = server.imported().and_then(|imported| imported.refresh.as_ref());
            refresh.is_some_and(|refresh| refresh.runtime_id == Some(job))
        };
        Ok(self.server_by_id(server).await?.filter(awaits))
    }
}

impl Store {
    /// Stores a generation of tools or an OpenAPI document.
    pub async fn put_tools(
        &self,
        workspace: WorkspaceId,
        id: ObjectId,
        bytes: Bytes,
    ) -> Result<NewObject> {
        let key = ObjectKey::of_tools(workspace, id);
        let reservation = self.reserve(key).await?;
        self.put_object(key, bytes).await.map(|()| NewObject { reservation })
    }

    /// Leaves a server without the tools whose object is lost, so that a refresh can read them anew.
    pub async fn forget_tools(&self, workspace: WorkspaceId, server: Guid) -> Result<(), Problem> {
        let plan = |registry: Registry| async move {
            let Some(mut server) = registry.server_by_id(server).await? else {
                return Ok((Changes::default(), ()));
            };
            server.imported_mut().and_then(|imported| imported.generation.take());
            Ok((Changes::putting(&server)?, ()))
        };
        self.amend(workspace, false, plan).await
    }

    pub(crate) async fn fail_refresh(
        &self,
        transaction: &mut Transaction,
        lease: &Lease,
        server: Guid,
        reason: &str,
    ) -> Result<()> {
        let (registry, job) = (self.registry(lease.workspace()).await?, lease.job());
        let Some(mut server) = registry.server_awaiting(server, job).await? else { return Ok(()) };
        if let Some(imported) = server.imported_mut() {
            let failed = Refresh::new(RefreshStatus::Failed, Some(job), self.now());
            imported.refresh = Some(Refresh { error: Some(reason.into()), ..failed });
        }
        // A server at its size limit must still get its failure. DynamoDB's own limit leaves room for that.
        let mut changes = Changes::default();
        changes.put_unchecked(&server).map_err(|error| StoreError::Broken(error.to_string()))?;
        registry.apply(transaction, changes)
    }
}
