use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use senn_core::{Digest, ListQuery, Problem, WorkspaceId};
use serde_json::json;

use crate::Call;

const SEAL_CHARS: usize = 16;

/// Makes and reads the cursors of one query in one workspace.
///
/// The seal catches mistakes and needs no key: a position only ever applies to the caller's own list.
pub struct Cursors {
    query: Digest,
}

impl Cursors {
    /// The cursors of this call's list.
    pub fn new(call: &Call, query: &ListQuery) -> Self {
        Self::of(call.workspace(), call.row.name, query)
    }

    /// Those of `query` to the list that `operation` gives.
    pub fn of(workspace: WorkspaceId, operation: &str, query: &ListQuery) -> Self {
        Self { query: Digest::of_json(&json!([workspace, operation, query.q, query.filters])) }
    }

    /// The cursor that goes on after `position`.
    pub fn write(&self, position: &str) -> String {
        BASE64_URL_SAFE_NO_PAD.encode(format!("{}{position}", self.seal(position)))
    }

    /// The position in a cursor.
    pub fn read(&self, cursor: &str) -> Result<String, Problem> {
        let bytes = BASE64_URL_SAFE_NO_PAD.decode(cursor).unwrap_or_default();
        match str::from_utf8(&bytes).ok().and_then(|text| text.split_at_checked(SEAL_CHARS)) {
            Some((seal, position)) if seal == self.seal(position) => Ok(position.into()),
            _ => Err(Problem::invalid(
                "cursor is not from this list. Pass next_cursor unchanged, with the same filters.",
            )),
        }
    }

    fn seal(&self, position: &str) -> String {
        let mut seal = Digest::of(format!("{}{position}", self.query)).to_string();
        seal.truncate(SEAL_CHARS);
        seal
    }
}
