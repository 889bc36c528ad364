//! Collections and the tables in files, as one catalogue that can be described and queried.

mod catalog;
mod columns;
mod description;
mod functions;
mod names;
mod sql;
mod views;

pub use self::catalog::{Catalog, Wanted};
pub(crate) use self::catalog::{spreadsheets, tables_of};
pub use self::names::Named;
