use std::env;
use std::sync::Arc;

use senn_api::Api;
use senn_core::{Clock, Ids, Prices};
use senn_gateway::Gateway;
use senn_model::{Model, ModelSettings};
use senn_store::{Connection, KeySource, Queue, Resources, Store};
use senn_upstream::{Settings, Upstreams};

use crate::Error;

/// What Lambda and the template tell a function.
pub struct Environment {
    /// The deployment's store.
    pub store: Store,
    pub(crate) connection: Connection,
}

impl Environment {
    /// Starts the log and builds the clients, once for all of an instance's invocations.
    pub fn load() -> Result<Self, Error> {
        senn_api::logging::init(std::io::stdout, optional("SENN_METRICS"));
        let connection = Connection::from_environment()?;
        let resources = Resources {
            table: variable("SENN_TABLE")?,
            bucket: variable("SENN_BUCKET")?,
            queues: Queue::ALL.into_iter().map(queue_url).collect::<Result<_, _>>()?,
        };
        let store = Store::new(&connection, resources, Clock::system(), Ids::random());
        Ok(Self { store, connection })
    }

    /// The deployment's language model, if this function has been given one.
    pub fn model(&self) -> Result<Option<Model>, Error> {
        let Some(choice) = optional("SENN_MODEL") else { return Ok(None) };
        let key = optional("SENN_MODEL_KEY_SECRET")
            .map(|arn| KeySource::in_secrets_manager(self.connection.clone(), arn));
        let (url, aws) = (optional("SENN_MODEL_URL"), Some(self.connection.clone()));
        Ok(ModelSettings { choice: choice.parse()?, url, key, aws }.model(Clock::system())?)
    }

    /// The deployment's gateway.
    pub fn gateway(&self) -> Result<Arc<Gateway>, Error> {
        let runner = optional("SENN_RUNNER");
        let settings = Settings {
            allowed_hosts: list("SENN_ALLOWED_HOSTS"),
            // Without a runner they would be children of this function, and share its role.
            allowed_commands: if runner.is_some() { allowed_commands() } else { Vec::new() },
            runner,
            aws: Ok(self.connection.sdk_config()),
            role: Some(variable("SENN_WORKSPACE_ROLE")?),
        };
        let key = variable("SENN_GATEWAY_KEY_SECRET")?;
        let key = KeySource::in_secrets_manager(self.connection.clone(), key);
        Ok(Gateway::new(self.store.clone(), Upstreams::new(settings), key))
    }

    /// The deployment's prices.
    pub fn prices(&self) -> Result<Prices, Error> {
        let usual = Prices::default();
        Ok(Prices {
            answer: price("SENN_ANSWER_PRICE", usual.answer)?,
            document: price("SENN_DOCUMENT_PRICE", usual.document)?,
            report: price("SENN_REPORT_PRICE", usual.report)?,
        })
    }

    /// An API at the deployment's prices, with what `mount` puts on it.
    pub fn api(&self, mount: impl FnOnce(&mut Api)) -> Result<Api, Error> {
        let mut api = Api::new(self.store.clone(), self.prices()?);
        let origins = list("SENN_ALLOWED_ORIGINS").into_iter().map(|origin| origin.parse());
        api.allow_origins(origins.collect::<Result<_, _>>()?);
        mount(&mut api);
        Ok(api)
    }

    /// The same, for a function that answers questions. Only these link a model's clients.
    pub fn api_with_model(&self, mount: impl FnOnce(&mut Api)) -> Result<Api, Error> {
        let model = self.model()?;
        self.api(|api| {
            api.use_model(model);
            mount(api);
        })
    }
}

/// The programs that the operator lets owners run.
pub fn allowed_commands() -> Vec<String> {
    list("SENN_ALLOWED_COMMANDS")
}

pub(crate) fn variable(name: &str) -> Result<String, Error> {
    optional(name).ok_or_else(|| format!("the variable {name} is not set").into())
}

fn queue_url(queue: Queue) -> Result<(Queue, String), Error> {
    Ok((queue, variable(&format!("SENN_{}_QUEUE", queue.name().to_uppercase()))?))
}

fn optional(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}

fn list(name: &str) -> Vec<String> {
    let text = optional(name).unwrap_or_default();
    text.split(',').map(str::trim).filter(|item| !item.is_empty()).map(Into::into).collect()
}

fn price(name: &str, usual: u32) -> Result<u32, Error> {
    let price = optional(name).map_or(Ok(usual), |text| text.parse());
    price.map_err(|_| format!("the variable {name} is not a whole number").into())
}
