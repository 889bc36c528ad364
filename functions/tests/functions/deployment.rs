//! The template's functions, each with its binary and its environment, over one store.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs::{self, File};
use std::path::Path;
use std::process::Command;
use std::sync::Mutex;
use std::time::Duration;

use senn_api::Api;
use senn_core::{Clock, Ids, Prices, Row, Time, agent, owner};
use senn_gateway::Gateway;
use senn_local::Options;
use senn_store::{Connection, Credentials, KeySource, Queue, Resources, Store, provision};
use senn_upstream::{Settings, Upstreams};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::aws::account::RUNNER;
use crate::aws::{Aws, GATEWAY_KEY};
use crate::request::{Reply, Request};
use crate::runtime_api::Instance;
use crate::template::{Template, fits};

const REGION: &str = "eu-central-2";

pub struct Deployment {
    pub template: Template,
    pub aws: Aws,
    /// The store, reached past the recorder.
    pub store: Store,
    /// What each `!Ref` gives, by the name of its resource or parameter.
    pub references: BTreeMap<String, String>,
    /// The operations that a function has answered with a success.
    pub succeeded: Mutex<BTreeSet<&'static str>>,
    connection: Connection,
    pub resources: Resources,
    /// The running instance of each function.
    pub warm: Mutex<HashMap<String, Instance>>,
    directory: TempDir,
}

impl Deployment {
    pub async fn new() -> Self {
        Self::on(Options::SCRATCH).await
    }

    /// One whose store has these options.
    pub async fn on(options: Options) -> Self {
        let (template, directory) = (Template::load(), TempDir::new().unwrap());
        let aws = Aws::start(directory.path(), options).await;
        let connection = Connection {
            connector: aws.services.connector(),
            region: REGION.into(),
            credentials: Credentials::new("test", "test", None, None, "test"),
            endpoint: Some(aws.url.clone()),
        };
        let resources = provision::provision(&connection).await.unwrap();
        let store = Store::new(&connection, resources.clone(), Clock::system(), Ids::random());

        let mut references = BTreeMap::from([
            ("AWS::StackName".into(), "senn".into()),
            ("Table".into(), resources.table.clone()),
            ("Bucket".into(), resources.bucket.clone()),
            ("OperatorKey".into(), "arn:aws:secretsmanager:::secret:operator-key".into()),
            ("GatewayKey".into(), "arn:aws:secretsmanager:::secret:gateway-key".into()),
            ("WorkspaceRole.Arn".into(), "arn:aws:iam::000000000000:role/workspace".into()),
            ("Runner".into(), RUNNER.into()),
        ]);
        for (queue, url) in &resources.queues {
            references.insert(format!("{queue:?}Queue"), url.clone());
        }
        for (name, parameter) in template.0["Parameters"].as_object().unwrap() {
            let default = &parameter["Default"];
            let default = default.as_str().map_or_else(|| default.to_string(), Into::into);
            references.insert(name.clone(), default);
        }
        let (succeeded, warm) = Default::default();
        Self { template, aws, store, references, succeeded, connection, resources, warm, directory }
    }

    /// Lets owners reach loopback, and run `sh` in the runner.
    pub async fn open_the_gateway(&mut self) {
        self.references.insert("AllowedHosts".into(), "127.0.0.1".into());
        self.references.insert("AllowedCommands".into(), "uvx, sh".into());
        *self.aws.account.runner.lock().await = Some(self.start("Runner").await);
    }

    /// Invokes a warm instance of `function`, or else a new one.
    pub async fn invoke(&self, function: &str, event: &Value) -> Value {
        let warm = self.warm.lock().unwrap().remove(function);
        let mut instance = match warm {
            Some(instance) => instance,
            None => self.start(function).await,
        };
        let outcome = instance.invoke(event).await;
        self.warm.lock().unwrap().insert(function.into(), instance);
        outcome.unwrap_or_else(|error| panic!("{function} failed: {error}"))
    }

    /// Sends a request as API Gateway would.
    pub async fn send(&self, request: Request) -> Reply {
        let row = row_of(&request);
        let reply = match row.filter(|_| request.over_mcp) {
            Some(row) => self.route(request.tool_call(row)).await.of_tool(row),
            None => self.route(request).await,
        };
        let succeeded = row.filter(|row| u64::from(row.status.as_u16()) == reply.status);
        self.succeeded.lock().unwrap().extend(succeeded.map(|row| row.name));
        reply
    }

    /// Hands a batch of the training queue to its worker. There must be a message.
    pub async fn work(&self) {
        self.work_on(Queue::Training).await;
    }

    /// The same for any queue.
    pub async fn work_on(&self, queue: Queue) {
        let worker = async |event| {
            let response = self.invoke(&format!("{queue:?}Worker"), &json!(event)).await;
            assert_eq!(response, json!({"batchItemFailures": []}));
            serde_json::from_value(response).unwrap()
        };
        self.store.trigger(queue, worker).await.unwrap();
    }

    /// Puts or deletes an object, as somebody outside Senn.
    pub async fn change_object(&self, method: &str, key: &str, content: &'static str) {
        let request = http::Request::builder()
            .method(method)
            .uri(format!("/{}/{key}", self.resources.bucket));
        let request = request.header("content-length", content.len()).body(content.into());
        let response = self.aws.services.handle(request.unwrap()).await;
        assert!(response.status().is_success(), "{response:?}");
    }

    /// Has a request succeed as if it had come `ago`. No function runs, as theirs is the real clock.
    pub async fn backdate(&self, ago: Duration, request: Request) -> Value {
        let store = self.store_in_the_past(ago);
        let mut api = Api::new(store.clone(), Prices::default());
        let upstreams = Upstreams::new(Settings {
            allowed_hosts: Vec::new(),
            allowed_commands: vec!["sh".into()],
            runner: None,
            aws: Err("no function runs".into()),
            role: None,
        });
        let key = KeySource::given(GATEWAY_KEY.to_owned().into());
        Gateway::new(store, upstreams, key).mount_management(&mut api);
        senn_agent::mount(&mut api);
        senn_owner::mount(&mut api);
        let response = api.handle(request.http(), "backdated").await;
        assert!(response.status().is_success(), "{response:?}");
        serde_json::from_slice(response.body()).unwrap()
    }

    /// The store, with a clock that stopped `ago`.
    pub fn store_in_the_past(&self, ago: Duration) -> Store {
        let then = Time::from_millis(self.store.now().millis() - ago.as_millis() as i64);
        Store::new(&self.connection, self.resources.clone(), Clock::manual(then), Ids::random())
    }

    /// What all functions have logged.
    pub fn log(&self) -> String {
        fs::read_to_string(self.directory.path().join("log")).unwrap_or_default()
    }

    /// The function that gets a request.
    pub fn function_for(&self, request: &Request) -> &str {
        match request.over_mcp {
            true => self.template.route("POST", &request.mcp_path).function,
            false => self.template.route(&request.method, &request.path).function,
        }
    }

    async fn route(&self, request: Request) -> Reply {
        Reply::new(self.invoke(self.function_for(&request), &request.v2("$default")).await)
    }

    async fn start(&self, function: &str) -> Instance {
        let binary = binary(&self.template, function);
        let log = File::options().create(true).append(true).open(self.directory.path().join("log"));
        let mut command = Command::new(Path::new(env!("CARGO_BIN_EXE_ask")).with_file_name(binary));
        command.env_clear().stdout(log.unwrap()).envs([
            ("AWS_REGION", REGION),
            ("AWS_ACCESS_KEY_ID", function),
            ("AWS_SECRET_ACCESS_KEY", "test"),
            ("AWS_EC2_METADATA_DISABLED", "true"),
        ]);
        for section in [&self.template.0["Globals"]["Function"], self.template.properties(function)]
        {
            let variables = section["Environment"]["Variables"].as_object();
            for (name, value) in variables.into_iter().flatten() {
                // Every condition counts as true.
                let value = value.pointer("/If/1").unwrap_or(value);
                command.env(name, self.resolve(value.as_str().unwrap()));
            }
        }
        command.env("AWS_ENDPOINT_URL", &self.aws.url);
        let number = |name| self.template.setting(function, name).as_u64().unwrap();
        let timeout = Duration::from_secs(number("Timeout"));
        Instance::start(command, function, number("MemorySize"), timeout).await.unwrap()
    }

    fn resolve(&self, text: &str) -> String {
        let resolved = self.references.iter().fold(text.to_owned(), |text, (name, value)| {
            text.replace(&format!("${{{name}}}"), value)
        });
        assert!(!resolved.contains("${"), "add {resolved} to the deployment's references");
        resolved
    }
}

fn row_of(request: &Request) -> Option<&'static Row> {
    let mut rows = agent::OPERATIONS.iter().chain(owner::OPERATIONS).copied();
    rows.find(|row| row.method == *request.method && fits(row.path, &request.path))
}

/// The binary that `sam build` gives a function.
pub fn binary<'a>(template: &'a Template, function: &str) -> &'a str {
    template.0["Resources"][function]["Metadata"]["BuildProperties"]["Binary"].as_str().unwrap()
}

impl Drop for Deployment {
    fn drop(&mut self) {
        // The port's task holds the account, and may outlive the test.
        drop(self.aws.account.runner.try_lock().map(|mut runner| runner.take()));
        if std::thread::panicking() {
            eprintln!("{}", self.log());
        }
    }
}
