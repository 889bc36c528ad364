//! API Gateway's events, in both payload formats.

use bytes::Bytes;
use lambda_http::aws_lambda_events::apigw::ApiGatewayV2httpRequest;
use lambda_http::request::LambdaRequest;
use lambda_http::{Adapter, Body, Request, RequestExt, Response, Service};
use lambda_runtime::{LambdaEvent, service_fn};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use senn_api::Api;
use serde_json::value::RawValue;

use crate::Error;

const NOT_IN_A_URI: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b'#').add(b'<').add(b'>');
/// An HTTP API hands the path on decoded.
const NOT_IN_A_PATH: &AsciiSet = &NOT_IN_A_URI.add(b'?').add(b'\\');

/// Answers events until the instance ends. `prepare` runs before each.
pub async fn serve<Prepare: Future<Output = ()> + Send>(
    api: Api,
    prepare: impl Fn() -> Prepare + Sync,
) -> Result<(), Error> {
    let mut adapter = Adapter::from(service_fn(|request| async {
        prepare().await;
        answer(&api, request).await
    }));
    lambda_runtime::run(service_fn(move |event: LambdaEvent<Box<RawValue>>| {
        let answer = read(event.payload.get()).map(|mut payload| {
            normalise(&mut payload);
            adapter.call(LambdaEvent::new(payload, event.context))
        });
        async move { answer?.await }
    }))
    .await
}

/// `lambda_http` would read each event as one of the older format first.
fn read(event: &str) -> serde_json::Result<LambdaRequest> {
    match serde_json::from_str::<ApiGatewayV2httpRequest>(event) {
        Ok(read) if read.version.as_deref() == Some("2.0") => Ok(LambdaRequest::ApiGatewayV2(read)),
        _ => serde_json::from_str(event),
    }
}

async fn answer(api: &Api, request: Request) -> Result<Response<Body>, Error> {
    let request_id = request.lambda_context().request_id;
    let response = api.handle(request.map(|body| Bytes::copy_from_slice(&body)), &request_id).await;
    Ok(response.map(|json| Body::Text(String::from_utf8_lossy(&json).into_owned())))
}

/// `lambda_http` would put a named stage before the path, and panic on or cut an unescaped URI.
fn normalise(event: &mut LambdaRequest) {
    let (stage, path) = match event {
        LambdaRequest::ApiGatewayV1(event) => (event.request_context.stage.take(), &mut event.path),
        LambdaRequest::ApiGatewayV2(event) => {
            if let Some(query) = &mut event.raw_query_string {
                *query = utf8_percent_encode(query, NOT_IN_A_URI).to_string();
            }
            (event.request_context.stage.take(), &mut event.raw_path)
        }
        _ => return,
    };
    let Some(path) = path else { return };
    if let Some(rest) = stage.and_then(|stage| path.strip_prefix(&format!("/{stage}/"))) {
        *path = format!("/{rest}");
    }
    *path = utf8_percent_encode(path, NOT_IN_A_PATH).to_string();
}
