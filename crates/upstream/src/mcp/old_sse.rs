//! The HTTP+SSE transport of 2024-11-05: one stream for all replies, which names where to post.

use std::sync::Arc;

use futures_util::{Stream, StreamExt};
use http::HeaderMap;
use sse_stream::{Sse, SseStream};
use tokio::task::JoinHandle;

use super::endpoint::{Endpoint, is_event_stream};
use super::inbox::Inbox;
use super::message::RpcResult;
use crate::failure::Fault;
use crate::web;

pub struct OldSse {
    pub inbox: Arc<Inbox>,
    messages: Endpoint,
    reader: JoinHandle<()>,
}

impl OldSse {
    /// Opens the stream, if that is what `endpoint` serves.
    pub async fn open(endpoint: &Endpoint) -> Result<Option<Self>, Fault> {
        let Endpoint::Url { web, url, headers } = endpoint else { return Ok(None) };
        let response = endpoint.get(HeaderMap::new()).await?;
        if !is_event_stream(&response) {
            return Ok(None);
        }
        let who = web::who(url);
        let inbox = Arc::new(Inbox::new(who.clone()));
        let counter = inbox.clone();
        let chunks = response.into_body().take_while(move |chunk| {
            std::future::ready(chunk.as_ref().is_ok_and(|chunk| counter.admit(chunk.len())))
        });
        let mut events = SseStream::from_bytes_stream(chunks);

        let first = events.next().await.and_then(Result::ok);
        let first = first.filter(|event| event.event.as_deref() == Some("endpoint"));
        let Some(target) = first.and_then(|event| url.join(&event.data?).ok()) else {
            return Ok(None);
        };
        if target.origin() != url.origin() {
            let message =
                format!("{who} asked for messages at another origin, where none are sent.");
            return Err(Fault::before(message));
        }
        let messages = Endpoint::Url { web: web.clone(), url: target, headers: headers.clone() };
        let reader = tokio::spawn(read(events, inbox.clone(), messages.clone(), who));
        Ok(Some(Self { inbox, messages, reader }))
    }

    pub async fn ask(&self, id: u64, message: Vec<u8>) -> Result<RpcResult, Fault> {
        let expected = self.inbox.expect(id, &|| ())?;
        let response = self.messages.post(HeaderMap::new(), message).await?;
        if !response.status().is_success() {
            return Ok(Err(self.messages.refusal(response).await));
        }
        web::discard(response.into_body());
        expected.reply().await
    }

    pub async fn tell(&self, message: Vec<u8>) -> Result<(), Fault> {
        self.messages.tell(HeaderMap::new(), message).await
    }
}

impl Drop for OldSse {
    fn drop(&mut self) {
        self.reader.abort();
    }
}

async fn read(
    mut events: impl Stream<Item = Result<Sse, sse_stream::Error>> + Unpin,
    inbox: Arc<Inbox>,
    messages: Endpoint,
    who: String,
) {
    while let Some(Ok(event)) = events.next().await {
        if let Some(answer) = inbox.receive(event.data.unwrap_or_default().as_bytes()) {
            let _ = messages.tell(HeaderMap::new(), answer).await;
        }
    }
    inbox.close(Fault::during(format!("{who} ended its stream without a response.")));
}
