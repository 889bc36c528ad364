//! What the owner's own changes to the records share.

use senn_api::Call;
use senn_core::agent::Supplier;
use senn_core::owner::{Action, Change};
use senn_core::{Code, Collection, Problem, messages};
use senn_records::storage::read_farm;
use senn_records::{Edit, Edited, import};
use senn_store::{Alteration, Backoff, RecordsHead, StoreError};

/// Repeats working out a change and committing it, until no other has come between. The call's
/// deadline ends that.
pub async fn until_current<T, Attempt: Future<Output = Result<Option<T>, Problem>>>(
    attempt: impl Fn() -> Attempt,
) -> Result<T, Problem> {
    let mut backoff = Backoff::default();
    loop {
        if let Some(outcome) = Box::pin(attempt()).await? {
            return Ok(outcome);
        }
        backoff.pause().await;
    }
}

/// None if the records have changed meanwhile.
pub fn if_current<T>(outcome: senn_store::Result<T>) -> Result<Option<T>, Problem> {
    match outcome {
        Err(StoreError::Outdated) => Ok(None),
        outcome => Ok(Some(outcome?)),
    }
}

/// A change to the `wanted` collections as they are now.
pub async fn begin(
    call: &Call,
    wanted: impl Fn(Collection) -> bool,
) -> Result<(RecordsHead, Edit), Problem> {
    let head = call.store.records_head(call.workspace()).await?;
    let farm = read_farm(&call.store, &head, wanted).await?;
    Ok((head, Edit::new(farm, call.store.now(), call.store.ids().clone())))
}

/// The write that stores `edited`, unless that takes a `yes` which was not given.
pub fn confirmed(
    edited: Edited,
    head: RecordsHead,
    action: Action,
    subject: &str,
    yes: bool,
) -> Result<Alteration, Problem> {
    if let Some(drastic) = edited.drastic.as_deref().filter(|_| !yes) {
        return Err(Problem::new(Code::NeedsConfirmation, import::unconfirmed(drastic)));
    }
    edited.into_alteration(head, Supplier::Owner, action, subject)
}

/// Makes an alteration that is known to change something.
pub async fn commit(call: &Call, alteration: &Alteration) -> Result<Option<Change>, Problem> {
    let unchanged = || Problem::new(Code::ChangedSince, messages::ALREADY_SO);
    alteration.change.as_ref().ok_or_else(unchanged)?;
    Ok(if_current(call.store.alter(alteration).await)?.flatten())
}
