//! A farm's records, and the one query that reads them.
//!
//! A [`Table`] is one collection, and never changes. A [`Farm`] is the tables that a caller may
//! read; links are resolved against it when they are read, so they follow their targets.

mod difference;
pub mod ear_tag;
mod edit;
mod encoding;
mod export;
mod farm;
pub mod german;
pub mod import;
mod kept;
mod layers;
pub mod links;
pub mod mapping;
mod query;
mod record;
mod release;
mod source;
pub mod storage;
mod table;
mod table_format;
mod value;
mod values;
pub mod write;

pub use jiff::civil::Date;
pub use rust_decimal::Decimal;

pub use crate::difference::Difference;
pub use crate::edit::{Edit, Edited};
pub use crate::farm::{Farm, Link};
pub use crate::kept::Kept;
pub use crate::query::Query;
pub use crate::record::Record;
pub use crate::release::{
    Hint, Hold, Journal, Note, Paper, Papers, Reading, RegisterLine, Retiring, Standing, Subject,
    Verdict,
};
pub use crate::source::SourceRow;
pub use crate::storage::FarmCache;
pub use crate::table::Table;
pub use crate::value::{Value, comparable};
pub use crate::values::Values;
