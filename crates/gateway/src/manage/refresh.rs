//! `refresh-tools`, and switching a server to tools that were read outside its change.

use std::sync::Arc;
use std::time::Duration;

use senn_api::Call;
use senn_core::gateway::{Refresh, RefreshStatus, ServerAction, ServerFields};
use senn_core::{Code, Problem};
use senn_store::gateway::{Changes, Registry, ServerEntry, ToolSource, Tools};

use super::lookup::{Located, wrong_type};
use super::sources::Subject;
use super::{assets, selection};
use crate::Gateway;
use crate::import::Renewal;

pub async fn refresh(
    gateway: Arc<Gateway>,
    call: Call,
    input: ServerAction,
) -> Result<Refresh, Problem> {
    let (call, input) = (&call, &input);
    let before = Located::read(call, &input.folder, &input.slug).await?;
    let source = match &before.server.tools {
        Tools::Imported(imported) => &imported.source,
        Tools::Bound { .. } | Tools::Bundle(_) => {
            return Err(wrong_type("platform, remote, swagger, command or coded", &before.server));
        }
        // Its tools are the running code's, and so always current.
        Tools::Platform { service, selection } => {
            let tool_count = Some(selection::names(*service, selection.as_ref()).len() as u64);
            let refresh = Refresh::new(RefreshStatus::Refreshed, None, call.store.now());
            return Ok(Refresh { tool_count, ..refresh });
        }
    };

    let renewal = match renew(&gateway, &before, &ServerFields::default(), input.dry_run).await {
        Err(problem) if problem.code == Code::UpstreamFailed => {
            note_failure(call, input, &problem).await?;
            let detail = format!("{} The server keeps the tools that it had.", problem.detail);
            return Err(Problem { detail, ..problem });
        }
        renewal => &renewal?,
    };
    let plan = |registry| async move {
        let Located { registry, mut server, .. } =
            Located::within(registry, &input.folder, &input.slug).await?;
        let mut changes = Changes::default();
        switch(&registry, &mut server, Some(source), Some(renewal), &mut changes).await?;
        Ok((changes, renewal.refresh.clone()))
    };
    call.store.amend(call.workspace(), input.dry_run, plan).await
}

/// Reads a server's tools, from the source that `fields` make of its own.
pub async fn renew(
    gateway: &Gateway,
    Located { registry, server, .. }: &Located,
    fields: &ServerFields,
    dry_run: bool,
) -> Result<Renewal, Problem> {
    let (folder, id, server_type) = (server.folder, server.id, server.server_type());
    let subject = Subject { registry, folder, id, server_type, before: server.imported() };
    subject.renew(gateway, fields, dry_run).await
}

/// Writes `server`, with `renewal` if there is one. That was worked out from the source `basis`.
pub async fn switch(
    registry: &Registry,
    server: &mut ServerEntry,
    basis: Option<&ToolSource>,
    renewal: Option<&Renewal>,
    changes: &mut Changes,
) -> Result<(), Problem> {
    let (id, folder) = (server.id, server.folder);
    if let Some(renewal) = renewal {
        let Some(imported) = server.imported_mut().filter(|it| Some(&it.source) == basis) else {
            let detail = "The server was changed while its tools were read. Run this again.";
            return Err(Problem::new(Code::InProgress, detail).retry_after(Duration::from_secs(1)));
        };
        assets::require_present(registry, folder, renewal.source.hidden()).await?;
        renewal.install(id, imported, changes);
    }
    changes.put(&*server)
}

async fn note_failure(call: &Call, input: &ServerAction, problem: &Problem) -> Result<(), Problem> {
    let plan = |registry| async move {
        let mut server = Located::within(registry, &input.folder, &input.slug).await?.server;
        if let Some(imported) = server.imported_mut() {
            let failed = Refresh::new(RefreshStatus::Failed, None, call.store.now());
            imported.refresh = Some(Refresh { error: Some(problem.detail.clone()), ..failed });
        }
        Ok((Changes::putting(&server)?, ()))
    };
    call.store.amend(call.workspace(), input.dry_run, plan).await
}
