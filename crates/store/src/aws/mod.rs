//! Plumbing over the SDK's clients, which knows none of Senn's rules.

mod clients;
mod connector;
mod counters;
mod dynamodb;
mod item;
mod objects;
pub mod provision;
mod queue;
mod secrets;
mod table;
mod transaction;
mod trust;

pub(crate) use self::clients::Clients;
pub use self::clients::{Connection, Resources};
pub(crate) use self::counters::{Amounts, Count, HOUR, Lanes, first_open_hour, hour_of};
pub(crate) use self::item::{Attributes, Item, Stored, number, text};
pub(crate) use self::objects::Folder;
pub use self::objects::ObjectKey;
pub use self::queue::Queue;
pub use self::secrets::KeySource;
pub use self::transaction::Transaction;
