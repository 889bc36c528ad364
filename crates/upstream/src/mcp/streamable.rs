//! The Streamable HTTP transport: a POST for each message, answered in JSON or as events.

use std::sync::OnceLock;
use std::time::Duration;

use futures_util::StreamExt;
use http::{HeaderMap, HeaderValue};
use sse_stream::SseStream;
use tokio::time::sleep;

use super::endpoint::{Endpoint, is_event_stream};
use super::headers::{LAST_EVENT, METHOD, SESSION};
use super::message::{Incoming, RpcResult};
use crate::MB;
use crate::failure::Fault;
use crate::web::{self, Body};

/// Room in a stream for the progress and logs that come before the response.
const NOTIFICATION_BYTES: usize = 2 * MB;
/// The wait before a stream is resumed, unless the server names one.
const USUAL_PAUSE: Duration = Duration::from_millis(250);
const LEAST_PAUSE: Duration = Duration::from_millis(20);

pub struct Streamable {
    pub endpoint: Endpoint,
    who: String,
    session_id: OnceLock<HeaderValue>,
}

/// How far the stream of one request has been read, over all its connections.
struct Progress {
    bytes: usize,
    most_bytes: usize,
    last_event: Option<HeaderValue>,
    pause: Duration,
}

impl Streamable {
    pub fn new(endpoint: Endpoint, who: String) -> Self {
        Self { endpoint, who, session_id: OnceLock::new() }
    }

    pub fn has_session(&self) -> bool {
        self.session_id.get().is_some()
    }

    pub async fn ask(
        &self,
        id: u64,
        message: Vec<u8>,
        headers: HeaderMap,
        most_bytes: usize,
    ) -> Result<RpcResult, Fault> {
        let response = self.endpoint.post(self.in_session(&headers), message).await?;
        if !response.status().is_success() {
            return Ok(Err(self.endpoint.refusal(response).await));
        }
        // Only the era without this header has sessions, and streams that can be resumed.
        let is_legacy = !headers.contains_key(METHOD);
        if is_legacy && let Some(session_id) = response.headers().get(SESSION) {
            self.session_id.get_or_init(|| session_id.clone());
        }
        if !is_event_stream(&response) {
            let (head, body) = response.into_parts();
            let text = web::read(body, &self.who, most_bytes).await?;
            return Ok(match Incoming::read(&text) {
                Incoming::Response(Some(answered), Ok(result)) if answered == id => Ok(result),
                _ => Err(self.endpoint.refusal_in(&head, &text)),
            });
        }

        let mut progress = Progress { bytes: 0, most_bytes, last_event: None, pause: USUAL_PAUSE };
        let mut body = response.into_body();
        loop {
            if let Some(reply) = self.read_events(&mut body, id, &headers, &mut progress).await? {
                web::discard(body);
                return Ok(reply);
            }
            let resumed = if is_legacy { self.resume(&headers, &progress).await } else { None };
            body = resumed.ok_or_else(|| {
                Fault::during(format!("{} ended its stream without a response.", self.who))
            })?;
        }
    }

    /// Sends a message that has no response.
    pub async fn tell(&self, message: Vec<u8>, headers: &HeaderMap) -> Result<(), Fault> {
        self.endpoint.tell(self.in_session(headers), message).await
    }

    /// The response to the request `id`, unless the connection ends first.
    async fn read_events(
        &self,
        body: &mut Body,
        id: u64,
        headers: &HeaderMap,
        progress: &mut Progress,
    ) -> Result<Option<RpcResult>, Fault> {
        let Progress { bytes, most_bytes, last_event, pause } = progress;
        let most_in_stream = *most_bytes + NOTIFICATION_BYTES;
        let too_large = || Fault::too_large(&self.who, *most_bytes);
        let mut events = SseStream::from_bytes_stream(body.map(|chunk| {
            *bytes += chunk.as_ref().map_or(0, |chunk| chunk.len());
            if *bytes > most_in_stream { Err(too_large()) } else { chunk }
        }));
        while let Some(Ok(event)) = events.next().await {
            if let Some(event_id) = event.id {
                *last_event = HeaderValue::try_from(event_id).ok().filter(|id| !id.is_empty());
            }
            if let Some(millis) = event.retry {
                *pause = Duration::from_millis(millis).max(LEAST_PAUSE);
            }
            match Incoming::read(event.data.unwrap_or_default().as_bytes()) {
                Incoming::Response(answered, reply) if answered.is_none_or(|other| other == id) => {
                    return Ok(Some(reply));
                }
                Incoming::Request(answer) => {
                    self.tell(answer, headers).await.map_err(|fault| fault.having_run(true))?;
                }
                Incoming::Response(..) | Incoming::Other => {}
            }
        }
        drop(events);
        if *bytes > most_in_stream { Err(too_large()) } else { Ok(None) }
    }

    /// The rest of a stream whose events had ids. This does not send the request again.
    async fn resume(&self, headers: &HeaderMap, progress: &Progress) -> Option<Body> {
        let mut headers = self.in_session(headers);
        headers.insert(LAST_EVENT, progress.last_event.clone()?);
        sleep(progress.pause).await;
        let response = self.endpoint.get(headers).await.ok()?;
        is_event_stream(&response).then(|| response.into_body())
    }

    fn in_session(&self, headers: &HeaderMap) -> HeaderMap {
        let mut headers = headers.clone();
        headers.extend(self.session_id.get().map(|id| (SESSION, id.clone())));
        headers
    }
}
