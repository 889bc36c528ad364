//! `tools/list`, and the lists of prompts and resources.

use senn_api::mcp::ListPage;
use senn_core::gateway::ListKind;
use senn_core::{Problem, limits};

use super::{Visit, search};
use crate::offers::Offer;

/// A cursor is this and the last name of the page before, so it outlasts a change to the list.
const AFTER: &str = "after:";

impl Visit {
    /// Pages are as long as a reply allows, since some clients read only the first.
    pub(super) async fn page(
        &self,
        kind: ListKind,
        cursor: Option<String>,
    ) -> Result<ListPage, Problem> {
        let after = match cursor.as_deref().map(|cursor| cursor.strip_prefix(AFTER)) {
            None => "",
            Some(Some(name)) => name,
            Some(None) => return Err(Problem::invalid("The cursor is not from this list.")),
        };
        let is_searched = self.server.entry.tool_search && kind == ListKind::Tools;
        let offers = match is_searched {
            true => search::offers().into(),
            false => self.server.offers().await?,
        };
        let is_listed =
            |offer: &&Offer| offer.name.as_str() > after && (is_searched || self.may_see(offer));

        // A change to the server holds at once, so no client may keep the list.
        let mut page = ListPage { entries: Vec::new(), next_cursor: None, life_millis: 0 };
        let (mut bytes, mut last) = (0, after);
        for offer in offers.list(kind).unwrap_or_default().iter().filter(is_listed) {
            bytes += offer.definition.get().len();
            if bytes > limits::PAGE_BYTES && !page.entries.is_empty() {
                page.next_cursor = Some(format!("{AFTER}{last}"));
                break;
            }
            page.entries.push(offer.definition.clone());
            last = &offer.name;
        }
        Ok(page)
    }

    pub(super) fn may_see(&self, offer: &Offer) -> bool {
        self.server.patterns.keep(offer)
            && offer.access.is_none_or(|access| self.visitor.principal.may(access))
    }
}
