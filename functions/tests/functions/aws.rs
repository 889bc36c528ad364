//! AWS as the functions see it: the embedded services and stand-ins for the others, on one
//! loopback port that records every call. A function's access key id is its name.

#[path = "account.rs"]
pub mod account;

use std::path::Path;
use std::sync::{Arc, Mutex};

use axum::Router;
use axum::body::{Body, to_bytes};
use axum::serve::ListenerExt;
use bytes::Bytes;
use http::{Request, Response, StatusCode};
use percent_encoding::percent_decode_str;
use senn_local::{Options, Services};
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio::sync::watch;

use self::account::{Account, RUNNER};

/// What the operator key's secret holds.
pub const OPERATOR_KEY: &str = "senn_operator_from_the_deployment";
/// What any other secret holds.
pub const GATEWAY_KEY: &str = "GeneratedByTheDeploymentToSealSecrets";

/// A request that a function sent, or signed for somebody else to send.
#[derive(Clone, Debug)]
pub struct Call {
    pub function: String,
    /// The operation of a JSON protocol, such as `AmazonSQS.SendMessage`; none for S3.
    pub target: Option<String>,
    pub request: Request<Bytes>,
}

impl Call {
    fn new(request: Request<Bytes>) -> Self {
        let header = |name| Some(request.headers().get(name)?.to_str().unwrap().to_owned());
        let signature = header("authorization").unwrap_or_else(|| request.uri().to_string());
        let signature = percent_decode_str(&signature).decode_utf8_lossy();
        let credential = signature.split_once("Credential=").expect("every call is signed").1;
        let function = credential.split('/').next().unwrap().to_owned();
        Self { function, target: header("x-amz-target"), request }
    }

    pub fn input(&self) -> Value {
        serde_json::from_slice(self.request.body()).unwrap()
    }

    /// The model that it asks, if it is a call of Bedrock.
    pub fn model(&self) -> Option<&str> {
        self.request.uri().path().strip_prefix("/model/")?.strip_suffix("/converse")
    }

    /// Its action in IAM, if it is a call of STS, Lambda or Step Functions.
    pub fn action(&self) -> Option<String> {
        if let Some(target) = &self.target {
            return Some(format!("states:{}", target.strip_prefix("AWSStepFunctions.")?));
        }
        let action = match self.request.uri().path().split('/').collect::<Vec<_>>()[1..] {
            [""] => return Some(format!("sts:{}", self.form("Action"))),
            ["2015-03-31", "functions", _, "configuration"] => "GetFunctionConfiguration",
            ["2015-03-31", "functions", _, "invocations"] => "InvokeFunction",
            ["2017-03-31", "tags", _] => "ListTags",
            _ => return None,
        };
        Some(format!("lambda:{action}"))
    }

    pub fn is_for_runner(&self) -> bool {
        self.request.uri().path().contains(&format!("/functions/{RUNNER}/"))
    }

    /// A field of a call to STS.
    pub fn form(&self, name: &str) -> String {
        let mut fields = str::from_utf8(self.request.body()).unwrap().split('&');
        let value = fields.find_map(|field| field.strip_prefix(name)?.strip_prefix('='));
        percent_decode_str(value.unwrap()).decode_utf8_lossy().into()
    }

    pub fn mentions(&self, text: &str) -> bool {
        String::from_utf8_lossy(self.request.body()).contains(text)
    }
}

#[derive(Clone)]
pub struct Aws {
    pub services: Services,
    pub url: String,
    pub calls: watch::Sender<Vec<Call>>,
    pub account: Arc<Account>,
    failing: Arc<Mutex<Option<String>>>,
}

impl Aws {
    pub async fn start(directory: &Path, options: Options) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let aws = Self {
            services: Services::open_with(directory, options).unwrap(),
            url: format!("http://{}", listener.local_addr().unwrap()),
            calls: watch::Sender::default(),
            account: Arc::default(),
            failing: Arc::default(),
        };
        let shared = aws.clone();
        let answer = async move |request: Request<Body>| {
            let (head, body) = request.into_parts();
            let body = to_bytes(body, usize::MAX).await.unwrap();
            shared.answer(Request::from_parts(head, body)).await.map(Body::from)
        };
        let listener = listener.tap_io(|connection| drop(connection.set_nodelay(true)));
        tokio::spawn(axum::serve(listener, Router::new().fallback(answer)).into_future());
        aws
    }

    /// From now on, calls whose body holds `text` fail.
    pub fn fail_calls_with(&self, text: Option<&str>) {
        *self.failing.lock().unwrap() = text.map(Into::into);
    }

    pub async fn answer(&self, request: Request<Bytes>) -> Response<Bytes> {
        let call = Call::new(request);
        self.calls.send_modify(|calls| calls.push(call.clone()));
        if self.failing.lock().unwrap().as_ref().is_some_and(|text| call.mentions(text)) {
            let failure = Response::builder().status(StatusCode::INTERNAL_SERVER_ERROR);
            return failure.body("{}".into()).unwrap();
        }
        if call.target.as_deref() == Some("secretsmanager.GetSecretValue") {
            let key = if call.mentions("operator-key") { OPERATOR_KEY } else { GATEWAY_KEY };
            return Response::new(json!({"SecretString": key}).to_string().into());
        }
        if let Some(reply) = self.account.answer(&call).await {
            return Response::new(reply);
        }
        if call.model().is_some() {
            // The model declines, so the answer is the one without it.
            return Response::new(json!({"stopReason": "content_filtered"}).to_string().into());
        }
        self.services.handle(call.request).await
    }
}
