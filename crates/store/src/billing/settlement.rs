use senn_core::ModelTokens;

use super::{Charge, Claim, Entry, EntryKind};
use crate::key::Kind;
use crate::{Result, Store, StoreError, Transaction};

/// What came of a charge. Only `Paid` has changed anything.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Settlement {
    /// The ledger entry, the stored response and the effects are all in.
    Paid,
    /// The effects rest on something that has changed: work them out again.
    Outdated,
    /// The token's balance does not cover it.
    OutOfCredits,
    /// The claim ran out, and another request has taken the key over.
    ClaimLost,
}

impl Store {
    /// Charges for a result, stores its `response` under the claimed key and makes its `effects`,
    /// in one transaction.
    pub async fn settle(
        &self,
        charge: Charge,
        model_tokens: ModelTokens,
        claim: Option<&Claim>,
        response: &str,
        effects: Transaction,
    ) -> Result<Settlement> {
        let entry = self.new_entry(EntryKind::Charge, charge, model_tokens);
        let mut transaction = self.transaction();
        transaction.create(&entry)?;
        if let Some(claim) = claim {
            claim.complete(&mut transaction, response, self.now())?;
        }
        charge.payer.debit(&mut transaction, charge.credits)?;
        transaction.append(effects);

        match self.commit(&transaction).await {
            // Nobody else knows the entry's id, so if it is there, an earlier try wrote it.
            Ok(()) | Err(StoreError::Stale(Kind::Ledger)) => Ok(Settlement::Paid),
            Err(StoreError::Stale(Kind::Replay)) => Ok(Settlement::ClaimLost),
            Err(StoreError::Stale(Kind::Balance)) => Ok(Settlement::OutOfCredits),
            Err(StoreError::Stale(_)) => Ok(Settlement::Outdated),
            Err(error) => self.resolve_unknown(entry, error).await,
        }
    }

    /// Reading the entry back would not do: the transaction could still land afterwards. Writing a
    /// void entry in its place either finds it, or makes sure that it never does.
    async fn resolve_unknown(&self, entry: Entry, error: StoreError) -> Result<Settlement> {
        match self.write(None, Entry { kind: EntryKind::Void, ..entry }).await {
            Err(StoreError::Stale(_)) => Ok(Settlement::Paid),
            _ => Err(error),
        }
    }
}
