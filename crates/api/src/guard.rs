//! Decides who is calling, whether the minute has room, and whether they may.

use senn_core::{Access, Code, Problem, Secret, limits};
use senn_store::{Admission, Allowance, Principal, Store};
use serde_json::Value;

use crate::address::Resource;

/// What the guard has learnt of a caller, for the response's headers and the log.
#[derive(Default)]
pub struct Caller {
    pub principal: Option<Principal>,
    pub allowance: Option<Allowance>,
    /// The MCP URL that was called, if it was one.
    pub resource: Option<Resource>,
    /// What a token must be bound to, where no other will do.
    pub bound_to: Option<&'static str>,
}

impl Caller {
    /// Counts `requests` against `secret`, and returns its holder if they have `access`. Where
    /// that is none, any agent token will do.
    pub async fn admit(
        &mut self,
        store: &Store,
        secret: Option<Secret>,
        requests: u32,
        access: Option<Access>,
    ) -> Result<Principal, Problem> {
        let deny = |code, what: &str| Err(denial(code, what, access));
        let Some(secret) = secret else {
            return deny(Code::MissingToken, "Send the header Authorization: Bearer <token>.");
        };
        let principal = match store.admit(&secret, requests).await? {
            Admission::Unknown => {
                return deny(Code::InvalidToken, "The token is unknown or revoked.");
            }
            Admission::Expired => return deny(Code::InvalidToken, "The token has expired."),
            Admission::Limited(principal, allowance) => {
                (self.principal, self.allowance) = (Some(principal), Some(allowance));
                return Err(rate_limited(store, allowance));
            }
            Admission::Admitted(Principal::Agent { resource, .. }, _)
                if self.bound_to.is_some_and(|only| resource.as_deref() != Some(only)) =>
            {
                return deny(Code::InvalidToken, "The token is not for this URL.");
            }
            Admission::Admitted(Principal::Agent { resource: Some(bound), .. }, _)
                if self.bound_to.is_none()
                    && self.resource.as_ref().is_none_or(|called| called.url() != bound) =>
            {
                return deny(Code::InvalidToken, &format!("The token works only at {bound}."));
            }
            Admission::Admitted(principal, allowance) => {
                self.allowance = Some(allowance);
                self.principal.insert(principal)
            }
        };
        check(principal, access).map(|()| principal.clone())
    }
}

/// Refuses a caller without `access`. Where that is none, any agent token will do.
pub fn check(principal: &Principal, access: Option<Access>) -> Result<(), Problem> {
    let is_agent = matches!(principal, Principal::Agent { .. });
    match access {
        _ if access.map_or(is_agent, |access| principal.may(access)) => Ok(()),
        Some(needed) if is_agent && needed.is_for_agents() => {
            let scope = needed.lacking(|scope| principal.has_scope(scope));
            Err(Problem {
                scope,
                ..denial(Code::InsufficientScope, "The token lacks a scope.", access)
            })
        }
        _ => Err(denial(Code::WrongCredential, "This is another kind of credential.", access)),
    }
}

/// How many requests one with this `wait` argument counts as.
pub fn weight_of_wait(wait: &Value) -> u32 {
    let seconds = wait.as_f64().or_else(|| wait.as_str()?.parse().ok());
    if seconds.is_some_and(|seconds| seconds > 0.0) { limits::WAIT_REQUESTS } else { 1 }
}

fn denial(code: Code, what: &str, access: Option<Access>) -> Problem {
    let needed = access.map_or("an agent token".into(), |access| access.credential(""));
    let scope = access.and_then(|access| access.lacking(|_| false));
    Problem { scope, ..Problem::new(code, format!("{what} This operation needs {needed}.")) }
}

fn rate_limited(store: &Store, allowance: Allowance) -> Problem {
    let limit = allowance.limit;
    let detail =
        format!("The limit of {limit} requests a minute is reached. Wait for Retry-After.");
    Problem::new(Code::RateLimited, detail).retry_after(allowance.resets_at.since(store.now()))
}
