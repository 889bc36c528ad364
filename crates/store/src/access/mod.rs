//! Who may do what: credentials, and the operator, workspaces and tokens that hold them.

mod app;
mod backup;
mod credentials;
mod oauth;
mod operator;
mod sessions;
mod tokens;
mod unwritten;
mod workspaces;

pub use self::app::Consent;
pub use self::credentials::{Admission, Allowance, Principal};
pub use self::oauth::Issued;
pub(crate) use self::tokens::TokenRecord;
pub(crate) use self::unwritten::UnwrittenCounts;
