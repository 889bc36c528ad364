//! Brings changes to the disk. Those who wait at the same time share one sync.

use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};

use crate::{LocalError, Options};

type SyncFile = Box<dyn Fn() -> io::Result<()> + Send + Sync>;

/// Counts the changes to a file or a directory, and how many of them are on disk.
pub(crate) struct Syncer {
    sync: SyncFile,
    changed: AtomicU64,
    synced: AtomicU64,
    /// Held during a sync. After one that failed, the system may have dropped what it could not
    /// write, and a later success would prove nothing.
    has_failed: Mutex<bool>,
}

impl Syncer {
    pub(crate) fn of(path: &Path, options: Options) -> Result<Self, LocalError> {
        if options.is_scratch {
            return Ok(Self::new(Box::new(|| Ok(()))));
        }
        let file = File::open(path).map_err(LocalError::file(path))?;
        Ok(Self::new(Box::new(move || file.sync_data())))
    }

    fn new(sync: SyncFile) -> Self {
        Self { sync, changed: 0.into(), synced: 0.into(), has_failed: false.into() }
    }

    /// Notes a change that has been made, and returns its number.
    pub(crate) fn note_change(&self) -> u64 {
        self.changed.fetch_add(1, Ordering::SeqCst) + 1
    }

    pub(crate) fn last_change(&self) -> u64 {
        self.changed.load(Ordering::SeqCst)
    }

    /// Blocks until that change, and all before it, are on disk.
    pub(crate) fn wait_for(&self, change: u64) -> io::Result<()> {
        let is_synced = || self.synced.load(Ordering::SeqCst) >= change;
        if is_synced() {
            return Ok(());
        }
        let mut has_failed = self.has_failed.lock().unwrap_or_else(PoisonError::into_inner);
        if is_synced() {
            return Ok(());
        }
        if *has_failed {
            return Err(io::Error::other("the disk has failed a write: check it, and restart"));
        }
        let covered = self.last_change();
        (self.sync)().inspect_err(|_| *has_failed = true)?;
        self.synced.store(covered, Ordering::SeqCst);
        Ok(())
    }

    /// Blocks until the change that was just made is on disk.
    pub(crate) fn sync(&self) -> io::Result<()> {
        self.wait_for(self.note_change())
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;

    /// One whose sync with this number fails, and the count of its syncs.
    fn failing_at(number: u64) -> (Syncer, Arc<AtomicU64>) {
        let syncs = Arc::new(AtomicU64::new(0));
        let counted = syncs.clone();
        let sync = move || match counted.fetch_add(1, Ordering::SeqCst) + 1 == number {
            true => Err(io::Error::other("broken")),
            false => Ok(()),
        };
        (Syncer::new(Box::new(sync)), syncs)
    }

    #[test]
    fn one_sync_serves_all_changes_before_it_and_none_after_it() {
        let (syncer, syncs) = failing_at(0);
        syncer.wait_for(syncer.last_change()).unwrap();
        assert_eq!(syncs.load(Ordering::SeqCst), 0);
        for change in [(); 3].map(|()| syncer.note_change()) {
            syncer.wait_for(change).unwrap();
        }
        assert_eq!(syncs.load(Ordering::SeqCst), 1);
        syncer.sync().unwrap();
        assert_eq!(syncs.load(Ordering::SeqCst), 2);
    }

    #[test]
    fn after_a_failed_sync_no_later_change_counts_as_safe() {
        let (syncer, _) = failing_at(2);
        syncer.sync().unwrap();
        syncer.sync().unwrap_err();
        syncer.sync().unwrap_err();
        syncer.wait_for(1).unwrap();
    }
}
