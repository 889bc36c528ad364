//! Refreshes commands and coded servers, whose first start may take longer than a request.

use std::time::Duration;

use aws_lambda_events::sqs::{SqsBatchResponse, SqsEvent};
use futures_util::FutureExt;
use senn_core::{Code, Guid, Problem};
use senn_store::gateway::{Changes, Registry};
use senn_store::{JobError, JobResult, Lease, Task};

use super::Renewal;
use crate::Gateway;

/// Time for `npx` or `uvx` to fetch a package.
const READING_TIME: Duration = Duration::from_secs(120);
/// These are no fault of the server that is read, so they do not fail its refresh.
const RETRIED: [Code; 3] = [Code::Internal, Code::Unavailable, Code::DiskFull];

impl Gateway {
    /// Works on one batch of the refresh queue, and reports the messages that must come again.
    pub async fn work(&self, event: SqsEvent) -> SqsBatchResponse {
        let attempt = |lease| async move { self.attempt(&lease).await.map(|()| None) }.boxed();
        self.store.work_on(event, attempt).boxed().await
    }

    async fn attempt(&self, lease: &Lease) -> JobResult<()> {
        let Task::Refresh { server } = lease.task() else {
            return Err(JobError::Work("the job is for another worker".into()));
        };
        match self.refresh_for(lease, server).await {
            Ok(()) => Ok(()),
            Err(problem) if RETRIED.contains(&problem.code) => Err(problem.into()),
            Err(problem) => Ok(self.store.fail(lease, &problem.detail).await?),
        }
    }

    async fn refresh_for(&self, lease: &Lease, id: Guid) -> Result<(), Problem> {
        let registry = self.store.registry(lease.workspace()).await?;
        let mut renewal = None;
        if let Some(server) = registry.server_awaiting(id, lease.job()).await?
            && let Some(imported) = server.imported()
        {
            let source = (imported.source.clone(), true);
            let found = self.read_mcp_server(&registry, (server.folder, id), source, READING_TIME);
            let (before, found) = ((id, Some(imported)), found.await?);
            let renewal =
                renewal.insert(self.finish_renewal(&registry, before, found, false).await?);
            renewal.refresh.runtime_id = Some(lease.job());
        }
        let plan = |registry| switch(registry, lease, id, renewal.as_ref());
        self.store.amend(lease.workspace(), false, plan).await
    }
}

/// Ends the job, with its tools in place unless the server has moved on meanwhile.
async fn switch(
    registry: Registry,
    lease: &Lease,
    id: Guid,
    renewal: Option<&Renewal>,
) -> Result<(Changes, ()), Problem> {
    let mut changes = Changes::default();
    changes.finish(lease);
    if let Some(renewal) = renewal
        && let Some(mut server) = registry.server_awaiting(id, lease.job()).await?
        && let Some(imported) = server.imported_mut()
    {
        renewal.install(id, imported, &mut changes);
        changes.put(&server)?;
    }
    Ok((changes, ()))
}
