//! Senn's vocabulary: ids, scopes, secrets, errors and the two tables of operations.
//!
//! Nothing here does I/O. The tables, [`agent::OPERATIONS`] and [`owner::OPERATIONS`], are data:
//! the server mounts handlers on their rows, and the CLI calls through them.

pub mod agent;
mod clock;
pub mod collections;
pub mod console;
mod digest;
mod endpoints;
mod file_name;
mod filters;
pub mod gateway;
mod guid;
mod id;
pub mod limits;
pub mod messages;
mod operation;
pub mod owner;
mod page;
mod patterns;
mod price;
mod problem;
mod scope;
mod secret;
pub mod text;
mod time;
pub mod withdrawal;

pub use clock::Clock;
pub use collections::Collection;
pub use digest::Digest;
pub use endpoints::ENDPOINTS;
pub use file_name::FileName;
pub use filters::{FilterType, Filters};
pub use guid::Guid;
pub use id::{
    ChangeId, DocumentId, Id, IdKind, Ids, JobId, MessageId, ObjectId, RecordId, RunId, Stamp,
    TokenId, WorkspaceId,
};
pub use operation::{Access, Nothing, Operation, Row};
pub use page::{ListQuery, Page};
pub use price::{Credits, ModelTokens, Prices, Product};
pub use problem::{Code, Problem};
pub use scope::Scope;
pub use secret::{Secret, SecretKind};
pub use time::{Period, Time};
