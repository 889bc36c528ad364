use std::io;
use std::path::PathBuf;

/// Why the embedded services could not be opened or maintained.
#[derive(Debug, thiserror::Error)]
pub enum LocalError {
    /// Another process, or another [`Services`](crate::Services), holds the directory.
    #[error("the data directory {} is in use by another server", directory.display())]
    DirectoryInUse {
        /// The directory that was asked for.
        directory: PathBuf,
    },
    /// The directory holds only a part of its data.
    #[error("the data directory lacks {}", list(missing))]
    Incomplete {
        /// The files that should be there.
        missing: Vec<PathBuf>,
    },
    /// A database is closed, or could not be synced.
    #[error(transparent)]
    Disk(#[from] io::Error),
    /// A file or directory could not be used.
    #[error("cannot use {}", path.display())]
    File {
        /// The file or directory.
        path: PathBuf,
        /// What the operating system said.
        source: io::Error,
    },
    /// The embedded DynamoDB failed.
    #[error("the embedded DynamoDB failed")]
    DynamoDb(#[from] dynoxide::DynoxideError),
    /// The database of the queues or of the buckets failed.
    #[error("an embedded database failed")]
    Sqlite(#[from] rusqlite::Error),
    /// The operating system gave no random bytes for the credentials.
    #[error("cannot make random credentials: {0}")]
    Random(getrandom::Error),
    /// The work panicked, or the runtime shut down before it ran.
    #[error("the work was interrupted")]
    Interrupted(#[from] tokio::task::JoinError),
}

fn list(paths: &[PathBuf]) -> String {
    paths.iter().map(|path| path.display().to_string()).collect::<Vec<_>>().join(", ")
}

impl LocalError {
    pub(crate) fn file(path: impl Into<PathBuf>) -> impl FnOnce(io::Error) -> LocalError {
        |source| LocalError::File { path: path.into(), source }
    }
}
