//! Reads a workspace for a backup, and keeps track of a restore.
//!
//! Each kind of item says in its own module how it is saved and restored. `section` is what they
//! have in common, `pages` puts them in order, and `salvage` leaves out what is damaged.

mod flaw;
mod ledger;
mod pages;
mod restore;
mod salvage;
mod section;

pub use self::flaw::Flaw;
pub(crate) use self::restore::unless_restored;
pub use self::restore::{Restoring, Uploaded};
pub use self::salvage::IsSound;
pub(crate) use self::section::{BackupEntry, Entries, Saveable, Span, StoredFile};
