//! When milk, meat, organs and eggs are released. Nothing else may work this out.
//!
//! The work items are read once into `entries`, each with its `terms` and its animals. A
//! [`Journal`] holds those, the `births` and the farm's `papers` against one day, and gives a
//! [`Verdict`] for an animal or a group. `holds` keep the blocks that a change to the records would
//! have ended.

mod births;
mod entries;
mod german;
mod giving;
mod holds;
mod journal;
mod listing;
mod milder;
mod papers;
mod register;
mod retiring;
mod search;
mod stated;
pub(crate) mod terms;
mod verdict;
mod written;

pub(crate) use self::births::Births;
pub(crate) use self::entries::Entries;
pub use self::holds::Hold;
pub(crate) use self::holds::{Pinned, holds_after};
pub use self::journal::{Journal, Subject};
pub use self::listing::Standing;
pub(crate) use self::milder::is_any_milder;
pub use self::papers::{Hint, Paper, Papers, Reading};
pub use self::register::RegisterLine;
pub use self::retiring::{Note, Retiring};
pub use self::verdict::Verdict;
