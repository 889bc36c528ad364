//! Deleting or replacing a document must not end a doubt that it raised. So each such doubt becomes
//! a hold before the document goes.

use std::sync::Arc;

use bytes::Bytes;
use senn_core::agent::{About, Origin, Passage, Supplier};
use senn_core::owner::Action;
use senn_core::{Collection, DocumentId, Ids, Problem, Time, WorkspaceId};
use senn_search::{Hit, Index, SearchError, Segment, index_document};
use senn_store::{Alteration, DocumentRecord, Gate, RecordsHead, Result, Store};

use super::holds::Hold;
use super::journal::Journal;
use super::papers::{Hint, Reading};
use crate::storage::read_farm;
use crate::{Edit, Farm};

/// One version of a file.
pub struct Note {
    /// The version.
    pub id: DocumentId,
    /// Its Markdown.
    pub text: Bytes,
    /// Its title, date and the like.
    pub about: About,
}

/// The searchable version of a file, which is about to go, and the records that it is read against.
pub struct Retiring {
    note: Note,
    file_name: String,
    gate: Gate,
    head: RecordsHead,
    farm: Farm,
    now: Time,
    ids: Ids,
}

impl Retiring {
    /// None if `live` can raise no doubt: it is too old, or has lost its text. The `records` are
    /// read here, unless the caller has them.
    pub async fn read(
        store: &Store,
        workspace: WorkspaceId,
        live: DocumentRecord,
        records: Option<(RecordsHead, Farm)>,
    ) -> Result<Option<Self>> {
        let (id, now) = (live.document.id, store.now());
        let age = (now.date_in_zurich() - id.made_at().date_in_zurich()).get_days();
        let Some(key) = live.text_key().filter(|_| age <= Reading::LONGEST_DAYS) else {
            return Ok(None);
        };
        let Some(text) = store.read_object_if_any(key).await? else { return Ok(None) };
        let (head, farm) = match records {
            Some(records) => records,
            None => {
                let head = store.records_head(workspace).await?;
                let is_needed = |it| matches!(it, Collection::Animals | Collection::WorkItems);
                let farm = read_farm(store, &head, is_needed).await?;
                (head, farm)
            }
        };
        Ok(Some(Self {
            note: Note { id, text, about: live.document.about },
            file_name: live.document.file_name.as_str().into(),
            gate: Gate { document: id, sheets: live.supply.sheets },
            farm,
            head,
            now,
            ids: store.ids().clone(),
        }))
    }

    /// The change that holds those of its doubts which its `successor` does not raise too, if any.
    pub fn hold(
        self,
        successor: Option<&Note>,
        made_by: Supplier,
    ) -> Result<Option<Alteration>, Problem> {
        let today = self.now.date_in_zurich();
        let journal = self.farm.journal(today, today).map_err(Problem::internal)?;
        let reading = Reading::new(&journal);
        let mut hints = self.hints(&reading, &self.note).map_err(Problem::internal)?;
        if let Some(successor) = successor.filter(|_| !hints.is_empty()) {
            for later in self.hints(&reading, successor).map_err(Problem::internal)? {
                hints.iter_mut().for_each(|hint| hint.leave_to(&later));
            }
        }
        let mut holds: Vec<Hold> = Vec::new();
        for hold in hints.iter().flat_map(|hint| self.holds(&journal, hint)) {
            let is_same =
                |it: &Hold| it.animals == hold.animals && it.record.reads_like(&hold.record);
            if !holds.iter().chain(journal.work.holds()).any(is_same) {
                holds.push(hold);
            }
        }
        if holds.is_empty() {
            return Ok(None);
        }
        let mut edit = Edit::new(self.farm.clone(), self.now, self.ids.clone());
        edit.restore(&holds);
        let action = if successor.is_some() { Action::Upload } else { Action::DeleteFile };
        let edited = edit.finish().map_err(Problem::internal)?;
        edited.into_alteration(self.head, made_by, action, &self.file_name).map(Some)
    }

    fn hints(&self, reading: &Reading, note: &Note) -> Result<Vec<Hint>, SearchError> {
        let text = String::from_utf8_lossy(&note.text);
        let Some(segment) = index_document(note.id, &self.file_name, &text)? else {
            return Ok(Vec::new());
        };
        let segments = vec![Arc::new(Segment::open(segment.bytes.into())?)];
        let passage = |Hit { document_id, file_name, heading, page, text, score, .. }| Passage {
            document_id,
            file_name,
            origin: Origin::Workspace,
            added_at: document_id.made_at(),
            about: note.about.clone(),
            heading,
            page,
            text,
            score,
        };
        // Assume that the new version's sheets feed the same collections as the old one's.
        let gate = Gate { document: note.id, ..self.gate.clone() };
        reading.hints_in(&Index::new(segments, &Default::default())?, &[gate], passage)
    }

    fn holds(&self, journal: &Journal, hint: &Hint) -> Vec<Hold> {
        let (now, ids) = (self.now, &self.ids);
        let rows = hint.whom.sure.iter().chain(&hint.whom.maybe);
        let animals =
            rows.map(|row| &journal.animals.records()[*row]).map(|animal| match hint.is_birth {
                true => Hold::of_calving(animal, hint.day, now, ids),
                false => Hold::of_note((animal.title(), Some(animal)), hint, now, ids),
            });
        let groups = hint.whom.groups.iter().map(|group| {
            let all = if group.pen.is_some() { "" } else { "alle " };
            Hold::of_note((&format!("{all}{}", group.name()), None), hint, now, ids)
        });
        animals.chain(groups).collect()
    }
}

impl Hint {
    /// Drops the animals and groups about which `later` raises the same doubt for at least as long.
    fn leave_to(&mut self, later: &Self) {
        let states_as_long = later
            .releases
            .iter()
            .zip(&self.releases)
            .all(|(new, old)| new >= old || old.is_some_and(|release| release <= later.lapses));
        if later.is_birth == self.is_birth && later.day >= self.day && states_as_long {
            let is_left =
                |row: &usize| !later.whom.sure.contains(row) && !later.whom.maybe.contains(row);
            self.whom.sure.retain(is_left);
            self.whom.maybe.retain(is_left);
            self.whom.groups.retain(|group| !later.whom.groups.contains(group));
        }
    }
}
