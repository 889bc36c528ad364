//! Adding to and changing the six record collections.

use std::sync::Arc;

use senn_answer::Library;
use senn_api::{Api, Call, Scribe};
use senn_core::agent::{RECORDS, ReadReleases, Record, ReleaseStatus, Verdict, Written};
use senn_core::{Code, Collection, Problem, RecordId};
use senn_records::write::{Draft, Write, milder};

use crate::records::link_documents;

pub fn mount(api: &mut Api, library: &Arc<Library>) {
    for operations in &RECORDS {
        for (operation, is_update) in [(&operations.create, false), (&operations.update, true)] {
            let (collection, scribe, library) =
                (operations.collection, api.scribe(), library.clone());
            let writes = RecordWrites { collection, is_update, scribe, library };
            api.mount(operation, move |call, fields| writes.clone().write(call, fields));
        }
    }
}

#[derive(Clone)]
struct RecordWrites {
    collection: Collection,
    is_update: bool,
    scribe: Arc<Scribe>,
    library: Arc<Library>,
}

impl RecordWrites {
    async fn write(self, call: Call, fields: Record) -> Result<Written, Problem> {
        let token = call.payer().token;
        let write = Write::of_json(self.collection, fields, self.is_update, token)?;
        let (this, call, write) = (&self, &call, &write);
        let plan = |draft: Draft| async move {
            let mut planned = draft.write(write, &|other| call.has_scope(other.scope()))?;
            if let Some((animal, fields)) = planned.recast.as_ref().filter(|_| token.is_some()) {
                this.protect(call, *animal, fields).await?;
            }
            let record = std::slice::from_mut(&mut planned.written.record);
            link_documents(call, this.collection, record).await?;
            Ok(planned)
        };
        Ok(self.scribe.make(call, self.collection, plan).await?.0)
    }

    /// A withheld animal with another name, species or status would drop out of lists and of the
    /// notes about her. One whose block is certain may still be moved.
    async fn protect(&self, call: &Call, animal: RecordId, fields: &[&str]) -> Result<(), Problem> {
        if fields.is_empty() {
            return Ok(());
        }
        let asked = ReadReleases { animal: Some(animal.to_string()), on: None };
        let releases = match self.library.releases(call.workspace(), &asked, &|_| true).await {
            Err(problem) if problem.code == Code::NoJournal => return Ok(()),
            releases => releases?,
        };
        let forbids = |verdict: &Verdict| {
            !verdict.certain || (verdict.status == ReleaseStatus::Blocked && fields != ["place"])
        };
        match releases.items.iter().flat_map(|it| &it.verdicts).any(forbids) {
            true => Err(milder()),
            false => Ok(()),
        }
    }
}
