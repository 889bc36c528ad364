//! What a backup holds, as its user is told.

use senn_core::agent::Step;
use senn_core::owner::{CALENDAR_RESOURCE, Saved};
use senn_core::{Clock, TokenId};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::cli::output::text;

#[derive(Default, Serialize)]
pub struct Contents {
    documents: usize,
    collections: usize,
    reports: usize,
    gateway_entries: usize,
    tokens: usize,
    ledger_entries: usize,
    /// The documents that a restore charges for: all that have not failed.
    #[serde(skip)]
    pub priced_documents: u64,
    #[serde(skip)]
    pub active_tokens: Vec<ActiveToken>,
    /// The names of the calendars that were in use.
    #[serde(skip)]
    pub calendars: Vec<String>,
}

#[derive(Serialize)]
pub struct ActiveToken {
    pub id: TokenId,
    pub name: String,
}

impl Contents {
    /// An item that only a newer Senn knows goes uncounted.
    pub fn count(&mut self, item: &Value) {
        match Saved::deserialize(item) {
            Ok(Saved::Records { collections, .. }) => self.collections += collections.len(),
            Ok(Saved::Gateway { .. }) => self.gateway_entries += 1,
            Ok(Saved::Document { document, .. }) => {
                self.documents += 1;
                self.priced_documents += u64::from(document.processing_step != Step::Failed);
            }
            Ok(Saved::Report(_)) => self.reports += 1,
            Ok(Saved::LedgerEntry(_)) => self.ledger_entries += 1,
            Ok(Saved::Token { token, .. }) => {
                self.tokens += 1;
                match token.resource.as_deref() {
                    _ if !token.is_live(Clock::system().now()) => {}
                    None => self.active_tokens.push(ActiveToken { id: token.id, name: token.name }),
                    Some(CALENDAR_RESOURCE) => self.calendars.push(token.name),
                    // An app gets a new token when it connects again.
                    Some(_) => {}
                }
            }
            Ok(Saved::Change { .. }) | Err(_) => {}
        }
    }

    pub fn in_words(&self) -> String {
        let counts = [
            (self.documents, "document"),
            (self.collections, "collection"),
            (self.reports, "report"),
            (self.gateway_entries, "gateway setting"),
            (self.tokens, "token"),
            (self.ledger_entries, "ledger line"),
        ];
        counts.map(|(count, noun)| text::count(count as u64, noun)).join(", ")
    }
}
