//! An HTTP server on loopback that answers as a test says, and keeps what it was sent.

use std::convert::Infallible;
use std::sync::{Arc, Mutex};

use axum::body::Body;
use axum::response::Response;
use futures_util::{Stream, StreamExt, stream};
use tokio::net::TcpListener;

use crate::recorder::recording;
pub use crate::recorder::{Seen, reply, with_header};

impl Seen {
    /// Its JSON-RPC method, or nothing.
    pub fn rpc(&self) -> String {
        self.json()["method"].as_str().unwrap_or_default().into()
    }
}

pub struct StandIn {
    pub url: String,
    seen: Arc<Mutex<Vec<Seen>>>,
}

impl StandIn {
    pub async fn start(answer: impl Fn(&Seen) -> Response + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let (router, seen) = recording(answer);
        tokio::spawn(axum::serve(listener, router).into_future());
        Self { url, seen }
    }

    /// What has come since the last look.
    pub fn take(&self) -> Vec<Seen> {
        std::mem::take(&mut self.seen.lock().unwrap())
    }

    /// The same, by JSON-RPC method.
    pub fn take_rpcs(&self) -> Vec<String> {
        self.take().iter().map(Seen::rpc).collect()
    }
}

pub fn redirect(status: u16, location: &str) -> Response {
    with_header(reply(status, ""), "location", location)
}

/// A stream of events, written in these pieces.
pub fn events(pieces: impl Stream<Item = String> + Send + 'static) -> Response {
    let body = Body::from_stream(pieces.map(Ok::<_, Infallible>));
    with_header(Response::new(body), "content-type", "text/event-stream")
}

/// A stream that says `start`, and then stays open.
pub fn hang_after(start: String) -> Response {
    events(stream::iter([start]).chain(stream::pending()))
}

/// A stream that repeats `piece` for ever.
pub fn flood(piece: &str) -> Response {
    events(stream::repeat(piece.repeat(100)))
}
