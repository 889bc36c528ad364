//! Path-style S3. `s3s` speaks the protocol and checks signatures; the storage is our own.

mod error;
mod files;
mod lifecycle;
mod list;
mod notifications;
mod operations;
mod presigned;
mod reconciling;
mod storage;
mod unsigned;
mod upload;

use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use bytes::Bytes;
use http::{Method, Request, Response, StatusCode};
use http_body_util::BodyExt;
use s3s::Body;
use s3s::auth::SimpleAuth;
use s3s::service::{S3Service, S3ServiceBuilder};
use tracing::Dispatch;
use tracing::instrument::WithSubscriber;

use self::operations::Operations;
use self::storage::Storage;
use crate::reserve::Reserve;
use crate::sqs::Sqs;
use crate::{LocalError, Options, wire};

pub(crate) struct S3 {
    storage: Arc<Storage>,
    open_to_all: S3Service,
    presigned_only: S3Service,
}

impl S3 {
    pub(crate) fn open(
        directory: &Path,
        access_key_id: &str,
        secret: &str,
        reserve: Arc<Reserve>,
        options: Options,
    ) -> Result<S3, LocalError> {
        let storage = Arc::new(Storage::open(directory, options)?);
        let operations = Operations::new(storage.clone(), reserve);
        let mut presigned_only = S3ServiceBuilder::new(operations.clone());
        presigned_only.set_auth(SimpleAuth::from_single(access_key_id, secret));
        presigned_only.set_access(presigned::PutAndGetOnly);
        Ok(S3 {
            storage,
            open_to_all: S3ServiceBuilder::new(operations).build(),
            presigned_only: presigned_only.build(),
        })
    }

    pub(crate) async fn handle(&self, request: Request<Bytes>) -> Response<Bytes> {
        let Some(request) = unsigned::strip_signing(request) else {
            return refusal(
                StatusCode::BAD_REQUEST,
                "IncompleteBody",
                "The aws-chunked body is malformed or cut short.",
            );
        };
        let is_head = request.method() == Method::HEAD;
        let response = call(&self.open_to_all, request.map(Body::from)).await;
        // The SDK knows a `NotFound` by its empty body, and no HTTP server is here to drop it.
        response.map(|body| if is_head { Bytes::new() } else { body })
    }

    pub(crate) async fn close(&self) -> Result<(), LocalError> {
        self.storage.catalogue.close().await
    }

    pub(crate) async fn deliver_events(&self, sqs: &Sqs) -> Result<(), LocalError> {
        self.storage.deliver_events(sqs).await
    }

    pub(crate) async fn expire_objects(&self, now: SystemTime) -> Result<(), LocalError> {
        self.storage.expire_objects(now).await
    }

    pub(crate) async fn handle_presigned(&self, request: Request<Body>) -> Response<Bytes> {
        presigned::handle(&self.presigned_only, request).await
    }
}

async fn call(service: &S3Service, request: Request<Body>) -> Response<Bytes> {
    // s3s would log each missing key as an error, and whole requests with their signatures.
    let response = service.call(request).with_subscriber(Dispatch::none()).await;
    let Ok((head, body)) = response.map(Response::into_parts) else {
        return internal_error();
    };
    match body.collect().await {
        Ok(body) => Response::from_parts(head, body.to_bytes()),
        Err(_) => internal_error(),
    }
}

fn internal_error() -> Response<Bytes> {
    refusal(
        StatusCode::INTERNAL_SERVER_ERROR,
        "InternalError",
        "The response could not be written.",
    )
}

fn refusal(status: StatusCode, code: &'static str, message: &'static str) -> Response<Bytes> {
    let body = format!("<Error><Code>{code}</Code><Message>{message}</Message></Error>");
    wire::response(status, "application/xml", body)
}
