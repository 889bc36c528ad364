//! On Lambda each request has a process to itself. Here they share the runtime's threads.

use std::future::poll_fn;
use std::pin::pin;

/// Runs `work`, and lets the runtime go on without its thread whenever it computes. However long that
/// takes, it holds up no other request.
pub async fn aside<T>(work: impl Future<Output = T>) -> T {
    let mut work = pin!(work);
    poll_fn(|context| tokio::task::block_in_place(|| work.as_mut().poll(context))).await
}
