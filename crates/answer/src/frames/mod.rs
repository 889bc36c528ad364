//! Everything that has rows, in one shape: a question is matched against its headings and values.

mod collection;
mod column;
mod file;
mod frame;
mod own;
mod view;

pub use self::collection::day as day_cell;
pub use self::column::{Column, Entry, Kind, Role, Value};
pub use self::file::{frame as of_file, is_spreadsheet};
pub use self::frame::{Frame, LINKED, Origin};
pub use self::view::{At, Join, View};
