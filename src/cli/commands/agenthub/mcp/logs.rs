use senn_core::gateway::{CallQuery, LIST_CALLS, LoggedCall};
use senn_core::limits;
use serde_json::json;

use super::Named;
use crate::cli::client::Client;
use crate::cli::failure::Result;
use crate::cli::output::{Report, text};

#[derive(clap::Args)]
pub struct Logs {
    #[command(flatten)]
    server: Named,
    /// The most calls to print
    #[arg(long, value_name = "N", default_value_t = limits::PAGE_ITEMS)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    limit: u64,
}

impl Logs {
    pub async fn run(self, client: &Client) -> Result<Report> {
        let Named { slug, folder } = self.server;
        let mut query = CallQuery { folder: folder.named(), slug, limit: None, cursor: None };
        let mut calls = Vec::new();
        loop {
            query.limit = Some((self.limit - calls.len() as u64).min(limits::MOST_PAGE_ITEMS));
            let page = client.call(&LIST_CALLS, &query).await?;
            calls.extend(page.items);
            query.cursor = page.next_cursor;
            if query.cursor.is_none() || calls.len() as u64 >= self.limit {
                break;
            }
        }
        let mut text = table(&calls);
        if query.cursor.is_some() {
            text.push_str("\n\nThere are older calls. Pass a higher --limit.");
        }
        // Calls that were not read are not counted.
        let total = query.cursor.is_none().then_some(calls.len());
        let data = json!({"items": calls, "total": total, "count": calls.len()});
        Report::new("McpCallList", &data, text)
    }
}

fn table(calls: &[LoggedCall]) -> String {
    let rows = calls.iter().map(|call| {
        let (time, tool) = (call.time.to_string(), text::or_dash(call.tool.as_ref()));
        let outcome = call.refusal.map_or_else(|| text::json(&call.outcome), |it| it.to_string());
        let duration = call.duration_ms.to_string();
        [time, tool, outcome, duration, call.token.to_string(), call.request_id.clone()]
    });
    text::table(["TIME", "TOOL", "OUTCOME", "MS", "TOKEN", "REQUEST"], rows)
}
