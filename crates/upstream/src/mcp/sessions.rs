//! A session for each server and caller, kept so that a warm call is one exchange.

use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex};

use futures_util::future::BoxFuture;
use lru::LruCache;
use senn_core::TokenId;
use serde_json::Value;
use serde_json::value::RawValue;

use super::McpServer;
use super::session::{Request, Session};
use super::transport::Transports;
use crate::deadline::Deadline;
use crate::failure::Fault;
use crate::lock;

const REMEMBERED: NonZeroUsize = NonZeroUsize::new(512).unwrap();

/// A server's id, and whose session it is.
type Place = (String, Option<TokenId>);

pub struct Sessions {
    transports: Transports,
    slots: Mutex<LruCache<Place, Arc<Slot>>>,
}

/// One server, with one set of settings.
struct Slot {
    server: McpServer,
    who: String,
    session: Mutex<Option<Arc<Session>>>,
    /// Locked by the one call that checks or opens the session. A program's opening outlasts a call
    /// that gives up on it, so that one which is slow to start is ready for the next.
    opening: tokio::sync::Mutex<Option<BoxFuture<'static, Result<Session, Fault>>>>,
}

impl Sessions {
    pub fn new(transports: Transports) -> Self {
        Self { transports, slots: Mutex::new(LruCache::sparse(REMEMBERED)) }
    }

    /// The result of a request. It is sent a second time, in a new session, only if the first
    /// surely was not run.
    pub async fn ask(
        &self,
        server: &McpServer,
        caller: Option<TokenId>,
        request: Request<'_>,
        deadline: Deadline,
    ) -> Result<Box<RawValue>, Fault> {
        let slot = self.slot(server, caller);
        let mut may_repeat = true;
        loop {
            let session = deadline.prepare(&slot.who, slot.session(&self.transports)).await?;
            let had_session = session.transport.has_session();
            let (fault, is_stale) = match deadline.run(&slot.who, session.ask(request)).await {
                Ok(Ok(result)) => return Ok(result),
                Ok(Err(refusal)) => {
                    let is_stale = refusal.is_stale(had_session);
                    // A server that cannot find a session may say so with any status.
                    let is_suspect = refusal.code.is_none_or(|code| code == -32000)
                        && refusal.status.is_some_and(|status| status.is_server_error());
                    if is_stale || is_suspect || refusal.is_misdirected() {
                        slot.forget(&session);
                    }
                    (refusal.fault(&slot.who), is_stale)
                }
                Err(fault) => {
                    let is_stale = !fault.may_have_run && session.has_ended();
                    (fault, is_stale)
                }
            };
            if !(is_stale && may_repeat) {
                return Err(fault);
            }
            may_repeat = false;
        }
    }

    /// Opens the session without a caller anew, and tells what the server says of itself now.
    pub async fn greet(&self, server: &McpServer, deadline: Deadline) -> Result<Value, Fault> {
        lock(&self.slots).pop(&(server.id().into(), None));
        let slot = self.slot(server, None);
        Ok(deadline.prepare(&slot.who, slot.session(&self.transports)).await?.greeting.clone())
    }

    /// Forgets one server, or all, and reaps their children.
    pub async fn stop(&self, server_id: Option<&str>) {
        self.forget(server_id);
        self.transports.children.stop(server_id).await;
    }

    fn forget(&self, server_id: Option<&str>) {
        let mut slots = lock(&self.slots);
        let is_chosen = |(id, _): &&Place| server_id.is_none_or(|chosen| chosen == id);
        let chosen: Vec<_> =
            slots.iter().map(|(place, _)| place).filter(is_chosen).cloned().collect();
        for place in chosen {
            slots.pop(&place);
        }
    }

    fn slot(&self, server: &McpServer, caller: Option<TokenId>) -> Arc<Slot> {
        let place = (server.id().into(), caller);
        let mut slots = lock(&self.slots);
        if let Some(slot) = slots.get(&place).filter(|slot| slot.server == *server) {
            return slot.clone();
        }
        let (session, opening) = (Mutex::new(take_spare(&slots, server)), Default::default());
        let slot = Arc::new(Slot { server: server.clone(), who: server.who(), session, opening });
        slots.put(place, slot.clone());
        slot
    }
}

/// The program that a refresh has left running. It knows no caller yet, and saves the first a start.
fn take_spare(slots: &LruCache<Place, Arc<Slot>>, server: &McpServer) -> Option<Arc<Session>> {
    let McpServer::Command { id, .. } = server else { return None };
    let spare = slots.peek(&(id.clone(), None)).filter(|slot| slot.server == *server)?;
    lock(&spare.session).take()
}

impl Slot {
    async fn session(&self, transports: &Transports) -> Result<Arc<Session>, Fault> {
        let mut kept = self.opening.lock().await;
        let known = lock(&self.session).clone();
        if let Some(session) = known {
            if session.is_usable().await {
                return Ok(session);
            }
            self.forget(&session);
        }

        let opening = match kept.take() {
            Some(opening) => opening,
            None => Box::pin(Session::open(transports.to(&self.server)?, self.who.clone())),
        };
        let opened = match self.server {
            McpServer::Command { .. } => kept.insert(opening).await,
            _ => opening.await,
        };
        *kept = None;
        Ok(lock(&self.session).insert(Arc::new(opened?)).clone())
    }

    /// Calls that still use the session finish in it.
    fn forget(&self, session: &Arc<Session>) {
        lock(&self.session).take_if(|known| Arc::ptr_eq(known, session));
    }
}
