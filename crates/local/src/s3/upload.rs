//! Receives the body of a `PutObject` into a file, and checks its length and checksums.

use std::io::Write;
use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use futures_util::StreamExt;
use s3s::checksum::ChecksumHasher;
use s3s::crypto::{Checksum, Md5};
use s3s::dto::PutObjectInput;
use s3s::{S3ErrorCode, S3Result, s3_error};
use tempfile::NamedTempFile;
use tokio::task::spawn_blocking;

use super::error::StorageError;
use super::files::Files;
use crate::reserve::Reserve;

const LARGEST_OBJECT: i64 = 5 * 1024 * 1024 * 1024;

/// A whole, checked body on disk. Its file is removed when it is dropped, unless the storage keeps it.
pub(super) struct Upload {
    pub(super) file: NamedTempFile,
    pub(super) size: i64,
    pub(super) etag: String,
}

struct Writer {
    file: NamedTempFile,
    md5: Md5,
    checksums: ChecksumHasher,
}

pub(super) async fn receive(
    files: Arc<Files>,
    reserve: &Reserve,
    input: &mut PutObjectInput,
) -> S3Result<Upload> {
    let size = input.content_length.ok_or_else(|| s3_error!(MissingContentLength))?;
    if size > LARGEST_OBJECT {
        return Err(s3_error!(EntityTooLarge));
    }
    let written = write(files, reserve, size, input).await;
    // A sender who is still sending would miss the reply that says why.
    if written.as_ref().is_err_and(|error| *error.code() == S3ErrorCode::InternalError) {
        while let Some(body) = &mut input.body
            && let Some(Ok(_)) = body.next().await
        {}
    }
    written
}

async fn write(
    files: Arc<Files>,
    reserve: &Reserve,
    size: i64,
    input: &mut PutObjectInput,
) -> S3Result<Upload> {
    reserve.admit(&input.key).map_err(StorageError::from)?;
    let (folder, bucket, key) = (files.clone(), input.bucket.clone(), input.key.clone());
    let file = on_blocking_thread(move || folder.create(&bucket, &key)).await?;
    let mut writer = Box::new(Writer { file, md5: Md5::new(), checksums: hasher_for(input) });

    let wrong_length = || {
        s3_error!(IncompleteBody, "The body does not have the length that Content-Length gives.")
    };
    let mut received = 0;
    while let Some(body) = &mut input.body
        && let Some(chunk) = body.next().await
    {
        let chunk = chunk.map_err(|_| wrong_length())?;
        received += chunk.len() as i64;
        if received > size {
            return Err(wrong_length());
        }
        writer = on_blocking_thread(move || writer.append(&chunk).map(|()| writer)).await?;
    }
    if received != size {
        return Err(wrong_length());
    }
    let upload = writer.finish(size, input)?;
    Ok(on_blocking_thread(move || files.sync(upload.file.as_file()).map(|()| upload)).await?)
}

impl Writer {
    fn append(&mut self, chunk: &[u8]) -> std::io::Result<()> {
        self.md5.update(chunk);
        self.checksums.update(chunk);
        self.file.write_all(chunk)
    }

    fn finish(self, size: i64, input: &PutObjectInput) -> S3Result<Upload> {
        let (md5, actual) = (self.md5.finalize(), self.checksums.finalize());
        let all_match = input
            .content_md5
            .as_ref()
            .is_none_or(|claimed| *claimed == BASE64_STANDARD.encode(md5))
            && input.checksum_crc32 == actual.checksum_crc32
            && input.checksum_crc32c == actual.checksum_crc32c
            && input.checksum_crc64nvme == actual.checksum_crc64nvme
            && input.checksum_sha1 == actual.checksum_sha1
            && input.checksum_sha256 == actual.checksum_sha256;
        if !all_match {
            return Err(s3_error!(BadDigest, "The body does not match its checksum."));
        }
        Ok(Upload { file: self.file, size, etag: hex::encode(md5) })
    }
}

/// Computes only the checksums that the request claims.
fn hasher_for(input: &PutObjectInput) -> ChecksumHasher {
    ChecksumHasher {
        crc32: input.checksum_crc32.is_some().then(Checksum::new),
        crc32c: input.checksum_crc32c.is_some().then(Checksum::new),
        crc64nvme: input.checksum_crc64nvme.is_some().then(Checksum::new),
        sha1: input.checksum_sha1.is_some().then(Checksum::new),
        sha256: input.checksum_sha256.is_some().then(Checksum::new),
    }
}

pub(super) async fn on_blocking_thread<T: Send + 'static>(
    work: impl FnOnce() -> std::io::Result<T> + Send + 'static,
) -> Result<T, StorageError> {
    Ok(spawn_blocking(work).await??)
}
