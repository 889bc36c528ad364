use std::time::Duration;

use senn_core::{Clock, Secret, Time};
use tokio::sync::Mutex;

use super::Connection;
use crate::{Result, StoreError};

/// How long a rotated key may go unnoticed.
const KEEP_FOR: Duration = Duration::from_secs(5 * 60);

/// Where a key of the deployment's comes from.
pub struct KeySource(Origin);

enum Origin {
    Given(Secret),
    SecretsManager { connection: Connection, arn: String, last: Mutex<Option<(Secret, Time)>> },
}

impl KeySource {
    /// This key.
    pub fn given(key: Secret) -> Self {
        Self(Origin::Given(key))
    }

    /// The string of a secret, which is read when it is first needed.
    pub fn in_secrets_manager(connection: Connection, arn: String) -> Self {
        Self(Origin::SecretsManager { connection, arn, last: Mutex::default() })
    }

    /// The key.
    pub async fn current(&self, clock: &Clock) -> Result<Secret> {
        let (connection, arn, mut last) = match &self.0 {
            Origin::Given(key) => return Ok(key.clone()),
            Origin::SecretsManager { connection, arn, last } => {
                (connection, arn, last.lock().await)
            }
        };
        if let Some((key, _)) = last.as_ref().filter(|(_, until)| clock.now() < *until) {
            return Ok(key.clone());
        }
        let key = connection.read_secret(arn).await?;
        *last = Some((key.clone(), clock.now() + KEEP_FOR));
        Ok(key)
    }
}

impl Connection {
    /// The string that a secret of Secrets Manager holds now.
    pub async fn read_secret(&self, arn: &str) -> Result<Secret> {
        let secrets = aws_sdk_secretsmanager::Client::new(&self.sdk_config());
        let text = secrets.get_secret_value().secret_id(arn).send().await?.secret_string;
        text.map(Secret::from).ok_or_else(|| StoreError::Broken("a secret is not text".into()))
    }
}
