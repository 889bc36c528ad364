//! Rebuilding an index in steps, beside the old one.
//!
//! A reindex holds the head's merge slot from its start to its end. So no segment leaves the head
//! meanwhile, each new document has a segment of its own, and each retirement leaves a tombstone.

use futures_util::{StreamExt, TryStreamExt, try_join};
use senn_core::agent::JobStatus;
use senn_core::owner::Reindex;
use senn_core::{DocumentId, ObjectId, WorkspaceId};
use serde::{Deserialize, Serialize};

use super::head::HeadChange;
use super::{DocumentRecord, Head, SegmentRef};
use crate::aws::{Item, Stored};
use crate::backoff::{until_fresh, while_leased};
use crate::jobs::{Job, Reservation};
use crate::key::{Key, Kind};
use crate::{Lease, ObjectKey, Queue, Result, Store, StoreError, Task, Ticket, Transaction};

/// The most documents that a step looks at.
const STEP_DOCUMENTS: usize = 100;
/// A step merges no more than this of the segments that were built before it.
const FULL_SEGMENT_BYTES: u64 = 8 << 20;

/// A workspace's last reindex. It lies beside the head, which every request reads.
#[derive(Clone, Serialize, Deserialize)]
struct Rebuild {
    workspace: WorkspaceId,
    reindex: Reindex,
    work: Work,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Work {
    /// The segments that the head had at the start.
    old: Vec<ObjectId>,
    built: Vec<SegmentRef>,
    /// Every document up to this one has been seen to.
    cursor: Option<DocumentId>,
    /// Retired documents that only old segments hold. Their tombstones must go with those, or a
    /// merge would look for them for ever.
    left_out: Vec<DocumentId>,
}

fn key(workspace: WorkspaceId) -> Key {
    Kind::Head.key(workspace, "reindex")
}

impl Item for Rebuild {
    fn key(&self) -> Key {
        key(self.workspace)
    }
}

impl Work {
    /// Whether `document` became ready after the start, and so needs no rebuilding.
    fn is_new(&self, head: &Head, document: DocumentId) -> bool {
        let mut own = head.segments.iter().filter(|segment| segment.first == document);
        own.any(|segment| !self.old.contains(&segment.object))
    }

    /// The built segments that stay as they are, and the last few, which the next step merges with
    /// its own. A segment joins only if it about doubles, so a document is rewritten a few times in all.
    fn split_for_merging(&self) -> (&[SegmentRef], &[SegmentRef]) {
        let (mut documents, mut bytes) = (STEP_DOCUMENTS, 0);
        let stays = self.built.iter().rposition(|segment| {
            let is_larger = segment.documents > documents;
            (documents, bytes) = (documents + segment.documents, bytes + segment.bytes);
            is_larger || bytes >= FULL_SEGMENT_BYTES
        });
        self.built.split_at(stays.map_or(0, |position| position + 1))
    }
}

/// What one step of a reindex has to do.
pub struct ReindexStep {
    /// The documents to read, in order. Those that are not searchable only need their text. The step
    /// may stop after any of them.
    pub documents: Vec<DocumentRecord>,
    /// Small segments of the steps before, which this step's segment must take in.
    pub unfilled: Vec<ObjectKey>,
    /// The bytes of the other segments that the new index has so far.
    pub bytes: u64,
    /// The last document that it looked at, unless no more follow.
    end: Option<DocumentId>,
    read: Stored<Rebuild>,
}

/// What a step made.
pub struct Rebuilt {
    /// How many of the step's documents it saw to.
    pub seen: usize,
    /// Those that it indexed, in order.
    pub documents: Vec<DocumentId>,
    /// Their segment, if there were any.
    pub segment: Option<super::MergedSegment>,
}

impl Store {
    /// Starts rebuilding a workspace's index, and calls off a merge. If a reindex is running
    /// already, it returns that one.
    pub async fn start_reindex(&self, workspace: WorkspaceId) -> Result<Reindex> {
        until_fresh(|| async {
            let read = self.get::<Rebuild>(&key(workspace)).await?;
            if let Some(running) = read.as_ref().filter(|r| r.reindex.status == JobStatus::Running)
            {
                return Ok(running.reindex.clone());
            }
            let mut index = self.head_to_change(workspace).await?;
            let (head, mut transaction) = (&mut index.head, self.transaction());
            let ticket = Ticket { workspace, job: self.new_id() };
            if let Some(job) = head.merge_job.replace(ticket.job) {
                transaction.remove_if_any(&Ticket { workspace, job }.key())?;
            }
            let held: usize = head.segments.iter().map(|segment| segment.documents).sum();
            let reindex = Reindex {
                status: JobStatus::Running,
                documents: held.saturating_sub(head.retired.len()),
                rebuilt: 0,
                error: None,
                started_at: self.now(),
            };
            let old = head.segments.iter().map(|segment| segment.object).collect();
            let rebuild = Rebuild { workspace, reindex, work: Work { old, ..Work::default() } };
            transaction.write(read.as_ref(), &rebuild)?;
            transaction.create(&Job::new(ticket, Task::Reindex, None, self.now()))?;
            self.write_head(&mut transaction, index)?;
            self.commit(&transaction).await?;
            self.announce(Queue::Training, ticket).await;
            Ok(rebuild.reindex)
        })
        .await
    }

    /// A workspace's last reindex.
    pub async fn reindex(&self, workspace: WorkspaceId) -> Result<Option<Reindex>> {
        Ok(self.get::<Rebuild>(&key(workspace)).await?.map(|read| read.value.reindex))
    }

    /// The next step of a leased reindex.
    pub async fn reindex_step(&self, lease: &Lease) -> Result<ReindexStep> {
        let workspace = lease.workspace();
        let read = self.leased_rebuild(workspace).await?;
        let (work, partition) = (&read.work, Kind::Document.partition(workspace));
        let after = work.cursor.map(|cursor| cursor.to_string());
        let records = self.partition(partition, after, Some(STEP_DOCUMENTS as i32));
        let mut documents: Vec<DocumentRecord> = records.take(STEP_DOCUMENTS).try_collect().await?;
        let end = documents.get(STEP_DOCUMENTS - 1).map(|record| record.document.id);
        // Read second, the head has the segment of each document that was listed as searchable.
        let head = self.head(workspace).await?;
        documents.retain(|record| match record.document.searchable {
            true => !work.is_new(&head, record.document.id),
            false => record.lacks_text(),
        });

        let (others, unfilled) = work.split_for_merging();
        let added = head.segments.iter().filter(|segment| !work.old.contains(&segment.object));
        let bytes = others.iter().chain(added).map(|segment| segment.bytes).sum();
        let unfilled = unfilled.iter().map(|segment| head.key_of(segment)).collect();
        Ok(ReindexStep { documents, unfilled, bytes, end, read })
    }

    /// Saves a step and ends its job. The last step also puts the built segments in the place of
    /// the old ones. Returns the next step, or a merge that the new index wants.
    pub async fn finish_reindex_step(
        &self,
        lease: &Lease,
        step: &ReindexStep,
        made: Rebuilt,
    ) -> Result<Option<Ticket>> {
        let workspace = lease.workspace();
        let staged = self.stage_rebuilt(workspace, step, &made).await?;
        let cursor = match step.documents.split_at(made.seen) {
            ([.., last], [_, ..]) => Some(last.document.id),
            _ => step.end,
        };
        while_leased(|| async {
            let mut index = self.head_to_change(workspace).await?;
            let (mut rebuild, mut transaction) = (step.read.value.clone(), self.transaction());
            transaction.remove(&lease.0)?;
            let (work, mut unwanted) = (&mut rebuild.work, Vec::new());
            if let Some((segment, reservation)) = staged {
                work.built.truncate(work.built.len() - step.unfilled.len());
                work.built.push(segment);
                unwanted.extend(&step.unfilled);
                reservation.keep(&mut transaction)?;
            }
            for document in index.head.retired() {
                let is_held =
                    made.documents.contains(&document) || work.is_new(&index.head, document);
                if Some(document) > work.cursor && !is_held && !work.left_out.contains(&document) {
                    work.left_out.push(document);
                }
            }
            work.cursor = cursor;
            rebuild.reindex.rebuilt += made.documents.len();

            let next = cursor.map(|_| Ticket { workspace, job: self.new_id() });
            index.head.merge_job = next.map(|ticket| ticket.job);
            if let Some(ticket) = next {
                // No message announces it. If this worker has no time left, the next sweep sends one.
                let job = Job::new(ticket, Task::Reindex, None, self.now());
                transaction.create(&Job { due_at: self.now(), ..job })?;
            } else {
                unwanted.extend(swap(&mut index, std::mem::take(&mut rebuild.work)));
                rebuild.reindex.status = JobStatus::Succeeded;
            }
            transaction.write(Some(&step.read), &rebuild)?;
            self.discard(&mut transaction, workspace, &unwanted)?;
            let merge = self.write_head(&mut transaction, index)?;
            self.commit(&transaction).await.map(|()| next.or(merge))
        })
        .await
    }

    /// Drops what was built, and leaves the old index to be merged as usual.
    pub(crate) async fn fail_reindex(
        &self,
        transaction: &mut Transaction,
        workspace: WorkspaceId,
        reason: &str,
    ) -> Result<()> {
        let (read, mut index) =
            try_join!(self.leased_rebuild(workspace), self.head_to_change(workspace))?;
        let (status, error) = (JobStatus::Failed, Some(reason.into()));
        let reindex = Reindex { status, error, ..read.reindex.clone() };
        transaction.write(Some(&read), &Rebuild { workspace, reindex, work: Work::default() })?;
        let built: Vec<_> = read.work.built.iter().map(|built| index.head.key_of(built)).collect();
        self.discard(transaction, workspace, &built)?;
        index.head.merge_job = None;
        self.write_head(transaction, index).map(drop)
    }

    /// Erasing a workspace removes its jobs first. So if the item is missing, the lease is lost too.
    async fn leased_rebuild(&self, workspace: WorkspaceId) -> Result<Stored<Rebuild>> {
        self.get(&key(workspace)).await?.ok_or(StoreError::Stale(Kind::Job))
    }

    async fn stage_rebuilt(
        &self,
        workspace: WorkspaceId,
        step: &ReindexStep,
        made: &Rebuilt,
    ) -> Result<Option<(SegmentRef, Reservation)>> {
        let (Some(bytes), Some(&first), Some(&last)) =
            (&made.segment, made.documents.first(), made.documents.last())
        else {
            return Ok(None);
        };
        let (_, taken_in) = step.read.work.split_for_merging();
        let documents =
            made.documents.len() + taken_in.iter().map(|it| it.documents).sum::<usize>();
        let first = taken_in.first().map_or(first, |oldest| oldest.first);
        self.stage_segment(workspace, bytes, documents, first..=last).await.map(Some)
    }
}

/// Puts the built segments in the place of the old ones, and returns those.
fn swap(index: &mut HeadChange, work: Work) -> Vec<ObjectKey> {
    let head = &mut index.head;
    let (old, added): (Vec<_>, Vec<_>) =
        head.segments.iter().copied().partition(|segment| work.old.contains(&segment.object));
    head.segments = [work.built, added].concat();
    head.retired.retain(|retired| !work.left_out.contains(&retired.document));
    old.iter().map(|segment| head.key_of(segment)).collect()
}

#[cfg(test)]
mod tests {
    use senn_core::{Ids, Time};

    use super::*;

    #[test]
    fn rebuilding_20_000_documents_rewrites_each_byte_a_few_times() {
        const STEP_BYTES: u64 = 40_000;
        let (ids, now) = (Ids::seeded(1), Time::from_millis(0));
        let (mut work, mut written, id) = (Work::default(), 0, ids.next(now));
        for _ in 0..200 {
            let (others, taken_in) = work.split_for_merging();
            let bytes = STEP_BYTES + taken_in.iter().map(|it| it.bytes).sum::<u64>();
            let documents = STEP_DOCUMENTS + taken_in.iter().map(|it| it.documents).sum::<usize>();
            let merged = SegmentRef {
                object: ids.next(now),
                bytes,
                front: None,
                documents,
                first: id,
                last: id,
            };
            work.built = [others, &[merged]].concat();
            written += bytes;
            assert!(work.built.len() <= 8);
        }
        assert!(written < 5 * 200 * STEP_BYTES, "{written} bytes written");
    }
}
