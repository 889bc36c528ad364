use rusqlite::Connection;
use tokio::sync::Notify;

/// What an action works with: one transaction, at one instant.
pub(super) struct Context<'a> {
    pub(super) connection: &'a Connection,
    pub(super) now: i64,
    pub(super) arrivals: &'a Notify,
}
