use std::time::Duration;

use senn_core::Time;
use senn_store::{Connection, Store};
use tokio::sync::Mutex;

use crate::environment::variable;
use crate::{Environment, Error};

const CHECK_EVERY: Duration = Duration::from_secs(60);

/// The operator key that the deployment keeps in Secrets Manager.
pub struct OperatorKey {
    connection: Connection,
    secret_arn: String,
    store: Store,
    next_check: Mutex<Time>,
}

impl OperatorKey {
    /// Reads nothing yet.
    pub fn new(environment: &Environment) -> Result<Self, Error> {
        Ok(Self {
            connection: environment.connection.clone(),
            secret_arn: variable("SENN_OPERATOR_KEY_SECRET")?,
            store: environment.store.clone(),
            next_check: Mutex::new(environment.store.now()),
        })
    }

    /// Lets the guard know of a new value, within a minute. If that fails, other keys go on working.
    pub async fn keep_current(&self) {
        let mut next_check = self.next_check.lock().await;
        if self.store.now() < *next_check {
            return;
        }
        match self.adopt().await {
            Ok(()) => *next_check = self.store.now() + CHECK_EVERY,
            Err(error) => tracing::error!(%error, "the operator key could not be read"),
        }
    }

    async fn adopt(&self) -> senn_store::Result<()> {
        let key = self.connection.read_secret(&self.secret_arn).await?;
        self.store.adopt_operator_key(&key.expose().trim().to_owned().into()).await
    }
}
