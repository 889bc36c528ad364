//! Space that is held back, so that a full disk leaves room to pay for answers, delete and restart.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use rustix::fs::{FallocateFlags, fallocate, statvfs};
use rustix::io::Errno;

use crate::Options;

const RESERVE_BYTES: u64 = 8 << 20;
/// What must be free beside the reserve for the disk to count as having room.
const ROOM_BYTES: u64 = 4 << 20;
/// SQLite, when it cannot extend its index of a log, says only that there was an I/O error.
const NEXT_TO_NOTHING: u64 = 256 << 10;

/// The disk counts as full from the first write that does not fit until the reserve is back.
pub(crate) struct Reserve {
    directory: PathBuf,
    is_spent: AtomicBool,
    urgent_objects: &'static [&'static str],
}

impl Reserve {
    pub(crate) fn new(directory: &Path, options: Options) -> Self {
        let (directory, urgent_objects) = (directory.into(), options.urgent_objects);
        let reserve = Self { directory, is_spent: false.into(), urgent_objects };
        if !options.is_scratch && reserve.allocate().is_err() {
            reserve.spend();
        }
        reserve
    }

    pub(crate) fn is_spent(&self) -> bool {
        self.is_spent.load(Ordering::SeqCst)
    }

    pub(crate) fn spend(&self) {
        fs::remove_file(self.path()).ok();
        if !self.is_spent.swap(true, Ordering::SeqCst) {
            tracing::error!("the disk is full, so no files are taken until space is freed");
        }
    }

    /// Takes the reserve back if it was spent and there is room now, and says whether it has.
    pub(crate) fn renew(&self) -> bool {
        let is_renewed = self.is_spent() && self.allocate().is_ok();
        if is_renewed {
            self.is_spent.store(false, Ordering::SeqCst);
            tracing::info!("the disk has room again");
        }
        is_renewed
    }

    /// Keeps what is left of the reserve from all but urgent objects.
    pub(crate) fn admit(&self, key: &str) -> io::Result<()> {
        let is_urgent = self.urgent_objects.iter().any(|prefix| key.starts_with(prefix));
        if self.is_spent() && !is_urgent { Err(Errno::NOSPC.into()) } else { Ok(()) }
    }

    /// Whether a lack of space is why a call failed. Dynoxide passes errors on only as text.
    pub(crate) fn explains(&self, failure: &str) -> bool {
        let of_system = [Errno::NOSPC, Errno::DQUOT].map(|errno| errno.to_string());
        of_system.iter().any(|text| failure.contains(text))
            || failure.contains("database or disk is full")
            || self.free_bytes() < NEXT_TO_NOTHING
    }

    fn allocate(&self) -> io::Result<()> {
        let held = fs::metadata(self.path()).map_or(0, |file| file.len());
        // Trying would fill the disk for a moment, and fail the writes of others.
        if self.free_bytes().saturating_add(held) < RESERVE_BYTES + ROOM_BYTES {
            return Err(Errno::NOSPC.into());
        }
        let file = File::options().create(true).append(true).open(self.path())?;
        match fallocate(&file, FallocateFlags::empty(), 0, RESERVE_BYTES) {
            Err(Errno::NOSPC | Errno::DQUOT) => file.set_len(0).and(Err(Errno::NOSPC.into())),
            // A file system that cannot hold space back goes without.
            _ => Ok(()),
        }
    }

    fn free_bytes(&self) -> u64 {
        statvfs(&self.directory).map_or(u64::MAX, |it| it.f_bavail.saturating_mul(it.f_frsize))
    }

    fn path(&self) -> PathBuf {
        self.directory.join("reserve")
    }
}
