//! The one write that authenticates a request and counts it.

use std::collections::BTreeSet;

use aws_sdk_dynamodb::operation::update_item::UpdateItemError;
use aws_sdk_dynamodb::types::{ReturnValue, ReturnValuesOnConditionCheckFailure};
use senn_core::{Access, Digest, Scope, Secret, Time, TokenId, WorkspaceId, limits};
use serde::{Deserialize, Serialize};

use crate::aws::{Item, Stored, number};
use crate::backoff::{past_conflicts, until_fresh};
use crate::key::{Key, Kind};
use crate::{Payer, Result, Store, StoreError};

const MINUTE_MILLIS: i64 = 60_000;

/// Whom a secret belongs to.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "role", rename_all = "snake_case")]
pub enum Principal {
    /// The deployment's operator.
    Operator,
    /// A workspace's owner.
    Owner {
        /// The workspace.
        workspace: WorkspaceId,
    },
    /// The owner in the console, who may also read, ask and research. No bearer token is this.
    Console {
        /// The workspace.
        workspace: WorkspaceId,
    },
    /// An agent token.
    Agent {
        /// Its workspace.
        workspace: WorkspaceId,
        /// Its id.
        token: TokenId,
        /// What it may do.
        scopes: BTreeSet<Scope>,
        /// Whether it has a balance.
        capped: bool,
        /// The one URL at which it works, if it is from OAuth.
        resource: Option<String>,
    },
}

impl Principal {
    /// Whether this is an agent token with `scope`, or the console.
    pub fn has_scope(&self, scope: Scope) -> bool {
        matches!(self, Self::Console { .. })
            || matches!(self, Self::Agent { scopes, .. } if scopes.contains(&scope))
    }

    /// Whether it may call an operation with this `access`.
    pub fn may(&self, access: Access) -> bool {
        match access {
            Access::Agent(_) | Access::AgentWithAll(_) | Access::AgentWithAny(_) => {
                access.lacking(|scope| self.has_scope(scope)).is_none()
            }
            Access::Owner => matches!(self, Self::Owner { .. } | Self::Console { .. }),
            Access::Operator => matches!(self, Self::Operator),
        }
    }

    /// Who is charged for its calls. The operator acts on the knowledge base as an owner would.
    pub fn payer(&self) -> Payer {
        match *self {
            Self::Operator => {
                Payer { workspace: WorkspaceId::KNOWLEDGE_BASE, token: None, capped: false }
            }
            Self::Owner { workspace } | Self::Console { workspace } => {
                Payer { workspace, token: None, capped: false }
            }
            Self::Agent { workspace, token, capped, .. } => {
                Payer { workspace, token: Some(token), capped }
            }
        }
    }
}

/// What is left of a credential's rate limit.
#[derive(Clone, Copy, Debug)]
pub struct Allowance {
    /// Requests in each clock minute.
    pub limit: u32,
    /// Requests left in this one.
    pub remaining: u32,
    /// When the next begins.
    pub resets_at: Time,
}

/// What becomes of a request.
#[derive(Debug)]
pub enum Admission {
    /// It was counted, and may go on.
    Admitted(Principal, Allowance),
    /// The minute has no room for it.
    Limited(Principal, Allowance),
    /// Its secret's time is over.
    Expired,
    /// Its secret never existed, or was revoked or rotated.
    Unknown,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Credential {
    pub secret: Digest,
    pub principal: Principal,
    pub expires_at: Option<Time>,
    pub rate_limit: u32,
    // The guard's role may update these two alone, and IAM counts an attribute in a condition as
    // updated. That is why the counter runs down, and the hash is the key and not a condition.
    pub rate_minute: i64,
    pub rate_left: u32,
}

impl Item for Credential {
    fn key(&self) -> Key {
        Key::credential(self.secret)
    }
}

impl Credential {
    pub fn new(secret: &Secret, principal: Principal, now: Time, rate_limit: u32) -> Self {
        let (secret, rate_minute) = (secret.digest(), minute_of(now));
        Self { secret, principal, expires_at: None, rate_limit, rate_minute, rate_left: rate_limit }
    }

    pub fn for_key(secret: &Secret, principal: Principal, now: Time) -> Self {
        Self::new(secret, principal, now, limits::KEY_RATE)
    }

    fn into_admission(self, now: Time, counted: bool) -> Admission {
        let resets_at = Time::from_millis((self.rate_minute + 1) * MINUTE_MILLIS);
        let allowance = Allowance { limit: self.rate_limit, remaining: self.rate_left, resets_at };
        match self.expires_at {
            Some(end) if end <= now => Admission::Expired,
            _ if counted => Admission::Admitted(self.principal, allowance),
            _ => Admission::Limited(self.principal, allowance),
        }
    }
}

fn minute_of(time: Time) -> i64 {
    time.millis() / MINUTE_MILLIS
}

enum Count {
    Made(Credential),
    Refused(Credential),
    NoSuchSecret,
}

impl Store {
    /// Looks `secret` up and counts `requests` against its limit, in one write as a rule.
    pub async fn admit(&self, secret: &Secret, requests: u32) -> Result<Admission> {
        let key = Key::credential(secret.digest());
        match until_fresh(|| self.try_admit(&key, requests)).await {
            Err(StoreError::DiskFull) => self.admit_without_writing(&key, requests).await,
            outcome => outcome,
        }
    }

    async fn admit_without_writing(&self, key: &Key, requests: u32) -> Result<Admission> {
        let Some(read) = self.get::<Credential>(key).await? else { return Ok(Admission::Unknown) };
        let (mut credential, now) = (read.value, self.now());
        if credential.rate_minute < minute_of(now) {
            (credential.rate_minute, credential.rate_left) =
                (minute_of(now), credential.rate_limit);
        }
        let requests = requests.min(credential.rate_limit);
        Ok(self.admit_if_room(credential, now, requests))
    }

    /// Counts `unwritten` requests, beside those that the stored `credential` has counted.
    fn admit_if_room(&self, credential: Credential, now: Time, unwritten: u32) -> Admission {
        let Credential { secret, rate_minute, rate_left, .. } = credential;
        let rest = self.unwritten_counts.add(secret, rate_minute, rate_left, unwritten);
        Credential { rate_left: rest.unwrap_or(0), ..credential }
            .into_admission(now, rest.is_some())
    }

    async fn try_admit(&self, key: &Key, mut requests: u32) -> Result<Admission> {
        let now = self.now();
        let minute = minute_of(now);
        loop {
            // An instance whose clock is behind counts into the newer minute, and never reopens one.
            let update = "SET rate_left = rate_left - :n";
            let condition = "rate_minute >= :minute AND rate_left >= :n";
            let found = match self.count(key, update, condition, minute, requests).await? {
                Count::Made(credential) => return Ok(self.admit_if_room(credential, now, 0)),
                Count::NoSuchSecret => return Ok(Admission::Unknown),
                Count::Refused(credential) => credential,
            };
            if requests > found.rate_limit {
                // Otherwise a token with a small limit could never wait on a poll.
                requests = found.rate_limit;
                continue;
            }
            if found.rate_minute >= minute {
                return Ok(found.into_admission(now, false));
            }
            let (update, left) =
                ("SET rate_minute = :minute, rate_left = :n", found.rate_limit - requests);
            return match self.count(key, update, "rate_minute < :minute", minute, left).await? {
                Count::Made(credential) => Ok(self.admit_if_room(credential, now, 0)),
                Count::NoSuchSecret => Ok(Admission::Unknown),
                Count::Refused(_) => Err(StoreError::Stale(Kind::Credential)),
            };
        }
    }

    async fn count(
        &self,
        key: &Key,
        update: &str,
        condition: &str,
        minute: i64,
        n: u32,
    ) -> Result<Count> {
        let request = (self.clients.dynamodb.update_item().table_name(self.table()))
            .set_key(Some(key.attributes()))
            .update_expression(update)
            .condition_expression(condition)
            .expression_attribute_values(":minute", number(minute))
            .expression_attribute_values(":n", number(n))
            .return_values(ReturnValue::AllNew)
            .return_values_on_condition_check_failure(ReturnValuesOnConditionCheckFailure::AllOld);
        past_conflicts(|| async {
            let error = match request.clone().send().await {
                Ok(reply) => {
                    let updated = Stored::decode(reply.attributes.unwrap_or_default())?;
                    return Ok(Count::Made(updated.value));
                }
                Err(error) => error,
            };
            let Some(UpdateItemError::ConditionalCheckFailedException(failed)) =
                error.as_service_error()
            else {
                return Err(error.into());
            };
            match failed.item.clone().filter(|item| !item.is_empty()) {
                Some(item) => Ok(Count::Refused(Stored::decode(item)?.value)),
                None => Ok(Count::NoSuchSecret),
            }
        })
        .await
    }
}
