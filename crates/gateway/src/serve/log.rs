//! A server's log.

use std::time::Duration;

use senn_api::mcp::Visitor;
use senn_core::gateway::Outcome;
use senn_core::{Code, TokenId};
use senn_store::gateway::CallRecord;

use super::open::OpenServer;

/// The result is not held up longer for the log's sake.
const LOGGING_TIME: Duration = Duration::from_secs(2);

impl OpenServer {
    pub(super) async fn log(
        &self,
        visitor: &Visitor,
        token: TokenId,
        tool: Option<String>,
        (outcome, refusal): (Outcome, Option<Code>),
    ) {
        let store = &self.gateway.store;
        let record = CallRecord {
            workspace: self.registry.workspace(),
            server: self.entry.id,
            id: store.new_id(),
            tool,
            token,
            outcome,
            refusal,
            duration_ms: store.now().since(visitor.arrival).as_millis() as u64,
            request_id: visitor.request_id.clone(),
        };
        // The call may have had an effect, so its result goes out whatever becomes of this.
        if !matches!(tokio::time::timeout(LOGGING_TIME, store.log_call(record)).await, Ok(Ok(()))) {
            tracing::error!(server = %self.entry.id, "a call is missing from the log");
        }
    }
}
