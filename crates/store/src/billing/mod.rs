//! Charging once, and only for results: idempotency keys, the ledger and balances.

mod ledger;
mod replays;
mod settlement;
mod spending;
mod tallies;

pub(crate) use self::ledger::Balance;
pub use self::ledger::{Charge, Entry, EntryKind, Payer};
pub use self::replays::{Claim, Claimed, ReplayKey};
pub use self::settlement::Settlement;
