//! `refresh-tools`, and waiting for a refresh that a worker does.

use senn_core::gateway::{REFRESH_TOOLS, RefreshStatus, Server};
use senn_core::limits;

use super::{Named, shown};
use crate::cli::client::Client;
use crate::cli::commands::agenthub::flags::{Change, FolderFlags};
use crate::cli::failure::{Failure, Result};
use crate::cli::output::{Report, spinner};

#[derive(clap::Args)]
pub struct RefreshTools {
    #[command(flatten)]
    server: Named,
    #[command(flatten)]
    wait: Wait,
    #[command(flatten)]
    change: Change,
}

#[derive(Clone, Copy, clap::Args)]
pub struct Wait {
    /// command and coded: wait until the tools are read, and fail if they cannot be
    #[arg(long)]
    wait: bool,
}

impl RefreshTools {
    pub async fn run(self, client: &Client) -> Result<Report> {
        let Self { server, wait, change } = self;
        let mut refresh = client.call(&REFRESH_TOOLS, &server.action(change)).await?;
        let mut failure = None;
        if wait.is_needed(Some(refresh.status), change) {
            let settled = await_refresh(client, &server).await?;
            failure = failure_of(&settled);
            refresh = settled.refresh.unwrap_or(refresh);
        }
        let verb = match refresh.status {
            RefreshStatus::Started => ("Started to refresh", "start to refresh"),
            RefreshStatus::Refreshed => ("Refreshed", "refresh"),
            RefreshStatus::Failed | RefreshStatus::Unconnected => {
                ("Tried to refresh", "try to refresh")
            }
        };
        let lines = [format!("the server {}.", server.slug), shown::outcome(&refresh)];
        let what = [lines.into(), shown::differences(&refresh)].concat().join("\n");
        Wait::conclude(change.report("McpToolsRefresh", &refresh, verb, what)?, failure)
    }
}

impl Wait {
    /// The server once its refresh has ended, if that is to be waited for, and how that failed.
    pub async fn settle(
        self,
        client: &Client,
        folder: &FolderFlags,
        server: Server,
        change: Change,
    ) -> Result<(Server, Option<Failure>)> {
        if !self.is_needed(status(&server), change) {
            return Ok((server, None));
        }
        let named = Named { slug: server.slug, folder: folder.clone() };
        let settled = await_refresh(client, &named).await?;
        let failure = failure_of(&settled);
        Ok((settled, failure))
    }

    pub fn conclude(report: Report, failure: Option<Failure>) -> Result<Report> {
        match failure {
            Some(failure) => Err(failure.after(report)),
            None => Ok(report),
        }
    }

    fn is_needed(self, status: Option<RefreshStatus>, change: Change) -> bool {
        self.wait && !change.dry_run && status == Some(RefreshStatus::Started)
    }
}

async fn await_refresh(client: &Client, named: &Named) -> Result<Server> {
    let _spinner = spinner(format!("{}: reading its tools", named.slug));
    loop {
        let server = named.read(client, Some(limits::WAIT_SECONDS)).await.map_err(|failure| {
            failure.instructing("The refresh has started. `mcp get` shows how it ends.")
        })?;
        if status(&server) != Some(RefreshStatus::Started) {
            return Ok(server);
        }
    }
}

fn status(server: &Server) -> Option<RefreshStatus> {
    server.refresh.as_ref().map(|refresh| refresh.status)
}

fn failure_of(server: &Server) -> Option<Failure> {
    let error = server.refresh.as_ref()?.error.as_ref()?;
    Some(Failure::new("refresh_failed", error).instructing(
        "The server exists, with the tools that it had. Put it right with `mcp update`, or try \
         again with `mcp refresh-tools`.",
    ))
}
