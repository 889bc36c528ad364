//! Carries the SDK's requests over HTTPS.
//!
//! The SDK's own connector cannot be given [`senn_http::crypto`].

use std::sync::Arc;
use std::time::Duration;

use aws_smithy_runtime_api::client::connection::{CaptureSmithyConnection, ConnectionMetadata};
use aws_smithy_runtime_api::client::http::{
    HttpConnector, HttpConnectorFuture, SharedHttpClient, SharedHttpConnector, http_client_fn,
};
use aws_smithy_runtime_api::client::orchestrator::{HttpRequest, HttpResponse};
use aws_smithy_runtime_api::client::result::ConnectorError;
use aws_smithy_types::body::SdkBody;
use http::{HeaderValue, Request, Uri, header};
use hyper_rustls::{HttpsConnectorBuilder, MaybeHttpsStream};
use hyper_util::client::legacy::{Client, connect};
use hyper_util::rt::{TokioExecutor, TokioIo, TokioTimer};
use rustls::{ClientConfig, RootCertStore};
use tokio::net::TcpStream;
use tower::BoxError;
use tower::timeout::Timeout;
use tower::util::BoxCloneSyncService;

/// The SDK's default, for DNS, TCP and TLS together. All else is bounded by an attempt's time, or by the caller's deadline.
const CONNECT_TIME: Duration = Duration::from_millis(3100);
const USER_AGENT: HeaderValue =
    HeaderValue::from_static(concat!("senn/", env!("CARGO_PKG_VERSION")));

/// One pool of connections for all clients, to hosts that `roots` vouch for.
pub fn trusting(roots: RootCertStore) -> Result<SharedHttpClient, rustls::Error> {
    let tls = ClientConfig::builder_with_provider(Arc::new(senn_http::crypto()))
        .with_safe_default_protocol_versions()?
        .with_root_certificates(roots)
        .with_no_client_auth();

    let mut tcp = connect::HttpConnector::new();
    tcp.enforce_http(false);
    tcp.set_nodelay(true);
    // This one is shared out among a host's addresses.
    tcp.set_connect_timeout(Some(CONNECT_TIME));
    let https = HttpsConnectorBuilder::new().with_tls_config(tls).https_or_http();
    let https = Timeout::new(https.enable_all_versions().wrap_connector(tcp), CONNECT_TIME);
    let client = Client::builder(TokioExecutor::new())
        .pool_timer(TokioTimer::new())
        .build(BoxCloneSyncService::new(https));
    let pool = SharedHttpConnector::new(Pool(client));
    Ok(http_client_fn(move |_, _| pool.clone()))
}

#[derive(Debug)]
struct Pool(
    Client<BoxCloneSyncService<Uri, MaybeHttpsStream<TokioIo<TcpStream>>, BoxError>, SdkBody>,
);

impl HttpConnector for Pool {
    fn call(&self, request: HttpRequest) -> HttpConnectorFuture {
        let mut request = match request.try_into_http1x() {
            Ok(request) => request,
            Err(error) => {
                return HttpConnectorFuture::ready(Err(ConnectorError::user(error.into())));
            }
        };
        request.headers_mut().entry(header::USER_AGENT).or_insert(USER_AGENT);
        let_the_sdk_hang_up(&mut request);
        let sent = self.0.request(request);
        HttpConnectorFuture::new(async move {
            // The SDK tries again after an error of this kind, where its settings allow.
            let response = sent.await.map_err(|error| ConnectorError::io(error.into()))?;
            HttpResponse::try_from(response.map(SdkBody::from_body_1_x))
                .map_err(|error| ConnectorError::other(error.into(), None))
        })
    }
}

/// After a server's error, the SDK makes its next attempt on a new connection.
fn let_the_sdk_hang_up(request: &mut Request<SdkBody>) {
    let used = connect::capture_connection(request);
    let Some(capture) = request.extensions().get::<CaptureSmithyConnection>() else { return };
    capture.set_connection_retriever(move || {
        let used = used.clone();
        let poison = move || used.connection_metadata().iter().for_each(connect::Connected::poison);
        Some(ConnectionMetadata::builder().proxied(false).poison_fn(poison).build())
    });
}
