//! Idempotency, for every operation that takes a key, and payment for those that have a price.

use std::marker::PhantomData;
use std::time::Duration;

use senn_core::{Code, Credits, Digest, ModelTokens, Problem, Product, limits};
use senn_store::{Charge, Claimed, Principal, ReplayKey, Settlement, Transaction};
use serde::Serialize;

use crate::Call;
use crate::call::timeout;
use crate::payload::{Arguments, Success, to_json};

/// What a call will cost once it has its `Output`.
pub struct Bill<Output> {
    call: Call,
    charge: Charge,
    model_tokens: ModelTokens,
    output: PhantomData<fn(Output)>,
}

/// Proof that a bill is paid, and the reply that was paid for.
pub struct Receipt(String);

impl<Output: Serialize> Bill<Output> {
    /// The charge, for a job to refund if it fails.
    pub fn charge(&self) -> Charge {
        self.charge
    }

    /// The same bill, whose ledger entry says what a model read and wrote for it.
    pub fn with_model_tokens(self, model_tokens: ModelTokens) -> Self {
        Self { model_tokens, ..self }
    }

    /// The same bill for nothing. Its reply is still kept for a replay.
    pub fn waived(self) -> Self {
        Self { charge: Charge { credits: Credits(0), ..self.charge }, ..self }
    }

    /// Pays, stores the reply and makes `effects`, all or none. Without a receipt the effects were
    /// outdated: work them out again.
    pub async fn pay(
        &self,
        output: &Output,
        effects: Transaction,
    ) -> Result<Option<Receipt>, Problem> {
        let body = to_json(output)?;
        self.call.begin_commit()?;
        let (store, claim) = (&self.call.store, self.call.claim.as_ref());
        match store.settle(self.charge, self.model_tokens, claim, &body, effects).await? {
            Settlement::Paid => Ok(Some(Receipt(body))),
            Settlement::Outdated => Ok(None),
            Settlement::OutOfCredits => Err(out_of_credits(self.charge.credits)),
            Settlement::ClaimLost => Err(timeout()),
        }
    }
}

/// Runs `handler` for `credits`, and gives the reply that it was paid for.
pub async fn billed<Output, Work: Future<Output = Result<Receipt, Problem>>>(
    call: Call,
    product: Product,
    credits: Credits,
    handler: impl FnOnce(Call, Bill<Output>) -> Work,
) -> Result<String, Problem> {
    let credits = if matches!(call.principal, Principal::Operator) { Credits(0) } else { credits };
    let charge = Charge { payer: call.payer(), product, credits };
    // The commit checks this again; here it spares the work.
    if call.store.credits_left(charge.payer).await?.is_some_and(|left| left < credits) {
        return Err(out_of_credits(credits));
    }
    let model_tokens = ModelTokens::default();
    let bill = Bill { call: call.clone(), charge, model_tokens, output: PhantomData };
    handler(call, bill).await.map(|Receipt(body)| body)
}

/// Runs `handler`, unless the call's idempotency key has been answered. The handler's own
/// transaction must answer the call's claim.
pub async fn once<Work: Future<Output = Result<String, Problem>>>(
    mut call: Call,
    arguments: &Arguments,
    handler: impl FnOnce(Call) -> Work,
) -> Result<Success, Problem> {
    call.require_time_left()?;
    if let Some(key) = arguments.idempotency_key.as_ref().filter(|_| call.row.takes_key()) {
        let key = Problem::unless_filled("Idempotency-Key", key, limits::KEY_CHARS)?;
        let agent = call.persona.as_ref().map(|persona| persona.id.to_string());
        let key = ReplayKey::new(call.payer(), agent.as_deref().unwrap_or(call.row.name), key);
        match call.store.claim(key, Digest::of_json(&arguments.input), call.deadline).await? {
            Claimed::Granted(granted) => call.claim = Some(granted),
            Claimed::Answered(body) => return Ok(Success { body, replayed: true }),
            Claimed::OtherRequest => return Err(other_request()),
            Claimed::StillRunning => return Err(still_running()),
        }
    }
    let outcome = call.run(handler(call.clone())).await;
    if let (Err(_), Some(claim)) = (&outcome, &call.claim)
        && let Err(error) = call.store.release_claim(claim).await
    {
        tracing::warn!(%error, "the claim is left to run out");
    }
    outcome.map(|body| Success { body, replayed: false })
}

fn other_request() -> Problem {
    let detail =
        "This Idempotency-Key was used with another body. Use a new key for a new request.";
    Problem::new(Code::IdempotencyConflict, detail)
}

fn still_running() -> Problem {
    let detail =
        "The first request with this Idempotency-Key is still running. Retry it unchanged.";
    Problem::new(Code::InProgress, detail).retry_after(Duration::from_secs(1))
}

fn out_of_credits(Credits(price): Credits) -> Problem {
    let detail = format!(
        "The token has too few credits left for a price of {price}. Ask the owner for a new one."
    );
    Problem::new(Code::CreditsExhausted, detail)
}
