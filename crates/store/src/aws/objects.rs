//! The bucket. Objects are written once, under ids: no user's text is part of such a key.

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::ops::Range;
use std::time::Duration;

use aws_sdk_s3::error::SdkError;
use aws_sdk_s3::presigning::PresigningConfig;
use aws_sdk_s3::types::{Delete, ObjectIdentifier};
use bytes::Bytes;
use senn_core::{Collection, ObjectId, WorkspaceId};
use serde::{Deserialize, Serialize};

use crate::{Result, Store, StoreError};

const DELETE_BATCH: usize = 1000;
const DOWNLOAD_URL_LIFE: Duration = Duration::from_secs(5 * 60);

/// The kinds of objects. A key starts with its kind, so that a role can be confined to some.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Folder {
    /// Files as they came.
    Originals,
    /// Their text, as Markdown in UTF-8.
    Texts,
    /// Parts of search indexes.
    Segments,
    /// Exports, and the reports of imports.
    Downloads,
    /// Research reports, and their drafts.
    Reports,
    /// The tools that a refresh has read, and OpenAPI documents.
    Tools,
    /// The records that a change has touched, before and after it.
    Changes,
    /// The states of a collection, which has a folder of its own.
    Records(Collection),
}

impl Folder {
    pub fn all() -> impl Iterator<Item = Self> {
        let plain = [
            Self::Originals,
            Self::Texts,
            Self::Segments,
            Self::Downloads,
            Self::Reports,
            Self::Tools,
            Self::Changes,
        ];
        plain.into_iter().chain(Collection::ALL.map(Self::Records))
    }

    pub fn key(self, workspace: WorkspaceId, id: ObjectId) -> ObjectKey {
        ObjectKey { folder: self, workspace, id }
    }
}

impl Display for Folder {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Records(collection) => write!(f, "records/{collection}"),
            plain => plain.serialize(f),
        }
    }
}

/// Where an object is. Its content never changes, so this is also a key to cache it by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ObjectKey {
    pub(crate) folder: Folder,
    pub(crate) workspace: WorkspaceId,
    pub(crate) id: ObjectId,
}

impl Display for ObjectKey {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}/{}", self.folder, self.workspace, self.id)
    }
}

impl Store {
    pub(crate) fn bucket(&self) -> &str {
        &self.clients.resources.bucket
    }

    /// An object's bytes.
    pub async fn read_object(&self, key: ObjectKey) -> Result<Bytes> {
        self.read_range(key, None).await
    }

    /// The same, or none if it is missing.
    pub async fn read_object_if_any(&self, key: ObjectKey) -> Result<Option<Bytes>> {
        match self.read_object(key).await {
            Err(StoreError::Missing(_)) => Ok(None),
            outcome => outcome.map(Some),
        }
    }

    /// Some of an object's bytes, or else all.
    pub async fn read_range(&self, key: ObjectKey, range: Option<Range<u64>>) -> Result<Bytes> {
        let request = self.clients.s3().get_object().bucket(self.bucket()).key(key.to_string());
        let range = range.map(|range| format!("bytes={}-{}", range.start, range.end - 1));
        let body = match request.set_range(range).send().await {
            Err(error) if is_missing(&error) => return Err(StoreError::Missing(key)),
            reply => reply?.body.collect().await,
        };
        let broke_off = |error| StoreError::Unavailable(format!("reading {key}: {error}"));
        Ok(body.map_err(broke_off)?.into_bytes())
    }

    pub(crate) async fn put_object(&self, key: ObjectKey, bytes: Bytes) -> Result<()> {
        let request = self.clients.s3().put_object().bucket(self.bucket()).key(key.to_string());
        request.body(bytes.into()).send().await?;
        Ok(())
    }

    pub(crate) async fn object_size(&self, key: ObjectKey) -> Result<Option<u64>> {
        let request = self.clients.s3().head_object().bucket(self.bucket()).key(key.to_string());
        match request.send().await {
            Ok(head) => Ok(head.content_length.and_then(|length| length.try_into().ok())),
            Err(error) if is_missing(&error) => Ok(None),
            Err(error) => Err(error.into()),
        }
    }

    /// A URL, and the headers it needs, that takes exactly `size` bytes, once.
    pub(crate) async fn presign_put(
        &self,
        key: ObjectKey,
        size: u64,
        valid_for: Duration,
    ) -> Result<(String, BTreeMap<String, String>)> {
        let request = self.clients.s3().put_object().bucket(self.bucket()).key(key.to_string());
        let request = request.content_length(size.cast_signed()).if_none_match("*");
        let signed = request.presigned(validity(valid_for)?).await?;
        let headers = signed.headers().map(|(name, value)| (name.into(), value.into())).collect();
        Ok((signed.uri().into(), headers))
    }

    pub(crate) async fn presign_get(&self, key: ObjectKey) -> Result<String> {
        let request = self.clients.s3().get_object().bucket(self.bucket()).key(key.to_string());
        Ok(request.presigned(validity(DOWNLOAD_URL_LIFE)?).await?.uri().into())
    }

    pub(crate) async fn delete_objects(&self, keys: &[String]) -> Result<()> {
        for batch in keys.chunks(DELETE_BATCH) {
            let mut delete = Delete::builder().quiet(true);
            for key in batch {
                delete = delete.objects(ObjectIdentifier::builder().key(key).build()?);
            }
            let request = self.clients.s3().delete_objects().bucket(self.bucket());
            // The call succeeds even if some of its deletions fail.
            if let Some(failed) = request.delete(delete.build()?).send().await?.errors().first() {
                let code = failed.code().unwrap_or_default();
                return Err(StoreError::Unavailable(format!("deleting an object: {code}")));
            }
        }
        Ok(())
    }

    pub(crate) async fn erase_folder(&self, folder: Folder, workspace: WorkspaceId) -> Result<()> {
        let listing = self.clients.s3().list_objects_v2().bucket(self.bucket());
        let mut pages = listing.prefix(format!("{folder}/{workspace}/")).into_paginator().send();
        while let Some(page) = pages.try_next().await? {
            let keys: Vec<_> = page.contents.into_iter().flatten().filter_map(|o| o.key).collect();
            self.delete_objects(&keys).await?;
        }
        Ok(())
    }
}

/// S3 answers 403 in place of 404 to a role that may not list the bucket.
fn is_missing<E>(error: &SdkError<E>) -> bool {
    error.raw_response().is_some_and(|reply| matches!(reply.status().as_u16(), 403 | 404))
}

fn validity(time: Duration) -> Result<PresigningConfig> {
    PresigningConfig::expires_in(time).map_err(|error| StoreError::Broken(error.to_string()))
}
