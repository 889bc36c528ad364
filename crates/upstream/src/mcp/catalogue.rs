//! Reading all that a server lists.

use std::collections::{BTreeMap, HashSet};

use senn_core::gateway::ListKind;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::McpServer;
use super::session::{Params, Request};
use super::sessions::Sessions;
use crate::MB;
use crate::deadline::Deadline;
use crate::failure::Fault;

/// Entries in one list, and pages too.
const MOST_ENTRIES: usize = 10_000;
/// Bytes in all the pages of the tools, and of each other list.
const TOOLS_BYTES: usize = 16 * MB;
const OTHER_BYTES: usize = MB;
const METHOD_NOT_FOUND: i64 = -32601;

/// What a server says of itself. Each entry of a list is as the server wrote it.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Catalogue {
    /// Its tools.
    pub tools: Vec<Box<RawValue>>,
    /// The other lists that it declares. One that could not be read has the reason.
    pub others: BTreeMap<ListKind, Result<Vec<Box<RawValue>>, String>>,
    /// What a model should know of it.
    pub instructions: String,
}

impl Catalogue {
    pub(super) async fn read(
        sessions: &Sessions,
        server: &McpServer,
        deadline: Deadline,
    ) -> Result<Self, Fault> {
        let greeting = sessions.greet(server, deadline).await?;
        let declares = |kind| {
            let capability = if kind == ListKind::Templates { ListKind::Resources } else { kind };
            greeting["capabilities"][capability.field()].is_object()
        };
        let instructions = greeting["instructions"].as_str().unwrap_or_default().into();
        let mut catalogue = Self { instructions, ..Self::default() };
        // A server that declares nothing at all may still have tools.
        if declares(ListKind::Tools) || !ListKind::OTHERS.into_iter().any(declares) {
            catalogue.tools = list(sessions, server, ListKind::Tools, deadline).await?;
        }
        for kind in ListKind::OTHERS.into_iter().filter(|kind| declares(*kind)) {
            let entries = match list(sessions, server, kind, deadline).await {
                // Many servers have resources and no templates.
                Err(fault) if fault.rejection.code == Some(METHOD_NOT_FOUND) => Ok(Vec::new()),
                entries => entries.map_err(|fault| fault.message),
            };
            catalogue.others.insert(kind, entries);
        }
        Ok(catalogue)
    }
}

async fn list(
    sessions: &Sessions,
    server: &McpServer,
    kind: ListKind,
    deadline: Deadline,
) -> Result<Vec<Box<RawValue>>, Fault> {
    let (what, fault) =
        (kind.field(), |what: String| Fault::before(format!("{} {what}.", server.who())));
    let most_bytes = if kind == ListKind::Tools { TOOLS_BYTES } else { OTHER_BYTES };
    let (mut entries, mut bytes) = (Vec::new(), 0);
    let (mut cursor, mut cursors_seen) = (None::<String>, HashSet::new());
    loop {
        let params = Params { cursor: cursor.as_deref(), ..Params::default() };
        let request = Request { params, most_bytes, ..Request::bare(kind.method()) };
        let result = sessions.ask(server, None, request, deadline).await?;
        bytes += result.get().len();
        if bytes > most_bytes {
            return Err(Fault::too_large(&server.who(), most_bytes));
        }
        let (listed, next) = page(&result, kind)
            .ok_or_else(|| fault(format!("sent something other than a list of {what}")))?;
        entries.extend(listed);
        if entries.len().max(cursors_seen.len()) > MOST_ENTRIES {
            return Err(fault(format!("lists more than {MOST_ENTRIES} {what} or pages")));
        }
        // Only a missing cursor ends the list. An empty one is passed on like any other.
        let Some(next) = next else { return Ok(entries) };
        if !cursors_seen.insert(next.clone()) {
            return Err(fault(format!("repeated a cursor, so its list of {what} would never end")));
        }
        cursor = Some(next);
    }
}

/// A page's entries, and its `nextCursor`.
fn page(result: &RawValue, kind: ListKind) -> Option<(Vec<Box<RawValue>>, Option<String>)> {
    let fields: BTreeMap<String, &RawValue> = serde_json::from_str(result.get()).ok()?;
    let next = fields.get("nextCursor").map_or("null", |next| next.get());
    Some((
        serde_json::from_str(fields.get(kind.field())?.get()).ok()?,
        serde_json::from_str(next).ok()?,
    ))
}
