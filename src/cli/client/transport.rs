//! Sends a request, and sends it again where that is safe.

use std::cell::Cell;
use std::time::Duration;

use anyhow::Context;
use bytes::Bytes;
use http::header::{CONTENT_TYPE, RETRY_AFTER};
use http::{Response, StatusCode};
use reqwest::{Request, Url};

use crate::cli::output::warn;

const MOST_ATTEMPTS: u32 = 6;
const FIRST_PAUSE: Duration = Duration::from_millis(100);
/// A rate limit's window.
const LONGEST_PAUSE: Duration = Duration::from_secs(60);
/// A pause that the user would take for a hang.
const LONG_PAUSE: Duration = Duration::from_secs(4);
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// Less than `senn serve` allows, so that no request meets a connection as it is closed.
const IDLE_TIME: Duration = Duration::from_secs(5);

/// Whether a request may be repeated without knowing if it took effect.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Repeat {
    Safe,
    Unsafe,
}

/// The connections to one host.
pub struct Transport {
    http: reqwest::Client,
    /// Until then, a refused connection means a wrong address or no server, and is final.
    has_connected: Cell<bool>,
}

impl Transport {
    pub fn new(url: &Url) -> anyhow::Result<Self> {
        let builder = senn_http::client_for(url)
            .connect_timeout(CONNECT_TIMEOUT)
            .pool_idle_timeout(IDLE_TIME);
        let http = builder.build().context("Cannot set up TLS. Install the CA certificates")?;
        Ok(Self { http, has_connected: Cell::new(false) })
    }

    /// The last attempt's response, whatever its status.
    pub async fn send(
        &self,
        request: &Request,
        repeat: Repeat,
    ) -> reqwest::Result<Response<Bytes>> {
        for attempt in 1..MOST_ATTEMPTS {
            let outcome = self.attempt(request).await;
            if !self.is_worth_repeating(&outcome, repeat) {
                return outcome;
            }
            let asked = outcome.ok().and_then(|response| retry_after(&response));
            let pause = asked.unwrap_or(FIRST_PAUSE * 2u32.pow(attempt - 1)).min(LONGEST_PAUSE);
            if pause >= LONG_PAUSE {
                warn(&format!("Waiting {} s, as the server asks.", pause.as_secs()));
            }
            tokio::time::sleep(pause).await;
        }
        self.attempt(request).await
    }

    async fn attempt(&self, request: &Request) -> reqwest::Result<Response<Bytes>> {
        let request = request.try_clone().expect("no body is a stream");
        let sent = self.http.execute(request).await;
        if !sent.as_ref().is_err_and(reqwest::Error::is_connect) {
            self.has_connected.set(true);
        }
        let sent = sent?;
        let mut response = Response::new(Bytes::new());
        (*response.status_mut(), *response.headers_mut()) = (sent.status(), sent.headers().clone());
        *response.body_mut() = sent.bytes().await?;
        Ok(response)
    }

    fn is_worth_repeating(
        &self,
        outcome: &reqwest::Result<Response<Bytes>>,
        repeat: Repeat,
    ) -> bool {
        match outcome {
            // Neither of these two has had any effect.
            Ok(response) if response.status() == StatusCode::TOO_MANY_REQUESTS => true,
            Err(error) if error.is_connect() => self.has_connected.get(),
            Ok(response) => repeat == Repeat::Safe && is_passing_fault(response),
            Err(_) => repeat == Repeat::Safe,
        }
    }
}

/// Senn says 503 when a retry may help. API Gateway and S3 also say 500.
fn is_passing_fault(response: &Response<Bytes>) -> bool {
    let content_type = response.headers().get(CONTENT_TYPE);
    let is_senns = content_type.is_some_and(|value| value == "application/problem+json");
    let status = response.status();
    let is_final = is_senns || status == StatusCode::INSUFFICIENT_STORAGE;
    status == StatusCode::SERVICE_UNAVAILABLE || status.is_server_error() && !is_final
}

fn retry_after(response: &Response<Bytes>) -> Option<Duration> {
    response.headers().get(RETRY_AFTER)?.to_str().ok()?.parse().ok().map(Duration::from_secs)
}
