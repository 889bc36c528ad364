//! Work that outlives a request: jobs, their workers, and the sweeper that sees each one end.

mod error;
mod job;
mod litter;
mod sweeper;
mod worker;

pub use self::error::{JobError, JobResult};
pub(crate) use self::job::{DELIVERY_TIME, Job, LONGEST_LIFE};
pub use self::job::{Lease, Task, Ticket};
pub(crate) use self::litter::Reservation;
