use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use http::{Request, Response};
use senn_answer::Researcher;
use senn_api::Api;
use senn_core::{Clock, Ids, Prices, Secret, SecretKind, Time};
use senn_gateway::Gateway;
use senn_local::{Options, Services};
use senn_model::Model;
use senn_store::{Connection, Credentials, KeySource, Queue, Resources, Store, provision};
use senn_upstream::{Settings, Upstreams};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::{Client, Farm, Wire, text};

/// The start of a clock minute.
const START_MILLIS: i64 = 1_800_000_000_000;

/// One instance of a Senn in this process. Nothing happens in it unless the test does it.
#[derive(Clone)]
pub struct World {
    /// This instance's store.
    pub store: Store,
    /// This instance's calls to the services.
    pub wire: Wire,
    api: Arc<Api>,
    shared: Arc<Shared>,
}

/// What all instances have in common.
struct Shared {
    services: Services,
    resources: Resources,
    clock: Clock,
    ids: Ids,
    operator_key: Secret,
    _folder: TempDir,
}

/// A message that the test has taken off a queue, and delivers as it likes.
#[derive(Clone, Debug, PartialEq)]
pub struct Message {
    /// Its id.
    pub id: String,
    /// Its body.
    pub body: String,
}

impl Message {
    /// The event in which Lambda hands a batch to a worker.
    pub fn event<Event: DeserializeOwned>(messages: &[Self]) -> Event {
        let record = |message: &Self| json!({"messageId": message.id, "body": message.body});
        let event = json!({"Records": messages.iter().map(record).collect::<Vec<_>>()});
        serde_json::from_value(event).unwrap()
    }
}

impl World {
    pub(super) const URL: &str = "http://127.0.0.1";

    /// An empty one, with one workspace.
    pub async fn with_farm() -> (Self, Farm) {
        let _folder = TempDir::new().unwrap();
        let services = Services::open_with(_folder.path(), Options::SCRATCH).unwrap();
        let provisioning = connection(&services, &Wire::new(services.clone()));
        let resources = provision::provision(&provisioning).boxed().await.unwrap();
        let (clock, ids) = (Clock::manual(Time::from_millis(START_MILLIS)), Ids::seeded(1));
        let operator_key = Secret::generate(SecretKind::OperatorKey);
        let shared = Shared { services, resources, clock, ids, operator_key, _folder };
        let world = Self::instance_of(Arc::new(shared), None);
        world.store.adopt_operator_key(&world.shared.operator_key).await.unwrap();
        let farm = world.operator().create_farm().await;
        (world, farm)
    }

    /// Another instance on the same data and clock, with a cache and a wire of its own.
    pub fn instance(&self) -> Self {
        self.instance_with(None)
    }

    /// Another instance, which may have a language model.
    pub fn instance_with(&self, model: Option<Model>) -> Self {
        Self::instance_of(self.shared.clone(), model)
    }

    fn instance_of(shared: Arc<Shared>, model: Option<Model>) -> Self {
        let Shared { services, resources, clock, ids, .. } = &*shared;
        let wire = Wire::new(services.clone());
        let connection = connection(services, &wire);
        let store = Store::new(&connection, resources.clone(), clock.clone(), ids.clone());
        Self::assemble(store, wire, shared, model)
    }

    /// Another instance, on a store that does not go through its wire.
    pub fn instance_on(&self, store: Store) -> Self {
        Self::assemble(store, self.wire.clone(), self.shared.clone(), None)
    }

    /// How this instance reaches the services.
    pub fn connection(&self) -> Connection {
        connection(self.services(), &self.wire)
    }

    fn assemble(store: Store, wire: Wire, shared: Arc<Shared>, model: Option<Model>) -> Self {
        let mut api = Api::new(store.clone(), Prices::default());
        api.use_model(model);
        senn_agent::mount_mcp(&mut api);
        senn_owner::mount(&mut api);
        let gateway = gateway(&store);
        gateway.mount_management(&mut api);
        gateway.mount_servers(&mut api);
        senn_console::mount(&mut api, Vec::new(), Some(gateway));
        Self { store, wire, api: Arc::new(api), shared }
    }

    /// A client with the operator key.
    pub fn operator(&self) -> Client {
        Client::in_process(self.clone()).with(self.shared.operator_key.expose())
    }

    /// The embedded services, whose own clock is the machine's.
    pub fn services(&self) -> &Services {
        &self.shared.services
    }

    /// The names of the table, the bucket and the queue.
    pub fn resources(&self) -> &Resources {
        &self.shared.resources
    }

    /// Moves the clock on.
    pub fn advance(&self, seconds: u64) {
        self.shared.clock.advance(Duration::from_secs(seconds));
    }

    /// Moves the clock on, and runs the sweeper.
    pub async fn sweep_after(&self, seconds: u64) {
        self.advance(seconds);
        self.store.sweep().boxed().await.unwrap();
    }

    /// Runs the workers until their queues are empty. No message may fail.
    pub async fn work(&self) {
        while let messages @ [_, ..] = &*self.take_messages().await {
            assert_eq!(self.deliver(messages).await, [""; 0]);
        }
        assert_eq!(self.research(&self.take_research_messages().await, None).await, 0);
    }

    /// Starts the worker on a batch. It ends with the ids of the messages that must come again.
    pub fn deliver(&self, messages: &[Message]) -> BoxFuture<'static, Vec<String>> {
        let (store, event) = (self.store.clone(), Message::event(messages));
        let worker = tokio::spawn(async move {
            let parser = senn_ingest::Parser::new(env!("CARGO_BIN_EXE_senn"));
            let failures = senn_ingest::work(&store, &parser, event).await.batch_item_failures;
            failures.into_iter().map(|failure| failure.item_identifier).collect()
        });
        worker.map(Result::unwrap).boxed()
    }

    /// Starts a research worker on a batch. It ends with how many messages must come again.
    pub fn research(
        &self,
        messages: &[Message],
        model: Option<Model>,
    ) -> BoxFuture<'static, usize> {
        let researcher = Researcher::new(self.store.clone(), model);
        let event = Message::event(messages);
        let worker = async move { researcher.work(event).await.batch_item_failures.len() };
        tokio::spawn(worker).map(Result::unwrap).boxed()
    }

    /// Empties the research queue.
    pub async fn take_research_messages(&self) -> Vec<Message> {
        self.take_messages_of(self.resources().queue(Queue::Research)).await
    }

    /// Empties the training queue.
    pub async fn take_messages(&self) -> Vec<Message> {
        self.take_messages_of(self.resources().queue(Queue::Training)).await
    }

    /// Empties a queue.
    pub async fn take_messages_of(&self, queue: &str) -> Vec<Message> {
        let mut messages = Vec::new();
        loop {
            let reply = self.sqs("ReceiveMessage", json!({"QueueUrl": queue})).await;
            let Some(message) = reply["Messages"].get(0) else { return messages };
            let receipt = json!({"QueueUrl": queue, "ReceiptHandle": message["ReceiptHandle"]});
            self.sqs("DeleteMessage", receipt).await;
            messages
                .push(Message { id: text(&message["MessageId"]), body: text(&message["Body"]) });
        }
    }

    /// Calls SQS behind Senn's back.
    pub async fn sqs(&self, action: &str, input: Value) -> Value {
        self.call_service(&format!("AmazonSQS.{action}"), input).await
    }

    /// Calls DynamoDB on Senn's table, behind its back.
    pub async fn dynamodb(&self, operation: &str, mut input: Value) -> Value {
        input["TableName"] = json!(self.resources().table);
        self.call_service(&format!("DynamoDB_20120810.{operation}"), input).await
    }

    /// The table's items whose partition key starts with `prefix`, in DynamoDB's JSON.
    pub async fn items(&self, prefix: &str) -> Vec<Value> {
        let scan = self.dynamodb("Scan", json!({})).await;
        assert!(scan["LastEvaluatedKey"].is_null());
        let items = scan["Items"].as_array().unwrap().iter();
        items.filter(|item| text(&item["pk"]["S"]).starts_with(prefix)).cloned().collect()
    }

    /// The bucket's objects whose key starts with `prefix`.
    pub async fn objects(&self, prefix: &str) -> BTreeMap<String, Bytes> {
        let mut objects = BTreeMap::new();
        for key in self.object_keys(prefix).await {
            let bytes = self.read_bucket(&format!("/{key}")).await;
            objects.insert(key, bytes);
        }
        objects
    }

    /// Only their keys.
    pub async fn object_keys(&self, prefix: &str) -> Vec<String> {
        let mut keys = Vec::<String>::new();
        loop {
            let after = keys.last().map(|key| format!("&start-after={key}")).unwrap_or_default();
            let listing = self.read_bucket(&format!("?list-type=2&prefix={prefix}{after}")).await;
            let listing = String::from_utf8(listing.into()).unwrap();
            keys.extend(
                listing.split("<Key>").skip(1).map(|it| it.split_once('<').unwrap().0.into()),
            );
            if !listing.contains("<IsTruncated>true") {
                return keys;
            }
        }
    }

    pub(super) async fn handle(&self, request: Request<Bytes>) -> Response<Bytes> {
        if request.uri().query().is_some_and(|query| query.contains("X-Amz-Signature")) {
            return self.services().handle(request).await;
        }
        self.api.handle(request, "test").await
    }

    async fn read_bucket(&self, rest: &str) -> Bytes {
        let request = Request::get(format!("{}/{}{rest}", Self::URL, self.resources().bucket));
        self.call(request.body(Bytes::new()).unwrap()).await
    }

    async fn call_service(&self, target: &str, input: Value) -> Value {
        let request = Request::post(Self::URL).header("x-amz-target", target);
        let body = self.call(request.body(input.to_string().into()).unwrap()).await;
        serde_json::from_slice(&body).unwrap()
    }

    pub(super) async fn call(&self, request: Request<Bytes>) -> Bytes {
        let response = self.services().handle(request).boxed().await;
        assert!(response.status().is_success(), "{response:?}");
        response.into_body()
    }
}

fn connection(services: &Services, wire: &Wire) -> Connection {
    let (key_id, secret) = services.credentials();
    Connection {
        connector: wire.connector(),
        region: "eu-central-2".into(),
        credentials: Credentials::new(key_id, secret, None, None, "test"),
        endpoint: Some(World::URL.into()),
    }
}

/// It reaches loopback, and nothing else that is private.
fn gateway(store: &Store) -> Arc<Gateway> {
    let (allowed_hosts, allowed_commands) = (vec!["127.0.0.1".into()], Vec::new());
    let aws = Err("this is a test".into());
    let settings = Settings { allowed_hosts, allowed_commands, runner: None, aws, role: None };
    Gateway::new(store.clone(), Upstreams::new(settings), KeySource::given("k".repeat(32).into()))
}

impl World {
    /// Adds a document to the knowledge base, and gives its id.
    pub async fn share(&self, file_name: &str, content: &str) -> String {
        let operator = self.operator();
        let file = serde_json::json!({"file_name": file_name, "size": content.len(), "sha256": senn_core::Digest::of(content)});
        let upload = operator.post("/owner/knowledge-base/uploads", file).await.ok();
        assert_eq!(operator.put(&upload, content.to_owned()).await.status, 200);
        let finish = serde_json::json!({"upload_id": upload["upload_id"]});
        operator.ready(&operator.post("/owner/knowledge-base/documents", finish).await.ok()).await
    }

    /// A farm that has paid nothing yet, and whose `QUESTION` has an answer: a refusal would be free.
    pub async fn with_answer() -> (Self, Farm) {
        let (world, farm) = Self::with_farm().await;
        world.share("klauen.md", super::NOTE).await;
        (world, farm)
    }
}
