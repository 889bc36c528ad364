//! Reaches the servers, programs and functions that users name.
//!
//! [`Upstreams`] is the one way out, and holds the guards: public addresses, allowed programs and
//! tagged resources only, each call under a deadline and a size limit. Whatever may have had an
//! effect is never sent twice.

mod aws;
mod command;
mod deadline;
mod failure;
mod mcp;
mod runner;
mod upstreams;
mod web;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use crate::aws::Execution;
pub use crate::command::RunnerEvent;
pub use crate::failure::{Failure, Rejection};
pub use crate::mcp::{Catalogue, McpServer};
pub use crate::runner::Runner;
pub use crate::upstreams::{Settings, Upstreams};

const MB: usize = 1024 * 1024;

/// Nothing here is left half changed under a lock, so a panic elsewhere spoils none.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
