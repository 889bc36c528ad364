//! The agenda, as a calendar's feed.

mod ical;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use jiff::ToSpan;
use senn_answer::Library;
use senn_api::Api;
use senn_core::agent::{AgendaEntry, ReadAgenda, Source, Supplier};
use senn_core::{Problem, WorkspaceId};
use senn_store::{Principal, Store};

const DAYS_AHEAD: i32 = 365;
/// Of the agenda's, so that a feed fits into a function's reply.
const MOST_PAGES: usize = 4;

pub fn mount(api: &mut Api, library: &Arc<Library>) {
    let feed = Feed { store: api.store().clone(), library: library.clone() };
    api.mount_calendar(move |principal| feed.clone().write(principal));
}

#[derive(Clone)]
struct Feed {
    store: Store,
    library: Arc<Library>,
}

impl Feed {
    async fn write(self, principal: Principal) -> Result<String, Problem> {
        let entries = self.entries(&principal).await?;
        let entries = self.without_agents_word(principal.payer().workspace, entries).await?;
        Ok(ical::calendar(&entries, self.store.now()))
    }

    /// What is overdue, and the year to come.
    async fn entries(&self, principal: &Principal) -> Result<Vec<AgendaEntry>, Problem> {
        let to = self.store.now().date_in_zurich().saturating_add(DAYS_AHEAD.days());
        let (mut asked, may_read) =
            (ReadAgenda { from: None, to: Some(to) }, |it| principal.has_scope(it));
        let (mut entries, mut ids) = (Vec::new(), HashSet::new());
        for _ in 0..MOST_PAGES {
            let page = self.library.agenda(principal.payer().workspace, &asked, &may_read).await?;
            let last = page.items.last().map(|entry| entry.day).filter(|_| page.omitted > 0);
            entries.extend(page.items.into_iter().filter(|entry| ids.insert(entry.id.clone())));
            let Some(last) = last else { break };
            // One day may fill a page by itself.
            asked.from = Some(if asked.from == Some(last) {
                last.saturating_add(1.day()).min(to)
            } else {
                last
            });
        }
        Ok(entries)
    }

    /// Leaves out the dates from documents that an agent has sent, or any agent could put a date on
    /// the farmer's phone.
    async fn without_agents_word(
        &self,
        workspace: WorkspaceId,
        entries: Vec<AgendaEntry>,
    ) -> Result<Vec<AgendaEntry>, Problem> {
        let (mut kept, mut is_owners) = (Vec::new(), HashMap::new());
        for entry in entries {
            if let Source::Passage(passage) = &entry.source {
                let id = passage.document_id;
                let known = match is_owners.get(&id) {
                    Some(known) => *known,
                    None => (self.store.document(workspace, id).await?)
                        .is_some_and(|it| it.document.supplied_by != Supplier::Agent),
                };
                is_owners.insert(id, known);
                if !known {
                    continue;
                }
            }
            kept.push(entry);
        }
        Ok(kept)
    }
}
