//! What the inbox worker needs of the services: S3's events and objects under `inbox/{workspace id}/`,
//! the memory of which events were dealt with, and the results queue.

mod arrivals;
mod event;
mod notices;
mod objects;

pub use self::arrivals::Arrival;
pub use self::event::{INBOX_PREFIX, InboxObject};
pub use self::notices::InboxResult;
pub use self::objects::{INBOX_DAYS, InboxContent};
