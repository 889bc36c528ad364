//! The inbox's objects: the only ones whose keys are users' text, and whose content may change.

use aws_sdk_s3::operation::list_objects_v2::builders::ListObjectsV2FluentBuilder;
use aws_sdk_s3::types::EncodingType;
use bytes::Bytes;
use futures_util::{TryStreamExt, stream};
use senn_core::WorkspaceId;

use super::event::{INBOX_PREFIX, InboxObject, decode_key};
use crate::{Result, Store, StoreError};

/// Days until the bucket expires an object of the inbox: as long as a dead-letter queue keeps its event.
pub const INBOX_DAYS: i32 = 14;
const DELETIONS_AT_ONCE: usize = 32;

/// What came of reading the object that an event announced.
pub enum InboxContent {
    /// Its bytes.
    Read(Bytes),
    /// It has been replaced or deleted since.
    Gone,
    /// It is there, but archived, or encrypted with a key that is not ours.
    Locked,
}

impl Store {
    /// The objects that a message announces. None if it is not an event of this bucket.
    pub fn inbox_objects(&self, message: &str) -> Option<Vec<InboxObject>> {
        InboxObject::all_in(message, self.bucket())
    }

    /// Reads the very object that an event announced, and no later one under its key.
    pub async fn read_inbox_object(&self, object: &InboxObject) -> Result<InboxContent> {
        let request = self.clients.s3().get_object().bucket(self.bucket()).key(&object.key);
        let error = match request.if_match(format!("\"{}\"", object.e_tag)).send().await {
            Ok(reply) => {
                let broke_off = |error| StoreError::Unavailable(format!("reading a file: {error}"));
                let body = reply.body.collect().await.map_err(broke_off)?;
                return Ok(InboxContent::Read(body.into_bytes()));
            }
            Err(error) => error,
        };
        match error.raw_response().map(|reply| reply.status().as_u16()) {
            Some(412) => Ok(InboxContent::Gone),
            // A role that may not list the whole bucket can get 403 for a missing key.
            Some(status @ (403 | 404)) => {
                let is_locked = self.is_listed(&object.key).await? && status == 403;
                Ok(if is_locked { InboxContent::Locked } else { InboxContent::Gone })
            }
            // S3's own message may quote the key.
            Some(status) => Err(StoreError::Unavailable(format!("reading a file: {status}"))),
            None => Err(error.into()),
        }
    }

    /// Deletes one by one, since the XML of a batch cannot spell every key.
    pub(crate) async fn erase_inbox(&self, workspace: WorkspaceId) -> Result<()> {
        let mut pages =
            self.listing(&format!("{INBOX_PREFIX}{workspace}/")).into_paginator().send();
        while let Some(page) = pages.try_next().await? {
            let keys = page.contents.into_iter().flatten().filter_map(|object| object.key);
            let delete = |key: String| async move {
                let request = self.clients.s3().delete_object().bucket(self.bucket());
                request.key(decode_key(&key)).send().await.map(drop).map_err(StoreError::from)
            };
            stream::iter(keys.map(Ok)).try_for_each_concurrent(DELETIONS_AT_ONCE, delete).await?;
        }
        Ok(())
    }

    async fn is_listed(&self, key: &str) -> Result<bool> {
        let page = self.listing(key).max_keys(1).send().await?;
        let first = page.contents().first().and_then(|object| object.key());
        Ok(first.is_some_and(|first| decode_key(first) == key))
    }

    fn listing(&self, prefix: &str) -> ListObjectsV2FluentBuilder {
        let listing = self.clients.s3().list_objects_v2().bucket(self.bucket());
        listing.prefix(prefix).encoding_type(EncodingType::Url)
    }
}
