//! A workspace is kept whole through a backup and through an upgrade, and erased whole.

mod access;
mod erasure;
mod gateway;
mod repairs;
mod restores;
pub mod snapshot;
mod upgrades;
pub mod workspace;
