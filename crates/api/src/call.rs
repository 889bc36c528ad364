use std::panic::AssertUnwindSafe;
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use futures_util::FutureExt;
use senn_core::{Code, Guid, Problem, Row, Scope, Time, WorkspaceId, limits};
use senn_store::{Claim, Payer, Principal, Store};

use crate::room::Room;

/// A request that the guard has let in.
#[derive(Clone)]
pub struct Call {
    /// The store.
    pub store: Store,
    pub(crate) row: &'static Row,
    pub(crate) principal: Principal,
    pub(crate) deadline: Time,
    pub(crate) persona: Option<Persona>,
    pub(crate) room: Room,
    /// Its idempotency key, once it holds that.
    pub(crate) claim: Option<Claim>,
    committing: Arc<AtomicBool>,
}

/// An agent of the gateway, in whose name a question is answered.
#[derive(Clone)]
pub struct Persona {
    /// Its resource. Idempotency keys belong to it, as they otherwise do to an operation.
    pub id: Guid,
    /// What its owner tells the model.
    pub instructions: String,
}

impl Call {
    pub(crate) fn new(
        store: Store,
        row: &'static Row,
        principal: Principal,
        arrival: Time,
    ) -> Self {
        let deadline = arrival + limits::REQUEST_TIME;
        let (room, committing) = (Room::Rest, Arc::default());
        Self { store, row, principal, deadline, persona: None, room, claim: None, committing }
    }

    /// The caller's workspace; for the operator, the knowledge base. No input ever names one.
    pub fn workspace(&self) -> WorkspaceId {
        self.payer().workspace
    }

    /// Who pays for the call.
    pub fn payer(&self) -> Payer {
        self.principal.payer()
    }

    /// When the call is abandoned.
    pub fn deadline(&self) -> Time {
        self.deadline
    }

    /// The gateway's agent that was called, if it was one.
    pub fn persona(&self) -> Option<&Persona> {
        self.persona.as_ref()
    }

    /// How much the reply may hold.
    pub fn room(&self) -> Room {
        self.room
    }

    /// Whether the caller's credential has `scope`.
    pub fn has_scope(&self, scope: Scope) -> bool {
        self.principal.has_scope(scope)
    }

    pub(crate) fn require_time_left(&self) -> Result<(), Problem> {
        if self.store.now() >= self.deadline {
            return Err(timeout());
        }
        Ok(())
    }

    /// From here on the call is not abandoned: a 504 must not follow a charge.
    pub(crate) fn begin_commit(&self) -> Result<(), Problem> {
        self.require_time_left()?;
        self.committing.store(true, Ordering::Relaxed);
        Ok(())
    }

    /// Runs a handler until the deadline, and turns its panic into an error.
    pub(crate) async fn run<T>(
        &self,
        handler: impl Future<Output = Result<T, Problem>>,
    ) -> Result<T, Problem> {
        let mut handler = pin!(AssertUnwindSafe(handler).catch_unwind());
        let outcome = tokio::select! {
            biased;
            outcome = &mut handler => outcome,
            () = self.store.clock().reach(self.deadline) => {
                if !self.committing.load(Ordering::Relaxed) {
                    return Err(timeout());
                }
                handler.await
            }
        };
        outcome.unwrap_or_else(|_| Err(Problem::internal("the handler panicked")))
    }
}

pub(crate) fn timeout() -> Problem {
    let seconds = limits::REQUEST_TIME.as_secs();
    let detail =
        format!("The request ran past {seconds} s and was abandoned, free of charge. Retry it.");
    Problem::new(Code::Timeout, detail)
}
