//! What API Gateway and the services' endpoints do on AWS.

use std::convert::Infallible;
use std::sync::Arc;

use axum::Router;
use axum::body::Body;
use axum::extract::Request;
use axum::response::{IntoResponse, Response};
use axum::routing::any;
use bytes::Bytes;
use futures_util::TryStreamExt;
use http::{Method, StatusCode};
use senn_api::Api;
use senn_core::limits;
use senn_local::Services;
use tokio::net::TcpListener;

use super::aside::aside;
use super::connections::serve;

/// A body that is too large is still read this far, or its sender would miss the reply.
const DRAINED_BYTES: usize = 64 << 20;
/// As on AWS. The console may be open under another name of this machine than the bucket's.
const BUCKET_CORS: [(&str, &str); 3] = [
    ("access-control-allow-origin", "*"),
    ("access-control-allow-methods", "PUT"),
    ("access-control-allow-headers", "if-none-match"),
];

/// Serves the API, and presigned URLs of `bucket`.
pub async fn serve_api(
    listener: TcpListener,
    api: Api,
    services: Services,
    bucket: &str,
) -> Infallible {
    let api = Arc::new(api);
    let presigned = async move |request: Request| match *request.method() {
        Method::OPTIONS => BUCKET_CORS.into_response(),
        _ => {
            (BUCKET_CORS, services.handle_presigned(request).await.map(Body::from)).into_response()
        }
    };
    let operation = async move |request: Request| -> Result<Response, StatusCode> {
        let request = collect(request, limits::REQUEST_BYTES + 1).await?;
        // As on Lambda, a client that hangs up does not stop its request halfway.
        let answer = tokio::spawn(aside(async move {
            api.handle(request, &uuid::Uuid::now_v7().to_string()).await
        }));
        Ok(answer.await.map_err(|_| StatusCode::INTERNAL_SERVER_ERROR)?.map(Body::from))
    };
    serve(
        listener,
        Router::new().route(&format!("/{bucket}/{{*key}}"), any(presigned)).fallback(operation),
    )
    .await
}

/// Serves DynamoDB, SQS and S3 to whoever asks.
pub async fn serve_services(listener: TcpListener, services: Services) -> Infallible {
    let call = async move |request: Request| -> Result<Response, StatusCode> {
        Ok(services.handle(collect(request, usize::MAX).await?).await.map(Body::from))
    };
    serve(listener, Router::new().fallback(call)).await
}

/// The request with the first `most` bytes of its body.
async fn collect(request: Request, most: usize) -> Result<http::Request<Bytes>, StatusCode> {
    let (head, body) = request.into_parts();
    let (mut chunks, mut kept, mut seen) = (body.into_data_stream(), Vec::new(), 0);
    while seen <= most.max(DRAINED_BYTES)
        && let Some(chunk) = chunks.try_next().await.map_err(|_| StatusCode::BAD_REQUEST)?
    {
        kept.extend_from_slice(&chunk[..chunk.len().min(most - kept.len())]);
        seen += chunk.len();
    }
    Ok(http::Request::from_parts(head, kept.into()))
}
