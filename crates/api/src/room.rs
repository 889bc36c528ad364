//! How much one reply holds.

use senn_core::limits;
use serde_json::Value;

/// What a result keeps for its cursor and for MCP's own fields.
const FRAME_BYTES: usize = 4_000;

/// The room that a reply has, by the way that it takes.
#[derive(Clone, Copy)]
pub enum Room {
    /// A program reads it.
    Rest,
    /// A model reads it, and it is sent both as JSON and as that JSON's text.
    ToolResult,
}

impl Room {
    /// The bytes that items or text may take.
    pub fn bytes(self) -> usize {
        match self {
            Self::Rest => limits::PAGE_BYTES,
            Self::ToolResult => limits::TOOL_RESULT_BYTES - FRAME_BYTES,
        }
    }

    /// The bytes that a JSON text takes.
    pub fn cost(self, json: &str) -> usize {
        match self {
            Self::Rest => json.len(),
            Self::ToolResult => json.len() + Value::from(json).to_string().len(),
        }
    }

    /// Shortens `text` until it fits beside the JSON text `other`. Some of it always stays.
    pub fn fit_text(self, text: &mut String, other: &str) {
        let left = self.bytes().saturating_sub(self.cost(other)).max(FRAME_BYTES);
        loop {
            let cost = self.cost(&Value::from(text.as_str()).to_string());
            if cost <= left {
                return;
            }
            text.truncate(text.floor_char_boundary(text.len() * left / cost));
        }
    }
}
