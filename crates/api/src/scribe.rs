//! Makes the changes to single records, for agents and for the owner.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use senn_core::agent::Written;
use senn_core::owner::Change;
use senn_core::{Collection, Problem, WorkspaceId};
use senn_records::FarmCache;
use senn_records::write::{Draft, Planned};
use senn_store::{Backoff, Store, StoreError};

use crate::Call;

type Turn = tokio::sync::Mutex<()>;

/// One process's writer of records.
pub struct Scribe {
    farms: FarmCache,
    /// Of a workspace's rivals only one can win, so those in this process wait in line.
    turns: Mutex<HashMap<WorkspaceId, Weak<Turn>>>,
}

impl Scribe {
    pub(crate) fn new(store: Store) -> Self {
        Self { farms: FarmCache::new(store), turns: Mutex::default() }
    }

    /// The collections that it keeps in memory.
    pub fn farms(&self) -> &FarmCache {
        &self.farms
    }

    /// Makes what `plan` works out, again if another change has come between. The call's idempotency
    /// key is answered in the same transaction.
    pub async fn make<Plan: Future<Output = Result<Planned, Problem>>>(
        &self,
        call: &Call,
        collection: Collection,
        plan: impl Fn(Draft) -> Plan,
    ) -> Result<(Written, Option<Change>), Problem> {
        let (turn, mut backoff) = (self.turn(call.workspace()), Backoff::default());
        let _own = turn.lock().await;
        loop {
            let draft = self.farms.draft(call.workspace(), collection).await?;
            let Planned { alteration, written, .. } = Box::pin(plan(draft)).await?;
            let reply = |change: Option<&Change>| {
                let mut written = written.clone();
                written.outcome.change_id = change.map(|change| change.id);
                written
            };
            call.begin_commit()?;
            match call.store.alter_answering(&alteration, call.claim.as_ref(), reply).await {
                Err(StoreError::Outdated) => backoff.pause().await,
                made => return Ok(made.map(|change| (reply(change.as_ref()), change))?),
            }
        }
    }

    fn turn(&self, workspace: WorkspaceId) -> Arc<Turn> {
        let mut turns = self.turns.lock().unwrap_or_else(PoisonError::into_inner);
        turns.retain(|_, turn| turn.strong_count() > 0);
        let turn = turns.get(&workspace).and_then(Weak::upgrade).unwrap_or_default();
        turns.insert(workspace, Arc::downgrade(&turn));
        turn
    }
}
