//! The data directory, and the lock that keeps a second server out of it.

use std::fs::{DirBuilder, File, TryLockError};
use std::path::{Path, PathBuf};

use crate::LocalError;

pub(crate) const TABLES: &str = "dynamodb.sqlite";
pub(crate) const QUEUES: &str = "sqs.sqlite";
pub(crate) const S3_CATALOGUE: &str = "s3.sqlite";
pub(crate) const OBJECTS: &str = "objects";
/// An empty file, which is there from a salvage without the table's log until that is seen to.
pub(crate) const LOST_WRITES: &str = "lost-writes";

/// Holds a directory until it is dropped or the process dies.
pub(crate) struct DirectoryLock {
    file: File,
    /// A folder of our own, since the directory may be open to others and hold their files.
    pub(crate) data: PathBuf,
}

impl DirectoryLock {
    pub(crate) fn acquire(directory: &Path) -> Result<DirectoryLock, LocalError> {
        let data = directory.join("services");
        create_private(&data)?;
        let path = data.join("lock");
        let file = File::create(&path).map_err(LocalError::file(&path))?;
        match file.try_lock() {
            Ok(()) => Ok(DirectoryLock { file, data }),
            Err(TryLockError::WouldBlock) => {
                Err(LocalError::DirectoryInUse { directory: directory.to_owned() })
            }
            Err(TryLockError::Error(source)) => Err(LocalError::File { path, source }),
        }
    }
}

impl Drop for DirectoryLock {
    fn drop(&mut self) {
        // Closing is not enough: a child that is being spawned shares the descriptor for a moment.
        let _ = self.file.unlock();
    }
}

/// Creates what is missing of `directory` and its parents, for their owner alone.
pub(crate) fn create_private(directory: &Path) -> Result<(), LocalError> {
    let is_missing = |path: &&Path| !path.as_os_str().is_empty() && !path.exists();
    let missing: Vec<_> = directory.ancestors().take_while(is_missing).collect();
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(directory).map_err(LocalError::file(directory))?;
    missing.into_iter().try_for_each(|created| sync_directory(&created.join("..")))
}

/// Brings the names in a directory to the disk.
pub(crate) fn sync_directory(directory: &Path) -> Result<(), LocalError> {
    File::open(directory).and_then(|open| open.sync_all()).map_err(LocalError::file(directory))
}
