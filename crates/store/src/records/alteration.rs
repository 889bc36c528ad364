//! Several collections change together, with the entry that lets that be undone, or not at all.

use std::time::Duration;

use bytes::Bytes;
use futures_util::future::try_join_all;
use senn_core::owner::{Change, Correction};
use senn_core::{ChangeId, Collection, Time};
use serde::Serialize;

use super::RecordsHead;
use super::head::TableRef;
use crate::aws::{Folder, Item};
use crate::backoff::until_fresh;
use crate::jobs::Reservation;
use crate::key::Kind;
use crate::{Claim, ObjectKey, Result, Store, StoreError, Transaction};

/// The records' next state. Committing it fails as [`StoreError::Outdated`] if what it rests on
/// has changed.
pub struct Alteration {
    /// The head that it was worked out from.
    pub read: RecordsHead,
    /// The collections that were read for it.
    pub rests_on: Vec<Collection>,
    /// Those that change, each whole.
    pub objects: Vec<(Collection, Bytes)>,
    /// Those of which only the amendment is replaced.
    pub amendments: Vec<(Collection, Bytes)>,
    /// The owner's corrections, if they change.
    pub corrections: Option<Vec<Correction>>,
    /// What is shown of it, and what it takes to undo it. Its id and time are set when it is made.
    pub change: Option<(Change, Bytes)>,
    /// The change that it takes back.
    pub undoes: Option<ChangeId>,
}

/// An alteration whose objects are in the bucket, and that no head names yet.
pub(crate) struct Staged<'a> {
    alteration: &'a Alteration,
    /// Those of the whole collections, of the amendments, then that of the change.
    keys: Vec<ObjectKey>,
    reservation: Option<Reservation>,
    /// When the import that makes it was started.
    pub import_started_at: Option<Time>,
}

impl Store {
    /// Makes an alteration by itself, and returns its change.
    pub async fn alter(&self, alteration: &Alteration) -> Result<Option<Change>> {
        Box::pin(self.alter_answering(alteration, None, |_| ())).await
    }

    /// The same, and in that transaction `claim` gets its `reply`.
    pub async fn alter_answering<Reply: Serialize>(
        &self,
        alteration: &Alteration,
        claim: Option<&Claim>,
        reply: impl Fn(Option<&Change>) -> Reply,
    ) -> Result<Option<Change>> {
        let staged = self.stage(alteration).await?;
        let changes_nothing = staged.keys.is_empty() && alteration.corrections.is_none();
        if changes_nothing && claim.is_none() {
            return Ok(None);
        }
        until_fresh(|| async {
            let (mut transaction, mut change) = (self.transaction(), None);
            if !changes_nothing {
                change = self.switch_to(&mut transaction, &staged).await?;
            }
            if let Some(claim) = claim {
                let body = serde_json::to_string(&reply(change.as_ref()))
                    .map_err(|_| StoreError::Broken("a reply cannot be encoded".into()))?;
                claim.complete(&mut transaction, &body, self.now())?;
            }
            match self.commit(&transaction).await {
                // Nobody else knows the change's id, so if it is there, an earlier try wrote it.
                Err(StoreError::Stale(Kind::Change)) if alteration.undoes.is_none() => Ok(change),
                Err(StoreError::Stale(Kind::Replay)) => {
                    Err(StoreError::Unavailable("another request holds the key now".into()))
                }
                outcome => outcome.map(|()| change),
            }
        })
        .await
    }

    pub(crate) async fn stage<'a>(&self, alteration: &'a Alteration) -> Result<Staged<'a>> {
        let workspace = alteration.read.workspace();
        let tables = alteration
            .objects
            .iter()
            .chain(&alteration.amendments)
            .map(|(of, bytes)| (Folder::Records(*of), bytes));
        let all = tables.chain(alteration.change.iter().map(|(_, bytes)| (Folder::Changes, bytes)));
        let (keys, contents): (Vec<_>, Vec<_>) = all
            .map(|(folder, bytes)| (folder.key(workspace, self.new_id()), bytes.clone()))
            .unzip();
        let reservation = match keys.is_empty() {
            true => None,
            false => Some(self.reserve_all(workspace, &keys).await?),
        };
        try_join_all(keys.iter().zip(contents).map(|(key, bytes)| self.put_object(*key, bytes)))
            .await?;
        Ok(Staged { alteration, keys, reservation, import_started_at: None })
    }

    /// The same, if there is one.
    pub(crate) async fn stage_any<'a>(
        &self,
        alteration: Option<&'a Alteration>,
    ) -> Result<Option<Staged<'a>>> {
        let Some(alteration) = alteration else { return Ok(None) };
        self.stage(alteration).await.map(Some)
    }

    /// Adds the switch of the head to `transaction`, and returns the change that this makes.
    pub(crate) async fn switch_to(
        &self,
        transaction: &mut Transaction,
        staged: &Staged<'_>,
    ) -> Result<Option<Change>> {
        let Alteration { read, rests_on, objects, amendments, corrections, change, undoes } =
            staged.alteration;
        let (workspace, stored) = (read.workspace(), self.get::<RecordsHead>(&read.key()).await?);
        let mut head = stored.as_deref().cloned().unwrap_or(RecordsHead::empty(workspace));
        if head.corrections != read.corrections
            || rests_on.iter().any(|it| head.object(*it) != read.object(*it))
        {
            return Err(StoreError::Outdated);
        }
        let mut replaced = Vec::new();
        for ((collection, bytes), key) in amendments.iter().zip(&staged.keys[objects.len()..]) {
            replaced.extend(head.objects(*collection).get(1).map(|(key, _)| *key));
            let table = head.tables.get_mut(collection).ok_or(StoreError::Outdated)?;
            table.amendment = Some((key.id, bytes.len() as u64));
        }
        for ((collection, bytes), key) in objects.iter().zip(&staged.keys) {
            replaced.extend(head.objects(*collection).into_iter().map(|(key, _)| key));
            let import_started_at =
                staged.import_started_at.max(head.import_started_at(*collection));
            head.tables.insert(
                *collection,
                TableRef {
                    object: key.id,
                    bytes: bytes.len() as u64,
                    amendment: None,
                    import_started_at,
                },
            );
        }
        head.corrections = corrections.clone().unwrap_or(head.corrections);
        let mut made = None;
        if let (Some((change, bytes)), Some(key)) = (change, staged.keys.last()) {
            let made_at = self
                .now()
                .max(head.changed_at.map_or(self.now(), |last| last + Duration::from_millis(1)));
            head.changed_at = Some(made_at);
            let change =
                made.insert(Change { id: self.ids().next(made_at), made_at, ..change.clone() });
            self.record_change(transaction, change, *key, bytes.len())?;
            if let Some(undone) = undoes {
                self.mark_undone(transaction, workspace, *undone, change.id).await?;
            }
        }
        // Even if it stays as it is, so that nothing changes it before the commit.
        transaction.write(stored.as_ref(), &head)?;
        staged.reservation.map_or(Ok(()), |reservation| reservation.keep(transaction))?;
        if !replaced.is_empty() {
            self.discard(transaction, workspace, &replaced)?;
        }
        Ok(made)
    }
}
