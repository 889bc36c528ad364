//! Which events of a key have been dealt with. They are kept by key and not by file, as two keys
//! can spell one file's name, and their sequencers cannot be compared.

use std::time::Duration;

use senn_core::{Credits, Digest, ModelTokens, Product, Time, WorkspaceId};
use serde::{Deserialize, Serialize};

use super::event::{InboxObject, Sequencer};
use super::notices::InboxResult;
use crate::aws::Item;
use crate::key::{Key, Kind};
use crate::{Charge, Original, Payer, Queue, Result, Settlement, Store, StoreError, Transaction};

/// An event older than all of these is still known to be late, but no longer to be a duplicate.
const MOST_SEQUENCERS: usize = 100;
/// Far longer than an event can wait in the queues, or its object in the bucket.
const MEMORY: Duration = Duration::from_secs(60 * 24 * 60 * 60);

#[derive(Serialize, Deserialize)]
struct Arrivals {
    workspace: WorkspaceId,
    object_key: Digest,
    /// Newest first.
    sequencers: Vec<Sequencer>,
    expires_at: Time,
}

impl Item for Arrivals {
    fn key(&self) -> Key {
        Kind::Arrival.key(self.workspace, self.object_key)
    }

    fn expires_at(&self) -> Option<Time> {
        Some(self.expires_at)
    }
}

/// An event that has not been dealt with. Accepting or declining it fails as
/// [`StoreError::Outdated`] if another event of its key has come between.
pub struct Arrival {
    /// Whether a newer event of its key has been dealt with.
    pub is_late: bool,
    workspace: WorkspaceId,
    /// Marks it as dealt with.
    transaction: Transaction,
}

impl Store {
    /// The arrival of `object`, unless its event has been dealt with before.
    pub async fn arrival(
        &self,
        workspace: WorkspaceId,
        object: &InboxObject,
    ) -> Result<Option<Arrival>> {
        let object_key = Digest::of(&object.key);
        let read = self.get::<Arrivals>(&Kind::Arrival.key(workspace, object_key)).await?;
        let mut sequencers = read.as_ref().map(|read| read.sequencers.clone()).unwrap_or_default();
        let rank = object.sequencer.rank();
        let Err(position) = sequencers.binary_search_by(|known| rank.cmp(&known.rank())) else {
            return Ok(None);
        };
        sequencers.insert(position, object.sequencer.clone());
        sequencers.truncate(MOST_SEQUENCERS);
        let expires_at = self.now() + MEMORY;
        let arrivals = Arrivals { workspace, object_key, sequencers, expires_at };
        let mut transaction = self.transaction();
        transaction.write(read.as_ref(), &arrivals)?;
        Ok(Some(Arrival { is_late: position > 0, workspace, transaction }))
    }

    /// Makes `original` a document and charges for it. Its result is sent once its ingest has ended.
    pub async fn accept_arrival(
        &self,
        Arrival { workspace, mut transaction, .. }: Arrival,
        object: &InboxObject,
        original: &Original,
        credits: Credits,
    ) -> Result<()> {
        let payer = Payer { workspace, token: None, capped: false };
        let charge = Charge { payer, product: Product::Document, credits };
        let plan = self.plan_acceptance(original, charge).await?;
        let plan = plan.ok_or(StoreError::Broken("the inbox was taken for an agent".into()))?;
        let result = InboxResult::awaiting(object, plan.reply.document_id);
        transaction.create(&self.notice(workspace, original.object, result))?;
        transaction.append(plan.effects);
        let settlement = self.settle(charge, ModelTokens::default(), None, "", transaction).await?;
        if settlement != Settlement::Paid {
            return Err(StoreError::Outdated);
        }
        self.announce(Queue::Training, plan.ticket).await;
        Ok(())
    }

    /// Ends an arrival without a document, and sends its `result`.
    pub async fn decline_arrival(&self, mut arrival: Arrival, result: InboxResult) -> Result<()> {
        let notice = self.notice(arrival.workspace, self.new_id(), result);
        arrival.transaction.create(&notice)?;
        match self.commit(&arrival.transaction).await {
            Err(StoreError::Stale(_)) => return Err(StoreError::Outdated),
            outcome => outcome?,
        }
        self.try_to_send_notice(notice.key()).await;
        Ok(())
    }
}
