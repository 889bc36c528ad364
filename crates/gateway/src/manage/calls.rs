use futures_util::{StreamExt, TryStreamExt};
use senn_api::Call;
use senn_core::gateway::{CallQuery, LoggedCall};
use senn_core::{Page, Problem, limits};
use senn_store::gateway::CallRecord;

use super::lookup::Located;

pub async fn list(call: Call, query: CallQuery) -> Result<Page<LoggedCall>, Problem> {
    let limit = query.limit.unwrap_or(limits::PAGE_ITEMS);
    let limit = Problem::unless_within("limit", limit, 1..=limits::MOST_PAGE_ITEMS)? as usize;
    let before = query.cursor.as_deref().map(str::parse).transpose();
    let before = before.map_err(|_| Problem::invalid("cursor is not from this list."))?;
    let server = Located::read(&call, &query.folder, &query.slug).await?.server;

    // The store also reads the call that the cursor names, and one more shows that there are more.
    let calls = call.store.calls(call.workspace(), server.id, before, limit as i32 + 2);
    let mut calls: Vec<_> = calls.take(limit + 1).try_collect().await?;
    let has_more = calls.len() > limit;
    calls.truncate(limit);
    let next_cursor = calls.last().filter(|_| has_more).map(|last| last.id.to_string());
    let shown =
        |CallRecord { id, tool, token, outcome, refusal, duration_ms, request_id, .. }| {
            let (time, server) = (id.made_at(), server.slug.clone());
            LoggedCall { time, server, tool, token, outcome, refusal, duration_ms, request_id }
        };
    Ok(Page { items: calls.into_iter().map(shown).collect(), next_cursor })
}
