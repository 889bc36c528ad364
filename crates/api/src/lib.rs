//! What every request goes through.
//!
//! A request goes one way: `rest` or `mcp` finds its row in a table of operations, the `guard` lets it in,
//! `charge` wraps it if the row has a price or writes, and the handler that was mounted on the row answers.

pub mod address;
mod calendar;
mod call;
mod charge;
pub mod documents;
mod guard;
mod handlers;
pub mod list;
pub mod logging;
pub mod mcp;
mod metrics;
pub mod openapi;
mod origins;
mod payload;
mod rest;
mod room;
mod schema;
mod scribe;
pub mod site;
mod wait;

pub use crate::call::{Call, Persona};
pub use crate::charge::{Bill, Receipt};
pub use crate::handlers::Api;
pub use crate::origins::Origin;
pub use crate::payload::to_json;
pub use crate::room::Room;
pub use crate::scribe::Scribe;
