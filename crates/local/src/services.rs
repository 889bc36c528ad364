use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use aws_smithy_runtime_api::client::http::SharedHttpClient;
use bytes::Bytes;
use http::{Method, Request, Response, StatusCode};

use crate::completeness::{require_complete, set_all_aside};
use crate::directory::{DirectoryLock, LOST_WRITES, sync_directory};
use crate::dynamodb::DynamoDb;
use crate::reserve::Reserve;
use crate::s3::S3;
use crate::sqs::Sqs;
use crate::{LocalError, Options, connector, wire};

/// Embedded DynamoDB, SQS and S3 over one directory. Clones share the same services.
#[derive(Clone)]
pub struct Services(Arc<Shared>);

struct Shared {
    dynamodb: DynamoDb,
    sqs: Sqs,
    s3: S3,
    reserve: Arc<Reserve>,
    set_aside: Option<PathBuf>,
    access_key_id: String,
    secret_access_key: String,
    // Last, so that it is released after the databases have closed.
    lock: DirectoryLock,
}

impl Services {
    /// Opens the data in `directory/services`. What is missing is created with mode 0700.
    ///
    /// The directory stays locked until the process dies, or until every clone and every
    /// [connector](Self::connector) has been dropped.
    pub fn open(directory: &Path) -> Result<Services, LocalError> {
        Self::open_with(directory, Options::default())
    }

    /// The same, with `options`.
    pub fn open_with(directory: &Path, options: Options) -> Result<Services, LocalError> {
        let lock = DirectoryLock::acquire(directory)?;
        let set_aside = match options.salvage {
            true => Some(set_all_aside(&lock.data)?),
            false => require_complete(&lock.data).map(|()| None)?,
        };
        let reserve = Arc::new(Reserve::new(&lock.data, options));
        let access_key_id = format!("LOCAL{}", random_hex::<8>()?.to_uppercase());
        let secret_access_key = random_hex::<32>()?;
        Ok(Services(Arc::new(Shared {
            // First, as it may still find the directory incomplete.
            s3: S3::open(&lock.data, &access_key_id, &secret_access_key, reserve.clone(), options)?,
            dynamodb: DynamoDb::open(&lock.data, options)?,
            sqs: Sqs::open(&lock.data, options)?,
            reserve,
            set_aside,
            access_key_id,
            secret_access_key,
            lock,
        })))
    }

    /// Leaves databases that are whole without their logs, as dropping the last clone does. Every
    /// later request fails.
    pub async fn close(&self) -> Result<(), LocalError> {
        let Shared { dynamodb, sqs, s3, .. } = &*self.0;
        dynamodb.close().await.and(sqs.close().await).and(s3.close().await)
    }

    /// Where [salvaging](Options::salvage) has kept the files as it found them.
    pub fn set_aside(&self) -> Option<&Path> {
        self.0.set_aside.as_deref()
    }

    /// Whether a salvage has put the table back to an earlier state. It stays so, over any number of
    /// starts, until that is [seen to](Self::forget_lost_writes).
    pub fn has_lost_writes(&self) -> bool {
        self.0.lock.data.join(LOST_WRITES).exists()
    }

    /// Notes that the table's earlier state can do no more harm.
    pub fn forget_lost_writes(&self) -> Result<(), LocalError> {
        let mark = self.0.lock.data.join(LOST_WRITES);
        std::fs::remove_file(&mark).map_err(LocalError::file(&mark))?;
        sync_directory(&self.0.lock.data)
    }

    /// Whether the disk has been found full. Until [room is regained](Self::regain_room), only
    /// urgent objects are put.
    pub fn is_full(&self) -> bool {
        self.0.reserve.is_spent()
    }

    /// Says whether the disk was full until now.
    pub fn regain_room(&self) -> bool {
        self.0.reserve.renew()
    }

    /// An HTTP client for the AWS SDK that answers in this process, whatever the endpoint's host.
    /// S3 clients must use path-style addressing.
    pub fn connector(&self) -> SharedHttpClient {
        connector::in_process(self.clone())
    }

    /// The access key id and the secret that presigned URLs must be signed with. Each
    /// [`open`](Self::open) makes new ones.
    pub fn credentials(&self) -> (&str, &str) {
        (&self.0.access_key_id, &self.0.secret_access_key)
    }

    /// Answers a request to any of the three services. **Nothing is authenticated.** One that
    /// fails because the disk is full gets a 507.
    pub async fn handle(&self, request: Request<Bytes>) -> Response<Bytes> {
        let had_reserve = !self.is_full();
        let response = self.noting_full_disk(self.dispatch(&request).await);
        if had_reserve && response.status() == StatusCode::INSUFFICIENT_STORAGE {
            return self.noting_full_disk(self.dispatch(&request).await);
        }
        response
    }

    async fn dispatch(&self, request: &Request<Bytes>) -> Response<Bytes> {
        let target = wire::header(request.headers(), "x-amz-target");
        match target.and_then(|target| target.split_once('.')) {
            Some(("AmazonSQS", action)) => self.0.sqs.handle(action, request).await,
            Some((_, operation)) => self.0.dynamodb.handle(operation, request.body().clone()).await,
            None => self.after_s3(request.method(), self.0.s3.handle(request.clone()).await).await,
        }
    }

    /// Answers a presigned S3 `PutObject` or `GetObject` whose signature is valid and unexpired,
    /// and anything else with a 403. The body is streamed, and only after that check.
    pub async fn handle_presigned<B>(&self, request: Request<B>) -> Response<Bytes>
    where
        B: http_body::Body<Data = Bytes> + Send + 'static,
        B::Error: std::error::Error + Send + Sync + 'static,
    {
        let method = request.method().clone();
        let response = self.0.s3.handle_presigned(request.map(s3s::Body::http_body_unsync)).await;
        self.noting_full_disk(self.after_s3(&method, response).await)
    }

    /// Hands the buckets' events to their queues. Every put does so, unless it is interrupted.
    pub async fn deliver_events(&self) -> Result<(), LocalError> {
        self.0.s3.deliver_events(&self.0.sqs).await
    }

    /// Removes the objects that their bucket's lifecycle rules have expired by `now`.
    pub async fn expire_objects(&self, now: SystemTime) -> Result<(), LocalError> {
        self.0.s3.expire_objects(now).await
    }

    /// Removes the DynamoDB items whose time to live has passed.
    pub async fn expire_items(&self) -> Result<(), LocalError> {
        self.0.dynamodb.expire_items().await
    }

    /// Makes every message in flight visible again, for when whoever received them is dead.
    /// Delayed messages keep their delay.
    pub async fn release_messages(&self) -> Result<(), LocalError> {
        self.0.sqs.release_messages(0).await
    }

    /// The same for when they were not at fault, so that it brings none nearer to the dead letters.
    pub async fn take_back_messages(&self) -> Result<(), LocalError> {
        self.0.sqs.release_messages(1).await
    }

    fn noting_full_disk(&self, mut response: Response<Bytes>) -> Response<Bytes> {
        if response.status() == StatusCode::INTERNAL_SERVER_ERROR
            && self.0.reserve.explains(&String::from_utf8_lossy(response.body()))
        {
            self.0.reserve.spend();
            *response.status_mut() = StatusCode::INSUFFICIENT_STORAGE;
        }
        response
    }

    async fn after_s3(&self, method: &Method, response: Response<Bytes>) -> Response<Bytes> {
        if method == Method::PUT
            && response.status().is_success()
            && let Err(error) = self.deliver_events().await
        {
            tracing::error!(%error, "the buckets' events are held up");
        }
        response
    }
}

impl fmt::Debug for Services {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Services").finish_non_exhaustive()
    }
}

fn random_hex<const BYTES: usize>() -> Result<String, LocalError> {
    let mut bytes = [0; BYTES];
    getrandom::fill(&mut bytes).map_err(LocalError::Random)?;
    Ok(hex::encode(bytes))
}
