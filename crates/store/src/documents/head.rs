//! The head names the immutable segments of a workspace's index, and decides when to merge them.

use std::collections::HashSet;

use senn_core::owner::UnreadJournal;
use senn_core::{DocumentId, JobId, ObjectId, WorkspaceId};
use serde::{Deserialize, Serialize};

use super::Gate;
use crate::aws::{Folder, Item, Stored};
use crate::jobs::Job;
use crate::key::{Key, Kind};
use crate::{ObjectKey, Result, Store, Task, Ticket, Transaction};

const USUAL_SEGMENTS: usize = 10;
/// Every request reads the head, so the list of retired documents is kept short.
const MOST_RETIRED: usize = 200;

/// A segment, as the head knows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SegmentRef {
    pub(super) object: ObjectId,
    /// Its size.
    pub bytes: u64,
    /// How many of its bytes come before its text, if it was merged since format 2.
    #[serde(default)]
    pub front: Option<u64>,
    pub(super) documents: usize,
    /// Its documents' ids lie between these two. Listing them would make the head grow.
    pub(super) first: DocumentId,
    pub(super) last: DocumentId,
}

impl SegmentRef {
    fn may_hold(&self, document: DocumentId) -> bool {
        (self.first..=self.last).contains(&document)
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Retired {
    pub document: DocumentId,
    /// A deleted document's text is merged away at once, a replaced one's when it pays.
    pub deleted: bool,
}

/// The state of a workspace's index at one moment.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Head {
    workspace: WorkspaceId,
    /// The segments.
    pub segments: Vec<SegmentRef>,
    pub(super) retired: Vec<Retired>,
    /// There is one merge or reindex at a time.
    pub(super) merge_job: Option<JobId>,
    /// The documents that feed collections.
    #[serde(default)]
    pub gates: Vec<Gate>,
    /// The files for whose sake nothing counts as free.
    #[serde(default)]
    pub unread_journals: Vec<UnreadJournal>,
}

impl Item for Head {
    fn key(&self) -> Key {
        Kind::Head.key(self.workspace, "index")
    }
}

impl Head {
    pub(crate) fn empty(workspace: WorkspaceId) -> Self {
        let (segments, retired, gates, unread_journals) = Default::default();
        Self { workspace, segments, retired, merge_job: None, gates, unread_journals }
    }

    /// Whose it is.
    pub fn workspace(&self) -> WorkspaceId {
        self.workspace
    }

    /// Where a segment is.
    pub fn key_of(&self, segment: &SegmentRef) -> ObjectKey {
        Folder::Segments.key(self.workspace, segment.object)
    }

    /// Documents that segments still hold, and that must not be found.
    pub fn retired(&self) -> HashSet<DocumentId> {
        self.retired.iter().map(|retired| retired.document).collect()
    }

    /// The retired documents of which nothing is left once `sources` are merged, even if none of
    /// those holds them after all.
    pub fn cleared_by(&self, sources: &[SegmentRef]) -> Vec<DocumentId> {
        let others: Vec<_> = self.segments.iter().filter(|it| !sources.contains(it)).collect();
        let retired = self.retired.iter().map(|retired| retired.document);
        retired.filter(|document| !others.iter().any(|other| other.may_hold(*document))).collect()
    }

    /// The segments that should be merged into one now; often none.
    pub fn merge_plan(&self) -> Vec<SegmentRef> {
        let documents: usize = self.segments.iter().map(|segment| segment.documents).sum();
        let wasteful = self.retired.len() > MOST_RETIRED.min(documents / 4);
        let unwanted: Vec<_> =
            self.retired.iter().filter(|retired| wasteful || retired.deleted).collect();
        let mut plan = self.segments.clone();
        if !unwanted.is_empty() {
            plan.retain(|segment| {
                unwanted.iter().any(|retired| segment.may_hold(retired.document))
            });
            return plan;
        }
        if plan.len() <= USUAL_SEGMENTS {
            return Vec::new();
        }
        // A segment joins only if it at least doubles, so a byte is rewritten a few times in all.
        plan.sort_by_key(|segment| segment.bytes);
        let (mut smaller, mut count) = (0, 2);
        for (position, segment) in plan.iter().enumerate() {
            if segment.bytes <= smaller {
                count = position + 1;
            }
            smaller += segment.bytes;
        }
        plan.truncate(count);
        plan
    }

    /// Stops `document` being found. Returns its segment if it has one to itself, which is dropped.
    pub(super) fn retire(&mut self, document: DocumentId, deleted: bool) -> Option<ObjectKey> {
        self.set_gate(document, &[]);
        let own = self.segments.iter().position(|s| (s.first, s.last) == (document, document));
        // A running merge may have read that segment, and must learn of the retirement.
        if let (Some(position), None) = (own, self.merge_job) {
            let segment = self.segments.remove(position);
            return Some(self.key_of(&segment));
        }
        // A restored document is in no segment until the index has been built.
        if self.merge_job.is_some() || self.segments.iter().any(|s| s.may_hold(document)) {
            self.retired.push(Retired { document, deleted });
        }
        None
    }
}

/// A head as it was read, and a copy to change.
pub(super) struct HeadChange {
    pub read: Option<Stored<Head>>,
    pub head: Head,
}

impl Store {
    /// The head as it is now, on every instance.
    pub async fn head(&self, workspace: WorkspaceId) -> Result<Head> {
        Ok(self.head_to_change(workspace).await?.head)
    }

    pub(super) async fn head_to_change(&self, workspace: WorkspaceId) -> Result<HeadChange> {
        let empty = Head::empty(workspace);
        let read = self.get::<Head>(&empty.key()).await?;
        Ok(HeadChange { head: read.as_deref().cloned().unwrap_or(empty), read })
    }

    /// Writes a changed head, with a job to merge it if it needs one.
    pub(super) fn write_head(
        &self,
        transaction: &mut Transaction,
        change: HeadChange,
    ) -> Result<Option<Ticket>> {
        let HeadChange { read, mut head } = change;
        let mut merge = None;
        if head.merge_job.is_none() && !head.merge_plan().is_empty() {
            let ticket = merge.insert(Ticket { workspace: head.workspace, job: self.new_id() });
            head.merge_job = Some(ticket.job);
            transaction.create(&Job::new(*ticket, Task::Merge, None, self.now()))?;
        }
        transaction.write(read.as_ref(), &head)?;
        Ok(merge)
    }
}

#[cfg(test)]
mod tests {
    use senn_core::{Ids, Time};

    use super::*;

    #[test]
    fn adding_documents_keeps_about_ten_segments_and_rewrites_each_byte_a_few_times() {
        let (ids, mut random) = (Ids::seeded(1), fastrand::Rng::with_seed(1));
        let now = Time::from_millis(0);
        let mut head = Head::empty(ids.next(now));
        let (mut added, mut rewritten) = (0, 0);
        for _ in 0..3000 {
            let (id, bytes) = (ids.next(now), random.u64(1_000..100_000));
            let segment = SegmentRef {
                object: ids.next(now),
                bytes,
                front: None,
                documents: 1,
                first: id,
                last: id,
            };
            head.segments.push(segment);
            added += bytes;
            let plan = head.merge_plan();
            if !plan.is_empty() {
                let bytes = plan.iter().map(|segment| segment.bytes).sum();
                head.segments.retain(|segment| !plan.contains(segment));
                head.segments.push(SegmentRef { object: ids.next(now), bytes, ..segment });
                rewritten += bytes;
            }
            assert!(head.segments.len() <= USUAL_SEGMENTS);
        }
        assert!(rewritten < 8 * added, "{rewritten} bytes rewritten for {added}");
    }
}
