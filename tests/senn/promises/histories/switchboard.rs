//! Where actors wait. It is the SDK's connector, and hands every call to the simulation.

use std::future::pending;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use aws_smithy_async::rt::sleep::{AsyncSleep, Sleep};
use aws_smithy_runtime_api::client::http::{
    HttpConnector, HttpConnectorFuture, SharedHttpConnector, http_client_fn,
};
use aws_smithy_runtime_api::client::orchestrator::HttpRequest;
use aws_smithy_runtime_api::client::result::ConnectorError;
use aws_smithy_runtime_api::client::stalled_stream_protection::StalledStreamProtectionConfig;
use aws_smithy_types::body::SdkBody;
use bytes::Bytes;
use http::{Request, Response};
use senn_core::{Clock, Ids};
use senn_store::{Connection, Store};
use tokio::sync::oneshot;

use crate::harness::{World, wire};

/// The SDK's pauses between attempts are shorter than this, and its timeouts longer.
const SHORTEST_TIMEOUT: Duration = Duration::from_secs(3);

/// A call's response, or none if its connection broke.
pub type Answer = Option<Response<Bytes>>;

pub enum Wish {
    Call(Box<Request<Bytes>>),
    /// Milliseconds.
    Wait(u64),
    /// S3 sends this event to the inbox's queue.
    Announce(String),
}

/// An actor that cannot go on until it is answered.
pub struct Waiting {
    pub wish: Wish,
    pub answer: oneshot::Sender<Answer>,
}

#[derive(Clone, Default)]
pub struct Switchboard(Arc<Mutex<Vec<Waiting>>>);

impl Switchboard {
    /// A store whose calls all come here.
    pub fn store(&self, world: &World, clock: Clock, ids: Ids) -> Store {
        // The SDK keeps one budget of retries for each region, which histories must not share.
        static REGIONS: AtomicU64 = AtomicU64::new(0);
        let region = format!("eu-history-{}", REGIONS.fetch_add(1, Ordering::Relaxed));
        let connector = SharedHttpConnector::new(self.clone());
        let connector = http_client_fn(move |_, _| connector.clone());
        let config = Connection { connector, region, ..world.connection() }.sdk_config();
        let config = (config.into_builder().sleep_impl(NoSleep))
            .stalled_stream_protection(StalledStreamProtectionConfig::disabled());
        Store::with_config(config.build(), world.resources().clone(), clock, ids)
    }

    /// Those who have come since this was last asked.
    pub fn take(&self) -> Vec<Waiting> {
        std::mem::take(&mut self.0.lock().unwrap())
    }

    pub async fn wait(&self, wish: Wish) -> Answer {
        let (answer, answered) = oneshot::channel();
        self.0.lock().unwrap().push(Waiting { wish, answer });
        match answered.await {
            Ok(answer) => answer,
            // Its process is being stopped.
            Err(_) => pending().await,
        }
    }
}

impl HttpConnector for Switchboard {
    fn call(&self, request: HttpRequest) -> HttpConnectorFuture {
        let switchboard = self.clone();
        HttpConnectorFuture::new(async move {
            let call = Wish::Call(Box::new(wire::collect(request).await));
            let broken = || ConnectorError::io("the connection broke".into());
            let response = switchboard.wait(call).await.ok_or_else(broken)?;
            Ok(response.map(SdkBody::from).try_into().unwrap())
        })
    }
}

impl std::fmt::Debug for Switchboard {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("Switchboard")
    }
}

/// The simulation alone decides how long a call takes, and whether it times out.
#[derive(Debug)]
struct NoSleep;

impl AsyncSleep for NoSleep {
    fn sleep(&self, duration: Duration) -> Sleep {
        if duration < SHORTEST_TIMEOUT { Sleep::new(async {}) } else { Sleep::new(pending()) }
    }
}
