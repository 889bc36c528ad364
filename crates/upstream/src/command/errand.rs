//! A call to the runner function, where commands run on AWS.

use std::collections::BTreeMap;
use std::time::Duration;

use senn_core::TokenId;
use senn_core::gateway::Fetch;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::aws::Aws;
use crate::deadline::Deadline;
use crate::failure::{Failure, Fault};

const RUNNER: &str = "The function that runs commands";

/// What the runner function is invoked with. It holds secrets.
#[derive(Deserialize, Serialize)]
pub struct RunnerEvent {
    pub(crate) id: String,
    pub(crate) program: String,
    pub(crate) args: Vec<String>,
    pub(crate) env: BTreeMap<String, String>,
    pub(crate) errand: Errand,
    pub(crate) time: Duration,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Errand {
    Describe,
    Call { caller: Option<TokenId>, name: String, arguments: Map<String, Value> },
    Fetch { caller: Option<TokenId>, fetch: Fetch },
}

impl RunnerEvent {
    /// The outer error is the invocation's, and the inner one the command's.
    pub(crate) async fn send<T: DeserializeOwned>(
        self,
        aws: &Aws,
        runner: &str,
        time: Duration,
    ) -> Result<Result<T, Failure>, Fault> {
        let payload = serde_json::to_vec(&self).unwrap_or_default();
        let invocation = aws.invoke_for_tenant(RUNNER, runner, &self.id, payload);
        let reply = Deadline::after(time).run(RUNNER, invocation).await?;
        serde_json::from_slice(&reply)
            .map_err(|_| Fault::during(format!("{RUNNER} sent an unreadable reply.")))
    }
}
