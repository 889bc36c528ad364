use std::sync::{Arc, Mutex, PoisonError, Weak};

use crate::Table;

/// What a table has worked out against another, which may be replaced while it stays.
#[derive(Debug, Default)]
pub struct Kept<Work>(Mutex<(Weak<Table>, Work)>);

impl<Work: Clone> Kept<Work> {
    /// Works it out anew only if `other` is not the table that it was the last time.
    pub fn against(&self, other: &Arc<Table>, work_out: impl FnOnce() -> Work) -> Work {
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if kept.0.as_ptr() != Arc::as_ptr(other) {
            *kept = (Arc::downgrade(other), work_out());
        }
        kept.1.clone()
    }
}
