//! The S3 operations that are supported. s3s answers all others with `NotImplemented`.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::sync::Arc;
use std::time::{Duration, UNIX_EPOCH};

use s3s::crypto::{Checksum, Md5};
use s3s::dto::{self, ETag, ETagCondition, Timestamp};
use s3s::{Body, S3Error, S3Request, S3Response, S3Result, s3_error};
use serde::{Deserialize, Serialize};

use super::error::StorageError;
use super::storage::{Bucket, Storage, StoredObject, lost};
use super::upload::{self, on_blocking_thread};
use crate::reserve::Reserve;

/// The most keys that one page lists, and that one request deletes.
pub(super) const MOST_KEYS: usize = 1000;

#[derive(Clone)]
pub(super) struct Operations(Arc<Storage>, Arc<Reserve>);

/// What a put says about its content, and a get repeats.
#[derive(Serialize, Deserialize)]
struct ContentHeaders {
    content_type: String,
    content_disposition: Option<String>,
    metadata: Option<dto::Metadata>,
}

impl Operations {
    pub(super) fn new(storage: Arc<Storage>, reserve: Arc<Reserve>) -> Operations {
        Operations(storage, reserve)
    }
}

#[async_trait::async_trait]
impl s3s::S3 for Operations {
    async fn create_bucket(
        &self,
        request: S3Request<dto::CreateBucketInput>,
    ) -> S3Result<S3Response<dto::CreateBucketOutput>> {
        self.0.create_bucket(request.input.bucket).await?;
        Ok(S3Response::new(dto::CreateBucketOutput::default()))
    }

    async fn head_bucket(
        &self,
        request: S3Request<dto::HeadBucketInput>,
    ) -> S3Result<S3Response<dto::HeadBucketOutput>> {
        self.0.in_bucket(request.input.bucket, |_| Ok(())).await?;
        Ok(S3Response::new(dto::HeadBucketOutput::default()))
    }

    async fn put_bucket_notification_configuration(
        &self,
        request: S3Request<dto::PutBucketNotificationConfigurationInput>,
    ) -> S3Result<S3Response<dto::PutBucketNotificationConfigurationOutput>> {
        let wanted = request.input.notification_configuration;
        self.0.in_bucket(request.input.bucket, |bucket| bucket.subscribe(wanted)).await?;
        Ok(S3Response::new(Default::default()))
    }

    async fn put_bucket_lifecycle_configuration(
        &self,
        request: S3Request<dto::PutBucketLifecycleConfigurationInput>,
    ) -> S3Result<S3Response<dto::PutBucketLifecycleConfigurationOutput>> {
        let rules = request.input.lifecycle_configuration.map(|all| all.rules).unwrap_or_default();
        self.0.in_bucket(request.input.bucket, |bucket| bucket.set_lifecycle(rules)).await?;
        Ok(S3Response::new(Default::default()))
    }

    async fn put_object(
        &self,
        request: S3Request<dto::PutObjectInput>,
    ) -> S3Result<S3Response<dto::PutObjectOutput>> {
        let mut input = request.input;
        if input.if_none_match.as_ref().is_some_and(|condition| !condition.is_any()) {
            return Err(s3_error!(NotImplemented, "If-None-Match on a put must be *."));
        }
        let upload = upload::receive(self.0.files.clone(), &self.1, &mut input).await?;
        let e_tag = Some(ETag::Strong(upload.etag.clone()));
        let headers = ContentHeaders {
            content_type: input.content_type.unwrap_or_else(|| "binary/octet-stream".to_owned()),
            content_disposition: input.content_disposition,
            metadata: input.metadata,
        };
        let headers = serde_json::to_string(&headers).map_err(S3Error::internal_error)?;
        let put = move |bucket: &Bucket| {
            if input.if_match.is_some() {
                find_matching(bucket, &input.key, input.if_match)?;
            }
            if input.if_none_match.is_some() && bucket.find(&input.key)?.is_some() {
                return Err(s3_error!(PreconditionFailed).into());
            }
            bucket.put(&input.key, upload, &headers)
        };
        self.0.in_bucket(input.bucket, put).await?;
        Ok(S3Response::new(dto::PutObjectOutput { e_tag, ..Default::default() }))
    }

    async fn get_object(
        &self,
        request: S3Request<dto::GetObjectInput>,
    ) -> S3Result<S3Response<dto::GetObjectOutput>> {
        let input = request.input;
        let open = move |bucket: &Bucket| {
            let object = find_matching(bucket, &input.key, input.if_match)?;
            Ok((bucket.open(&object)?, object))
        };
        let (file, object) = self.0.in_bucket(input.bucket, open).await?;
        let size = object.size.unsigned_abs();
        let range = input.range.map(|range| range.check(size)).transpose()?;
        let content_range =
            range.as_ref().map(|range| format!("bytes {}-{}/{size}", range.start, range.end - 1));
        let range = range.unwrap_or(0..size);
        let is_checked = range == (0..size) && !self.0.files.is_scratch;
        let etag = is_checked.then(|| object.etag.clone());
        let content = on_blocking_thread(move || read_range(file, range, etag)).await?;
        let content = content.ok_or_else(lost)?;
        let headers = content_headers(&object)?;
        Ok(S3Response::new(dto::GetObjectOutput {
            content_length: Some(content.len() as i64),
            content_range,
            body: Some(Body::from(content).into()),
            last_modified: Some(last_modified(&object)),
            e_tag: Some(ETag::Strong(object.etag)),
            content_type: Some(headers.content_type),
            content_disposition: headers.content_disposition,
            metadata: headers.metadata,
            ..Default::default()
        }))
    }

    async fn head_object(
        &self,
        request: S3Request<dto::HeadObjectInput>,
    ) -> S3Result<S3Response<dto::HeadObjectOutput>> {
        let input = request.input;
        let find = move |bucket: &Bucket| find_matching(bucket, &input.key, input.if_match);
        let object = self.0.in_bucket(input.bucket, find).await?;
        let headers = content_headers(&object)?;
        Ok(S3Response::new(dto::HeadObjectOutput {
            content_length: Some(object.size),
            last_modified: Some(last_modified(&object)),
            e_tag: Some(ETag::Strong(object.etag)),
            content_type: Some(headers.content_type),
            content_disposition: headers.content_disposition,
            metadata: headers.metadata,
            ..Default::default()
        }))
    }

    async fn delete_object(
        &self,
        request: S3Request<dto::DeleteObjectInput>,
    ) -> S3Result<S3Response<dto::DeleteObjectOutput>> {
        let input = request.input;
        let delete = move |bucket: &Bucket| {
            if input.if_match.is_some() {
                find_matching(bucket, &input.key, input.if_match)?;
            }
            bucket.delete(&[input.key])
        };
        self.0.in_bucket(input.bucket, delete).await?;
        Ok(S3Response::new(dto::DeleteObjectOutput::default()))
    }

    async fn delete_objects(
        &self,
        request: S3Request<dto::DeleteObjectsInput>,
    ) -> S3Result<S3Response<dto::DeleteObjectsOutput>> {
        let dto::Delete { objects, quiet } = request.input.delete;
        if !(1..=MOST_KEYS).contains(&objects.len()) {
            return Err(s3_error!(MalformedXML, "A request deletes 1 to 1,000 keys."));
        }
        let delete_all = move |bucket: &Bucket| {
            let keys: Vec<_> = objects.into_iter().map(|object| object.key).collect();
            bucket.delete(&keys)?;
            let deleted = |key| dto::DeletedObject { key: Some(key), ..Default::default() };
            Ok(keys.into_iter().map(deleted).collect())
        };
        let deleted = self.0.in_bucket(request.input.bucket, delete_all).await?;
        Ok(S3Response::new(dto::DeleteObjectsOutput {
            deleted: (quiet != Some(true)).then_some(deleted),
            ..Default::default()
        }))
    }

    async fn list_objects_v2(
        &self,
        request: S3Request<dto::ListObjectsV2Input>,
    ) -> S3Result<S3Response<dto::ListObjectsV2Output>> {
        Ok(S3Response::new(super::list::list(&self.0, request.input).await?))
    }
}

fn find_matching(
    bucket: &Bucket,
    key: &str,
    if_match: Option<ETagCondition>,
) -> Result<StoredObject, StorageError> {
    let object = bucket.find(key)?.ok_or_else(|| s3_error!(NoSuchKey))?;
    if if_match.is_some_and(|condition| !object.matches(&condition)) {
        return Err(s3_error!(PreconditionFailed).into());
    }
    Ok(object)
}

/// None if the bytes do not have this `etag`.
fn read_range(
    mut file: File,
    range: std::ops::Range<u64>,
    etag: Option<String>,
) -> io::Result<Option<Vec<u8>>> {
    let mut content = vec![0; (range.end - range.start) as usize];
    file.seek(SeekFrom::Start(range.start))?;
    file.read_exact(&mut content)?;
    let is_intact = etag.is_none_or(|etag| etag == hex::encode(Md5::checksum(&content)));
    Ok(is_intact.then_some(content))
}

fn content_headers(object: &StoredObject) -> S3Result<ContentHeaders> {
    serde_json::from_str(&object.headers).map_err(S3Error::internal_error)
}

/// S3 gives whole seconds.
pub(super) fn last_modified(object: &StoredObject) -> Timestamp {
    Timestamp::from(UNIX_EPOCH + Duration::from_secs(object.modified_at / 1000))
}
