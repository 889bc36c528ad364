//! The SDK's connector to the embedded services, with a hand on it.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use aws_smithy_runtime_api::client::http::{
    HttpConnector, HttpConnectorFuture, SharedHttpClient, SharedHttpConnector, http_client_fn,
};
use aws_smithy_runtime_api::client::orchestrator::{HttpRequest, HttpResponse};
use aws_smithy_runtime_api::client::result::ConnectorError;
use aws_smithy_types::body::SdkBody;
use bytes::Bytes;
use http::{Request, Response};
use http_body_util::BodyExt;
use senn_local::Services;
use serde_json::json;
use tokio::sync::watch;

const PATIENCE: Duration = Duration::from_secs(60);

/// What becomes of a call that a trap catches.
#[derive(Clone, Copy, Debug)]
pub enum Fault {
    /// It fails, and has no effect unless the test [lands](Trap::land) it later.
    Lost,
    /// It takes effect, and then fails.
    Unanswered,
    /// It waits until the trap is dropped.
    Held,
    /// It meets another transaction.
    Conflict,
    /// It fails as the embedded services do on a full disk.
    DiskFull,
}

/// Carries one instance's calls to DynamoDB, SQS and S3.
#[derive(Clone, Debug)]
pub struct Wire {
    services: Services,
    calls: Arc<Mutex<Vec<String>>>,
    bytes: Arc<AtomicUsize>,
    rules: Arc<Mutex<Vec<Rule>>>,
}

#[derive(Debug)]
struct Rule {
    operation: &'static str,
    naming: String,
    fault: Fault,
    times: usize,
    /// Closed once the trap is dropped.
    caught: watch::Sender<Vec<Request<Bytes>>>,
}

/// Catches calls until it is dropped.
#[must_use]
pub struct Trap {
    services: Services,
    caught: watch::Receiver<Vec<Request<Bytes>>>,
}

impl Trap {
    /// Returns once it has caught `count` calls.
    pub async fn caught(&self, count: usize) {
        let mut caught = self.caught.clone();
        let enough = caught.wait_for(|calls| calls.len() >= count);
        tokio::time::timeout(PATIENCE, enough).await.expect("the call never came").unwrap();
    }

    /// Lets the first call that it caught reach its service after all. Says if it was accepted.
    pub async fn land(&self) -> bool {
        let request = self.caught.borrow()[0].clone();
        self.services.handle(request).await.status().is_success()
    }
}

impl Wire {
    pub(super) fn new(services: Services) -> Self {
        Self { services, calls: Arc::default(), bytes: Arc::default(), rules: Arc::default() }
    }

    pub(super) fn connector(&self) -> SharedHttpClient {
        let connector = SharedHttpConnector::new(self.clone());
        http_client_fn(move |_, _| connector.clone())
    }

    /// The operations that were called since this was last asked.
    pub fn take_calls(&self) -> Vec<String> {
        std::mem::take(&mut self.calls.lock().unwrap())
    }

    /// How many calls `work` makes, and the bytes of their requests and responses.
    pub async fn traffic_of(&self, work: impl IntoFuture) -> (usize, usize) {
        self.take_calls();
        self.bytes.store(0, Ordering::SeqCst);
        work.await;
        (self.take_calls().len(), self.bytes.load(Ordering::SeqCst))
    }

    /// Catches each call of `operation` that has the text `naming` in its path or body.
    pub fn trap(&self, fault: Fault, operation: &'static str, naming: &str) -> Trap {
        self.trap_first(usize::MAX, fault, operation, naming)
    }

    /// Catches only so many. The SDK repeats a call that fails, which counts each time.
    pub fn trap_first(
        &self,
        times: usize,
        fault: Fault,
        operation: &'static str,
        naming: &str,
    ) -> Trap {
        let (caught, receiver) = watch::channel(Vec::new());
        let rule = Rule { operation, naming: naming.into(), fault, times, caught };
        self.rules.lock().unwrap().push(rule);
        Trap { services: self.services.clone(), caught: receiver }
    }

    async fn exchange(self, request: HttpRequest) -> Result<HttpResponse, ConnectorError> {
        let request = collect(request).await;
        let operation = operation(&request);
        self.calls.lock().unwrap().push(operation.clone());
        self.bytes.fetch_add(request.body().len(), Ordering::SeqCst);
        let broken = || Err(ConnectorError::io("the connection broke".into()));
        let response = match self.catch(&operation, &request) {
            None => self.services.handle(request).await,
            Some((Fault::Lost, _)) => return broken(),
            Some((Fault::Unanswered, _)) => {
                self.services.handle(request).await;
                return broken();
            }
            Some((Fault::Held, trap)) => {
                trap.closed().await;
                self.services.handle(request).await
            }
            Some((Fault::Conflict, _)) => conflict(&operation),
            Some((Fault::DiskFull, _)) => {
                Response::builder().status(507).body("{}".into()).unwrap()
            }
        };
        self.bytes.fetch_add(response.body().len(), Ordering::SeqCst);
        Ok(response.map(SdkBody::from).try_into().unwrap())
    }

    fn catch(
        &self,
        operation: &str,
        request: &Request<Bytes>,
    ) -> Option<(Fault, watch::Sender<Vec<Request<Bytes>>>)> {
        let text = || format!("{} {}", request.uri(), String::from_utf8_lossy(request.body()));
        let mut rules = self.rules.lock().unwrap();
        rules.retain(|rule| rule.times > 0 && !rule.caught.is_closed());
        let applies =
            |rule: &&mut Rule| rule.operation == operation && text().contains(&rule.naming);
        let rule = rules.iter_mut().find(applies)?;
        rule.times -= 1;
        rule.caught.send_modify(|caught| caught.push(request.clone()));
        Some((rule.fault, rule.caught.clone()))
    }
}

impl HttpConnector for Wire {
    fn call(&self, request: HttpRequest) -> HttpConnectorFuture {
        HttpConnectorFuture::new(self.clone().exchange(request))
    }
}

/// The SDK's request, as the embedded services take it.
pub async fn collect(request: HttpRequest) -> Request<Bytes> {
    let (head, body) = request.try_into_http1x().unwrap().into_parts();
    Request::from_parts(head, body.collect().await.unwrap().to_bytes())
}

/// DynamoDB's or SQS's name for the call. For S3 it is the method, as in `S3 GET`.
pub fn operation(request: &Request<Bytes>) -> String {
    match request.headers().get("x-amz-target") {
        Some(target) => target.to_str().unwrap().split_once('.').unwrap().1.into(),
        None => format!("S3 {}", request.method()),
    }
}

/// What DynamoDB answers a write that meets a transaction.
pub fn conflict(operation: &str) -> Response<Bytes> {
    let body = match operation {
        "TransactWriteItems" => json!({
            "__type": "com.amazonaws.dynamodb.v20120810#TransactionCanceledException",
            "CancellationReasons": [{"Code": "TransactionConflict"}],
        }),
        _ => json!({"__type": "com.amazonaws.dynamodb.v20120810#TransactionConflictException"}),
    };
    Response::builder().status(400).body(body.to_string().into()).unwrap()
}
