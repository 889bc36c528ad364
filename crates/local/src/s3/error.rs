use std::io;

use s3s::{S3Error, s3_error};

#[derive(Debug, thiserror::Error)]
pub(super) enum StorageError {
    #[error(transparent)]
    Refused(#[from] S3Error),
    #[error(transparent)]
    File(#[from] io::Error),
    #[error(transparent)]
    Catalogue(#[from] rusqlite::Error),
    #[error(transparent)]
    Interrupted(#[from] tokio::task::JoinError),
}

impl From<StorageError> for S3Error {
    fn from(error: StorageError) -> S3Error {
        match error {
            StorageError::Refused(refusal) => refusal,
            failure => s3_error!(InternalError, "{failure}"),
        }
    }
}
