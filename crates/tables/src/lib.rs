//! Lists as people keep them. No I/O, and no knowledge of farms.
//!
//! A file is read into [`Sheet`]s, which are grids of [`Cell`]s. [`find`] tells a sheet's titles and
//! totals from its [`FileTable`]s, whose columns have names and types.

mod cell;
mod find;
mod markdown;
mod packing;
mod sheet;
mod table;
pub mod values;

pub use crate::cell::{Cell, Row};
pub use crate::find::{Known, SheetPart, find};
pub use crate::markdown::tables_in;
pub use crate::packing::{ATTACHMENT, pack, unpack};
pub use crate::sheet::{EXTRA_PREFIX, Sheet, is_workbook, read_sheets, read_workbook};
pub use crate::table::{Aside, AsideKind, Column, ColumnKind, FileTable, Typed};
