//! The template's functions over a counted store, and what requests cost there.

use std::sync::Arc;
use std::time::Duration;

use serde_json::json;

use crate::deployment::Deployment;
use crate::farm::Farm;
use crate::measure::{CpuWatch, median, timed};
use crate::port::Port;
use crate::request::{Request, text};

pub struct Stage {
    pub deployment: Arc<Deployment>,
    pub port: Arc<Port>,
}

/// What one piece of work costs.
#[derive(Clone, Copy, Default)]
pub struct Cost {
    /// From the event to the response.
    pub time: Duration,
    /// In the function's process alone.
    pub cpu: Duration,
    pub calls: f64,
    pub kilobytes: f64,
}

impl Cost {
    /// The cost of one of `count` things, from the costs of making them all.
    pub fn mean(costs: &[Self], count: usize) -> Self {
        Self {
            time: costs.iter().map(|cost| cost.time).sum::<Duration>() / count as u32,
            cpu: costs.iter().map(|cost| cost.cpu).sum::<Duration>() / count as u32,
            calls: costs.iter().map(|cost| cost.calls).sum::<f64>() / count as f64,
            kilobytes: costs.iter().map(|cost| cost.kilobytes).sum::<f64>() / count as f64,
        }
    }

    /// The mean, but for the time, of which the median is less at the mercy of other processes.
    pub fn usual(costs: &[Self]) -> Self {
        let time = median(costs.iter().map(|cost| cost.time).collect());
        Self { time, ..Self::mean(costs, costs.len()) }
    }
}

impl Stage {
    pub async fn new() -> Self {
        Self::of(Deployment::new().await).await
    }

    pub async fn of(mut deployment: Deployment) -> Self {
        let port = Port::open(deployment.aws.clone()).await;
        deployment.aws.url.clone_from(&port.url);
        let variables =
            &mut deployment.template.0["Globals"]["Function"]["Environment"]["Variables"];
        variables["AWS_CA_BUNDLE"] = json!(port.certificate());
        // A model's time would hide Senn's.
        deployment.references.insert("Model".into(), "none".into());
        deployment.references.insert("AllowedHosts".into(), "127.0.0.1".into());
        Self { deployment: Arc::new(deployment), port }
    }

    /// A workspace whose token is never held back, and has no balance to read.
    pub async fn farm(&self, name: &str) -> Farm<'_> {
        let farm = Farm::new(&self.deployment, name).await;
        let token = json!({"name": "busy", "scopes": senn_core::Scope::with_writing(), "rate_limit": 1_000_000});
        let token = farm.call(farm.owner("POST /owner/tokens").json(token)).await;
        Farm { token: text(&token, "token"), token_id: text(&token, "id"), ..farm }
    }

    /// The process of a function, if it is warm.
    pub fn process(&self, function: &str) -> Option<u32> {
        Some(self.deployment.warm.lock().unwrap().get(function)?.process.id())
    }

    /// Makes the function's next invocation a cold one.
    pub fn stop(&self, function: &str) {
        self.deployment.warm.lock().unwrap().remove(function);
    }

    /// What `work`, which invokes `function`, costs.
    pub async fn cost(&self, function: &str, work: impl Future) -> Cost {
        let watch = self.process(function).map(CpuWatch::start);
        let cost = self.traffic_of(work).await;
        let since_birth = || CpuWatch::since_birth(self.process(function).unwrap());
        Cost { cpu: watch.unwrap_or_else(since_birth).elapsed(), ..cost }
    }

    /// The same without the CPU, for work that is not one function's.
    pub async fn traffic_of(&self, work: impl Future) -> Cost {
        self.port.take_traffic();
        let time = timed(work).await;
        let traffic = self.port.take_traffic();
        let (calls, kilobytes) = (traffic.calls as f64, traffic.bytes as f64 / 1000.0);
        Cost { time, calls, kilobytes, ..Cost::default() }
    }

    /// What a request that must succeed costs.
    pub async fn send(&self, request: Request) -> Cost {
        let function = self.deployment.function_for(&request);
        self.cost(function, async { self.deployment.send(request).await.success() }).await
    }

    /// The same, from the start of a new process.
    pub async fn send_cold(&self, request: Request) -> Cost {
        self.stop(self.deployment.function_for(&request));
        self.send(request).await
    }
}

impl Drop for Stage {
    fn drop(&mut self) {
        // A server's task may hold the deployment, and outlive the runtime APIs.
        self.deployment.warm.lock().unwrap().clear();
    }
}
