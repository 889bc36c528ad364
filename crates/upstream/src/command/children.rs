//! The children that are running.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use futures_util::future::join_all;
use tokio::sync::mpsc;

use super::PROGRAM;
use super::process::{Process, stopped};
use crate::deadline::START_TIME;
use crate::failure::Fault;
use crate::lock;
use crate::mcp::Inbox;

const MOST_CHILDREN: usize = 16;
/// Messages that may wait for a child to read them.
const QUEUED_MESSAGES: usize = 64;

/// A running program. Dropping this ends it.
pub struct Child {
    pub inbox: Arc<Inbox>,
    input: mpsc::Sender<Vec<u8>>,
}

impl Child {
    /// Queues a message. A task writes it, so a caller that gives up leaves no half line behind.
    pub async fn send(&self, message: Vec<u8>) {
        // If the program has ended, its inbox tells why.
        let _ = self.input.send(message).await;
    }

    /// The same, unless the program has stopped reading.
    pub fn try_send(&self, message: Vec<u8>) {
        let _ = self.input.try_send(message);
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        self.inbox.close(stopped());
    }
}

#[derive(Default)]
pub struct Children(Mutex<Vec<Running>>);

#[derive(Clone)]
struct Running {
    server_id: String,
    inbox: Arc<Inbox>,
    /// Closed once the process group is gone.
    input: mpsc::Sender<Vec<u8>>,
}

impl Children {
    /// Starts a program, in the place of the longest unused one if there are too many.
    pub fn start(
        &self,
        server_id: &str,
        program: &str,
        args: &[String],
        env: &BTreeMap<String, String>,
    ) -> Result<Child, Fault> {
        let mut running = lock(&self.0);
        running.retain(|child| !child.input.is_closed());
        let open = || running.iter().map(|child| &child.inbox).filter(|inbox| !inbox.is_closed());
        if open().count() >= MOST_CHILDREN {
            // A child whose caller left during its start never becomes idle, so one that is unused
            // for longer than a start may go too.
            let used = open().map(|inbox| (inbox.last_used(), inbox));
            let idle =
                used.filter(|(since, inbox)| inbox.is_idle() || since.elapsed() > START_TIME);
            let longest = idle.min_by_key(|(since, _)| *since);
            if !longest.is_some_and(|(since, inbox)| inbox.close_if_unused(since, stopped())) {
                let message =
                    format!("{MOST_CHILDREN} programs are busy already. Try again later.");
                return Err(Fault::before(message));
            }
        }

        let inbox = Arc::new(Inbox::new(PROGRAM.into()));
        let (input, queue) = mpsc::channel(QUEUED_MESSAGES);
        let process = Process::start(program, args, env)?;
        tokio::spawn(process.supervise(inbox.clone(), input.clone(), queue));
        running.push(Running {
            server_id: server_id.into(),
            inbox: inbox.clone(),
            input: input.clone(),
        });
        Ok(Child { inbox, input })
    }

    /// Ends one server's children, or all, and waits until they are gone.
    pub async fn stop(&self, server_id: Option<&str>) {
        let mut chosen = lock(&self.0).clone();
        chosen.retain(|child| server_id.is_none_or(|id| id == child.server_id));
        for child in &chosen {
            child.inbox.close(stopped());
        }
        join_all(chosen.iter().map(|child| child.input.closed())).await;
    }
}
