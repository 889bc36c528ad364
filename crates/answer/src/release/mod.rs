//! Questions on when milk or meat is released. The verdicts are those of `senn_records`.

mod listing;
mod papers;
mod question;
mod subject;
mod telling;

pub use self::listing::list;
pub use self::papers::PaperCache;
pub use self::question::{ReleaseQuestion, states_verdict};
pub use self::subject::is_on_animals;
pub use self::telling::tell;
