//! Takes one file through the three steps of an upload, and on to `ready`.

use std::io::{self, Read};
use std::path::Path;

use anyhow::Context;
use bytes::Bytes;
use senn_core::agent::{JobStatus, PollTraining};
use senn_core::owner::{DocumentOperations, FinishUpload, NewUpload, Upload, Uploading};
use senn_core::{Code, Digest, DocumentId, limits};
use tokio::sync::Semaphore;

use super::files::{File, cannot_read};
use super::report::Status;
use crate::cli::client::{Bucket, Client};
use crate::cli::failure::{Failure, Result};

pub struct Sender<'a> {
    client: &'a Client,
    operations: &'static DocumentOperations,
    no_records: bool,
    bucket: Bucket,
    /// A permit for each byte in memory, and as many as the largest file needs.
    memory: Semaphore,
}

impl<'a> Sender<'a> {
    pub fn new(
        client: &'a Client,
        operations: &'static DocumentOperations,
        no_records: bool,
    ) -> Self {
        let memory = Semaphore::new(limits::FILE_BYTES as usize);
        Self { client, operations, no_records, bucket: Bucket::default(), memory }
    }

    pub async fn send(&self, file: &File, yes: bool) -> Result<(Status, DocumentId)> {
        let size = file.path.metadata().map_err(unreadable)?.len();
        if size > limits::FILE_BYTES {
            let message = format!("The file is over {} MB. Split it.", limits::FILE_BYTES >> 20);
            return Err(Failure::new(Code::TooLarge, message));
        }
        let _room = self.memory.acquire_many(size as u32).await;
        let path = file.path.clone();
        let reading = tokio::task::spawn_blocking(move || read(&path, size));
        let (bytes, sha256) = reading.await.context("Cannot read it")?.map_err(unreadable)?;

        let input = NewUpload {
            file_name: file.name.clone(),
            size,
            sha256,
            no_records: self.no_records,
            yes,
        };
        let upload_id = match self.client.call(self.operations.start_upload, &input).await? {
            Upload::Unchanged { document_id } => return Ok((Status::Unchanged, document_id)),
            Upload::Expected { upload_id, url, headers } => {
                self.bucket.put(&url, &headers, bytes).await?;
                upload_id
            }
        };
        let (input, key) = (FinishUpload { upload_id }, upload_id.to_string());
        let accepted =
            self.client.call_with_key(self.operations.finish_upload, &input, Some(&key)).await?;
        Ok((Status::Uploaded, accepted.document_id))
    }

    pub async fn wait_until_ready(&self, id: DocumentId) -> Result<Uploading> {
        // Waiting counts as ten requests, and most files of a large upload are ready by now.
        let mut poll = PollTraining { document_id: id.to_string(), wait: None };
        loop {
            let upload = self.client.call(self.operations.poll, &poll).await?;
            match upload.training.status {
                JobStatus::Succeeded => return Ok(upload),
                JobStatus::Failed => {
                    return Err(Failure::new(
                        "ingest_failed",
                        upload.training.error.unwrap_or_default(),
                    ));
                }
                _ => poll.wait = Some(limits::WAIT_SECONDS),
            }
        }
    }
}

fn read(path: &Path, size: u64) -> io::Result<(Bytes, Digest)> {
    let mut bytes = Vec::with_capacity(size as usize);
    std::fs::File::open(path)?.take(size + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 != size {
        return Err(io::Error::other("it is still being written"));
    }
    let digest = Digest::of(&bytes);
    Ok((bytes.into(), digest))
}

fn unreadable(error: io::Error) -> Failure {
    Failure::new("unreadable", cannot_read(&error))
}
