//! What Senn's Lambda functions share. Each binary's `main` only wires.

mod environment;
mod http_events;
mod operator_key;

pub use lambda_runtime::Error;

pub use crate::environment::{Environment, allowed_commands};
pub use crate::http_events::serve;
pub use crate::operator_key::OperatorKey;
