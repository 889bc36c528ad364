//! Replies that share one stream, each handed to the call that waits for it.

use std::collections::HashMap;
use std::sync::Mutex;
use std::time::Instant;

use tokio::sync::{oneshot, watch};

use super::message::{Incoming, RpcResult};
use crate::failure::Fault;
use crate::{MB, lock};

/// Bytes that a server may send from one awaited reply to the end of the next.
pub const UNANSWERED_BYTES: usize = 20 * MB;
/// What the shortest line counts as, since a flood of those costs time rather than memory.
const LEAST_BYTES: usize = 128;

pub struct Inbox {
    who: String,
    state: Mutex<State>,
    /// Why no more replies will come. It is set under the lock of `state`.
    end: watch::Sender<Option<Fault>>,
}

struct State {
    waiting: HashMap<u64, oneshot::Sender<RpcResult>>,
    last_used: Instant,
    unanswered_bytes: usize,
    is_in_doubt: bool,
}

/// A call's place in the inbox.
pub struct Expected<'a> {
    inbox: &'a Inbox,
    id: u64,
    reply: oneshot::Receiver<RpcResult>,
    /// Tells the server, if the call is given up.
    cancel: &'a (dyn Fn() + Sync),
}

impl Inbox {
    pub fn new(who: String) -> Self {
        let (waiting, last_used) = (HashMap::new(), Instant::now());
        let state = State { waiting, last_used, unanswered_bytes: 0, is_in_doubt: false };
        Self { who, state: Mutex::new(state), end: watch::Sender::new(None) }
    }

    /// Makes room for the reply to a request that is about to be sent.
    pub(super) fn expect<'a>(
        &'a self,
        id: u64,
        cancel: &'a (dyn Fn() + Sync),
    ) -> Result<Expected<'a>, Fault> {
        let mut state = lock(&self.state);
        if let Some(fault) = self.end.borrow().clone() {
            return Err(fault.having_run(false));
        }
        let (sender, reply) = oneshot::channel();
        state.waiting.insert(id, sender);
        state.last_used = Instant::now();
        Ok(Expected { inbox: self, id, reply, cancel })
    }

    /// Counts what the server sent. If that is a flood, this closes the inbox and says no.
    pub fn admit(&self, bytes: usize) -> bool {
        let mut state = lock(&self.state);
        state.unanswered_bytes += bytes.max(LEAST_BYTES);
        if state.unanswered_bytes <= UNANSWERED_BYTES {
            return true;
        }
        let message = format!("{} sent too much without answering, and was cut off.", self.who);
        self.close_locked(&mut state, Fault::during(message));
        false
    }

    /// Takes a message from the server, and returns what to send back, if anything.
    pub fn receive(&self, text: &[u8]) -> Option<Vec<u8>> {
        match Incoming::read(text) {
            Incoming::Request(answer) => return Some(answer),
            Incoming::Response(Some(id), reply) => {
                let mut state = lock(&self.state);
                let _ = state.waiting.remove(&id)?.send(reply);
                (state.last_used, state.unanswered_bytes) = (Instant::now(), 0);
                state.is_in_doubt = false;
            }
            Incoming::Response(None, _) | Incoming::Other => {}
        }
        None
    }

    /// Whether a call was given up, and the server has answered none since.
    pub fn is_in_doubt(&self) -> bool {
        lock(&self.state).is_in_doubt
    }

    /// Whether no call is waiting.
    pub fn is_idle(&self) -> bool {
        lock(&self.state).waiting.is_empty()
    }

    /// When a call last began or ended.
    pub fn last_used(&self) -> Instant {
        lock(&self.state).last_used
    }

    /// Closes the inbox, unless it has been used after [`Self::last_used`] said `since`.
    pub fn close_if_unused(&self, since: Instant, fault: Fault) -> bool {
        let mut state = lock(&self.state);
        let is_unused = state.last_used == since;
        if is_unused {
            self.close_locked(&mut state, fault);
        }
        is_unused
    }

    /// Fails the calls that wait, and all later ones. The first reason given stands.
    pub fn close(&self, fault: Fault) {
        self.close_locked(&mut lock(&self.state), fault);
    }

    pub fn is_closed(&self) -> bool {
        self.end.borrow().is_some()
    }

    pub async fn closed(&self) {
        // Waiting fails only without a sender, and `self` holds one.
        drop(self.end.subscribe().wait_for(Option::is_some).await);
    }

    fn close_locked(&self, state: &mut State, fault: Fault) {
        self.end.send_modify(|end| *end = end.take().or(Some(fault)));
        state.waiting.clear();
    }
}

impl Expected<'_> {
    pub async fn reply(mut self) -> Result<RpcResult, Fault> {
        (&mut self.reply).await.map_err(|_| {
            let end = self.inbox.end.borrow().clone();
            end.unwrap_or_else(|| Fault::during(format!("{} did not answer.", self.inbox.who)))
        })
    }
}

impl Drop for Expected<'_> {
    fn drop(&mut self) {
        let mut state = lock(&self.inbox.state);
        if state.waiting.remove(&self.id).is_some() {
            (state.last_used, state.is_in_doubt) = (Instant::now(), true);
            (self.cancel)();
        }
    }
}
