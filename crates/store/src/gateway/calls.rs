//! What calls leave behind: a line in their server's log, and perhaps a handle.

use futures_util::stream::BoxStream;
use futures_util::{StreamExt, TryStreamExt};
use senn_core::gateway::Outcome;
use senn_core::{Code, Guid, RunId, Stamp, Time, TokenId, WorkspaceId, limits};
use serde::{Deserialize, Serialize};

use crate::aws::Item;
use crate::key::{Key, Kind};
use crate::{Result, Store};

/// A call, without its arguments or its result.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CallRecord {
    /// Its workspace.
    pub workspace: WorkspaceId,
    /// Its server.
    pub server: Guid,
    /// Made when it ended.
    pub id: Stamp,
    /// Its tool, if the server has it: any other name is the caller's own text.
    pub tool: Option<String>,
    /// Who called.
    pub token: TokenId,
    /// How it ended.
    pub outcome: Outcome,
    /// The code with which the whole request was refused.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub refusal: Option<Code>,
    /// How long it took.
    pub duration_ms: u64,
    /// Its request.
    pub request_id: String,
}

impl Item for CallRecord {
    fn key(&self) -> Key {
        Kind::Call.key(self.workspace, format_args!("{}/{}", self.server, self.id))
    }

    fn expires_at(&self) -> Option<Time> {
        Some(self.id.made_at() + limits::CALL_LIFE)
    }
}

/// The execution of a state machine that outlasted its call.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Run {
    /// Its workspace.
    pub workspace: WorkspaceId,
    /// Its handle.
    pub id: RunId,
    /// The one token that may poll it.
    pub token: TokenId,
    /// The one server that it may be polled on.
    pub server: Guid,
    /// The state machine's ARN.
    pub state_machine: String,
    /// The execution's ARN.
    pub execution: String,
}

impl Item for Run {
    fn key(&self) -> Key {
        Kind::Call.key(self.workspace, self.id)
    }

    fn expires_at(&self) -> Option<Time> {
        Some(self.id.made_at() + limits::CALL_LIFE)
    }
}

impl Store {
    /// Adds a call to its server's log.
    pub async fn log_call(&self, call: CallRecord) -> Result<()> {
        self.write(None, call).await.map(drop)
    }

    /// A server's calls before the call `before`, newest first.
    pub fn calls(
        &self,
        workspace: WorkspaceId,
        server: Guid,
        before: Option<Stamp>,
        expected: i32,
    ) -> BoxStream<'static, Result<CallRecord>> {
        let now = self.now();
        let last = before.map_or("~".into(), |id| id.to_string());
        let bounds = [format!("{server}/"), format!("{server}/{last}")];
        let calls = self.backwards::<CallRecord>(Kind::Call.partition(workspace), bounds, expected);
        calls
            .try_filter(move |call| std::future::ready(Some(call.id) != before))
            .try_take_while(move |call| std::future::ready(Ok(call.expires_at() > Some(now))))
            .boxed()
    }

    /// Keeps a handle.
    pub async fn keep_run(&self, run: Run) -> Result<()> {
        self.write(None, run).await.map(drop)
    }

    /// The run with this handle, unless it has expired.
    pub async fn run(&self, workspace: WorkspaceId, id: RunId) -> Result<Option<Run>> {
        let run = self.get::<Run>(&Kind::Call.key(workspace, id)).await?;
        Ok(run.map(|run| run.value).filter(|run| run.expires_at() > Some(self.now())))
    }
}
