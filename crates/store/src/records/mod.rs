//! The collections as immutable objects, the head that names them, and the changes that replace them.

mod alteration;
mod backup;
mod changes;
mod head;
mod imports;
mod repair;

pub use self::alteration::Alteration;
pub(crate) use self::alteration::Staged;
pub(crate) use self::changes::ChangeRecord;
pub use self::head::RecordsHead;
pub use self::imports::{ImportOutcome, ImportRecord};
pub(crate) use self::repair::doubt_after_losing;
pub use self::repair::stands_for_lost_records;
