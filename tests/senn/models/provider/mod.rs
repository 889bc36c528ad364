//! A model's server on loopback. It says what a test has scripted, and is as strict about requests
//! as the provider's own.

mod replies;
mod requests;

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use axum::Router;
use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use http::{HeaderMap, StatusCode, Uri};
use senn_core::Clock;
use senn_model::{Model, ModelSettings};
use senn_store::{Connection, Credentials, KeySource};
use serde_json::Value;
use tokio::net::TcpListener;
use tokio::sync::watch;

pub use self::replies::{INPUT_TOKENS, OUTPUT_TOKENS, Step, call, say};
pub use self::requests::Seen;

pub const KEY: &str = "sk-test-key-that-must-not-leak";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protocol {
    Bedrock,
    Anthropic,
    OpenAi,
}

impl Protocol {
    pub const ALL: [Self; 3] = [Self::Bedrock, Self::Anthropic, Self::OpenAi];

    pub fn choice(self) -> &'static str {
        match self {
            Self::Bedrock => "bedrock",
            Self::Anthropic => "anthropic:test-model",
            Self::OpenAi => "openai:test-model",
        }
    }
}

#[derive(Clone)]
pub struct Provider {
    pub url: String,
    protocol: Protocol,
    script: Arc<Mutex<VecDeque<Step>>>,
    prompts: Arc<Mutex<Vec<Vec<String>>>>,
    /// Each request, or the rule that it broke.
    requests: watch::Sender<Vec<Result<Seen, String>>>,
}

impl Provider {
    pub async fn start(protocol: Protocol) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let path = if protocol == Protocol::Bedrock { "" } else { "/v1" };
        let url = format!("http://{}{path}", listener.local_addr().unwrap());
        let (script, prompts, requests) = Default::default();
        let provider = Self { url, protocol, script, prompts, requests };
        let served = provider.clone();
        let answer = move |uri, headers, body| served.clone().answer(uri, headers, body);
        let router = Router::new().fallback(axum::routing::post(answer));
        let router = router.layer(axum::extract::DefaultBodyLimit::max(20 << 20));
        tokio::spawn(axum::serve(listener, router).into_future());
        provider
    }

    /// Senn's client for this server.
    pub fn model(&self, clock: &Clock) -> Option<Model> {
        let aws = Connection {
            connector: aws_smithy_http_client::Builder::new().build_http(),
            region: "eu-central-2".into(),
            credentials: Credentials::new(
                "AKIDTEST",
                "secret",
                Some("session".into()),
                None,
                "test",
            ),
            endpoint: None,
        };
        let settings = ModelSettings {
            choice: self.protocol.choice().parse().unwrap(),
            url: Some(self.url.clone()),
            key: Some(KeySource::given(KEY.to_owned().into())),
            aws: Some(aws),
        };
        settings.model(clock.clone()).unwrap()
    }

    /// Sets what the model does next, and forgets the requests so far.
    pub fn will(&self, steps: impl IntoIterator<Item = Step>) {
        self.seen();
        *self.script.lock().unwrap() = steps.into_iter().collect();
        self.requests.send_replace(Vec::new());
    }

    /// The requests since the script was set, all of which must have been valid and expected.
    #[track_caller]
    pub fn seen(&self) -> Vec<Seen> {
        let requests = self.requests.borrow().clone();
        let seen = requests.into_iter().collect::<Result<_, _>>();
        seen.unwrap_or_else(|rule| panic!("{:?}: {rule}", self.protocol))
    }

    pub async fn until_asked(&self) {
        self.requests.subscribe().wait_for(|requests| !requests.is_empty()).await.unwrap();
    }

    async fn answer(self, uri: Uri, headers: HeaderMap, body: Bytes) -> Response {
        let prompt = requests::prompt(&body);
        let continues = requests::continues(&prompt, &self.prompts.lock().unwrap());
        self.prompts.lock().unwrap().push(prompt);
        let body: Value = serde_json::from_slice(&body).unwrap();
        let step = self.script.lock().unwrap().pop_front();
        let seen = (continues.and(requests::read(self.protocol, uri.path(), &headers, body)))
            .and_then(|seen| step.as_ref().map(|_| seen).ok_or("a request past the script".into()));
        let (is_valid, number) = (seen.is_ok(), self.requests.borrow().len());
        let is_cut_off = seen.as_ref().is_ok_and(|seen| seen.limit() < replies::THOUGHT_TOKENS);
        self.requests.send_modify(|requests| requests.push(seen));
        match step.filter(|_| is_valid) {
            Some(Step::Say(..) | Step::Call(_)) if is_cut_off => {
                let stop = if self.protocol == Protocol::OpenAi { "length" } else { "max_tokens" };
                replies::write(self.protocol, Step::Say(String::new(), Some(stop)), number)
            }
            Some(Step::Hang) => std::future::pending().await,
            Some(step) => replies::write(self.protocol, step, number),
            None => StatusCode::BAD_REQUEST.into_response(),
        }
    }
}
