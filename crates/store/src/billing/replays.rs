//! Idempotency keys. A request claims its key until its deadline; the charge or the write then turns the claim
//! into the stored response, which holds the key for a day.

use aws_sdk_dynamodb::operation::put_item::PutItemError;
use aws_sdk_dynamodb::types::ReturnValuesOnConditionCheckFailure;
use senn_core::{Digest, Time, WorkspaceId, limits};
use serde::{Deserialize, Serialize};

use crate::aws::{Item, Stored, text};
use crate::backoff::past_conflicts;
use crate::key::{Key, Kind};
use crate::{Backoff, Payer, Result, Store, StoreError, Transaction};

/// An idempotency key, which belongs to one payer and one operation.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct ReplayKey {
    workspace: WorkspaceId,
    digest: Digest,
}

impl ReplayKey {
    /// The key that `payer` sent to `operation`.
    pub fn new(payer: Payer, operation: &str, key: &str) -> Self {
        let digest = Digest::of_json(&serde_json::json!([payer.token, operation, key]));
        Self { workspace: payer.workspace, digest }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Replay {
    of: ReplayKey,
    request: Digest,
    held_until: Time,
    response: Option<String>,
}

impl Item for Replay {
    fn key(&self) -> Key {
        Kind::Replay.key(self.of.workspace, self.of.digest)
    }

    fn expires_at(&self) -> Option<Time> {
        Some(self.held_until)
    }
}

/// The right to run the request that a key stands for.
#[derive(Clone, Debug)]
pub struct Claim(Stored<Replay>);

impl Claim {
    /// Fails the transaction if another request has taken the key over.
    pub(crate) fn complete(
        &self,
        transaction: &mut Transaction,
        response: &str,
        now: Time,
    ) -> Result<()> {
        let (held_until, response) = (now + limits::REPLAY_WINDOW, Some(response.into()));
        transaction.write(Some(&self.0), &Replay { held_until, response, ..self.0.value })
    }
}

/// What came of claiming a key.
#[derive(Debug)]
pub enum Claimed {
    /// The caller runs the request.
    Granted(Claim),
    /// The request has been answered, with this body.
    Answered(String),
    /// The key stands for another request.
    OtherRequest,
    /// The same request was still running at the deadline.
    StillRunning,
}

impl Store {
    /// Claims `key` until `deadline` for the request whose body has the hash `request`. If the same
    /// request holds it, waits for its response, or for it to give the key up.
    pub async fn claim(&self, key: ReplayKey, request: Digest, deadline: Time) -> Result<Claimed> {
        let wanted = Replay { of: key, request, held_until: deadline, response: None };
        let mut backoff = Backoff::default();
        let mut holder: Option<Replay> = None;
        loop {
            match holder.filter(|holder| holder.held_until > self.now()) {
                Some(holder) if holder.request != request => return Ok(Claimed::OtherRequest),
                Some(Replay { response: Some(body), .. }) => return Ok(Claimed::Answered(body)),
                _ if self.now() >= deadline => return Ok(Claimed::StillRunning),
                Some(_) => {
                    // Waiting reads. Writes, even refused ones, could cancel the holder's commit.
                    backoff.pause().await;
                    holder = self.get(&wanted.key()).await?.map(|read| read.value);
                }
                None => match self.put_unless_held(&wanted).await? {
                    Ok(claim) => return Ok(Claimed::Granted(claim)),
                    Err(found) => holder = Some(found),
                },
            }
        }
    }

    /// The response that `key` holds, if it still holds one.
    pub async fn response(&self, key: ReplayKey) -> Result<Option<String>> {
        let read = self.get::<Replay>(&Kind::Replay.key(key.workspace, key.digest)).await?;
        Ok(read.filter(|read| read.held_until > self.now()).and_then(|read| read.value.response))
    }

    /// Stores the response to a request that charges nothing.
    pub async fn answer_claim(&self, claim: &Claim, response: &str) -> Result<()> {
        let mut transaction = self.transaction();
        claim.complete(&mut transaction, response, self.now())?;
        self.commit(&transaction).await
    }

    /// Frees a key whose request failed. A key that has been answered or taken over stays as it is.
    pub async fn release_claim(&self, claim: &Claim) -> Result<()> {
        self.take::<Replay>(&claim.0.key(), Some(claim.0.stamp)).await.map(drop)
    }

    async fn put_unless_held(&self, wanted: &Replay) -> Result<Result<Claim, Replay>> {
        let stamp = self.new_id();
        let request = (self.clients.dynamodb.put_item().table_name(self.table()))
            .set_item(Some(wanted.encode(stamp)?))
            .condition_expression("attribute_not_exists(pk) OR held_until <= :now OR stamp = :own")
            .expression_attribute_values(":now", text(self.now()))
            .expression_attribute_values(":own", text(stamp))
            .return_values_on_condition_check_failure(ReturnValuesOnConditionCheckFailure::AllOld);
        let outcome = past_conflicts(|| async {
            let Err(error) = request.clone().send().await else {
                return Ok(Ok(Claim(Stored { value: wanted.clone(), stamp })));
            };
            match error.as_service_error() {
                Some(PutItemError::ConditionalCheckFailedException(failed)) => {
                    Ok(Err(Stored::decode(failed.item.clone().unwrap_or_default())?.value))
                }
                _ => Err(error.into()),
            }
        })
        .await;
        if let Err(StoreError::Unavailable(_)) = outcome {
            // The put may have taken effect. If this fails too, the claim runs out by itself.
            self.take::<Replay>(&wanted.key(), Some(stamp)).await.ok();
        }
        outcome
    }
}
