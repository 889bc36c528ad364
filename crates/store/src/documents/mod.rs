//! Documents from acceptance to deletion, and the head that says which of them are searched.

mod acceptance;
mod backup;
mod catalogue;
mod deletion;
mod feeding;
mod file;
mod gate;
mod head;
mod merge;
mod names;
mod record;
mod reindex;
mod repair;
mod training;
mod uploads;

pub use self::acceptance::{Acceptance, Original};
pub use self::catalogue::Catalogue;
pub(crate) use self::catalogue::Catalogues;
pub use self::feeding::{Fed, Intent};
pub use self::gate::Gate;
pub use self::head::{Head, SegmentRef};
pub use self::merge::{MergeResult, MergedSegment};
pub use self::record::DocumentRecord;
pub use self::reindex::{Rebuilt, ReindexStep};
pub(crate) use self::repair::note_lost_original;
pub use self::training::{Publication, Readable};
