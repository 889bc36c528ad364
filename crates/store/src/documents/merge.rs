use std::ops::RangeInclusive;
use std::time::Duration;

use bytes::Bytes;
use senn_core::{DocumentId, WorkspaceId};

use super::SegmentRef;
use crate::aws::Folder;
use crate::backoff::while_leased;
use crate::jobs::{Job, Reservation};
use crate::{Lease, Result, Store, Task, Ticket, Transaction};

/// The pause after a merge was given up.
const FRESH_START: Duration = Duration::from_secs(60 * 60);

/// A segment that was made of others.
pub struct MergedSegment {
    /// All of it.
    pub bytes: Bytes,
    /// How many of those come before its text.
    pub front: u64,
}

/// What a merge made of some segments.
#[derive(Default)]
pub struct MergeResult {
    /// The segments that it read.
    pub sources: Vec<SegmentRef>,
    /// The segment that takes their place, unless nothing was left.
    pub segment: Option<MergedSegment>,
    /// The retired documents that it left out.
    pub dropped: Vec<DocumentId>,
    /// What [`Head::cleared_by`](super::Head::cleared_by) said when it read the sources.
    pub cleared: Vec<DocumentId>,
}

impl Store {
    /// Puts a merged segment in the place of its sources, and ends the job. Segments added and
    /// documents retired meanwhile stay as they are. Returns the next merge, if one is wanted.
    pub async fn publish_merge(
        &self,
        lease: &Lease,
        result: MergeResult,
    ) -> Result<Option<Ticket>> {
        let workspace = lease.workspace();
        let staged = self.stage_merged(workspace, &result).await?;
        while_leased(|| async {
            let mut index = self.head_to_change(workspace).await?;
            let head = &mut index.head;
            head.segments.retain(|segment| !result.sources.contains(segment));
            let is_gone = |id| result.dropped.contains(&id) || result.cleared.contains(&id);
            head.retired.retain(|retired| !is_gone(retired.document));
            head.merge_job = None;

            let mut transaction = self.transaction();
            transaction.remove(&lease.0)?;
            if let Some((segment, reservation)) = staged {
                head.segments.push(segment);
                reservation.keep(&mut transaction)?;
            }
            let replaced: Vec<_> =
                result.sources.iter().map(|source| head.key_of(source)).collect();
            self.discard(&mut transaction, workspace, &replaced)?;
            let next = self.write_head(&mut transaction, index)?;
            self.commit(&transaction).await.map(|()| next)
        })
        .await
    }

    /// Lets the next change to the index start a new merge. Deleted text cannot wait for a change
    /// that may never come, so it gets a new job, which the sweeper starts later.
    pub(crate) async fn abandon_merge(
        &self,
        transaction: &mut Transaction,
        workspace: WorkspaceId,
    ) -> Result<()> {
        let mut index = self.head_to_change(workspace).await?;
        index.head.merge_job = None;
        if index.head.retired.iter().any(|retired| retired.deleted) {
            let ticket = Ticket { workspace, job: self.new_id() };
            index.head.merge_job = Some(ticket.job);
            transaction.create(&Job::new(ticket, Task::Merge, None, self.now() + FRESH_START))?;
        }
        transaction.write(index.read.as_ref(), &index.head)
    }

    async fn stage_merged(
        &self,
        workspace: WorkspaceId,
        result: &MergeResult,
    ) -> Result<Option<(SegmentRef, Reservation)>> {
        let sources = result.sources.iter();
        let first = sources.clone().map(|source| source.first).min();
        let last = sources.clone().map(|source| source.last).max();
        let (Some(segment), Some(first), Some(last)) = (&result.segment, first, last) else {
            return Ok(None);
        };
        let documents =
            sources.map(|source| source.documents).sum::<usize>() - result.dropped.len();
        self.stage_segment(workspace, segment, documents, first..=last).await.map(Some)
    }

    /// Stores a segment of so many `documents`, which nothing refers to yet.
    pub(super) async fn stage_segment(
        &self,
        workspace: WorkspaceId,
        MergedSegment { bytes, front }: &MergedSegment,
        documents: usize,
        ids: RangeInclusive<DocumentId>,
    ) -> Result<(SegmentRef, Reservation)> {
        let (first, last) = ids.into_inner();
        let key = Folder::Segments.key(workspace, self.new_id());
        let reservation = self.reserve(key).await?;
        self.put_object(key, bytes.clone()).await?;
        let (bytes, front) = (bytes.len() as u64, Some(*front));
        let segment = SegmentRef { object: key.id, bytes, front, documents, first, last };
        Ok((segment, reservation))
    }
}
