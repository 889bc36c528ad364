//! How long a client may keep the server waiting, on a request's body or to take a response.

use std::io::{self, IoSlice};
use std::pin::Pin;
use std::task::{Context, Poll};
use std::time::Duration;

use axum::body::{Body, HttpBody};
use bytes::Bytes;
use hyper::body::{Frame, SizeHint};
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::TcpStream;
use tokio::time::{Instant, Sleep, sleep};

/// The longest silence. It also holds for a request's head, and between requests.
pub const PATIENCE: Duration = Duration::from_secs(10);
/// So many bytes earn a second of it back. Whoever stays slower is dropped in the end.
const BYTES_A_SECOND: u32 = 4096;

/// A stream whose other end is given up on if it stalls or trickles.
pub struct Impatient<Stream> {
    stream: Stream,
    left: Duration,
    /// Runs while the client is waited for.
    timer: Option<Pin<Box<Sleep>>>,
}

impl<Stream> Impatient<Stream> {
    pub fn new(stream: Stream) -> Self {
        Self { stream, left: PATIENCE, timer: None }
    }

    fn wait<T>(&mut self, context: &mut Context) -> Poll<io::Result<T>> {
        let timer = self.timer.get_or_insert_with(|| Box::pin(sleep(self.left)));
        timer.as_mut().poll(context).map(|()| Err(io::ErrorKind::TimedOut.into()))
    }

    fn note_progress(&mut self, bytes: usize) {
        if let Some(timer) = self.timer.take() {
            self.left = timer.deadline().saturating_duration_since(Instant::now());
        }
        self.left = PATIENCE.min(self.left + Duration::from_secs(bytes as u64) / BYTES_A_SECOND);
    }
}

impl HttpBody for Impatient<Body> {
    type Data = Bytes;
    type Error = io::Error;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context,
    ) -> Poll<Option<io::Result<Frame<Bytes>>>> {
        let Poll::Ready(frame) = Pin::new(&mut self.stream).poll_frame(context) else {
            return self.wait(context).map(Some);
        };
        let data = frame.as_ref().and_then(|frame| frame.as_ref().ok()?.data_ref());
        self.note_progress(data.map_or(0, Bytes::len));
        Poll::Ready(frame.map(|frame| frame.map_err(io::Error::other)))
    }

    fn size_hint(&self) -> SizeHint {
        self.stream.size_hint()
    }
}

/// Reads are left alone, as hyper also reads while it is the client who waits.
impl AsyncRead for Impatient<TcpStream> {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        buffer: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_read(context, buffer)
    }
}

impl AsyncWrite for Impatient<TcpStream> {
    fn poll_write(
        self: Pin<&mut Self>,
        context: &mut Context,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        self.poll_write_vectored(context, &[IoSlice::new(bytes)])
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        slices: &[IoSlice],
    ) -> Poll<io::Result<usize>> {
        let Poll::Ready(written) =
            Pin::new(&mut self.stream).poll_write_vectored(context, slices)?
        else {
            return self.wait(context);
        };
        self.note_progress(written);
        Poll::Ready(Ok(written))
    }

    fn is_write_vectored(&self) -> bool {
        true
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(context)
    }
}
